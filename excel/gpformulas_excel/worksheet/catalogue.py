"""Every GP_ function: one for each registered formula and study, and a few about those."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gpformulas.describing import argument_help, background
from gpformulas.errors import InputError, PluginError
from gpformulas.evaluation import Formula
from gpformulas.registry import formulas
from gpformulas_excel import names
from gpformulas_excel.worksheet import calls, solving
from gpformulas_excel.worksheet.cells import (
    LONGEST_TEXT,
    VALUE,
    CellResult,
    Grid,
    RefusedError,
    read_text,
    shortened,
)

if TYPE_CHECKING:
    from gpformulas.pipeline.study import Study

CATEGORY = "Genomic prediction"
WHY = "GP_WHY"
STUDY = "study"


@dataclass(frozen=True)
class VbaArgument:
    """An argument, spelt as VBA allows."""

    name: str
    help: str
    optional: bool = False


@dataclass(frozen=True)
class Function:
    """A worksheet function. `rest`, if there is one, takes any number of further arguments."""

    name: str
    summary: str
    work: Callable[..., CellResult]
    arguments: Sequence[VbaArgument] = ()
    rest: VbaArgument | None = None
    family: str = "general"
    details: Sequence[tuple[str, str]] = ()
    """What GP_HELP shows in place of the arguments' help."""

    @property
    def every_argument(self) -> list[VbaArgument]:
        return [*self.arguments, *filter(None, [self.rest])]

    @property
    def usage(self) -> str:
        words = [argument.name for argument in self.arguments] + ["..."] * bool(self.rest)
        return f"{self.name}({', '.join(words)})"

    def answer(self, *given: Any) -> CellResult:
        try:
            return self.work(*given)
        except RefusedError as refusal:
            return CellResult.refused(refusal.error, str(refusal))
        except (InputError, PluginError) as error:
            return CellResult.refused(VALUE, str(error))


def functions() -> list[Function]:
    return [*map(function_of, formulas.values()), *_others()]


def _others() -> list[Function]:
    return [*map(function_of_study, formulas.offered("studies").values()), *_ABOUT_FORMULAS]


def function_of(formula: Formula) -> Function:
    def work(*given: Any) -> CellResult:
        return calls.call(formula, calls.named(formula.arguments, given, usage))

    usage = names.excel_usage(formula)
    spellings = zip(names.vba_names(formula), formula.arguments, strict=True)
    inputs = [VbaArgument(name, argument_help(a), a.default is not None) for name, a in spellings]
    return Function(names.excel_name(formula), formula.summary, work, inputs, family=formula.family)


def function_of_study(study: "Study") -> Function:
    def work(*given: Any) -> CellResult:
        from gpformulas_excel.worksheet import blocks, studies

        return CellResult(studies.spilled(study, [*map(blocks.study_argument, given)]))

    settings = [
        (f'"{setting.label}"', setting.help)
        # The wizard has room for only the first few.
        for setting in sorted(study.settings.values(), key=lambda each: not each.is_required)
        if not (setting.is_destination or setting.option.for_workbooks)
    ]
    listed = ", ".join(name for name, _ in settings)
    rest = VbaArgument(
        "settings", f"Each name, then its value or its cells with their headers: {listed}"
    )
    name = f"GP_{study.name.upper()}"
    return Function(name, study.question, work, (), rest, STUDY, [*settings, _SHOW])


def _list() -> CellResult:
    rows = [[names.excel_usage(each), each.family, each.summary] for each in formulas.values()]
    rows += [[each.usage, each.family, each.summary] for each in _others()]
    heading = ["Function", "Family", "What it gives"]
    return CellResult([[shortened(text) for text in row] for row in [heading, *rows]])


def _help(name: Any) -> CellResult:
    wanted = read_text("name", name)
    if function := _other_than_formula(wanted):
        inputs = function.details or [(each.name, each.help) for each in function.every_argument]
        return CellResult(_wrapped([(function.usage, function.summary), *inputs]))
    formula = formulas.find(wanted)
    lines = [
        (names.excel_usage(formula), formula.summary),
        *((argument.name, argument_help(argument)) for argument in formula.arguments),
        ("Result", formula.result.description),
        *background(formula),
    ]
    return CellResult(_wrapped(lines))


def _wrapped(lines: Sequence[tuple[str, str]]) -> Grid:
    """Text too long for a cell of an array goes on in the next row."""
    return [
        ["" if number else shortened(label), part]
        for label, text in lines
        for number, part in enumerate(textwrap.wrap(text, LONGEST_TEXT))
    ]


def _why(cell: Any, *arguments: Any) -> CellResult:
    """The add-in answers GP_WHY(cell) by asking this with the name and arguments of its call."""
    if not arguments:
        return CellResult(
            [['Without the add-in, repeat the call: GP_WHY("daetwyler", N, h2, Me).']]
        )

    def repeat() -> CellResult:
        name = read_text("The first of several arguments", cell)
        return (_other_than_formula(name) or function_of(formulas.find(name))).work(*arguments)

    return CellResult(Function(WHY, "", repeat).answer().sentences())


def _other_than_formula(name: str) -> Function | None:
    wanted = "GP_" + name.upper().removeprefix("GP_")
    return next((function for function in _others() if function.name == wanted), None)


_SHOW = (
    '"show"',
    'What to spill in place of the table: "findings", "notes", "summary", "inputs", or the title '
    "of another of the study's tables.",
)
_NAME = VbaArgument(
    "formula", 'The name of a formula, such as "daetwyler". GP_LIST() shows them all.'
)
_ABOUT_FORMULAS = (
    Function(
        "GP_SOLVE",
        "The value of one parameter at which a formula gives a target.",
        solving.solve,
        [
            _NAME,
            VbaArgument("parameter", 'The parameter to find, such as "N".'),
            VbaArgument("target", "The result that the formula should give."),
        ],
        VbaArgument(
            "others",
            "The formula's other arguments in their order, as in 0.5, 1000. Or each after its "
            'name, as in "h2", 0.5, "Me", 1000.',
        ),
    ),
    Function("GP_LIST", "Every GP_ function, with its arguments and what it gives.", _list),
    Function(
        "GP_HELP",
        "A formula's arguments, equation and source, or a study's settings.",
        _help,
        [_NAME],
    ),
    Function(
        WHY,
        "Why a GP_ function gave an error, in a sentence. Empty if there is no error.",
        _why,
        [VbaArgument("cell", "The cell or cells that show the error, or else a formula's name.")],
        VbaArgument("arguments", "Only after a formula's name: the arguments to try it on."),
    ),
)
