from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

import gpformulas as gp
from gpformulas import progress
from gpformulas.studies.candidates import computing, segments
from support.genotypes import population, slow_g, slow_reliability, write_bed, write_vcf

FRAME = population(90, 120, missing=0.02)
IS_REFERENCE = np.arange(90) < 75
YOUNG = list(FRAME.index[75:])
BREEDS = pd.Series(np.array(["A", "B", "C"])[np.arange(90) % 3], FRAME.index)
G = slow_g(FRAME)
EXPECTED = slow_reliability(G, IS_REFERENCE, [0.3])


def run(**options):
    return gp.candidates(**{"genotypes": FRAME, "candidates": YOUNG, "h2": 0.3, **options})


def assert_reliabilities(report, expected):
    np.testing.assert_allclose(report.table["reliability"], expected, atol=1e-5)
    np.testing.assert_allclose(report.table["accuracy"] ** 2, expected, atol=1e-5)


@pytest.mark.parametrize("name", ["wheat.bed", "markers.csv.gz"])
def test_wheat_gives_rrblups_reliabilities(shared_data, name):
    wheat = shared_data / "wheat"
    expected = pd.read_csv(wheat / "expected_reliability.csv", dtype={"id": str})
    report = gp.candidates(genotypes=wheat / name, candidates=wheat / "candidates.txt", h2=0.5)
    assert list(report.table["id"]) == list(expected["id"])
    assert_reliabilities(report, expected["reliability"])


def test_the_promised_reliability_is_what_simulated_traits_achieve():
    random = np.random.default_rng(1)
    values, vectors = np.linalg.eigh(G)
    true = vectors * np.sqrt(values.clip(0)) @ random.normal(size=(90, 60_000))
    residual = G.diagonal()[:75].mean() * 0.7 / 0.3
    records = 10 + true[:75] + random.normal(0, residual**0.5, (75, 60_000))
    # A huge prior variance leaves the mean as good as unknown.
    predicted = G[75:, :75] @ np.linalg.solve(G[:75, :75] + 1e7 + residual * np.eye(75), records)
    achieved = [np.corrcoef(a, b)[0, 1] for a, b in zip(true[75:], predicted, strict=True)]
    np.testing.assert_allclose(run().table["accuracy"], achieved, atol=0.012)


def test_individuals_are_matched_by_id():
    report = run(genotypes=FRAME.sample(frac=1, random_state=1), candidates=YOUNG[::-1])
    assert list(report.table["id"]) == YOUNG[::-1]
    assert_reliabilities(report, EXPECTED[::-1])


def test_a_given_matrix_at_any_scale_gives_the_same():
    matrix = pd.DataFrame(G * 7, FRAME.index, FRAME.index)
    assert_reliabilities(run(genotypes=None, relationships=matrix), EXPECTED)
    np.testing.assert_array_equal(matrix, G * 7)


def test_candidates_may_come_as_their_own_genotypes(tmp_path):
    old = write_vcf(FRAME[:75], tmp_path / "old")
    young = write_bed(2 - FRAME.iloc[75:, ::-1], tmp_path / "young", "A", "G")
    assert_reliabilities(run(genotypes=old, candidates=young), EXPECTED)
    assert_reliabilities(run(genotypes=FRAME[:75], candidates=FRAME[75:]), EXPECTED)
    assert_reliabilities(run(genotypes=[young, old]), EXPECTED)


def test_a_listed_reference_accounts_for_everyone():
    listed = [*FRAME.index[10:75], "cow10", "COW3", "bull"]
    report = run(reference=listed, read={"reference.case": "keep"})
    assert_reliabilities(report, slow_reliability(G[10:, 10:], IS_REFERENCE[10:], [0.3]))
    for said in ("more than once", "2 reference individuals not in", "COW3 and cow3", "10 indiv"):
        assert said in " ".join(report.notes)


