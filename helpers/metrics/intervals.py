"""How far a metric could move with another test set of the same size."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import error_costs, same_rows, scored_rows, whole_number
from helpers._core.language import refusal
from helpers._core.signatures import short_signature
from helpers.metrics.areas import AREAS
from helpers.metrics.bounds import Bounds
from helpers.metrics.histogram import Confusion
from helpers.metrics.model_metrics import ModelMetrics
from helpers.metrics.resampling import (
    ClusterResamples,
    cluster_bootstrap,
    padded_bootstrap,
    plain_bootstrap,
)
from helpers.metrics.sample_size import (
    area_needs_padding,
    cells_need_padding,
    group_numbers,
    warn_if_few,
)

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many standard deviations
_BOOTSTRAPS = {"bootstrap": plain_bootstrap, "padded bootstrap": padded_bootstrap}


class Interval(NamedTuple):
    """A value, with the two ends of its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, table: pd.DataFrame, metric: str) -> "Interval":
        """That of one row of `metric_intervals` or `compare_scores`."""
        row = table.loc[metric]
        return cls(float(row["value"]), float(row["low"]), float(row["high"]))

    @property
    def standard_error(self) -> float:
        """The standard error that would give an interval of this width."""
        return (self.high - self.low) / (2 * _Z)

    def negated(self) -> "Interval":
        """The same for minus the value, such as the saving that a difference in cost means."""
        return Interval(-self.value, -self.high, -self.low)


class MetricRow(NamedTuple):
    """One row of `metric_intervals`."""

    value: float
    low: float
    high: float
    method: str


@short_signature
def wilson_interval(successes: ArrayLike, trials: ArrayLike) -> Bounds:
    """The 95% Wilson interval of a share, such as 8 right answers out of 10.

    The result is a pair, whose ends are also named `low` and `high`. Given arrays of counts, it
    holds two arrays, with one interval for each share.

    >>> low, high = wilson_interval(8, 10)
    >>> print(f"{low:.3f} to {high:.3f}")
    0.490 to 0.943
    """
    k, n = np.asarray(successes, dtype=float), np.asarray(trials, dtype=float)
    if k.ndim == n.ndim == 1 and min(k.size, n.size) > 1:
        same_rows(successes=successes, trials=trials)
    if not np.all((k >= 0) & (k <= n)):
        raise refusal("successes must be between 0 and the number of trials.")
    with np.errstate(invalid="ignore"):  # no trial, no interval: NaN
        margin = _Z * np.sqrt(k * (n - k) / n + _Z**2 / 4)
    centre = k + _Z**2 / 2
    low = (centre - margin) / (n + _Z**2)
    high = (centre + margin) / (n + _Z**2)
    return Bounds(np.clip(low, 0, 1), np.clip(high, 0, 1))


@short_signature
def metric_intervals(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    threshold: float = 0.5,
    pos_label: Any = None,
    groups: ArrayLike | None = None,
    costs: Mapping[str, float] | None = None,
    n_resamples: int = 1000,
    random_state: int = 0,
) -> pd.DataFrame:
    """The usual metrics, each with its 95% interval.

    The table has one row per metric, and the columns `value`, `low`, `high` and `method`. A row of
    your data is predicted positive when its score is at least `threshold`. `pos_label` names the
    positive class, unless the labels are 0/1 or boolean.

    `method` says how each interval was made:

    - "Wilson", for the shares: accuracy, precision, recall and specificity;
    - "bootstrap", the percentile interval, for balanced_accuracy, f1, mcc, roc_auc and
      average_precision;
    - "padded bootstrap", for those five where the percentile interval would be too narrow: with
      under 50 rows in a class, or hardly any hits or mistakes. It adds half an invented row to each
      class, with the worst possible score for the low end and the best for the high end;
    - "group bootstrap", for all of them when `groups` gives each row's day, customer or other
      group. It draws whole groups, and is never narrower than the interval without groups.

    `costs={"fp": 1, "fn": 4}` adds `cost`, the mean cost of the errors per row. The model is taken
    to be fixed, and the rows or groups to be independent. With under 10 rows in a class, or under
    10 groups, a warning says that the intervals are rough. Under 5 groups are refused.

    The values are exact, but the intervals of a large sample take two shortcuts. Close scores are
    pooled into about 400 bins, which moves an end for the two areas by under 1% of the interval's
    width. Over 5,000 groups are dealt at random into 5,000 larger ones, which moves an end by about
    0.5%. For comparison, another `random_state` moves it by about 3%.
    """
    positive, scores = scored_rows(y_true, y_score, pos_label)
    n_resamples = whole_number(n_resamples, "n_resamples", 2)
    group_of_row = group_numbers(groups, y_true)
    warn_if_few(positive)
    metrics = ModelMetrics(positive, scores, threshold, error_costs(costs))
    names = [name for name in metrics.values if name != "positive_rate"]
    rows = metric_rows(metrics, names, group_of_row, n_resamples, random_state)
    return pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name="metric"))


def metric_rows(
    metrics: ModelMetrics,
    names: Collection[str],
    groups: NDArray[np.integer] | None,
    n_resamples: int,
    random_state: int,
) -> dict[str, MetricRow]:
    """The rows of `metric_intervals` with these names. "positive_rate" can be one of them."""
    wilson = _wilson_intervals(metrics.confusion)
    methods = {
        name: "Wilson" if name in wilson else _bootstrap_for(name, metrics) for name in names
    }
    # One run of a bootstrap gives the intervals of all the metrics.
    resampled = {
        method: bootstrap(metrics.pooled, metrics.of_resamples, n_resamples, random_state)
        for method, bootstrap in _BOOTSTRAPS.items()
        if method in methods.values()
    }

    def of_groups(resamples: ClusterResamples) -> NDArray:
        return metrics.of_resamples(resamples.counts[0])

    grouped = None
    if groups is not None:
        grouped = cluster_bootstrap([metrics.pooled], groups, of_groups, n_resamples, random_state)

    rows = {}
    for position, (name, value) in enumerate(metrics.values.items()):
        if name not in names:
            continue
        method = methods[name]
        bounds = wilson[name] if name in wilson else resampled[method].at(position)
        bounds = bounds.including(value)
        if grouped is not None:
            bounds = bounds.union(grouped.at(position))
            method = "group bootstrap"
        rows[name] = MetricRow(value, bounds.low, bounds.high, method)
    return rows


def _wilson_intervals(cells: Confusion) -> dict[str, Bounds]:
    """The interval of each metric that is a plain share of some rows."""
    tp, fp, fn, tn = cells
    successes_and_failures = {
        "accuracy": (tp + tn, fp + fn),
        "precision": (tp, fp),
        "recall": (tp, fn),
        "specificity": (tn, fp),
        "positive_rate": (tp + fn, tn + fp),
    }
    successes, failures = np.transpose(list(successes_and_failures.values()))
    bounds = wilson_interval(successes, successes + failures)
    return {name: bounds.at(position) for position, name in enumerate(successes_and_failures)}


def _bootstrap_for(name: str, metrics: ModelMetrics) -> str:
    """The key in `_BOOTSTRAPS` of the method that suits a metric."""
    if name in AREAS:
        padded = area_needs_padding(metrics.pooled, metrics.values[name])
    else:
        padded = cells_need_padding(metrics.confusion)
    return "padded bootstrap" if padded else "bootstrap"
