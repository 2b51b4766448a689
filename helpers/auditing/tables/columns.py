"""Turn each column of text into numbers, dates, booleans or tidy labels."""

import functools
from collections.abc import Collection
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute as pc
from pandas.api.types import is_string_dtype

from helpers.auditing.tables.arrays import TEXT, arrow, in_memory, matches, native, series
from helpers.auditing.tables.cells import (
    BOOLEANS,
    LITERAL,
    MISSING,
    MISSING_NUMBER,
    MISSING_WORDS,
    SPACE,
)
from helpers.auditing.tables.codes import are_codes_with_zeros
from helpers.auditing.tables.dates import as_dates
from helpers.auditing.tables.numbered_dates import stated_dates
from helpers.auditing.tables.numbers import Numerals
from helpers.auditing.tables.spellings import fold, spelling_groups


def typed_table(table: pd.DataFrame, asked: SimpleNamespace, one_convention: bool) -> pd.DataFrame:
    """Convert the text columns. With `one_convention`, one column's decimals settle another's."""
    columns, missing, keep = dict(table.items()), asked.missing, asked.keep
    written = [n for n, c in columns.items() if is_string_dtype(c.dtype) and n not in asked.text]

    def is_verbatim(name: str) -> bool:
        return asked.verbatim(name) and name not in asked.dates

    def holds_numbers(name: str, texts: _Texts) -> bool:
        if not texts.numerals.are_numbers(texts.counts):
            return False
        cells = columns[name].str.strip()
        cells = cells[cells.isin(texts.numerals.cells)] if len(texts.present) < 1000 else cells
        return asked.decimal == "." or not are_codes_with_zeros(cells)

    read = {
        n: _Texts(columns[n], missing, asked.has_nulls)
        for n in written
        if keep(n) and not is_verbatim(n)
    }
    numerals = {n: t.numerals for n, t in read.items() if holds_numbers(n, t)}

    @functools.cache
    def file_marks() -> set[str]:
        """The decimal marks in use. Columns that are not converted may tell, if no other does."""
        others = (_Texts(columns[name], missing).numerals for name in written if name not in read)
        marks = {mark for found in numerals.values() for mark in found.marks()}
        return marks or {mark for found in others for mark in found.marks()}

    result, merged = {}, {}
    for name, column in columns.items():
        lines, codes = read[name].places if name in read else (table.index, slice(None))
        if not keep(name) or (name in read and read[name].present.empty):
            values = pd.Series(dtype=float)
        elif is_verbatim(name) or (name in asked.text and column.dtype.kind not in "Mb"):
            values = _without(native(column), missing).dropna().astype("str")
            values = values.str.removesuffix(LITERAL)
            values = values[~values.str.strip().isin(["", *missing])]
        elif name not in read:
            values = _without(column, missing)
        elif found := numerals.get(name):
            mark = asked.decimal
            if mark is None and one_convention and found.doubtful.any():
                proved = found.marks() or file_marks()
                mark = next(iter(proved)) if len(proved) == 1 else None
            values = _without(found.values(mark), missing)
        elif (values := as_dates(native(read[name].numerals.cells), asked.date_order)) is None:
            values, merged[name] = _labels(native(read[name].present), read[name].counts)
        if values.dtype == np.int64 and len(values) < len(lines) and values.abs().max() > 2**53:
            values = values.astype("Int64")
        if name in asked.dates:
            values = stated_dates(values.rename(name))
        result[name] = values.reindex(lines).array[codes]
    typed = pd.DataFrame(result)
    typed.attrs["merged"] = {name: groups for name, groups in merged.items() if groups}
    return typed


