import datetime
import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest

from gpformulas.errors import InputError
from gpformulas.inputs.common import TableOptions
from gpformulas.readers import text
from gpformulas.readers.tables import (
    MISSING,
    Block,
    EmptyTableError,
    read_table,
    sheet_names,
    workbooks,
)

CLEAN = "id,milk\nZoë,1.5\n007,-0.25\n1E5,1200\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "données.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        gzip.compress(CLEAN.encode("cp1252"), mtime=0),
        CLEAN.replace("ë", "e\u0308"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n") + "\x1a",
        CLEAN.rstrip(),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "|"),
        "sep=;\nID;Milk\nZoë;1,5\n007;-0,25\n1E5;1200\n",
        'id,milk\nZoë,"1,5"\n007,"-0,25"\n1E5,1200\n',
        "id milk\nZoë 1,5\n007 -0,25\n1E5 1200\n",
        "id\tmilk\nZoë\t\t1.5\n007\t-0.25\n1E5 \t\t1200\n",
        "# id milk\nZoë 1.5\n# checked\n007 -0.25\n1E5 1200\n",
        "Evaluation, March 2024\nAnimals,3\n\nid,milk\n,kg\nZoë,1.5\n,\n007,-0.25\n  \n1E5,1200\n",
        ' id , milk \n "Zoë", 1.5 \n 007 ,\u00a0−0.25\n1E5,1 200\n',
        "id,milk,,\nZoë,1.5,,\n007,-0.25\n1E5,1200,\n",
        "id,milk\nZoë,1.5,\n007,-0.25,\n1E5,1200,\n",
        '"id" "milk"\n"1" "Zoë" 1.5\n"2" "007" -0.25\n"3" "1E5" 1200\n',
        'id,milk,remark\nZoë,1.5,"two\nlines"\n007,-0.25,5" tall\n1E5,1200,\n',
        CLEAN + "Mean,400.4\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(read, content):
    table = read(content)
    assert list(table.ids("id")) == ["Zoë", "007", "1E5"]
    assert list(table.numbers("milk")) == [1.5, -0.25, 1200]


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        ("A1,0.5\nA2,0.7\n", None, 2),
        ("Apache,0.5\nB73,0.7\nMo17,1\n", None, 3),
        ("A1,NA\nA2,0.7\nA3,1\n", None, 3),
        ("CHECK,5,3\n101,4,2\n102,6,1\n", None, 3),
        ("Apache\nSoissons\nRubisko\n", None, 3),
        ("Adam,0,0\nEve,0,0\nCain,Adam,Eve\n", None, 3),
        ("Cain,Adam,Eve\nAdam,0,0\nEve,0,0\n", None, 3),
        ("Line 1,5\nLine 2,7\n", None, 2),
        ("1 sire 0.5\n2 dam 0.7\n3 dam 0.1\n", None, 3),
        ("Proefveld,opbrengst\nA1,0.5\n", ["Proefveld", "opbrengst"], 1),
        ("Sorte,2019,2020\nApache,5.1,6\nRubisko,4.2,7\n", ["Sorte", "2019", "2020"], 2),
        ("id,775,2166\n775,2,1\n2166,1,2\n", ["id", "775", "2166"], 2),
        (",775,2166\n775,2,1\n2166,1,2\n", ["column 1", "775", "2166"], 2),
        ("Kalb,Stier,Kuh\nA3,A1,A2\nA4,A1,A2\n", ["Kalb", "Stier", "Kuh"], 2),
        ("h2,N\n0.5,1000\n", ["h2", "N"], 1),
        ("h2\n0,5\n0,25\n", ["h2"], 2),
        ("Nummer\n1001\n1002\n", ["Nummer"], 2),
    ],
)
def test_a_header_is_told_from_a_first_row_of_data(read, content, columns, rows):
    table = read(content)
    assert (table.columns if table.has_header else None, len(table)) == (columns, rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1001,abc\n1002,0.5\n1003,0.7\n", "line 1: cannot tell whether"),
        ("A1,abc\nA2,0.5\nA3,0.7\n", "line 1: cannot tell whether"),
        ("CHECK\nL001\nL002\n", "line 1: cannot tell whether"),
        ("id,ebv\n1,0,5\n2,0,7\n", "line 2: found 3 fields.*decimal comma"),
        ("id,ebv\n\n1,0.5\n2\n3,0.1\n4,1\n", "line 4: found 1 field, but the header has 2"),
        ("1 3 17-0.5312\n2 3 1 0.5\n3 3 1 0.7\n", "line 1: found 3 fields"),
        ('id,x,note\n1,2,"big\n2,3,a\n3,4,b\n', "line 2: a quotation mark"),
        ('id,x,note\n1,2,"big\n2,3,a\n3,4,"b\n4,5,c\n', "line 2: a quotation mark"),
        (b"\x6c\x1b\x01\x00\xff", "not a text file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (b"PK\x03\x04 broken", "cannot be read as an .xlsx"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "unfinished gzip"),
    ],
)
def test_a_doubtful_or_broken_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("content", ["", " \n\n", ",,\n,,\n", "id,milk\n", "Title\nid,milk\n,\n"])
def test_a_file_without_data_is_empty(read, content):
    with pytest.raises(EmptyTableError):
        read(content)


