import gzip

import numpy as np
import pandas as pd
import pytest

from gpformulas import InputError
from gpformulas.readers.relationships import labelled
from support.genotypes import population, read_relationships, slow_g

IDS = ["007", "7", "33-16", "Zoë"]
K = np.array([[1, 0.5, 0.25, 0], [0.5, 1.125, 0, 0], [0.25, 0, 1, -0.5], [0, 0, -0.5, 2]])
FRAME = pd.DataFrame(K, IDS, IDS)
LOWER = list(zip(*np.tril_indices(4), strict=True))


def triplets(pairs, separator=" "):
    return "".join(separator.join([IDS[a], IDS[b], str(K[a, b])]) + "\n" for a, b in pairs)


def read(folder, text, name="K.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return read_relationships(folder / name)


def assert_is_k(found):
    assert list(found.ids) == IDS
    np.testing.assert_array_equal(found.matrix, K)


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(),
        FRAME.to_csv(index_label="id", sep=";", decimal=","),
        FRAME.to_csv(index_label=False, sep=" "),
        FRAME.to_csv(header=False, sep="\t"),
        FRAME.iloc[:, ::-1].to_csv(),
        FRAME.where(np.tri(4, dtype=bool)).to_csv(),
        FRAME.set_axis(["X007", "X7", "X33.16", "Zoë"], axis=1).to_csv(),
        "##Matrix_Type=Centered_IBS\n4\n" + FRAME.to_csv(header=False, sep="\t"),
        "4\t\t\t\t\n" + FRAME.to_csv(header=False, sep="\t"),
        triplets(LOWER),
        "Relationships\nID1 ID2 G\n" + triplets(LOWER),
        "id1,id2,value\n" + triplets(np.ndindex(4, 4), ","),
        FRAME.stack().rename_axis(["Var1", "Var2"]).rename("g").reset_index().to_csv(),
        triplets([pair for pair in LOWER if K[pair]]),
    ],
)
@pytest.mark.parametrize("large", [2, 2000])
def test_each_layout_gives_the_matrix(tmp_path, text, large, monkeypatch):
    monkeypatch.setattr(labelled, "LARGE_ORDER", large)
    assert_is_k(read(tmp_path, text))


def test_frames_are_matched_by_label():
    for frame in (FRAME, FRAME.iloc[:, ::-1], FRAME.reset_index(names="id")):
        assert_is_k(read_relationships(frame))


def test_pairs_with_no_line_are_counted(tmp_path):
    assert "3 pairs" in read(tmp_path, triplets([p for p in LOWER if K[p]])).notes[-1]


@pytest.fixture
def gcta(tmp_path):
    (tmp_path / "k.grm.id").write_text("".join(f"F\t{name}\n" for name in IDS), encoding="utf-8")
    K[np.tril_indices(4)].astype("<f4").tofile(tmp_path / "k.grm.bin")
    return tmp_path / "k.grm.bin"


@pytest.mark.parametrize("name", ["k", "k.grm", "k.grm.bin", "k.grm.id", "k.grm.N.bin"])
def test_gcta_binary_by_any_of_its_names(gcta, name):
    assert_is_k(read_relationships(gcta.with_name(name)))


def test_gcta_text(gcta):
    text = "".join(f"{a + 1}\t{b + 1}\t500\t{K[a, b]}\n" for a, b in LOWER)
    gcta.with_name("k.grm.gz").write_bytes(gzip.compress(text.encode()))
    gcta.unlink()
    assert_is_k(read_relationships(gcta.with_name("k")))


@pytest.mark.parametrize("size", [36, 44])
def test_gcta_of_the_wrong_size_is_refused(gcta, size):
    gcta.write_bytes(bytes(size))
    with pytest.raises(InputError, match="40 bytes"):
        read_relationships(gcta)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FRAME[:3].to_csv(index_label="id"), "3 rows and 5 columns"),
        (FRAME.to_csv(index=False, header=False), "ids down the first column"),
        (FRAME.rename(columns={"Zoë": "Zoe"}).to_csv(), "no column is headed Zoë"),
        (FRAME.replace(0.25, np.nan).to_csv(), "007 with 33-16 is missing"),
        (triplets(LOWER) + "7 007 0.4\n", "line 2: 7 with 007 is 0.5, but a later line"),
        (triplets(LOWER[:-1]), "Zoë with itself"),
    ],
)
def test_a_faulty_matrix_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_an_inverse_is_not_taken_for_the_matrix(tmp_path):
    with pytest.raises(InputError, match="inverse"):
        read(tmp_path, triplets(LOWER), "Ginv.txt")
    assert_is_k(read(tmp_path, triplets(LOWER), "G_inventory.txt"))


def families():
    """G of 20 pairs of parents and their 60 offspring, made invertible."""
    random = np.random.default_rng(0)
    parents = population(40, 400).to_numpy()
    young = random.binomial(1, parents.reshape(20, 2, -1).repeat(3, axis=0) / 2).sum(axis=1)
    frame = population(100, 400) * 0 + np.r_[parents, young]
    return pd.DataFrame(slow_g(frame) + 0.01 * np.eye(100), frame.index, frame.index)


@pytest.mark.parametrize("ridge", [0, -0.00999, 0.1])
def test_an_inverse_is_known_by_its_values_and_can_be_inverted(ridge):
    G = families() + ridge * np.eye(100)
    inverse = G * 0 + np.linalg.inv(G)
    with pytest.raises(InputError, match="seems to hold the inverse"):
        read_relationships(inverse)
    np.testing.assert_allclose(read_relationships(inverse, inverse=True).matrix, G, atol=1e-8)
    np.testing.assert_array_equal(read_relationships(inverse, inverse=False).matrix, inverse)
    np.testing.assert_array_equal(read_relationships(G).matrix, G)


def test_the_pedigree_matrix_of_one_family_is_no_inverse():
    A = np.full((30, 30), 0.5) + 0.5 * np.eye(30)
    A[0, 1] = A[1, 0] = 0
    assert len(read_relationships(pd.DataFrame(A, *[population(30).index] * 2)).ids) == 30


def test_tassels_kinship_with_negative_values_set_to_0_is_bent(tmp_path):
    frame = population(60, 20)
    clipped = pd.DataFrame(slow_g(frame).clip(0), frame.index, frame.index)
    found = read(tmp_path, "60\n" + clipped.to_csv(header=False, sep="\t"))
    assert np.linalg.eigvalsh(found.matrix)[0] > -1e-9 > np.linalg.eigvalsh(clipped)[0]
    with pytest.raises(InputError, match=r"semi-definite.*bend"):
        read_relationships(clipped)
    np.testing.assert_allclose(
        read_relationships(clipped, bend=True).matrix, found.matrix, atol=1e-9
    )
    with pytest.raises(InputError, match="announces 60 individuals, but has 59"):
        read(tmp_path, "60\n" + clipped[:59].to_csv(header=False, sep="\t"))


def test_the_inverse_of_a_centred_g_shows_without_any_families():
    codes = np.random.default_rng(4).binomial(2, 0.5, (60, 70))
    centred, names = codes - codes.mean(axis=0), [f"L{n}" for n in range(60)]
    G = centred @ centred.T / 35 + 0.01 * np.eye(60)
    for scale in (1, 100):
        read_relationships(pd.DataFrame(scale * G, names, names))
    with pytest.raises(InputError, match="seems to hold the inverse"):
        read_relationships(pd.DataFrame(np.linalg.inv(G), names, names))
