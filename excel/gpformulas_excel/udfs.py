"""The module that xlwings imports: every GP_ function, generated from the registry."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

from gpformulas_excel.worksheet.catalogue import CATEGORY, Function, functions
from gpformulas_excel.worksheet.cells import OMITTED, Grid, shortened
from gpformulas_excel.xlwings_import import import_xlwings

xw = import_xlwings()


def _udf(function: Function) -> Callable[..., Grid]:
    def udf(*given: Any) -> Grid:
        return function.answer(*given).rows

    udf.__name__ = udf.__qualname__ = function.name
    udf.__doc__ = shortened(function.summary)
    udf.__annotations__ = {}  # xlwings would take them for converters.
    udf.__dict__["__signature__"] = _signature(function)
    # xlwings' usual conversion visits every cell in Python, and reads an error as a blank.
    for argument in function.every_argument:
        xw.arg(argument.name, "raw", doc=shortened(argument.help))(udf)
    xw.ret("raw")(udf)
    xw.func(category=CATEGORY)(udf)
    return udf


def _signature(function: Function) -> Signature:
    parameters = [
        Parameter(
            argument.name,
            Parameter.POSITIONAL_OR_KEYWORD,
            default=OMITTED if argument.optional else Parameter.empty,
        )
        for argument in function.arguments
    ]
    if function.rest:
        parameters.append(Parameter(function.rest.name, Parameter.VAR_POSITIONAL))
    return Signature(parameters)


globals().update({function.name: _udf(function) for function in functions()})
