"""Interventional SHAP values, from a model's output alone.

The work for a row is set by the features and the background, never by the other rows. So a row gets
the same values whether it is explained alone or among thousands.
"""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

import numpy as np

from helpers._core.adapter import containers
from helpers._core.adapter.containers import Rows
from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley.ensemble import Array, Result
from helpers.explaining.shapley.weights import shapley_weights

_MOST_FOR_EXACT = 2**15  # predictions for one row
_MOST_FOR_ESTIMATE = 100_000  # likewise; only hundreds of features come near it
_PAIRS_OF_ORDERS = 200
_LEAST_SAMPLE, _LARGEST_SAMPLE = 50, 256  # of the background
_CELLS_AT_ONCE = 2_000_000

# The model's output for mixes of one row with rows of the background. Its arguments are which
# features are known, by (mix, feature), and each mix's row of the background.
MixedOutput = Callable[[Array, Array], Array]


class _RowValues(NamedTuple):
    """One row's SHAP values and their standard errors, both by (feature, class)."""

    values: Array
    errors: Array


def exact_cost(n_features: int, n_background: int) -> int | None:
    """How many predictions one row's exact values take, or None if they are estimated instead."""
    cost = 2**n_features * n_background
    return cost if cost <= _MOST_FOR_EXACT or n_features == 0 else None


def interventional_shap(
    output: Callable[[Rows], Array], X: Rows, background: Rows, used: list[int]
) -> Result:
    """SHAP values (rows, features, classes), base values, and the values' standard errors.

    An unknown feature takes its values from the background rows. Columns not in `used` get zero.
    An estimate adds up to the output too.
    """
    pool = containers.stacked(X, background)
    of_background = output(containers.take(pool, slice(len(X), None))).astype(float)
    base = of_background.mean(axis=0)
    exact = exact_cost(len(used), len(background)) is not None
    method = (
        _Coalitions(len(used), len(background))
        if exact
        else _Orders(len(used), of_background - base)
    )

    def explain_row(row: int) -> _RowValues:
        def mixed_output(known: Array, background_rows: Array) -> Array:
            sources = [len(X) + background_rows] * X.shape[1]
            for position, j in enumerate(used):
                sources[j] = np.where(known[:, position], row, sources[j])
            return output(containers.recombined(pool, sources)).astype(float)

        return method.compute(mixed_output, _CELLS_AT_ONCE // X.shape[1])

    values, errors = np.zeros((2, len(X), X.shape[1], len(base)))
    results = in_threads(explain_row, range(len(X)), _("SHAP values"), parallel=False)
    for row, result in enumerate(results):
        values[row, used] = result.values
        errors[row, used] = result.errors
    return Result(values, base, errors)


def _parts(n_items: int, size: int) -> list[Array]:
    """The positions of the items, in batches of `size`, or of one at least."""
    size = max(1, size)
    return np.split(np.arange(n_items), range(size, n_items, size))


class _Coalitions:
    """The definition: every coalition of d features, with every row of the background."""

    def __init__(self, d: int, n_background: int) -> None:
        self.n_background = n_background
        self.known = (np.arange(2**d)[:, None] >> np.arange(d) & 1).astype(bool)
        self.weights = np.array([shapley_weights(one, d) for one in range(2**d)]).reshape(2**d, d)

    def compute(self, mixed_output: MixedOutput, most_mixes: int) -> _RowValues:
        """One row's values by (feature, class), and their errors, which are zero."""
        n = self.n_background
        worths = []
        for part in _parts(len(self.known), most_mixes // n):
            outputs = mixed_output(self.known[part].repeat(n, axis=0), np.tile(range(n), len(part)))
            worths.append(outputs.reshape(len(part), n, -1).mean(axis=1))
        values = self.weights.T @ np.concatenate(worths)
        return _RowValues(values, np.zeros_like(values))


class _Orders:
    """An estimate: d features arrive in random orders, and in the reverse ones.

    Each row of the background, or of a sample of it, gets two such pairs of orders or more. `gaps`
    holds each background row's output, less the base value.
    """

    def __init__(self, d: int, gaps: Array) -> None:
        rng = np.random.default_rng(0)
        affordable = _MOST_FOR_ESTIMATE // (2 * (d + 1))  # pairs of orders
        n = min(len(gaps), int(np.clip(affordable // 2, _LEAST_SAMPLE, _LARGEST_SAMPLE)))
        sample = np.sort(rng.choice(len(gaps), n, replace=False))
        self.gaps = gaps[sample]
        self.share_sampled = n / len(gaps)
        self.pairs_per_row = max(2, ceil(min(_PAIRS_OF_ORDERS, affordable) / n))
        arrivals = rng.permuted(np.tile(np.arange(d), (self.pairs_per_row * n, 1)), axis=1)
        self.arrivals = np.vstack([arrivals, d - 1 - arrivals])  # each feature's place in an order
        self.background_rows = np.tile(sample, 2 * self.pairs_per_row)

    def compute(self, mixed_output: MixedOutput, most_mixes: int) -> _RowValues:
        """One row's values by (feature, class), and their standard errors."""
        d = self.arrivals.shape[1]
        n, n_classes = self.gaps.shape
        gains = []
        for part in _parts(len(self.arrivals), most_mixes // (d + 1)):
            known = self.arrivals[part, None, :] < np.arange(d + 1)[:, None]
            outputs = mixed_output(known.reshape(-1, d), self.background_rows[part].repeat(d + 1))
            steps = np.diff(outputs.reshape(len(part), d + 1, -1), axis=1)
            gains.append(np.take_along_axis(steps, self.arrivals[part, :, None], axis=1))
        pairs = np.concatenate(gains).reshape(2, self.pairs_per_row, n, d, n_classes).mean(axis=0)
        by_row = pairs.mean(axis=0)
        if self.share_sampled < 1:
            by_row = self._towards_the_base(by_row)

        # The variance of a sample in two stages: of background rows, then of orders for each.
        of_orders = pairs.var(axis=0, ddof=1).mean(axis=0) / self.pairs_per_row
        of_rows = by_row.var(axis=0, ddof=1) if self.share_sampled < 1 else 0
        variance = (self.share_sampled * of_orders + (1 - self.share_sampled) * of_rows) / n
        return _RowValues(by_row.mean(axis=0), np.sqrt(variance))

    def _towards_the_base(self, by_row: Array) -> Array:
        """Make the values against each sampled row add up from the whole background's base value.

        The gaps average zero over the whole background, so adding them keeps the mean, and takes
        out much of the sample's luck. Each feature takes a part, in proportion to its variance.
        """
        spread = by_row.var(axis=0).sum(axis=1)
        parts = spread / spread.sum() if spread.any() else np.full(len(spread), 1 / len(spread))
        return by_row + parts[:, None] * self.gaps[:, None, :]
