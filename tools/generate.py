"""Write the files that are derived from the registry. A test fails when they are out of date."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import gpformulas as gp
from gpformulas import discovery, inputs, registry
from gpformulas.describing import argument_help, background
from gpformulas.options import Input, settings_of
from gpformulas.options.settings import argument as declared
from gpformulas.pipeline.study import Study
from gpformulas.spelling import on_the_command_line
from gpformulas_excel.names import excel_usage
from gpformulas_excel.native import native_limits, why_not_native

ROOT = Path(__file__).resolve().parents[1]
FAMILIES = {
    "population": "Accuracy from population parameters",
    "segments": "Me from the population and the genome",
    "heritability": "Heritabilities",
    "selection": "Selection and gain",
    "scales": "Accuracy on published scales",
    "validation": "Validation statistics",
    "cross-validation": "Cross-validation scores",
    "relationship": "Accuracy from relationships",
}
INTRODUCTION = """\
# Formula reference

<!-- Generated from the registry by tools/generate.py. -->

Each formula is `gp.<name>` in Python, `gpformulas calc <name>` on the command line and
`GP_<NAME>` in Excel. `gpformulas show <name>` prints its entry, and with `--paste` only
the formula to paste into a cell.

- An accuracy is a correlation, never its square.
- Variances and covariances divide by n − 1. Statistics are sample estimates and are not clipped.
- No formula returns NaN, an infinity or a predicted accuracy above 1. It refuses, and says why.
- The letter b means three different things in `goddard2011`, `de_los_campos` and `wientjes2016`.
- The equations are tested against the printed forms at 60 digits and against other programs'
  values. They were not checked against the papers' own pages.

## Computing them

```console
gpformulas list --family population
gpformulas calc daetwyler N=1000,5000 h2=0.1,0.3 Me=1000 -o grid.csv
gpformulas calc rabier --table grid.csv --json
gpformulas calc vanraden c=0.5,0.25 "G=1,0.25;0.25,1.1" ratio=2
```

Lists give every combination, up to 5,000,000. `--table` takes a [file](files.md) with a row for
each scenario, or a column for each vector, and carries its other columns along. A matrix has `;`
between its rows.

Every command that prints a table takes `--json`, and `-o` with a `.xlsx` or `.csv` file. An
existing file is replaced only with `--force`, and an input never. Text that a spreadsheet would run
as a formula, such as `=1+1`, stops a `.csv` file; write `.xlsx` instead. Bad input exits with 2.

In Python, numbers broadcast as in NumPy, up to 200,000,000 scenarios. Series and DataFrames are
matched on their labels, which the result keeps. Bad input raises `gp.InputError`.
`gp.formulas[name].evaluate(inputs)` instead gives `.values`, with NaN for each refused scenario,
and `.why(index)`.
"""


STUDIES = """\
# Study reference

<!-- Generated from the registry by tools/generate.py. -->

An option is spelt in each place as that place expects:

| Where | One value | A value for each name | A flag |
|---|---|---|---|
| Command line | `--var-g 2` | `--h2 milk=0.3 --h2 fat=0.4` | `--same-base` |
| Python | `var_g=2` | `h2={"milk": 0.3, "fat": 0.4}` | `same_base=True` |
| A cell | `"var_g",2` | `"h2",A1:B2`, a range of two columns | `"same_base",TRUE` |
| Settings sheet | `2` | `milk=0.3; fat=0.4` | `yes` |

