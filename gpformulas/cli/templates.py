"""`template`."""

from functools import partial
from importlib import import_module
from pathlib import Path

import click

from gpformulas.cli.common import FILE, Output, force_option, write_workbook
from gpformulas.errors import InputError, suggestion
from gpformulas.registry import formulas

_WORKBOOKS = {
    "audit": "audit_template",
    "functions": "functions",
    "help": "addin_help",
    "selftest": "selftest",
}


@click.command()
@click.argument("name", metavar="audit|functions|help|selftest|STUDY|FORMULA")
@click.option("-o", "--output", "path", type=FILE, help="The .xlsx file.  [default: NAME.xlsx]")
@click.option(
    "--cells",
    type=click.Choice(["native", "udf"]),
    help="Whether cells compute by themselves or call the add-in.  "
    "[default: native; udf for selftest]",
)
@force_option
def template(name: str, path: Path | None, cells: str | None, force: bool) -> None:
    """Write a workbook to work in.

    \b
    audit      paste two runs' EBVs into it
    functions  defines every GP_ function, with no Python
    help       the add-in's buttons, studies and functions
    selftest   checks the functions in your own Excel
    STUDY      a sheet of settings for that study
    FORMULA    a calculator for that formula
    """
    name = name.lower()
    if name in _WORKBOOKS:
        fill = import_module(f"gpformulas_excel.workbooks.{_WORKBOOKS[name]}").fill
    elif study := formulas.study(name):
        from gpformulas_excel.reports import blank_settings

        fill = partial(blank_settings, study=study)
    elif name not in formulas and (hint := suggestion(name, _WORKBOOKS)):
        raise InputError(f"There is no template named {name}.{hint}")
    else:
        from gpformulas_excel.workbooks import calculator

        fill = partial(calculator.fill, formula=formulas.find(name))
    path = path or Path(f"{name}.xlsx")
    Output(path, force).check(suffixes=[".xlsx"])
    write_workbook(path, fill, cells or ("udf" if name == "selftest" else "native"), force=force)
    click.echo(f"Wrote {path}")
