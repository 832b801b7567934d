"""`solve`."""

from dataclasses import replace
from pathlib import Path

import click

from gpformulas.cli.calculating import result_table
from gpformulas.cli.common import FILE, Output, reports
from gpformulas.cli.printing import print_table
from gpformulas.cli.scenarios import numbers, scenarios
from gpformulas.definition import Argument
from gpformulas.errors import InputError
from gpformulas.inverse import invert
from gpformulas.registry import formulas


@click.command()
@click.argument("name")
@click.argument("parameter")
@click.argument("values", nargs=-1, metavar="[PARAMETER=VALUE]...")
@click.option("--target", help="The result to reach, or several between commas.")
@click.option("--between", nargs=2, metavar="LOW HIGH", help="Look only in this range.")
@click.option("--table", type=FILE, help="A file with a column for each parameter, or the target.")
@reports
def solve(
    name: str,
    parameter: str,
    values: tuple[str, ...],
    target: str | None,
    between: tuple[str, str] | None,
    table: Path | None,
    output: Output,
) -> None:
    """Find the value of one parameter that gives a target.

    \b
    gpformulas solve daetwyler N --target 0.6,0.7 h2=0.5 Me=1000
    gpformulas solve h2_observed K --target 0.1 h2=0.3 --between 0 0.5
    """
    formula = formulas.find(name)
    unknown = formula.argument(parameter)
    parameter = unknown.name if unknown else parameter
    aim = "the_target" if formula.argument("target") else "target"
    as_argument = Argument(aim, replace(formula.result, dims=()))
    with_target = replace(formula, arguments=[*formula.arguments, as_argument])
    given = scenarios(with_target, [*values, f"{aim}={target}"] if target else values, table)
    others = dict(given.values)
    if aim not in others:
        raise InputError("Give the result to reach, as in --target 0.7.")
    ends = between and [end for text in between for end in numbers("--between", text)]
    advice = "To choose one, add --between LOW HIGH."
    outcome = invert(formula, parameter, others.pop(aim), others, ends, advice)
    results = result_table(with_target, given, outcome)
    headed = {parameter if header == "value" else header: v for header, v in results.items()}
    summary = {"formula": formula.name, "parameter": parameter}
    output.deliver(results, summary, given.notes, show=lambda: print_table(headed))
