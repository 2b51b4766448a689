"""Choose how to compute a model's SHAP values, and credit them to the user's own columns."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import Any

import numpy as np
from scipy import sparse

from helpers._core.adapter import BoundModel, containers
from helpers._core.adapter.boosters import is_made_of_trees
from helpers._core.adapter.containers import Rows
from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley import boosters, patterns, trees
from helpers.explaining.shapley.any_model import exact_cost, interventional_shap
from helpers.explaining.shapley.ensemble import Array, Ensemble, Result, ValuesAndBase
from helpers.explaining.shapley.linear import linear_shap
from helpers.explaining.shapley.log_odds import two_classes
from helpers.explaining.shapley.numpy_quadrature import numpy_shap
from helpers.explaining.shapley.readers import proved_ensemble

# These bound the working memory, and the time that an interrupt waits for a coalition.
_ROWS_AT_ONCE = 50_000
_VALUES_AT_ONCE = 20_000_000
_ROWS_IN_A_PROOF = 100
_WORTH_A_KERNEL = 200_000  # predictions: fewer take less time than numba does to compile
_BASE_TOLERANCE = 1e-4  # in log-odds


def additive_units(bound: BoundModel) -> str | None:
    """The units in which the model adds up trees or columns, or None if it does not."""
    adapter = bound.adapter
    if adapter.library == "other" or _origins(bound) is None:
        return None
    if adapter.library == "scikit-learn trees":
        return "probability"
    return "log-odds" if is_made_of_trees(adapter.final) else None


def path_dependent(bound: BoundModel, interactions: bool) -> Result | None:
    """The values in `additive_units`, or None if the model has no trees that we can trust."""
    model, library = bound.adapter.final, bound.adapter.library
    if library == "xgboost":
        return _by_column(
            bound, lambda X: boosters.xgboost_shap(model, X, interactions), interactions
        )
    if library == "lightgbm" and not interactions:
        return _by_column(bound, lambda X: boosters.lightgbm_shap(model, X))
    if library == "catboost" and not interactions:
        return _by_column(bound, lambda X: boosters.catboost_shap(model, X))
    ensemble = _ensemble(bound, bound.rows)
    if ensemble is None:
        return None
    if library == "scikit-learn trees" and not ensemble.categories:
        return _by_column(
            bound, lambda X: trees.forest_shap(model, ensemble, X, interactions), interactions
        )
    if interactions:
        return None
    return _by_column(bound, lambda X: _per_class(bound, numpy_shap(ensemble, ensemble.encode(X))))


def against_background(
    bound: BoundModel, background: Rows, output: Callable[[Rows], Array], in_additive_units: bool
) -> Iterator[Result]:
    """Interventional values by each route that applies. The last needs only the `output`."""
    adapter = bound.adapter
    used = adapter.used(bound.table.shape[1])
    if in_additive_units and adapter.library == "linear":
        of_background = bound.transformed(background)
        result = _by_column(bound, lambda X: linear_shap(adapter.final, X, of_background))
        if np.allclose(
            result.base[0], output(background).mean(axis=0), rtol=0, atol=_BASE_TOLERANCE
        ):
            yield result  # otherwise a subclass does more than its coefficients say
    elif in_additive_units:
        cost = exact_cost(len(used), len(background))
        if cost is None or cost * len(bound.rows) > _WORTH_A_KERNEL:
            yield from _leaf_by_leaf(bound, background)
    yield interventional_shap(output, bound.rows, background, used)


def _leaf_by_leaf(bound: BoundModel, background: Rows) -> Iterator[Result]:
    """The exact values from the trees themselves, or nothing if that route does not apply."""
    n_columns = bound.table.shape[1]
    ensemble = _ensemble(bound, background)
    origins = _origins(bound)
    if ensemble and origins and patterns.can_compute(ensemble, len(set(origins)), len(background)):
        of_background = ensemble.encode(bound.transformed(background))

        def compute(X: Any) -> ValuesAndBase:
            cells = ensemble.encode(X)
            by_output = patterns.pattern_shap(ensemble, cells, of_background, origins, n_columns)
            return _per_class(bound, by_output)

        yield _in_batches(bound, compute, interactions=False)


def _origins(bound: BoundModel) -> list[int] | None:
    """The user's column behind each feature of the last step, or None if some are mixed."""
    return bound.adapter.trace(bound.table.shape[1]).origins


def _ensemble(bound: BoundModel, rows: Rows) -> Ensemble | None:
    """Our reading of the last step's trees, if there is a reader for them and it is proved."""
    if bound.adapter.library not in ("scikit-learn trees", "scikit-learn boosting"):
        return None
    step = ceil(len(rows) / _ROWS_IN_A_PROOF)
    sample = containers.take(rows, slice(None, None, step))
    return proved_ensemble(bound.adapter.final, bound.transformed(sample))


def _per_class(bound: BoundModel, by_output: ValuesAndBase) -> ValuesAndBase:
    """The values of each class, where boosting has a single output for two classes."""
    if len(by_output.base) == len(bound.adapter.classes):
        return by_output
    return ValuesAndBase(two_classes(by_output.values), two_classes(by_output.base))


def _by_column(
    bound: BoundModel, of_last_step: Callable[[Any], ValuesAndBase], interactions: bool = False
) -> Result:
    """The last step's values, each given back to the user's column that it was made from."""
    n_columns = bound.table.shape[1]
    # By (column, feature): 1 where the feature is made from the column.
    credit = sparse.eye_array(n_columns, format="csr")[_origins(bound)].T
    feature_axes = (1, 2) if interactions else (1,)

    def compute(X: Any) -> ValuesAndBase:
        values, base = of_last_step(X)
        if bound.adapter.steps:
            for axis in feature_axes:
                by_feature = np.moveaxis(values, axis, 0)
                by_column = credit @ by_feature.reshape(len(by_feature), -1)
                values = np.moveaxis(by_column.reshape(n_columns, *by_feature.shape[1:]), 0, axis)
        return ValuesAndBase(values, base)

    return _in_batches(bound, compute, interactions)


def _in_batches(
    bound: BoundModel, compute: Callable[[Any], ValuesAndBase], interactions: bool
) -> Result:
    """Call `compute` on the last step's input, for some of the rows at a time."""
    n_rows, n_columns = bound.table.shape
    n_classes = len(bound.adapter.classes)
    n_features = len(_origins(bound) or [])
    n_feature_axes = 2 if interactions else 1
    values = np.empty((n_rows, *[n_columns] * n_feature_axes, n_classes))
    base = np.empty((n_rows, n_classes))

    def fill(rows: slice) -> None:
        values[rows], base[rows] = compute(bound.transformed(containers.take(bound.rows, rows)))

    values_per_row = n_features**n_feature_axes * n_classes
    size = int(np.clip(_VALUES_AT_ONCE // values_per_row, 1, _ROWS_AT_ONCE))
    chunks = [slice(start, start + size) for start in range(0, n_rows, size)]
    if len(chunks) == 1:
        fill(chunks[0])
    else:
        list(in_threads(fill, chunks, _("Batches of rows"), parallel=False))
    return Result(values, base)
