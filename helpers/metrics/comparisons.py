"""Is one model better than another? Both are scored on the same resampled rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import error_costs, finite_numbers, is_positive, same_rows, whole_number
from helpers._core.language import refusal
from helpers.metrics.intervals import Measure, group_numbers, warn_if_few
from helpers.metrics.resampling import unit_bootstrap

_MOST_COLUMNS = 1_500  # more than for one model, since two can differ by very little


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
    each model. Where the two models differ on only a handful of rows, the interval is too narrow.
    Over 5,000 rows or groups are drawn in 5,000 random lots, which matters less than the seed does.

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

    def ends(units: NDArray[np.integer] | None) -> NDArray:
        return unit_bootstrap([a.tally, b.tally], units, lambda x, y: b(*y) - a(*x), *options)

    own = pd.DataFrame({"first": a.values, "second": b.values})
    gain = own["second"] - own["first"]
    covered = np.vstack([gain, ends(None), *([] if units is None else ends(units))])
    method = "paired bootstrap" if units is None else "paired group bootstrap"
    low, high = np.fmin.reduce(covered), np.fmax.reduce(covered)
    table = pd.DataFrame({"value": gain, "low": low, "high": high, "method": method, **own})
    return table.drop(index="positive_rate").rename_axis("metric")
