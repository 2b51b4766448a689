"""The models that the lessons study, fitted the same way in each."""

from typing import TYPE_CHECKING, Any

import pandas as pd
from numpy.typing import ArrayLike

from helpers._core.checks import one_column, same_rows
from helpers._core.signatures import short_signature

if TYPE_CHECKING:
    from sklearn.ensemble import RandomForestClassifier
    from xgboost import XGBClassifier

    from helpers.data.named_xgboost import NamedXGBClassifier


def _check(X: pd.DataFrame, y: ArrayLike) -> None:
    one_column(y, "y")
    same_rows(X=X, y=y)


@short_signature
def fit_churn_model(X: pd.DataFrame, y: ArrayLike, **params: Any) -> "XGBClassifier":
    """Fit the small xgboost model of lesson 01, on 0/1 labels. `params` override its settings."""
    from xgboost import XGBClassifier

    _check(X, y)
    settings = {
        "n_estimators": 100,
        "max_depth": 3,
        "learning_rate": 0.05,
        "enable_categorical": True,
    }
    return XGBClassifier(**(settings | params)).fit(X, y)


@short_signature
def fit_forest(X: pd.DataFrame, y: ArrayLike, **params: Any) -> "RandomForestClassifier":
    """Fit the random forest of 100 trees of lesson 10. `params` override its settings."""
    from sklearn.ensemble import RandomForestClassifier

    _check(X, y)
    forest = RandomForestClassifier(**{"random_state": 0, "n_jobs": -1, **params}).fit(X, y)
    # Threads add up the votes in any order, which could break a tie differently at each call.
    return forest.set_params(n_jobs=params.get("n_jobs"))


@short_signature
def fit_xgboost(X: pd.DataFrame, y: ArrayLike, **params: Any) -> "NamedXGBClassifier":
    """Fit an xgboost classifier that takes any labels and column names. `params` go to xgboost.

    The `XGBClassifier` itself, which numbers the classes from 0, is in `.xgboost_`.

    >>> X = pd.DataFrame({"tenure<12": [0, 0, 1, 1]})
    >>> fit_xgboost(X, ["No", "No", "Yes", "Yes"], min_child_weight=0).predict(X).tolist()
    ['No', 'No', 'Yes', 'Yes']
    """
    from helpers.data.named_xgboost import NamedXGBClassifier

    _check(X, y)
    return NamedXGBClassifier(params).fit(X, y)
