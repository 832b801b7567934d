from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from gpformulas.errors import InputError
from gpformulas.genetics.gblup import Gblup, Grouping, Records
from support.slow_gblup import families, mixed_model, refit

NOBODY = np.array([], dtype=int)


def simulated(seed, *, repeats=1, weights=False, permanent=0.0, size=80, markers=60):
    rng = np.random.default_rng(seed)
    _, G, true = families(seed, size, markers)
    individual = rng.permutation(np.arange(size).repeat(rng.integers(1, repeats + 1, size)))
    count = len(individual)
    weight = rng.uniform(0.5, 4, count) if weights else np.ones(count)
    design = np.column_stack([np.ones(count), rng.integers(0, 2, count), rng.normal(size=count)])
    own = true + rng.normal(0, np.sqrt(permanent), size)
    value = design @ [10, 2, -1] + own[individual] + rng.normal(0, np.sqrt(0.5 / weight))
    return G, Records(individual, value, weight, csr_array(design))


def folds(size, count=3):
    return np.array_split(np.random.default_rng(0).permutation(size), count)


def slow(G, records, test, h2=None):
    kept = records[~np.isin(records.individual, test)]
    return refit(G, kept.individual, kept.value, kept.design.toarray(), kept.weight, test, h2)


def unit_diagonal(G):
    """With it, a training set's h2 has the same scale as that of all records."""
    return G / np.sqrt(np.outer(G.diagonal(), G.diagonal()))


@pytest.mark.parametrize("h2", [None, 0.3])
@pytest.mark.parametrize(
    "kind",
    [
        {},
        {"weights": True},
        {"markers": 300},
        {"repeats": 3},
        {"repeats": 3, "permanent": 0.5, "weights": True},
    ],
    ids=str,
)
def test_every_fold_matches_a_refit_on_its_training_records(kind, h2):
    G, records = simulated(1, **kind)
    G = unit_diagonal(G)
    tests = [*folds(80), NOBODY]
    for test, fit in zip(tests, Gblup(G).fit(records, tests, h2), strict=True):
        expected_h2, effects, predicted = slow(G, records, test, h2)
        assert fit.variances.h2() == pytest.approx(expected_h2, abs=2e-4)
        assert fit.effects == pytest.approx(effects, abs=2e-4)
        assert fit.predicted == pytest.approx(predicted, abs=3e-4)


@pytest.mark.parametrize(
    "tests",
    [
        np.arange(80)[:, None],
        [np.random.default_rng(seed).permutation(80)[:30] for seed in range(12)],
    ],
    ids=["one at a time", "overlapping"],
)
def test_other_shapes_of_test_set_match_a_refit(tests):
    G, records = simulated(2)
    fits = Gblup(G).fit(records, list(tests))
    for test, fit in list(zip(tests, fits, strict=True))[::5]:
        assert fit.predicted == pytest.approx(slow(G, records, test)[2], abs=1e-4)


def test_individuals_without_records_are_predicted_beside_those_held_out():
    G, records = simulated(3, weights=True)
    records = records[records.individual % 4 > 0]
    tests = folds(80)
    for test, fit in zip(tests, Gblup(G).fit(records, tests), strict=True):
        assert fit.predicted == pytest.approx(slow(G, records, test)[2], abs=1e-4)


@settings(max_examples=20)
@given(seed=st.integers(0, 1000), repeats=st.integers(1, 2), size=st.sampled_from([1e-3, 1, 1e9]))
def test_a_test_sets_phenotypes_cannot_change_its_fit_by_one_bit(seed, repeats, size):
    G, records = simulated(seed, repeats=repeats, weights=True, size=40)
    tests = folds(40)
    noise = np.random.default_rng(seed).normal(0, size, len(records))
    spoilt = np.where(np.isin(records.individual, tests[0]), noise, records.value)
    before = Gblup(G).fit(records, tests)
    after = Gblup(G).fit(replace(records, value=spoilt), tests)
    assert np.array_equal(before[0].predicted, after[0].predicted)
    assert np.array_equal(before[0].effects, after[0].effects)
    assert before[0].variances == after[0].variances
    assert not np.allclose(before[1].predicted, after[1].predicted)


