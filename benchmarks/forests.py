"""Full-depth forests on invented rows."""

import copy
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier


def wide_forest(
    n_features: int, n_rows: int = 2000, n_trees: int = 100, n_classes: int = 2
) -> tuple[Any, pd.DataFrame]:
    """A forest fitted on 10,000 rows of normal features, which all count, and new rows."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(10_000 + n_rows, n_features))).add_prefix("x")
    weights = 1 / np.sqrt(1 + np.arange(n_features))
    y = pd.qcut(X @ weights + rng.normal(size=len(X)), n_classes, labels=False)
    model = RandomForestClassifier(n_trees, n_jobs=-1, random_state=0)
    return model.fit(X[:10_000], y[:10_000]).set_params(n_jobs=None), X[10_000:]


def first_trees(model: Any, n_trees: int) -> Any:
    """The same forest, cut short."""
    some = copy.copy(model)
    some.estimators_, some.n_estimators = model.estimators_[:n_trees], n_trees
    return some
