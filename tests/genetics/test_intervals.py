from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from gpformulas.genetics.intervals import Base, Reliabilities, are_parent_averages, lr_intervals
from gpformulas.genetics.kinship import Kinship
from gpformulas.genetics.pedigree import Pedigree
from gpformulas.genetics.simulation import Design, simulate

ALL = {"mean", "slope", "covariance", "correlation"}


def runs(seed, **design):
    herd = simulate(Design(animals=150, dams=75, generations=3, chromosomes=5, **design), seed)
    focal = herd.generation == 2
    kinship = Kinship(herd.pedigree.among(np.flatnonzero(focal)))
    return herd.evaluate(~focal)[focal], herd.evaluate()[focal], kinship


def half_sibs(*sizes):
    sire = np.concatenate([np.full(len(sizes), -1), np.repeat(np.arange(len(sizes)), sizes)])
    return Kinship(Pedigree(sire, np.full(len(sire), -1)).among(np.flatnonzero(sire >= 0)))


def noise(n, seed=0):
    partial, change = np.random.default_rng(seed).normal(size=(2, n))
    return partial, partial + change


def estimates(p, w):
    return {
        "mean": (p - w).mean(),
        "slope": np.polyfit(p, w, 1)[0],
        "covariance": np.cov(p, w)[0, 1],
        "correlation": np.corrcoef(p, w)[0, 1],
    }


def bounds(p, w, kinship):
    margins = lr_intervals(p, w, kinship, genomic=False).margins
    return [margins[name].around(value) for name, value in estimates(p, w).items()]


@pytest.mark.parametrize("design", [{"sires": 8}, {"sires": 25, "selection": True}])
def test_intervals_cover_correct_evaluations_where_independent_ones_do_not(design):
    samples = [runs(seed, **design) for seed in range(200)]
    values = np.array([list(estimates(p, w).values()) for p, w, _ in samples])
    ratio = np.sqrt(sum(p.var() for p, _, _ in samples) / sum(w.var() for _, w, _ in samples))
    truth = [0, 1, values[:, 2].mean(), ratio]
    low, high = np.transpose([bounds(*sample) for sample in samples], (2, 0, 1))
    assert ((low < truth) & (truth < high)).mean(axis=0).min() >= 0.9
    widths = (high - low).mean(axis=0) / (2 * 1.96 * values.std(axis=0))
    assert widths[0] <= 2.5
    assert widths[1] <= 1.4
    low, high = np.transpose([bounds(p, w, Kinship.unrelated(150))[0] for p, w, _ in samples])
    assert ((low < 0) & (high > 0)).mean() < 0.75


@pytest.mark.parametrize("n", [10, 60, 3000])
def test_unrelated_animals_get_the_textbook_intervals(n):
    p, w = noise(n)
    p, w = np.sign(p), np.sign(p) + w - p  # No animal has more leverage than another.
    bias, slope, _, ratio = bounds(p, w, Kinship.unrelated(n))
    assert_allclose(bias, stats.ttest_rel(p, w).confidence_interval())
    line = stats.linregress(p, w)
    x, e = p - p.mean(), w - line.intercept - line.slope * p
    white = np.sqrt(x**2 @ e**2 * n / (n - 2)) / (x @ x)
    assert_allclose(slope, stats.t.interval(0.95, n - 2, line.slope, max(line.stderr, white)))
    assert_allclose(ratio, stats.pearsonr(p, w).confidence_interval(), atol=4 / n**1.5)


def moving_as_families(kinship, scale, power, seed, count=300):
    """Columns of random values whose covariance is a multiple of a function of K."""
    K = np.column_stack([kinship.matrix @ column for column in np.eye(kinship.n)])
    values, vectors = np.linalg.eigh(K)
    root = (vectors * power(values)) @ vectors.T
    return scale * root @ np.random.default_rng(seed).normal(size=(kinship.n, count))


