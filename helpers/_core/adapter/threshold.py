"""The threshold behind a model's `predict`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers._core.adapter.wrappers import layers


def threshold_behind(
    model: Any, scores: NDArray[np.floating], flagged: NDArray[np.bool_]
) -> float | None:
    """A threshold on these scores that flags the rows that the model flags, or None if none does.

    Only the predictions are trusted. A threshold that a wrapper declares may be on the other
    class's score or on a decision function, and a model of the user's own may declare none.
    """
    declared = (
        vars(layer).get("best_threshold_", vars(layer).get("threshold")) for layer in layers(model)
    )
    own = [float(value) for value in declared if isinstance(value, float | np.floating)]
    # scikit-learn gives a tie to the first class, and the course gives it to the positive one.
    if not own and (((scores >= 0.5) == flagged) | np.isclose(scores, 0.5)).all():
        return 0.5
    lowest = scores[flagged].min() if flagged.any() else np.nextafter(scores.max(), np.inf)
    candidates = [*own, *(1 - value for value in own), float(lowest)]
    if scores.min() >= 0 and scores.max() <= 1:
        candidates = [t for t in candidates if 0 <= t <= 1]
    return next((t for t in candidates if ((scores >= t) == flagged).all()), None)
