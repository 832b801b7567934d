"""The compute step on herds of half-sibs whose truth is known."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from gpformulas.genetics.pedigree import Pedigree
from gpformulas.studies.audit.compute import assess, overall_verdict, pool
from gpformulas.studies.audit.compute.verdicts import ALARMS
from gpformulas.studies.audit.data import AuditData, Relatives, Tolerances
from support.herd import write_files

# The variances of partial EBVs and of their changes, in genetic ones.
EARLY, LATER = 0.3, 0.35


def half_sibs(sires=300, seed=0, size=10, **changes):
    rng, sire = np.random.default_rng(seed), np.repeat(np.arange(sires), size)
    n = len(sire)

    def values(variance):
        return np.sqrt(variance) * (rng.normal(size=sires)[sire] / 2 + rng.normal(0, 0.75**0.5, n))

    partial = values(EARLY)
    pedigree = Pedigree(np.r_[np.full(sires, -1), sire], np.full(sires + n, -1))
    focal = pd.DataFrame({"partial": partial, "whole": partial + values(LATER)})
    absent = ["cutoff", "reliabilities", "standard_errors", "base", "accounting", "settings"]
    usual = dict.fromkeys(absent) | {
        "name": "milk",
        "focal": focal,
        "groups": focal[[]],
        "relatives": Relatives(pedigree, sires + np.arange(n)),
        "parents": np.stack([sire, np.full(n, -1)]),
        "genomic": False,
        "common_base": True,
        "numbers": {"var_g": 1},
        "own_variance": False,
        "tolerances": Tolerances(0.85, 1.15, 0.2),
    }
    return AuditData(**usual | changes)


def figure(data, name="lr_dispersion"):
    return assess(data).groups[0].figures[name]


def two_breeds(inflation, named):
    data = half_sibs()
    breed = data.parents[0] % 2
    focal = data.focal.mul([inflation, 1]).add(6 * breed, axis=0)
    groups = pd.DataFrame({"breed": breed.astype(str)})
    return replace(data, focal=focal, groups=groups if named else focal[[]])


def test_a_large_correct_herd_is_sound_but_only_with_a_variance_to_show_it():
    assert overall_verdict([assess(half_sibs())]) == "sound"
    assert overall_verdict([assess(half_sibs(numbers={}))]) == "runs agree"
    assert overall_verdict([assess(half_sibs(relatives=None))]) is None


@pytest.mark.parametrize("named", [True, False])
def test_breeds_hide_neither_inflation_nor_the_accuracy_within_them(named):
    data = two_breeds(1.5, named)
    everyone = assess(data).groups[0]
    slope = everyone.figures["lr_dispersion"]
    assert slope.value == pytest.approx(np.polyfit(data.focal.partial, data.focal.whole, 1)[0])
    assert slope.value > 0.95
    assert slope.verdict == "spread too widely"
    assert everyone.within[0].figures["lr_dispersion"].value == pytest.approx(1 / 1.5, abs=0.03)
    correct = assess(two_breeds(1, named)).groups[0]
    assert correct.within[0].figures["lr_reliability"].value == pytest.approx(EARLY, abs=0.03)
    assert correct.figures["lr_dispersion"].verdict == (
        "sound" if named else "too uncertain to tell"
    )
    assert any("above 1" in note and "breeds" in note for note in correct.notes)


@pytest.mark.parametrize("gap", [0, 0.35])
def test_close_birth_years_that_no_column_names_show_against_the_stated_reliability(gap):
    data = half_sibs()
    stated = pd.DataFrame({"partial": EARLY, "whole": EARLY + LATER}, data.focal.index)
    focal = data.focal.add(gap * (data.parents[0] % 3), axis=0)
    notes = assess(replace(data, focal=focal, reliabilities=stated)).groups[0].notes
    assert ["above the 0.30" in note and "birth years" in note for note in notes] == [True] * (
        gap > 0
    )


def test_forty_good_herds_raise_no_alarm_and_a_bad_one_is_named():
    data = half_sibs(200)
    herd = np.random.default_rng(1).integers(40, size=2000)
    data = replace(data, groups=pd.DataFrame({"herd": herd.astype(str)}))
    good = assess(data)
    assert overall_verdict([good]) == "sound"
    # Some 95% intervals do miss, and alone would have raised one.
    assert any(not f.low < 1 < f.high for g in good.groups for f in [g.figures["lr_dispersion"]])
    bad = assess(replace(data, focal=data.focal.assign(partial=data.focal.partial + (herd == 7))))
    assert [g.label for g in bad.groups if g.figures["lr_bias"].verdict in ALARMS] == ["herd=7"]
    assert overall_verdict([bad]) == "over-predicted"


def test_phenotypes_show_a_scale_that_both_runs_share_unless_they_are_scores():
    data = half_sibs()
    phenotype = data.focal.whole + np.random.default_rng(1).normal(size=3000)
    focal = (1.5 * data.focal).assign(phenotype=phenotype.where(phenotype.index > 99))
    slope = figure(replace(data, focal=focal), "phenotype_dispersion")
    assert (slope.n, slope.verdict) == (2900, "spread too widely")
    assert slope.low < 1 / 1.5 < slope.high
    scores = replace(data, focal=focal, phenotypes_on_scale=False)
    assert figure(scores, "phenotype_dispersion").verdict is None


def test_as_many_sires_as_it_asks_for_settle_an_uncertain_verdict():
    needs = figure(half_sibs(15, seed=1)).needs
    assert needs.cutoffs == np.ceil(needs.times) > 1
    found = [figure(half_sibs(needs.sires, seed)).verdict for seed in range(30)]
    assert np.isin(found, ["sound", "runs agree"]).mean() >= 0.7
    found = [figure(half_sibs(needs.sires // 3, seed)).verdict for seed in range(30)]
    assert np.isin(found, ["sound", "runs agree"]).mean() < 0.5


def test_weights_give_the_weighted_statistics():
    weights = np.random.default_rng(2).uniform(0.1, 5, 300)
    data = half_sibs(30, weights=weights)
    p, w = data.focal.partial, data.focal.whole
    found = assess(data).groups[0].figures
    assert found["lr_bias"].value == pytest.approx(np.average(p - w, weights=weights))
    assert found["lr_dispersion"].value == pytest.approx(np.polyfit(p, w, 1, w=weights**0.5)[0])
    (a, b), (_, c) = np.cov(p, w, aweights=weights)
    assert found["lr_accuracy_ratio"].value == pytest.approx(b / np.sqrt(a * c))
    equal, plain = (figure(replace(data, weights=each)) for each in (np.full(300, 7.0), None))
    assert (equal.low, equal.high) == pytest.approx((plain.low, plain.high))


def test_standard_errors_serve_as_reliabilities_do():
    data = half_sibs(20, size=30, numbers={"var_g": 1.2})
    known = pd.DataFrame({"partial": EARLY, "whole": EARLY + LATER}, data.focal.index)
    by_reliability = assess(replace(data, reliabilities=known)).groups[0].figures
    by_errors = assess(replace(data, standard_errors=np.sqrt(1.2 * (1 - known)))).groups[0].figures
    for name in ("lr_bias", "lr_reliability_selected"):
        assert by_errors[name].high == pytest.approx(by_reliability[name].high)
    assert by_errors["lr_bias"].high < figure(data, "lr_bias").high


def part(data, rows, cutoff, shift=0):
    relatives = Relatives(data.relatives.source, data.relatives.rows[rows])
    focal = data.focal.iloc[rows] + shift
    chosen = {"focal": focal, "groups": focal[[]], "parents": data.parents[:, rows]}
    return replace(data, cutoff=cutoff, relatives=relatives, **chosen)


def test_pooling_gains_from_new_animals_but_little_from_the_same_ones():
    data = half_sibs(100)
    first, second = (part(data, slice(k * 500, k * 500 + 500), str(k), 9 * k) for k in range(2))
    (together,), (twice,) = pool([first, second]), pool([first, replace(first, cutoff="again")])
    for name in ("lr_bias", "lr_dispersion"):
        pooled, alone = together.groups[0].figures[name], figure(first, name)
        assert pooled.value == pytest.approx(figure(data, name).value, abs=0.01)
        assert pooled.margin.above == pytest.approx(figure(data, name).margin.above, rel=0.1)
        assert twice.groups[0].figures[name].margin.above > 0.9 * alone.margin.above
    assert pool([first, replace(second, name="fat")]) == []


def test_a_pooled_verdict_settles_uncertain_cut_offs_but_hides_no_fault():
    data = half_sibs()
    cutoffs = [part(data, slice(k, k + 150), str(k)) for k in range(0, 3000, 1000)]
    each, (pooled,) = (
        [assess(c) for c in cutoffs],
        pool([*cutoffs, part(data, slice(200, 1000), "x")]),
    )
    assert overall_verdict(each) == "too uncertain to tell"
    assert overall_verdict([*each, pooled]) == "sound"
    faulty = assess(replace(cutoffs[0], focal=cutoffs[0].focal.mul([3, 1])))
    assert overall_verdict([faulty, pooled]) == "spread too widely"


PLUGIN = """
import numpy as np
import gpformulas as gp
from gpformulas.parameters import Bias, PartialEBV, WholeEBV

