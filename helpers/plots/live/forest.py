"""A scikit-learn forest as nested lists, which `forest.js` can predict with."""

from typing import Any

import numpy as np


def as_nested_lists(forest: Any, label: Any) -> list[Any]:
    """Each tree as its root node.

    A leaf is [rows, probability of `label`]. A split is [rows, feature, threshold, left, right].
    """
    column = list(forest.classes_).index(label)

    def node(tree: Any, index: int) -> list[Any]:
        rows = float(tree.weighted_n_node_samples[index])
        rows = int(rows) if rows.is_integer() else rows
        if tree.children_left[index] < 0:
            return [rows, round(float(tree.value[index, 0, column]), 6)]
        # A tree compares in float32, so the last float32 on the left says the same in fewer digits.
        edge = np.float32(tree.threshold[index])
        if float(edge) > tree.threshold[index]:
            edge = np.nextafter(edge, np.float32(-np.inf))
        sides = node(tree, tree.children_left[index]), node(tree, tree.children_right[index])
        return [rows, int(tree.feature[index]), float(str(edge)), *sides]

    return [node(estimator.tree_, 0) for estimator in forest.estimators_]
