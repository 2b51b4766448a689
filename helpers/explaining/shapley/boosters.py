"""TreeSHAP for xgboost, LightGBM and CatBoost, each by its own routine, in log-odds.

This serves CatBoost, small jobs, and any model whose trees our readers cannot prove.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from helpers._core.adapter.boosters import predicting_rounds, unwrap_xgboost
from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley.ensemble import ValuesAndBase
from helpers.explaining.shapley.log_odds import two_classes, xgboost_input

_ROWS_AT_ONCE = 500
_ROWS_AT_ONCE_FOR_CATBOOST = 5000  # at each call, it first goes over every leaf


def routine_of(library: str, interactions: bool) -> Callable[[Any, Any], ValuesAndBase] | None:
    """The library's own routine, which takes the model and its input, if it has one."""
    if library == "xgboost":
        return partial(xgboost_shap, interactions=interactions)
    if interactions:
        return None
    return {"lightgbm": lightgbm_shap, "catboost": catboost_shap}.get(library)


def xgboost_shap(model: Any, X: Any, interactions: bool) -> ValuesAndBase:
    """The values of the rounds that predict, or their interaction values."""
    import xgboost
    from sklearn.utils import _safe_indexing  # documented, despite its name

    classifier = unwrap_xgboost(model)
    X = xgboost_input(model, X)
    # A slice of the booster, or of a DMatrix, would forget the names of the categories.
    options = {
        "pred_interactions" if interactions else "pred_contribs": True,
        "iteration_range": (0, predicting_rounds(model)),
        "strict_shape": True,
        "validate_features": False,
    }

    def compute(rows: list[int]) -> NDArray[Any]:
        part = _safe_indexing(X, rows)
        matrix = xgboost.DMatrix(part, missing=classifier.missing, enable_categorical=True)
        return classifier.get_booster().predict(matrix, **options)

    return _in_batches(compute, X.shape[0], _ROWS_AT_ONCE)


def lightgbm_shap(model: Any, X: Any) -> ValuesAndBase:
    """The values of a table or of a sparse matrix, for which LightGBM gives sparse ones."""
    from sklearn.utils import _safe_indexing

    def compute(rows: list[int]) -> NDArray[Any]:
        values = model.booster_.predict(_safe_indexing(X, rows), pred_contrib=True)
        if sparse.issparse(X):
            values = (sparse.hstack(values) if isinstance(values, list) else values).toarray()
        return values.reshape(len(rows), -1, X.shape[1] + 1)

    return _in_batches(compute, X.shape[0], _ROWS_AT_ONCE)


def catboost_shap(model: Any, X: Any) -> ValuesAndBase:
    """The values of rows that may hold categories, text or embeddings."""
    import catboost
    from sklearn.utils import _safe_indexing

    kinds = {
        "cat_features": model.get_cat_feature_indices(),
        "text_features": model.get_text_feature_indices(),
        "embedding_features": model.get_embedding_feature_indices(),
    }

    def compute(rows: list[int]) -> NDArray[Any]:
        pool = catboost.Pool(_safe_indexing(X, rows), **kinds)
        values = model.get_feature_importance(pool, type="ShapValues")
        return values.reshape(len(rows), -1, X.shape[1] + 1)

    return _in_batches(compute, X.shape[0], _ROWS_AT_ONCE_FOR_CATBOOST)


def _in_batches(
    compute: Callable[[list[int]], NDArray[Any]], n_rows: int, size: int
) -> ValuesAndBase:
    """`compute` gives (rows, outputs, features[, features]), with the base as a last feature."""
    batches = [list(range(start, min(start + size, n_rows))) for start in range(0, n_rows, size)]
    parts = np.concatenate(list(in_threads(compute, batches, _("SHAP values"), parallel=False)))
    parts = two_classes(np.moveaxis(parts, 1, -1))
    if parts.ndim == 4:  # interactions
        return ValuesAndBase(parts[:, :-1, :-1], parts[:, -1, -1])
    return ValuesAndBase(parts[:, :-1], parts[:, -1])
