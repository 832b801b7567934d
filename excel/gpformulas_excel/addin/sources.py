"""The add-in's VBA: the fixed modules in vba/, and what is generated for each function."""

import re
import struct
import textwrap
from collections.abc import Iterator, Sequence
from importlib import resources
from pathlib import Path
from string import Template

from gpformulas.pipeline.settings_format import SETTINGS_SHEET
from gpformulas_excel.addin.machine import UDFS, Machine
from gpformulas_excel.worksheet import cells
from gpformulas_excel.worksheet.catalogue import CATEGORY, STUDY, WHY, Function

WRAPPERS, CALLBACKS = "Functions", "Callbacks"
BRIDGE = "GP__Bridge"  # No formula or argument can have this name.
# VBA allows 1,023 characters in a line and 24 continuations in a statement.
LINE_WIDTH = 800
BAD_RANGE = 1001  # The number of a VBA error of our own.


def modules(functions: Sequence[Function], machine: Machine) -> dict[str, str]:
    """Each module's source by its name. All of it is ASCII, so no code page can change it."""
    error_cases = (
        f'        Case "{name}": ErrorCode = {code}' for code, name in cells.ERRORS.items()
    )
    fields = {
        "name32": machine.dll(32).name,
        "name64": machine.dll(64).name,
        "path32": literal(str(machine.dll(32))),
        "path64": literal(str(machine.dll(64))),
        "python_folder": literal(str(machine.python.parent)),
        "udfs": UDFS,
        "commands": "gpformulas_excel.addin.commands",
        "settings_sheet": SETTINGS_SHEET,
        "command": literal(machine.command),
        "most_cells": cells.MOST_CELLS,
        "longest_text": cells.LONGEST_TEXT,
        "left_out": cells.LEFT_OUT,
        "range_mark": cells.RANGE_MARK,
        "bad_range": BAD_RANGE,
        "studies": literal("".join(f" {each.name} " for each in functions if each.family == STUDY)),
        "error_cases": "\n".join(error_cases),
        "category": CATEGORY,
        "calls": "\n".join(f"    Describe_{function.name}" for function in functions),
        "descriptions": "\n\n".join(map(_description, functions)),
    }
    fixed = {
        Path(file.name).stem: Template(file.read_text(encoding="ascii")).substitute(fields)
        for file in sorted((resources.files(__package__) / "vba").iterdir(), key=str)
        if file.name.endswith((".bas", ".cls"))
    }
    head = f"Option Explicit\n\nPrivate {BRIDGE} As New Bridge"
    return {**fixed, WRAPPERS: "\n\n".join([head, *map(_wrapper, functions)]) + "\n"}


def literal(text: str) -> str:
    """A VBA expression for any text, with no way for the text to become code."""
    lines: list[str] = []
    for piece in _pieces(text):
        if lines and len(lines[-1]) + len(piece) < LINE_WIDTH:
            lines[-1] += f" & {piece}"
        else:
            lines.append(piece)
    return " & _\n        ".join(lines) or '""'


def _pieces(text: str) -> Iterator[str]:
    for printable, other in re.findall(r"([ -~]{1,350})|(.)", text, flags=re.DOTALL):
        if printable:
            yield '"' + printable.replace('"', '""') + '"'
        for (unit,) in struct.iter_unpack("<H", other.encode("utf-16-le")):
            yield f"ChrW({unit})"


def _wrapper(function: Function) -> str:
    name = function.name
    names = ", ".join(argument.name for argument in function.arguments)
    declared = [
        f"Optional {argument.name}" if argument.optional else argument.name
        for argument in function.arguments
    ]
    if function.rest:
        declared.append(f"ParamArray {function.rest.name}()")
        method = "Explain" if name == WHY else "ComputeAll"
        body = [
            "Dim rest As Variant",
            f"rest = {function.rest.name}",
            f'{name} = {BRIDGE}.{method}("{name}", Array({names}), rest)',
        ]
    else:
        body = [f'{name} = {BRIDGE}.Compute("{name}", Array({names}))']
    lines = [
        f"Public Function {name}({', '.join(declared)})",
        *(f"    {line}" for line in body),
        "End Function",
    ]
    return "\n".join(" _\n".join(textwrap.wrap(line, LINE_WIDTH)) for line in lines)


def _description(function: Function) -> str:
    """One procedure for each function, since a procedure is limited to 64 kB."""
    helps = [argument.help for argument in function.every_argument]
    lines = [f"Dim helps(1 To {len(helps)}) As String"] if helps else []
    lines += [f"helps({place}) = {_for_wizard(text)}" for place, text in enumerate(helps, 1)]
    call = f'Describe "{function.name}", {_for_wizard(function.summary)}'
    lines.append(f"{call}, helps" if helps else call)
    body = "".join(f"    {line}\n" for line in lines)
    return f"Private Sub Describe_{function.name}()\n{body}End Sub"


def _for_wizard(text: str) -> str:
    return literal(cells.shortened(text))
