"""Text files: which separator, then the cells."""

import csv
import io
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from gpformulas.errors import InputError
from gpformulas.readers.tables.aligned import aligned_columns
from gpformulas.readers.tables.heading import ROWS_JUDGED, Row, later_rows, usual_width
from gpformulas.readers.tables.numbers import is_number
from gpformulas.readers.tables.words import ID, fold
from gpformulas.readers.text import MOST_BYTES

BLANKS = " "
ONE_COLUMN = "\x1f"
_SAMPLE_BYTES = 4_000_000
# Each of Arrow's threads keeps buffers for every column, which past this width only costs.
_WIDE = 1000
_BYTES_AT_ONCE = 1 << 18

# A line of a genotype file is longer than the default allows.
csv.field_size_limit(MOST_BYTES)


def sample_lines(data: bytes) -> list[str]:
    """The first lines that are not blank: enough to judge a file by."""
    lines: list[str] = []
    size = 0
    for line in filter(str.strip, _lines(data)):
        lines.append(line.rstrip("\n"))
        size += len(line)
        if len(lines) == ROWS_JUDGED or (size > _SAMPLE_BYTES and len(lines) > 8):
            break
    return lines


def find_separator(lines: list[str], blanks: bool) -> str:
    """The separator that cuts the lines most evenly, allowing for decimal commas."""
    cuts = {mark: [_cut(line, mark) for line in lines] for mark in "\t;|,"}
    cuts[BLANKS] = [_cut(" ".join(line.split()), BLANKS) for line in lines]
    even = {mark: _evenly_cut(rows) for mark, rows in cuts.items()}
    # Under a header such as "id ebv", any other mark belongs to the ids.
    are_best = blanks and all(even[BLANKS] > even[mark] for mark in "\t;|,")
    if are_best and sum(fold(row[0][:40]) in ID for row in cuts[BLANKS]) == 1:
        return BLANKS
    if even["\t"] and _aligned_with_blanks(cuts["\t"], cuts[BLANKS]):
        even["\t"] = 0
    for mark in "\t;|":
        if even[mark] and (even[mark] >= even[","] or _commas_are_decimal(cuts[mark])):
            return mark
    if even[","] and not (even[BLANKS] >= even[","] and _commas_are_decimal(cuts[BLANKS])):
        one_name = len(cuts[","][0]) == 1 and len(cuts[BLANKS][0]) == 1
        return ONE_COLUMN if one_name and all(is_number(n.strip()) for n in lines[1:]) else ","
    return BLANKS if even[BLANKS] and blanks else ONE_COLUMN


def _cut(line: str, mark: str) -> Row:
    return next(csv.reader([line], delimiter=mark)) if '"' in line else line.split(mark)


def _evenly_cut(rows: list[Row]) -> int:
    """How many rows have the width that is usual below the titles; 0 if that is one cell."""
    width = usual_width(rows)
    return sum(len(row) == width for row in rows) if width > 1 else 0


def _commas_are_decimal(rows: list[Row]) -> bool:
    cells = [cell.strip() for row in later_rows(rows) for cell in row[:50] if "," in cell]
    return all(is_number(cell) and not cell.endswith(",") for cell in cells)


def _aligned_with_blanks(by_tabs: list[Row], by_blanks: list[Row]) -> bool:
    """Whether tabs only line the columns up, so that their number means nothing."""
    uneven = len(set(map(len, later_rows(by_tabs)))) > 1
    return uneven and len(set(map(len, later_rows(by_blanks)))) == 1


def _squeezed(data: bytes) -> Iterator[NDArray[np.uint8]]:
    """Runs of lines with one space between fields and none around, for a parser to cut at."""
    start = 0
    while start < len(data):
        end = data.find(b"\n", start + _BYTES_AT_ONCE) + 1 or len(data)
        text = np.frombuffer(data[start:end].replace(b"\t", b" "), np.uint8)
        keep = text != ord(" ")
        keep[:-1] |= text[1:] > ord(" ")
        text = text.compress(keep)
        keep = text != ord(" ")
        keep[1:] |= text[:-1] > ord(" ")
        yield text[keep]
        start = end


def records(data: bytes, separator: str, name: str) -> Iterator[tuple[int, Row]]:
    """Each row that is not blank, with the line that it starts on."""
    runs = map(bytes, _squeezed(data)) if separator == BLANKS else [data]
    lines = chain.from_iterable(map(_lines, runs))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    for row in reader:
        if reader.line_num > line or (row and row[-1].endswith("\n")):
            _check_quotes(row, separator, f"{name}, line {line}")
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield line, cells
        line = reader.line_num + 1


def _check_quotes(row: Row, separator: str, where: str) -> None:
    """A cell may hold a line break, but a stray quote must not swallow the rows below it."""
    for cell in row:
        later_lines = cell.split("\n")[1:]
        if any(not line or line.count(separator) >= len(row) - 1 for line in later_lines[-2:]):
            raise InputError(
                f'{where}: a quotation mark (") opens a cell and is not closed on that line. '
                "Close it or remove it."
            )


def rectangle(data: bytes, separator: str, line: int, width: int) -> list[pa.ChunkedArray] | None:
    """The columns from `line` on, one row for each line; None if the lines are not that regular."""
    source = data
    if separator == BLANKS:
        if b'"' not in data and (columns := aligned_columns(data, line, width)):
            return columns
        # Arrow's allocator reuses memory, where joined bytes would take fresh pages each time.
        stream = pa.FixedSizeBufferWriter(buffer := pa.allocate_buffer(len(data)))
        source = buffer[: sum(map(stream.write, _squeezed(data)))]
    names = [str(position) for position in range(width)]
    longest = max(map(len, islice(_lines(data), line + 2)))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(source),
            # A block has its own array for each column, so a wide table needs long blocks.
            pyarrow.csv.ReadOptions(
                column_names=names,
                skip_rows=line - 1,
                use_threads=width < _WIDE,
                block_size=min(max(1 << 22, 1000 * longest), 1 << 28),
            ),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if b'"' in data:
        lines = data.count(b"\n") + (not data.endswith(b"\n"))
        # Arrow neither notices a quote that is never closed nor allows a space before one.
        odd_quotes = data.count(b'"') % 2 or (separator != BLANKS and b' "' in data)
        if odd_quotes or table.num_rows != lines - line + 1:
            return None
    return list(table.columns)


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")
