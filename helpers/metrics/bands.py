"""How far a curve could move with another test set of the same size."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import listing, scored_rows, whole_number
from helpers._core.language import refusal
from helpers.metrics.areas import areas
from helpers.metrics.intervals import around, group_numbers, thin, warn_if_few
from helpers.metrics.resampling import Tally, bootstrap, unit_bootstrap

_MOST_COLUMNS = 2_000  # more than for a metric, since a point of a curve rests on few of them
_CURVES = {
    "roc": ("false_positive_rate", "recall"),
    "pr": ("recall", "precision"),
    "accuracy": ("threshold", "accuracy"),
}


def curve_band(
    y_true: ArrayLike,
    y_score: ArrayLike,
    curve: str = "roc",
    *,
    pos_label: Any = None,
    groups: ArrayLike | None = None,
    n_resamples: int = 1000,
    random_state: int = 0,
) -> pd.DataFrame:
    """A 95% bootstrap band, `low` to `high`, for the "roc", "pr" or "accuracy" curve.

    The index is the horizontal axis, from 0 to 1. Each point has its own interval: the whole true
    curve lies inside the band far less often than 95% of the time. The bootstrap is padded whenever
    `metric_intervals` pads that of the ROC AUC, and the same warning applies. Otherwise it is the
    plain one, and where the curve nears 100%, even one point's interval is too narrow.

    `groups` gives each row's day, customer or other group. Whole groups are then resampled too, as
    in `metric_intervals`, and the band is never narrower than without them.

    The curve is exact. A large sample is resampled in about 2,000 pools of close scores, which
    moves an edge by under 1% of the band's width on average. Another seed moves it by about 3%.
    """
    if curve not in list(_CURVES):
        raise refusal(
            "Unknown curve {curve!r}: choose among {curves}.", curve=curve, curves=listing(_CURVES)
        )
    positive, scores = scored_rows(y_true, y_score, pos_label)
    if positive.all() or not positive.any():
        raise refusal("y_true holds one class only, and a curve needs two.")
    n_resamples = whole_number(n_resamples, "n_resamples", 2)
    units = group_numbers(groups, y_true)
    warn_if_few(positive)
    grid, every = np.arange(101) / 100, Tally.of(positive, scores)
    thresholds = grid.astype(scores.dtype)

    def flagged(tally: Tally) -> NDArray[np.integer]:
        return len(tally.floors) - tally.floors[::-1].searchsorted(thresholds)

    exact = every.merged(positives=curve != "pr")
    padded = thin(exact.counts, areas(*exact.so_far)["roc_auc"])
    if curve == "accuracy":
        exact = every.cut(np.unique(flagged(every)))
    drawn = exact.pooled(_MOST_COLUMNS)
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

    def observed(tally: Tally) -> NDArray:
        fp, tp = tally.so_far[..., None]
        return heights(fp, tp, tally)[:, 0]

    def heights_of_groups(resampled: NDArray) -> NDArray:
        fp, tp = resampled
        has_both_classes = (fp[-1] > 0) & (tp[-1] > 0)
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.where(has_both_classes, heights(fp, tp), np.nan)

    value, pooled = observed(exact), observed(drawn)
    ends = bootstrap(drawn.counts, heights, n_resamples, random_state, padded=padded)
    if units is not None:
        of_groups = unit_bootstrap([drawn], units, heights_of_groups, n_resamples, random_state)
        ends = np.array([np.fmin(ends[0], of_groups[0]), np.fmax(ends[1], of_groups[1])])
    low, high = around(value, *(ends + (value - pooled)).clip(0, 1))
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
