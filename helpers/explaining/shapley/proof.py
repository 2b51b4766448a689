"""Test our reading of a model's trees against the model's own output, before any use of it.

That a row's SHAP values add up proves little: they also depend on the branches that the row does
not take, and an error can hide in the base value. So the test uses many rows. Most are invented
from the trees themselves, which makes it as strict for one row of the user's as for thousands.
"""

from math import ceil
from typing import Any

import numpy as np

from helpers.explaining.shapley.ensemble import Array, Ensemble, Reading

_INVENTED_ROWS = 200
_MOST_CELLS = 5_000_000  # in those rows, which are fewer if the model is very wide
_SHARE_REDRAWN = 0.5  # of their cells
_MOST_THRESHOLDS = 50  # in one such row


def holds(reading: Reading, rows: Any) -> bool:
    """Whether the ensemble gives the model's output, on some of its input and on invented rows."""
    ensemble = reading.ensemble
    if not all((tree.cover > 0).all() for tree in ensemble.trees):
        return False  # a split's shares of the training rows would be undefined
    given = ensemble.encode(rows)
    invented = reading.decode(_invented(ensemble, given))
    ours = ensemble.output(np.vstack([given, ensemble.encode(invented)]))
    theirs = np.concatenate([reading.output(rows), reading.output(invented)]).reshape(ours.shape)
    return np.allclose(ours, theirs, rtol=reading.tolerance, atol=reading.tolerance)


def _invented(ensemble: Ensemble, given: Array) -> Array:
    """Rows made of given cells, of random ones, and of values on a threshold or just beside it."""
    rng = np.random.default_rng(0)
    n_columns = given.shape[1]
    n_rows = min(_INVENTED_ROWS, ceil(_MOST_CELLS / n_columns))
    shape = n_rows, n_columns
    cells = np.take_along_axis(given, rng.integers(len(given), size=shape), axis=0)
    redrawn = rng.random(shape) < _SHARE_REDRAWN
    noise = np.nan_to_num(cells) * rng.uniform(-1, 1, shape) + rng.normal(size=shape)
    numbers = np.where(redrawn, noise, cells).astype(given.dtype)

    per_tree = ceil(n_rows * min(n_columns, _MOST_THRESHOLDS) / len(ensemble.trees))
    for tree, roots in ensemble.joined_trees():
        nodes = rng.integers(len(tree.left), size=2 * per_tree * len(roots))  # half are leaves
        nodes = nodes[(tree.left[nodes] >= 0) & np.isfinite(tree.threshold[nodes])]
        edges = tree.threshold[nodes].astype(given.dtype)
        towards = rng.choice([-np.inf, np.inf], len(nodes)).astype(given.dtype)
        edges = np.where(rng.random(len(nodes)) < 0.5, edges, np.nextafter(edges, towards))
        numbers[rng.integers(n_rows, size=len(nodes)), tree.feature[nodes]] = edges

    for j, labels in ensemble.categories.items():
        codes = rng.integers(len(labels), size=n_rows) if len(labels) else np.nan
        numbers[:, j] = np.where(redrawn[:, j], codes, cells[:, j])
    return numbers