A FILE is a path or, in Python, a pandas object; in a cell it is a range. Every command also takes
`--json`, `--force`, and a workbook whose Settings sheet gives the options: an earlier result, or
one from `gpformulas template STUDY`. In Python, `output=` writes what `-o` does, and the report has
`findings`, `table`, `tables`, `summary`, `notes` and `inputs`.
"""


def ours() -> list[gp.Formula]:
    origins = {source.name for source in discovery.modules() if source.is_ours}
    return [formula for formula in gp.formulas.values() if formula.origin in origins]


def reference() -> Iterator[str]:
    yield INTRODUCTION
    members = {family: [] for family in FAMILIES}
    for formula in ours():
        members[formula.family].append(formula)
    yield "| Family | Formulas |\n|---|---|"
    for family, title in FAMILIES.items():
        yield f"| {title} | {', '.join(f'[{f.name}](#{f.name})' for f in members[family])} |"
    for family, title in FAMILIES.items():
        yield f"\n## {title}"
        for formula in members[family]:
            yield from entry(formula)


def entry(formula: gp.Formula) -> Iterator[str]:
    only = ", with the add-in only" if why_not_native(formula) else ""
    yield f"\n### {formula.name}\n"
    yield f"**{formula.title}.** {formula.summary} `={excel_usage(formula)}`{only}\n"
    yield "| Argument | Meaning | Example |\n|---|---|---|"
    for argument in formula.arguments:
        example = np.asarray(formula.example[argument.name]).tolist()
        yield f"| `{argument.name}` | {argument_help(argument)} | {example} |"
    value = np.ravel(formula(**formula.example))[0]
    yield f"| Result | {formula.result.description}. | {value:.7g} |\n"
    yield from (f"- **{label}:** {text}" for label, text in background(formula))
    if limits := native_limits(formula):
        yield f"- **Limits:** {limits}"


def our_studies() -> list[Study]:
    studies = gp.formulas.offered("studies")
    return [studies[name] for name in registry.our_studies() if name in studies]


def study_reference() -> Iterator[str]:
    yield STUDIES
    yield "| Study | Question |\n|---|---|"
    yield from (f"| [{each.name}](#{each.name}) | {each.question} |" for each in our_studies())
    for study in our_studies():
        yield f"\n## {study.name}\n\n{study.question}\n\n| Option | Meaning |\n|---|---|"
        for each in study.settings.values():
            usage = f"{on_the_command_line(each.name, None, '')} {each.placeholder}".strip()
            yield f"| `{usage.replace('|', ' or ')}` | {each.help} |"
        yield f"| `-o PATH` | {study.writes.description} |"
    yield "\n## What can be stated about an input\n"
    yield "`--read INPUT.WHAT=VALUE`, where INPUT is the study's option, such as `partial`."
    for name in inputs.__all__:
        kind = getattr(declared(name, getattr(inputs, name)), "kind", None)
        if isinstance(kind, Input):
            yield f"\n| {name} | Meaning |\n|---|---|"
            for each in settings_of(kind.options).values():
                choices = f" One of {', '.join(each.choices)}." * bool(each.choices)
                yield f"| `{each.name}` | {each.help}{choices} |"


def study_stub(study: Study) -> str:
    helps = "".join(f"\n    {name}: {each.help}" for name, each in study.settings.items())
    keywords = "".join(f"{name}: Any = ..., " for name in [*study.settings, "output", "force"])
    arguments = f"workbook: Any = ..., *, {keywords}**more: Any"
    return f'\ndef {study.name}({arguments}) -> Report:\n    """{study.question}\n{helps}\n    """'


def stub() -> Iterator[str]:
    homes = vars(gp)["_HOMES"]
    yield "# Generated from the registry by tools/generate.py.\n"
    yield "from typing import Any, overload\n\nfrom numpy.typing import ArrayLike\n"
    yield from (f"from gpformulas.{home} import {name} as {name}" for name, home in homes.items())
    yield from map(study_stub, our_studies())
    for formula in ours():
        helps = "".join(f"\n    {a.name}: {argument_help(a)}" for a in formula.arguments)
        documented = f'\n    """{formula.summary}\n{helps}\n    """'
        single = "Any" if formula.result.dims else "float"
        # Single numbers give a float; arrays of them give an array, a Series or a DataFrame.
        forms = [("float", single), ("ArrayLike", "Any")]
        is_overloaded = any(not argument.dims for argument in formula.arguments)
        for number, result in forms if is_overloaded else forms[:1]:
            words = (
                f"{a.name}: {'ArrayLike' if a.dims else number}"
                + ("" if a.default is None else " = ...")
                for a in formula.arguments
            )
            yield "\n@overload" if is_overloaded else ""
            yield f"def {formula.name}({', '.join(words)}) -> {result}:{documented}"


def generated() -> dict[Path, str]:
    parts = {
        "docs/formulas.md": reference(),
        "docs/studies.md": study_reference(),
        "gpformulas/_signatures.pyi": stub(),
    }
    return {ROOT / name: "\n".join(lines) + "\n" for name, lines in parts.items()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8", newline="\n")