@pytest.mark.parametrize("remark", ["", '"two\nlines"'])
def test_errors_name_the_true_line(read, remark):
    content = f"Title\n\nid,milk,remark\n1,0.5,{remark}\n\n,,\n2,0.7,\n3,*****,\n"
    line = content.split("\n").index("3,*****,") + 1
    with pytest.raises(InputError, match=rf'données.csv, line {line}: milk holds "\*+"'):
        read(content).numbers("milk")


def test_a_title_without_a_header_and_closing_totals_are_reported(read):
    table = read("Spring run\n1,0.5\n2,0.7\nTotal,1.2\n")
    assert list(table.ids(0)) == ["1", "2"]
    assert '"Spring run" was read as a title' in table.notes[0]
    assert "line 4: 1 closing row" in table.notes[1]


def test_the_caller_may_name_a_cell_of_the_header(read):
    table = read("Audit,settings\nSetting,Value\nfocal,all\n", header="setting")
    assert (table.columns, len(table)) == (["Setting", "Value"], 1)


def test_columns_are_found_whatever_their_case_and_accents(read):
    table = read("Animal ID,Père,milk,MILK\n1,2,3,4\n")
    assert (table.id_column(), table.find("pere"), table.find("MILK")) == (
        "Animal ID",
        "Père",
        "MILK",
    )
    with pytest.raises(InputError, match="2 columns named Milk"):
        table.find("Milk")
    with pytest.raises(InputError, match=r"no column fat. Its columns are Animal ID, Père"):
        table.numbers("fat")


def test_ids_that_excel_rounded_are_refused(read):
    with pytest.raises(InputError, match=r"line 3: the id 2.76E\+14 has lost digits"):
        read("id,x\n1,1\n2.76E+14,2\n").ids("id")


def test_a_wide_table_comes_as_one_block(read):
    values = np.random.default_rng(1).integers(0, 3, (7, 3000)).astype(float)
    values[2, 1234] = np.nan
    content = pd.DataFrame(values).rename_axis("marker").to_csv(na_rep="NA", float_format="%g")
    table = read(content.replace("marker", "id"))
    np.testing.assert_array_equal(table.matrix(range(1, 3001), MISSING), values)
    with pytest.raises(InputError, match='line 4: 1234 holds "NA"'):
        table.matrix(range(1, 3001))


def test_a_file_past_the_size_limit_is_refused_even_when_packed(read, monkeypatch):
    monkeypatch.setattr(text, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="the most that is read"):
        read(gzip.compress(b"1,2\n" * 1000))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match=r"absent.csv does not exist"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)


def test_a_workbook_reads_like_a_text_file(tmp_path):
    day = datetime.datetime(2020, 3, 1)
    rows = [[], [None, "Run 3"], [None, "ID", "milk", "born"], [None, 4546.0, 1.234, day], []]
    rows += [[None, "007", "0.5"], [None, 276000123456789, "#DIV/0!"]]
    table = read_table(workbook(tmp_path / "a.xlsx", Notes=[["Sent in May"]], Data=rows))
    assert list(table.ids("id")) == ["4546", "007", "276000123456789"]
    assert table.text("born")[0] == "2020-03-01"
    assert list(table.numbers("milk", ["#DIV/0!"])[:2]) == [1.234, 0.5]
    with pytest.raises(InputError, match=r"a.xlsx, row 7: milk"):
        table.numbers("milk")


