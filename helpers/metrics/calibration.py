"""Do the scores mean what they say? Predicted against observed rates, bin by bin."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import listing, probabilities, scored_rows, whole_number
from helpers._core.language import refusal
from helpers._core.signatures import short_signature
from helpers.metrics.bounds import Bounds
from helpers.metrics.histogram import REAL_BINS, ScoreHistogram
from helpers.metrics.intervals import wilson_interval
from helpers.metrics.resampling import ClusterResamples, cluster_bootstrap
from helpers.metrics.sample_size import group_numbers

_STRATEGIES = ["uniform", "quantile"]
_N_RESAMPLES = 1000


@short_signature
def calibration_table(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    n_bins: int = 10,
    strategy: str = "uniform",
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """Compare the mean score with the share of positives, in each bin of scores.

    The table has one row per bin that is not empty, and `plots.reliability_diagram` draws it. The
    bins have equal widths between 0 and 1. With `strategy="quantile"` they hold about equal numbers
    of rows, which suits a rare class, whose scores would all fall into the first bin.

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
    group_of_row = group_numbers(groups, y_true)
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
    n_rows = np.bincount(bins)[filled]
    n_positives = np.bincount(bins, weights=positive)[filled]
    sum_of_scores = np.bincount(bins, weights=scores)[filled]
    bounds = wilson_interval(n_positives, n_rows)
    if group_of_row is not None:
        bounds = bounds.union(_intervals_of_groups(positive, bins, group_of_row))
    table = pd.DataFrame(
        {
            "start": edges[filled],
            "end": edges[filled + 1],
            "rows": n_rows,
            "predicted": sum_of_scores / n_rows,
            "observed": n_positives / n_rows,
            "low": bounds.low,
            "high": bounds.high,
        }
    )
    table.attrs["positive_rate"] = float(positive.mean())  # still right if bins are filtered out
    return table


def _intervals_of_groups(
    positive: NDArray[np.bool_], bins: NDArray[np.integer], groups: NDArray[np.integer]
) -> Bounds:
    """The interval of each filled bin's share of positives, when whole groups are resampled."""

    def shares_of_positives(resamples: ClusterResamples) -> NDArray:
        negatives, positives = resamples.counts[0].by_bin()[:, REAL_BINS]
        with np.errstate(invalid="ignore"):  # a resample may leave a bin empty
            shares = positives / (negatives + positives)
        return shares[::-1]  # the table starts with the lowest bin

    histogram = ScoreHistogram.of(positive, bins.astype(float))
    return cluster_bootstrap([histogram], groups, shares_of_positives, _N_RESAMPLES, random_state=0)
