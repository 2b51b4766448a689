"""The SHAP values of a learner's model for being late, by each of the ways that are sound."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from helpers._core.adapter import Adapter, BoundModel
from helpers._core.language import _
from helpers.checking.tasks.work import Work
from helpers.explaining.shapley import explain

if TYPE_CHECKING:
    import shap

_DECIMALS_COMPARED = 5  # two ways whose values agree so far count as one


class Shap(NamedTuple):
    """The base value, and a row of SHAP values for each flight."""

    base: float
    values: pd.DataFrame


def shap_of_late(work: Work, rows: pd.DataFrame, background: pd.DataFrame | None = None) -> Shap:
    """One value for each of the model's columns, as shap gives them where it can.

    Without a background, a linear model is compared with its training rows.
    """
    adapter = Adapter(work.model)
    # Without a background, `explain` gives shap's values for a forest, hundreds of times sooner.
    quicker = adapter.library == "scikit-learn trees" and background is None
    if not (adapter.steps or adapter.library == "linear" or quicker):
        with suppress(Exception):  # shap refuses some models and tables, each in its own way
            return _by_shap(work, rows, background)
    adds_probabilities = adapter.library in ("scikit-learn trees", "other")
    return _by_explain(work, rows, background, "probability" if adds_probabilities else "log-odds")


def every_shap(
    work: Work, rows: pd.DataFrame, background: pd.DataFrame | None = None
) -> Iterator[Shap]:
    """Each distinct result that a learner may get: by shap, or by `explain` in either unit."""
    ways: list[Callable[..., Shap]] = [_by_shap, partial(_by_explain, units="log-odds")]
    if background is not None or Adapter(work.model).library == "scikit-learn trees":
        ways.append(partial(_by_explain, units="probability"))
    seen: list[list[float]] = []
    for way in ways:
        with suppress(Exception):  # each way takes only some models
            sample = way(work, rows.head(1), background)
            first_row = sample.values.iloc[0].round(_DECIMALS_COMPARED).tolist()
            if first_row not in seen:
                yield way(work, rows, background)
                seen.append(first_row)


def _by_shap(work: Work, rows: pd.DataFrame, background: pd.DataFrame | None) -> Shap:
    """The values by shap. Of a pipeline, it explains the last step, on the columns it gets."""
    import shap

    adapter = Adapter(work.model)

    def prepared(table: pd.DataFrame) -> Any:
        bound = BoundModel(adapter, work.features(table))
        transformed = bound.transformed(bound.table)
        return transformed.toarray() if sparse.issparse(transformed) else transformed

    if adapter.library == "linear":
        compared_with = work.train if background is None else background
        explainer = shap.LinearExplainer(adapter.final, prepared(compared_with))
    else:
        data = None if background is None else prepared(background)
        explainer = shap.TreeExplainer(adapter.final, data=data)
    columns = None if adapter.steps else work.features(rows).columns
    return _of_late(explainer(prepared(rows)), rows, columns)


def _by_explain(
    work: Work, rows: pd.DataFrame, background: pd.DataFrame | None, units: str
) -> Shap:
    if background is None and Adapter(work.model).library == "linear":
        background = work.train
    X = work.features(rows)
    if background is not None:
        background = work.features(background)
    return _of_late(explain(work.model, X, background=background, units=units), rows, X.columns)


def _of_late(explanation: "shap.Explanation", rows: pd.DataFrame, columns: pd.Index | None) -> Shap:
    """The part of an explanation that is about class 1, late."""
    if explanation.values.ndim == 3:
        explanation = explanation[:, :, 1]
    values = pd.DataFrame(explanation.values, index=rows.index, columns=columns)
    return Shap(float(explanation.base_values[0]), values)


def extreme_flights(work: Work, rows: pd.DataFrame, *, lowest: bool) -> pd.DataFrame:
    """The flights with the lowest or the highest score. Under a tree, many may be tied."""
    scores = work.scores(rows)
    return rows[scores == (scores.min() if lowest else scores.max())]


def in_any_order(answer: Any) -> Any:
    """One row's SHAP values, sorted, from an explanation, a Series, a dict or an array."""
    values = getattr(answer, "values", answer)
    try:
        if callable(values):  # as in a dict
            values = values()
        return np.sort(np.array(list(values), dtype=float).squeeze())
    except (TypeError, ValueError):
        return answer


def needs_a_background(work: Work) -> str | None:
    """The fault of a model that a task without a background cannot explain."""
    if Adapter(work.model).library == "other":
        return _(
            "The SHAP values of this kind of model depend on a background, and this task has "
            "none. Use xgboost for this task."
        )
    return None


def background_advice(work: Work) -> str | None:
    """What a learner with a linear model must know to get our numbers."""
    if Adapter(work.model).library == "linear":
        return _(
            "A linear model needs a background, and we take all its training rows: "
            '`explain(model, rows, background=X_train, units="log-odds")`.'
        )
    return None