def test_one_of_several_sheets_must_be_named(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Partial=[[1, 0.5]], Whole=[[1, 0.7]])
    with pytest.raises(InputError, match="2 sheets with data: Partial and Whole"):
        read_table(path)
    assert read_table(f"{path}#whole").numbers(1)[0] == 0.7
    assert read_table(path, sheet="Partial").numbers(1)[0] == 0.5
    assert sheet_names(path) == ["Sheet", "Partial", "Whole"]


@pytest.mark.parametrize(
    "source",
    [
        pd.Series([0.5, 1.5], [4546.0, 276000123456789.0]),
        pd.DataFrame({"milk": [0.5, 1.5]}, [4546, 276000123456789]),
        pd.DataFrame({"id": [4546, "276000123456789"], "milk": ["0,5", "1,5"]}, [8, 3]),
        pd.DataFrame({"Nummer": [4546, 276000123456789], "milk": [0.5, 1.5]}, [8, 3]),
        pd.DataFrame({"id": [4546, 276000123456789], "milk": [0.5, 1.5]}).convert_dtypes(),
    ],
)
def test_a_pandas_object_has_its_ids_in_the_index_or_a_column(source):
    table = read_table(source)
    assert list(table.ids(table.id_column())) == ["4546", "276000123456789"]
    assert list(table.numbers(1)) == [0.5, 1.5]


def test_a_gap_or_an_infinity_in_a_pandas_object_is_named():
    table = read_table(pd.DataFrame({"a": [1, np.nan], "b": [np.inf, 1]}), "partial")
    assert np.isnan(table.numbers("a", MISSING)[1])
    with pytest.raises(InputError, match="partial, row 2: a has no value"):
        table.numbers("a")
    with pytest.raises(InputError, match='partial, row 1: b holds "inf"'):
        table.numbers("b", MISSING)