def share_of_biases_covered(changes, kinship, **known):
    margins = (lr_intervals(0 * d, d, kinship, **known).margins["mean"] for d in changes)
    return np.mean([abs(d.mean()) < m.above for d, m in zip(changes, margins, strict=True)])


def test_bias_is_covered_where_one_family_is_larger_than_centring_shows():
    kinship = half_sibs(45, 8)
    changes = moving_as_families(kinship, 1, lambda mu: mu / np.sqrt(mu + 2), 0, 600)
    assert share_of_biases_covered(changes.T, kinship) >= 0.92


def exact_runs(K, early, late, focal, errors):
    """The focal animals' reliabilities, and what each late record adds to everyone's EBV."""
    records = np.r_[early, late]
    V = K[np.ix_(records, records)] + 1e4 + errors * np.eye(len(records))  # 1e4: an unknown mean.
    Z = np.linalg.solve(np.linalg.cholesky(V), K[records])
    explained = np.cumsum(Z[:, focal] ** 2, axis=0)[[len(early) - 1, -1]]
    return Reliabilities(*explained / K.diagonal()[focal], 1), Z[len(early) :]


@pytest.mark.parametrize("with_reliabilities", [False, True])
def test_bias_is_covered_where_weak_records_are_still_catching_up_with_drift(with_reliabilities):
    herd = simulate(Design(50, 5, 25, generations=20, chromosomes=1), 0)
    A, focal = herd.pedigree.among(np.arange(1000)).dense(), np.arange(950, 1000)
    known, news = exact_runs(A, np.arange(950), focal, focal, 9)
    changes = np.random.default_rng(0).normal(size=(400, 50)) @ news[:, focal]
    kinship = Kinship(herd.pedigree.among(focal))
    given = {"reliabilities": known if with_reliabilities else None}
    assert share_of_biases_covered(changes, kinship, **given) >= 0.92


def width_of_bias(design, *, seed=0, focal=slice(None), tested=None, base=False):
    """With reliabilities, over the exact width. Below 0.89 it covers less than 92%."""
    herd = simulate(design, seed)
    young = np.flatnonzero(herd.generation == herd.generation[-1])
    focal, parents = young[focal], young - design.animals
    if design.genomic:
        Z = herd.standardised_genotypes()
        centred = Z[focal] - Z.mean(axis=0)
        K, kinship = Z @ Z.T, Kinship(centred @ centred.T)
    else:
        K = herd.pedigree.among(np.arange(len(herd.sire))).dense()
        kinship = Kinship(herd.pedigree.among(focal))
    errors = np.full(young[0] + (tested or len(young)), 1 / design.h2 - 1)
    if tested:
        errors[young[0] :] = 0.1  # Only so many gain information, but from many offspring.
    known, news = exact_runs(K, np.arange(young[0]), young[:tested], focal, errors)
    older, halves = Kinship(herd.pedigree.among(parents)), []
    for d in np.random.default_rng(0).normal(size=(20, len(news))) @ news:
        of_base = Base(d[parents], older) if base else None
        found = lr_intervals(0 * d[focal], d[focal], kinship, of_base, reliabilities=known)
        halves.append(found.margins["mean"].above)
    effects = news[:, focal].mean(axis=1) - base * news[:, parents].mean(axis=1)
    return np.mean(halves) / 1.96 / np.linalg.norm(effects)


CLOSED = Design(200, 10, 50, generations=5, selection=True, chromosomes=10)
WIDTHS = {
    "others' records move a few": (Design(400, 10, 200, h2=0.1), {"focal": slice(15)}),
    "grandparents are few": (Design(200, 5, 50, 5, h2=0.1, selection=True), {"focal": slice(15)}),
    "a centred G hides the drift": (replace(CLOSED, h2=0.2, genomic=True), {}),
    "few gain much": (Design(400, 50, 200), {"tested": 20}),
    "the base shares the drift": (replace(CLOSED, sires=5), {"base": True}),
}


