"""scikit-learn's scorers, for any model: its classes may be unsorted, and its scores margins."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers._core.adapter import Adapter
from helpers._core.checks import listing
from helpers._core.language import refusal, wrong_type

Scorer = Callable[[Any, NDArray[Any]], Any]  # from the model's input and the true labels

_ABOUT_ONE_CLASS = ["precision", "recall", "f1", "jaccard", "average_precision"]


def scorer_for(adapter: Adapter, scoring: Any, pos_label: Any) -> Scorer:
    """The score that `permutation_importances` was asked for, as a function of rows and labels."""
    from sklearn import metrics

    if not (scoring is None or isinstance(scoring, str) or callable(scoring)):
        raise wrong_type(
            "scoring takes one scorer or its name, not a {kind}. For several, make one call each.",
            kind=type(scoring).__name__,
        )
    if callable(scoring) and pos_label is not None:
        raise refusal("With a scorer of your own, give pos_label to make_scorer.")
    k = None if pos_label is None else adapter.position_of(pos_label)
    if scoring in _ABOUT_ONE_CLASS or (scoring == "roc_auc" and k is not None):
        return partial(_against_the_rest, adapter, scoring, _positive(adapter, k))
    if scoring is None and hasattr(adapter.model, "score"):
        return adapter.model.score
    scorer = metrics.check_scoring(scoring=scoring or "accuracy")
    # A function of the user's own is written for the model as it is.
    ready_made = type(scorer).__module__.startswith("sklearn.")
    if ready_made and adapter.classes and not _is_conventional(adapter):
        return partial(scorer, _Conventional(adapter))
    return partial(scorer, adapter.model)


def _positive(adapter: Adapter, k: int | None) -> int:
    if k is None and not set(adapter.classes) <= {0, 1}:
        raise refusal(
            "Say which class is positive with pos_label: {classes}.",
            classes=listing(adapter.classes),
        )
    return adapter.position_of(1) if k is None else k


def _against_the_rest(adapter: Adapter, name: str, k: int, X: Any, y: NDArray[Any]) -> float:
    from sklearn import metrics

    metric, positive = getattr(metrics, f"{name}_score"), y == adapter.classes[k]
    if name not in ("average_precision", "roc_auc"):
        return metric(positive, _decisions(adapter, X) == k)
    if hasattr(adapter.model, "predict_proba"):
        return metric(positive, adapter.scores(X)[:, k])
    margins = adapter.model.decision_function(X)
    return metric(positive, margins[:, k] if margins.ndim == 2 else margins * (2 * k - 1))


def _decisions(adapter: Adapter, X: Any) -> NDArray[np.intp]:
    predicted = np.asarray(adapter.predict(X))
    positions = adapter.positions_of(np.ravel(predicted))
    if positions is None or len(positions) != len(predicted):
        raise refusal(
            "The model's predict does not give one of its classes for each row. Choose a score "
            "that needs none, such as scoring='roc_auc'."
        )
    return positions


def _is_conventional(adapter: Adapter) -> bool:
    """Whether scikit-learn's scorers read this model rightly."""
    return (
        hasattr(adapter.model, "__sklearn_tags__")
        and adapter.library != "catboost"
        and not adapter.gives_margins
        and (np.diff(np.argsort(adapter.classes)) > 0).all().item()
    )


class _Conventional:
    """A classifier as scikit-learn's scorers assume it to be, with its classes sorted."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter, self._order = adapter, np.argsort(adapter.classes)
        self.classes_ = np.asarray(adapter.classes)[self._order]

    def __sklearn_tags__(self) -> Any:
        from sklearn.dummy import DummyClassifier

        return DummyClassifier().__sklearn_tags__()

    def predict(self, X: Any) -> NDArray[Any]:
        return np.asarray(self._adapter.classes)[_decisions(self._adapter, X)]

    def predict_proba(self, X: Any) -> NDArray[np.floating]:
        if self._adapter.gives_margins:
            raise refusal(
                "The model gives margins, and this score needs probabilities. Choose one that "
                "only ranks the rows, such as scoring='roc_auc'."
            )
        return self._adapter.scores(X)[:, self._order]

    def decision_function(self, X: Any) -> NDArray[np.floating]:
        """Scores that rank the rows. With two classes, they are those of the second."""
        if hasattr(self._adapter.model, "predict_proba"):
            found = self._adapter.scores(X)
        else:
            found = self._adapter.model.decision_function(X)
            found = np.column_stack([-found, found]) if found.ndim == 1 else found
        return found[:, self._order[1]] if len(self._order) == 2 else found[:, self._order]