def test_a_permanent_effect_does_not_pass_for_genetic_variance():
    estimates = []
    for seed in range(6):
        G, records = simulated(seed, repeats=4, permanent=1.0, size=200, markers=100)
        variances = Gblup(G).fit(records, [NOBODY])[0].variances
        estimates.append([variances.genetic, variances.permanent, variances.residual])
    assert np.mean(estimates, axis=0) == pytest.approx([0.5, 1.0, 0.5], abs=0.12)


def test_units_and_the_scale_of_the_matrix_and_weights_change_nothing():
    G, records = simulated(4, weights=True)
    other = replace(records, value=records.value * 1e-3 + 1e5, weight=records.weight * 1e6)
    plain, scaled = Gblup(G).fit(records, folds(80)), Gblup(G * 500).fit(other, folds(80))
    assert scaled[0].predicted * 1e3 == pytest.approx(plain[0].predicted, abs=1e-6)


def test_clones_make_the_matrix_singular_and_get_one_prediction():
    G, records = simulated(5)
    rows = np.arange(80) // 2 * 2
    G, test = G[np.ix_(rows, rows)], np.arange(11)
    predicted = Gblup(G).fit(records, [test])[0].predicted
    assert predicted == pytest.approx(slow(G, records, test)[2], abs=1e-4)
    assert predicted[0] == pytest.approx(predicted[1], abs=1e-10)


def test_a_level_seen_only_in_the_test_set_is_left_unestimated():
    G, records = simulated(6)
    test = np.arange(10)
    wider = csr_array(np.column_stack([records.design.toarray(), records.individual < 10]))
    fit = Gblup(G).fit(replace(records, design=wider), [test])[0]
    assert fit.unestimable.ravel() == pytest.approx([0, 0, 0, 1])
    assert fit.predicted == pytest.approx(slow(G, records, test)[2], abs=1e-4)


def test_heritability_reaches_both_ends():
    _, G, true = families(7)
    noise = np.random.default_rng(0).normal(size=80)
    unheritable = noise - G @ np.linalg.lstsq(G, noise, rcond=1e-9)[0]
    ones = np.ones(80)
    for value, h2 in [(true, 1), (unheritable, 0)]:
        fit = Gblup(G).fit(Records(np.arange(80), value, ones, csr_array(ones[:, None])), [NOBODY])[
            0
        ]
        assert fit.variances.h2() == pytest.approx(h2, abs=1e-4)


def test_a_training_set_too_small_for_its_fixed_effects_is_refused():
    G, records = simulated(8)
    with pytest.raises(InputError, match="4 records of 4 individuals for 3 fixed effects"):
        Gblup(G).fit(records, [np.arange(76)])


@pytest.mark.parametrize("seed", range(8))
def test_predictions_keep_their_direction_where_repeats_leave_no_heritability(seed):
    G, records = simulated(seed, repeats=3, permanent=30)
    test = np.arange(0, 80, 4)
    fit = Gblup(G).fit(records, [test])[0]
    h2, _, predicted = slow(G, records, test)
    assert fit.variances.h2() == pytest.approx(h2, abs=0.01)
    assert np.corrcoef(fit.predicted, predicted)[0, 1] > 0.999


