"""TreeSHAP for scikit-learn's trees and forests, by the quickest exact route."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley.ensemble import Ensemble, ValuesAndBase

Kernel = Literal["coalitions", "quadrature", "shap"]

_LONGEST_PATH_FOR_SHAP = 20  # in distinct features; its rounding errors double with each one
_WORTH_A_KERNEL = 5_000_000  # nodes times rows: shap does less in the time that numba takes to load
_MOST_FEATURES_FOR_COALITIONS = 6
_SECOND_OF_SHAP = 10_000_000  # nodes times rows


def quickest(n_features: int, n_rows: int, n_nodes: int, depth: int, pairs: bool) -> Kernel:
    """The route for this work. docs/speed.md has the measurements."""
    walks_per_row = n_features if pairs else 1  # of shap, which repeats its work for each feature
    small = n_rows * n_nodes * walks_per_row < _WORTH_A_KERNEL
    if small and min(n_features, depth) <= _LONGEST_PATH_FOR_SHAP:
        return "shap"
    few = n_features <= _MOST_FEATURES_FOR_COALITIONS and n_rows >= 4**n_features
    return "coalitions" if few else "quadrature"


def forest_shap(model: Any, ensemble: Ensemble, X: Any, interactions: bool) -> ValuesAndBase:
    """A forest's path-dependent values, if it splits on numbers. Equal rows are explained once."""
    import numba

    cells = ensemble.encode(X)
    as_bytes = cells.view(f"V{cells.shape[1] * cells.itemsize}").ravel()
    _distinct, first, repeated = np.unique(as_bytes, return_index=True, return_inverse=True)
    rows = cells[first]
    trees = ensemble.trees
    used = ensemble.used_features
    n_nodes = ensemble.n_nodes
    depth = max(tree.depth for tree in trees)
    route = quickest(len(used), len(rows), n_nodes, depth, interactions)
    if len(used) == 0:
        base = np.mean([tree.value[0] for tree in trees], axis=0)
        n_feature_axes = 2 if interactions else 1
        values = np.zeros((len(rows), *[rows.shape[1]] * n_feature_axes, len(base)))
    elif route == "shap" or numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        values, base = library_shap(model, rows, n_nodes, interactions)
    elif route == "coalitions":
        from helpers.explaining.shapley.coalitions import coalition_shap

        values, base = coalition_shap(trees, rows, used, interactions)
    else:
        from helpers.explaining.shapley.quadrature import quadrature_shap

        values, base = quadrature_shap(ensemble, rows, interactions)
    return ValuesAndBase(values[repeated], base)


def library_shap(
    model: Any, rows: NDArray[np.float32], n_nodes: int, interactions: bool
) -> ValuesAndBase:
    """shap's own routine, a second's work at a time, so that it shows progress and can stop."""
    import shap

    explainer = shap.TreeExplainer(_for_shap(model))

    def compute(batch: NDArray[np.float32]) -> NDArray[Any]:
        if interactions:
            return explainer.shap_interaction_values(batch)
        return explainer.shap_values(batch, check_additivity=False)

    # For interactions, shap walks the trees twice for each feature.
    walks_per_row = 2 * rows.shape[1] if interactions else 1
    size = max(1, _SECOND_OF_SHAP // (n_nodes * walks_per_row))
    batches = [rows[start : start + size] for start in range(0, len(rows), size)]
    parts = in_threads(compute, batches, _("SHAP values"), parallel=False)
    return ValuesAndBase(np.concatenate(list(parts)), np.asarray(explainer.expected_value))


def _for_shap(model: Any) -> Any:
    """The model as an instance of scikit-learn's own class, since shap refuses a subclass."""
    known = next(kind for kind in type(model).__mro__ if kind.__module__.startswith("sklearn."))
    plain: Any = object.__new__(known)
    vars(plain).update(vars(model))
    return plain
