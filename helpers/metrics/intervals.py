"""How far a metric or a curve could move with another test set of the same size."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import (
    FewRowsWarning,
    error_costs,
    listing,
    one_column,
    same_rows,
    scored_rows,
    warn,
    whole_number,
)
from helpers._core.language import _, refusal
from helpers.metrics.resampling import MOST_COLUMNS, Tally, bootstrap, unit_bootstrap
from helpers.metrics.thresholds import cell_metrics

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many standard deviations
_TOO_FEW_ROWS = 10  # in a class: under this, warn
_TOO_FEW_GROUPS = 10
_ENOUGH_ROWS = 50  # in each class, for the plain bootstrap
_ENOUGH_CASES = 5  # of each outcome, likewise
_AREAS = ("roc_auc", "average_precision")
_CURVES = {
    "roc": ("false_positive_rate", "recall"),
    "pr": ("recall", "precision"),
    "accuracy": ("threshold", "accuracy"),
}


def wilson_interval(successes: ArrayLike, trials: ArrayLike) -> tuple[Any, Any]:
    """The 95% Wilson interval of a share, as (low, high). Unlike SciPy's, it takes arrays.

    >>> np.round(wilson_interval(8, 10), 3).tolist()
    [0.49, 0.943]
    """
    k, n = np.asarray(successes, dtype=float), np.asarray(trials, dtype=float)
    if k.ndim == n.ndim == 1 and min(k.size, n.size) > 1:
        same_rows(successes=successes, trials=trials)
    if not np.all((k >= 0) & (k <= n)):
        raise refusal("successes must be between 0 and the number of trials.")
    with np.errstate(invalid="ignore"):  # no trial, no interval: NaN
        margin = _Z * np.sqrt(k * (n - k) / n + _Z**2 / 4)
    low, high = ((k + _Z**2 / 2 + sign * margin) / (n + _Z**2) for sign in (-1, 1))
    return np.clip(low, 0, 1), np.clip(high, 0, 1)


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
    """The usual metrics, one per row, with their `value` and 95% interval (`low`, `high`).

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
    10 groups, a warning says that the intervals are rough.

    Values are exact. For the intervals of a large sample, close scores are resampled together, and
    over 5,000 groups are drawn in 5,000 random lots. Both matter less than the seed does.
    """
    positive, scores = scored_rows(y_true, y_score, pos_label)
    options = whole_number(n_resamples, "n_resamples", 2), random_state
    units = group_numbers(groups, y_true)
    warn_if_few(positive)
    measure = Measure(positive, scores, threshold, error_costs(costs))
    rows = intervals_of(measure, measure.values.keys() - {"positive_rate"}, units, *options)
    table = pd.DataFrame.from_dict(rows, "index", columns=["value", "low", "high", "method"])
    return table.rename_axis("metric")


class Measure:
    """Every metric of some scores at a threshold: on all the rows, and on a resample of them."""

    def __init__(
        self,
        positive: NDArray[np.bool_],
        scores: NDArray[np.floating],
        threshold: float,
        costs: dict[str, float] | None,
        most_columns: int = MOST_COLUMNS,
    ) -> None:
        exact = Tally.of(positive, scores).merged(threshold)
        self.tally = exact.pooled(threshold, most_columns)
        self._costs, self._flagged = costs, 1 + self.tally.above(threshold)
        pooled = self._named(*self.tally.so_far)
        self.values = pooled | _areas(*exact.so_far)
        self._shifts = {name: self.values[name] - pooled[name] for name in _AREAS}

    def __call__(self, fp: NDArray, tp: NDArray) -> NDArray:
        named = self._named(fp, tp)
        named |= {name: (named[name] + shift).clip(0, 1) for name, shift in self._shifts.items()}
        return np.array(list(named.values()))

    def cells(self, fp: NDArray, tp: NDArray) -> tuple[Any, Any, Any, Any]:
        """TP, FP, FN and TN."""
        at = self._flagged
        return tp[at], fp[at], tp[-1] - tp[at], fp[-1] - fp[at]

    def _named(self, fp: NDArray, tp: NDArray) -> dict[str, Any]:
        cells, n = self.cells(fp, tp), fp[-1] + tp[-1]
        named = cell_metrics(*cells) | _areas(fp, tp) | {"positive_rate": tp[-1] / n}
        if self._costs:
            named["cost"] = (self._costs["fp"] * cells[1] + self._costs["fn"] * cells[2]) / n
        return named


def intervals_of(
    measure: Measure,
    names: Collection[str],
    units: NDArray[np.integer] | None,
    n_resamples: int,
    random_state: int,
) -> dict[str, tuple[float, float, float, str]]:
    """The rows of `metric_intervals` with these names. "positive_rate" can be one of them."""
    tally, values, options = measure.tally, measure.values, (n_resamples, random_state)
    tp, fp, fn, tn = measure.cells(*tally.so_far)
    shares = {
        "accuracy": (tp + tn, fp + fn),
        "precision": (tp, fp),
        "recall": (tp, fn),
        "specificity": (tn, fp),
        "positive_rate": (tp + fn, tn + fp),
    }
    hits, misses = np.transpose(list(shares.values()))
    wilson = dict(zip(shares, np.transpose(wilson_interval(hits, hits + misses)), strict=True))
    few = min(tp + fn, tn + fp) < _ENOUGH_ROWS or min(tp, fp, fn, tn) < _ENOUGH_CASES
    padded = {
        name: _thin(tally.counts, values[name]) if name in _AREAS else few
        for name in names
        if name not in shares
    }
    resampled = {
        pad: bootstrap(tally.counts, measure, *options, padded=pad) for pad in set(padded.values())
    }
    if units is not None:
        wider = unit_bootstrap([tally], units, lambda drawn: measure(*drawn), *options)
    rows = {}
    for position, (name, value) in enumerate(values.items()):
        if name not in names:
            continue
        if name in shares:
            ends, method = wilson[name], "Wilson"
        else:
            ends = resampled[padded[name]][:, position]
            method = "padded bootstrap" if padded[name] else "bootstrap"
        low, high = _around(value, *ends)
        if units is not None:
            low, high = np.fmin(low, wider[0, position]), np.fmax(high, wider[1, position])
            method = "group bootstrap"
        rows[name] = value, low, high, method
    return rows


def group_numbers(groups: ArrayLike | None, y_true: ArrayLike) -> NDArray[np.integer] | None:
    """Each row's group, numbered from 0."""
    if groups is None:
        return None
    if isinstance(groups, str):
        raise refusal("groups must hold each row's group, such as X[{name!r}].", name=groups)
    numbers, names = pd.factorize(one_column(groups, "groups"))
    same_rows(y_true=y_true, groups=groups)
    if len(names) < 2:
        raise refusal("All the rows are in one group, and an interval needs several.")
    if len(names) < _TOO_FEW_GROUPS:
        text = _(
            "There are only {n} groups, so the intervals are only a rough guide.", n=len(names)
        )
        warn(FewRowsWarning(text))
    return numbers


