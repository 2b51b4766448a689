"""A booster from `xgboost.train`, `lightgbm.train` or `catboost.train`, as a classifier.

Such a booster has a `predict` that gives scores, and neither `predict_proba` nor `classes_`.
"""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers._core.language import wrong_type


def as_classifier(model: Any) -> Any:
    """A bare booster behind scikit-learn's conventions. Any other model is returned as it is."""
    library = type(model).__module__.partition(".")[0]
    kind = type(model).__name__
    if (library, kind) == ("xgboost", "Booster"):
        return _xgboost_classifier(model)
    if (library, kind) == ("lightgbm", "Booster"):
        return LightGBMBooster(model)
    if (library, kind) == ("catboost", "CatBoost") and len(model.classes_):
        from catboost import to_classifier

        return to_classifier(model)
    return model


def _xgboost_classifier(booster: Any) -> Any:
    from xgboost import XGBClassifier

    objective = json.loads(booster.save_config())["learner"]["objective"]["name"]
    if not objective.startswith(("binary:", "multi:", "reg:logistic")):
        raise _no_classifier(objective)
    # A booster predicts with all its trees, where a classifier would stop at the best round.
    all_rounds = booster.copy()
    all_rounds.set_attr(best_iteration=None, best_score=None)
    classifier = XGBClassifier(enable_categorical=True)
    classifier.load_model(all_rounds.save_raw())
    return classifier


class LightGBMBooster:
    """The part of `LGBMClassifier` that we use. The classes are numbered from 0."""

    def __init__(self, booster: Any) -> None:
        header = booster.dump_model(num_iteration=1)
        self.objective_ = header.get("objective", "custom").split()[0]
        if not self.objective_.startswith(("binary", "multiclass", "cross_entropy", "custom")):
            raise _no_classifier(self.objective_)
        self.booster_ = booster
        self.classes_ = np.arange(max(2, header["num_class"]))
        self.feature_names_in_ = booster.feature_name()

    def predict_proba(self, X: Any) -> NDArray[np.floating]:
        """One column of probabilities per class."""
        scores = self.booster_.predict(X)
        return scores if scores.ndim == 2 else np.column_stack([1 - scores, scores])

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class."""
        return self.predict_proba(X).argmax(axis=1)


def _no_classifier(objective: str) -> TypeError:
    return wrong_type(
        "This booster is no classifier: its objective is {objective!r}.", objective=objective
    )
