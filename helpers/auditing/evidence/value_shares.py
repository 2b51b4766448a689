"""How typical each row's value in one column is of each class.

The shares are cross-fitted: those of a row are learnt on the half of the rows that it is not in.
Otherwise a column with many distinct values would seem to give every class away.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from helpers.auditing.inputs.columns import as_numbers, is_quantity

# A quantity is cut into at most so many ranges, plus a few for each class.
_BASE_RANGES = 10
_RANGES_PER_CLASS = 2
_SIGNIFICANCE = 1e-3
# Labels are put in buckets, numbered so that these two come before those of the common labels.
_RARE_BUCKET = 0
_BLANK_BUCKET = 1


class ValueShares(NamedTuple):
    """Three arrays by (row, class), about the values that are in the same bucket as the row's.

    A bucket is a range of a quantity, or one label.
    """

    inside: NDArray[np.floating]  # the share of the class that has such values
    outside: NDArray[np.floating]  # the share of the other rows that has them
    significant: NDArray[np.bool_]  # whether luck would seldom put so many of them in the class


def value_shares(
    column: pd.Series, y: NDArray[np.integer], first_half: NDArray[np.bool_]
) -> ValueShares:
    """The shares for each row, learnt on the other half. `y` numbers the classes from 0."""
    ranks = as_numbers(column).rank(method="dense").to_numpy()
    n_classes = y.max() + 1
    inside = np.zeros((len(y), n_classes))
    outside = np.zeros((len(y), n_classes))
    significant = np.zeros((len(y), n_classes), dtype=bool)

    for training in (first_half, ~first_half):
        if is_quantity(column):
            bucket_of_row = _buckets_of_quantity(ranks, y, training, n_classes)
        else:
            bucket_of_row = _buckets_of_labels(ranks, training)

        # Both hold counts of training rows, by (bucket, class).
        in_class = np.zeros((bucket_of_row.max() + 1, n_classes))
        np.add.at(in_class, (bucket_of_row[training], y[training]), 1)
        out_of_class = in_class.sum(axis=1, keepdims=True) - in_class
        class_shares = in_class.sum(axis=0) / in_class.sum()
        chance_of_so_many = class_shares**in_class

        held_out = ~training
        buckets = bucket_of_row[held_out]
        inside[held_out] = (in_class / in_class.sum(axis=0).clip(min=1))[buckets]
        outside[held_out] = (out_of_class / out_of_class.sum(axis=0).clip(min=1))[buckets]
        significant[held_out] = (chance_of_so_many < _SIGNIFICANCE)[buckets]
    return ValueShares(inside, outside, significant)


def _buckets_of_quantity(
    ranks: NDArray[np.floating], y: NDArray[np.integer], training: NDArray[np.bool_], n_classes: int
) -> NDArray[np.integer]:
    """Each row's leaf in a small tree that predicts the class from this column alone."""
    tree = DecisionTreeClassifier(
        max_leaf_nodes=_BASE_RANGES + _RANGES_PER_CLASS * n_classes,
        class_weight="balanced",
        random_state=0,
    )
    X = ranks.reshape(-1, 1)
    return tree.fit(X[training], y[training]).apply(X)


def _buckets_of_labels(
    ranks: NDArray[np.floating], training: NDArray[np.bool_]
) -> NDArray[np.integer]:
    """One bucket for each label. Labels seen at most once in training share a bucket."""
    buckets = _BLANK_BUCKET + np.nan_to_num(ranks).astype(int)  # ranks start at 1, blanks become 0
    times_seen = np.bincount(buckets[training], minlength=buckets.max() + 1)[buckets]
    buckets[(times_seen <= 1) & (buckets != _BLANK_BUCKET)] = _RARE_BUCKET
    return buckets
