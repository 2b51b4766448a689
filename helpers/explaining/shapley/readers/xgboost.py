"""Read xgboost's trees from its JSON model."""

import json
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from helpers._core.adapter.boosters import predicting_rounds, unwrap_xgboost
from helpers.explaining.shapley.ensemble import Array, Ensemble, Reading, Tree
from helpers.explaining.shapley.readers import boosted

_TOLERANCE = 1e-5  # xgboost adds up its trees in single precision


def read_xgboost(model: Any, rows: Any) -> Reading | None:
    """The rounds that predict. It takes the input of xgboost's own classifier."""
    import xgboost

    classifier = unwrap_xgboost(model)
    booster = classifier.get_booster()
    n_rounds = predicting_rounds(model)
    stored = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    forest = stored.get("gbtree", stored)["model"]  # dart keeps its trees one level down
    n_trees = forest["iteration_indptr"][n_rounds]
    weights = stored.get("weight_drop") or forest.get("weight_drop") or [1.0] * n_trees
    trees = [
        _read_tree(forest["trees"][i], forest["tree_info"][i], weights[i]) for i in range(n_trees)
    ]
    categories = boosted.listed_codes(trees)
    missing = np.nan if classifier.missing is None else float(classifier.missing)

    def encode(X: Any) -> Array:
        matrix = _dense(X) if sparse.issparse(X) else boosted.as_matrix(model, X, np.float32)
        matrix[matrix == np.float32(missing)] = np.nan
        for column in categories:  # a negative code is no category, even above -1
            matrix[matrix[:, column] < 0, column] = -1
        return boosted.number_categories(matrix, categories)

    def output(X: Any) -> Array:
        types = booster.feature_types if isinstance(X, np.ndarray) else None
        matrix = xgboost.DMatrix(X, missing=missing, feature_types=types, enable_categorical=True)
        return booster.predict(
            matrix, output_margin=True, iteration_range=(0, n_rounds), validate_features=False
        )

    # How `base_score` becomes the starting value depends on the objective, so we measure it.
    blank_row = np.full((1, rows.shape[1]), np.nan, np.float32)
    of_blank_row = output(blank_row).ravel()
    from_zero = Ensemble(
        trees=[boosted.with_sets(*tree, categories, listed_go_left=False) for tree in trees],
        start=np.zeros(len(of_blank_row)),
        scale=1.0,
        encode=encode,
        categories=categories,
    )
    return Reading(
        ensemble=replace(from_zero, start=of_blank_row - from_zero.output(blank_row)[0]),
        output=output,
        decode=lambda cells: boosted.codes_of(cells, categories),
        tolerance=_TOLERANCE,
    )


def _read_tree(
    stored: dict[str, Any], output: int, weight: float
) -> tuple[Tree, boosted.CodesByNode]:
    """One tree, without the nodes that pruning has cut off, and its lists of categories."""
    left = np.array(stored["left_children"])
    right = np.array(stored["right_children"])
    by_depth = boosted.levels(left, right)
    kept = np.concatenate(by_depth)
    place = np.zeros(len(left), int)
    place[kept] = np.arange(len(kept))
    is_leaf = left[kept] < 0
    # This holds the threshold of a split, and the value of a leaf.
    numbers = np.array(stored["split_conditions"], np.float32)[kept]
    tree = Tree(
        left=np.where(is_leaf, -1, place[left[kept]]),
        right=np.where(is_leaf, -1, place[right[kept]]),
        feature=np.array(stored["split_indices"])[kept],
        # xgboost sends a value left if it is under the threshold, and we if it is at most that.
        threshold=np.nextafter(numbers, np.float32(-np.inf)).astype(float),
        missing_left=np.array(stored["default_left"], np.uint8)[kept],
        cover=np.array(stored["sum_hessian"], float)[kept],
        value=weight * numbers.astype(float)[:, None],
        depth=len(by_depth) - 1,
        first_output=output,
    )
    codes_by_node = {}
    for node, start, size in zip(
        stored["categories_nodes"],
        stored["categories_segments"],
        stored["categories_sizes"],
        strict=True,
    ):
        if node in kept and left[node] >= 0:
            codes_by_node[place[node]] = np.array(stored["categories"][start : start + size])
    return tree, codes_by_node


def _dense(X: Any) -> Array:
    """To xgboost, a cell that a sparse matrix does not store is missing, and not zero."""
    stored = X.tocoo()
    matrix = np.full(X.shape, np.nan, np.float32)
    matrix[stored.row, stored.col] = stored.data
    return matrix
