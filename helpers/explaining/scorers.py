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
    position = None if pos_label is None else adapter.position_of(pos_label)
    if scoring in _ABOUT_ONE_CLASS or (scoring == "roc_auc" and position is not None):
        return partial(_against_the_rest, adapter, scoring, _positive_position(adapter, position))
    if scoring is None and hasattr(adapter.model, "score"):
        return adapter.model.score
    scorer = metrics.check_scoring(scoring=scoring or "accuracy")
    # A function of the user's own is written for the model as it is.
    ready_made = type(scorer).__module__.startswith("sklearn.")
    if ready_made and adapter.classes and not _is_conventional(adapter):
        return partial(scorer, _Conventional(adapter))
    return partial(scorer, adapter.model)


def _positive_position(adapter: Adapter, position: int | None) -> int:
    """The position of the positive class: the one given, or that of 1 among the classes 0 and 1."""
    if position is None and not set(adapter.classes) <= {0, 1}:
        raise refusal(
            "Say which class is positive with pos_label: {classes}.",
            classes=listing(adapter.classes),
        )
    return adapter.position_of(1) if position is None else position


def _against_the_rest(adapter: Adapter, name: str, position: int, X: Any, y: NDArray[Any]) -> float:
    """The named metric, for the class at this position against all the others."""
    from sklearn import metrics

    metric = getattr(metrics, f"{name}_score")
    positive = y == adapter.classes[position]
    if name not in ("average_precision", "roc_auc"):
        return metric(positive, _decisions(adapter, X) == position)
    if hasattr(adapter.model, "predict_proba"):
        return metric(positive, adapter.scores(X)[:, position])
    margins = adapter.model.decision_function(X)
    if margins.ndim == 2:
        return metric(positive, margins[:, position])
    return metric(
        positive, margins if position == 1 else -margins
    )  # a single margin is for class 1


def _decisions(adapter: Adapter, X: Any) -> NDArray[np.intp]:
    """For each row, the position among the classes of what the model predicts."""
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
        and _is_sorted(adapter.classes)
    )


def _is_sorted(classes: list[Any]) -> bool:
    return np.array_equal(np.argsort(classes), np.arange(len(classes)))


class _Conventional:
    """A classifier as scikit-learn's scorers assume it to be, with its classes sorted."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._order = np.argsort(adapter.classes)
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
            scores = self._adapter.scores(X)
        else:
            scores = self._adapter.model.decision_function(X)
            scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        return scores[:, self._order[1]] if len(self._order) == 2 else scores[:, self._order]
