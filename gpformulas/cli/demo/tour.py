"""The demo's stops. Each is a command that runs in the herd's folder and writes a workbook."""

import shlex
from pathlib import Path
from typing import NamedTuple

from gpformulas.cli.common import write_workbook
from gpformulas.cli.demo.herd import DESIGN, INFLATION
from gpformulas.cli.studies import StudyCommand, report_of
from gpformulas.registry import formulas
from gpformulas_excel.workbooks import functions

FUNCTIONS = "functions.xlsx"
_AUDITED = "--focal focal.txt --pedigree pedigree.csv --var-g 1 --same-base"
_YOUNG = f"--genotypes genotypes.bed --candidates candidates.txt --h2 {DESIGN.h2}"
_RECORDS = "--genotypes genotypes.bed --phenotypes phenotypes.csv --trait yield --fixed sex"


class Stop(NamedTuple):
    question: str
    command: str


STOPS = {
    "candidates.xlsx": Stop(
        "How accurate will the young animals' EBVs be?",
        f"candidates {_YOUNG} --pedigree pedigree.csv",
    ),
    "planner.xlsx": Stop(
        "What would more records buy?", "plan --from candidates.xlsx N=3000 target=0.8"
    ),
    "choose.xlsx": Stop("If only 300 can be recorded, which?", f"choose {_YOUNG} --n 300"),
    "cross-validation.xlsx": Stop(
        "Do the markers predict better than the pedigree?",
        f"crossval {_RECORDS} --pedigree pedigree.csv --family family",
    ),
    "predict.xlsx": Stop("Which animals are best?", f"predict {_RECORDS}"),
    "audit-correct.xlsx": Stop(
        "Can a correct evaluation be trusted?",
        f"audit --partial partial.csv --whole whole.csv {_AUDITED}",
    ),
    "audit-faulty.xlsx": Stop(
        f"And one whose early EBVs are spread {INFLATION} times too widely?",
        f"audit --partial partial_inflated.csv --whole whole.csv {_AUDITED}",
    ),
    "compare.xlsx": Stop(
        "Which model do we publish?",
        "compare --partial pedigree=partial_pedigree.csv --whole pedigree=whole_pedigree.csv "
        f"--partial genomic=partial.csv --whole genomic=whole.csv {_AUDITED}",
    ),
}


def visit(stop: Stop, path: Path) -> list[str]:
    """Run the command, and return its first findings."""
    name, *words = shlex.split(stop.command)
    study = formulas.study(name)
    options = StudyCommand(study).make_context(name, [*words, "-o", str(path)]).params
    return report_of(study, **options).findings[:2]


def write_functions(path: Path) -> str:
    write_workbook(path, functions.fill)
    return "The formulas as Excel functions, such as =GP_DAETWYLER(1000,0.5,1000). No Python."
