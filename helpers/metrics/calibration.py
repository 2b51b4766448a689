"""Do the scores mean what they say? Predicted against observed rates, bin by bin."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import listing, probabilities, scored_rows, whole_number
from helpers._core.language import refusal
from helpers.metrics.intervals import group_numbers, wilson_interval
from helpers.metrics.resampling import Tally, unit_bootstrap

_STRATEGIES = ["uniform", "quantile"]
_N_RESAMPLES = 1000


def calibration_table(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    n_bins: int = 10,
    strategy: str = "uniform",
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """One row per non-empty bin of scores.

    The bins have equal widths between 0 and 1. With `strategy="quantile"` they hold about equal
    numbers of rows, which suits a rare class, whose scores would all fall into the first bin.

    The columns are the bin's `start` and `end`, its number of `rows`, their mean score
    (`predicted`), their share of positives (`observed`), and that share's 95% interval (`low`,
    `high`). As in scikit-learn's `calibration_curve`, a score on an edge goes to the lower bin.

    `groups` gives each row's day, customer or other group. Whole groups are then resampled, as in
    `metric_intervals`, and no interval is narrower than without them.

    >>> table = calibration_table([0, 0, 1, 1], [0.05, 0.05, 0.95, 0.95])
    >>> table[["start", "rows", "predicted", "observed"]]
       start  rows  predicted  observed
    0    0.0     2       0.05       0.0
    1    0.9     2       0.95       1.0
    """
    positive, scores = scored_rows(y_true, y_score, pos_label)
    scores = probabilities(scores)
    n_bins = whole_number(n_bins, "n_bins", 1)
    units = group_numbers(groups, y_true)
    if strategy not in _STRATEGIES:
        raise refusal(
            "Unknown strategy {strategy!r}: choose among {strategies}.",
            strategy=strategy,
            strategies=listing(_STRATEGIES),
        )
    edges = np.linspace(0, 1, n_bins + 1)
    if strategy == "quantile":
        edges = np.quantile(scores.astype(float), edges)
    bins = np.searchsorted(edges[1:-1].astype(scores.dtype), scores)
    filled = np.flatnonzero(np.bincount(bins))
    rows, hits, total = (np.bincount(bins, weights)[filled] for weights in (None, positive, scores))
    low, high = wilson_interval(hits, rows)
    if units is not None:
        low_of_groups, high_of_groups = _intervals_of_groups(positive, bins, units)
        low, high = np.fmin(low, low_of_groups), np.fmax(high, high_of_groups)
    columns = {"start": edges[filled], "end": edges[filled + 1], "rows": rows}
    table = pd.DataFrame(columns).assign(
        predicted=total / rows, observed=hits / rows, low=low, high=high
    )
    table.attrs["positive_rate"] = float(positive.mean())  # still right if bins are filtered out
    return table


def _intervals_of_groups(
    positive: NDArray[np.bool_], bins: NDArray[np.integer], units: NDArray[np.integer]
) -> NDArray:
    """The low and the high ends of each filled bin's rate, when whole groups are resampled."""

    def rates(resampled: NDArray) -> NDArray:
        # A tally runs from the highest bin down, with an empty column at each end.
        negatives, positives = np.diff(resampled, axis=1)[:, -2:0:-1]
        with np.errstate(invalid="ignore"):  # a resample may leave a bin empty
            return positives / (negatives + positives)

    tally = Tally.of(positive, bins.astype(float))
    return unit_bootstrap([tally], units, rates, _N_RESAMPLES, random_state=0)
