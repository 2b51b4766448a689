"""The areas under the ROC and precision-recall curves, from counts of scored rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.metrics.resampling import Tally

AREAS = ("roc_auc", "average_precision")


def areas(fp: NDArray, tp: NDArray) -> dict[str, Any]:
    """The areas under the two curves, from FP and TP as the threshold comes down."""
    found, flagged = np.diff(tp, axis=0), tp[1:] + fp[1:]
    precision = np.divide(tp[1:], np.maximum(flagged, 1e-300, out=flagged), out=flagged)
    passed = sum(np.einsum("i...,i...", found, side) for side in (fp[1:], fp[:-1])) / 2
    with np.errstate(invalid="ignore"):
        return {
            "roc_auc": (tp[-1] * fp[-1] - passed) / (tp[-1] * fp[-1]),
            "average_precision": np.einsum("i...,i...", found, precision) / tp[-1],
        }


def row_effects(tally: Tally, label: int) -> NDArray:
    """How fast each area grows with the weight of each row of one class, highest score first."""
    (fp, tp), found = tally.so_far, tally.counts[1]
    auc, precision = areas(fp, tp).values()
    flagged = np.maximum(fp[1:] + tp[1:], 1)
    # A row counts in the precision of every positive that is scored no higher.
    later = (found * (fp if label else -tp)[1:] / flagged**2)[::-1].cumsum()[::-1]
    if label:
        on_auc = (1 - (fp[1:] + fp[:-1]) / 2 / fp[-1] - auc) / tp[-1]
        later += tp[1:] / flagged - precision
    else:
        on_auc = ((tp[1:] + tp[:-1]) / 2 / tp[-1] - auc) / fp[-1]
    return np.repeat([on_auc, later / tp[-1]], tally.counts[label].astype(int), axis=1)
