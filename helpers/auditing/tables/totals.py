"""Find rows of totals and notes by their words, before they pass for rows of the table."""

import re

import numpy as np

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.tables.cells import SPACES, excerpt
from helpers.auditing.tables.text_column import TextColumn, matches

_WORD = r"((sous|sub)[- ]?)?(totals?|totaux|sum|sommes?|averages?|avg|mean|moyennes?)"
# Such a word with a few others after it or before it, as in "Total clients" and "Grand total".
_TOTAL = re.compile(rf"\W*({_WORD}(\W+\w+){{0,4}}|(\w+\W+){{1,2}}{_WORD})\W*", re.IGNORECASE)
# These are also names and labels, so they count only next to a total.
_STATISTIC = re.compile(
    r"(min|max|minimum|maximum|m[eé]diane?|count|nombre|nb|n|std|sd|variance|[eé]cart.type"
    r"|standard deviation|all|overall|ensemble)\b.{0,30}",
    re.IGNORECASE,
)
_LONGEST_LABEL = 200
_MOST_FOOTER_ROWS = 20
_LEAST_WORDS_IN_NOTE = 3


def refuse_totals(columns: list[TextColumn], *, skip_footer: int | None) -> None:
    """Raise if a table of text has such rows, unless `skip_footer` has settled the matter."""
    if skip_footer == 0:
        return
    footer = _footer(columns) if skip_footer is None else {}
    first_column = columns[0].select(slice(len(columns[0]) - len(footer)))
    if len(within := _lines_of_subtotals(first_column)):
        raise refusal(
            "These lines within the table look like totals: {index}. Delete them, or keep every "
            "row with {option.skip_footer:0}.",
            index=listing(within),
        )
    if footer:
        raise refusal(
            "From line {line} on, the table seems to hold totals or notes: {footer}. Drop them "
            "with {option.skip_footer:{count}}, or keep them with {option.skip_footer:0}.",
            line=min(footer),
            footer=excerpt(footer.values()),
            count=len(footer),
        )


def _lines_of_subtotals(column: TextColumn) -> list[int]:
    """The lines that start with "Subtotal", or with a "Total" that is no repeated label."""
    candidates = column.select(matches(column.texts, rf"^[{SPACES}]*(?i:total|grand|sous|sub)"))
    if not len(candidates):
        return []
    labels = candidates.trimmed().series().str.lower()
    is_total = labels.isin(["total", "grand total", "total général"])
    is_subtotal = labels.str.match(r"(sous|sub)[- ]?total\b")
    return labels.index[is_subtotal | (is_total & ~labels.duplicated(keep=False))].tolist()


def _footer(columns: list[TextColumn]) -> dict[int, str]:
    """The line and the first cell of each of the last rows, as long as they do not seem data."""
    lines = columns[0].lines
    found = {}
    is_sure = False
    for position in reversed(range(len(lines))[-_MOST_FOOTER_ROWS:]):
        cells = [(column, column.texts[position].as_py().strip()) for column in columns]
        (label_column, label), *others = [(column, cell) for column, cell in cells if cell]
        is_lone = not others and len(columns) > 1
        is_note = is_lone and (
            len(label.split()) >= _LEAST_WORDS_IN_NOTE or _stands_apart(lines, position)
        )
        is_total = _TOTAL.fullmatch(label[:_LONGEST_LABEL]) is not None
        if not (is_total or is_lone or _STATISTIC.fullmatch(label)):
            break
        if _recurs(label_column, label):  # a class, such as "average"
            break
        is_full = bool(others) and len(others) == len(columns) - 1
        if " " in label and is_full and all(_recurs(column, cell) for column, cell in others):
            break  # a comment, such as "Total waste", in an ordinary row
        found[int(lines[position])] = label
        is_sure = is_sure or is_total or is_note
    return dict(sorted(found.items())) if is_sure else {}


def _stands_apart(lines: np.ndarray, position: int) -> bool:
    """Whether more empty lines come before this row than before the one above it."""
    if position < 2:
        return False
    return bool(lines[position] - lines[position - 1] > lines[position - 1] - lines[position - 2])


def _recurs(column: TextColumn, cell: str) -> bool:
    return bool(np.count_nonzero(column.trimmed().is_in([cell])) > 1)
