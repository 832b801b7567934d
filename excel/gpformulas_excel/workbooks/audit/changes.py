"""How the EBVs changed: the chart of whole against partial, the top tenth, and who moved most."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gpformulas.studies.audit.compute import ranking
from gpformulas.studies.audit.compute.groups import ALL, BIAS, DISPERSION
from gpformulas.studies.audit.compute.turnover import expected_to_stay
from gpformulas.studies.audit.report.wording import title
from gpformulas_excel.layout import COLOURS, Area, Axis, Cells, Chart, Place, Series, colour_by_text
from gpformulas_excel.layout.styles import Style
from gpformulas_excel.tracing import (
    Expr,
    call,
    concat,
    error,
    if_error,
    is_number,
    to_text,
    value_of,
)
from gpformulas_excel.workbooks.audit.data import NO_VALUE, Data, ebv_format, sealed
from gpformulas_excel.workbooks.audit.statistics import TONES, Scored, bias_label, show, verdict_of

WIDTHS = [20, 10, 12, 11, 11, 24, 2, 24, 13, 13, 13]
# Past this, points hide each other and a chart is slow to draw.
_MOST_POINTS = 5000
_GROUPS_BELOW_CHART, _ROWS_PRINTED = 4, 85


@dataclass(frozen=True)
class Shown:
    """What the first sheet repeats: the chart, and the sentence on the top tenth."""

    chart: Chart
    stayed: Place


def write(page: Area, plotted: Area, scored: Scored) -> Shown:
    """`plotted` is the hidden sheet for the cells that only charts use."""
    data = scored.data
    page.title(f"How the EBVs changed: {title(data.assessment.data)}")
    with page.beside(6, 1, 4) as (left, _, right):
        left.gap()
        left.chart(chart := _chart(plotted, scored), rows=22)
        stayed = _top_tenth(right, scored)
        _movers(right, plotted, data)
    if len(scored.lines) > 1:
        if len(scored.lines) > _GROUPS_BELOW_CHART + 1:
            page.page_break()
        page.row = _by_group(Area(page.sheet, page.columns[:6], page.row), scored)
        page.print_at_most(_ROWS_PRINTED, "more groups are")
    return Shown(chart, stayed)


def scatter(plotted: Area, partial: Cells, whole: Cells, line: tuple[Any, ...], look: str) -> Chart:
    """`line` holds the lowest and the highest partial EBV, the two means and the slope."""
    lowest, highest, mean_partial, mean_whole, slope = line
    ends = plotted.table(["Partial", "Fitted"], 2)
    x = ends.fill(0, [lowest, highest])
    fitted = ends.fill(
        1, [if_error(mean_whole + slope * (end - mean_partial), error()) for end in x]
    )
    return Chart(
        "Later EBVs against early ones",
        Axis("Early EBV, from the partial data", look),
        Axis("Later EBV, from the whole data", look),
        [
            Series("Focal animals", partial, whole, "points"),
            Series("Fitted line", x, fitted, colour=COLOURS[1]),
            Series("Ideal: no change on average", x, x, "dashed", colour=COLOURS[-1]),
        ],
    )


def _vectors(data: Data) -> list[Any]:
    """The partial and the whole EBVs: ranges, or arrays where no sheet holds them."""
    return [
        data.named.get(role, data.assessment.data.focal[role].to_numpy())
        for role in ("partial", "whole")
    ]


def _style(data: Data) -> Style:
    return "result" if data.ranges else "python"


def _at(data: Data, role: str, row: int, position: Any = None) -> Any:
    """One animal's id or value. In a sheet it is found at `position`, counted from 1."""
    frame = data.assessment.data.focal
    value = frame.index[row] if role == "id" else float(frame[role].array[row])
    if not data.ranges:
        return value
    return call("INDEX", data.named[role], row + 1 if position is None else position, value=value)


