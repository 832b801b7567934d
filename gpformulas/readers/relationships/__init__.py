"""Relationship matrices, read in any layout and checked to be what they are given as."""

from dataclasses import replace
from typing import Any

from gpformulas.errors import counted
from gpformulas.readers.relationships.checks import checked
from gpformulas.readers.relationships.gcta import gcta_files, read_gcta
from gpformulas.readers.relationships.labelled import read_labelled
from gpformulas.readers.relationships.matrix import Relationships
from gpformulas.sources import Source

__all__ = ["Relationships", "read_relationships"]


def read_relationships(source: Source[Any]) -> Relationships:
    """A matrix that is symmetric and positive semi-definite, and no inverse."""
    files = gcta_files(source.path) if source.path else []
    found = checked(source, read_gcta(*files) if files else read_labelled(source))
    note = f"{found.name}: read as {found.layout}, with {counted(len(found.ids), 'individual')}."
    found = replace(found, notes=(note, *found.notes))
    source.record(found.layout, rows=len(found.ids), notes=found.notes, files=files)
    return found
