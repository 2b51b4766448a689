"""The rows of a text file."""

import csv
import io
import itertools
import re
from collections import deque
from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute as pc

from helpers._core.language import refusal
from helpers.auditing.tables import dialect, limits
from helpers.auditing.tables.arrays import TEXT, matches, series
from helpers.auditing.tables.cells import LITERAL, MISSING_WORDS, kind, spelled
from helpers.auditing.tables.decoding import decode

_LINE_END = re.compile(r"\r\n?|\n")


class TextFile:
    """A file of separated cells. With `keep_spaces`, a cell keeps the spaces at its start."""

    def __init__(self, data: bytes, asked: SimpleNamespace, *, keep_spaces: bool) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), limits.MOST_BYTES))
        text = decode(data, asked.encoding)
        self.data, self.quotes = text.encode(), asked.quotes
        self.start = list(itertools.islice(self._lines(), 200))
        sample = [s.replace('"', "'") if self.quotes == "text" else s for s in self.start]
        self.sep = dialect.separator(sample, asked.sep)
        if self.quotes != "text":
            self.data = _with_usual_quotes(text, self.sep).encode()
        if self.sep == " ":
            self.data = re.sub(rb"(?<! ) +(?![^\r\n])", b"", self.data.replace(b"\t", b" "))
        self.width = dialect.usual_width(dialect.split(sample, self.sep))
        self.has_row_names = dialect.has_row_names(sample, self.sep)
        # A quote opens a cell only once the spaces before it are skipped.
        self.keep_spaces = keep_spaces and self.sep != " " and f'{self.sep} "' not in text
        if not self.keep_spaces and f"{self.sep} " in "".join(sample) and '"' not in text:
            self.data = re.sub(f"(?<={re.escape(self.sep)}) +".encode(), b"", self.data)
        self.data += b"" if self.data.endswith(b"\n") else b"\n"

    def rows(self) -> tuple[pd.Series, str]:
        """Every row as a line of CSV, by line number, and the separator in those lines.

        Arrow reads stray quotes and spaces in its own way, so rows that have some are spelled anew.
        """
        sep = self.sep if self.sep.isascii() else ","
        texts, odd = self._split()
        is_row, found, hiding, last = np.ones(len(texts), bool), [], None, 0
        quote, lines = None if self.quotes == "text" else '"', self._lines()
        trim = not self.keep_spaces
        reader = csv.reader(
            lines, delimiter=self.sep, quotechar=quote, skipinitialspace=trim, strict=True
        )
        try:
            for line in (at + 1 for at in np.flatnonzero(odd).tolist() if is_row[at]):
                deque(itertools.islice(lines, line - last - 1), maxlen=0)
                skipped = line - 1 - reader.line_num
                found.append(spelled(cells := next(reader), sep))
                if (last := skipped + reader.line_num) > line:
                    is_row[line:last] = False
                    if self.quotes is None and not hiding and self._hides_rows(cells):
                        hiding = {"line": line, "last": last}
        except csv.Error:
            # Many programs write tabs and no quoting, which shows when the quotes make no sense.
            if self.sep == "\t" and self.quotes is None and '"' not in self.start[0]:
                self.quotes = "text"
                return self.rows()
            if not hiding:
                raise refusal(
                    "Line {line} has quotes that do not enclose a whole cell. Mend them, or give "
                    "{option.quotes:text} to read all quotes as ordinary characters.",
                    line=line,
                ) from None
        if hiding:
            raise refusal(
                "A quote opens on line {line} and closes on line {last}, but these "
                "lines look like separate rows. If they are, give {option.quotes:text}. If "
                "they are one row, give {option.quotes:enclose}.",
                **hiding,
            )
        if found:
            anew = pyarrow.array(found, TEXT)
            texts = pc.replace_with_mask(texts.filter(is_row), odd[is_row], anew)
        if self.has_row_names:
            name = '^(("[^"]*")+|[^{0}\r\n]*){0}?'.format(re.escape(sep))
            unnamed = pc.replace_substring_regex(texts[1:], name, "")
            texts = pyarrow.concat_arrays([texts[:1], unnamed])
        return series(texts, np.flatnonzero(is_row) + 1), sep

    def _split(self) -> tuple[pyarrow.LargeStringArray, np.ndarray]:
        """The lines, and which of them are not a whole row of plain or well quoted cells."""
        codes = np.frombuffer(self.data, np.uint8)
        ends = codes == ord("\n")
        if b"\r" in self.data:
            ends[:-1] |= (codes[:-1] == ord("\r")) & ~ends[1:]
        offsets = np.append(0, np.flatnonzero(ends) + 1)
        buffers = map(pyarrow.py_buffer, (offsets, self.data))
        texts = pyarrow.LargeStringArray.from_buffers(len(offsets) - 1, *buffers)
        if not self.sep.isascii() or (b'"' not in self.data and b" " not in self.data):
            return texts, np.full(len(texts), not self.sep.isascii())
        sep, space = re.escape(self.sep), " " * (not self.keep_spaces)
        cell = f'[^"{sep}{space}\r\n][^"{sep}]*' + '|("[^"]*")+' * (self.quotes != "text")
        cell = f"({cell})" + "?" * (self.sep != " ")
        return texts, ~matches(texts, f"^{cell}({sep}{cell})*[\r\n]*$")

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.data), encoding="utf-8", newline="")

    def _hides_rows(self, cells: list[str]) -> bool:
        """Whether a cell of several lines may be whole rows, caught between two stray quotes."""
        # A space after the separator is a sign of prose, unless the file itself is written so.
        prose = self.sep in ",;" and f"{self.sep} " not in self.start[0]
        between = re.compile(" +" if self.sep == " " else re.escape(self.sep) + "(?! )" * prose)
        for at, cell in enumerate(cells):
            lines = [between.split(line) for line in _LINE_END.split(cell)]
            if len(lines) == 1:
                continue
            lines[0], lines[-1] = cells[:at] + lines[0], lines[-1] + cells[at + 1 :]
            lines = [line for line in lines if line != [""]]
            numeric = [i for i, other in enumerate(cells[: self.width]) if kind(other) == "number"]
            n_rows = sum(
                len(line) == self.width
                and (not numeric or any(kind(line[i]) != "words" for i in numeric))
                for line in lines
            )
            if n_rows > max(1, len(lines) / 2):
                return True
        return False


def _with_usual_quotes(text: str, sep: str) -> str:
    """Double the quotes that a backslash escapes, and mark a quoted "NA" as text."""
    edge = "[^" + re.escape(sep) + r"\r\n ]"
    doubled = re.compile(rf'(?<!{edge})"(?:[^"]|"")*+"(?!{edge})')
    escaped = re.compile(rf'(?<!{edge})"((?:[^"\\]|\\.)*+)"(?!{edge})', re.DOTALL)
    if '\\"' in text and escaped.sub("", text).count('"') < doubled.sub("", text).count('"'):
        text = escaped.sub(
            lambda cell: spelled([re.sub(r'\\(["\\])', r"\1", cell[1])]).removesuffix("\n"), text
        )
    words = "|".join(map(re.escape, MISSING_WORDS))
    return re.sub(rf'"(?<!{edge}")({words})"(?!{edge})', rf'"\1{LITERAL}"', text)
