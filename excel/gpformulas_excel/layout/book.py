"""A workbook."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

import xlsxwriter

from gpformulas.evaluation import Formula
from gpformulas.output import replacing
from gpformulas_excel.layout.addin_link import linked
from gpformulas_excel.layout.area import Area
from gpformulas_excel.layout.sheet import ROW_POINTS, Sheet
from gpformulas_excel.layout.styles import STYLES, Style
from gpformulas_excel.names import excel_name
from gpformulas_excel.native import as_lambda, by_name, native, why_not_native
from gpformulas_excel.tracing import Expr

_A4 = 9


class Book:
    """Sheets appear in the order made, and may be filled in any order."""

    def __init__(self, cells: Literal["native", "udf"] = "native") -> None:
        self.cells = cells
        self._bytes = BytesIO()
        self.workbook: Any = xlsxwriter.Workbook(self._bytes, {"in_memory": True})
        self.workbook.set_size(1800, 1100)
        self._formats = cache(self._format)
        self.reworded: Callable[[str], str] = str
        """What every text goes through, such as to take the folders out of paths."""

    def sheet(
        self,
        name: str,
        widths: Sequence[float],
        *,
        landscape: bool = True,
        hidden: bool = False,
        one_page: bool = False,
    ) -> Area:
        """A new sheet with columns this many digits wide, which prints one page across."""
        sheet = Sheet(self.workbook, self._free_name(name), widths, self._formats)
        sheet.reworded = self.reworded
        page = sheet.worksheet
        page.hide_gridlines(2)
        page.set_default_row(ROW_POINTS)
        page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        page.set_paper(_A4)
        page.fit_to_pages(1, int(one_page))
        page.set_margins(0.5, 0.5, 0.5, 0.7)
        page.set_footer("&L&9&A&R&9Page &P of &N")
        if landscape:
            page.set_landscape()
        if hidden:
            page.hide()
        return Area(sheet, range(len(widths)))

    def apply(self, formula: Formula, arguments: Mapping[str, Any]) -> Expr:
        """A formula on cells: inlined, or as a call of the add-in if asked for or if it must be."""
        needs_addin = self.cells == "udf" or why_not_native(formula)
        return (by_name if needs_addin else native)(formula, arguments)

    def name(self, name: str, target: Expr) -> Expr:
        """Give a cell or range a defined name, and return it under that name."""
        self.workbook.define_name(name, f"={target.text}")
        return Expr(name, target.value, over=name if target.over else "")

    def define(self, formula: Formula) -> None:
        """Store `GP_<NAME>` in the workbook as a LAMBDA."""
        self.workbook.define_name(excel_name(formula), f"={as_lambda(formula)}")

    def save(self, path: Path, *, force: bool = True) -> None:
        """Write the file whole or not at all."""
        with replacing(path, force=force) as scratch:
            scratch.write_bytes(self.finished())

    def finished(self) -> bytes:
        """The file's bytes. Nothing can be added afterwards."""
        self.workbook.close()
        return linked(self._bytes.getvalue(), {name for name, *_ in self.workbook.defined_names})

    def _format(self, style: Style, number_format: str = "", align: str = "") -> Any:
        # A number that is too long for its column would otherwise show as ###.
        shrink = number_format not in ("", "@") and not STYLES[style].get("text_wrap")
        extra = {"num_format": number_format, "align": align, "shrink": shrink}
        return self.workbook.add_format(STYLES[style] | {k: v for k, v in extra.items() if v})

    def _free_name(self, wanted: str) -> str:
        """Excel allows 31 characters, none of a few, and no two names alike but for case."""
        stem = re.sub(r"""[][:*?/\\'"!\x00-\x1f]""", " ", wanted).strip() or "Sheet"
        taken = {"history", *(sheet.name.lower() for sheet in self.workbook.worksheets())}
        names = (stem[:31] if n == 1 else f"{stem[:26]} {n}" for n in range(1, len(taken) + 2))
        return next(name for name in names if name.lower() not in taken)
