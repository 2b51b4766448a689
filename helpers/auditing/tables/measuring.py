"""Hold a file to the limits while it streams past, before any of it is kept in memory."""

import codecs
import re
from collections.abc import Iterator
from typing import IO

import numpy as np

from helpers._core.language import refusal
from helpers.auditing.tables import limits

_CHUNK_BYTES = 1 << 20
# A title, a header and notes are no rows. The exact count is checked once they are known.
_SPARE_LINES = 1000
# Line breaks within quotes end no row, but after one stray quote all of them seem to be within.
_MOST_LINES_PER_ROW = 10
_UTF_16_TYPES = {codecs.BOM_UTF16_LE: "<u2", codecs.BOM_UTF16_BE: ">u2"}


def chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """A stream in pieces, for as long as it stays within the limit on bytes."""
    n_bytes = 0
    while chunk := stream.read(_CHUNK_BYTES):
        n_bytes += len(chunk)
        limits.refuse_beyond(n_bytes=n_bytes)
        yield chunk


def measure_bytes(stream: IO[bytes]) -> None:
    """Raise if a stream is too large. Most kinds of compression do not state the size."""
    for _chunk in chunks(stream):
        pass


def measure_lines(stream: IO[bytes]) -> None:
    """Raise if a stream of text is too large, or has too many rows, or a line that is too long."""
    character = np.dtype(_UTF_16_TYPES.get(stream.read(2), "u1"))
    stream.seek(0)
    n_rows = n_lines = n_quotes = unfinished = 0
    for chunk in chunks(stream):
        codes = np.frombuffer(chunk, character, count=len(chunk) // character.itemsize)
        ends = np.flatnonzero(codes == ord("\n"))
        if not len(ends):  # an old Mac file
            ends = np.flatnonzero(codes == ord("\r"))
        _refuse_long_line(unfinished + (ends[0] if len(ends) else len(codes)), n_lines + 1)
        unfinished = len(codes) - ends[-1] - 1 if len(ends) else unfinished + len(codes)

        quotes = np.flatnonzero(codes == ord('"'))
        quotes_before = n_quotes + quotes.searchsorted(ends)
        n_rows += int(np.count_nonzero(quotes_before % 2 == 0))
        n_lines += len(ends)
        n_quotes += len(quotes)
        limits.refuse_beyond(n_rows=max(n_rows - _SPARE_LINES, n_lines // _MOST_LINES_PER_ROW))


def measure_first_line(stream: IO[bytes]) -> None:
    """Raise if the first line of a text has too many filled cells, with any usual separator."""
    start = re.sub(rb'"[^"]+"', b"cell", stream.read(_CHUNK_BYTES)).replace(b"\0", b"")
    line = re.split(rb"[\r\n]", start, maxsplit=1)[0]
    for sep in (b",", b";", b"\t", b"|"):
        filled = [cell for cell in line.split(sep) if cell.strip(b' "')]
        limits.refuse_beyond(n_columns=len(filled))


def _refuse_long_line(length: int, line: int) -> None:
    if length > limits.MOST_LINE_BYTES:
        raise refusal(
            "Line {line} is too long. The limit is {most:,} bytes for a line, and each row needs a "
            "line of its own.",
            line=line,
            most=limits.MOST_LINE_BYTES,
        )
