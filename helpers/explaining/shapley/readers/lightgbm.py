"""Read LightGBM's trees from its model in text."""

from typing import Any

import numpy as np
from scipy import sparse

from helpers.explaining.shapley.ensemble import Array, Ensemble, Reading, Tree
from helpers.explaining.shapley.readers import boosted

_ZERO = float(np.float32(1e-35))  # LightGBM takes any number this small for zero
# The bits of a split's `decision_type`.
_ON_CATEGORIES = 0b0001
_MISSING_GO_LEFT = 0b0010
_ZERO_IS_MISSING = 0b0100
_NAN_IS_MISSING = 0b1000

_Fields = dict[str, str]


def read_lightgbm(model: Any, rows: Any) -> Reading | None:
    """The rounds that predict, which are fewer after early stopping."""
    booster = model.booster_
    text = booster.model_to_string().partition("\nend of trees")[0]
    stored_trees = [_fields(block) for block in text.split("\nTree=")[1:]]
    n_outputs = booster.num_model_per_iteration()
    trees = [_read_tree(fields, i % n_outputs) for i, fields in enumerate(stored_trees)]
    categories = boosted.listed_codes(trees)
    zero_is_missing = np.zeros(rows.shape[1], bool)
    for fields in stored_trees:
        kinds = _numbers(fields, "decision_type", int)
        on_zero = kinds & (_ZERO_IS_MISSING | _ON_CATEGORIES) == _ZERO_IS_MISSING
        zero_is_missing[_numbers(fields, "split_feature", int)[on_zero]] = True

    def encode(X: Any) -> Array:
        if isinstance(X, np.ndarray) and X.dtype.kind != "f":
            X = X.astype(np.float32)  # as LightGBM does, which rounds large whole numbers
        matrix = boosted.as_matrix(model, X.toarray() if sparse.issparse(X) else X, np.float64)
        is_zero = np.abs(matrix) <= _ZERO
        matrix[is_zero] = 0
        matrix[is_zero & zero_is_missing] = np.nan
        return boosted.number_categories(matrix, categories)

    ensemble = Ensemble(
        trees=[boosted.with_sets(*tree, categories, listed_go_left=True) for tree in trees],
        start=np.zeros(n_outputs),  # the starting value is in the leaves of the first round
        scale=1.0,
        encode=encode,
        categories=categories,
    )
    return Reading(
        ensemble=ensemble,
        output=lambda X: booster.predict(X, raw_score=True),
        decode=lambda cells: boosted.codes_of(cells, categories),
    )


def _fields(block: str) -> _Fields:
    """The lines `name=numbers` of one tree."""
    return dict(line.split("=", 1) for line in block.splitlines() if "=" in line)


def _numbers(fields: _Fields, name: str, dtype: type) -> Array:
    return np.array(fields.get(name, "").split(), dtype)


def _read_tree(fields: _Fields, output: int) -> tuple[Tree, boosted.CodesByNode]:
    """One tree, whose splits come first and then its leaves, and its lists of categories."""
    leaf_values = _numbers(fields, "leaf_value", float)
    n_leaves = len(leaf_values)
    n_splits = n_leaves - 1

    def for_all_nodes(of_splits: Array, of_leaves: int) -> Array:
        return np.concatenate([of_splits, np.full(n_leaves, of_leaves, of_splits.dtype)])

    def children(name: str) -> Array:
        stored = _numbers(fields, name, int)  # leaf i is stored as -1 - i
        return for_all_nodes(np.where(stored < 0, n_splits - 1 - stored, stored), -1)

    kinds = _numbers(fields, "decision_type", int)
    thresholds = _numbers(fields, "threshold", float)
    on_categories = kinds & _ON_CATEGORIES > 0
    # A column that had no missing value in training takes one for zero.
    had_missing = kinds & (_ZERO_IS_MISSING | _NAN_IS_MISSING) > 0
    missing_left = np.where(had_missing, kinds & _MISSING_GO_LEFT > 0, thresholds >= 0)
    counts = [_numbers(fields, name, float) for name in ("internal_count", "leaf_count")]
    left, right = children("left_child"), children("right_child")
    tree = Tree(
        left=left,
        right=right,
        feature=for_all_nodes(_numbers(fields, "split_feature", int), 0),
        threshold=for_all_nodes(thresholds, 0),
        missing_left=for_all_nodes((missing_left & ~on_categories).astype(np.uint8), 0),
        cover=np.concatenate(counts) if n_splits else np.ones(1),
        value=np.concatenate([np.zeros(n_splits), leaf_values])[:, None],
        depth=len(boosted.levels(left, right)) - 1,
        first_output=output,
    )

    # The threshold of a split on categories is the number of its set, which has a bit for each.
    codes_by_node = {}
    if on_categories.any():
        edges = _numbers(fields, "cat_boundaries", int)
        words = _numbers(fields, "cat_threshold", np.uint32).astype("<u4")
        for node in np.flatnonzero(on_categories).tolist():
            number = int(thresholds[node])
            as_bytes = words[edges[number] : edges[number + 1]].view(np.uint8)
            codes_by_node[node] = np.flatnonzero(np.unpackbits(as_bytes, bitorder="little"))
    return tree, codes_by_node
