"""A table of calls after one pass over its cells, before anything is known of what they mean."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gpformulas.array_types import Positions
from gpformulas.errors import InputError
from gpformulas.readers.genotypes.coding import as_numbers
from gpformulas.readers.genotypes.grid import Cells, Where
from gpformulas.readers.genotypes.letters import Letters
from gpformulas.readers.genotypes.matrix import require_few_enough
from gpformulas.readers.genotypes.outline import GridOutline
from gpformulas.readers.genotypes.store import CodeFile
from gpformulas.readers.tables import Table, fold
from gpformulas.readers.tables.summary_rows import MOST_SUMMARIES, count_summary_rows, without_ends
from gpformulas.readers.tables.words import SUMMARIES
from gpformulas.sources import Source

# Beside a column of alleles, dashes may be a deletion. TASSEL's 0 is an insertion with a deletion.
_WITH_DELETIONS = {"-": "-/-", "--": "-/-", "0": "+/-"}
_MOST_LABELS = 60
_COLUMNS_SUMMED = 40


class Parsed:
    """`store` has the calls as they stand, and `labels` the other columns, the key first."""

    def __init__(self, source: Source[Any], outline: GridOutline, columns: Positions) -> None:
        self.source, self.outline, self.columns = source, outline, columns
        self.names = [outline.names[n] for n in columns.tolist()]
        others = np.delete(np.arange(outline.width), columns).tolist()
        others.sort(key=lambda column: column != outline.key)
        filled = [n for n in others if outline.names[n] or any(outline.cells(n))]
        self._others = filled[:_MOST_LABELS]
        respelt = {} if outline.find("alleles") is None else _WITH_DELETIONS
        self.letters = Letters(source, respelt) if outline.has_letters(columns) else None
        self.store = CodeFile(np.uint8 if self.letters else np.float32)
        self.labels = self._read()
        if not self.letters:
            self._leave_out_summaries()

    def text(self, column: int | None) -> list[str]:
        """A column of the outline, if it is among the labels."""
        if column is None or column not in self._others:
            return []
        return self.labels.text(self._others.index(column)).tolist()

    def where(self, lines: NDArray[np.int64]) -> Where:
        outline = self.outline
        return lambda row, n: f"{outline.grid.where(lines[row])}: {outline.label(self.columns[n])}"

    def _read(self) -> Table:
        grid, texts, lines = self.outline.grid, [], []
        for cells in grid.parts(self.outline.start, self.outline.width):
            self.store.append(self._codes(cells))
            require_few_enough(max(self.store.shape), grid.name)
            texts.append([cells.text(column) for column in self._others])
            lines.append(cells.lines)
        if not (lines and self._others):
            raise InputError(f"{grid.name} has no rows with a name and calls.")
        return Table(
            name=grid.name,
            columns=list(map(self.outline.label, self._others)),
            has_header=self.outline.header_line is not None,
            cells=[pa.chunked_array(column) for column in zip(*texts, strict=True)],
            lines=np.concatenate(lines),
            separator=grid.separator,
            path=grid.path,
            stated=self.source.options,
            spell=self.source.option,
        )

    def _codes(self, cells: Cells) -> NDArray[Any]:
        if self.letters:
            return self.letters.numbered(cells.spelt(self.columns), self.where(cells.lines))
        # A stated code is found by its spelling.
        if not self.source.options.no_call and (numbers := cells.numbers(self.columns)) is not None:
            return numbers
        return as_numbers(cells.spelt(self.columns), self.source, self.where(cells.lines))

    def _leave_out_summaries(self) -> None:
        rows = np.arange(len(self.labels))
        below = self._summaries_ending(rows)
        above = self._summaries_ending(rows[: len(rows) - below][::-1])
        self.labels = without_ends(self.labels, above, below)
        self.store.keep(slice(above, len(rows) - below))

    def _summaries_ending(self, rows: Positions) -> int:
        """How many of these rows, from the last, are totals or other statistics of the rest."""
        outer = rows[max(len(rows) - MOST_SUMMARIES, len(rows) // 2 + 1) :]
        named = np.isin(list(map(fold, self.labels.take(outer).text(0))), SUMMARIES)
        codes = self.store.take(outer, slice(_COLUMNS_SUMMED))
        odd = named | (~np.isin(codes, range(-1, 3)) & ~np.isnan(codes)).any(axis=1)
        if not odd[-1:].any():
            return 0
        written = self.store.take(rows, slice(_COLUMNS_SUMMED)).astype(float).round(5)
        count = count_summary_rows(written, odd.tolist(), is_upside_down=rows[0] > rows[-1])
        # Beside whole codes, a row of fractions is a statistic, whichever it is.
        fractions = (written % 1 > 0).mean(axis=1)
        named |= (fractions[-len(outer) :] > 0.5) & (np.median(fractions) < 0.1)
        return max(count, int(np.cumprod(named[::-1]).sum()))
