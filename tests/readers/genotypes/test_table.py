"""Which way round a table of calls lies, how it is coded, and which of its cells are calls."""

import numpy as np
import pandas as pd
import pytest

import gpformulas as gp
from gpformulas import InputError
from gpformulas.readers.tables import Block
from support.genotypes import (
    lettered,
    population,
    read_genotypes,
    slow_g,
    write_csv,
    write_dart,
    write_illumina,
    write_kasp_list,
)

FRAME = population(40, 90, missing=0.03).rename(columns=lambda name: f"PZ{name[3:]}")
FRAME.iloc[:2] = [[0], [2]]
F2 = FRAME * 0 + np.random.default_rng(0).binomial(2, 0.5, FRAME.shape)
SPELLINGS = [
    ("AA", "AB", "BB", "NC"),
    ("A", "H", "B", "-"),
    ("A", "R", "G", "N"),
    ("a:a", "g:a", "g:g", "?"),
    ("A", "A/G", "G", ""),
    ("A A", "A G", "G G", "0 0"),
    ("0/0", "0|1", "1/1", "./."),
    ("-:-", "TTA:-", "TTA:TTA", "Unused"),
    ("AAAA", "AABB", "BBBB", "NA"),
]


def assert_holds(source, frame=FRAME, **stated):
    genotypes = read_genotypes(source, **stated)
    assert list(genotypes.ids) == list(frame.index)
    np.testing.assert_allclose(genotypes.read(), frame, atol=1e-6)
    return genotypes


def turned(frame, corner=None):
    return frame.T.rename_axis(corner).rename_axis(None, axis=1)


@pytest.mark.parametrize("spellings", SPELLINGS)
def test_letters_give_the_same_codes_either_way_round(tmp_path, spellings):
    letters = lettered(FRAME, spellings)
    for table in (letters, turned(letters, "Marker")):
        assert_holds(write_csv(table, tmp_path / "g"))
        assert_holds(table)


def test_letters_in_a_workbook_or_a_block_of_cells(tmp_path):
    table = turned(lettered(FRAME), "SNP")
    table.insert(0, "Position", range(1000, 1090))
    table.insert(0, "Alleles", "A/G")
    table.to_excel(tmp_path / "g.xlsx", startrow=2, startcol=1)
    assert_holds(tmp_path / "g.xlsx")
    assert_holds(Block([["SNP", *table], *table.reset_index().to_numpy().tolist()]))


@pytest.mark.parametrize(
    "spell", [lambda frame: frame, lambda frame: lettered(frame, SPELLINGS[0])]
)
def test_with_no_word_in_its_corner_diverse_material_shows_which_way_it_lies(tmp_path, spell):
    for table in (spell(FRAME[2:]).rename_axis(None), turned(spell(FRAME[2:]))):
        G = gp.grm(genotypes=write_csv(table, tmp_path / "g")).table
        np.testing.assert_allclose(G, slow_g(FRAME[2:]), atol=2e-6)


def test_a_marker_has_two_bases_and_an_individual_four(tmp_path):
    letters = lettered(F2)
    letters.iloc[:, ::2] = lettered(F2.iloc[:, ::2], ["CC", "CT", "TT", "NN"])
    for table in (letters.rename_axis(None), turned(letters)):
        assert_holds(write_csv(table, tmp_path / "g"), F2)


def test_a_cross_with_no_word_in_its_corner_is_settled_by_other_ids_or_an_option(tmp_path):
    for table, rows in ((F2.rename_axis(None), "individuals"), (turned(F2), "markers")):
        path = write_csv(table, tmp_path / "g")
        with pytest.raises(InputError, match=f'nothing shows.*"genotypes.rows": "{rows}"'):
            read_genotypes(path)
        assert_holds(path, F2, rows=rows)
        G = gp.grm(genotypes=path, candidates=["cow38", "cow39"]).table
        np.testing.assert_allclose(G, slow_g(F2), atol=2e-6)


def test_a_header_that_the_values_contradict_stops_the_run(tmp_path):
    for table in (turned(FRAME[2:], "ID"), FRAME[2:].rename_axis("Marker")):
        with pytest.raises(InputError, match="its labels say that the rows are"):
            read_genotypes(write_csv(table, tmp_path / "g"))


def test_a_large_cross_on_few_chromosomes_is_not_taken_for_a_table_turned_over():
    strands = np.random.default_rng(0).integers(0, 2, (900, 5)).repeat(8, axis=1)
    assert read_genotypes(population(900, 40) * 0 + 2 * strands).shape == (900, 40)


