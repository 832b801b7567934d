"""Charts of cells, which follow them with no macro."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from gpformulas_excel.layout.sheet import ROW_POINTS, Cells, Sheet
from gpformulas_excel.layout.styles import COLOURS, INK, RULE
from gpformulas_excel.tracing import Expr, value_of

_DASHES = ("solid", "long_dash", "dash_dot")
_MARKERS = ("circle", "square", "triangle", "diamond")


@dataclass(frozen=True)
class Series:
    """A name may be a cell, so that it follows the inputs. An empty name stays off the legend."""

    name: str | Expr
    x: Cells
    y: Cells
    draw: Literal["line", "dashed", "points", "both"] = "line"
    _: KW_ONLY
    colour: str = ""
    errors: tuple[Cells, Cells] | None = None
    """How far the error bars reach below and above."""


@dataclass(frozen=True)
class Axis:
    title: str
    format: str = "General"
    low: float | None = None
    high: float | None = None
    _: KW_ONLY
    log: bool = False
    step: float | None = None


@dataclass(frozen=True)
class Chart:
    """A "scatter" has numbers along x; a "line" or "column" chart has categories."""

    title: str | Expr
    x: Axis
    y: Axis
    series: Sequence[Series]
    kind: Literal["scatter", "line", "column"] = "scatter"

    def draw(self, sheet: Sheet, top: int, rows: int, columns: range) -> None:
        chart = sheet.workbook.add_chart({"type": self.kind})
        for number, series in enumerate(self.series):
            chart.add_series(self._series(number, series))
        font = {"size": 12, "bold": True, "color": INK}
        chart.set_title({"name": _label(self.title), "name_font": font, "overlay": False})
        chart.set_x_axis(_axis(self.x, grid=False))
        chart.set_y_axis(_axis(self.y, grid=True))
        unnamed = [n for n, s in enumerate(self.series) if isinstance(s.name, str) and not s.name]
        legend = {"position": "bottom", "delete_series": unnamed, "font": {"size": 9}}
        chart.set_legend(legend if len(self.series) - len(unnamed) > 1 else {"none": True})
        chart.set_chartarea({"border": {"color": RULE}})
        width = sum(int(sheet.widths[column] * 7 + 5) for column in columns)
        chart.set_size({"width": width - 8, "height": rows * ROW_POINTS * 4 // 3 - 8})
        about = value_of(self.title)
        options = {"x_offset": 4, "y_offset": 4, "description": str(about)}
        sheet.worksheet.insert_chart(top, columns[0], chart, options)

    def _series(self, number: int, series: Series) -> dict[str, Any]:
        colour = series.colour or COLOURS[number % len(COLOURS)]
        options: dict[str, Any] = {
            "name": _label(series.name),
            "categories": f"={series.x.text}",
            "values": f"={series.y.text}",
        }
        if series.errors:
            below, above = (f"={cells.text}" for cells in series.errors)
            reach = {"minus_values": below, "plus_values": above, "line": {"color": colour}}
            options["y_error_bars"] = {"type": "custom", **reach}
        if self.kind == "column":
            return options | {
                "fill": {"color": colour},
                "gap": 25 if len(self.series) == 1 else 100,
            }
        dash = "dash" if series.draw == "dashed" else _DASHES[number // len(COLOURS) % len(_DASHES)]
        line = {"color": colour, "width": 2, "dash_type": dash}
        crowded = len(series.y) > 100
        marker = {
            "type": _MARKERS[number % len(_MARKERS)],
            "size": 3 if crowded else 7,
            "fill": {"color": colour, "transparency": 40 if crowded else 0},
            "border": {"none": True},
        }
        options["line"] = {"none": True} if series.draw == "points" else line
        options["marker"] = marker if series.draw in ("points", "both") else {"type": "none"}
        return options


def _label(label: str | Expr) -> str:
    # XlsxWriter reads text such as Yield!A1 as a reference. The joiner is invisible.
    return f"={label.text}" if isinstance(label, Expr) else label.replace("!", "!\N{WORD JOINER}")


def _axis(axis: Axis, *, grid: bool) -> dict[str, Any]:
    return {
        "name": _label(axis.title),
        "name_font": {"size": 10, "bold": False},
        "num_font": {"size": 9},
        "num_format": axis.format,
        "min": axis.low,
        "max": axis.high,
        "log_base": 10 if axis.log else None,
        "major_unit": axis.step,
        "label_position": "low",
        "line": {"color": "#A6A6A6"},
        "major_gridlines": {"visible": grid, "line": {"color": RULE}},
    }
