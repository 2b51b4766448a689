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
from helpers._core.signatures import short_signature
from helpers.metrics.areas import AREAS, row_influences
from helpers.metrics.bounds import Bounds
from helpers.metrics.histogram import NEGATIVE, POSITIVE, Confusion
from helpers.metrics.model_metrics import ModelMetrics
from helpers.metrics.resampling import ClusterResamples, cluster_bootstrap
from helpers.metrics.sample_size import group_numbers, warn_if_few
from helpers.metrics.thresholds import cell_metrics

_MOST_BINS = 2_000  # more than for one model, since two can differ by very little
_FEW_DISAGREEMENTS = 30


@short_signature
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
    """How much higher each metric is for the second model than for the first, on the same rows.

    `first` and `second` are the two models' scores. The table has one row per metric. `value` is
    the second model's metric minus the first's, and `low` and `high` are the ends of its 95%
    interval, from a paired bootstrap. The columns `first` and `second` hold each model's own
    metrics. `threshold` can be a pair, one for each model. The other options are those of
    `metric_intervals`.

    Where the two models decide differently on under 30 rows, a bootstrap gives too narrow an
    interval. For the metrics that depend on the threshold, each end then moves out by the effect of
    one more such row.

    The values are exact. The intervals of large samples take the two shortcuts of
    `metric_intervals`, and over 5,000 rows are dealt into random groups too. That matters much less
    than `random_state` does, except for the areas of two models that rank the rows almost
    identically, where it matters about as much.

    >>> y = [0, 0, 1, 1] * 10
    >>> table = compare_scores(y, [0.1, 0.6, 0.7, 0.9] * 10, [0.1, 0.2, 0.7, 0.9] * 10)
    >>> table.loc["accuracy", ["first", "second", "value"]].astype(float).tolist()
    [0.75, 1.0, 0.25]
    """
    positive = is_positive(y_true, pos_label)
    first_scores = finite_numbers(first, "first")
    second_scores = finite_numbers(second, "second")
    same_rows(y_true=y_true, first=first, second=second)
    if positive.all() or not positive.any():
        raise refusal("y_true holds one class only, and a comparison needs two.")
    thresholds = threshold if isinstance(threshold, tuple | list) else (threshold, threshold)
    if len(thresholds) != 2:
        raise refusal("threshold must be one number, or one for each of the two models.")
    first_threshold, second_threshold = thresholds
    n_resamples = whole_number(n_resamples, "n_resamples", 2)
    group_of_row = group_numbers(groups, y_true)
    costs = error_costs(costs)
    warn_if_few(positive)

    of_first = ModelMetrics(positive, first_scores, first_threshold, costs, _MOST_BINS)
    of_second = ModelMetrics(positive, second_scores, second_threshold, costs, _MOST_BINS)
    metrics = pd.DataFrame({"first": of_first.values, "second": of_second.values})
    gain = metrics["second"] - metrics["first"]
    bounds = _paired_bootstrap(of_first, of_second, group_of_row, n_resamples, random_state)
    bounds = bounds.union(Bounds(gain.to_numpy(), gain.to_numpy()))  # it must hold its own value

    disagree = reaches(first_scores, first_threshold) != reaches(second_scores, second_threshold)
    if 0 < np.count_nonzero(disagree) < _FEW_DISAGREEMENTS:
        margin = _effect_of_one_decision(of_second).reindex(gain.index, fill_value=0).to_numpy()
        bounds = Bounds(bounds.low - margin, bounds.high + margin)

    table = pd.DataFrame(
        {
            "value": gain,
            "low": bounds.low,
            "high": bounds.high,
            "method": "paired bootstrap" if group_of_row is None else "paired group bootstrap",
            "first": metrics["first"],
            "second": metrics["second"],
        }
    )
    return table.drop(index="positive_rate").rename_axis("metric")


def _paired_bootstrap(
    first: ModelMetrics,
    second: ModelMetrics,
    groups: NDArray[np.integer] | None,
    n_resamples: int,
    random_state: int,
) -> Bounds:
    """The interval of each gain. With groups, it is never narrower than without them."""
    lost = None
    if first.pooled is not first.exact or second.pooled is not second.exact:
        lost = _lost_by_pooling(second) - _lost_by_pooling(first)
    is_area = [name in AREAS for name in first.values]

    def gains(resamples: ClusterResamples) -> NDArray:
        first_counts, second_counts = resamples.counts
        differences = second.of_resamples(second_counts) - first.of_resamples(first_counts)
        if resamples.totals is not None:  # give back what the rows that were drawn have lost
            differences[is_area] += resamples.totals
        return differences

    histograms = [first.pooled, second.pooled]
    of_rows = cluster_bootstrap(histograms, None, gains, n_resamples, random_state, lost)
    if groups is None:
        return of_rows
    of_groups = cluster_bootstrap(histograms, groups, gains, n_resamples, random_state, lost)
    return of_rows.union(of_groups)


def _effect_of_one_decision(metrics: ModelMetrics) -> pd.Series:
    """The most that each metric moves when one row's decision is reversed."""
    tp, fp, fn, tn = metrics.confusion
    neighbours = [
        Confusion(tp + 1, fp, fn - 1, tn),
        Confusion(tp - 1, fp, fn + 1, tn),
        Confusion(tp, fp + 1, fn, tn - 1),
        Confusion(tp, fp - 1, fn, tn + 1),
    ]
    after = pd.DataFrame([cell_metrics(*cells) for cells in neighbours if min(cells) >= 0])
    before = pd.Series(metrics.values)[after.columns]
    effects = (after - before).abs().max().fillna(0)
    if metrics.costs:
        effects["cost"] = max(metrics.costs.values()) / sum(metrics.confusion)
    return effects


def _lost_by_pooling(metrics: ModelMetrics) -> NDArray:
    """The part of each row's influence on the two areas that its pool hides, by (area, row).

    It is tiny next to the spread of an area, but not next to the gap between two similar models.
    """
    exact, pooled = metrics.exact, metrics.pooled
    lost = np.empty((len(AREAS), len(exact.scores)))
    for label in (NEGATIVE, POSITIVE):
        rows = np.flatnonzero(exact.positive == label)
        highest_first = rows[exact.scores[rows].argsort()[::-1]]
        lost[:, highest_first] = row_influences(exact, label) - row_influences(pooled, label)
    return lost
