"""A job too large for this machine is refused before the long work starts."""

import psutil

from gpformulas.errors import InputError

WORKBOOK_CELL = 450
"""The bytes that each cell takes while a workbook is written."""


def require(needed_bytes: float, job: str, advice: str = "Use fewer individuals") -> None:
    """Refuse `job`, a phrase such as "G of 90,000 individuals", if it would not fit in memory."""
    free = psutil.virtual_memory().available
    if needed_bytes > free:
        raise InputError(
            f"{job} needs about {needed_bytes / 1e9:,.1f} GB of memory, but {free / 1e9:,.1f} GB "
            f"is free. {advice}, close other programs, or use a larger machine."
        )
