"""Simulated runs put through the audit's own compute step, and the benchmarks' common options."""

import argparse
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from gpformulas.array_types import Floats, Positions
from gpformulas.genetics.intervals import are_parent_averages
from gpformulas.studies.audit.compute import Assessment, assess
from gpformulas.studies.audit.data import AuditData, Tolerances


def audited(columns: Mapping[str, Floats], **known: Any) -> Assessment:
    """With the default tolerances, a common base, and unless it is given a variance of 1."""
    focal = pd.DataFrame(columns)
    absent = ["cutoff", "reliabilities", "standard_errors", "parents", "base"]
    usual = dict.fromkeys([*absent, "accounting", "settings"]) | {
        "name": "trait",
        "groups": focal[[]],
        "common_base": True,
        "numbers": {"var_g": 1.0},
        "own_variance": False,
        "tolerances": Tolerances(0.85, 1.15, 0.2),
    }
    return assess(AuditData(focal=focal, **usual | known))


def seems_genomic(partial: Floats, rows: Positions, parents: Positions) -> bool:
    """As the read step decides it, from everyone's partial EBVs."""
    return not are_parent_averages(partial[rows], *np.append(partial, np.nan)[parents])


def options(description: str | None, replicates: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--replicates", type=int, default=replicates)
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def generator(seed: int, name: str) -> np.random.Generator:
    """A row's random numbers do not depend on which other rows are run."""
    return np.random.default_rng([seed, zlib.crc32(name.encode())])


def print_row(*cells: str, header: bool = False) -> None:
    print("|", " | ".join(cells), "|", flush=True)
    if header:
        print("|---" * len(cells) + "|")
