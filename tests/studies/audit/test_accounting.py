import numpy as np
import pandas as pd
import pytest

import gpformulas as gp
from support.herd import focal, herd, options, row, said, slope

HERD, FOCAL = herd(), focal()
SHUFFLED = HERD["partial"].sample(frac=1, random_state=1).set_axis(HERD.index)
RECORDS = ("partial_records", "whole_records")
RELIABILITIES = ("partial_reliability", "whole_reliability")


def counts(report):
    return next(iter(report.summary["traits"].values()))


def test_every_animal_is_accounted_for():
    partial = HERD["partial"].drop(["A1", "A2", "A700"]).rename("yield")
    whole = HERD["whole"].drop("A3").mask(lambda run: run.index == "A701").rename("yield")
    report = gp.audit(
        **options(partial=partial, whole=whole, focal=[*FOCAL.index, "ghost", "A800"])
    )
    assert counts(report)["animals"] == {
        "in_partial": 797,
        "in_whole": 798,
        "matched": 795,
        "only_in_partial": 2,
        "only_in_whole": 3,
        "not_focal": 597,
        "focal_asked_for": 201,
        "focal_missing": 3,
        "focal": 198,
    }
    assert counts(report)["missing_focal"] == {
        "A700": "no EBV in the input partial",
        "A701": "no EBV in the input whole",
        "ghost": "no EBV in either run",
    }
    assert all(said(report, animal) for animal in ("A700", "A701", "ghost", "A800 more than once"))
    assert row(report, "lr_dispersion").value == pytest.approx(slope(FOCAL.drop(["A700", "A701"])))


def test_ids_are_text_but_match_as_excel_types_them():
    ids = ["007", "8", "9", "10", "11"]
    runs = {"partial": pd.Series([1, 2, 3, 5, 4], ids), "whole": pd.Series([2, 1, 4, 4, 6], ids)}
    focal, kept = [7.0, 8.0, 9.0, 10.0], {"partial.zeros": "keep", "whole.zeros": "keep"}
    with pytest.raises(gp.InputError, match="007 and 7"):
        gp.audit(**runs, focal=focal)
    report = gp.audit(**runs, focal=focal, read=kept)
    assert row(report, "lr_bias").n == 3
    assert said(report, "7 and 007")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"focal": None}, "focal= is required"),
        ({"whole": None}, "whole= is required"),
        ({"whole": HERD["partial"]}, "identical"),
        ({"focal": ["A700", "A701"]}, "Too few animals"),
        ({"focal": ["a700", "a701", "a702"]}, "a700 and A700"),
        ({"whole": HERD["whole"].rename(lambda id_: id_[1:])}, "No animal has an EBV"),
        ({"whole": pd.concat([HERD["whole"], HERD["whole"][:1]])}, "A1 is already at"),
        ({"pedigree": HERD[["sire", "dam"]].drop("A800")}, "pedigree: A800"),
        ({"base": "others"}, "base= or same_base="),
        ({"base": list(FOCAL.index), "same_base": False}, "are not focal"),
        ({"unrelated": True}, "pedigree= or unrelated="),
        ({"same_base": "maybe"}, "true or false"),
        ({"var_g": -1}, "var_g must be above 0"),
        ({"var_g": float("nan")}, "var_g must be a number"),
        ({"var_g": None, "var_g_focal": True}, "var_g_focal= must be a number"),
        ({"h2": 35}, "enter 0.35"),
        ({"direction": "up"}, "higher or lower"),
        ({"slope_low": 1.1}, "slope_low must be"),
        ({"pedigre": "x"}, "Did you mean pedigree"),
        ({"focal": "year=2020"}, "needs animals="),
        ({"focal": "year=1999", "animals": HERD}, "year holds 2017, 2018"),
        ({"focal": "year=2020,1999", "animals": HERD}, "year=1999"),
        ({"focal": "born=2020", "animals": HERD}, "no column born"),
        ({"focal": "year>=new", "animals": HERD}, "needs numbers"),
        ({"focal": "year==2020", "animals": HERD}, "neither a file nor a condition"),
        ({"focal": "all", "by": "true", "animals": HERD}, "the limit is 200"),
        ({"true": HERD[["partial", "whole"]]}, "true_column="),
        ({"true": HERD["true"][:5]}, "No focal animal has any true value"),
        ({"partial_records": HERD}, "give both"),
        (
            {"partial": SHUFFLED},
            "own key",
        ),
        ({"partial": HERD["whole"], "whole": HERD["partial"]}, "wrong way round"),
        (
            dict.fromkeys(RECORDS, HERD["phenotype"].add_prefix("X")),
            "No record in the input partial_records",
        ),
        (dict.fromkeys(RELIABILITIES, HERD["whole"]), "should lie between 0 and 1"),
        (dict.fromkeys(RELIABILITIES, HERD.assign(level=1, solution=0.5)), "level numbers"),
        ({"incidence": 0.1}, "scale=.liability"),
    ],
)
def test_bad_input_gets_a_plain_message(changes, message):
    with pytest.raises(gp.InputError, match=message):
        gp.audit(**options(**changes))


