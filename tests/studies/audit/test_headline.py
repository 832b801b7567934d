"""The headline is the worst finding, and says no more than was shown."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import gpformulas as gp
from gpformulas.genetics.simulation import Design, simulate
from support.herd import focal, herd, options, row
from support.spreadsheets import stored

HERD, FOCAL = herd(), focal()


@pytest.fixture
def beef(shared_data, monkeypatch):
    monkeypatch.chdir(shared_data.parent / "cases" / "beef")
    usual = {"pedigree": "pedigree.csv", "animals": "animals.csv", "focal": "year>=2023"}
    usual |= {"var_g": 150, "base": "year=2010"}
    return lambda partial, whole, **more: gp.audit(
        partial=f"{partial}_partial.csv", whole=f"{whole}_whole.csv", **usual | more
    )


def test_one_over_predicted_group_heads_the_beef_audit(beef, tmp_path):
    path = tmp_path / "a.xlsx"
    report = beef("group", "single_step", animals="group_animals.csv", by="group", output=path)
    assert report.summary["verdict"] == "over-predicted"
    assert "group = sale bulls (68 animals): 0.40 genetic SD" in report.findings[0]
    assert stored(path)["Verdict"]["A3"].value == report.findings[0]


@pytest.mark.parametrize("whole", [None, "pedigree_whole.csv"])
def test_shuffled_genotypes_get_no_credit(beef, tmp_path, whole):
    more = {"pedigree_ebv": "pedigree_partial.csv", "pedigree_whole": whole}
    report = beef("shuffled", "shuffled", trait="direct", output=tmp_path / "a.xlsx", **more)
    assert row(report, "lr_inc_g").value == pytest.approx(1.26, abs=0.005)
    assert report.summary["traits"]["direct"]["genotypes"] in ("not tested", "cannot tell", "loss")
    cells = [x for sheet in stored(tmp_path / "a.xlsx") for r in sheet.values for x in r]
    assert not [x for x in [*cells, *report.findings] if "from genotypes" in str(x)]


def test_epds_are_asked_about_and_then_doubled(beef):
    with pytest.raises(gp.InputError, match='ebv_kind="epd"'):
        beef("epd", "epd")
    found = beef("epd", "epd", ebv_kind="epd")
    as_ebvs = beef("single_step", "single_step", trait="direct")
    assert row(found, "lr_reliability").value == pytest.approx(0.186, abs=5e-4)
    assert row(found, "lr_bias").value_in_sd == pytest.approx(row(as_ebvs, "lr_bias").value_in_sd)


def test_bif_accuracies_are_asked_about_and_then_all_gained(shared_data, monkeypatch):
    monkeypatch.chdir(shared_data.parent / "cases" / "bif-accuracy")
    given = {"partial": "p.csv", "whole": "w.csv", "focal": "all", "unrelated": True}
    with pytest.raises(gp.InputError, match='accuracy_kind="bif"'):
        gp.audit(**given)
    [found] = gp.audit(**given, accuracy_kind="bif").summary["traits"].values()
    assert found["gained_information"] == 30


def test_swapped_files_and_inflation_are_both_named(shared_data, monkeypatch):
    monkeypatch.chdir(shared_data.parent / "cases" / "swapped")
    given = {"focal": "focal.txt", "pedigree": "pedigree.csv", "var_g": 1, "same_base": True}
    assert (
        "Inflation and swapped files"
        in gp.audit(partial="whole.csv", whole="partial.csv", **given).findings[0]
    )
    assert "swapped" not in " ".join(
        gp.audit(partial="partial.csv", whole="whole.csv", **given).findings
    )


def test_no_swap_is_suspected_where_the_runs_show_their_order():
    inflated = gp.audit(**options(partial=HERD["partial"] * 3))
    assert inflated.findings[0].startswith("Verdict: spread too widely")
    assert "swapped" not in inflated.findings[0]
    swapped = {"partial": HERD["whole"], "whole": HERD["partial"]}
    assert "swapped" in gp.audit(**options(**swapped, pedigree=None, unrelated=True)).findings[0]


def test_the_worst_trait_leads_though_it_comes_last():
    partial = pd.DataFrame({"milk": HERD["partial"], "fat": HERD["partial"] + 1})
    whole = pd.DataFrame({"milk": HERD["whole"], "fat": HERD["whole"]})
    report = gp.audit(**options(partial=partial, whole=whole, var_g={"milk": 1, "fat": 1}))
    assert report.summary["verdict"] == "over-predicted"
    assert report.findings[0].startswith("Verdict: over-predicted. Bias of fat:")


def test_a_check_that_was_not_made_is_not_passed():
    lenient = {"slope_low": 0.01, "slope_high": 9, "bias_tolerance": 2}
    assert gp.audit(**options(**lenient)).findings[0] == "The evaluation passed every check."
    assert "some have no verdict" in gp.audit(**options(**lenient, same_base=False)).findings[0]
    assert gp.audit(**options(pedigree=None)).summary["verdict"] is None


def test_too_uncertain_says_what_would_settle_it():
    report = gp.audit(**options())
    needs = report.summary["traits"]["yield"]["would_settle"]["lr_dispersion"]
    assert needs["sires"] > FOCAL["sire"].nunique()
    assert any(f"About {needs['sires']:,} sires" in line for line in report.findings)


def test_a_slope_hidden_by_two_breeds_is_named():
    apart = np.where(HERD["sex"] == "M", 12, 0)
    runs = {"partial": 3 * HERD["partial"] + apart, "whole": HERD["whole"] + apart}
    report = gp.audit(**options(**runs, animals=HERD[["sex"]], by="sex"))
    assert row(report, "lr_dispersion").value > 0.9
    within = report.tables["Within populations"].query("within == 'sex'").iloc[0]
    assert f"Within sex the slope is {within['value']:.2f}" in report.findings[0]


def test_real_genotypes_are_credited_once_a_test_supports_them():
    population = simulate(Design(animals=500, sires=30, dams=250, h2=0.4, genomic=True), seed=1)
    by_pedigree = replace(population, design=replace(population.design, genomic=False))
    ids, early = np.arange(1, len(population.sire) + 1), population.generation < 3
    given = {
        "partial": pd.Series(population.evaluate(early), ids),
        "whole": pd.Series(population.evaluate(), ids),
        "pedigree_ebv": pd.Series(by_pedigree.evaluate(early), ids),
        "pedigree": pd.DataFrame(
            {"id": ids, "sire": population.sire + 1, "dam": population.dam + 1}
        ),
        "focal": ids[~early],
    }
    assert "was not tested" in gp.audit(**given).findings[-1]
    for judge in (
        {"pedigree_whole": pd.Series(by_pedigree.evaluate(), ids)},
        {"phenotypes": pd.Series(population.phenotype, ids)},
    ):
        assert "shows a gain from genotypes" in gp.audit(**given, **judge).findings[-1]


@pytest.mark.parametrize(
    ("given", "because"),
    [
        ({"focal": "all"}, "may have seen them"),
        ({"maternal": True}, "nothing of its maternal effect"),
        (
            {
                "focal": list(HERD.query("year >= 2019").index),
                "partial_records": HERD.query("year < 2020")["phenotype"],
                "whole_records": HERD["phenotype"],
            },
            "200 focal animals have a record in the partial run",
        ),
    ],
)
def test_phenotypes_that_are_no_test_condemn_no_correct_evaluation(given, because):
    report = gp.audit(**options(phenotypes=HERD["phenotype"], **given))
    assert pd.isna(row(report, "phenotype_dispersion").verdict)
    assert any(because in note for note in report.notes)


def test_a_steep_slope_of_phenotypes_names_its_look_alike():
    seen = list(HERD.query("year < 2020").index)
    report = gp.audit(**options(phenotypes=HERD["phenotype"], focal=seen))
    assert row(report, "phenotype_dispersion").low > 1
    assert any("that the partial run saw" in line for line in report.findings)


@pytest.mark.parametrize(
    ("given", "remark"),
    [
        ({"whole": 2.2 * HERD["whole"]}, "both runs are in the same units"),
        ({"whole": HERD["whole"] - 1}, "may stand on different bases"),
        ({"focal": "all"}, "flatter the evaluation"),
        ({"focal": list(HERD.query("year == 2018").index)}, "flatter the evaluation"),
    ],
)
def test_a_slip_that_passes_for_a_verdict_is_named_beside_it(given, remark):
    assert any(remark in line for line in gp.audit(**options(**given)).findings)
    assert not any(remark in line for line in gp.audit(**options()).findings)


def test_epds_are_not_held_against_ebvs():
    with pytest.raises(gp.InputError, match=r"is headed EPD, .* on one scale"):
        gp.audit(**options(whole=(HERD["whole"] / 2).rename("yield_EPD"), var_g=None))


@pytest.mark.usefixtures("beef")
def test_no_true_slope_is_offered_where_no_shared_fault_could_give_the_runs():
    runs = {"partial": "single_step_whole.csv", "whole": "single_step_partial.csv"}
    given = {"pedigree": "pedigree.csv", "animals": "animals.csv", "focal": "year>=2023"}
    headline = gp.audit(**runs, **given, trait="direct", var_g=150).findings[0]
    assert "swapped" in headline
    assert "true slope" not in headline


def test_progeny_means_are_named_beside_a_slope_of_one_half():
    report = gp.audit(**options(phenotypes=HERD["true"] / 2))
    assert any("double them" in line for line in report.findings)


def test_epds_are_named_beside_a_slope_of_two():
    report = gp.audit(**options(phenotypes=HERD["true"] * 2))
    assert any("EPDs and PTAs give a slope of 2" in line for line in report.findings)
