"""SHAP values with named classes and columns, in known units, checked against the model."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from helpers._core.adapter import Adapter, BoundModel
from helpers._core.adapter.containers import Rows
from helpers._core.checks import ROUNDING
from helpers._core.dtypes import LARGEST_EXACT_IN_A_FLOAT
from helpers._core.language import _, refusal, wrong_type
from helpers._core.tracebacks import about_input
from helpers.explaining.shapley.ensemble import Array
from helpers.explaining.shapley.log_odds import has_log_odds, raw_scores
from helpers.explaining.shapley.routes import Result, against_background, own_units, path_dependent

if TYPE_CHECKING:
    import shap

__all__ = [
    "NeedsBackground",
    "ShapValues",
    "explain",
    "explain_interactions",
    "is_linear",
    "shap_arrays",
]

_TOLERANCES = {"probability": 1e-5, "log-odds": 1e-3}  # xgboost adds up in single precision


class NeedsBackground(ValueError):
    """A model can only be explained by comparing with other rows, and none were given."""


class ShapValues(NamedTuple):
    """What a `shap.Explanation` holds, for callers that need not wait for shap to load."""

    values: Any
    base_values: Any
    data: Any
    feature_names: list[str]
    output_names: Any
    units: str
    error: Any


def explain(
    model: Any, X: Any, *, target: Any = None, background: Any = None, units: str | None = None
) -> "shap.Explanation":
    """The SHAP values of a fitted classifier or pipeline, for each row of X.

    X is a pandas or polars table, an array or a sparse matrix. Columns are matched by name. The
    shape is (rows, features, classes), with the classes named and in `model.classes_` order, for
    two classes too; or (rows, features) when `target` names a class. Base value plus contributions
    is checked to equal the model's output, whose units are in the result's `.units`.

    Without `background`, trees get path-dependent values, in the units in which they add up:
    "probability" for scikit-learn's trees and forests, and "log-odds" (raw scores) for xgboost,
    LightGBM, CatBoost and scikit-learn's gradient boosting. In a pipeline, a column gets the sum of
    the values of the columns made from it. Any other model needs a background. So does a pipeline
    with a step that may mix columns, such as a PCA.

    With `background`, any model gets interventional values against those rows. `units` is then
    "log-odds" for xgboost's trees, alone or in a pipeline, and "probability" for anything else. You
    may ask for "log-odds" with any boosted trees or a linear model.

    A row's values never depend on the other rows of X. They are exact for a linear model in
    log-odds. They are exact for scikit-learn's trees in the units in which they add up, with a
    background of up to 2,048 rows (more if the trees are small). For any model, they are exact
    if 2 ** features times the rows of the background is at most 32,768. Otherwise they are
    estimated from random orders of arrival, on at most 256 rows of the background. `.error` has the
    shape of the values, and holds their standard errors: zeros when they are exact.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X = pd.DataFrame({"fee": [10, 10, 90, 90], "age": [30, 60, 30, 60]})
    >>> tree = DecisionTreeClassifier().fit(X, ["stay", "stay", "churn", "churn"])
    >>> explain(tree, X, target="churn").values[0].tolist()
    [-0.5, 0.0]
    """
    return _for_shap(shap_arrays(model, X, target, background, units))


def explain_interactions(model: Any, X: Any, *, target: Any = None) -> "shap.Explanation":
    """SHAP interaction values of a tree model: like `explain`, with a second axis of features.

    Entry (i, j) is half the joint effect of two features, and (i, i) what feature i does alone.
    Summing over j gives the SHAP value of feature i.
    """
    return _for_shap(shap_arrays(model, X, target, None, None, interactions=True))


def _for_shap(found: ShapValues) -> "shap.Explanation":
    from helpers.explaining.shapley.result import Explanation

    parts = found._asdict()
    del parts["units"], parts["error"]
    explanation = Explanation(**parts)
    explanation.units, explanation.error = found.units, found.error
    return explanation


def is_linear(bound: BoundModel) -> bool:
    """Whether the model adds up one term for each column, so that log-odds cost almost nothing."""
    return (
        bound.adapter.library == "linear" and own_units(bound) is not None and has_log_odds(bound)
    )


def shap_arrays(
    model: Any, X: Any, target: Any, background: Any, units: str | None, interactions: bool = False
) -> ShapValues:
    """All the work of `explain` and `explain_interactions`."""
    adapter = Adapter(model)
    adapter.require_probabilities()
    bound = BoundModel(adapter, X)
    k = None if target is None else adapter.position_of(target)
    _check_units(bound, units)
    if background is None:
        found, units = _without_background(bound, units, interactions)
    else:
        found, units = _with_background(bound, bound.alike(background, "background"), units)

    values = found.values
    base = np.broadcast_to(found.base, (len(values), values.shape[-1])).copy()
    error = np.broadcast_to(0.0, values.shape) if found.error is None else found.error
    names: Any = [str(name) for name in adapter.classes]
    if k is not None:
        values, base, error, names = values[..., k], base[:, k], error[..., k], names[k]
    features = [str(name) for name in bound.table.columns]
    return ShapValues(values, base, _cells(bound.table), features, names, units, error)


def _check_units(bound: BoundModel, asked: str | None) -> None:
    if asked not in (None, "probability", "log-odds"):
        raise refusal("units must be 'probability' or 'log-odds', not {asked!r}.", asked=asked)
    if asked == "log-odds" and not has_log_odds(bound):
        raise refusal(
            "This {kind} does not get its probabilities by adding up log-odds, as boosted trees "
            "and a logistic regression do. Ask for units='probability'.",
            kind=type(bound.adapter.final).__name__,
        )


def _without_background(
    bound: BoundModel, asked: str | None, interactions: bool
) -> tuple[Result, str]:
    """Path-dependent values, and their units."""
    units = None if bound.adapter.library == "linear" else own_units(bound)
    if units is None or (units == "log-odds" and not has_log_odds(bound)):
        raise _cannot_follow_the_trees(bound, interactions)
    if asked not in (None, units):
        message = _(
            "These trees add up in log-odds. To share out a probability, they need rows to compare "
            "with. Give some typical rows, as in background=X_train."
        )
        raise about_input(NeedsBackground(message))
    expected = _output(
        bound, bound.rows, units
    )  # first, so that the model refuses what it cannot read
    found = path_dependent(bound, interactions)
    if found is None or (not interactions and _gap(found, expected) > _TOLERANCES[units]):
        raise _cannot_follow_the_trees(bound, interactions)
    return _first_that_adds_up([found], expected, units), units


def _cannot_follow_the_trees(bound: BoundModel, interactions: bool) -> Exception:
    if interactions:
        return wrong_type(
            "Interaction values need a tree model whose columns are not mixed: xgboost, or a tree "
            "or a forest of scikit-learn that splits on numbers only."
        )
    message = _(
        "This {kind} can only be explained by comparing with other rows. Give some typical ones, "
        "as in background=X_train.",
        kind=type(bound.adapter.model).__name__,
    )
    return about_input(NeedsBackground(message))


def _with_background(bound: BoundModel, background: Rows, asked: str | None) -> tuple[Result, str]:
    """Interventional values, and their units."""
    adapter, own = bound.adapter, own_units(bound)
    xgboost_trees = adapter.library == "xgboost" and adapter.only_pipelines and own is not None
    raw = adapter.gives_margins or (xgboost_trees and has_log_odds(bound))
    units = asked or ("log-odds" if raw else "probability")

    def output(rows: Rows) -> Array:
        return _output(bound, rows, units)

    expected = output(bound.rows)
    routes = against_background(bound, background, output, in_own_units=units == own)
    return _first_that_adds_up(routes, expected, units), units


def _output(bound: BoundModel, rows: Rows, units: str) -> Array:
    found = raw_scores(bound, rows) if units == "log-odds" else bound.scores(rows)
    if not np.isfinite(found).all():
        raise refusal("The model gives a missing or infinite score to some of these rows.")
    if units == "probability" and (
        bound.adapter.gives_margins or found.min() < -ROUNDING or found.max() > 1 + ROUNDING
    ):
        raise refusal(
            "The model's predict_proba gives scores that are not probabilities, so it has no "
            "probability to share out."
        )
    return found


def _gap(found: Result, expected: Array) -> float:
    """How far the base value plus a row's SHAP values is from the model's output, at most."""
    features = tuple(range(1, found.values.ndim - 1))
    gaps = np.abs(found.base + found.values.sum(axis=features) - expected)
    return float(np.nan_to_num(gaps, nan=np.inf).max())


def _first_that_adds_up(results: Iterable[Result], expected: Array, units: str) -> Result:
    for found in results:
        if (gap := _gap(found, expected)) <= _TOLERANCES[units]:
            return found
    raise RuntimeError(
        _(
            "The SHAP values miss the model's output by up to {gap:.2g}. Either the model does "
            "not always give a row the same score, or its trees are too deep for interactions.",
            gap=gap,
        )
    )


def _cells(table: pd.DataFrame) -> Array:
    """The rows' values, in an array of a type that changes none."""
    # Beside whole numbers, pandas would turn a missing category into a huge one.
    plain = {name: np.asarray(table[name]).dtype for name in table.select_dtypes("category")}
    table = table.astype(plain) if plain else table
    cells, whole = table.to_numpy(), table.select_dtypes("integer")
    if cells.dtype.kind == "f" and (whole.abs().max() >= LARGEST_EXACT_IN_A_FLOAT).any():
        return table.astype(object).to_numpy()
    return cells
