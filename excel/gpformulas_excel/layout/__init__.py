"""The vocabulary that every workbook is described in: inputs, results, tables and charts."""

from gpformulas_excel.layout.area import Area
from gpformulas_excel.layout.book import Book
from gpformulas_excel.layout.charts import Axis, Chart, Series
from gpformulas_excel.layout.rules import (
    colour_by_text,
    colour_scale,
    colour_when,
    mute_errors,
    restrict,
)
from gpformulas_excel.layout.sheet import MOST_ROWS, Cells, Place
from gpformulas_excel.layout.styles import COLOURS, GREY
from gpformulas_excel.layout.table import Table

__all__ = [
    "COLOURS",
    "GREY",
    "MOST_ROWS",
    "Area",
    "Axis",
    "Book",
    "Cells",
    "Chart",
    "Place",
    "Series",
    "Table",
    "colour_by_text",
    "colour_scale",
    "colour_when",
    "mute_errors",
    "restrict",
]