@pytest.mark.parametrize(("design", "given"), WIDTHS.values(), ids=WIDTHS)
def test_reliabilities_give_bias_about_its_exact_width(design, given):
    assert 0.9 < np.mean([width_of_bias(design, seed=seed, **given) for seed in range(3)]) < 1.3


def test_a_small_genome_is_not_taken_for_large_families_nor_large_families_for_it():
    assert width_of_bias(Design(600, 150, 300, 2, h2=0.5, genomic=True, chromosomes=3)) < 1.6
    three_families = Design(200, 3, 3, generations=3, genomic=True, chromosomes=5)
    assert np.mean([width_of_bias(three_families, seed=seed) for seed in range(3)]) > 0.8


def test_reliability_is_covered_where_few_families_leave_both_its_factors_uncertain():
    kinship = half_sibs(30, 30, 30)
    partials = moving_as_families(kinship, 0.2, lambda mu: mu, 1, 600)
    changes = moving_as_families(kinship, 1, lambda mu: mu / np.sqrt(mu + 5), 2, 600)
    truth = partials.var(axis=0, ddof=1).mean()
    low, high = np.transpose(
        [bounds(p, p + d, kinship)[2] for p, d in zip(partials.T, changes.T, strict=True)]
    )
    assert ((low < truth) & (truth < high)).mean() >= 0.93


def test_reliability_is_covered_where_one_sires_mates_are_of_few_families():
    found = []
    for seed in range(12):
        herd = simulate(Design(sires=3, chromosomes=1), seed)
        A, young = herd.pedigree.among(np.arange(1600)).dense(), np.arange(1200, 1600)
        focal = young[herd.sire[young] == herd.sire[-1]]
        Z = np.linalg.solve(np.linalg.cholesky(A + 1e4 + 2 * np.eye(1600)), A[:, focal])
        kinship = Kinship(A[np.ix_(focal, focal)])
        for news in np.random.default_rng(seed).normal(size=(100, 1600)):
            p, w = news[:1200] @ Z[:1200], news @ Z
            margin = lr_intervals(p, w, kinship, genomic=False).margins["covariance"]
            found.append([value := np.cov(p, w)[0, 1], margin.around(value)[1]])
    value, high = np.transpose(found)
    assert np.mean(high < value.mean()) < 0.035


def test_the_slope_and_ratio_are_covered_where_only_the_best_gain_information():
    rng, kinship, covered = np.random.default_rng(3), Kinship.unrelated(300), []
    for _ in range(400):
        p = rng.normal(size=300)
        w = p + 3 * rng.normal(size=300) * (p > 1.28)
        _, slope, _, ratio = bounds(p, w, kinship)
        covered.append([slope[0] < 1 < slope[1], ratio[0] < 1.9**-0.5 < ratio[1]])
    assert np.mean(covered, axis=0).min() >= 0.92


def test_a_wrong_slope_does_not_widen_its_own_interval():
    p, w, kinship = runs(1)
    assert_allclose(bounds(1.5 * p, w, kinship)[1], np.divide(bounds(p, w, kinship)[1], 1.5))


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_the_traits_unit_and_mean_and_the_scale_of_the_matrix_do_not_matter(unit):
    p, w = noise(80)
    markers = np.random.default_rng(1).normal(size=(80, 30))
    G = markers @ markers.T / 30
    expected = np.array(bounds(p, w, Kinship(G))) * [[unit], [1], [unit**2], [1]]
    assert_allclose(bounds(unit * (p + 100), unit * (w + 100), Kinship(2 * G)), expected)


def test_one_family_gets_no_bias_interval_but_the_others():
    for kinship in (half_sibs(100), half_sibs(97, 3)):
        result = lr_intervals(*noise(100), kinship)
        assert set(result.margins) == ALL - {"mean"}
        assert "mostly one family" in result.notes[0]
    assert set(lr_intervals(*noise(100), half_sibs(60, 40)).margins) == ALL