@pytest.mark.parametrize("markers", [20, 120])
def test_several_populations_follow_wientjes(markers):
    frame, number = FRAME.iloc[:, :markers], np.arange(90) % 3
    rg = np.array([[1, 0.6, 0.8], [0.6, 1, 0.3], [0.8, 0.3, 1]])
    given = {("A", "B"): 0.6, "C:A": 0.8, ("B", "C"): 0.3}
    h2 = {"A": 0.5, "B": 0.2, "C": 0.35}
    report = run(genotypes=frame, populations=BREEDS[::-1], h2=h2, rg=given)
    K, values = slow_g(frame, number), list(h2.values())
    assert_reliabilities(
        report, slow_reliability(K * rg[number][:, number], IS_REFERENCE, values, number)
    )
    alone = slow_reliability(K * (number[:, None] == number), IS_REFERENCE, values, number)
    np.testing.assert_allclose(report.table["accuracy_own_population"] ** 2, alone, atol=1e-5)


def test_candidates_of_a_third_population_get_the_registered_formulas_answer():
    breeds = pd.Series(["A"] * 40 + ["B"] * 35 + ["C"] * 15, FRAME.index)
    rg = pd.DataFrame([[1, 0.6, 0.8], [0.6, 1, 0.7], [0.8, 0.7, 1]], list("ABC"), list("ABC"))
    report = run(populations=breeds, h2={"A": 0.5, "B": 0.2}, rg=rg, details=True)
    K, a, b, c = slow_g(FRAME, breeds), slice(40), slice(40, 75), slice(75, 90)
    ratios = K.diagonal()[a].mean(), 4 * K.diagonal()[b].mean()
    # Each reference is centred on itself, so its mean costs nothing to estimate.
    blocks = K[c, a], K[c, b], K[a, a], K[b, b], K[a, b]
    expected = gp.wientjes2015(*blocks, *ratios, 0.6, 0.8, 0.7, K.diagonal()[c])
    assert_reliabilities(report, expected**2)
    shared = report.me.query("estimator == @segments.ACROSS")["Me"]
    [said] = report.formula_accuracies["accuracy"]
    assert said == pytest.approx(gp.wientjes2016(40, 35, 0.5, 0.2, *shared, 0.6, 0.8, 0.7))
    assert "gpformulas plan" not in " ".join(report.notes)


@pytest.mark.parametrize("markers", [30, 120])
def test_duplicate_genotypes_work_even_at_h2_of_one(markers):
    frame = FRAME.iloc[:, :markers].copy()
    frame.iloc[[1, 2, 75]] = frame.iloc[0].to_numpy()
    assert_reliabilities(run(genotypes=frame), slow_reliability(slow_g(frame), IS_REFERENCE, [0.3]))
    assert run(genotypes=frame, h2=1).table["accuracy"][0] > 0.98


def test_more_individuals_than_markers_never_forms_g(monkeypatch):
    monkeypatch.delattr(computing, "genomic_blocks")
    frame = FRAME.iloc[:, :60]
    report = run(genotypes=frame, details=True)
    assert_reliabilities(report, slow_reliability(slow_g(frame), IS_REFERENCE, [0.3]))


@pytest.mark.parametrize("markers", [60, 120])
def test_me_by_each_estimator_matches_its_definition(markers):
    frame = FRAME.iloc[:, :markers]
    pedigree = pd.DataFrame({"id": FRAME.index, "sire": BREEDS.to_numpy(), "dam": "0"})
    report = run(genotypes=frame, pedigree=pedigree)
    me = report.me.set_index("estimator")["Me"]
    K = slow_g(frame)
    A = 0.25 * (BREEDS.to_numpy()[:, None] == BREEDS.to_numpy()) + 0.75 * np.eye(90)
    within = (K / K.diagonal()[:75].mean() - A)[np.tril_indices(75, -1)]
    across = (K / K.diagonal().mean() - A)[75:, :75]
    shares = np.linalg.eigvalsh(K[:75, :75])[::-1].cumsum() / K[:75, :75].trace()
    assert me[segments.WITHIN] == pytest.approx(1 / within.var(ddof=1), rel=1e-4)
    assert me[segments.ACROSS] == pytest.approx(1 / across.var(ddof=1), rel=1e-4)
    assert me[segments.EIGENVALUES] == (shares < 0.98).sum() + 1
    fitted = gp.daetwyler_full(75, 0.3, me[segments.FITTED]) ** 2
    assert fitted == pytest.approx(report.table["reliability"].mean())
    assert list(report.table["relative_1"]) == list(FRAME.index[K[75:, :75].argmax(axis=1)])
    assert report.summary["plan"]["Me"] == pytest.approx(me[segments.FITTED], rel=1e-4)