@gp.formula(family="validation")
def my_bias(late: WholeEBV, early: PartialEBV) -> Bias:
    return np.mean(early) - np.mean(late)

@gp.formula(family="validation")
def my_median(late: WholeEBV, early: PartialEBV) -> Bias:
    return np.median(early - late)

@gp.hookimpl
def register_formulas():
    return [my_bias, my_median]
"""


def test_a_plugins_copy_of_bias_gets_its_interval_unit_and_verdict(tmp_path):
    write_files(tmp_path)
    (tmp_path / "plugins").mkdir()
    (tmp_path / "plugins" / "mine.py").write_text(PLUGIN, encoding="utf-8")
    code = """if True:
        from dataclasses import replace
        import json, numpy as np, gpformulas as gp
        from gpformulas.studies.audit.compute import assess
        report = gp.audit(partial="partial.csv", whole="whole.csv", focal="focal.txt", trait="milk",
                          pedigree="pedigree.csv", var_g=2, same_base=True)
        weighted = assess(replace(report.assessments[0].data, weights=np.arange(1.0, 201)))
        rows = report.table.set_index("statistic").loc[["my_bias", "lr_bias"]]
        print(json.dumps([rows.values.tolist(), weighted.groups[0].notes], default=str))"""
    environment = os.environ | {"GPFORMULAS_PLUGINS": str(tmp_path / "plugins")}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, check=True
    )
    (mine, ours), notes = json.loads(done.stdout)
    assert mine == ours
    assert None not in mine[3:]
    assert [note.split()[0] for note in notes if "cannot be weighted" in note] == ["my_median"]
