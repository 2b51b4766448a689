"""Columns that give a class away, by their values or by being filled in at all."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import hypergeom
from sklearn.tree import DecisionTreeClassifier

from helpers.auditing.inputs.columns import MOST_ROWS, as_numbers, is_quantity, per_class
from helpers.metrics.areas import roc_auc
from helpers.metrics.intervals import wilson_interval

LEAST_ROWS = 8  # of a class: with fewer, one column in many would give it away by luck
_TIMES_RARER = 50  # a mark of a class is this many times rarer outside it
_LUCK = 1e-7
_LEAST_LONE_AUC = 0.8


@dataclass(frozen=True)
class Leak:
    """A column, the class that it gives away, and how well.

    | `way` | What the column does | `strength` |
    |---|---|---|
    | "values" | It tells the class from the rest | Its balanced accuracy |
    | "filled", "blank" | It is so in that class alone | The share of the class |
    | "marks" | Some of its values come in that class alone | The share of the class |
    | "marks_some" | The same, but for under half of it, or less purely | The share of the class |
    | "strong" | It ranks the rows well by itself | Its ROC AUC |
    """

    column: Any
    label: int
    way: Literal["values", "filled", "blank", "marks", "marks_some", "strong"]
    strength: float

    @property
    def is_plain(self) -> bool:
        """Whether it is a finding. The other ways, which honest columns share, raise a question."""
        return self.way not in ("marks_some", "strong")


def find_leaks(X: pd.DataFrame, y: pd.Series, positive: int) -> list[Leak]:
    """Try each column alone, on each class against the rest."""
    counts = np.bincount(y)
    judged = [k for k, count in enumerate(counts) if LEAST_ROWS <= count <= len(y) - LEAST_ROWS]
    judged.sort(key=counts.item)
    rows = per_class(y, MOST_ROWS)
    labels = y[rows].to_numpy()
    first = y[rows].groupby(y[rows]).cumcount().to_numpy() % 2 == 0
    leaks = []
    for name in X if judged else ():
        found = _by_presence(name, X[name].notna().to_numpy(), y.to_numpy(), judged)
        if found is None:
            found = _by_values(X[name][rows], labels, first, judged, positive)
        if found is None or not found.is_plain:
            found = _by_placeholder(X[name], y.to_numpy(), judged) or found
        if found is not None:
            leaks.append(found)
    return leaks


def _by_presence(
    name: Any, filled: NDArray[np.bool_], y: NDArray[Any], judged: list[int]
) -> Leak | None:
    """Whether cells are filled, or blank, in a fifth of one class, and hardly ever outside it."""
    counts = np.bincount(y)
    marks: dict[Literal["filled", "blank"], Any] = {"filled": filled, "blank": ~filled}
    for way, marked in marks.items():
        inside, total = np.bincount(y, marked), marked.sum()
        for k in judged:
            share, elsewhere = inside[k] / counts[k], (total - inside[k]) / (len(y) - counts[k])
            telling = share >= 0.2 and elsewhere <= share / _TIMES_RARER
            if telling and hypergeom.sf(inside[k] - 1, len(y), counts[k], total) < _LUCK:
                return Leak(name, k, way, share)
    return None


def _by_placeholder(column: pd.Series, y: NDArray[Any], judged: list[int]) -> Leak | None:
    """Whether a column holds one value, such as "none" or 0, in nearly all rows but one class's."""
    codes = pd.factorize(column, use_na_sentinel=False)[0]
    for k in judged:
        in_class = y == k
        marked = codes != np.bincount(codes[~in_class]).argmax()
        share, elsewhere = marked[in_class].mean(), marked[~in_class].mean()
        if _are_marks(marked, in_class, _TIMES_RARER):
            return _marks_of(column.name, k, marked[in_class])
        if share >= 0.5 and elsewhere <= 0.05 and _are_marks(marked, in_class, 10):
            return Leak(column.name, k, "marks_some", share)
    return None


