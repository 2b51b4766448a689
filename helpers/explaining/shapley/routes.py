"""Which models can be read exactly, and the way back from their last step to the user's columns."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from helpers._core.adapter import Meeting
from helpers._core.adapter.boosters import predicting_trees
from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley import boosters, trees
from helpers.explaining.shapley.gradient_boosting import boosting_shap
from helpers.explaining.shapley.linear import linear_shap

# These bound the working memory, and the time that an interrupt waits for a coalition.
_ROWS_AT_ONCE = 50_000
_VALUES_AT_ONCE = 20_000_000


def own_units(met: Meeting) -> str | None:
    """The units in which `exact_shap` reads this model, or None if it cannot."""
    model, library = met.adapter.final, met.adapter.library
    if library == "other" or met.adapter.trace(met.table.shape[1]).origins is None:
        return None
    if library == "xgboost" and predicting_trees(model) is None:
        return None
    if library == "lightgbm" and model.booster_.params.get("linear_tree"):
        return None
    return "probability" if library == "scikit-learn trees" else "log-odds"


def exact_shap(met: Meeting, background: pd.DataFrame | None, interactions: bool) -> trees.Shares:
    """The last step's values, each given back to the user's column that it was made from.

    Only a linear model takes a background.
    """
    adapter, (n_rows, n_columns), order = met.adapter, met.table.shape, 1 + interactions
    origins, n_classes = adapter.trace(n_columns).origins, len(adapter.classes)
    assert origins is not None
    credit = sparse.eye_array(n_columns, format="csr")[origins].T
    others = None if background is None else met.transformed(background)
    values = np.empty((n_rows, *[n_columns] * order, n_classes))
    base = np.empty((n_rows, n_classes))

    def fill(rows: slice) -> None:
        X = met.transformed(met.table.iloc[rows])
        found, base[rows] = _of_last_step(met, X, others, interactions)
        for axis in range(1, 1 + order) if adapter.steps else ():
            made = np.moveaxis(found, axis, 0)
            summed = (credit @ made.reshape(len(made), -1)).reshape(n_columns, *made.shape[1:])
            found = np.moveaxis(summed, 0, axis)
        values[rows] = found

    size = np.clip(_VALUES_AT_ONCE // (len(origins) ** order * n_classes), 1, _ROWS_AT_ONCE)
    chunks = [slice(start, start + size) for start in range(0, n_rows, size)]
    if len(chunks) == 1:
        fill(chunks[0])
    else:
        list(in_threads(fill, chunks, _("Batches of rows"), parallel=False))
    return values, base


def _of_last_step(met: Meeting, X: Any, background: Any, interactions: bool) -> trees.Shares:
    model = met.adapter.final
    match met.adapter.library:
        case "scikit-learn trees":
            return trees.forest_shap(model, X, interactions)
        case "xgboost":
            return boosters.xgboost_shap(model, X, interactions)
        case "lightgbm":
            return boosters.lightgbm_shap(model, X)
        case "catboost":
            return boosters.catboost_shap(model, X)
        case "scikit-learn boosting":
            return boosting_shap(model, X)
        case _:
            return linear_shap(model, X, background)