def curve_band(
    y_true: ArrayLike,
    y_score: ArrayLike,
    curve: str = "roc",
    *,
    pos_label: Any = None,
    n_resamples: int = 1000,
    random_state: int = 0,
) -> pd.DataFrame:
    """A 95% bootstrap band, `low` to `high`, for the "roc", "pr" or "accuracy" curve.

    The index is the horizontal axis, from 0 to 1. Each point has its own interval: the whole true
    curve lies inside the band far less often than 95% of the time. The bootstrap is padded whenever
    `metric_intervals` pads that of the ROC AUC, and the same warning applies. Otherwise it is the
    plain one, and where the curve nears 100%, even one point's interval is too narrow.
    """
    if curve not in list(_CURVES):
        raise refusal(
            "Unknown curve {curve!r}: choose among {curves}.", curve=curve, curves=listing(_CURVES)
        )
    positive, scores = scored_rows(y_true, y_score, pos_label)
    if positive.all() or not positive.any():
        raise refusal("y_true holds one class only, and a curve needs two.")
    n_resamples = whole_number(n_resamples, "n_resamples", 2)
    warn_if_few(positive)
    grid, every = np.arange(101) / 100, Tally.of(positive, scores)
    thresholds = grid.astype(scores.dtype)

    def flagged(tally: Tally) -> NDArray[np.integer]:
        return len(tally.floors) - tally.floors[::-1].searchsorted(thresholds)

    exact = every.merged(positives=curve != "pr")
    padded = _thin(exact.counts, _areas(*exact.so_far)["roc_auc"])
    if curve == "accuracy":
        exact = every.cut(np.unique(flagged(every)))
    drawn = exact.pooled()
    below = exact.floors[::-1].searchsorted(drawn.floors)
    pools = 2 + np.flatnonzero(np.diff(below, prepend=len(exact.floors)) < -1)

    def heights(fp: NDArray, tp: NDArray, tally: Tally = drawn) -> NDArray:
        if curve == "roc":
            pairs = zip((fp / fp[-1]).T, (tp / tp[-1]).T, strict=True)
            return np.transpose([np.interp(grid, *pair) for pair in pairs])
        if curve == "pr":
            return _precisions(fp, tp, grid, pools if tally is drawn else None)
        at = 1 + flagged(tally)
        return (tp[at] + fp[-1] - fp[at]) / (tp[-1] + fp[-1])

    value, pooled = (heights(*tally.so_far[..., None], tally)[:, 0] for tally in (exact, drawn))
    ends = bootstrap(drawn.counts, heights, n_resamples, random_state, padded=padded)
    low, high = _around(value, *(ends + (value - pooled)).clip(0, 1))
    x, y = _CURVES[curve]
    return pd.DataFrame({y: value, "low": low, "high": high}, pd.Index(grid, name=x))


