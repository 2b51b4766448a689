"""Numbers as people write them: 1 234,5 and 1,234.5, 75 %, (3.25), 40 €, 40 EUR.

A column has millions of cells but few shapes: 0.25 and 0.79 both have the shape 0.11. So each shape
is examined once, and then all the cells are converted together.
"""

import functools
import re
from dataclasses import dataclass

import numpy as np
import pyarrow
import pyarrow.compute as pc

from helpers._core.language import refusal
from helpers.auditing.tables.cells import SPACES, excerpt
from helpers.auditing.tables.codes import are_codes_with_letters
from helpers.auditing.tables.text_column import TextColumn, matches


def _number_pattern(mark: str, thousands: str) -> str:
    """A pattern for a number with this decimal mark, and this or a space between thousands."""
    whole = rf"(\d+|[1-9]\d{{0,2}}(([ '’]\d{{3}})+|([{thousands}]\d{{3}})+))"
    return rf"[-+]?(({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?|(?i:inf|infinity))"


_WITH_POINT = re.compile(_number_pattern(".", ","), re.ASCII)
_WITH_COMMA = re.compile(_number_pattern(",", "."), re.ASCII)
_DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_CODE = re.compile(r"0\d+([.,]\d+)?|-?\d{19,}", re.ASCII)
_CURRENCIES = ["(?i:euros?|eur)", "USD", "GBP", "CHF", "CAD"]
# Every character that a number may have. The letters are those of 1e5 and of "infinity".
_CHARACTER = rf"[-+−0-9.,'’()%€$£einftyEINFTY{SPACES}]"
_MAY_BE_NUMBER = rf"^({_CHARACTER}|{'|'.join(_CURRENCIES)})+$"
_DIGITS_AS_ONES = bytes.maketrans(b"0123456789", b"1111111111")
_MOST_NUMBERS_AS_LABELS = 10
_FEW_NUMBERS = 0.1  # as a share of a column
_SAMPLE_NUMBERS = 1000
_PERCENT_DECIMALS = 15  # so that 7% is 0.07, and not 0.07000000000000001


@dataclass(frozen=True)
class Shape:
    """The ways in which the cells of one shape can be read."""

    text: str  # without the name of the currency
    with_point: bool  # it is a number if the decimal mark is a point
    with_comma: bool
    is_doubtful: bool  # as in 1,234: a thousand and more, or one and a bit
    is_code: bool  # as a number, it would lose leading zeros or digits

    @property
    def is_number(self) -> bool:
        return self.with_point or self.with_comma


class Numerals:
    """The cells of a column, trimmed and with no missing one, as far as they read as numbers."""

    def __init__(self, cells: TextColumn) -> None:
        self.cells = cells
        texts, self.shape_of_cell = _distinct_shapes(cells.texts)
        self.currency = _currency_pattern(texts)
        self.shapes = [_examine(text, self.currency) for text in texts]

    def are_numbers(self) -> bool:
        """Whether the column holds numbers rather than labels. Raise if it has slips among them."""
        numbers = [shape.text for shape in self.shapes if shape.is_number]
        if not numbers or any(shape.is_code for shape in self.shapes):
            return False
        if len(numbers) == len(self.shapes):
            return any(re.search(r"\d", text) for text in numbers)  # "inf" alone is a word

        # A few whole numbers beside a word, as in 0, 1, 2, "3+", are labels, and so are codes.
        is_number = self._by_cell([shape.is_number for shape in self.shapes])
        numeric, others = self.cells.select(is_number), self.cells.select(~is_number)
        has_decimals = any(re.search("[.,]", text) for text in numbers)
        values = set(map(_bare, numeric.texts.unique()[:_SAMPLE_NUMBERS].to_pylist()))
        are_few = not has_decimals and len(values) <= _MOST_NUMBERS_AS_LABELS
        if len(others) > len(numeric) or are_few or are_codes_with_letters(numeric, others):
            return False
        cell, line = self.cells.first(~is_number)
        raise refusal(
            "Column {name!r} holds numbers, but also {cell} (line {line}). Mend it, treat it "
            "as missing with {option.missing}, or keep the column as text with {option.text}.",
            name=self.cells.name,
            cell=excerpt([cell]),
            line=line,
        )

    def is_doubtful(self) -> bool:
        """Whether the value of some cell depends on the decimal mark."""
        return any(shape.is_doubtful for shape in self.shapes)

    def proved_marks(self) -> set[str]:
        """The decimal marks that some cell proves to be in use, if all the cells are numbers."""
        marks = set()
        if all(shape.is_number for shape in self.shapes):
            if not all(shape.with_comma for shape in self.shapes):
                marks.add(".")
            if not all(shape.with_point for shape in self.shapes):
                marks.add(",")
        return marks

    def values(self, decimal: str | None) -> np.ndarray:
        """The numbers. `decimal` settles the cells that can be read both ways."""
        if decimal is None and self.is_doubtful():
            cell, line = self.cells.first(self._by_cell([s.is_doubtful for s in self.shapes]))
            raise refusal(
                "In column {name!r}, {cell!r} (line {line}) may hold a decimal mark or a thousands "
                "separator: give {option.decimal:.} or {option.decimal:,}.",
                name=self.cells.name,
                cell=cell,
                line=line,
            )
        marks = [
            "," if not shape.with_point or (shape.is_doubtful and decimal == ",") else "."
            for shape in self.shapes
        ]
        are_whole = not any(
            re.search(f"[{mark}eEiI%]", shape.text)
            for shape, mark in zip(self.shapes, marks, strict=True)
        )
        values = np.empty(len(self.cells), np.int64 if are_whole else np.float64)
        for mark in set(marks):
            has_mark = self._by_cell([other == mark for other in marks])
            texts = self._plain(self.cells.texts.filter(has_mark), mark)
            values[has_mark] = texts.cast(values.dtype.name).to_numpy()
        return self._with_percentages(values)

    def _by_cell(self, truths: list[bool]) -> np.ndarray:
        """From one truth for each shape, one for each cell."""
        return np.array(truths)[self.shape_of_cell]

    def _plain(self, texts: pyarrow.Array, decimal: str) -> pyarrow.Array:
        """Numbers with this decimal mark as Arrow reads them: digits, a minus and a point."""
        if self.currency:
            texts = pc.replace_substring_regex(texts, self.currency, r"\1\2")
        signs = set("".join(shape.text for shape in self.shapes))
        for sign in signs - set(f"01-eEinftyINFTY{decimal}"):
            texts = pc.replace_substring(texts, sign, "-" if sign in "−(" else "")
        return pc.replace_substring(texts, ",", ".") if decimal == "," else texts

    def _with_percentages(self, values: np.ndarray) -> np.ndarray:
        """Turn 75% into 0.75. Beside it, 0.3 is clear, but 30 is not."""
        is_percent = self._by_cell(["%" in shape.text for shape in self.shapes])
        if not is_percent.any():
            return values
        if (is_unclear := ~is_percent & (abs(values) > 1)).any():
            cell, line = self.cells.first(is_unclear)
            raise refusal(
                "In column {name!r}, {cell!r} (line {line}) has no percent sign, unlike other "
                "cells: write them all alike, or give {option.text}.",
                name=self.cells.name,
                cell=cell,
                line=line,
            )
        return np.where(is_percent, (values / 100).round(_PERCENT_DECIMALS), values)


