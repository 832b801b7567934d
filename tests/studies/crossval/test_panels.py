import numpy as np
import pytest

import gpformulas as gp
from support.trial import trial

GENOTYPES, PHENOTYPES, G = trial(size=200)


def run(**options):
    inputs = {"genotypes": GENOTYPES, "phenotypes": PHENOTYPES, "fixed": ["sex", "year"]}
    return gp.crossval(**inputs | options, folds=4)


def test_a_panel_scores_as_a_file_of_those_markers_would_but_on_one_h2():
    report = run(markers=[20, 5000])
    few, every = report.summary["markers"]["y"]
    used = np.flatnonzero(GENOTYPES.std() > 0)
    rng = np.random.default_rng([0, 4])
    panels = [GENOTYPES.iloc[:, rng.permutation(used)[:20]] for _ in range(3)]
    r = [run(genotypes=panel).overall.r[0] for panel in panels]
    assert [few["r_low"], few["r"], few["r_high"]] == pytest.approx(
        [min(r), np.mean(r), max(r)], abs=1e-5
    )
    assert few["accuracy"] == pytest.approx(few["r"] / report.overall.h2[0] ** 0.5)
    assert (every["markers"], every["r"]) == (len(used), report.overall.r[0])
    assert any("no panel of 5,000" in note for note in report.notes)


def test_panels_need_genotypes():
    with pytest.raises(gp.InputError, match="markers=20 needs genotypes="):
        run(genotypes=None, relationships=G, markers=20)


def test_in_wheat_fewer_markers_never_look_better(shared_data):
    wheat = shared_data / "wheat"
    inputs = {"genotypes": wheat / "wheat.bed", "phenotypes": wheat / "yield.csv"}
    panels = gp.crossval(**inputs, trait="env1", folds="fold", markers=[99, 400]).tables["Markers"]
    assert panels.accuracy.is_monotonic_increasing
