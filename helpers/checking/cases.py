"""The inputs that a function is tried on, and the parts that random ones are made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

Case = tuple[Any, ...]

FEATURES = ["price", "bedrooms", "latitude", "floor", "longitude", "photos", "bathrooms"]
CLASSES = ["low", "medium", "high", "none", "top"]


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
        cases, rng = list(self.by_hand()), np.random.default_rng(self.seed)
        for size in np.repeat(range(3, 13), 4).tolist():
            while (case := self.draw(rng, size)) is None:
                pass
            cases.append(case)
        return cases


def some(rng: Generator, names: Sequence[Any], fewest: int = 1) -> list[Any]:
    """At least `fewest` of the names, in any order."""
    return [names[i] for i in rng.permutation(len(names))[: rng.integers(fewest, len(names) + 1)]]


def one(rng: Generator, options: Sequence[Any]) -> Any:
    """One of the options, as it is: `rng.choice` would give it a NumPy type."""
    return options[int(rng.integers(len(options)))]


def draw_scores(rng: Generator, size: int) -> np.ndarray:
    """Scores from 0 to 1. The coarser ones are often tied."""
    steps = one(rng, [5, 10, 1000])
    return rng.integers(steps + 1, size=size) / steps


def draw_scored_rows(rng: Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels of both classes, and scores that are unrelated to them or rank them well."""
    n_positive = rng.integers(1, size)
    y, scores = np.repeat([0, 1], [size - n_positive, n_positive]), draw_scores(rng, size)
    order = rng.permutation(size)
    return y[order], (np.sort(scores) if rng.random() < 0.4 else scores)[order]


def draw_matrix(rng: Generator, size: int) -> tuple[np.ndarray] | None:
    """A confusion matrix in which every class has rows."""
    n_classes = rng.integers(2, 3 + size // 2)
    matrix = rng.integers(size, size=(n_classes, n_classes))
    return (matrix,) if matrix.sum(axis=1).all() else None


def draw_cells(rng: Generator, size: int) -> tuple[int, int, int, int] | None:
    """TN, FP, FN and TP, with both classes present and some row flagged."""
    tn, fp, fn, tp = rng.integers(size ** one(rng, [1, 2]), size=4).tolist()
    return (tn, fp, fn, tp) if tn + fp and fn + tp and fp + tp else None


def draw_shares(rng: Generator, n_rows: int, n_classes: int) -> np.ndarray:
    """Rows of probabilities above zero, in hundredths, that add up to 1."""
    chances = rng.dirichlet(np.ones(n_classes), n_rows)
    return (1 + rng.multinomial(100 - n_classes, chances)) / 100


def signed(rng: Generator, *shape: int) -> np.ndarray:
    """Numbers from -2 to 2 in hundredths, or ten times smaller."""
    return rng.integers(-200, 201, size=shape) / one(rng, [100, 1000])


def draw_shap_table(rng: Generator, size: int) -> pd.DataFrame:
    """SHAP values, with neither rows nor columns in order."""
    columns = some(rng, FEATURES[:size], 2)
    return pd.DataFrame(signed(rng, size, len(columns)), rng.permutation(size), columns)


def draw_shap_block(rng: Generator, size: int) -> tuple[np.ndarray, list[str]]:
    """SHAP values by row, feature and class, and the class names in any order."""
    classes = some(rng, CLASSES[:size], 2)
    n_rows, n_features = rng.integers(1, [size, 6]).tolist()
    return signed(rng, n_rows, n_features, len(classes)), classes