def material(kind, seed, individuals=80, markers=300):
    random = np.random.default_rng(seed)
    p, other = random.beta(0.7, 0.7, (2, markers)).clip(0.02, 0.98)

    def gametes(frequency):
        return random.binomial(1, frequency, (individuals, markers))

    parents, one = gametes(p), gametes(p)
    codes = {
        "outbred": lambda: one + gametes(p),
        "inbred": lambda: one + np.where(random.random(one.shape) < 0.04, gametes(p), one),
        "F2": lambda: gametes(0.5) + gametes(0.5),
        "full sibs": lambda: gametes(parents[:2].mean(0)) + gametes(parents[2:4].mean(0)),
        "hybrids": lambda: one + gametes(other),
        "testcross": lambda: one + parents[random.integers(0, 3, individuals)],
    }
    return population(individuals, markers) * 0 + codes[kind]()


@pytest.mark.parametrize("kind", ["outbred", "inbred", "F2", "full sibs", "hybrids", "testcross"])
def test_clean_material_is_read_with_no_option_whichever_allele_it_counts(kind):
    for seed in range(3):
        frame = material(kind, seed)
        minor = frame.where(np.broadcast_to(frame.mean() < 1, frame.shape), 2 - frame)
        for copies in (frame, minor, 2 - minor):
            assert_holds(copies, copies)
            assert_holds(copies - 1, copies)


@pytest.mark.parametrize("kind", ["outbred", "inbred"])
def test_darts_coding_under_other_names_stops_the_run(kind):
    frame = material(kind, 7)
    with pytest.raises(InputError, match=r'"genotypes.coding": "dart"'):
        read_genotypes(frame.replace({1: 2, 2: 1}))
    assert_holds(frame.replace({1: 2, 2: 1}), frame, coding="dart")


def test_darts_markers_are_read_as_their_values_show_with_or_without_its_columns():
    frame = material("outbred", 7).rename(columns=lambda name: f"{name[3:]}|F|0-5:C>T-5:C>T")
    for codes in (frame, frame.replace({1: 2, 2: 1})):
        table = turned(codes, "Marker")
        assert_holds(table, frame)
        table.insert(0, "RepAvg", 1)
        table.insert(0, "CallRate", np.linspace(0.8, 1, len(table)))
        assert_holds(table, frame)
    with pytest.raises(InputError, match="the markers are DArT's"):
        read_genotypes(turned(material("F2", 7).set_axis(frame.columns, axis=1), "Marker"))


def test_a_dart_report_that_was_recoded_is_not_read_as_darts(tmp_path):
    with pytest.raises(InputError, match="coding"):
        read_genotypes(write_dart(material("outbred", 7).replace({1: 2, 2: 1}), tmp_path / "g"))


def test_minus_one_for_missing_among_inbreds_is_read_when_stated():
    frame = material("inbred", 7).replace(1, np.nan)
    with pytest.raises(InputError, match=r'"genotypes.coding": "0/1"'):
        read_genotypes((frame / 2).fillna(-1))
    assert_holds((frame / 2).fillna(-1), frame, coding="0/1")
    assert_holds((frame - 1).fillna(0), frame, coding="-1/0/1", no_call=0)


@pytest.mark.parametrize("ploidy", [4, 6])
def test_a_polyploids_dosages_need_their_ploidy(tmp_path, ploidy):
    dosages = FRAME * 0 + np.random.default_rng(0).binomial(ploidy, FRAME.mean() / 2, FRAME.shape)
    path = write_csv(turned(dosages.fillna(9), "marker"), tmp_path / "g")
    with pytest.raises(InputError, match=f"ploidy={ploidy}"):
        gp.grm(genotypes=path)
    G = gp.grm(genotypes=path, ploidy=ploidy).table
    np.testing.assert_allclose(G, slow_g(2 * dosages / ploidy), atol=2e-6)
    with pytest.raises(InputError, match="no dosage is above 2"):
        read_genotypes(2 * dosages / ploidy, ploidy=ploidy)


@pytest.mark.parametrize("label", ["Mean", "Mittel", "Gesamt"])
def test_rows_of_totals_are_no_individuals(label):
    closing = FRAME.sum() if label == "Gesamt" else FRAME.mean().round(2)
    table = pd.concat([FRAME, closing.to_frame(label).T]).rename_axis("id")
    for either_end in (table, table.iloc[np.roll(range(len(table)), 1)]):
        assert assert_holds(either_end).left_out["closing rows"] == 1