def are_mostly_words(cells: TextColumn) -> bool:
    """Whether so few cells could be numbers that the column holds labels, whatever they are."""
    return len(cells) > 0 and matches(cells.texts, _MAY_BE_NUMBER).mean() < _FEW_NUMBERS


def _distinct_shapes(texts: pyarrow.LargeStringArray) -> tuple[list[str], np.ndarray]:
    """The shapes, and for each text the position of its shape. All words share one."""
    shapes = _shapes(texts).dictionary_encode()
    may_be_number = matches(shapes.dictionary, _MAY_BE_NUMBER)
    fewer = pc.if_else(may_be_number, shapes.dictionary, "word").dictionary_encode()
    return fewer.dictionary.to_pylist(), fewer.indices.to_numpy()[shapes.indices.to_numpy()]


def _shapes(texts: pyarrow.LargeStringArray) -> pyarrow.LargeStringArray:
    """The texts with 1 for each digit, except for a zero that starts a run of digits."""
    # Arrow keeps the bytes of all the texts end to end, with the position at which each starts.
    _gaps, start_buffer, byte_buffer = texts.buffers()
    starts = np.frombuffer(start_buffer, np.int64)[texts.offset :][: len(texts) + 1]
    characters = np.frombuffer(byte_buffer or b"", np.uint8)
    shapes = np.frombuffer(bytearray(characters).translate(_DIGITS_AS_ONES), np.uint8)
    follows_digit = np.append(False, shapes == ord("1"))
    follows_digit[starts] = False
    shapes[(characters == ord("0")) & ~follows_digit[:-1]] = ord("0")
    return texts.from_buffers(len(texts), pyarrow.py_buffer(starts), pyarrow.py_buffer(shapes))


def _currency_pattern(shapes: list[str]) -> str | None:
    """A pattern for the first currency that is named. Amounts in a second one remain words."""
    shapes = [shape for shape in shapes if any(map(str.isalpha, shape))]
    for name in _CURRENCIES:
        pattern = rf"^{name}[{SPACES}]+([-−(\d])|([\d)])[{SPACES}]+{name}$"
        if any(re.search(pattern, shape) for shape in shapes):
            return pattern
    return None


@functools.lru_cache(maxsize=10_000)
def _examine(shape: str, currency: str | None) -> Shape:
    text = re.sub(currency, r"\1\2", shape) if currency else shape
    bare = _bare(text)
    return Shape(
        text,
        with_point=bool(_WITH_POINT.fullmatch(bare)),
        with_comma=bool(_WITH_COMMA.fullmatch(bare)),
        is_doubtful=bool(_DOUBTFUL.fullmatch(bare)),
        is_code=bool(_CODE.fullmatch(bare)),
    )


def _bare(cell: str) -> str:
    """A number without its currency sign or percent sign, and with a plain minus for brackets."""
    cell = re.sub(f"[{SPACES}]+", " ", cell).replace("−", "-")
    cell = re.sub(r" ?[€$£] ?", "", cell)
    return re.sub(r"^\((.*)\)$", r"-\1", cell).removesuffix("%").strip()
