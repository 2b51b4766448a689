"""Whether there are enough rows and groups for an interval, and for the plain bootstrap."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import FewRowsWarning, one_column, same_rows, warn
from helpers._core.language import _, refusal
from helpers.metrics.histogram import Confusion, ScoreHistogram

LEAST_GROUPS = 5  # with three, a "95%" interval holds the truth only about 80% of the time
_TOO_FEW_GROUPS = 10  # under this, warn
_TOO_FEW_ROWS = 10  # in a class, likewise
_ENOUGH_ROWS = 50  # in each class, for the plain bootstrap
_ENOUGH_CASES = 5  # of each outcome, likewise


def group_numbers(groups: ArrayLike | None, y_true: ArrayLike) -> NDArray[np.integer] | None:
    """Each row's group, numbered from 0. Too few groups get a warning, or are refused."""
    if groups is None:
        return None
    if isinstance(groups, str):
        raise refusal("groups must hold each row's group, such as X[{name!r}].", name=groups)
    numbers, names = pd.factorize(one_column(groups, "groups"))
    same_rows(y_true=y_true, groups=groups)
    if len(names) < LEAST_GROUPS:
        raise refusal(
            "An interval needs {least} groups or more, and these rows have {n}. To compare so few "
            "groups, take them as segments.",
            least=LEAST_GROUPS,
            n=len(names),
        )
    if len(names) < _TOO_FEW_GROUPS:
        text = _(
            "There are only {n} groups, so the intervals are only a rough guide.", n=len(names)
        )
        warn(FewRowsWarning(text))
    return numbers


def warn_if_few(positive: NDArray[np.bool_]) -> None:
    """Warn if a class has too few rows for an interval."""
    negatives, positives = np.bincount(positive, minlength=2)
    if 0 < min(negatives, positives) < _TOO_FEW_ROWS:
        message = _(
            "A class has fewer than {too_few_rows} rows (positives: {positives:,}; negatives: "
            "{negatives:,}). The intervals are only a rough guide: get more rows of that class.",
            too_few_rows=_TOO_FEW_ROWS,
            positives=positives,
            negatives=negatives,
        )
        warn(FewRowsWarning(message))


def cells_need_padding(cells: Confusion) -> bool:
    """Whether a confusion matrix rests on too few cases for the plain bootstrap."""
    smaller_class = min(cells.tp + cells.fn, cells.tn + cells.fp)
    return bool(smaller_class < _ENOUGH_ROWS or min(cells) < _ENOUGH_CASES)


def area_needs_padding(histogram: ScoreHistogram, area: float) -> bool:
    """Whether the area under a curve rests on too few cases for the plain bootstrap."""
    smaller_class = histogram.counts.sum(axis=1).min()
    rarer_outcome = smaller_class * min(area, 1 - area)  # rows that are ranked rightly, or wrongly
    all_tied = histogram.n_bins == 1
    return bool(all_tied or smaller_class < _ENOUGH_ROWS or rarer_outcome < _ENOUGH_CASES)
