"""The raw scores of the models that add things up, before they become probabilities."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from helpers._core.adapter import Meeting
from helpers._core.adapter.boosters import plain_xgboost


def xgboost_input(model: Any, X: Any) -> Any:
    """The rows as xgboost's own classifier takes them, if it is in the course's wrapper."""
    return X if plain_xgboost(model) is model else model.xgboost_input(X)


def two_classes(one_per_output: NDArray[Any]) -> NDArray[Any]:
    """With two classes, the log-odds of the first are minus those of the second."""
    found = one_per_output.astype(float)
    return np.concatenate([-found, found], axis=-1) if found.shape[-1] == 1 else found


def raw_scores(met: Meeting, table: Any) -> NDArray[Any]:
    """The last step's raw scores, one column per class."""
    model, library, X = met.adapter.final, met.adapter.library, met.transformed(table)
    if library == "xgboost":
        raw = plain_xgboost(model).predict(xgboost_input(model, X), output_margin=True)
    elif library == "lightgbm":
        raw = model.predict(X, raw_score=True)
    elif library == "catboost":
        raw = model.predict(X, prediction_type="RawFormulaVal")
    else:
        raw = model.decision_function(X)
    return two_classes(np.reshape(raw, (len(table), -1)))


def has_log_odds(met: Meeting) -> bool:
    """Whether the model has raw scores, and its probabilities are their sigmoid or softmax."""
    if met.adapter.library in ("scikit-learn trees", "other"):
        return False
    rows = met.table.head(100)
    raw, scores = raw_scores(met, rows), met.scores(rows)
    converted = softmax(raw / 2 if raw.shape[1] == 2 else raw, axis=1)
    return raw.shape == scores.shape and np.allclose(converted, scores, rtol=0, atol=1e-5)
