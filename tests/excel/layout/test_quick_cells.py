from io import BytesIO
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from gpformulas_excel.layout.quick_cells import QuickWorksheet


def sheet_written(kind, number, formula):
    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Sheet", kind)
        for row, look in enumerate([None, book.add_format({"bold": True})], 20):
            for column, value in enumerate([0, -3, 0.1 + 0.2, 1e-300, 2**60], 24):
                getattr(sheet, number)(row, column, value, look)
            for column, value in enumerate([1.5, "a<b", "", True, "#NUM!"], 700):
                getattr(sheet, formula)(row + 9, column, 'IF(A1<2,"&",B1)', look, value)
    return ZipFile(file).read("xl/worksheets/sheet1.xml")


def test_the_short_ways_give_xlsxwriters_own_bytes():
    assert sheet_written(QuickWorksheet, "put_number", "put_formula") == sheet_written(
        Worksheet, "write_number", "write_formula"
    )
