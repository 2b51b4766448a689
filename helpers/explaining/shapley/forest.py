"""A scikit-learn forest and the rows to explain, laid out for the kernel."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.explaining.shapley.ensemble import Tree
from helpers.explaining.shapley.kernel import add_trees, summarise_subtrees
from helpers.explaining.shapley.rectangles import plane_value

_NODE = np.dtype(
    [
        ("left_share", "f8"),  # of the node's training weight, the share that went left
        ("left", "i4"),
        ("right", "i4"),
        ("cut", "i4"),  # a row goes left when its rank is under this
        ("below", "u2"),  # one bit per feature split on here or further down
        ("feature", "i1"),  # -1 at a leaf
        ("missing_left", "u1"),
    ],
    align=True,
)
_MOST_ROWS_WHEN_SWEEPING = 128
_LEAST_ROWS_IN_A_PLANE = 1500


class FlatForest:
    """All trees in one array, with thresholds and feature values replaced by ranks.

    `features` are the columns that the trees split on; coalitions number them from 0.
    The last class is left out, since probabilities add up to one.
    """

    def __init__(self, trees: list[Tree], X: NDArray[np.float32], features: NDArray[Any]) -> None:
        columns = X[:, features].T
        missing = np.isnan(columns)
        levels = [np.unique(column[~np.isnan(column)]).astype(float) for column in columns]
        ranks = np.empty(columns.shape, np.int32)
        for j, column in enumerate(columns):
            ranks[j] = levels[j].searchsorted(column)
        # A missing value ranks last where a node sends it right, and first where it sends it left.
        self.ranks = np.stack([ranks, np.where(missing, -1, ranks)])
        self.n_ranks = ranks.max(axis=1) + 1
        self.complete = np.flatnonzero(~missing.any(axis=1))

        sizes = [len(tree.left) for tree in trees]
        self.roots = np.cumsum([0, *sizes[:-1]])
        self.nodes = np.zeros(sum(sizes), dtype=_NODE)
        self.means = np.concatenate([tree.value[:, :-1] / len(trees) for tree in trees])
        for root, tree in zip(self.roots, trees, strict=True):
            nodes = self.nodes[root : root + len(tree.left)]
            nodes["left"], nodes["right"] = root + tree.left, root + tree.right
            nodes["left_share"] = tree.cover[tree.left] / tree.cover
            nodes["missing_left"] = tree.missing_left
            nodes["feature"] = -1
            cuts = tree.threshold_without_nan
            for number, feature in enumerate(features):
                splits = np.flatnonzero(tree.feature == feature)
                nodes["feature"][splits] = number
                nodes["cut"][splits] = levels[number].searchsorted(cuts[splits], "right")
        summarise_subtrees(self.nodes, self.means)

    def value(self, known: int) -> NDArray[np.float64]:
        """The prediction per (class, row), knowing only the features whose bit is in `known`."""
        members = [j for j in range(len(self.n_ranks)) if known >> j & 1]
        # The known features that have no missing value, with the one of most ranks first.
        complete = sorted(set(members) & set(self.complete), key=self.n_ranks.item, reverse=True)
        group, examples = self._distinct([j for j in members if j not in complete[:1]])
        if complete and len(examples) <= _MOST_ROWS_WHEN_SWEEPING:
            return self._walk(known, examples, complete[0])[:, group, self.ranks[0, complete[0]]]

        group, examples = self._distinct(members)
        values = np.empty((self.means.shape[1], len(examples)))
        pair = complete[:2]
        to_walk = np.ones(len(examples), bool)
        if len(pair) == 2:
            plane_of_row, _ = self._distinct([j for j in members if j not in pair])
            plane = plane_of_row[examples]
            for large in np.flatnonzero(np.bincount(plane) >= _LEAST_ROWS_IN_A_PLANE):
                inside = plane == large
                ranks = self.ranks.take(examples[inside], axis=2)
                values[:, inside] = plane_value(
                    self.roots, self.nodes, self.means, known, pair, ranks
                )
                to_walk &= ~inside
        values[:, to_walk] = self._walk(known, examples[to_walk])[..., 0]
        return values[:, group]

    def _walk(self, known: int, rows: NDArray[Any], swept: int = -1) -> NDArray[np.float64]:
        """The prediction per (class, row, rank of the swept feature)."""
        steps = np.zeros((self.means.shape[1], len(rows), 1 if swept < 0 else self.n_ranks[swept]))
        ranks = self.ranks.take(rows, axis=2)
        add_trees(self.roots, self.nodes, self.means, known, swept, ranks, steps)
        return steps.cumsum(axis=2, out=steps)

    def _distinct(self, members: list[int]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Group the rows that agree on these features: each row's group, and a row of each."""
        group = np.zeros(self.ranks.shape[2], dtype=np.int64)
        for j in members:
            group, _ = pd.factorize(group * self.n_ranks[j] + self.ranks[0, j])
        examples = np.empty(group.max() + 1, dtype=np.int64)
        examples[group] = np.arange(len(group))
        return group, examples
