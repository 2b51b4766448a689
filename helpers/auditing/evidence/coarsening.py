"""Scores rounded to a few thousand levels, so that a large table's curves are quick to draw."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_MOST_LEVELS = 4_000


class CoarseScores(NamedTuple):
    """A score for each row. `n_levels` is None if the scores needed no rounding."""

    score: NDArray[np.floating]
    n_levels: int | None


def coarsen(
    positive: NDArray[np.bool_], score: NDArray[np.floating], flagged: NDArray[np.bool_]
) -> CoarseScores:
    """Round each score down to a quantile of one of the two classes.

    The lowest flagged score is a level too, so the audit's threshold still flags the same rows.
    """
    if len(score) <= _MOST_LEVELS or len(np.unique(score)) <= _MOST_LEVELS:
        return CoarseScores(score, n_levels=None)

    shares = np.linspace(0, 1, _MOST_LEVELS // 2)  # half of the levels come from each class
    quantiles = []
    for in_class in (positive, ~positive):
        if in_class.any():
            ordered = np.sort(score[in_class])
            positions = (shares * (len(ordered) - 1)).astype(int)
            quantiles.append(ordered[positions])
    lowest_flagged = score.min(where=flagged, initial=score.max())
    levels = np.unique(np.hstack([*quantiles, lowest_flagged]))
    level_of_row = levels.searchsorted(score, side="right") - 1
    return CoarseScores(levels[level_of_row], n_levels=len(levels))
