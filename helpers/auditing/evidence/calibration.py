"""Whether the scores miss the observed rates by enough to matter, and by more than luck."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.auditing.inputs.anonymous import LEAST_ROWS_SHOWN
from helpers.metrics.calibration import calibration_table

_MOST_BINS = 10
_LEAST_GAP = 0.03  # or a quarter of a rare class's rate
_N_SIMULATIONS = 4000
_LUCK = 0.002  # the chance that luck alone passes each of the three tests


@dataclass(frozen=True)
class Calibration:
    """The `calibration_table`, the mean gap between scores and rates, and whether it is a fault."""

    bins: pd.DataFrame
    gap: float
    is_off: bool


def judge_calibration(
    positive: NDArray[np.bool_], score: NDArray[np.floating], groups: pd.Series | None
) -> Calibration:
    """Judge probabilities on bins of equal counts, so that a rare class fills them all."""
    n_bins = _n_bins(positive, score)
    bins = calibration_table(positive, score, n_bins=n_bins, strategy="quantile", groups=groups)
    rows, predicted = bins["rows"].to_numpy(), bins["predicted"].to_numpy(dtype=float).clip(0, 1)
    weights = rows / rows.sum()
    middles = weights.cumsum() - weights / 2 - 0.5  # each bin's place, from -0.5 to 0.5

    def misses(observed: NDArray) -> NDArray:
        """The mean size of the gaps, their mean, and their tilt from low scores to high."""
        gaps = observed - predicted
        return np.abs([np.abs(gaps) @ weights, gaps @ weights, gaps @ (weights * middles)])

    simulated = np.random.default_rng(0).binomial(rows, predicted, (_N_SIMULATIONS, len(bins)))
    by_luck = np.quantile(misses(simulated / rows), 1 - _LUCK, axis=1)
    if groups is not None:
        errors = positive - score.astype(float)
        tilted = errors * (pd.Series(score).rank(pct=True).to_numpy() - 0.5)
        level, tilt = _widening(errors, groups), _widening(tilted, groups)
        by_luck *= [max(level, tilt), level, tilt]
    measured = misses(bins["observed"].to_numpy())
    gap, rate = float(measured[0]), positive.mean()
    matters = gap > min(_LEAST_GAP, min(rate, 1 - rate) / 4)
    return Calibration(bins, gap, bool(matters and (measured > by_luck + 1e-12).any()))


def _n_bins(positive: NDArray[np.bool_], score: NDArray[np.floating]) -> int:
    """The most bins that each hold enough rows to be shown."""
    for n_bins in range(_MOST_BINS, 1, -1):
        bins = calibration_table(positive, score, n_bins=n_bins, strategy="quantile")
        if bins["rows"].min() >= LEAST_ROWS_SHOWN:
            return n_bins
    return 1


def standard_error(values: NDArray[np.floating], groups: pd.Series | None) -> float:
    """That of the mean of some values. With groups, it is never less than without."""
    gaps = values - values.mean()
    totals = gaps if groups is None else np.bincount(pd.factorize(groups)[0], gaps)
    return float(max(np.linalg.norm(gaps), np.linalg.norm(totals)) / len(values))


def _widening(values: NDArray[np.floating], groups: pd.Series) -> float:
    """How many times further luck moves a mean when the rows come in these groups."""
    alone = standard_error(values, None)
    return standard_error(values, groups) / alone if alone else 1.0