class _Texts:
    """A column's texts, tidied. One that is often repeated stands only on its first line."""

    def __init__(
        self, column: pd.Series, missing: Collection[str], has_nulls: bool = False
    ) -> None:
        texts, lines = arrow(column).fill_null(""), column.index
        codes, sample = slice(None), texts[: len(lines) // 50]
        counts: np.ndarray | int = 1
        if len(sample.unique()) <= len(sample) / 2:  # otherwise, looking for repeats does not pay
            found = texts.dictionary_encode().combine_chunks()
            texts, codes = pyarrow.chunked_array([found.dictionary]), found.indices.to_numpy()
            each = np.arange(len(texts), dtype=np.int32)
            lines = lines[np.maximum.accumulate(codes).searchsorted(each)]
            counts = np.bincount(codes)
        # Row i has the text of line `lines[codes][i]`, which stands for `counts[line]` rows.
        self.places, self.counts = (lines, codes), pd.Series(counts, lines)
        # Signed, the bytes beyond ASCII come before the space too.
        if any(in_memory(part)[1].view(np.int8).min(initial=33) < 33 for part in texts.chunks):
            texts = pc.utf8_trim(pc.replace_substring_regex(texts, rf"[{SPACE}\x00]+", " "), " ")
        cells = series(texts, lines, column.name)
        literals = MISSING_WORDS if has_nulls else {word + LITERAL for word in MISSING_WORDS}
        gaps = {*(MISSING - literals), *missing, *(word + LITERAL for word in missing)}
        self.present = labels = _other_than(cells, gaps)
        are_codes = labels is not cells and matches(arrow(labels), "^[A-Z]{2}$").all()
        if are_codes and "NA" not in missing and labels.nunique() > 2:  # NA is one, like FR and ZA
            self.present = _other_than(cells, gaps - {"NA"})
        self.numerals = Numerals(_other_than(self.present, MISSING_NUMBER | literals))


def _other_than(cells: pd.Series, texts: Collection[str]) -> pd.Series:
    found = np.asarray(pc.is_in(arrow(cells), pyarrow.array(texts, TEXT)))
    return cells[~found] if found.any() else cells


def _without(values: pd.Series, missing: Collection[str]) -> pd.Series:
    """Leave out the numbers or times that `missing` spells: "-999" is also -999.0."""
    if not missing or values.dtype.kind not in "iufM":
        return values
    marks = pd.Series(list(missing), dtype="str")
    if values.dtype.kind == "M":
        times = pd.to_datetime(marks, format="ISO8601", errors="coerce", utc=True)
        return values[~values.isin(times.dt.tz_localize(None))]
    marks = marks[~marks.str.fullmatch(r"0\d+|-?[1-9]\d{0,2},\d{3}")]  # a code, or unclear
    numbers = pd.to_numeric(marks.str.replace(",", "."), errors="coerce").dropna()
    numbers = numbers.astype(values.dtype) if values.dtype.kind == "f" else numbers
    return values[~values.isin(numbers)]


def _labels(cells: pd.Series, counts: pd.Series) -> tuple[pd.Series, list[list[str]]]:
    """Each label in its commonest spelling, and those merged. Free text and ids keep their case."""
    texts, counts = arrow(cells), counts.reindex(cells.index)
    # Ids are slow to count, and have nothing to merge if they all have the same case.
    are_ids = len(texts[:999].unique()) > 500 and pc.all(pc.string_is_ascii(texts)).as_py()
    cased = (texts.equals(case(texts)) for case in (pc.ascii_upper, pc.ascii_lower, pc.ascii_title))
    if (are_ids and any(cased)) or len(texts.unique()) > max(50, counts.sum() / 2):
        return cells.str.removesuffix(LITERAL), []
    labels = cells.str.normalize("NFC").str.removesuffix(LITERAL)
    answers = labels[~labels.isin(MISSING_WORDS)].map(fold)
    if len(answers) and answers.isin(BOOLEANS).all():
        return answers.map(BOOLEANS), []
    groups = spelling_groups(counts.groupby(labels, sort=False).sum().to_dict(), str(cells.name))
    return labels.replace({other: group[0] for group in groups for other in group[1:]}), groups