def _chart(plotted: Area, scored: Scored) -> Chart:
    data, (partial, whole) = scored.data, _vectors(scored.data)
    animals = len(data.assessment.data.focal)
    points, sampled = data.ranges, animals > _MOST_POINTS or not data.ranges
    if sampled:
        rows = np.linspace(0, animals - 1, min(animals, _MOST_POINTS // 2)).astype(int).tolist()
        points = plotted.data(
            {r: [_at(data, r, row) for row in rows] for r in ("partial", "whole")}
        )
    found = scored.lines[ALL].get(DISPERSION)
    slope = found.value if found else error()
    line = (np.min(partial), np.max(partial), np.mean(partial), np.mean(whole), slope)
    look = ebv_format(data.assessment, more=-1)
    chart = scatter(plotted, points["partial"], points["whole"], line, look)
    sample = f" ({len(points['whole']):,} of {animals:,} shown)" * sampled
    units = data.assessment.data.settings.units
    x, y = (
        replace(axis, title=f"{axis.title} ({units})") if units else axis
        for axis in (chart.x, chart.y)
    )
    return replace(chart, title=f"{chart.title}{sample}", x=x, y=y)


def _top_tenth(area: Area, scored: Scored) -> Place:
    data = scored.data
    direction, (partial, whole) = data.assessment.data.settings.direction, _vectors(data)
    area.heading(f"The top 10% ({direction} is better)")
    lead = area.reserve(1)
    tops = []
    for label, ebv in (("Early EBV needed", partial), ("Later EBV needed", whole)):
        limit: Any = ranking.threshold(value_of(ebv), direction)
        if data.ranges:
            pick = "LARGE" if direction == "higher" else "SMALL"
            limit = call(pick, ebv, ranking.top_size(np.size(ebv)), value=limit)
        cell = area.result(label, limit, ebv_format(data.assessment), style=_style(data))
        tops.append(ranking.in_top(ebv, cell if data.ranges else limit, direction))
    before = area.result(
        "In the top at first", np.sum(tops[0]), "#,##0", "With any ties", _style(data)
    )
    stayed = area.result(
        "Still there later", np.sum(tops[0] & tops[1]), "#,##0", style=_style(data)
    )
    words = [to_text(stayed, 0), " of the top ", to_text(before, 0), " stayed there."]
    early, later = (value_of(ebv) for ebv in (partial, whole))
    if (expected := expected_to_stay(early, later, direction)) is not None:
        cell = area.result(
            "Expected", sealed(expected, *scored.seals), "#,##0", "If correct", "python"
        )
        usual = concat(" A correct evaluation would keep about ", to_text(cell, 0), ".")
        words.append(np.where(is_number(cell), if_error(usual, ""), ""))
    return lead.text(if_error(concat(*words), NO_VALUE), "lead")


def _movers(area: Area, plotted: Area, data: Data) -> None:
    partial, whole = _vectors(data)
    rows = ranking.movers(*(value_of(ebv) for ebv in (partial, whole)))
    area.heading("The animals that moved most")
    table = area.table(["Animal", "Early EBV", "Later EBV", "Change"], len(rows))
    look = ebv_format(data.assessment)
    for rank, row in enumerate(rows):
        position = None
        if data.ranges:
            places = Expr(f"ROW({partial.text})", np.arange(len(partial.value)), over=partial.over)
            sizes = ranking.movement(partial, whole, places)
            size = call("LARGE", sizes, rank + 1, value=sizes.value[row])
            position = plotted.result("Row", call("MATCH", size, sizes, 0, value=row + 1), "0")
        table.put(rank, 0, _at(data, "id", row, position), style="label")
        early, later = (
            table.put(rank, column, _at(data, role, row, position), look, _style(data))
            for column, role in ((1, "partial"), (2, "whole"))
        )
        table.put(rank, 3, later - early, f"+{look};-{look}", "result")


def _by_group(page: Area, scored: Scored) -> int:
    """Returns the row below."""
    assessment = scored.data.assessment
    groups = assessment.groups[1:]
    for name, label in ((BIAS, bias_label(assessment)), (DISPERSION, "Spread, as a slope")):
        page.heading(f"{label}, by group")
        table = page.table(["Group", "Animals", "Figure", "95% from", "to", "Verdict"], len(groups))
        for row, group in enumerate(groups):
            line = scored.lines[group.label].get(name)
            table.put(row, 0, f"{group.column} = {group.level}", style="label")
            table.put(row, 1, line.animals if line else None, "#,##0", "result")
            show(table, row, 2, line)
            table.put(row, 5, verdict_of(line), style="remark")
        colour_by_text(table.column(5), TONES)
    return page.row
