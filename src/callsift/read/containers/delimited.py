"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import polars as pl

from callsift.core.errors import CallsiftError
from callsift.core.threads import in_order
from callsift.options.reading import ReadOptions
from callsift.read.containers.files import Stream, beginning, blocks, chunks, rewound, size
from callsift.read.containers.grid import (
    HEADER_WITHIN_ROWS,
    from_grids,
    header_position,
    header_score,
)
from callsift.read.containers.stray_quotes import KNOWN_ROWS, swallowed_rows
from callsift.read.ledger import AmbiguityError
from callsift.read.runs import THREADS, Store, batched, block_bytes
from callsift.read.stack import Stack, empty

_SAMPLE_BYTES = 100_000
_LONGEST_ROW = 2**25  # bytes; in a longer one a quote is likelier left open
_ONE_COLUMN = "\x1f"
_SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}


def from_text(name: str, stream: Stream, options: ReadOptions, store: Store) -> Stack:
    if all(chunk.isspace() for chunk in chunks(rewound(stream))):
        return empty(name, store)
    csv.field_size_limit(max(csv.field_size_limit(), min(size(stream), _LONGEST_ROW)))
    sample = beginning(stream, _SAMPLE_BYTES)
    separator, titles, title_lines = _find_header(sample, options)

    def read(grids: Iterator[pl.DataFrame]) -> tuple[Stack, list[int]]:
        swallowed: list[int] = []
        stack = from_grids(name, _watched(grids, separator, swallowed), titles, store)
        return replace(stack, may_use_decimal_comma=separator == ";"), swallowed

    # Polars would keep the quotes of a cell that begins with a space.
    is_spaced = f'{separator} "'.encode() in sample.replace(b'""', b"")
    if not is_spaced and options.quotes != "text":
        with suppress(pl.exceptions.PolarsError):
            stack, swallowed = read(_regular(stream, separator, title_lines))
            if not swallowed:
                return stack
    # Tab-separated exports seldom quote, so there a quote that does not pair up is just text.
    may_be_text = separator in ("\t", _ONE_COLUMN) and not options.quotes
    is_text = options.quotes == "text" or (may_be_text and _misquoted(stream, separator))
    stack, swallowed = read(_irregular(name, stream, separator, titles, is_text))
    if swallowed and may_be_text:
        return read(_irregular(name, stream, separator, titles, True))[0]
    if swallowed and not options.quotes:
        raise AmbiguityError(
            f"{name}, row {titles + swallowed[0] + 1}: a cell begins with a double "
            "quote, and the lines up to the next one look like rows of their own. If they "
            "are, remove that quote or add --quotes text. If not, add --quotes enclose."
        )
    return stack


def has_known_header(sample: bytes, options: ReadOptions) -> bool:
    """Whether an early line names columns. `Transcript` alone may be just a title."""
    lines = sample.decode(errors="ignore").split("\n", 20)[:20]
    is_named = options.separator or options.header_row or options.text_column
    for line in lines:
        cells = re.split(r"[\t;,|]", line)
        is_terse = all(len(cell.split()) <= 4 and ":" not in cell for cell in cells)
        if len(cells) > 1 and is_terse and header_score(cells, options)[0] > (line != lines[0]):
            return True
    return bool(is_named) or lines[0].strip().lower() == "text"


def _find_header(data: bytes, options: ReadOptions) -> tuple[str, int, int]:
    """The separator that gives the best header, and the rows and the lines above that header."""
    sample = data.decode(errors="ignore")
    candidates = []
    chosen = [_SEPARATORS[options.separator]] if options.separator else None
    for separator in chosen or (_ONE_COLUMN, *_SEPARATORS.values()):
        reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        rows = [(row, reader.line_num) for row in islice(reader, HEADER_WITHIN_ROWS)]
        titles = header_position([row for row, _ in rows], options)
        known, filled = header_score(rows[titles][0], options)
        # Without known names, commas in one column of sentences must not look like a header.
        widths = [len(row) for row, _ in rows[titles:] if row]
        is_even = 2 * widths.count(len(rows[titles][0])) > len(widths)
        score = known, bool(known) or is_even, filled
        candidates.append((score, (separator, titles, rows[titles - 1][1] if titles else 0)))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _watched(
    grids: Iterator[pl.DataFrame], separator: str, swallowed: list[int]
) -> Iterator[pl.DataFrame]:
    """Passes them on, and adds to `swallowed` the rows that seem to hold others."""
    first, at = list[pl.DataFrame](), 0
    while sum(map(len, first)) <= KNOWN_ROWS and (grid := next(grids, None)) is not None:
        first.append(grid)
    known = pl.concat(first).slice(1, KNOWN_ROWS)
    for grid in chain(first, grids):
        swallowed += (swallowed_rows(grid, known, separator).arg_true().head(1) + at).to_list()
        at += grid.height
        yield grid


def _regular(stream: Stream, separator: str, title_lines: int) -> Iterator[pl.DataFrame]:
    def parsed(content: bytes) -> pl.DataFrame:
        return pl.read_csv(content, has_header=False, separator=separator, infer_schema=False)

    for _ in islice(rewound(stream), title_lines):
        pass
    rows = _whole_rows(stream)
    yield (top := parsed(next(rows, b"")))
    header = (separator.join("x" * top.width) + "\n").encode()
    yield from in_order(lambda block: parsed(header + block).slice(1), rows, THREADS)


def _whole_rows(stream: Stream) -> Iterator[bytes]:
    """Blocks that do not end within a quoted cell."""
    for block in blocks(stream):
        quotes, rest = block.count(b'"'), bytearray()
        while quotes % 2 and (line := stream.readline()):
            rest += line
            quotes += line.count(b'"')
            if len(rest) > _LONGEST_ROW:
                raise pl.exceptions.ComputeError
        yield block + rest


def _irregular(
    name: str, stream: Stream, separator: str, titles: int, quotes_are_text: bool
) -> Iterator[pl.DataFrame]:
    """Slower than Polars, but allows stray quotes and separators, and knows the line at fault."""
    reader = csv.reader(
        map(bytes.decode, rewound(stream)),
        delimiter=separator,
        strict=True,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if quotes_are_text else csv.QUOTE_MINIMAL,
    )

    def rows() -> Iterator[list[str]]:
        line, width = 1, None
        try:
            for row in islice(reader, titles, None):
                width = len(row) if width is None else width
                if "".join(row[width:]).strip():
                    raise CallsiftError(
                        f"{name}, line {line}: {len(row)} cells, but the header has {width}. "
                        f"Put double quotes around text that contains {separator!r}."
                    )
                yield (row[:width] + [""] * (width - len(row))) or [""]
                line = reader.line_num + 1
        except csv.Error:
            raise CallsiftError(
                f"{name}, line {line}: a quoted cell does not end properly. "
                "Double the quotes inside it, or export the file again if it is cut off."
            ) from None

    for batch in batched(rows(), lambda row: sum(map(len, row), len(row)), block_bytes()):
        yield pl.DataFrame(batch or [[""]], orient="row")


def _misquoted(stream: Stream, separator: str) -> bool:
    try:
        for _ in csv.reader(map(bytes.decode, rewound(stream)), delimiter=separator, strict=True):
            pass
    except csv.Error:
        return True
    return False
