"""TreeSHAP for scikit-learn's two kinds of gradient boosting, which have no routine for it.

The method is that of `quadrature_kernel.py`. These trees are small and may split on categories, so
NumPy does the work, and nothing is compiled. shap would read a category's number as a quantity.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley.log_odds import two_classes
from helpers.explaining.shapley.trees import Shares
from helpers.explaining.shapley.weights import gauss_legendre

Array = NDArray[Any]

_ROWS_AT_ONCE = 2000


class _Tree(NamedTuple):
    output: int
    depth: int
    left: Array  # 0 or less at a leaf
    right: Array
    feature: Array
    cover: Array
    value: Array
    goes_left: Callable[[int, Array], Array]  # from a node and its feature's values


def boosting_shap(model: Any, X: Any) -> Shares:
    """The path-dependent values, in log-odds."""
    read = _binned if hasattr(model, "_predictors") else _plain
    trees, columns, start = read(model, X)
    values = np.zeros((len(start), *columns.shape))
    chunks = [slice(i, i + _ROWS_AT_ONCE) for i in range(0, columns.shape[1], _ROWS_AT_ONCE)]

    def add(task: tuple[_Tree, slice]) -> None:
        tree, rows = task
        _add_tree(tree, columns[:, rows], values[tree.output, :, rows])

    tasks = [(tree, rows) for rows in chunks for tree in trees]
    list(in_threads(add, tasks, _("SHAP values"), parallel=False))
    for tree in trees:
        leaves = tree.left <= 0
        start[tree.output] += np.average(tree.value[leaves], weights=tree.cover[leaves])
    return two_classes(values.T), two_classes(start)


def _plain(model: Any, X: Any) -> tuple[list[_Tree], Array, Array]:
    """The trees, the rows by column, and the raw scores before the first tree."""
    rows = np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=np.float32)
    start = np.ravel(model.decision_function(X[:1])).astype(float)

    def read(output: int, tree: Any) -> _Tree:
        value, cuts = tree.value[:, 0, 0] * model.learning_rate, tree.threshold
        start[output] -= value[tree.apply(np.ascontiguousarray(rows[:1]))[0]]
        links = tree.children_left, tree.children_right, tree.feature, tree.weighted_n_node_samples
        return _Tree(output, tree.max_depth, *links, value, lambda node, x: x <= cuts[node])

    trees = [read(k, one.tree_) for (_round, k), one in np.ndenumerate(model.estimators_)]
    return trees, rows.T.astype(float, order="C"), start


def _binned(model: Any, X: Any) -> tuple[list[_Tree], Array, Array]:
    """The same for HistGradientBoostingClassifier, whose trees are private.

    It numbers the categories, and moves their columns to the front.
    """
    rows = model._preprocess_X(X, reset=False)
    flags = (
        np.zeros(rows.shape[1], bool) if model.is_categorical_ is None else model.is_categorical_
    )
    places = np.argsort(~flags, kind="stable")

    def read(output: int, tree: Any) -> _Tree:
        nodes = tree.nodes

        def goes_left(node: int, x: Array) -> Array:
            split, missing = nodes[node], np.isnan(x)
            if split["is_categorical"]:
                words = tree.raw_left_cat_bitsets[split["bitset_idx"]]
                code = np.where(missing, 0, x).astype(np.uint32)
                found = words[code // 32] >> code % 32 & 1 == 1
            else:
                found = x <= split["num_threshold"]
            return np.where(missing, split["missing_go_to_left"] > 0, found)

        links = nodes["left"], nodes["right"], places[nodes["feature_idx"]], nodes["count"]
        return _Tree(output, int(nodes["depth"].max()), *links, nodes["value"], goes_left)

    trees = [read(k, tree) for one_round in model._predictors for k, tree in enumerate(one_round)]
    return trees, rows.T[np.argsort(places)], model._baseline_prediction.astype(float).ravel()


def _add_tree(tree: _Tree, columns: Array, values: Array) -> None:
    """Add one tree's values, by (feature, row). The arrays of the walk are by (point, row)."""
    t, weights = gauss_legendre(min(tree.depth, len(columns)))

    def mean(node: int, reach: Array, above: dict[int, tuple[float, Any]]) -> Any:
        if tree.left[node] <= 0:
            return tree.value[node]
        j, share = tree.feature[node], tree.cover[tree.left[node]] / tree.cover[node]
        passed, passes = above.get(j, (1.0, True))
        goes_left = tree.goes_left(node, columns[j])
        lean, scale = passes * (goes_left - share), 1 / (t + passed * (1 - t))
        chance = share + (t * scale)[:, None] * lean
        to_left = reach * chance
        left = mean(tree.left[node], to_left, above | {j: (passed * share, passes & goes_left)})
        others = above | {j: (passed * (1 - share), passes & ~goes_left)}
        right = mean(tree.right[node], reach - to_left, others)
        gap = left - right
        values[j] += lean * ((weights * passed * scale * scale) @ (reach * gap))
        return right + chance * gap

    mean(0, np.ones((len(t), 1)), {})
