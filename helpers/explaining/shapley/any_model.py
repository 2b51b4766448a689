"""Interventional SHAP values, from a model's output alone.

The work for a row is set by the features and the background, never by the other rows. So a row gets
the same values whether it is explained alone or among thousands.
"""

from collections.abc import Callable
from math import ceil

import numpy as np

from helpers._core.adapter import containers
from helpers._core.adapter.containers import Rows
from helpers._core.language import _
from helpers._core.parallel import in_threads
from helpers.explaining.shapley.ensemble import Array
from helpers.explaining.shapley.weights import shapley_weights

_MOST_FOR_EXACT = 2**15  # predictions for one row
_MOST_FOR_ESTIMATE = 100_000  # likewise; only hundreds of features come near it
_PAIRS_OF_ORDERS = 200
_LEAST_SAMPLE, _LARGEST_SAMPLE = 50, 256  # of the background
_CELLS_AT_ONCE = 2_000_000

# From which features are known, by (mix, feature), and each mix's row of the background.
MixedOutput = Callable[[Array, Array], Array]


def exact_cost(n_features: int, n_background: int) -> int | None:
    """How many predictions one row's exact values take, or None if they are estimated instead."""
    cost = 2**n_features * n_background
    return cost if cost <= _MOST_FOR_EXACT or n_features == 0 else None


def interventional_shap(
    output: Callable[[Rows], Array], X: Rows, background: Rows, used: list[int]
) -> tuple[Array, Array, Array]:
    """SHAP values (rows, features, classes), base values, and the values' standard errors.

    An unknown feature takes its values from the background rows. Columns not in `used` get zero.
    An estimate adds up to the output too.
    """
    pool = containers.stacked(X, background)
    of_background = output(containers.take(pool, slice(len(X), None))).astype(float)
    base = of_background.mean(axis=0)
    exact = exact_cost(len(used), len(background)) is not None
    method = (_Coalitions if exact else _Orders)(len(used), of_background - base)

    def explain_row(row: int) -> tuple[Array, Array]:
        def mixed_output(known: Array, others: Array) -> Array:
            sources = [len(X) + others] * X.shape[1]
            for position, j in enumerate(used):
                sources[j] = np.where(known[:, position], row, sources[j])
            return output(containers.recombined(pool, sources)).astype(float)

        return method.compute(mixed_output, _CELLS_AT_ONCE // X.shape[1])

    values, errors = np.zeros((2, len(X), X.shape[1], len(base)))
    results = in_threads(explain_row, range(len(X)), _("SHAP values"), parallel=False)
    for row, (found, error) in enumerate(results):
        values[row, used], errors[row, used] = found, error
    return values, base, errors


def _parts(n_items: int, size: int) -> list[Array]:
    return np.split(np.arange(n_items), range(max(1, size), n_items, max(1, size)))


class _Coalitions:
    """The definition: every coalition of features, with every row of the background."""

    def __init__(self, d: int, gaps: Array) -> None:
        self.n_background = len(gaps)
        self.known = (np.arange(2**d)[:, None] >> np.arange(d) & 1).astype(bool)
        self.weights = np.array([shapley_weights(one, d) for one in range(2**d)]).reshape(2**d, d)

    def compute(self, mixed_output: MixedOutput, most_mixes: int) -> tuple[Array, Array]:
        """One row's values by (feature, class), and their errors, which are zero."""
        n, worths = self.n_background, []
        for part in _parts(len(self.known), most_mixes // n):
            found = mixed_output(self.known[part].repeat(n, axis=0), np.tile(range(n), len(part)))
            worths.append(found.reshape(len(part), n, -1).mean(axis=1))
        values = self.weights.T @ np.concatenate(worths)
        return values, np.zeros_like(values)


class _Orders:
    """An estimate: features arrive in random orders, and in the reverse ones.

    Each row of the background, or of a sample of it, gets two such pairs of orders or more. `gaps`
    holds each background row's output, less the base value.
    """

    def __init__(self, d: int, gaps: Array) -> None:
        rng = np.random.default_rng(0)
        affordable = _MOST_FOR_ESTIMATE // (2 * (d + 1))  # pairs of orders
        n = min(len(gaps), int(np.clip(affordable // 2, _LEAST_SAMPLE, _LARGEST_SAMPLE)))
        sample = np.sort(rng.choice(len(gaps), n, replace=False))
        self.gaps, self.share_sampled = gaps[sample], n / len(gaps)
        self.turns = max(2, ceil(min(_PAIRS_OF_ORDERS, affordable) / n))
        arrivals = rng.permuted(np.tile(np.arange(d), (self.turns * n, 1)), axis=1)
        self.arrivals = np.vstack([arrivals, d - 1 - arrivals])  # each feature's place in an order
        self.others = np.tile(sample, 2 * self.turns)

    def compute(self, mixed_output: MixedOutput, most_mixes: int) -> tuple[Array, Array]:
        """One row's values by (feature, class), and their standard errors."""
        d, (n, n_classes), gains = self.arrivals.shape[1], self.gaps.shape, []
        for part in _parts(len(self.arrivals), most_mixes // (d + 1)):
            known = self.arrivals[part, None, :] < np.arange(d + 1)[:, None]
            found = mixed_output(known.reshape(-1, d), self.others[part].repeat(d + 1))
            steps = np.diff(found.reshape(len(part), d + 1, -1), axis=1)
            gains.append(np.take_along_axis(steps, self.arrivals[part, :, None], axis=1))
        pairs = np.concatenate(gains).reshape(2, self.turns, n, d, n_classes).mean(axis=0)
        by_row = pairs.mean(axis=0)
        if self.share_sampled < 1:
            by_row = self._towards_the_base(by_row)

        # The variance of a sample in two stages: of background rows, then of orders for each.
        of_orders = pairs.var(axis=0, ddof=1).mean(axis=0) / self.turns
        of_rows = by_row.var(axis=0, ddof=1) if self.share_sampled < 1 else 0
        variance = (self.share_sampled * of_orders + (1 - self.share_sampled) * of_rows) / n
        return by_row.mean(axis=0), np.sqrt(variance)

    def _towards_the_base(self, by_row: Array) -> Array:
        """Make the values against each sampled row add up from the whole background's base value.

        The gaps average zero over the whole background, so adding them keeps the mean, and takes
        out much of the sample's luck. Each feature takes a part, in proportion to its variance.
        """
        spread = by_row.var(axis=0).sum(axis=1)
        parts = spread / spread.sum() if spread.any() else np.full(len(spread), 1 / len(spread))
        return by_row + parts[:, None] * self.gaps[:, None, :]
