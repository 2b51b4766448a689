"""The inputs that a function is tried on, and the parts that random ones are made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.random import Generator

Case = tuple[Any, ...]  # the arguments of one call
Option = TypeVar("Option")

FEATURES = ["price", "bedrooms", "latitude", "floor", "longitude", "photos", "bathrooms"]
CLASSES = ["low", "medium", "high", "none", "top"]

_SIZES = range(3, 13)
_CASES_PER_SIZE = 4
_SHARE_RANKED_WELL = 0.4


@dataclass(frozen=True)
class Cases:
    """Small cases made by hand, then seeded random ones of growing size.

    `draw(rng, size)` returns one case, or None to draw again. It keeps to what the exercise's
    statement promises, and leaves out ties that the statement does not settle.
    """

    by_hand: Callable[[], Sequence[Case]]
    draw: Callable[[Generator, int], Case | None]
    seed: int = 0

    def __call__(self) -> list[Case]:
        cases = list(self.by_hand())
        rng = np.random.default_rng(self.seed)
        for size in _SIZES:
            cases += [self._draw_one(rng, size) for _repeat in range(_CASES_PER_SIZE)]
        return cases

    def _draw_one(self, rng: Generator, size: int) -> Case:
        while True:
            case = self.draw(rng, size)
            if case is not None:
                return case


def pick_some(rng: Generator, options: Sequence[Option], fewest: int = 1) -> list[Option]:
    """At least `fewest` of the options, in a random order."""
    order = rng.permutation(len(options))
    count = rng.integers(fewest, len(options) + 1)
    return [options[position] for position in order[:count]]


def pick_one(rng: Generator, options: Sequence[Option]) -> Option:
    """One of the options, as it is: `rng.choice` would give it a NumPy type."""
    return options[int(rng.integers(len(options)))]


def draw_scores(rng: Generator, size: int) -> np.ndarray:
    """Scores from 0 to 1. The coarser ones are often tied."""
    steps = pick_one(rng, [5, 10, 1000])
    return rng.integers(steps + 1, size=size) / steps


def draw_scored_rows(rng: Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels of both classes, and scores that are unrelated to them or rank them well."""
    n_positive = rng.integers(1, size)
    y = np.repeat([0, 1], [size - n_positive, n_positive])
    scores = draw_scores(rng, size)
    order = rng.permutation(size)
    if rng.random() < _SHARE_RANKED_WELL:
        scores = np.sort(scores)  # the positives are last, so they get the highest scores
    return y[order], scores[order]


def draw_matrix(rng: Generator, size: int) -> tuple[np.ndarray] | None:
    """A confusion matrix in which every class has rows."""
    n_classes = rng.integers(2, 3 + size // 2)
    matrix = rng.integers(size, size=(n_classes, n_classes))
    return (matrix,) if matrix.sum(axis=1).all() else None


def draw_cells(rng: Generator, size: int) -> tuple[int, int, int, int] | None:
    """TN, FP, FN and TP, with both classes present and some row flagged."""
    tn, fp, fn, tp = rng.integers(size ** pick_one(rng, [1, 2]), size=4).tolist()
    if tn + fp == 0 or fn + tp == 0 or fp + tp == 0:
        return None
    return tn, fp, fn, tp


def draw_shares(rng: Generator, n_rows: int, n_classes: int) -> np.ndarray:
    """Rows of probabilities above zero, in hundredths, that add up to 1."""
    chances = rng.dirichlet(np.ones(n_classes), n_rows)
    return (1 + rng.multinomial(100 - n_classes, chances)) / 100


def draw_signed(rng: Generator, *shape: int) -> np.ndarray:
    """Numbers from -2 to 2 in hundredths, or ten times smaller."""
    return rng.integers(-200, 201, size=shape) / pick_one(rng, [100, 1000])


def draw_shap_table(rng: Generator, size: int) -> pd.DataFrame:
    """SHAP values, with neither rows nor columns in order."""
    columns = pick_some(rng, FEATURES[:size], fewest=2)
    values = draw_signed(rng, size, len(columns))
    return pd.DataFrame(values, index=rng.permutation(size), columns=columns)


def draw_shap_block(rng: Generator, size: int) -> tuple[np.ndarray, list[str]]:
    """SHAP values by row, feature and class, and the class names in any order."""
    classes = pick_some(rng, CLASSES[:size], fewest=2)
    n_rows, n_features = rng.integers(1, [size, 6]).tolist()
    return draw_signed(rng, n_rows, n_features, len(classes)), classes
