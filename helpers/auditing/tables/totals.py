"""Totals and notes, which would pass for rows of the table."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.tables.cells import quoted

_WORD = r"((sous|sub)[- ]?)?(totals?|totaux|sum|sommes?|averages?|avg|mean|moyennes?)"
_TOTAL = re.compile(rf"\W*({_WORD}(\W+\w+){{0,4}}|(\w+\W+){{1,2}}{_WORD})\W*", re.IGNORECASE)
# These are also names and labels, so they count only next to a total.
_STATISTIC = re.compile(
    r"(min|max|minimum|maximum|m[eé]diane?|count|nombre|nb|n|std|sd|variance|[eé]cart.type"
    r"|standard deviation|all|overall|ensemble)\b.{0,30}",
    re.IGNORECASE,
)


def refuse_totals(table: pd.DataFrame, *, skip_footer: int | None) -> None:
    """Raise if a table of text has such rows, unless `skip_footer` has settled the matter."""
    if skip_footer == 0:
        return
    footer = _footer(table) if skip_footer is None else {}
    first = table.iloc[: len(table) - len(footer), 0].str.lower()
    first = first[first.str.contains("total", regex=False)].str.strip()
    lone = first.isin(["total", "grand total", "total général"]) & ~first.duplicated(keep=False)
    if len(inner := first[lone | first.str.match(r"(sous|sub)[- ]?total\b")]):
        raise refusal(
            "These lines within the table look like totals: {index}. Delete them, or keep every "
            "row with {option.skip_footer:0}.",
            index=listing(inner.index),
        )
    if footer:
        raise refusal(
            "From line {line} on, the table seems to hold totals or notes: {footer}. Drop them "
            "with {option.skip_footer:{count}}, or keep them with {option.skip_footer:0}.",
            line=min(footer),
            footer=quoted(footer.values()),
            count=len(footer),
        )


def _footer(table: pd.DataFrame) -> dict[int, str]:
    """The line and the first cell of each of the last rows, as long as they do not seem data."""
    found, is_sure = {}, False
    for line in table.index[:-21:-1]:
        cells = table.loc[line].str.strip()
        cells = cells[cells != ""]
        name, first = cells.index[0], cells.iloc[0]
        is_lone = len(cells) == 1 and table.shape[1] > 1
        sure = (is_lone and len(first.split()) > 2) or bool(_TOTAL.fullmatch(first[:200]))
        sure = sure or (is_lone and _stands_apart(table.index, line))
        if not (sure or is_lone or _STATISTIC.fullmatch(first)):
            break
        if _recurs(table, name, first):  # a label, such as "average"
            break
        is_phrase = " " in first and not is_lone and len(cells) == table.shape[1] > 1
        if is_phrase and all(_recurs(table, *cell) for cell in cells.iloc[1:].items()):
            break  # a comment, such as "Total waste", in an ordinary row
        found[line], is_sure = first, is_sure or sure
    return dict(reversed(found.items())) if is_sure else {}


def _stands_apart(lines: pd.Index, line: int) -> bool:
    """Whether more empty lines come before this row than before the one above it."""
    gaps = np.diff(lines[: lines.get_loc(line) + 1][-3:])
    return len(gaps) == 2 and gaps[1] > gaps[0]


def _recurs(table: pd.DataFrame, name: Hashable, cell: str) -> bool:
    return (table[name].str.strip() == cell).sum() > 1
