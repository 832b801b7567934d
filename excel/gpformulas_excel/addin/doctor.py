"""Each link between a cell and Python, checked in the order in which Excel follows them."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

from gpformulas.errors import counted, listing
from gpformulas_excel.addin import package, restrictions, sources
from gpformulas_excel.addin.machine import PYTHON_FLAGS, UDFS, Machine
from gpformulas_excel.worksheet.catalogue import functions

NATIVE = (
    "Run `gpformulas template functions -o functions.xlsx` instead: that workbook has the GP_ "
    "functions built in and needs no Python. It works in Excel 365 and 2024, on the web too. "
    "For an older Excel or LibreOffice, use `gpformulas template NAME -o FILE`."
)
INSTALL = "Close Excel, run `gpformulas excel install`, and start Excel again."
PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Diagnosis:
    link: str
    found: str
    advice: str = ""

    @property
    def ok(self) -> bool:
        return not self.advice


def examine(machine: Machine) -> list[Diagnosis]:
    findings = list(prerequisites(machine))
    if not findings[0].ok:
        return findings
    if all(finding.ok for finding in findings):
        findings.append(call_finding(machine))
    return [*findings, _defender(), _excel(), addin_finding(machine)]


def prerequisites(machine: Machine) -> Iterator[Diagnosis]:
    """What must hold before an add-in is worth building."""
    if machine.platform != "win32":
        system = {"darwin": "a Mac", "linux": "Linux"}.get(machine.platform, machine.platform)
        found = f"The add-in works only in Excel for Windows, and this is {system}."
        yield Diagnosis("platform", found, NATIVE)
        return
    yield Diagnosis("platform", "Windows.")
    yield _interpreter(machine)
    yield _xlwings(machine)
    yield _dlls(machine)
    yield _pywin32(machine)
    yield _registry(machine)


def _interpreter(machine: Machine) -> Diagnosis:
    path = str(machine.python)
    if "WindowsApps" in machine.base_prefix.parts:
        return Diagnosis(
            "interpreter",
            f"{path} is the Microsoft Store's Python, whose files in AppData Excel cannot see.",
            "Install Python from python.org, and gpformulas into that.",
        )
    return Diagnosis("interpreter", path)


def _xlwings(machine: Machine) -> Diagnosis:
    if machine.xlwings_version is None:
        return Diagnosis(
            "xlwings", "xlwings is not installed.", "Install gpformulas again with pip."
        )
    return Diagnosis("xlwings", f"Version {machine.xlwings_version}.")


def _dlls(machine: Machine) -> Diagnosis:
    missing = [machine.dll(bits).name for bits in (32, 64) if not machine.dll(bits).is_file()]
    if not missing:
        return Diagnosis("xlwings DLL", f"In {machine.dll_folder}.")
    wanted = f"xlwings=={machine.xlwings_version}" if machine.xlwings_version else "xlwings"
    found = f"{machine.dll_folder} lacks {listing(missing)}."
    return Diagnosis("xlwings DLL", found, _reinstall(machine, wanted))


def _pywin32(machine: Machine) -> Diagnosis:
    _, fault = _run(machine, "-c", "import pywintypes, pythoncom, win32com.client")
    if fault:
        return Diagnosis(
            "pywin32", f"pywin32 does not load: {fault}", _reinstall(machine, "pywin32")
        )
    return Diagnosis("pywin32", "It loads.")


def _registry(machine: Machine) -> Diagnosis:
    return _has_every_function(
        "functions",
        "Python, started as Excel starts it,",
        _run(machine, "-c", f"import {UDFS} as udfs; print(*dir(udfs))"),
        "Install gpformulas and its plugins with pip: the add-in ignores PYTHONPATH and the "
        "current folder.",
    )


def call_finding(machine: Machine) -> Diagnosis:
    return _has_every_function(
        "call",
        "GP_LIST, called through the DLL and COM,",
        _run(machine, "-m", "gpformulas_excel.addin.probe"),
        f"Ask whoever manages this computer to let {machine.dll(64).name} start {machine.python}.",
    )


def _has_every_function(link: str, subject: str, run: tuple[str, str], advice: str) -> Diagnosis:
    printed, fault = run
    names = [function.name for function in functions()]
    if unseen := [name for name in names if name not in printed.split()]:
        return Diagnosis(link, f"{subject} lacks {listing(unseen, 3)}. {fault}".strip(), advice)
    return Diagnosis(link, f"{subject} has all {len(names)} functions.")


def _defender() -> Diagnosis:
    if rules := restrictions.blocking_rules():
        return Diagnosis(
            "Defender",
            f"Microsoft Defender keeps Excel from starting Python: {'; '.join(rules)}.",
            f"Ask whoever manages this computer for an exclusion. Until then: {NATIVE}",
        )
    return Diagnosis("Defender", "No rule that this user can see keeps Excel from starting Python.")


def _excel() -> Diagnosis:
    if restrictions.has_store_excel():
        return Diagnosis(
            "Excel",
            "Office is from the Microsoft Store, and keeps its own XLSTART folder and COM classes.",
            "Uninstall that Office, and install it from your Microsoft account's page.",
        )
    return Diagnosis("Excel", "No Office from the Microsoft Store.")


def addin_finding(machine: Machine) -> Diagnosis:
    path = machine.addin
    if not path.exists():
        return Diagnosis("add-in", f"There is no {path}.", INSTALL)
    installed, current = package.read(path), sources.modules(functions(), machine)
    if sources.WRAPPERS not in installed:
        return Diagnosis("add-in", f"{path} is damaged.", "Run `gpformulas excel install --force`.")
    changed = [name for name in current if installed.get(name) != current[name]]
    if not changed:
        return Diagnosis("add-in", f"{path} is up to date.")
    if sources.literal(str(machine.python.parent)) not in "".join(installed.values()):
        return Diagnosis("add-in", f"{path} starts another Python than this one.", INSTALL)
    return Diagnosis("add-in", f"{path} is out of date: {_changes(installed, current)}.", INSTALL)


def _changes(installed: dict[str, str], current: dict[str, str]) -> str:
    had, has = (
        set(re.findall(r"Public Function (\w+)", modules[sources.WRAPPERS]))
        for modules in (installed, current)
    )
    if has - had:
        return f"it lacks {listing(sorted(has - had))}"
    if had - has:
        return (
            f"it has {counted(len(had - has), 'function')} now gone, {listing(sorted(had - has))}"
        )
    return "gpformulas, xlwings or a formula has changed since it was built"


def _run(machine: Machine, *arguments: str) -> tuple[str, str]:
    """What a fresh interpreter prints, and its last words if it fails."""
    try:
        done = subprocess.run(
            [machine.python, *PYTHON_FLAGS, *arguments],
            capture_output=True,
            encoding=machine.code_page,
            errors="replace",
            timeout=PATIENCE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return "", str(error)
    last_words = done.stderr.strip().rpartition("\n")[2] or f"exit code {done.returncode}"
    return done.stdout, last_words if done.returncode else ""


def _reinstall(machine: Machine, requirement: str) -> str:
    return f'Run: "{machine.python}" -m pip install --force-reinstall --no-deps {requirement}'