def test_columns_about_the_rows_are_known_by_their_values(tmp_path):
    about = pd.DataFrame({"Cross": "A x B", "Kg": range(300, 340)}, FRAME.index)
    table = about.join(FRAME).assign(Hets=np.linspace(0.2, 0.4, 40))
    assert "Cross, Kg and Hets" in assert_holds(write_csv(table, tmp_path / "g")).notes[1]
    table.insert(2, "Tested", 1)
    assert_holds(table, first="PZ0")


@pytest.mark.parametrize("words", [["Geschlecht"], ["Lote", "Trait1", "Trait2"], ["MSTN"]])
@pytest.mark.parametrize("markers", [6, 90])
def test_a_word_beside_numbered_markers_is_asked_about(tmp_path, words, markers):
    frame, codes = FRAME.iloc[:, :markers], F2.iloc[:, : len(words)].set_axis(words, axis=1)
    ends = {"first": (codes.join(frame), "PZ0"), "last": (frame.join(codes), frame.columns[-1])}
    for end, (table, marker) in ends.items():
        path = write_csv(table, tmp_path / "g")
        with pytest.raises(InputError, match=f'has {words[0]}.*{end}.: "{marker}".*layout'):
            read_genotypes(path)
        assert_holds(path, frame, **{end: marker})
        assert_holds(path, table, layout="table")
        with pytest.raises(InputError, match=f"has {words[0]}.*delete it"):
            read_genotypes(turned(table, "Marker"))


@pytest.mark.parametrize(
    "names",
    [
        "Rht1 Lr34 Sr2 Yr15 Ppd Lr46 Yr18 Vrn1",
        "A B C D E F G H",
        "m1 m2 m3 m4 m5 m6 m7 m8",
        "M7 M8 M9 M10 M11 M12 M13 M14",
        "Hapmap43-BTA-18 BTB-017 BTB-029 BTB-031 S1_12 S2_99 SX_31 SUN_40",
    ],
)
def test_a_panels_own_names_raise_no_question(names):
    frame = FRAME.iloc[:, :8].set_axis(names.split(), axis=1)
    assert_holds(frame, frame)


def test_a_crosss_parents_may_stand_before_its_numbered_lines():
    frame = FRAME.rename({"cow0": "Mother", "cow1": "Opata"})
    assert_holds(turned(frame, "Marker"), frame)


def test_the_ids_may_stand_in_the_last_column(tmp_path):
    for table in (FRAME, turned(lettered(FRAME), "Marker")):
        table.reset_index().iloc[:, np.roll(range(table.shape[1] + 1), -1)].to_csv(
            tmp_path / "g.csv", index=False
        )
        assert_holds(tmp_path / "g.csv")


def test_a_call_that_is_not_known_is_named_and_can_be_taken_as_missing():
    letters = lettered(FRAME, ["AA", "AB", "BB", "fail"])
    with pytest.raises(InputError, match=r'row \d+: PZ\d+ is "fail".*no_call'):
        read_genotypes(letters)
    assert_holds(letters, no_call="fail")
    with pytest.raises(InputError, match="A and B, and also of C"):
        read_genotypes(lettered(FRAME, "AHBC"))


def test_a_list_may_repeat_a_call_but_not_contradict_it(tmp_path):
    path = write_kasp_list(FRAME, tmp_path / "g")
    text = path.read_text("utf-8")
    path.write_text(text + "PZ0,cow0,A:A,1,1\nPZ0,cow1,?,1,1\n", "utf-8")
    assert_holds(path)
    path.write_text(text + "PZ0,cow0,A:G,1,1\n", "utf-8")
    with pytest.raises(InputError, match="two different calls of PZ0 for cow0"):
        read_genotypes(path)


def test_illuminas_sample_name_is_the_id_where_the_other_inputs_use_it(tmp_path):
    path = write_illumina(FRAME, tmp_path / "g")
    text = path.read_text("utf-8").replace("Sample ID", "Sample ID\tSample Name")
    path.write_text(
        pd.Series([text]).str.replace(r"cow(\d+)", r"R\1C1\t\g<0>", regex=True)[0], "utf-8"
    )
    assert read_genotypes(path).ids[0] == "R0C1"
    assert_holds(path, id="Sample Name")
    assert gp.grm(genotypes=path, candidates=["cow3"]).table.index[-1] == "cow3"


