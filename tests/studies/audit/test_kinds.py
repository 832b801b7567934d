"""Values on another scale give the figures of the EBVs that they stand for, or a question."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import gpformulas as gp
from support.herd import focal, herd, options, row, said

HERD, FOCAL = herd(), focal()
RELIABILITY = {"partial": 0.2, "whole": 0.5}


def runs(convert, header="yield", **beside):
    return {
        run: pd.DataFrame(
            {header: convert(HERD[run])} | {n: of(run) for n, of in beside.items()}, HERD.index
        )
        for run in ("partial", "whole")
    }


def figures(**given):
    return gp.audit(**options(**given)).table[["value", "low", "high"]].to_numpy()


def same(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize(("header", "kind"), [("BW EPD", "epd"), ("PTA_milk", "pta")])
def test_half_an_ebv_is_doubled_with_its_standard_error(header, kind):
    def errors(share):
        return lambda run: share * np.sqrt(1 - RELIABILITY[run])

    halves = runs(lambda ebv: ebv / 2, header, se=errors(0.5))
    with pytest.raises(gp.InputError, match=f'ebv_kind="{kind}"'):
        figures(**halves)
    more = {"true": HERD["true"], "phenotypes": HERD["phenotype"]}
    same(
        figures(**halves, ebv_kind=kind, **more), figures(**runs(lambda x: x, se=errors(1)), **more)
    )
    same(figures(**halves, var_g=None)[1], figures(**halves, var_g=None, ebv_kind=kind)[1])


@pytest.mark.parametrize(
    ("header", "stated", "written"),
    [
        ("acc", None, np.sqrt),
        ("acc", "bif", lambda r2: 1 - np.sqrt(1 - r2)),
        ("bif_acc", None, lambda r2: 1 - np.sqrt(1 - r2)),
        ("acc", "reliability", lambda r2: r2),
    ],
)
def test_each_kind_of_accuracy_gives_its_reliability(header, stated, written):
    beside = runs(lambda x: x, **{header: lambda run: written(RELIABILITY[run])})
    apart = {f"{run}_reliability": table[[header]] for run, table in beside.items()}
    for given in (beside, apart):
        data = gp.audit(**options(**given, accuracy_kind=stated)).assessments[0].data
        assert data.reliabilities.mean().to_dict() == pytest.approx(RELIABILITY)


@pytest.mark.parametrize(("unit", "start"), [(1, 0), (100, 0), (100, 0.2)])
def test_probabilities_are_turned_into_liabilities(unit, start):
    small = {"var_g": 0.09, "scale": "liability"}
    given = runs(lambda ebv: unit * (norm.cdf(0.3 * ebv - 0.84) - start))
    if start:
        with pytest.raises(gp.InputError, match="incidence="):
            figures(**given, scale="probability")
    else:
        with pytest.raises(gp.InputError, match='scale="probability"'):
            figures(**given, **small)
    found = figures(**given, var_g=0.09, scale="probability", incidence=start or None)
    same(found, figures(**runs(lambda ebv: 0.3 * ebv), **small))


def test_values_between_0_and_1_can_be_taken_as_they_stand():
    given = runs(lambda ebv: 0.5 + ebv / 20) | {"var_g": 1 / 400}
    with pytest.raises(gp.InputError, match='ebv_kind="ebv"'):
        figures(**given)
    same(figures(**given, ebv_kind="ebv")[1:], figures()[1:])


def test_inbred_lines_have_twice_the_variance_but_only_once():
    expected = FOCAL["partial"].cov(FOCAL["whole"]) / 2
    G = pd.DataFrame(2 * np.eye(len(FOCAL)), FOCAL.index, FOCAL.index)
    for relatives in ({"unrelated": True}, {"relationships": G}):
        report = gp.audit(**options(pedigree=None, inbred=True, **relatives))
        assert row(report, "lr_reliability").value == pytest.approx(expected)


def test_the_slope_of_scores_on_liabilities_raises_no_alarm():
    scores = (HERD["phenotype"] > 1).astype(int)
    for scale in ("liability", None):
        report = gp.audit(**options(phenotypes=scores, scale=scale))
        assert row(report, "phenotype_dispersion").value < 0.5
        assert report.summary["verdict"] == gp.audit(**options()).summary["verdict"]


class TestMaternalEffects:
    records = {  # noqa: RUF012
        "partial_records": HERD["phenotype"].where(HERD["year"] < 2020),
        "whole_records": HERD["phenotype"],
    }

    def gained(self, **given):
        [found] = gp.audit(**options(**self.records, **given)).summary["traits"].values()
        return found["gained_information"]

    @pytest.mark.parametrize(
        "said_so", [{"name": "WW maternal"}, {"name": "ww_mat"}, {"maternal": True}]
    )
    def test_a_calf_gains_nothing_from_its_own_record(self, said_so):
        assert (self.gained(name="maturity"), self.gained(**said_so)) == (200, 0)

    def test_a_dam_gains_from_her_calves_and_a_sire_from_his_daughters(self):
        dams = FOCAL["dam"].unique()
        assert self.gained(maternal=True, focal="year=2019", animals=HERD) == len(dams)
        sires = self.gained(maternal=True, focal="year=2018 and sex=M", animals=HERD)
        assert sires == HERD.loc[dams, "sire"].nunique()

    def test_a_solvers_count_of_records_is_no_evidence(self):
        given = runs(lambda x: x, records=lambda run: int(run == "whole"))
        assert said(gp.audit(**options(**given)), "200 of 200")
        assert said(gp.audit(**options(**given, maternal=True)), "was not checked")


@pytest.mark.parametrize("column", ["rel", "se"])
@pytest.mark.parametrize(
    ("factor", "asked", "stated"),
    [(0.5, 'ebv_kind="epd"', {"ebv_kind": "epd"}), (2**0.5, "inbred=True", {"inbred": True})],
)
def test_values_show_their_scale_under_a_neutral_header(column, factor, asked, stated):
    def on_scale(factor):
        beside = {"rel": RELIABILITY.get, "se": lambda run: factor * (1 - RELIABILITY[run]) ** 0.5}
        return runs(lambda ebv: factor * ebv, **{column: beside[column]})

    with pytest.raises(gp.InputError, match=f"times the genetic variance of 1.*{asked}"):
        figures(**on_scale(factor))
    same(figures(**on_scale(factor), **stated)[1], figures(**on_scale(1))[1])
    same(figures(**on_scale(factor), ebv_kind="ebv")[1], figures(**on_scale(1))[1])


def test_inflation_is_a_finding_and_not_a_question_of_scale():
    given = runs(lambda ebv: ebv, rel=RELIABILITY.get)
    given["partial"]["yield"] *= 3
    assert row(gp.audit(**options(**given)), "lr_dispersion")["value"] < 0.5