def _by_values(
    column: pd.Series, y: NDArray[Any], first: NDArray[np.bool_], judged: list[int], positive: int
) -> Leak | None:
    """What the column's values tell, when each half of the rows gives the rule for the other."""
    inside, outside, beyond_luck = _learnt_shares(column, y, first)
    said = inside > outside
    accuracy = np.array([(said[y == k, k].mean() + 1 - said[y != k, k].mean()) / 2 for k in judged])
    if accuracy.max() >= 0.95:
        best = np.flatnonzero(accuracy >= accuracy.max() - 1e-9)[0]
        return Leak(column.name, judged[best], "values", accuracy.max())

    marked = beyond_luck & (inside >= _TIMES_RARER * outside)
    marks = [_marks(column, marked[:, k], y == k, k) for k in judged]
    if found := [leak for leak in marks if leak is not None]:
        return max(found, key=lambda leak: leak.strength)

    if positive in judged:
        lean = (inside[:, positive] + 1e-9) / (outside[:, positive] + 1e-9)
        auc = roc_auc(y == positive, lean)
        if auc >= _LEAST_LONE_AUC:
            return Leak(column.name, positive, "strong", float(auc))
    return None


def _marks(
    column: pd.Series, marked: NDArray[np.bool_], in_class: NDArray[np.bool_], label: int
) -> Leak | None:
    """The leak that the marked rows show, if any."""
    if not _are_marks(marked, in_class, _TIMES_RARER):
        return None
    if is_quantity(column) and _is_a_tail(column, marked, in_class):
        return None
    return _marks_of(column.name, label, marked[in_class])


def _are_marks(marked: NDArray[np.bool_], in_class: NDArray[np.bool_], times_rarer: int) -> bool:
    """Whether the marked rows are a good part of a class, and hardly any of the other rows."""
    hits, strays = marked[in_class].sum(), marked[~in_class].sum()
    share, elsewhere = marked[in_class].mean(), marked[~in_class].mean()
    if share < 0.1 or elsewhere > share / times_rarer:
        return False
    # Beside a small class, no stray at all proves little.
    if wilson_interval(strays, (~in_class).sum())[1] > share / 10:
        return False
    return bool(hypergeom.sf(hits - 1, len(marked), in_class.sum(), hits + strays) < _LUCK)


def _marks_of(name: Any, label: int, marked_in_class: NDArray[np.bool_]) -> Leak:
    about_half = wilson_interval(marked_in_class.sum(), len(marked_in_class))[1] >= 0.5
    return Leak(name, label, "marks" if about_half else "marks_some", marked_in_class.mean())


def _is_a_tail(column: pd.Series, marked: NDArray[np.bool_], in_class: NDArray[np.bool_]) -> bool:
    """Whether the marked rows are only the far end of a good measurement, which is always pure.

    Such a measurement still ranks the other rows. A leak does not, or it is a code such as -1.
    """
    if column[marked].value_counts(dropna=False).max() >= 0.9 * marked.sum():
        return False
    values = as_numbers(column).to_numpy()
    rest = ~marked & ~np.isnan(values)
    if len(np.unique(in_class[rest])) < 2:
        return False
    auc = roc_auc(in_class[rest], values[rest])
    return bool(abs(auc - 0.5) > 0.2)


def _learnt_shares(
    column: pd.Series, y: NDArray[Any], first: NDArray[np.bool_]
) -> tuple[NDArray[np.floating], NDArray[np.floating], NDArray[np.bool_]]:
    """For each row and class, what the other half of the rows says of values like the row's.

    The results are the share of the class that has such values, the share of the other rows that
    has them, and whether so many of them would seldom be in the class by luck.
    """
    values = as_numbers(column).rank(method="dense").to_numpy()
    shape = len(y), y.max() + 1
    inside, outside, beyond_luck = np.zeros(shape), np.zeros(shape), np.zeros(shape, dtype=bool)
    for half in (first, ~first):
        if is_quantity(column):
            tree = DecisionTreeClassifier(
                max_leaf_nodes=10 + 2 * shape[1], class_weight="balanced", random_state=0
            )
            group = tree.fit(values[half, None], y[half]).apply(values[:, None])
        else:  # each label is a group, but those seen at most once make one together
            group = np.nan_to_num(values).astype(int) + 1
            times_seen = np.bincount(group[half], minlength=group.max() + 1)[group]
            group[(times_seen < 2) & (group > 1)] = 0
        seen = np.zeros((group.max() + 1, shape[1]))
        np.add.at(seen, (group[half], y[half]), 1)
        rest = seen.sum(axis=1, keepdims=True) - seen
        class_shares = seen.sum(axis=0) / seen.sum()
        own = group[~half]
        inside[~half] = (seen / seen.sum(axis=0).clip(min=1))[own]
        outside[~half] = (rest / rest.sum(axis=0).clip(min=1))[own]
        beyond_luck[~half] = (class_shares**seen < 1e-3)[own]
    return inside, outside, beyond_luck