@pytest.mark.parametrize(
    ("condition", "query"),
    [
        ("year=2020", "year == 2020"),
        ("Year >= 2019 AND sex=f", "year >= 2019 and sex == 'F'"),
        ("year=2018..2019", "2018 <= year <= 2019"),
        ("year=2018, 2020 and sex!=M", "year in (2018, 2020) and sex == 'F'"),
    ],
)
def test_focal_animals_come_from_a_condition(condition, query):
    report = gp.audit(**options(focal=condition, animals=HERD, pedigree=None))
    assert row(report, "lr_dispersion").value == pytest.approx(slope(HERD.query(query)))


def test_results_by_group_leave_no_animal_out():
    animals = HERD[["sex", "year"]].drop("A800").replace({"sex": {"M": "m"}})
    animals.loc["A799", "sex"] = "M"
    report = gp.audit(**options(animals=animals, by=["sex", "year"]))
    sizes = report.table.query("statistic == 'lr_bias'").set_index("group")["n"].to_dict()
    unknown = {"sex=unknown": 1, "year=unknown": 1}
    assert sizes == {"all": 200, "sex=F": 99, "sex=m": 100, "year=2020": 199, **unknown}
    males = row(report, "lr_dispersion", group="sex=m")
    alone = row(gp.audit(**options(focal=FOCAL.query("sex == 'M'").index)), "lr_dispersion")
    assert (males.value, males.low) == (alone.value, alone.low)


def test_a_code_for_missing_reaches_the_runs_only_where_there_are_no_records():
    coded = HERD["partial"].mask(HERD.index == "A800", 0)
    assert row(gp.audit(**options(partial=coded, missing=0)), "lr_bias").n == 199
    beside = options(partial=coded, missing=0, phenotypes=HERD["phenotype"])
    assert row(gp.audit(**beside), "lr_bias").n == 200


def test_one_run_saved_twice_is_not_called_sound():
    report = gp.audit(**options(partial=HERD["whole"].round(2)))
    assert report.table["verdict"].isna().all()
    assert said(report, "but for rounding")


def test_a_column_named_like_the_ebvs_is_not_taken_for_the_true_values():
    true = pd.DataFrame({"yield": HERD["partial"], "tbv": HERD["true"]})
    report = gp.audit(**options(true=true, unrelated=np.False_))
    assert row(report, "true_accuracy").value == pytest.approx(FOCAL["partial"].corr(FOCAL["true"]))


class TestInformationGained:
    before = HERD["phenotype"].where(HERD["year"] < 2020)
    after = HERD["phenotype"].where((HERD["year"] < 2020) | (HERD["sex"] == "F"))

    def test_rows_without_a_phenotype_are_no_records(self):
        records = {"partial_records": self.before, "whole_records": self.after}
        assert said(gp.audit(**options(**records)), "100 of 200 focal animals gained records")
        coded = {name: column.fillna(0) for name, column in records.items()}
        assert counts(gp.audit(**options(**coded, missing=0)))["gained_information"] == 100

    def test_a_sire_gains_through_his_offspring(self):
        records = {"partial_records": self.before, "whole_records": self.after}
        report = gp.audit(**options(**records, focal="year=2019 and sex=M", animals=HERD))
        assert counts(report)["gained_information"] == FOCAL.query("sex == 'F'")["sire"].nunique()

    def test_reliabilities_count_from_the_solutions_or_from_files(self):
        before = pd.Series(0.3, HERD.index)
        after = before + np.where(HERD["sex"] == "F", 0.2, 0.001)
        apart = {"partial_reliability": before, "whole_reliability": after}
        within = {
            run: pd.DataFrame({"ebv": HERD[run], "reliability": reliability})
            for run, reliability in (("partial", before), ("whole", after))
        }
        for given in (apart, within):
            assert counts(gp.audit(**options(**given)))["gained_information"] == 100
        with pytest.raises(gp.InputError, match="wrong way round"):
            gp.audit(**options(partial=within["whole"], whole=within["partial"]))

    @pytest.mark.parametrize(("column", "scale", "power"), [("rel", 100, 1), ("accuracy", 1, 0.5)])
    def test_percentages_and_accuracies_count_as_reliabilities_do(self, column, scale, power):
        before = pd.Series(0.04, HERD.index)
        after = before + np.where(HERD["sex"] == "F", 0.6, 0.004)
        given = {
            name: pd.DataFrame({"yield": HERD["whole"], column: scale * reliability**power})
            for name, reliability in zip(RELIABILITIES, (before, after), strict=True)
        }
        assert counts(gp.audit(**options(**given)))["gained_information"] == 100

    def test_it_says_when_this_was_not_checked(self):
        report = gp.audit(**options())
        assert counts(report)["gained_information"] is None
        assert said(report, "was not checked")


