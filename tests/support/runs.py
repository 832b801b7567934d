"""Runs and pedigrees read as a study reads them, with messages spelt for the command line."""

from gpformulas.inputs import Pedigree, Run
from gpformulas.options.checking import checked
from gpformulas.options.settings import argument
from gpformulas.options.stating import stated_options
from gpformulas.reading import Reading
from gpformulas.spelling import on_the_command_line, speaking
from gpformulas.studies.audit.options import Who

_KINDS = {"run": Run, "pedigree": Pedigree, "focal": Who}


def reading_of(given, said=None):
    settings = {each: argument(each, _KINDS[each]) for each in given}
    values = {each: checked(settings[each], value) for each, value in given.items()}
    return Reading(settings, values | {"read": stated_options(settings, said or {}) or {}})


def _read(name, given, stated):
    reading = reading_of(given, {f"{name}.{what}": value for what, value in stated.items()})
    with speaking(on_the_command_line):
        return reading[name]


def read_run(run, beside=None, **stated):
    """`beside` holds the study's other inputs."""
    return _read("run", {"run": run, **(beside or {})}, stated)


def read_pedigree(pedigree, beside=None, **stated):
    return _read("pedigree", {"pedigree": pedigree, **(beside or {})}, stated)
