"""The two models to compare any other with: the perfect one and the uninformative one."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import is_positive, whole_number
from helpers._core.signatures import short_signature
from helpers.metrics.thresholds import cell_metrics

_SMOOTH_POINTS = 501


@short_signature
def reference_scores(
    y_true: ArrayLike, *, pos_label: Any = None, random_state: int = 0
) -> pd.DataFrame:
    """The scores that a perfect model and an uninformative model might give to these labels.

    They are in the columns `perfect` and `uninformative`. The perfect model scores negatives
    between 0 and 0.4 and positives between 0.6 and 1. The uninformative model scores everybody
    between 0 and 1. Within these limits, the scores are drawn uniformly at random.
    """
    positive = is_positive(y_true, pos_label)
    seed = whole_number(random_state, "random_state", 0)
    # A stream of its own: labels simulated with the same seed must not leak into the scores.
    uniform = np.random.default_rng([seed, 3]).random(len(positive))
    index = y_true.index if isinstance(y_true, pd.Series) else None
    scores = {"perfect": 0.4 * uniform + 0.6 * positive, "uninformative": uniform}
    return pd.DataFrame(scores, index=index)


def reference_tables(table: pd.DataFrame, *, smooth: bool = False) -> dict[str, pd.DataFrame]:
    """A threshold table for each reference model, if it flagged as many rows at each threshold.

    The perfect model flags the positives first, so no model beats it. The uninformative one flags
    at random. With `smooth`, the numbers flagged are evenly spread, and have no threshold.
    """
    flagged = (table["tp"] + table["fp"]).to_numpy(float)
    thresholds = table["threshold"].to_numpy()
    # The table's first threshold flags every row.
    n_rows = flagged[0]
    n_positives = float(table["tp"].iloc[0])
    n_negatives = n_rows - n_positives
    if smooth:
        # The perfect model's curves have their corner where it has flagged just the positives.
        flagged = np.unique([*np.linspace(0, n_rows, _SMOOTH_POINTS), n_positives])[::-1]
        thresholds = np.array(np.nan)

    def table_with(tp: NDArray) -> pd.DataFrame:
        fp = (flagged - tp).clip(0, n_negatives)
        cells = {"tp": tp, "fp": fp, "fn": n_positives - tp, "tn": n_negatives - fp}
        return pd.DataFrame({"threshold": thresholds, **cells, **cell_metrics(**cells)})

    return {
        "perfect": table_with(tp=np.minimum(flagged, n_positives)),
        "uninformative": table_with(tp=flagged / n_rows * n_positives),
    }
