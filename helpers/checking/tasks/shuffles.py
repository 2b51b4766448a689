"""Permutation importances of a learner's model, and which rows the learner shuffled."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers._core.language import _
from helpers.checking.tasks.work import Work

_FEWEST_ROWS = 2000
_FEWEST_REPEATS = 5  # that the tasks ask for
_MOST_REPEATS = 10  # that learners usually choose
_USUAL_SEEDS = (0, 42)
# With this much more AUC on its training rows, a model has plainly other importances there.
_OVERFITTING_GAP = 0.06
_SAME_DROP = 1e-9  # two drops as near as this come from the same shuffles


def too_few_to_shuffle(work: Work) -> str | None:
    """The fault of a test set so small that a check cannot allow for the luck of the shuffle."""
    if len(work.test) < _FEWEST_ROWS:
        return _(
            "On so few flights, a shuffle is mostly luck. Keep at least 2,000 for the test set."
        )
    return None


def flight_drops(work: Work, groups: dict[str, list[str]], n_repeats: int) -> pd.DataFrame:
    """The mean drop in `auc` and in `accuracy` on the test rows, as each group is shuffled.

    `luck` is the standard deviation between that drop in AUC and a learner's.
    """
    return work.cached(("drops", *groups), lambda: _drops(work, groups, n_repeats))


def _drops(work: Work, groups: dict[str, list[str]], n_repeats: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    late = work.y(work.test).to_numpy() == 1
    before = work.scores(work.test)
    drops = []
    for columns in groups.values():
        orders = [rng.permutation(len(before)) for _repeat in range(n_repeats)]
        after = [_shuffled_scores(work, work.test, columns, order) for order in orders]
        drops.append(_drop(late, np.array([before, *after])))
    return pd.DataFrame(drops, index=list(groups))


def _shuffled_scores(
    work: Work, rows: pd.DataFrame, columns: list[str], order: np.ndarray
) -> np.ndarray:
    """The scores once the values of these columns are put in this order."""
    X = work.features(rows)
    shuffled = {column: X[column].take(order).set_axis(X.index) for column in columns}
    return work.scores(X.assign(**shuffled))


def _drop(late: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """One row of `flight_drops`. `scores` has a row from before the shuffles, then one from each.

    The AUC is a weighted sum of the flights' ranks, so a few shuffles of many flights are enough
    to measure its variance.
    """
    from scipy.stats import rankdata

    ranks = rankdata(scores, axis=1) / len(late)
    weights = np.where(late, 1 / late.sum(), -1 / (~late).sum())
    auc = 0.5 + ranks @ weights
    accuracy = np.mean((scores > 0.5) == late, axis=1)
    variance = ranks[1:].var(axis=0, ddof=1) @ weights**2
    n_shuffles = len(scores) - 1
    return {
        "auc": np.mean(auc[0] - auc[1:]).round(12),  # exactly 0 for a column that is not used
        "accuracy": accuracy[0] - accuracy[1:].mean(),
        "luck": np.sqrt(variance / n_shuffles + variance / _FEWEST_REPEATS),
    }


def shuffled_other_rows(work: Work, column: str, answer: Sequence[float]) -> str | None:
    """Say so if one of these drops is the column's on other rows than those of the test set.

    A model that does not overfit has almost the same importances on any rows, and the luck of the
    shuffle hides the difference. But with a usual seed we can repeat the learner's very shuffles.
    """
    if work.auc(work.train) - work.auc(work.test) > _OVERFITTING_GAP:
        return None
    for rows in (work.test, work.train, work.all_rows()):
        for mean in _usual_means(work, rows, column):
            if mean != 0 and np.isclose(answer, mean, rtol=0, atol=_SAME_DROP).any():
                return None if rows is work.test else _use_the_test_rows()
    return None


def _use_the_test_rows() -> str:
    return _("You shuffled rows that the model has learnt from. Use the test rows alone.")


def _usual_means(work: Work, rows: pd.DataFrame, column: str) -> Iterator[float]:
    """The column's mean drop in AUC, with each usual seed, library and number of repeats."""
    from sklearn.metrics import roc_auc_score

    late = work.y(rows)
    before = work.auc(rows)
    for orders in _usual_orders(len(rows)):
        drops = []
        for order in orders:
            after = roc_auc_score(late, _shuffled_scores(work, rows, [column], order))
            drops.append(before - after)
            yield float(np.mean(drops))


def _usual_orders(n_rows: int) -> Iterator[list[np.ndarray]]:
    """The shuffles of our `permutation_importances`, and those of scikit-learn's function."""
    for seed in _USUAL_SEEDS:
        rng = np.random.default_rng(seed)
        yield [rng.permutation(n_rows) for _repeat in range(_MOST_REPEATS)]
        yield _orders_of_scikit_learn(n_rows, seed)


def _orders_of_scikit_learn(n_rows: int, seed: int) -> list[np.ndarray]:
    """The shuffles that scikit-learn's `permutation_importance` makes with this seed.

    We give it the positions of the rows as a column, and note what it asks us to score.
    """
    from sklearn.dummy import DummyClassifier
    from sklearn.inspection import permutation_importance

    seen = []

    def note(model: Any, X: np.ndarray, y: Any) -> float:
        seen.append(X[:, 0].copy())
        return 0

    positions = np.arange(n_rows).reshape(-1, 1)
    permutation_importance(
        DummyClassifier(), positions, None, scoring=note, n_repeats=_MOST_REPEATS, random_state=seed
    )
    return seen[1:]  # it first scores the rows as they are