def in_trials(seed, *, litters, trials, repeats=4):
    """Records with litters, genotype by trial, or both; and every effect's covariance."""
    G, records = simulated(seed, repeats=repeats, permanent=0.3, weights=True)
    G, rng, who = unit_diagonal(G), np.random.default_rng([seed, 9]), records.individual
    litter, trial = rng.integers(0, 25, len(who)), rng.integers(0, 3, len(who))
    genetic, same, together = G[np.ix_(who, who)], who[:, None] == who, trial[:, None] == trial
    covariances = {"genetic": genetic, "residual": np.diag(1 / records.weight)}
    if repeats > 1:
        covariances["permanent"] = same
    if litters:
        value = records.value + rng.normal(0, 0.6, 25)[litter]
        records = replace(records, value=value, groups=(Grouping("litter", litter, 25),))
        covariances["litter"] = litter[:, None] == litter
    if trials:
        value = records.value + rng.multivariate_normal(np.zeros(80), G / 2, 3)[trial, who]
        records = replace(records, value=value, interaction=Grouping("trial", trial, 3))
        covariances["genetic_by_environment"] = genetic * together
        if repeats > 1:
            covariances["permanent_by_environment"] = same * together
    return G, records, covariances


KINDS = [
    {"litters": True, "trials": False},
    {"litters": False, "trials": True},
    {"litters": True, "trials": True},
    {"litters": True, "trials": True, "repeats": 1},
]


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_further_random_effects_match_a_refit_on_each_training_set(kind):
    G, records, covariances = in_trials(11, **kind)
    tests = folds(80)
    for test, fit in zip(tests, Gblup(G).fit(records, tests), strict=True):
        out = np.isin(records.individual, test)
        kept, X = records[~out], records.design.toarray()
        parts = [each[np.ix_(~out, ~out)] for each in covariances.values()]
        variances, beta, P = mixed_model(parts, kept.value, X[~out])
        found = [(vars(fit.variances) | fit.variances.groups)[name] for name in covariances]
        assert found == pytest.approx(variances, abs=3e-4)
        genetic = variances[0] * G[np.ix_(test, kept.individual)] @ P @ kept.value
        assert fit.predicted == pytest.approx(genetic, abs=3e-4)
        others = sum(v * c for v, c in list(zip(variances, covariances.values(), strict=True))[1:])
        shared = others[np.ix_(out, ~out)] @ P @ kept.value
        expected = records.value[out] - X[out] @ beta - shared
        assert fit.corrected(records[out]) == pytest.approx(expected, abs=3e-4)


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_values_and_reliabilities_match_direct_gblup(kind):
    G, records, covariances = in_trials(12, **kind)
    G, kept = 2 * G, records.individual >= 15
    records, model = records[kept], Gblup(G)
    parts = [each[np.ix_(kept, kept)] for each in covariances.values()]
    variances, _, P = mixed_model(parts, records.value, records.design.toarray())
    related = variances[0] * G[:, records.individual] / 2
    fit = model.fit_all(records, np.arange(80))
    solved = model.solve(records, fit.variances)
    values, reliabilities = solved.predict(G[:, records.individuals], G.diagonal())
    assert values == pytest.approx(related @ P @ records.value, abs=1e-4)
    assert fit.predicted == pytest.approx(values, abs=1e-6)
    assert reliabilities == pytest.approx(np.diag(related @ P @ related.T) / variances[0], abs=1e-4)


def test_with_random_effects_too_a_test_sets_phenotypes_cannot_change_its_fit():
    G, records, _ = in_trials(13, litters=True, trials=True)
    tests = folds(80)
    spoilt = np.where(np.isin(records.individual, tests[0]), 1e3, records.value)
    before, after = (Gblup(G).fit(r, tests) for r in (records, replace(records, value=spoilt)))
    assert np.array_equal(before[0].predicted, after[0].predicted)


def test_the_coarser_search_of_a_large_job_gives_nearly_the_same_predictions():
    G, records = simulated(14, repeats=4, permanent=0.3, size=400, markers=300)
    fine = Gblup(G).fit(records, folds(400, 5))
    for exact, fit in zip(fine, Gblup(G, rough=True).fit(records, folds(400, 5)), strict=True):
        assert 0 < np.std(fit.predicted - exact.predicted) < 0.01 * exact.predicted.std()


