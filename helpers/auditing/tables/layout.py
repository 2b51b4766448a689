"""Find the table among titles, empty rows and notes."""

import csv
import itertools
import re
import unicodedata
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from helpers._core.checks import listing
from helpers._core.language import _, refusal
from helpers.auditing.tables.arrays import TEXT, arrow, in_memory, matches
from helpers.auditing.tables.cells import LITERAL, SPACE, Row, quoted, spelled
from helpers.auditing.tables.header import Header, header_position, is_units
from helpers.auditing.tables.limits import refuse_beyond
from helpers.auditing.tables.totals import refuse_totals


def text_table(rows: pd.Series, sep: str, asked: SimpleNamespace) -> tuple[pd.DataFrame, list[str]]:
    """From lines of CSV, the cells under the header, as text, and sentences on what was skipped."""
    header, no_header, skip_footer = asked.header, asked.no_header, asked.skip_footer
    blank = rows.index[is_blank := _are_blank(rows, sep)]
    rows = (rows[~is_blank] if len(blank) else rows).iloc[: -skip_footer if skip_footer else None]
    first = rows.index.searchsorted(header or 0)
    if not (start := _split(rows.iloc[first : first + 100], sep)):
        raise refusal("It has no line {n}.", n=header) if header else refusal("It is empty.")
    if no_header:
        start.insert(0, (start[0][0], [""] * len(start[0][1])))
    is_guess = header is None and not no_header
    position = header_position(start) if is_guess else 0
    above, rows = rows.index[: first + position], rows.iloc[first + position :]
    (line, titles), below = start[position], start[position + 1 :]
    # Cells beyond the last title are a column only where the header's line leaves room for them.
    width = max((i for i, title in enumerate(titles, 1) if title.strip()), default=len(titles))
    refuse_beyond(n_rows=len(rows) - (not no_header), n_columns=width)
    names = [
        unicodedata.normalize("NFC", " ".join(title.removesuffix(LITERAL).split())) or f"column {i}"
        for i, title in enumerate(titles, 1)
    ]
    units = [below[0][0]] if below and not no_header and is_units(below[0], below[1:]) else []
    top = Header(start[position], below[len(units) :])
    if is_guess:
        top.refuse_doubt(lambda i: asked.keep(names[i]))
    rows = rows.drop(units)

    step = 2500 + 50_000 // len(titles)
    batches = (rows.iloc[at : at + step] for at in range(0, len(rows), step))
    parsed = pyarrow.concat_tables(_parsed(part, sep, width, len(titles), line) for part in batches)
    table = parsed.to_pandas(types_mapper=pd.ArrowDtype).set_axis(rows.index)
    copies = []
    if top.is_certain or is_guess:  # a copy of the header is left out only where it cannot be data
        alike = table.iloc[:, titles.index(longest := max(titles, key=len))] == longest
        copies = [n for n, cells in _split(rows[alike], sep)[1:] if cells == titles]
    if copies and not top.is_certain:
        raise top.comes_again(copies)
    table = (table.drop(copies) if copies else table).iloc[int(not no_header) :]
    if table.empty:
        raise refusal("It has a header (line {header}) but no rows.", header=line)
    used = [i for i, t in enumerate(titles) if t.strip() or table[f"{i}"].str.strip().ne("").any()]
    refuse_totals(table := table.iloc[:, used], skip_footer=skip_footer)
    table.columns = [names[i] for i in used]
    table = table.loc[:, ~table.columns.duplicated() | [asked.keep(name) for name in table]]
    if len(repeated := table.columns[table.columns.duplicated()].unique()):
        raise refusal(
            "The header (line {line}) repeats {repeated}: rename, or give {option.header}.",
            line=line,
            repeated=listing(repeated),
        )
    empty = blank[(line < blank) & (blank < table.index[-1])]
    notes = [
        _("These lines were skipped because they are above the table: {n}.", n=listing(above)),
        _("These lines were skipped because they repeat the header: {n}.", n=listing(copies)),
        _("These lines were skipped because they are empty: {n}.", n=listing(empty)),
        _("Line {n} was skipped because it holds units.", n=listing(units)),
    ]
    return table, list(itertools.compress(notes, map(len, (above, copies, empty, units))))


def _are_blank(rows: pd.Series, sep: str) -> np.ndarray:
    offsets, data = in_memory(texts := arrow(rows).combine_chunks())
    firsts = data[offsets[:-1]]
    found = (firsts.view(np.int8) <= ord('"')) | (firsts == ord(sep))  # negative beyond ASCII
    blank = '^([{0}{1}]|"[{0}]*"[{1}\r\n])*$'.format(SPACE, re.escape(sep))
    found[found] = matches(texts.filter(found), blank)
    return found


def _split(rows: pd.Series, sep: str) -> list[Row]:
    return list(zip(rows.index.tolist(), csv.reader(rows.tolist(), delimiter=sep), strict=True))


def _parsed(rows: pd.Series, sep: str, least: int, most: int, header: int) -> pyarrow.Table:
    """Rows as columns of text. They are examined one by one only if they differ in length."""
    types = dict.fromkeys(map(str, range(most)), TEXT)

    def parse(data: bytes | np.ndarray) -> pyarrow.Table:
        whole = ReadOptions(use_threads=False, block_size=len(data), column_names=list(types))
        style = ParseOptions(delimiter=sep, newlines_in_values=True)
        return read_csv(pyarrow.py_buffer(data), whole, style, ConvertOptions(column_types=types))

    try:
        return parse(in_memory(arrow(rows).chunk(0))[1])
    except pyarrow.ArrowInvalid:
        fitted = []
    for line, cells in _split(rows, sep):
        if len(cells) < least or "".join(cells[most:]).strip():
            raise refusal(
                "The rows differ in their number of cells. Line {line} has {count} ({cells}), and "
                "line {header} has {least}. Mend that line, or give {option.sep} or "
                "{option.header}. Drop notes under the table with {option.skip_footer}.",
                line=line,
                count=len(cells),
                cells=quoted(cells),
                header=header,
                least=least,
            )
        fitted.append(spelled((cells + [""] * most)[:most], sep))
    return parse("".join(fitted).encode())
