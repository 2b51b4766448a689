"""Read scikit-learn's trees, forests and two kinds of boosting into an `Ensemble`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from helpers._core.adapter.wrappers import is_a
from helpers.explaining.shapley.ensemble import Array, Ensemble, Reading, Tree


def read_forest(model: Any, rows: Any) -> Reading | None:
    """One tree, or a forest of them."""
    return _reading(model, _forest(model), model.predict_proba)


def read_boosting(model: Any, rows: Any) -> Reading | None:
    """Either kind of gradient boosting, unless it starts from another model."""
    if is_a(model, "HistGradientBoostingClassifier"):
        return _reading(model, _binned_boosting(model), model.decision_function)
    if model.init not in (None, "zero") and not is_a(model.init, "DummyClassifier"):
        return None  # the trees do not hold that model's part
    return _reading(model, _plain_boosting(model), model.decision_function)


def _reading(model: Any, ensemble: Ensemble, output: Callable[[Any], Any]) -> Reading:
    names = getattr(model, "feature_names_in_", None)

    def decode(cells: Array) -> Any:
        table = pd.DataFrame(cells, columns=names, copy=True)
        for column, labels in ensemble.categories.items():
            codes = np.nan_to_num(cells[:, column], nan=-1).astype(int)
            table.isetitem(column, pd.Series(labels).reindex(codes).to_numpy())
        return table.to_numpy() if names is None else table

    return Reading(ensemble, output, decode)


def plain_tree(tree: Any) -> Tree:
    """One `tree_` of scikit-learn, taken to split on numbers only. Nothing is copied."""
    return Tree(
        left=tree.children_left,
        right=tree.children_right,
        feature=tree.feature,
        threshold=tree.threshold,
        missing_left=tree.missing_go_to_left,
        cover=tree.weighted_n_node_samples,
        value=tree.value[:, 0],
        depth=tree.max_depth,
    )


def _forest(model: Any) -> Ensemble:
    members = [member.tree_ for member in getattr(model, "estimators_", [model])]
    categories = _categories(model)

    def encode(X: Any) -> Array:
        return _single_precision(model._preprocess_X(X, reset=False) if categories else X)

    return Ensemble(
        trees=[
            _with_sets(tree, categories) if categories else plain_tree(tree) for tree in members
        ],
        start=np.zeros(len(model.classes_)),
        scale=1 / len(members),
        encode=encode,
        categories=categories,
        sums_to_one=True,
    )


def _with_sets(tree: Any, categories: dict[int, Array]) -> Tree:
    """A tree that splits on categories too.

    scikit-learn stores such a split as a set, or as the seed of a hash. So we ask it: each split
    becomes the root of a tree with two leaves, and every category is sent through that.
    """
    splits = np.flatnonzero(np.isin(tree.feature, list(categories)))
    codes = np.arange(max(map(len, categories.values())), dtype=np.float32)
    cells = np.repeat(codes[:, None], tree.n_features, axis=1)
    kind, arguments, state = tree.__reduce__()
    stump = kind(*arguments)
    left_sets = np.zeros((len(splits), len(codes)), bool)
    for row, split in enumerate(splits):
        nodes = state["nodes"][[split] * 3]
        nodes["left_child"], nodes["right_child"] = [1, -1, -1], [2, -1, -1]
        stump.__setstate__(state | {"node_count": 3, "nodes": nodes, "values": state["values"][:3]})
        n_codes = len(categories[tree.feature[split]])
        left_sets[row, :n_codes] = stump.apply(cells[:n_codes]) == 1
    set_row = np.full(tree.node_count, -1)
    set_row[splits] = np.arange(len(splits))
    bits = np.packbits(left_sets, axis=1, bitorder="little")
    return replace(plain_tree(tree), set_row=set_row, left_sets=bits)


def _plain_boosting(model: Any) -> Ensemble:
    members = np.ndenumerate(model.estimators_)
    return Ensemble(
        trees=[replace(plain_tree(one.tree_), first_output=k) for (_round, k), one in members],
        start=model._raw_predict_init(np.zeros((1, model.n_features_in_), np.float32))[0],
        scale=model.learning_rate,
        encode=_single_precision,
        categories={},
    )


def _binned_boosting(model: Any) -> Ensemble:
    """HistGradientBoosting. It numbers the categories, and moves their columns to the front."""
    categories = _categories(model)
    columns = np.argsort([j not in categories for j in range(model.n_features_in_)], kind="stable")

    def read(tree: Any, output: int) -> Tree:
        nodes = tree.nodes
        leaf = nodes["is_leaf"] > 0
        return Tree(
            left=np.where(leaf, -1, nodes["left"].astype(np.intp)),
            right=np.where(leaf, -1, nodes["right"].astype(np.intp)),
            feature=columns[nodes["feature_idx"]],
            threshold=nodes["num_threshold"],
            missing_left=nodes["missing_go_to_left"],
            cover=nodes["count"].astype(float),
            value=nodes["value"][:, None],
            depth=int(nodes["depth"].max()),
            first_output=output,
            set_row=np.where(nodes["is_categorical"], nodes["bitset_idx"].astype(np.intp), -1),
            left_sets=tree.raw_left_cat_bitsets.astype("<u4").view(np.uint8),
        )

    return Ensemble(
        trees=[read(tree, k) for trees in model._predictors for k, tree in enumerate(trees)],
        start=model._baseline_prediction.astype(float).ravel(),
        scale=1.0,
        encode=lambda X: model._preprocess_X(X, reset=False)[:, np.argsort(columns)],
        categories=categories,
    )


def _categories(model: Any) -> dict[int, Array]:
    """The categories of each column that the model numbers by itself, in the order of its codes."""
    flags = getattr(model, "is_categorical_", None)
    if flags is None:
        return {}
    encoder = model._preprocessor.transformers_[0][1]
    learnt = (labels[~pd.isna(labels)] for labels in encoder.categories_)
    return dict(zip(np.flatnonzero(flags).tolist(), learnt, strict=True))


def _single_precision(X: Any) -> Array:
    from sklearn.utils import check_array

    cells = check_array(X, dtype=np.float32, accept_sparse=True, ensure_all_finite=False)
    return np.ascontiguousarray(cells.toarray() if sparse.issparse(cells) else cells)