@pytest.mark.parametrize("kind", [{"weights": True}, {"repeats": 4, "permanent": 0.3}], ids=str)
def test_the_single_precision_of_a_large_job_changes_nothing_that_is_shown(kind, monkeypatch):
    G, records = simulated(15, size=300, markers=200, **kind)
    tests = [*folds(300), NOBODY]
    exact = Gblup(G, rough=True).fit(records, tests)
    for module in ("algebra", "gblup.newton"):
        monkeypatch.setattr(f"gpformulas.genetics.{module}.LARGE", 0)
    for double, single in zip(exact, Gblup(G, rough=True).fit(records, tests), strict=True):
        assert 0 < abs(single.variances.h2() - double.variances.h2()) < 1e-5
        assert single.predicted == pytest.approx(double.predicted, abs=1e-5)


@pytest.mark.parametrize("h2", [0, 0.02, 0.3, 0.85, 1])
def test_a_large_jobs_fit_is_that_of_double_precision_at_any_heritability(h2, monkeypatch):
    _, G, true = families(16, 700, 300)
    noise, ones = np.random.default_rng(1).normal(size=700), np.ones(700)
    value = h2**0.5 * true / true.std() + (1 - h2) ** 0.5 * noise
    design = np.column_stack([ones, np.arange(700) % 2])
    records = Records(np.arange(700), value + design @ [50, 100], ones, csr_array(design))
    model = Gblup(G)
    # A second trait with the same individuals takes the eigenvectors.
    fits = [fit for _ in range(2) for fit in model.fit(records, folds(700))]
    for module in ("algebra", "gblup.model"):
        monkeypatch.setattr(f"gpformulas.genetics.{module}.LARGE", 701)
    for exact, fit in zip(2 * Gblup(G).fit(records, folds(700)), fits, strict=True):
        assert fit.variances.h2() == pytest.approx(exact.variances.h2(), abs=2e-4)
        assert np.corrcoef(fit.predicted, exact.predicted)[0, 1] > 1 - 1e-6


@pytest.mark.parametrize("outlier", [1e2, 1e4, 1e5])
def test_a_large_job_is_not_thrown_by_a_held_out_outlier_in_a_covariate(outlier):
    _, G, true = families(18, 700, 300)
    (age, noise), ones = np.random.default_rng(2).normal(size=(2, 700)), np.ones(700)
    value, test = true + age + noise, np.arange(100)
    age[0] = outlier
    design = csr_array(np.column_stack([ones, (age - age.mean()) / age.std()]))
    records = Records(np.arange(700), value, ones, design)
    [fit] = Gblup(G).fit(records, [test])
    assert fit.predicted == pytest.approx(slow(G, records, test)[2], abs=1e-3)


def test_a_matrix_that_rounding_left_indefinite_is_fitted_up_to_an_h2_of_one():
    _, G, true = families(17, 80, 30)
    ones, rounded = np.ones(80), G.round(3)
    assert np.linalg.eigvalsh(rounded)[0] < -1e-3
    records = Records(np.arange(80), true, ones, csr_array(ones[:, None]))
    [fit] = Gblup(rounded).fit(records, [np.arange(20)])
    assert np.corrcoef(fit.predicted, true[:20])[0, 1] > 0.99


@pytest.mark.parametrize("seed", range(6))
def test_variances_that_are_not_there_end_at_their_bounds(seed):
    G, records = simulated(seed, repeats=3)
    G, who, rng = unit_diagonal(G), records.individual, np.random.default_rng(seed)
    levels = rng.integers(0, 12, (3, len(who)))
    groups = tuple(Grouping(str(n), level, 12) for n, level in enumerate(levels))
    found = Gblup(G).fit_all(replace(records, groups=groups)).variances
    parts = [G[np.ix_(who, who)], np.eye(len(who)), *(x[:, None] == x for x in (who, *levels))]
    expected = mixed_model(parts, records.value, records.design.toarray())[0]
    ours = [found.genetic, found.residual, found.permanent, *found.groups.values()]
    assert ours == pytest.approx(expected, abs=3e-4)
