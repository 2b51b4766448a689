"""Numbers as people write them: 1 234,5 and 1,234.5, 75 %, (3.25), 40 €, 40 EUR."""

import functools
import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute as pc

from helpers._core.language import refusal
from helpers.auditing.tables.arrays import TEXT, arrow, in_memory, matches
from helpers.auditing.tables.cells import quoted
from helpers.auditing.tables.codes import are_codes_with_letters


def _pattern(mark: str, other: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}(([ '’]\d{{3}})+|([{other}]\d{{3}})+))"
    return rf"[-+]?(({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?|(?i:inf|infinity))"


_FORMS = {
    "point": _pattern(".", ","),
    "comma": _pattern(",", "."),
    "doubtful": r"[-+]?[1-9]\d{0,2}[.,]\d{3}",  # a thousand and more, or one and a bit
    "code": r"0\d+([.,]\d+)?|-?\d{19,}",  # as a number, it would lose leading zeros or digits
}
_WORD = r"[:/]|[^\PLeinftyEINFTY]"  # no number has these
_CURRENCIES = ["(?i:euros?|eur)", "USD", "GBP", "CHF", "CAD"]


class Numerals:
    """What can be read as a number among tidy cells. Those of one shape are examined only once."""

    def __init__(self, cells: pd.Series) -> None:
        self.cells, self.texts = cells, (texts := _without_currency(arrow(cells)))
        if matches(texts[:100], _WORD).any():  # give all words one shape
            texts = pc.if_else(matches(texts, _WORD), "x", texts)
        shapes = pyarrow.chunked_array(map(_shapes, texts.chunks), TEXT)
        shapes = shapes.dictionary_encode().combine_chunks()
        self.shape, self.shapes = shapes.indices.to_numpy(), np.asarray(shapes.dictionary)
        forms = np.array([_forms(shape) for shape in self.shapes], bool).reshape(-1, len(_FORMS))
        self.point, self.comma, self.doubtful, self.code = forms.T
        self.valid = self.point | self.comma

    def marks(self) -> set[str]:
        """The decimal marks that some cell proves to be in use, if all are numbers."""
        proofs = {".": ~self.comma, ",": ~self.point}
        return {mark for mark, proof in proofs.items() if proof.any() and self.valid.all()}

    def are_numbers(self, counts: pd.Series) -> bool:
        """Whether they are numbers rather than labels. Each cell stands for `counts` rows."""
        if self.code.any() or not self.valid.any():
            return False
        if self.valid.all():
            return bool(re.search("[01]", "".join(self.shapes)))  # "inf" alone is a word
        # A few whole numbers beside a word, as in 0, 1, 2, "3+", are labels. Other mixes are slips.
        valid = self.valid[self.shape]
        if np.average(valid, weights=counts[self.cells.index]) >= 0.5 and (
            re.search("[.,]", "".join(self.shapes[self.valid]))
            or len(set(map(_bare, self.cells[valid].unique()[:999]))) > 10
        ):
            if are_codes_with_letters(self.cells[valid], self.cells[~valid]):
                return False
            raise refusal(
                "Column {name!r} holds numbers, but also {cell} (line {line}). Mend it, treat it "
                "as missing with {option.missing}, or keep the column as text with {option.text}.",
                **self._first(~valid) | {"cell": quoted(self.cells[~valid].iloc[:1])},
            )
        return False

    def values(self, decimal: str | None) -> pd.Series:
        """The numbers. `decimal` settles the cells that can be read both ways."""
        if decimal is None and self.doubtful.any():
            raise refusal(
                "In column {name!r}, {cell!r} (line {line}) may hold a decimal mark or a thousands "
                "separator: give {option.decimal:.} or {option.decimal:,}.",
                **self._first(self.doubtful[self.shape]),
            )
        by_comma = self.comma & (~self.point | (self.doubtful & (decimal == ",")))
        english, french = "".join(self.shapes[~by_comma]), "".join(self.shapes[by_comma])
        text = _plain(self.texts, english, ".")
        if french:
            text = pc.if_else(by_comma[self.shape], _plain(self.texts, french, ","), text)
        is_whole = not (re.search("[.eEiI%]", english) or re.search("[,eE%]", french))
        values = text.cast("int64" if is_whole else "float64").to_numpy()
        if "%" in english + french:
            percent = np.array(["%" in shape for shape in self.shapes])[self.shape]
            if (plain := ~percent & (abs(values) > 1)).any():
                raise refusal(
                    "In column {name!r}, {cell!r} (line {line}) has no percent sign, unlike other "
                    "cells: write them all alike, or give {option.text}.",
                    **self._first(plain),
                )
            values = np.where(percent, (values / 100).round(15), values)
        return pd.Series(values, self.cells.index, copy=False)

    def _first(self, among: np.ndarray) -> dict[str, Any]:
        line = self.cells.index[among.argmax()]
        return {"name": self.cells.name, "cell": self.cells[line], "line": line}


def _without_currency(texts: pyarrow.ChunkedArray) -> pyarrow.ChunkedArray:
    """Amounts without the name of their currency. Those in a second currency remain words."""
    for name in _CURRENCIES:
        if matches(texts[:100], amount := rf"^{name} ([-−(\d])|([\d)]) {name}$").any():
            return pc.replace_substring_regex(texts, amount, r"\1\2")
    return texts


def _shapes(texts: pyarrow.LargeStringArray) -> pyarrow.LargeStringArray:
    """The texts with 1 for each digit but a leading zero: 0.25 and 0.79 are both 0.11."""
    offsets, data = in_memory(texts)
    is_digit = data - ord("0") < 10
    follows_digit = np.append(False, is_digit)
    follows_digit[offsets] = False
    is_digit &= follows_digit[:-1] | (data != ord("0"))
    shapes = data - is_digit * (data - ord("1"))
    return texts.from_buffers(len(texts), pyarrow.py_buffer(offsets), pyarrow.py_buffer(shapes))


def _bare(cell: str) -> str:
    cell = re.sub(r" ?[€$£] ?", "", cell.replace("−", "-"))
    return re.sub(r"^\((.*)\)$", r"-\1", cell).removesuffix("%").strip()


@functools.lru_cache(maxsize=10_000)
def _forms(shape: str) -> list[bool]:
    return [bool(re.fullmatch(form, _bare(shape), re.ASCII)) for form in _FORMS.values()]


def _plain(numbers: pyarrow.Array, signs: str, decimal: str) -> pyarrow.Array:
    """Valid numbers as Arrow reads them. `signs` has the characters that occur in them."""
    for sign in sorted(set(signs) - set("01-eEinftyINFTY"), key=lambda sign: sign == decimal):
        if (plain := {"−": "-", "(": "-", decimal: "."}.get(sign, "")) != sign:
            numbers = pc.replace_substring(numbers, sign, plain)
    return numbers
