"""How far one model's AUC is above another's, and how far luck can move that."""

from typing import NamedTuple

import numpy as np
import pandas as pd

# Another seed moves an end of a 95% interval by about 3% of its width, with 500 resamples. The
# rest allows for other kinds of bootstrap.
_SHARE_OF_THE_WIDTH = 0.04


class AucGain(NamedTuple):
    """A difference between two AUCs, and its standard error."""

    value: float
    error: float


def auc_gain(late: pd.Series, scores: np.ndarray, rival: np.ndarray) -> AucGain:
    """The AUC of `scores` minus that of `rival`, with its standard error by DeLong's method."""
    is_late = late.to_numpy() == 1
    # For each flight, the gain in the share of its pairs that are well ordered. A late flight
    # should outscore the others, and one that is on time should not.
    on_late = _share_outscored(is_late, scores) - _share_outscored(is_late, rival)
    on_others = (1 - _share_outscored(~is_late, scores)) - (1 - _share_outscored(~is_late, rival))
    variance = on_late.var() / len(on_late) + on_others.var() / len(on_others)
    return AucGain(on_late.mean(), np.sqrt(variance))


def _share_outscored(in_class: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each flight of a class, the share of the other class that has a lower score.

    A tie counts for half.
    """
    from scipy.stats import rankdata

    n_outscored = rankdata(scores)[in_class] - rankdata(scores[in_class])
    return n_outscored / (~in_class).sum()


def luck_of_resampling(interval: list[float]) -> float:
    """How far another seed moves an end of a 95% interval, as a standard deviation."""
    low, high = interval
    return _SHARE_OF_THE_WIDTH * (high - low)