def _precisions(
    fp: NDArray, tp: NDArray, recalls: NDArray, pools: NDArray[np.integer] | None
) -> NDArray:
    """The precision at the first threshold to reach each recall.

    The positions in `pools` end a column of several scores, and the threshold can lie inside it.
    """
    wanted, resample = np.maximum(recalls[:, None] * tp[-1] - 1e-9, 1e-9), np.arange(tp.shape[1])
    at = np.transpose([own.searchsorted(hits) for own, hits in zip(tp.T, wanted.T, strict=True)])
    at = at.clip(max=len(tp) - 1)  # rounding can leave the total a little short
    hits, alarms = tp[at, resample], fp[at, resample]
    if pools is not None:
        spare = np.isin(at, pools) * (hits - np.minimum(np.ceil(wanted), hits))
        alarms -= spare * (alarms - fp[at - 1, resample]) / (hits - tp[at - 1, resample])
        hits -= spare
    return hits / (hits + alarms)


def _areas(fp: NDArray, tp: NDArray) -> dict[str, Any]:
    """The areas under the two curves, from FP and TP as the threshold comes down."""
    found, flagged = np.diff(tp, axis=0), tp[1:] + fp[1:]
    precision = np.divide(tp[1:], np.maximum(flagged, 1e-300, out=flagged), out=flagged)
    passed = sum(np.einsum("i...,i...", found, side) for side in (fp[1:], fp[:-1])) / 2
    with np.errstate(invalid="ignore"):
        return {
            "roc_auc": (tp[-1] * fp[-1] - passed) / (tp[-1] * fp[-1]),
            "average_precision": np.einsum("i...,i...", found, precision) / tp[-1],
        }


def _thin(counts: NDArray, area: float) -> bool:
    """Whether the area under a curve rests on too few cases for the plain bootstrap."""
    rows = counts.sum(axis=1).min()
    all_tied = np.count_nonzero(counts.any(axis=0)) == 1
    return bool(all_tied or rows < _ENOUGH_ROWS or rows * min(area, 1 - area) < _ENOUGH_CASES)


def _around(value: Any, low: Any, high: Any) -> tuple[Any, Any]:
    """Stretch an interval to hold its own value, which lopsided resamples can leave out."""
    return np.minimum(low, value), np.maximum(high, value)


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
