import numpy as np
import pandas as pd
import pytest

from gpformulas import InputError
from support.genotypes import (
    WRITERS,
    population,
    read_genotypes,
    slow_g,
    write_bed,
    write_blupf90,
    write_csv,
    write_letters,
    write_raw,
    write_vcf,
)

FRAME = population(80, 200, missing=0.02)
OLD, YOUNG = FRAME[:45], FRAME[45:]
ODD = np.arange(200) % 2 == 1


def assert_joined(paths, expected=FRAME):
    genotypes = read_genotypes(paths)
    assert list(genotypes.ids) == list(expected.index)
    np.testing.assert_array_equal(genotypes.read(), expected)
    np.testing.assert_array_equal(genotypes.read(np.array([50, 3])), expected.iloc[[50, 3]])
    return " ".join(genotypes.notes)


def flipped(frame, markers):
    return frame.where(np.broadcast_to(~markers, frame.shape), 2 - frame)


@pytest.mark.parametrize("write", WRITERS)
def test_a_bed_joins_any_format(tmp_path, write):
    assert_joined([write_bed(OLD, tmp_path / "a"), write(YOUNG, tmp_path / "b")])


def test_markers_are_matched_by_name_and_the_rest_accounted_for(tmp_path):
    shuffled = YOUNG.iloc[:, :4:-1].assign(snp999=1)
    paths = [write_vcf(OLD, tmp_path / "a"), write_bed(shuffled, tmp_path / "b")]
    notes = assert_joined(paths, FRAME.iloc[:, 5:])
    assert "left out 5 markers" in notes
    assert "snp999" in notes


def test_markers_named_differently_are_matched_by_position(tmp_path):
    renamed = YOUNG.iloc[:, ::-1].rename(columns=lambda name: name.replace("snp", "AX-"))
    assert_joined([write_vcf(OLD, tmp_path / "a"), write_vcf(renamed, tmp_path / "b")])


@pytest.mark.parametrize("write", [write_bed, write_raw])
@pytest.mark.parametrize(("g", "a"), ["GA", "CT"])
def test_swapped_alleles_are_aligned_on_either_strand(tmp_path, write, g, a):
    alleles = np.where(ODD, a, g), np.where(ODD, g, a)
    young = write_bed(flipped(YOUNG, ODD), tmp_path / "b", *alleles)
    assert "100 counted the other allele" in assert_joined([write(OLD, tmp_path / "a"), young])


def test_an_allele_that_one_file_never_saw_is_still_aligned(tmp_path):
    frame = FRAME.copy()
    frame.iloc[45:, 0] = 2
    first = np.arange(200) == 0
    alleles = np.where(first, "0", "G"), np.where(first, "G", "A")
    young = write_bed(flipped(frame[45:], first), tmp_path / "b", *alleles)
    assert_joined([write_bed(OLD, tmp_path / "a"), young], frame)


def test_a_t_markers_are_left_out_only_when_strands_differ(tmp_path):
    old = write_bed(OLD, tmp_path / "a", np.where(ODD, "T", "G"), "A")
    assert_joined([old, write_bed(YOUNG, tmp_path / "b", np.where(ODD, "T", "G"), "A")])
    turned = write_bed(YOUNG, tmp_path / "c", np.where(ODD, "A", "C"), "T")
    assert "100 markers whose strand" in assert_joined([old, turned], FRAME.loc[:, ~ODD])


def test_two_raw_files_that_count_different_alleles_are_aligned(tmp_path):
    young = write_raw(2 - YOUNG, tmp_path / "b")
    young.write_text(young.read_text("utf-8").replace("_G", "_A"), "utf-8")
    genotypes = read_genotypes([write_raw(OLD, tmp_path / "a"), young])
    np.testing.assert_allclose(slow_g(FRAME * 0 + genotypes.read()), slow_g(FRAME))


def write_plink1_raw(frame, stem):
    """A marker with no minor allele is named snp_0."""
    path = write_raw(frame, stem)
    text = path.read_text("utf-8")
    for name in frame.columns[frame.max() == 0]:
        text = text.replace(f"{name}_G", f"{name}_0")
    path.write_text(text, "utf-8")
    return path


def test_a_marker_fixed_in_two_raw_files_does_not_set_them_apart(tmp_path):
    frame = FRAME.copy()
    frame.iloc[[0, -1]] = 1
    frame.iloc[:, :40] = 0
    paths = [
        write_plink1_raw(frame[:45], tmp_path / "a"),
        write_plink1_raw(frame[45:], tmp_path / "b"),
    ]
    assert_joined(paths, frame)


def test_a_marker_fixed_for_an_unnamed_allele_is_not_guessed(tmp_path):
    old, young = write_bed(OLD, tmp_path / "a"), YOUNG.copy()
    young.loc[:, young.max() == 0] = 1
    young["snp0"] = 0
    genotypes = read_genotypes([old, write_plink1_raw(young, tmp_path / "b")])
    assert list(genotypes.markers.names) == list(FRAME.columns[1:])
    with pytest.raises(InputError, match=r"is G/A in one and \?/\? in the other"):
        read_genotypes([old, write_plink1_raw(young[:1], tmp_path / "c")])