def test_the_forecast_is_the_same_by_markers_and_by_individuals():
    frame = FRAME.iloc[:, :60]
    matrix = pd.DataFrame(slow_g(frame), frame.index, frame.index)
    by_individuals = run(genotypes=None, relationships=matrix).summary["plan"]
    assert run(genotypes=frame).summary["plan"] == pytest.approx(by_individuals, abs=1e-2)


@pytest.mark.parametrize("markers", [700, 1200])
@pytest.mark.parametrize("h2", [0.3, 0.999])
def test_equations_large_enough_for_single_precision_give_the_same(markers, h2):
    frame = population(800, markers)
    report = run(genotypes=frame, candidates=list(frame.index[760:]), h2=h2)
    assert_reliabilities(report, slow_reliability(slow_g(frame), np.arange(800) < 760, [h2]))


def test_unlinked_markers_each_count_as_a_segment():
    frame = population(400, 300)
    me = run(genotypes=frame, details=True).me.set_index("estimator")["Me"]
    assert me[segments.WITHIN] == pytest.approx(
        frame.var().sum() ** 2 / (frame.var() ** 2).sum(), rel=0.05
    )


def test_long_steps_report_progress_to_the_end():
    done = {}

    @contextmanager
    def listener(description, total):
        amounts = []
        yield amounts.append
        done[description] = sum(amounts) / total if total else 1

    with progress.listening(listener):
        run(details=True)
        run(genotypes=FRAME.iloc[:, :20])
    assert {"Computing G", "Multiplying markers", "Solving for each candidate"} <= done.keys()
    assert set(done.values()) == {1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"h2": 35}, "For 35%, enter 0.35"),
        ({"h2": 0}, "above 0"),
        ({"h2": np.nan}, "must be a number"),
        ({"h2": "high"}, "must be a number"),
        ({"h2": {"A": 0.3}}, "Add populations="),
        ({"rg": 0.5}, "only one population"),
        ({"min_maf": 5}, "min_maf must be"),
        ({"genotypes": None}, "either genotypes= or relationships="),
        ({"candidates": ["cow1", "Cow2"]}, "letter case, as Cow2 and cow2"),
        ({"candidates": list(FRAME.index)}, "needs at least 2"),
        ({"reference": ["cow1", "cow2", "cow80"]}, "share 1 individual: cow80"),
        (
            {"reference": pd.DataFrame({"id": ["cow1", "cow2"], "y": [3, -999]})},
            "cow2 has no value",
        ),
        ({"h2": 2, "genotypes": "absent.bed"}, "h2 must be"),
        ({"reference": ["bull"]}, "No reference is left"),
        ({"populations": BREEDS}, "A:B, A:C and B:C"),
        ({"populations": BREEDS[1:], "rg": 1}, "not in the input populations: cow0"),
        ({"populations": BREEDS.replace("C", "NA"), "rg": 1}, "has no population"),
        ({"populations": BREEDS.mask(BREEDS.index == "cow0", "a"), "rg": 1}, "one individual in a"),
        ({"populations": BREEDS, "rg": 1.2}, "between -1 and 1"),
        ({"populations": BREEDS, "rg": {"A:B": 0, "A:C": 1, "B:C": 1}}, "cannot hold together"),
        ({"populations": BREEDS, "rg": {"A:B": 0.1, "B:A": 0.2}}, "cannot be both"),
        ({"populations": BREEDS, "rg": 1, "h2": {"A": 0.3}}, "No h2 is given for B and C"),
    ],
)
def test_bad_input_is_refused_in_plain_words(options, message):
    with pytest.raises(gp.InputError, match=message):
        run(**options)