def test_old_sires_still_in_use_do_not_make_one_family(shared_data):
    file = shared_data / "solvers" / "mix99_lr" / "pedigree.txt"
    _, sire, dam = np.loadtxt(file, dtype=int).T - 1
    kinship = Kinship(Pedigree(sire, dam).among(range(4545, 4995)))
    assert set(lr_intervals(*noise(450), kinship).margins) == ALL


@pytest.mark.parametrize(
    ("p", "w", "kinship", "reason"),
    [
        (*noise(9), Kinship.unrelated(9), "at least 10"),
        (*noise(20), Kinship(np.full((20, 20), 2.0)), "genetically identical"),
        (noise(20)[0], 1.1 * noise(20)[0] + 3, Kinship.unrelated(20), "shifted or rescaled"),
        (np.zeros(20), np.zeros(20), Kinship.unrelated(20), "shifted or rescaled"),
    ],
)
def test_data_that_show_no_chance_variation_get_a_reason_and_no_interval(p, w, kinship, reason):
    result = lr_intervals(p, w, kinship)
    assert not result.margins
    assert reason in result.notes[0]


def test_equal_partial_ebvs_leave_only_bias():
    assert set(lr_intervals(np.full(20, 0.1), noise(20)[1], Kinship.unrelated(20)).margins) == {
        "mean"
    }


def test_a_base_adds_the_uncertainty_of_its_own_mean():
    p, w = noise(50)

    def reach(change):
        base = None if change is None else Base(change, Kinship.unrelated(len(change)))
        return lr_intervals(p, w, Kinship.unrelated(50), base).margins["mean"].above

    change = 100 * noise(20, 1)[0]
    own = np.ptp(stats.ttest_1samp(change, 0).confidence_interval()) / 2
    assert reach(change) == pytest.approx(own, rel=1e-4)
    welch = np.ptp(stats.ttest_ind(w - p, change / 100, equal_var=False).confidence_interval()) / 2
    assert reach(change / 100) == pytest.approx(welch, rel=0.01)
    assert reach(np.zeros(20)) == pytest.approx(reach(None))
    assert reach(np.zeros(1)) == pytest.approx(1.96 * (w - p).std(ddof=1), rel=0.02)


def test_segments_hidden_from_a_pedigree_keep_the_slope_uncertain_however_many_animals():
    p, w = noise(20_000)
    kinship = half_sibs(*[2] * 10_000)
    genomic, plain = (
        lr_intervals(p, w, kinship, genomic=genomic).margins["slope"].above
        for genomic in (True, False)
    )
    assert plain == pytest.approx(1.96 / 20_000**0.5, rel=0.05)
    assert genomic == pytest.approx(1.96 * (3 / 1000) ** 0.5, rel=0.05)


@pytest.mark.parametrize("genomic", [False, True])
def test_parent_averages_tell_a_pedigree_evaluation_from_a_genomic_one(genomic):
    herd = simulate(Design(animals=100, genomic=genomic), 1)
    focal = herd.generation == 3
    ebv = herd.evaluate(~focal).round(2)
    sire, dam = ebv[herd.sire[focal]], ebv[herd.dam[focal]]
    assert are_parent_averages(ebv[focal], sire, dam) != genomic
    assert not are_parent_averages(ebv[focal], sire, dam * np.nan)


@given(st.data(), st.integers(10, 16), st.integers(1, 4))
def test_any_small_data_give_finite_margins_or_a_reason(data, n, rank):
    def draw(*shape):
        size = int(np.prod(shape))
        values = data.draw(st.lists(st.integers(-2, 2), min_size=size, max_size=size))
        return np.reshape(values, shape).astype(float)

    markers, p, w = draw(n, rank), draw(n), draw(n)
    K = markers @ markers.T + data.draw(st.sampled_from([0, 1])) * np.eye(n)
    result = lr_intervals(p, w, Kinship(K))
    assert set(result.margins) >= ALL - {"covariance"} or result.notes
    for margin in result.margins.values():
        assert 0 < margin.below < np.inf
        assert 0 < margin.above < np.inf
