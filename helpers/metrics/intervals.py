"""How far a metric could move with another test set of the same size."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import (
    FewRowsWarning,
    error_costs,
    one_column,
    same_rows,
    scored_rows,
    warn,
    whole_number,
)
from helpers._core.language import _, refusal
from helpers.metrics.areas import AREAS, areas
from helpers.metrics.resampling import Tally, bootstrap, unit_bootstrap
from helpers.metrics.thresholds import cell_metrics

_Z = 1.959963984540054  # 95% of a normal distribution lies within this many standard deviations
_TOO_FEW_ROWS = 10  # in a class: under this, warn
_TOO_FEW_GROUPS = 10
LEAST_GROUPS = 5  # with three, a "95%" interval holds the truth only about 80% of the time
_ENOUGH_ROWS = 50  # in each class, for the plain bootstrap
_ENOUGH_CASES = 5  # of each outcome, likewise


class Interval(NamedTuple):
    """A value, with the two ends of its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, table: pd.DataFrame, metric: str) -> "Interval":
        """That of one row of `metric_intervals` or `compare_scores`."""
        return cls(*map(float, table.loc[metric, list(cls._fields)]))

    @property
    def standard_error(self) -> float:
        """The standard error that would give an interval of this width."""
        return (self.high - self.low) / (2 * _Z)

    def negated(self) -> "Interval":
        """The same for minus the value, such as the saving that a difference in cost means."""
        return Interval(-self.value, -self.high, -self.low)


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
    10 groups, a warning says that the intervals are rough. Under 5 groups are refused.

    Values are exact. A large sample is resampled in about 400 pools of close scores, which moves
    an end for the two areas by under 1% of the interval's width. Over 5,000 groups are drawn in
    5,000 random lots, which moves an end by about 0.5%. Another seed moves it by about 3%.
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
        most_columns: int = 400,
    ) -> None:
        self.exact = Tally.of(positive, scores).merged(threshold)
        self.tally = self.exact.pooled(most_columns, threshold)
        self._costs, self._flagged = costs, 1 + self.tally.above(threshold)
        pooled = self._named(*self.tally.so_far)
        self.values = pooled | areas(*self.exact.so_far)
        self._shifts = {name: self.values[name] - pooled[name] for name in AREAS}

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
        named = cell_metrics(*cells) | areas(fp, tp) | {"positive_rate": tp[-1] / n}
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
        name: thin(tally.counts, values[name]) if name in AREAS else few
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
        low, high = around(value, *ends)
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


def thin(counts: NDArray, area: float) -> bool:
    """Whether the area under a curve rests on too few cases for the plain bootstrap."""
    rows = counts.sum(axis=1).min()
    all_tied = np.count_nonzero(counts.any(axis=0)) == 1
    return bool(all_tied or rows < _ENOUGH_ROWS or rows * min(area, 1 - area) < _ENOUGH_CASES)


def around(value: Any, low: Any, high: Any) -> tuple[Any, Any]:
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