def test_a_final_report_without_its_calls_is_not_taken_for_a_matrix(tmp_path):
    path = write_illumina(FRAME, tmp_path / "g")
    path.write_text(path.read_text("utf-8").replace("Allele", "Base"), "utf-8")
    with pytest.raises(InputError, match="needs the columns SNP Name, Allele1"):
        read_genotypes(path)


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_long_report_is_numbered_alike_in_any_order(tmp_path, monkeypatch, shuffled):
    monkeypatch.setattr("gpformulas.readers.genotypes.lines.RUN_BYTES", 300)
    path = write_illumina(FRAME, tmp_path / "g")
    lines = path.read_text("utf-8").splitlines(keepends=True)
    later = np.random.default_rng(0).permutation(lines[2000:]) if shuffled else lines[2000:]
    path.write_text("".join([*lines[:2000], *later]), "utf-8")
    found = read_genotypes(path)
    calls = pd.DataFrame(found.read(), found.ids, found.markers.names)
    np.testing.assert_array_equal(calls.loc[FRAME.index, FRAME.columns], FRAME)


def test_illuminas_matrix_has_markers_in_rows(tmp_path):
    calls = turned(lettered(F2, ["AA|0.91", "AB|0.88", "BB|0.95", "--|0.00"])).to_csv(sep="\t")
    (tmp_path / "g.txt").write_text(f"[Header]\nNum SNPs\t90\n[Data]\n{calls}", "utf-8")
    assert_holds(tmp_path / "g.txt", F2)


def test_dartags_samples_are_named_in_the_row_above_its_header(tmp_path):
    names = ",".join(["*"] * 3 + list(FRAME.index))
    table = turned(FRAME.set_axis(range(5001, 5041)), "MarkerID")
    table.insert(0, "ChromPos", range(90))
    table.insert(0, "AvgCountRef", 70.5)
    (tmp_path / "g.csv").write_text(f"{names}\n{table.to_csv()}", "utf-8")
    assert_holds(tmp_path / "g.csv")
    assert read_genotypes(tmp_path / "g.csv", header_line=2).ids[0] == "5001"


def test_rs_table_has_quotes_and_no_name_above_its_row_names(tmp_path):
    frame = FRAME.rename({"cow3": "cow 3, late"})
    for separator in ", ":
        lettered(frame).to_csv(
            tmp_path / "g.txt", sep=separator, quoting=1, index_label=separator == "," and "id"
        )
        assert_holds(tmp_path / "g.txt", frame, rows="individuals")


@pytest.mark.parametrize(
    ("name", "stated", "shape"),
    [
        ("Intertek_SNP_grid.csv", {}, (17, 5)),
        ("kasp_results.csv", {}, (5, 5)),
        ("Sample_K_FinalReport_Tiny.txt", {}, (1, 90)),
        ("numeric_genotype.txt", {}, (3, 3)),
        ("testset_SNPs_2Row.csv", {}, (250, 255)),
        ("potato_V1array_geno.csv", {"ploidy": 4}, (7, 4167)),
        ("DArTag_Allele_Dose_Report.csv", {"ploidy": 4}, (85, 2503)),
    ],
)
def test_labs_own_files(shared_data, name, stated, shape):
    assert read_genotypes(shared_data / "labs" / name, **stated).shape == shape


@pytest.mark.parametrize("endings", [("_1", "_2"), ("", ".1"), ("a", "b")])
def test_a_column_for_each_allele_does_not_pass_for_inbred_markers(endings):
    alleles = {
        name + ending: np.where(FRAME[name] > n, "G", "A")
        for name in FRAME
        for n, ending in enumerate(endings)
    }
    frame = pd.DataFrame(alleles, FRAME.index.rename("id"))
    with pytest.raises(InputError, match=r"each of a marker's two alleles.*layout"):
        read_genotypes(frame)
    assert read_genotypes(frame, layout="table").shape == frame.shape


def test_inbred_lines_coded_1_and_2_with_0_for_no_call_stop_until_that_is_stated():
    rng = np.random.default_rng(3)
    lines = pd.DataFrame(2.0 * (rng.random((80, 150)) < rng.uniform(0.1, 0.9, 150)))
    lines = lines.mask(rng.random(lines.shape) < 0.04).add_prefix("snp").add_prefix("L", axis=0)
    coded = (lines / 2 + 1).fillna(0)
    with pytest.raises(InputError, match=r'coding.: "1/2"'):
        read_genotypes(coded)
    assert_holds(coded, lines, coding="1/2")


def test_a_map_under_unknown_headers_names_the_first_column_of_calls():
    table = turned(FRAME, "marker")
    table.insert(0, "LG", 1 + np.arange(len(table)) // 15)
    with pytest.raises(InputError, match=f'first.: "{FRAME.index[0]}"'):
        read_genotypes(table)
    assert_holds(table, first=FRAME.index[0])
