"""A linear model's SHAP values in log-odds, which have a closed form."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from helpers.explaining.shapley.ensemble import ValuesAndBase
from helpers.explaining.shapley.log_odds import two_classes


def linear_shap(model: Any, X: Any, background: Any) -> ValuesAndBase:
    """Each coefficient, times the feature's distance from its mean in the background."""
    mean = np.ravel(_numbers(background).mean(axis=0))
    coefficients = two_classes(_dense(model.coef_).T)
    values = (_dense(X) - mean)[..., None] * coefficients
    base = mean @ coefficients + two_classes(np.atleast_1d(model.intercept_))
    return ValuesAndBase(values, base)


def _numbers(X: Any) -> Any:
    return X.astype(float) if sparse.issparse(X) else np.asarray(X, dtype=float)


def _dense(X: Any) -> NDArray[Any]:
    return X.toarray() if sparse.issparse(X) else _numbers(X)