def test_two_raw_files_from_opposite_strands_are_refused(tmp_path):
    young = write_raw(YOUNG, tmp_path / "b")
    young.write_text(young.read_text("utf-8").replace("_G", "_C"), "utf-8")
    with pytest.raises(InputError, match="do not seem to count the same allele"):
        read_genotypes([write_raw(OLD, tmp_path / "a"), young])


def test_alleles_1_and_2_are_trusted_only_where_the_frequencies_allow(tmp_path):
    def paths(*parts):
        return [write_bed(part, tmp_path / str(len(part)), "1", "2") for part in parts]

    assert_joined(paths(OLD, YOUNG))
    with pytest.raises(InputError, match="rarer"):
        read_genotypes(paths(*(flipped(p, p.mean().to_numpy() > 1) for p in (OLD, YOUNG))))


def test_tables_that_name_their_alleles_are_aligned():
    def turned(frame, alt):
        about = pd.DataFrame({"marker": frame.columns, "ALT": alt}, frame.columns)
        return about.join(frame.T).reset_index(drop=True)

    few = np.arange(200) < 5
    assert_joined([turned(OLD, "G"), turned(flipped(YOUNG, few), np.where(few, "A", "G"))])


def test_a_table_with_no_2_is_not_doubled_beside_one_with_heterozygotes():
    with pytest.raises(InputError, match="do not seem to be coded alike"):
        read_genotypes([OLD, YOUNG.clip(upper=1)])


def test_a_few_clashing_alleles_are_left_out_and_many_refused(tmp_path):
    old, first = write_bed(OLD, tmp_path / "a"), np.arange(200) == 0
    few = write_bed(YOUNG, tmp_path / "b", np.where(first, "C", "G"), "A")
    assert "whose alleles differ or are unknown: snp0" in assert_joined(
        [old, few], FRAME.iloc[:, 1:]
    )
    with pytest.raises(InputError, match="snp0 is G/A in one and B/A in the other"):
        read_genotypes([old, write_bed(YOUNG, tmp_path / "c", "B", "A")])


@pytest.mark.parametrize("share", [1, 2, 8])
def test_tables_that_count_different_alleles_are_refused(share):
    with pytest.raises(InputError, match="do not seem to count the same allele"):
        read_genotypes([OLD, flipped(YOUNG, np.arange(200) % share == 0)])


@pytest.mark.parametrize("candidates", [8, 35])
def test_a_few_swapped_markers_are_noticed_and_can_be_inferred(candidates):
    random = np.random.default_rng(3)
    founders = random.binomial(1, random.uniform(0.05, 0.95, 300), (10, 300))
    # Mosaics of a few founders, so that markers predict their neighbours.
    origin = random.integers(0, 10, (2, 185, 10)).repeat(30, axis=2)
    frame = population(185, 300) * 0 + founders[origin, np.arange(300)].sum(axis=0)
    old, young = frame[:150], frame[150 : 150 + candidates]
    swapped = flipped(young, np.arange(300) % 12 == 0)
    with pytest.raises(InputError, match=r"the same allele.*genotypes.alleles.: .infer"):
        read_genotypes([old, swapped])
    found = read_genotypes([old, swapped], alleles="infer").read()[150:]
    assert (found != young).any().sum() <= (0 if candidates > 30 else 6)
    np.testing.assert_array_equal(
        read_genotypes([old, swapped], alleles="same").read()[150:], swapped
    )


def test_calls_in_letters_are_aligned_on_their_alleles(tmp_path):
    young = write_letters(YOUNG, tmp_path / "b")
    young.write_text(young.read_text("utf-8").replace("A", "T").replace("G", "C"), "utf-8")
    assert_joined([write_bed(OLD, tmp_path / "a"), young])


def test_tables_that_each_count_their_own_minor_allele_are_refused():
    with pytest.raises(InputError, match="rarer"):
        read_genotypes([flipped(part, part.mean().to_numpy() > 1) for part in (OLD, YOUNG)])


def test_one_candidate_or_one_family_is_not_mistaken_for_another_coding():
    for row in range(10):
        assert read_genotypes([OLD, YOUNG[row : row + 1]]).shape == (46, 200)
    parents = YOUNG[:2].fillna(0).to_numpy() / 2
    sibs = np.random.default_rng(0).binomial(1, parents, (35, 2, 200)).sum(axis=1)
    assert read_genotypes([OLD, YOUNG.fillna(0) * 0 + sibs]).shape == (80, 200)


@pytest.mark.parametrize("seed", range(3))
def test_alleles_that_are_rare_by_chance_in_a_small_cross_do_not_seem_swapped(seed):
    lines = population(25, 3000) * 0 + 2 * np.random.default_rng(seed).integers(0, 2, (25, 3000))
    assert read_genotypes([lines[:15], lines[15:]]).shape == lines.shape


def test_files_that_cannot_be_aligned_are_refused(tmp_path):
    old = write_csv(OLD, tmp_path / "a")
    with pytest.raises(InputError, match="cannot be aligned"):
        read_genotypes([old, write_blupf90(YOUNG.iloc[:, 1:], tmp_path / "b")])
    with pytest.raises(InputError, match="share only 0 markers"):
        read_genotypes([old, YOUNG.add_prefix("x")])
    with pytest.raises(InputError, match="both hold 1 individual: cow44"):
        read_genotypes([old, FRAME[44:]])