def test_a_file_that_another_program_holds_says_to_close_it(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(type(tmp_path), "open", locked)
    with pytest.raises(InputError, match="open in Excel, close it"):
        read_table(tmp_path / "whole.csv")


def test_a_block_of_cells_reads_as_the_same_sheet_does(tmp_path):
    rows = [[None, "Run 3"], [None] * 4, [None, "ID", "milk", "born"]]
    rows += [[None, 4546.0, 1.234, datetime.datetime(2020, 3, 1)], [None, "007", "#N/A", None]]
    rows += [[None, 2.76e14 + n, n / 8 if n % 5 else None, " x "] for n in range(40)] + [[]] * 2
    sheet = read_table(workbook(tmp_path / "a.xlsx", Data=rows))
    block = read_table(Block(rows, "Data!A11:D15", first_row=11))
    assert (block.columns, block.cells) == (sheet.columns, sheet.cells)
    assert block.where(1) == "Data!A11:D15, row 15"
    for empty in ([], [[]], [[None, " "]]):
        with pytest.raises(EmptyTableError):
            read_table(Block(empty))


@pytest.mark.parametrize("kind", ["sheet", "table", "block"])
def test_rows_that_a_filter_hides_stop_the_run_until_a_choice_is_made(tmp_path, kind):
    rows = [["id", "sex"], ["A1", "F"], ["A2", "M"], ["A3", "F"]]
    book = openpyxl.load_workbook(source := workbook(tmp_path / "a.xlsx", Data=rows))
    book["Data"].row_dimensions[3].hidden = True
    book.save(source)
    assert len(read_table(source)) == 3
    if kind == "sheet":
        book["Data"].auto_filter.ref = "A1:B4"
    else:
        book["Data"].add_table(openpyxl.worksheet.table.Table(displayName="T", ref="A1:B4"))
    book.save(source)
    source = Block(rows, hidden={3}) if kind == "block" else source
    with pytest.raises(InputError, match="a filter hides 1 of its 3 rows"):
        read_table(source)
    assert list(read_table(source, stated=TableOptions(hidden="skip")).ids("id")) == ["A1", "A3"]
    assert len(read_table(source, stated=TableOptions(hidden="read"))) == 3


def test_a_stray_cell_in_the_last_column_adds_one_column(tmp_path):
    rows = [["id", "milk"], *([f"A{n}", n / 8] for n in range(50))]
    rows[30] = {"A": "A29", "B": 3.625, "XFD": "x"}
    path = workbook(tmp_path / "a.xlsx", Data=rows)
    assert len(workbooks.sheets(path.read_bytes(), "a", None)[0].records[0][1]) < 10
    assert list(read_table(path).numbers("milk")) == [n / 8 for n in range(50)]


@pytest.mark.parametrize("digits", [2, 4, 12])
@pytest.mark.parametrize(
    "footer",
    [
        {"Gesamt": np.sum, "Schnitt": np.mean, "Streuung": np.std},
        {"": np.mean},
        {"Min": min, "Max": max},
        {"Media": np.mean, "DS": np.std, "Top tenth": lambda milk: milk.quantile(0.9)},
        {"n": len, "Moyenne": np.mean, "Mini": min, "Maxi": max, "É.-type": pd.Series.std},
        {"A998": np.sum, "A999": np.mean},
    ],
)
def test_closing_rows_are_known_by_their_values_whatever_their_label(read, footer, digits):
    milk = pd.Series(np.random.default_rng(5).normal(3, 1, 80))
    rows = [f"A{n},{value:.4f}" for n, value in enumerate(milk)]
    rows += [f"{label},{summary(milk):.{digits}f}" for label, summary in footer.items()]
    table = read("id,milk\n" + "\n".join(rows))
    assert len(table) == 80
    assert f"line 82: {len(footer)} closing row" in table.notes[0]


@pytest.mark.parametrize("below", [[], ["Total"]])
@pytest.mark.parametrize("above", [["Moyenne"], ["Mean", "SD", "CV"], ["N", "Min", "Max"]])
def test_rows_that_sum_up_the_data_are_known_above_it_too(read, above, below):
    milk = pd.Series(np.random.default_rng(6).normal(3, 1, 80))
    figures = {"Moyenne": milk.mean(), "Mean": milk.mean(), "SD": milk.std(), "Total": milk.sum()}
    figures |= {"CV": 100 * milk.std() / milk.mean(), "N": 80, "Min": milk.min(), "Max": milk.max()}
    figures |= {f"A{n}": value for n, value in enumerate(milk)}
    labels = [*above, *(f"A{n}" for n in range(80)), *below]
    table = read("id,milk\n" + "".join(f"{label},{figures[label]:.4f}\n" for label in labels))
    assert list(table.ids(0)) == [f"A{n}" for n in range(80)]
    assert f"line 2: {len(above)} opening row" in table.notes[0]


def test_a_trait_named_total_keeps_its_rows_at_either_end(read):
    for traits in (["Total", "Fat"], ["Fat", "Total"]):
        rows = [f"{trait},A{n},{n * n % 17}.5\n" for trait in traits for n in range(30)]
        assert len(read("trait,id,ebv\n" + "".join(rows))) == 60


@pytest.mark.parametrize("last", ["A80,100", "CHECK,100", "A80,", "A80,130"])
def test_an_individual_at_the_mean_or_with_no_value_is_kept(read, last):
    rows = [f"A{n},{100 + sign * (n % 31)}" for n in range(40) for sign in (1, -1)]
    assert len(read("id,index\n" + "\n".join([*rows, last]))) == 81
    assert len(read("id,index\n" + "\n".join([last, *rows]))) == 81


@pytest.mark.parametrize("separator", "\t,")
def test_a_point_among_whole_hundreds_stops_until_the_mark_is_stated(read, separator):
    content = "id,milk\nA1,987\nA2,-1.234\nA3,12\n".replace(",", separator)
    with pytest.raises(InputError, match=r"line 3: .* or mean -1234.*decimal=.comma"):
        read(content).numbers("milk")
    assert list(read(content, stated=TableOptions(decimal="comma")).numbers("milk")) == [
        987,
        -1234,
        12,
    ]
    assert list(read(content, stated=TableOptions(decimal="point")).numbers("milk")) == [
        987,
        -1.234,
        12,
    ]


@pytest.mark.parametrize("last", [[0] * 11, [1] * 11])
def test_scores_or_zeros_that_match_every_mean_close_nothing(last):
    rng = np.random.default_rng(8)
    values = rng.normal(size=(60, 11))
    values = (values - values.mean(0)).round(4) if not any(last) else values.round() + 1
    frame = pd.DataFrame([*values, last, last], [f"cow{n}" for n in range(62)])
    assert len(read_table(frame)) == 62
