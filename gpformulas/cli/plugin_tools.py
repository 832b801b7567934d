"""`plugins`, `new-plugin` and `check`."""

import re
from collections import Counter
from functools import partial
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import get_args

import click

from gpformulas import discovery
from gpformulas.cli.common import Output, reports
from gpformulas.cli.printing import print_table
from gpformulas.definition import check_formula_name
from gpformulas.errors import InputError, counted, listing, suggestion
from gpformulas.output import replacing
from gpformulas.readers.layouts import Kind
from gpformulas.registry import Plugin, formulas, reserved_names

_ONE = {"formulas": "formula", "studies": "study", "readers": "reader", "workbooks": "workbook"}
_TO_TRY = {
    "formula": "gpformulas check $name\n  gpformulas calc $name n=50 h2=0.3",
    "study": "gpformulas $name --help",
    "reader": "gpformulas plugins",
}


@click.command()
@click.option("--block", metavar="NAME", help="Stop loading this plugin, formula, study or reader.")
@click.option("--unblock", metavar="NAME", help="Load it again.")
@reports
def plugins(block: str | None, unblock: str | None, output: Output) -> None:
    """List the plugins, and say why any was left out."""
    blocked = discovery.blocked_names()
    if unblock:
        if unblock not in blocked:
            raise InputError(f"{unblock} is not blocked.{suggestion(unblock, blocked)}")
        discovery.set_blocked_names(blocked := blocked - {unblock})
    if block:
        _check_exists(block)
        discovery.set_blocked_names(blocked | {block})
    if (block or unblock) and not output.as_json:
        changes = [f"Blocked {block}."] * bool(block) + [f"Unblocked {unblock}."] * bool(unblock)
        click.echo(" ".join(changes))
        return
    rows = []
    for plugin in _everything():
        if plugin.formulas or plugin.others or not plugin.left_out:
            counts = Counter(plugin.others.values()) + Counter(formulas=len(plugin.formulas))
            offers = (f"{n} {_ONE[what] if n == 1 else what}" for what, n in counts.items())
            detail = f"{listing(offers) or 'Nothing'} from {plugin.location}"
            rows.append((plugin.name, plugin.name, "loaded", detail))
        rows += [(plugin.name, name, "left out", why) for name, why in plugin.left_out.items()]
    headers = ("plugin", "name", "status", "detail")
    table = {header: [row[at] for row in rows] for at, header in enumerate(headers)}
    folder = discovery.plugin_folder()
    output.deliver(table, {"folder": folder}, [f"Single-file plugins go in {folder}"])


def _everything() -> list[Plugin]:
    """The plugins, each asked for all that it offers."""
    for kind in get_args(Kind):
        formulas.offered("readers", kind)
    formulas.offered("studies")
    formulas.offered("workbooks")
    return formulas.plugins


def _check_exists(name: str) -> None:
    # A plugin that hangs or crashes on import must be blockable without being loaded.
    known = [source.name for source in discovery.modules()]
    if name not in known:
        known += [each for p in _everything() for each in (*p.formulas, *p.others, *p.left_out)]
    if name not in known:
        raise InputError(f"There is no plugin or formula named {name}.{suggestion(name, known)}")


@click.command("new-plugin")
@click.argument("name")
@click.option("--study", is_flag=True, help="A study, with its command and workbook.")
@click.option("--reader", is_flag=True, help="A reader for a solver's own layout.")
def new_plugin(name: str, study: bool, reader: bool) -> None:
    """Start a plugin.

    Writes the folder NAME: an installable package with one formula, study or reader, and its test.
    """
    if study and reader:
        raise InputError("Give --study or --reader, not both.")
    kind = "study" if study else "reader" if reader else "formula"
    folder = Path(name)
    name = re.sub(r"^gpformulas_", "", folder.name.lower().replace("-", "_"))
    try:
        check_formula_name(name)
    except ValueError as error:
        raise InputError(f"NAME becomes the {kind}'s name, so {error}.") from None
    taken = (each for p in _everything() for each in (p.name, *p.formulas, *p.others))
    if name in {*reserved_names(), *taken}:
        raise InputError(f"The name {name} is taken. Choose another.")
    if folder.exists():
        raise InputError(f"{folder} already exists. Choose another name.")
    words = {"name": name, "package": name.replace("_", "-").strip("-")}
    templates = {
        "pyproject.toml": "pyproject.toml.txt",
        f"gpformulas_{name}.py": f"{kind}/module.py.txt",
        f"test_{name}.py": f"{kind}/test.py.txt",
    }
    with replacing(folder) as scratch:
        scratch.mkdir()
        for target, source in templates.items():
            text = (files("gpformulas.cli") / "new_plugin" / source).read_text("utf-8")
            (scratch / target).write_text(Template(text).substitute(words), "utf-8")
    click.echo(
        f"Wrote {folder}. Put your {kind} in gpformulas_{name}.py, then:\n\n"
        f'  python -m pip install -e "{folder.resolve()}"\n'
        f"  {Template(_TO_TRY[kind]).substitute(words)}"
    )


@click.command()
@click.argument("names", nargs=-1, metavar="[FORMULA|PLUGIN]...")
@reports
def check(names: tuple[str, ...], output: Output) -> None:
    """Check formulas as their author should.

    Checks all of them if none is named. Exits with 1 if there is a fault.
    """
    from gpformulas_excel.checking import CheckResult, check_formula

    rows = []
    chosen = [p for p in _everything() if not names or p.name in names]
    for plugin in chosen:
        rows += [(name, CheckResult("loads", "FAIL", why)) for name, why in plugin.left_out.items()]
    single = [formulas.find(n).name for n in names if n not in [plugin.name for plugin in chosen]]
    for name in dict.fromkeys([*(n for plugin in chosen for n in plugin.formulas), *single]):
        rows += [(name, finding) for finding in check_formula(name)]
    table = {"formula": [name for name, _ in rows]}
    table |= {key: [vars(f)[key] for _, f in rows] for key in ("check", "status", "detail")}
    failed = table["status"].count("FAIL")
    show = partial(print_table, table, most=len(rows))
    output.deliver(table, {"faults": failed}, [f"{counted(failed, 'fault')}."], show=show)
    if failed:
        raise SystemExit(1)
