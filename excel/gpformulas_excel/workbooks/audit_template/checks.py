"""The command's checks on pasted runs, as far as formulas can make them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gpformulas.studies.audit.read.joining import FEWEST_OTHERS, LEAST_AGREEMENT
from gpformulas_excel.layout import MOST_ROWS, Area, Place
from gpformulas_excel.tracing import Expr, concat, if_error, to_text
from gpformulas_excel.workbooks.audit_template import matching

Objection = tuple[Any, Any]
"""A condition, and what to say if it holds."""

_OTHERS_SAMPLED = 400
# The gap that sets a value apart, in SDs of the others. It is wider where those are too few.
_FAR, _FAR_FOR_A_CODE, _ENOUGH = 3, 1.5, 30
_CODES = (9, 99, 99.9, 999, 9999, 99999, 999999)
_BASE_SHIFT = 0.25


@dataclass(frozen=True)
class Checks:
    """`of_the_paste` holds before any animal is matched, and the others once enough are."""

    of_the_paste: list[Objection]
    of_the_pairs: list[Objection]
    cautions: list[Objection]


def write(
    page: Area, pasted: dict[str, str], matched: matching.Matched, given: dict[str, Place]
) -> Checks:
    """`pasted` has the prefix of each pasted sheet. The working goes on `page`."""
    runs = {name.title(): pasted[name] for name in ("partial", "whole")}
    condition = f"{pasted['focal']}$A:$A"
    of_the_paste = [
        (
            given["focal"] != "",
            "only gpformulas audit can take the focal animals from the Settings sheet. To see "
            "figures here, clear that setting and paste their ids.",
        ),
        *_misplaced(pasted["focal"], *runs.values()),
        (
            _number(f"SUBTOTAL(103,{condition})-COUNTA({condition})") < 0,
            "rows of the Focal sheet are hidden, and would be counted. Delete them, or show them.",
        ),
        *(
            _stray(page, name, run, sign, given["read"])
            for name, run in runs.items()
            for sign in (-1, 1)
        ),
    ]
    return Checks(of_the_paste, *_agreement(page, matched, *runs.values()))


def _number(text: str, value: Any = 0) -> Expr:
    return Expr(f"({text})", value)


def _misplaced(focal: str, partial: str, whole: str) -> list[Objection]:
    """The ways to paste that the matching would misread."""
    most = matching.MOST_FOCAL
    below = f"INDEX({focal}$A:$A,{most + 2}):INDEX({focal}$A:$A,{MOST_ROWS})"
    counts = {
        f"this workbook matches {most:,} focal animals, and the Focal sheet has more. "
        "gpformulas audit reads them all.": f"COUNTA({below})",
        "cell A1 of the Focal sheet must say id, with the animals below it.": (
            f'IF(INDEX({focal}$A:$A,1)="id",0,1)'
        ),
        "Partial and Whole must each hold just two columns, the ids and the EBVs.": (
            "+".join(f"COUNTA({run}$A:$Z)-COUNTA({run}$A:$B)" for run in (partial, whole))
        ),
        "some ids in Partial or Whole start or end with a space. Remove those spaces.": "+".join(
            f'COUNTIF({run}$A:$A,"{spaced}")' for run in (partial, whole) for spaced in (" *", "* ")
        ),
    }
    return [(_number(count) > 0, why) for why, count in counts.items()]


def _stray(page: Area, name: str, run: str, sign: int, read: Place) -> Objection:
    """The lowest or highest EBV of a run, if it stands far from all others, alone or in a pile."""
    ebvs, (end, following) = f"{run}$B:$B", ("MAX", "LARGE") if sign > 0 else ("MIN", "SMALL")

    def cell(label: str, text: str) -> str:
        value = Expr(f"IFERROR({text},0)", 0)
        return page.result(f"{name}, {end.lower()}: {label}", value, "General").text

    value = cell("value", f"{end}({ebvs})")
    pile = cell("animals", f"IF(COUNT({ebvs})=0,0,COUNTIF({ebvs},{value}))")
    others = cell("others", f"COUNT({ebvs})-{pile}")
    gap = cell("gap", f"ABS({value}-{following}({ebvs},{pile}+1))")
    squares = f"DEVSQ({ebvs})-({value}-AVERAGE({ebvs}))^2*{pile}*COUNT({ebvs})/{others}"
    spread = cell("SD of the others", f"SQRT(({squares})/{others})")
    is_code = "+".join(f"(ABS({value})={code})" for code in (0, *_CODES))
    far = f"IF({is_code},{_FAR_FOR_A_CODE},{_FAR})*MAX(1,{_ENOUGH}/MAX({others},1))"
    is_kept = f'ISNUMBER(SEARCH("{name}.keep",{read.text}))'
    stands_out = _number(f"({spread}>0)*({gap}>{far}*{spread})*(1-{is_kept})") > 0
    who = Expr(f'IFERROR(INDEX({run}$A:$A,MATCH({value},{ebvs},0)),"")', "")
    return stands_out, concat(
        "the EBV of ",
        who,
        f" in {name} is ",
        Expr(value, 0),
        ", far from all the others. Empty the cell if it is a code, a slip or a total. If it is "
        f"real, put {name.lower()}.keep=all beside read on the Settings sheet.",
    )


def _agreement(
    page: Area, matched: matching.Matched, partial: str, whole: str
) -> tuple[list[Objection], list[Objection]]:
    """The other animals' records are mostly in both runs, so their EBVs must agree."""
    rows = page.result(
        "Rows for each", _number(f"MAX((COUNTA({partial}$A:$A)-1)/{_OTHERS_SAMPLED},1)", 1)
    )
    summary = page.reserve(5)
    table = page.table(["Other animal", "Row in Whole", "Partial", "Whole"], _OTHERS_SAMPLED)
    for n in range(_OTHERS_SAMPLED):
        row = f"1+INT({n + 1}*{rows.text})"
        who = table.put(n, 0, Expr(f'IFERROR(INDEX({partial}$A:$A,{row})&"","")', "")).text
        found = f"IFERROR(MATCH({who},{whole}$A:$A,0),MATCH({who}*1,{whole}$A:$A,0))"
        is_other = f'AND({who}<>"",ISNA(MATCH({who},{matched.ids.text},0)))'
        at = table.put(n, 1, Expr(f'IFERROR(IF({is_other},{found},""),"")', "")).text
        pair = [f"INDEX({partial}$B:$B,{row})", f"INDEX({whole}$B:$B,{at})"]
        for column, ebv in enumerate(pair, 2):
            text = f'IF({at}="","",IF(COUNT({",".join(pair)})=2,{ebv},""))'
            table.put(n, column, Expr(text, ""))
    early, late = table.column(2).text, table.column(3).text
    before, after = matched.partial.text, matched.whole.text
    count, among_others, shift, among_focal, wider = (
        summary.result(label, Expr(f"IFERROR({text},0)", 0))
        for label, text in {
            "Others in both runs": f"COUNT({early})",
            "Their correlation": f"CORREL({early},{late})",
            "Their shift, in SD": f"(AVERAGE({late})-AVERAGE({early}))/STDEV({late})",
            "The focal animals' correlation": f"CORREL({before},{after})",
            "Early over late variance": f"VAR({before})/VAR({after})",
        }.items()
    )
    has_others, chance = count >= FEWEST_OTHERS, 2 / np.sqrt(np.maximum(matched.used, 1))
    same = "Check that both hold the same trait, under the same ids."
    alone = f"no {FEWEST_OTHERS} other animals are in both runs to show that they belong together"
    stops: list[Objection] = [
        (
            has_others & (among_others < LEAST_AGREEMENT),
            concat(
                "the two runs do not match. Even among the animals that are not focal, the EBVs "
                "correlate at ",
                to_text(among_others),
                f". {same}",
            ),
        ),
        (
            ~has_others & (among_focal < LEAST_AGREEMENT),
            concat("the EBVs correlate at ", to_text(among_focal), f", and {alone}. {same}"),
        ),
    ]
    cautions: list[Objection] = [
        (
            ~has_others & (among_focal < chance),
            f"the EBVs agree no better than chance, and {alone}",
        ),
        (
            if_error(np.log(wider), 0) > 2 * chance * np.sqrt(1 - np.minimum(among_focal**2, 1)),
            "the early EBVs vary more than the later ones: they are inflated, or Partial and "
            "Whole are swapped",
        ),
        (
            has_others & (abs(shift) > _BASE_SHIFT),
            "the other animals' EBVs moved too, so the runs stand on different bases, and the "
            "bias shown includes that",
        ),
    ]
    return stops, cautions
