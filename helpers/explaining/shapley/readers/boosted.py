"""What the readers of xgboost and LightGBM share. To both, a category is a whole number."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers._core.adapter.boosters import categorical_columns
from helpers.explaining.shapley.ensemble import Array, Tree

# For some nodes of a tree, the codes of the categories that the library lists there.
CodesByNode = Mapping[int, Array]


def as_matrix(model: Any, X: Any, dtype: type) -> Array:
    """A dense table as a new array of floats, with each pandas category as the model's code."""
    if not isinstance(X, pd.DataFrame):
        return np.array(X, dtype=dtype)
    learnt = categorical_columns(model, X)
    matrix: Array = np.empty(X.shape, dtype, order="F")
    for position, (_name, column) in enumerate(X.items()):
        if isinstance(column.dtype, pd.CategoricalDtype):
            if position in learnt:
                column = column.cat.set_categories(learnt[position])
            column = column.cat.codes.where(column.notna())
        matrix[:, position] = column.to_numpy(dtype, na_value=np.nan)
    return matrix


def listed_codes(trees: Iterable[tuple[Tree, CodesByNode]]) -> dict[int, Array]:
    """For each column of categories, the codes that some split lists, then one for all others."""
    by_column: dict[int, list[Array]] = {}
    for tree, codes_by_node in trees:
        for node, codes in codes_by_node.items():
            by_column.setdefault(int(tree.feature[node]), []).append(codes)
    listed = {column: np.unique(np.concatenate(codes)) for column, codes in by_column.items()}
    return {column: np.append(codes, codes[-1] + 1) for column, codes in listed.items()}


def number_categories(matrix: Array, categories: Mapping[int, Array]) -> Array:
    """Replace each code by its position in `listed_codes`, in place. Missing values stay."""
    for column, codes in categories.items():
        cells = np.trunc(matrix[:, column])
        positions = codes[:-1].searchsorted(cells)
        positions[codes[positions] != cells] = len(codes) - 1
        matrix[:, column] = np.where(np.isnan(cells), np.nan, positions)
    return matrix


def codes_of(cells: Array, categories: Mapping[int, Array]) -> Array:
    """The reverse of `number_categories`, as a new array."""
    matrix = cells.copy()
    for column, codes in categories.items():
        present = ~np.isnan(cells[:, column])
        matrix[present, column] = codes[cells[present, column].astype(int)]
    return matrix


def with_sets(
    tree: Tree, codes_by_node: CodesByNode, categories: Mapping[int, Array], listed_go_left: bool
) -> Tree:
    """The tree with its splits on categories."""
    if not codes_by_node:
        return tree
    n_positions = max(len(codes) for codes in categories.values())
    goes_left = np.full((len(codes_by_node), n_positions), not listed_go_left)
    set_row = np.full(len(tree.left), -1)
    for row, (node, codes) in enumerate(codes_by_node.items()):
        goes_left[row, categories[tree.feature[node]].searchsorted(codes)] = listed_go_left
        set_row[node] = row
    left_sets = np.packbits(goes_left, axis=1, bitorder="little")
    return replace(tree, set_row=set_row, left_sets=left_sets)


def levels(left: Array, right: Array) -> list[list[int]]:
    """The nodes at each depth of a tree, from its root."""
    children = list(zip(left.tolist(), right.tolist(), strict=True))
    by_depth = []
    nodes = [0]
    while nodes:
        by_depth.append(nodes)
        nodes = [child for node in nodes for child in children[node] if child >= 0]
    return by_depth
