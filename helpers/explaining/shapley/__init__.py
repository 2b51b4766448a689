"""SHAP values with named classes and columns, in known units, checked against the model."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from helpers._core.adapter import Adapter, Meeting
from helpers._core.checks import warn
from helpers._core.language import _, refusal, wrong_type
from helpers.explaining.shapley.any_model import LEAST_BACKGROUND, interventional_shap
from helpers.explaining.shapley.log_odds import has_log_odds, raw_scores
from helpers.explaining.shapley.routes import exact_shap, own_units
from helpers.explaining.shapley.trees import Shares

if TYPE_CHECKING:
    import shap

__all__ = ["explain", "explain_interactions", "has_log_odds", "own_units", "plain_shap"]


class BackgroundWarning(UserWarning):
    """The rows to explain serve as their own background."""


class Plain(NamedTuple):
    """What a `shap.Explanation` holds, for callers that need not wait for shap to load."""

    values: Any
    base_values: Any
    data: Any
    feature_names: list[str]
    output_names: Any
    units: str


def explain(
    model: Any, X: Any, *, target: Any = None, background: Any = None, units: str | None = None
) -> "shap.Explanation":
    """The SHAP values of a fitted classifier or pipeline, for each row of X.

    X is a pandas or polars table, an array or a sparse matrix. Columns are matched by name. The
    shape is (rows, features, classes), with the classes named and in `model.classes_` order, for
    two classes too; or (rows, features) when `target` names a class. Base value plus contributions
    is checked to equal the model's output, whose units are in the result's `.units`.

    `units` is "probability" or "log-odds" (raw scores). Left out, it is "log-odds" for xgboost's
    trees, alone or in a pipeline, and "probability" for anything else. Ask for "log-odds" with
    LightGBM, CatBoost, scikit-learn's gradient boosting or a linear model: their values are then
    exact, and far quicker.

    Without `background`, scikit-learn's trees and forests get path-dependent TreeSHAP, and so do
    boosted trees in log-odds. In a pipeline, a column then gets the sum of the values of the
    columns made from it. A pipeline with a step that may mix columns, such as a PCA, counts as any
    other model.

    With `background`, any model gets interventional values against those rows. Any other model
    needs them, and warns if it must take 50 rows of X instead. The values are exact for a linear
    model in log-odds, and otherwise up to 8 features. Past 4 million predictions, the background is
    sampled, down to 50 rows, and more than 8 features are estimated from random orders of arrival.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X = pd.DataFrame({"fee": [10, 10, 90, 90], "age": [30, 60, 30, 60]})
    >>> tree = DecisionTreeClassifier().fit(X, ["stay", "stay", "churn", "churn"])
    >>> explain(tree, X, target="churn").values[0].tolist()
    [-0.5, 0.0]
    """
    return _for_shap(plain_shap(model, X, target, background, units))


def explain_interactions(model: Any, X: Any, *, target: Any = None) -> "shap.Explanation":
    """SHAP interaction values of a tree model: like `explain`, with a second axis of features.

    Entry (i, j) is half the joint effect of two features, and (i, i) what feature i does alone.
    Summing over j gives the SHAP value of feature i.
    """
    return _for_shap(plain_shap(model, X, target, None, None, interactions=True))


def _for_shap(found: Plain) -> "shap.Explanation":
    from helpers.explaining.shapley.result import Explanation

    parts = found._asdict()
    del parts["units"]
    explanation = Explanation(**parts)
    explanation.units = found.units
    return explanation


def plain_shap(
    model: Any, X: Any, target: Any, background: Any, units: str | None, interactions: bool = False
) -> Plain:
    """All the work of `explain` and `explain_interactions`."""
    adapter = Adapter(model)
    adapter.require_probabilities()
    met, classes = Meeting(adapter, X), adapter.classes
    table = met.table
    k = None if target is None else adapter.position_of(target)
    units = _units(met, units)
    raw, exact, linear = units == "log-odds", units == own_units(met), adapter.library == "linear"
    if interactions and not exact:
        raise wrong_type(
            "Interaction values need a tree model of scikit-learn or xgboost, whose columns are "
            "not mixed."
        )

    def output(rows: pd.DataFrame) -> Any:
        return raw_scores(met, rows) if raw else met.scores(rows)

    def routes() -> Iterator[Shares]:
        if exact and (linear or background is None):
            yield exact_shap(met, _background(met, background) if linear else None, interactions)
        if not interactions:
            used = adapter.used(table.shape[1])
            yield interventional_shap(output, table, _background(met, background), used)

    expected = output(table)  # first, so that the model refuses what it cannot read
    for values, base in routes():
        base = np.broadcast_to(base, expected.shape).copy()
        gap = np.abs(base + values.sum(axis=(1, 2) if interactions else 1) - expected).max()
        if gap <= (1e-3 if raw else 1e-5):
            break
    else:
        raise RuntimeError(
            _(
                "The SHAP values miss the model's output by up to {gap:.2g}. Either the model does "
                "not always give a row the same score, or its trees are too deep for interactions.",
                gap=gap,
            )
        )

    names: Any = [str(name) for name in classes]
    if k is not None:
        values, base, names = values[..., k], base[:, k], names[k]
    features = [str(name) for name in table.columns]
    # Beside whole numbers, pandas would turn a missing category into a huge one.
    plain = {name: np.asarray(table[name]).dtype for name in table.select_dtypes("category")}
    cells = (table.astype(plain) if plain else table).to_numpy()
    return Plain(values, base, cells, features, names, units)


def _units(met: Meeting, asked: str | None) -> str:
    if asked is None:
        xgboost = met.adapter.library == "xgboost" and met.adapter.only_pipelines
        return "log-odds" if xgboost and own_units(met) else "probability"
    if asked not in ("probability", "log-odds"):
        raise refusal("units must be 'probability' or 'log-odds', not {asked!r}.", asked=asked)
    if asked == "log-odds" and not has_log_odds(met):
        raise refusal(
            "This {kind} does not get its probabilities by adding up log-odds, as boosted trees "
            "and a logistic regression do. Ask for units='probability'.",
            kind=type(met.adapter.final).__name__,
        )
    return asked


def _background(met: Meeting, background: Any) -> pd.DataFrame:
    if background is not None:
        return met.alike(background, "background")
    if len(met.table) < 2:
        raise refusal(
            "This model is explained by comparing with other rows, and there is only one. Pass "
            "some, as in background=X_train."
        )
    message = _(
        "This model is explained by comparing with other rows, so the rows of X were compared with "
        "each other. Unless they are typical rows, that can reverse the signs. Say which rows to "
        "compare with, as in background=X_train."
    )
    warn(BackgroundWarning(message))
    return met.table.sample(min(len(met.table), LEAST_BACKGROUND), random_state=0)
