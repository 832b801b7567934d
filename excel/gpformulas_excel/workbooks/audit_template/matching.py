"""The template's join: each focal id looked up in both runs, by formulas that every Excel has.

An id matches as text or as the number that is spelt the same, so 4546 finds "4546" and 007 never
finds 7. Whole columns are searched by position, so deleting or sorting pasted rows breaks nothing.
"""

from dataclasses import dataclass

from gpformulas_excel.layout import MOST_ROWS, Book, Cells, Place, colour_by_text
from gpformulas_excel.layout.styles import Style
from gpformulas_excel.tracing import Expr

MOST_FOCAL = 10_000

_USED, _MISSING, _FAULT = "used", "left out", "error"
_NOWHERE = MOST_ROWS + 1
_SHOWN = 4
_EBV: tuple[str, Style] = ("0.0000", "cell")
_LOOKS: dict[int, tuple[str, Style]] = {1: _EBV, 2: _EBV, 3: ("", "remark")}


@dataclass(frozen=True)
class Matched:
    """The pairs of EBVs, blank where an animal is not used, and the tally of the rest."""

    ids: Cells
    partial: Expr
    whole: Expr
    used: Place
    missing: Place
    faults: Place
    first_missing: Expr
    first_fault: Expr
    last_row: Expr


def write(book: Book, focal: str, partial: str, whole: str, scale: Expr) -> Matched:
    """The arguments are the prefixes of the pasted sheets, whose row numbers this one shares.

    `scale` turns the pasted values into EBVs.
    """
    page = book.sheet("Matched", [24, 14, 14, 48, *[12] * 4, 2, 14, 10], landscape=False)
    headers = ["Focal animal", "Partial EBV", "Whole EBV", "Outcome"]
    helpers = ["Search text", "As a number", "Row in Partial", "Row in Whole"]
    with page.beside(8, 1, 2) as (left, _, tally):
        table = left.table([*headers, *helpers], MOST_FOCAL, frozen=True)
    rows = [str(row) for row in range(2, MOST_FOCAL + 2)]
    columns = [
        table.fill(
            at, (Expr(text.replace("§", row), "") for row in rows), *_LOOKS.get(at, ("", "cell"))
        )
        for at, text in enumerate(_formulas(focal, partial, whole, scale.text))
    ]
    table.hide_from(_SHOWN)
    page.print_first()
    ids, outcomes = columns[0], columns[_SHOWN - 1]
    colour_by_text(outcomes, {_MISSING: "warning", _FAULT: "bad"})
    tally.table(["Outcome", "Animals"], 0)
    used, missing, faults = (
        tally.result(word, Expr(f'COUNTIF({outcomes.text},"{word}*")', 0), "#,##0")
        for word in (_USED, _MISSING, _FAULT)
    )
    return Matched(
        ids=ids,
        partial=book.name("partial", columns[1]),
        whole=book.name("whole", columns[2]),
        used=used,
        missing=missing,
        faults=faults,
        first_missing=_first(_MISSING, ids, outcomes),
        first_fault=_first(_FAULT, ids, outcomes),
        last_row=Expr(f'SUMPRODUCT(MAX(({ids.text}<>"")*(ROW({ids.text})-1)))', 0),
    )


def _first(word: str, ids: Cells, outcomes: Cells) -> Expr:
    """Such as "4546 is not in Whole"."""
    row = f'MATCH("{word}*",{outcomes.text},0)'
    why = f"MID(INDEX({outcomes.text},{row}),{len(word) + 2},99)"
    return Expr(f"CONCATENATE(INDEX({ids.text},{row}),{why})", "")


def _formulas(focal: str, partial: str, whole: str, scale: str) -> list[str]:
    """Each column's formula, with § for the row's number."""
    runs = {"Partial": (partial, "G§"), "Whole": (whole, "H§")}
    earliest, twin = "MATCH(E§,A:A,0)", f'"{_FAULT}: differs from an earlier id only in case"'
    cases = [
        ('A§=""', '""'),
        (
            f"{earliest}<ROW()",
            f'IF(EXACT(INDEX(A:A,{earliest}),A§),"a repeat, counted once",{twin})',
        ),
        *(case for name, run in runs.items() for case in _problems(name, *run)),
    ]
    outcome = (
        "".join(f"IF({test},{then}," for test, then in cases) + f'"{_USED}"' + ")" * len(cases)
    )
    # MATCH reads *, ? and ~ as a pattern.
    literal = 'SUBSTITUTE(SUBSTITUTE(SUBSTITUTE(A§,"~","~~"),"*","~*"),"?","~?")'
    return [
        f'IFERROR(TRIM(INDEX({focal}A:A,ROW())),"#error")',
        *(f'IF(D§="{_USED}",INDEX({run}B:B,{row})*{scale},"")' for run, row in runs.values()),
        outcome,
        literal,
        'IFERROR(IF(A§*1&""=A§,A§*1,""),"")',
        *(f'IF(A§="","",{_first_row(f"{run}A:A")})' for run, _ in runs.values()),
    ]


def _first_row(ids: str) -> str:
    found = (f"IFERROR(MATCH({key},{ids},0),{_NOWHERE})" for key in ("E§", "F§*1"))
    return f"MIN({','.join(found)})"


def _problems(name: str, run: str, row: str) -> list[tuple[str, str]]:
    below = f"INDEX({run}A:A,{row}+1):INDEX({run}A:A,{MOST_ROWS})"
    ebv = f"INDEX({run}B:B,{row})"
    return [
        (
            f"{row}={_NOWHERE}",
            f'IF(AND(LEFT(A§,1)="0",OR(ISNUMBER(MATCH(A§*1,{run}A:A,0)),'
            f'ISNUMBER(MATCH(A§*1&"",{run}A:A,0)))),"{_FAULT}: has no leading zeros in {name}",'
            f'"{_MISSING}: is not in {name}")',
        ),
        (f"{_first_row(below)}<{_NOWHERE}", f'"{_FAULT}: is in {name} twice"'),
        # MATCH ignores case, and ids do not.
        (f"NOT(EXACT(INDEX({run}A:A,{row}),A§))", f'"{_MISSING}: is spelt otherwise in {name}"'),
        (f"ISBLANK({ebv})", f'"{_MISSING}: has no EBV in {name}"'),
        (f"NOT(ISNUMBER({ebv}))", f'"{_FAULT}: has no number in {name}"'),
    ]
