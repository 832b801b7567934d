"""The `gpformulas` command."""

import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from gpformulas.cli.startup import tuned_process
from gpformulas.errors import InputError, PluginError, suggestion
from gpformulas.spelling import on_the_command_line, speaking

# The module of each command that is not a study. Only the one that is called gets imported.
_COMMANDS = {
    "demo": "demo",
    "list": "catalogue",
    "show": "catalogue",
    "calc": "calculating",
    "solve": "solving",
    "template": "templates",
    "excel": "addin",
    "plugins": "plugin_tools",
    "new-plugin": "plugin_tools",
    "check": "plugin_tools",
}


def _registry() -> Any:
    """Imported late, since it loads NumPy, and `tuned_process` must come first."""
    return import_module("gpformulas.registry").formulas


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        first, *others = _COMMANDS
        return list(dict.fromkeys([first, *_registry().offered("studies"), *others]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name in _COMMANDS:
            found = vars(import_module(f"gpformulas.cli.{_COMMANDS[cmd_name]}")).values()
            return next(c for c in found if isinstance(c, click.Command) and c.name == cmd_name)
        name = cmd_name.replace("-", "_")
        if not (study := _registry().study(name)):
            if any(name in plugin.left_out for plugin in _registry().plugins):
                ctx.fail(_registry().why_missing(name))
            ctx.fail(f"There is no command {cmd_name}.{suggestion(name, self.list_commands(ctx))}")
        from gpformulas.cli.studies import StudyCommand

        return StudyCommand(study)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with speaking(on_the_command_line):
                return super().invoke(ctx)
        except (InputError, PluginError) as error:
            raise _Refusal(str(error)) from error
        except MemoryError as error:
            raise _Refusal("There is not enough memory for this job.") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gpformulas")
def cli() -> None:
    """How accurate will genomic prediction be, and can this evaluation be trusted?"""


@tuned_process()
def main() -> None:
    if sys.stdout is None:
        sys.exit("Error: Standard output is closed.")
    for stream in filter(None, (sys.stdout, sys.stderr)):
        # A Windows console or pipe may lack a character, which must not stop the command.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Leaving by an exception lets a half-written file be taken away.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        # On Windows, Click would expand an argument such as `N=~` or `*` as a file pattern.
        cli(prog_name="gpformulas", windows_expand_args=False)
    except OSError as error:
        click.echo(f"Error: {error.filename or 'Standard output'}: {error.strerror}.", err=True)
        os._exit(2)  # Python would flush the stream again as it ends.
