"""Is one model better than another? Both are scored on the same resampled rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import (
    error_costs,
    finite_numbers,
    is_positive,
    reaches,
    same_rows,
    whole_number,
)
from helpers._core.language import refusal
from helpers.metrics.areas import AREAS, row_effects
from helpers.metrics.intervals import Measure, group_numbers, warn_if_few
from helpers.metrics.resampling import unit_bootstrap
from helpers.metrics.thresholds import cell_metrics

_MOST_COLUMNS = 2_000  # more than for one model, since two can differ by very little
_FEW_DIFFERING = 30


def compare_scores(
    y_true: ArrayLike,
    first: ArrayLike,
    second: ArrayLike,
    *,
    threshold: float | tuple[float, float] = 0.5,
    pos_label: Any = None,
    groups: ArrayLike | None = None,
    costs: Mapping[str, float] | None = None,
    n_resamples: int = 1000,
    random_state: int = 0,
) -> pd.DataFrame:
    """Like `metric_intervals`, for the second model's metrics minus the first's on the same rows.

    `value` is that difference, and `low` and `high` its 95% interval from a paired bootstrap. The
    columns `first` and `second` hold each model's own metrics. `threshold` can be a pair, one for
    each model. Where the two models decide otherwise on under 30 rows, a bootstrap is too sure of
    itself, so each end for a metric of decisions moves out by the effect of one more such row.

    Values are exact. Large samples take the two shortcuts of `metric_intervals`, and over 5,000
    rows are drawn in lots too. That matters much less than the seed does, except for the areas of
    two models that rank the rows almost identically, where it matters about as much.

    >>> y = [0, 0, 1, 1] * 10
    >>> table = compare_scores(y, [0.1, 0.6, 0.7, 0.9] * 10, [0.1, 0.2, 0.7, 0.9] * 10)
    >>> table.loc["accuracy", ["first", "second", "value"]].astype(float).tolist()
    [0.75, 1.0, 0.25]
    """
    positive = is_positive(y_true, pos_label)
    scorings = finite_numbers(first, "first"), finite_numbers(second, "second")
    same_rows(y_true=y_true, first=first, second=second)
    if positive.all() or not positive.any():
        raise refusal("y_true holds one class only, and a comparison needs two.")
    thresholds = threshold if isinstance(threshold, tuple | list) else (threshold, threshold)
    if len(thresholds) != 2:
        raise refusal("threshold must be one number, or one for each of the two models.")
    options = whole_number(n_resamples, "n_resamples", 2), random_state
    units, prices = group_numbers(groups, y_true), error_costs(costs)
    warn_if_few(positive)
    pairs = zip(scorings, thresholds, strict=True)
    a, b = (Measure(positive, *pair, prices, _MOST_COLUMNS) for pair in pairs)
    pooled = a.tally is not a.exact or b.tally is not b.exact
    lost = _lost_by_pooling(b) - _lost_by_pooling(a) if pooled else None

    def gains(x: NDArray, y: NDArray, restored: NDArray | float = 0) -> NDArray:
        found = b(*y) - a(*x)
        found[[name in AREAS for name in a.values]] += restored
        return found

    def ends(units: NDArray[np.integer] | None) -> NDArray:
        return unit_bootstrap([a.tally, b.tally], units, gains, *options, lost)

    own = pd.DataFrame({"first": a.values, "second": b.values})
    gain = own["second"] - own["first"]
    covered = np.vstack([gain, ends(None), *([] if units is None else ends(units))])
    method = "paired bootstrap" if units is None else "paired group bootstrap"
    low, high = np.fmin.reduce(covered), np.fmax.reduce(covered)
    n_differing = np.count_nonzero(np.not_equal(*map(reaches, scorings, thresholds)))
    if 0 < n_differing < _FEW_DIFFERING:
        step = _effect_of_one_decision(b, prices).reindex(gain.index, fill_value=0).to_numpy()
        low, high = low - step, high + step
    table = pd.DataFrame({"value": gain, "low": low, "high": high, "method": method, **own})
    return table.drop(index="positive_rate").rename_axis("metric")


def _effect_of_one_decision(measure: Measure, costs: dict[str, float] | None) -> pd.Series:
    """The most that each metric moves when one row's decision is reversed."""
    cells = np.array(measure.cells(*measure.tally.so_far))  # TP, FP, FN and TN
    flags = np.array([[1, 0, -1, 0], [0, 1, 0, -1]])  # one more positive, or negative, is flagged
    moved = cells + np.vstack([flags, -flags])
    after = pd.DataFrame(cell_metrics(*moved[(moved >= 0).all(axis=1)].T))
    effects = (after - pd.Series(measure.values)[after.columns]).abs().max().fillna(0)
    if costs:
        effects["cost"] = max(costs.values()) / cells.sum()
    return effects


def _lost_by_pooling(measure: Measure) -> NDArray:
    """The part of each row's effect on the two areas that its pool hides.

    It is tiny next to the spread of an area, but not next to the gap between two similar models.
    """
    exact, lost = measure.exact, np.empty((len(AREAS), len(measure.exact.scores)))
    for label in (0, 1):
        rows = np.flatnonzero(exact.positive == label)
        ranked = rows[exact.scores[rows].argsort()[::-1]]
        lost[:, ranked] = row_effects(exact, label) - row_effects(measure.tally, label)
    return lost
