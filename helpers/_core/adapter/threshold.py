"""The threshold behind a model's `predict`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers._core.adapter.wrappers import layers

_USUAL = 0.5


def threshold_behind(
    model: Any, scores: NDArray[np.floating], flagged: NDArray[np.bool_]
) -> float | None:
    """A threshold on these scores that flags the rows that the model flags, or None if none does.

    Only the predictions are trusted. A threshold that a wrapper declares may be on the other
    class's score or on a decision function, and a model of the user's own may declare none.
    """
    declared = _declared_thresholds(model)
    # scikit-learn gives a tie to the first class, and the course gives it to the positive one.
    if not declared and (((scores >= _USUAL) == flagged) | np.isclose(scores, _USUAL)).all():
        return _USUAL
    lowest_flagged = scores[flagged].min() if flagged.any() else np.nextafter(scores.max(), np.inf)
    of_other_class = [1 - threshold for threshold in declared]
    candidates = [*declared, *of_other_class, float(lowest_flagged)]
    if scores.min() >= 0 and scores.max() <= 1:
        candidates = [threshold for threshold in candidates if 0 <= threshold <= 1]
    for threshold in candidates:
        if ((scores >= threshold) == flagged).all():
            return threshold
    return None


def _declared_thresholds(model: Any) -> list[float]:
    """The thresholds that the model's wrappers have tuned or were given."""
    thresholds = []
    for layer in layers(model):
        attributes = vars(layer)
        threshold = attributes.get("best_threshold_", attributes.get("threshold"))
        if isinstance(threshold, float | np.floating):
            thresholds.append(float(threshold))
    return thresholds
