"""A report is passed around, so what it shows of a column must never point to one person."""

import itertools
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers._core.language import _, local_number
from helpers._core.numbers import threshold_text
from helpers.auditing.inputs.columns import E_MAIL_ADDRESS
from helpers.metrics.segments import in_bands

LEAST_ROWS_SHOWN = 10  # that hold a label, for the report to name it or give figures for it
_MOST_NUMBERS = 24  # as in `segment_table`: more are put in bands
_N_BANDS = 5
# For labels that the user has not asked to see: one person may have many rows, but not so many.
LEAST_SHARE_UNASKED = 0.02


class Anonymous(NamedTuple):
    """The part that each row belongs to, numbered from 0, and whether some labels were pooled."""

    parts: pd.Series
    has_pooled: bool


def anonymous_parts(column: pd.Series, most: int = 99, least_share: float = 0) -> Anonymous:
    """Put a column's values into categories that each hold ten rows or more.

    Rarer labels are pooled. So are e-mail addresses, labels under `least_share` of the rows, and
    those past the `most` commonest. If even the pool is too small, its rows get no part.
    """
    column = column.reset_index(drop=True).infer_objects()
    if column.dtype.kind == "m":
        column = column / pd.Timedelta(days=1)
    if column.dtype.kind in "iuf" and not _are_few_labels(column, most):
        column = _round_bands(column.astype(float)).rename(column.name)
    parts = pd.Series(in_bands(column, most=len(column)), name=column.name)
    counts = parts.value_counts()
    others = _("(others)")
    rare = ~parts.isin(labels_to_show(counts, least_share)[:most])
    if rare.sum() < LEAST_ROWS_SHOWN:
        parts = parts.mask(rare)
    else:
        parts = parts.cat.set_categories(parts.cat.categories.union([others], sort=False))
        parts = parts.mask(rare, others)
    return Anonymous(parts.cat.remove_unused_categories(), bool(rare.any()))


def labels_to_show(counts: pd.Series, least_share: float) -> pd.Index:
    """Of labels with their numbers of rows, those that a report may name."""
    common = counts.index[counts >= max(LEAST_ROWS_SHOWN, least_share * counts.sum())]
    return common[~common.astype(str).str.fullmatch(E_MAIL_ADDRESS)]


def _are_few_labels(numbers: pd.Series, most: int) -> bool:
    """Whether numbers take so few values that most of those can be shown one by one."""
    counts = numbers.value_counts()
    shown = counts[counts >= LEAST_ROWS_SHOWN].sum()
    return len(counts) <= min(most, _MOST_NUMBERS) and shown >= counts.sum() / 2


def _round_bands(numbers: pd.Series) -> pd.Series:
    """Bands of about equal size. Their edges are round, and the first and last are open-ended."""
    finite = numbers[np.isfinite(numbers)]
    n_bands = min(_N_BANDS, len(finite) // (2 * LEAST_ROWS_SHOWN))
    if n_bands < 2 or finite.nunique() < 2:
        return pd.Series(_("(others)"), numbers.index).where(numbers.notna())
    exact = np.unique(finite.quantile(np.arange(1, n_bands) / n_bands, interpolation="lower"))
    # A band holds its upper edge, so that a common lowest value, such as 0, gets its own.
    spread = np.diff(exact).min() if len(exact) > 1 else finite.std()
    n_decimals = -int(np.floor(np.log10(spread / 3)))  # so that rounding keeps the edges apart
    edges = np.unique(exact.round(n_decimals))
    texts = [threshold_text(edge) for edge in edges]
    if len(set(texts)) < len(texts):
        texts = [local_number(f"{edge:,.15g}") for edge in edges]
    names = [_("up to {high}", high=texts[0])]
    for low, high in itertools.pairwise(texts):
        names.append(_("over {low}, up to {high}", low=low, high=high))
    names.append(_("over {low}", low=texts[-1]))
    codes = np.where(numbers.isna(), -1, edges.searchsorted(numbers))
    return pd.Series(pd.Categorical.from_codes(codes, names), numbers.index)
