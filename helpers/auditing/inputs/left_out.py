"""Rows that cannot be judged because a cell is blank, and what they have in common."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from helpers.auditing.inputs.anonymous import LEAST_ROWS_SHOWN, anonymous_parts
from helpers.auditing.inputs.columns import MOST_COLUMNS, plain

_MOST_ROWS = 200_000
_MOST_LABELS = 1_000
# Blanks gather in a part if they are this common there, at these odds against the rest, and if
# luck would hardly ever do that.
_LEAST_SHARE_BLANK = 0.1
_LEAST_ODDS_RATIO = 3
_MOST_P_VALUE = 1e-6


@dataclass(frozen=True)
class LeftOut:
    """The rows that are blank in a `column` which the audit needs.

    If they gather in some labels of another column, `gathered_in` names it, and `parts` gives each
    such label's share of blanks, the largest first.
    """

    column: Any
    is_target: bool
    count: int
    share: float
    gathered_in: Any = None
    parts: dict[Any, float] = field(default_factory=dict)


def blank_rows(table: pd.DataFrame, target: Any, needed: list[Any]) -> dict[Any, pd.Series]:
    """For the target and each needed column, which rows lack it, among those that could have it."""
    labelled = table[target].notna()
    blanks = {name: table[name].isna()[labelled] for name in needed}
    if not labelled.all():  # a row that is wholly empty is not a row of data
        blanks[target] = ~labelled[table.notna().any(axis="columns")]
    return {name: blank for name, blank in blanks.items() if blank.any()}


def describe(blank: pd.Series, table: pd.DataFrame, column: Any, is_target: bool) -> LeftOut:
    """Count the blanks, and find the column of the table that tells best where they are."""
    best = LeftOut(column, is_target, count=int(blank.sum()), share=float(blank.mean()))
    if blank.sum() < LEAST_ROWS_SHOWN:
        return best
    if len(blank) > _MOST_ROWS:
        blank = blank.sample(_MOST_ROWS, random_state=0)
    others = [name for name in table if name != column][:MOST_COLUMNS]
    best_fit = 0.0
    for name, cells in plain(table.loc[blank.index, others]).items():
        parts = _mostly_blank(blank.to_numpy(), anonymous_parts(cells, _MOST_LABELS).parts)
        # The share of the blanks that lie in those parts, times the share of them that is blank.
        fit = parts["blanks"].sum() ** 2 / max(1, parts["rows"].sum()) / blank.sum()
        if fit > best_fit:
            shares = (parts["blanks"] / parts["rows"]).sort_values(ascending=False)
            best = replace(best, gathered_in=name, parts=shares.to_dict())
            best_fit = fit
    return best


def _mostly_blank(blank: np.ndarray, parts: pd.Series) -> pd.DataFrame:
    """The `rows` and `blanks` of each part that is blank far more often than the rest."""
    counts = pd.Series(blank).groupby(parts, observed=True).agg(rows="size", blanks="sum")
    share = counts["blanks"] / counts["rows"]
    elsewhere = (blank.sum() - counts["blanks"]) / (len(blank) - counts["rows"])
    higher_odds = share * (1 - elsewhere) >= _LEAST_ODDS_RATIO * elsewhere * (1 - share)
    counts = counts[(share >= _LEAST_SHARE_BLANK) & higher_odds]
    p_values = hypergeom.sf(counts["blanks"] - 1, len(blank), blank.sum(), counts["rows"])
    return counts[p_values < _MOST_P_VALUE]