def write_blupf90(folder, ids, effects):
    """Solutions of a direct and a maternal effect, in the order of `ids`, with their key."""
    folder.mkdir()
    key = [f"{level} 0 0 1000 0 0 1 0 0 {animal}" for level, animal in enumerate(ids, 1)]
    (folder / "renadd02.ped").write_text("\n".join(key), encoding="ascii")
    rows = [
        f"1 {effect} {level} {values[animal]}"
        for effect, values in enumerate(effects, 2)
        for level, animal in enumerate(ids, 1)
    ]
    path = folder / "solutions"
    path.write_text("\n".join(["trait/effect level  solution", *rows]), encoding="ascii")
    return path


class TestBlupf90:
    animals = HERD.set_axis(range(1, 801))

    def runs(self, folder, orders):
        return {
            run: write_blupf90(folder / run, order, [self.animals[run], self.animals[other]])
            for run, other, order in zip(
                ("partial", "whole"), ("earlier", "true"), orders, strict=True
            )
        }

    def test_effects_have_their_own_names_variances_and_focal_sets(self, tmp_path):
        report = gp.audit(
            **self.runs(tmp_path, [range(1, 801), range(800, 0, -1)]),
            effect=[2, 3],
            name={"1/2": "direct", "1/3": "maternal"},
            focal={"direct": range(601, 801), "maternal": range(401, 601)},
            var_g={"direct": 1, "maternal": 4},
            numbering="ids",
        )
        assert row(report, "lr_dispersion", trait="direct").value == pytest.approx(slope(FOCAL))
        dams = HERD.query("year == 2019")
        maternal = row(report, "lr_reliability", trait="maternal").value
        assert maternal == pytest.approx(dams["earlier"].cov(dams["true"]) / 4)

    def test_an_effect_is_named_as_other_options_are(self, tmp_path):
        runs = self.runs(tmp_path, [range(1, 801)] * 2) | {"focal": range(601, 801)}
        both = gp.audit(**runs, effect={"direct": 2, "maternal": 3}, var_g={"maternal": 4})
        dams = row(both, "lr_reliability", trait="maternal").value
        assert dams == pytest.approx(FOCAL["earlier"].cov(FOCAL["true"]) / 4)
        one = gp.audit(**runs, effect={"direct": 2})
        assert row(one, "lr_dispersion", trait="direct").value == pytest.approx(slope(FOCAL))
        of_a_trait = gp.audit(**runs, trait="1", effect={"1": 3})
        assert (
            row(of_a_trait, "lr_bias", trait="1").value
            == row(both, "lr_bias", trait="maternal").value
        )

    def test_a_list_that_fits_both_numberings_must_say_which_it_is(self, tmp_path):
        runs = self.runs(tmp_path, [range(800, 0, -1)] * 2)
        with pytest.raises(gp.InputError, match="numbering="):
            gp.audit(**runs, focal=range(1, 201))
        report = gp.audit(**runs, focal=range(1, 201), numbering="levels")
        assert row(report, "lr_dispersion").value == pytest.approx(slope(FOCAL))

    def test_levels_are_refused_where_the_runs_number_differently(self, tmp_path):
        runs = self.runs(tmp_path, [range(1, 801), range(800, 0, -1)])
        with pytest.raises(gp.InputError, match="List the original ids"):
            gp.audit(**runs, focal=range(1, 201), numbering="levels")

    @pytest.mark.parametrize(("is_root", "gained"), [(False, 200), (True, 0)])
    def test_acc_may_be_the_root_of_reliability(self, tmp_path, is_root, gained):
        runs = self.runs(tmp_path, [range(1, 801)] * 2)
        for path, acc in zip(runs.values(), (0.2, 0.21), strict=True):
            header, *rows = path.read_text("ascii").splitlines()
            path.write_text("\n".join([f"{header} acc", *(f"{r} {acc}" for r in rows)]), "ascii")
        report = gp.audit(**runs, focal=range(601, 801), acc_is_root=is_root)
        assert counts(report)["gained_information"] == gained
