"""Permutation importances of a learner's model, and the rows that their own come from."""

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
_OVERFITS = 0.06  # in AUC. Such a model's importances on its training rows are plainly others


def too_few_to_shuffle(work: Work) -> str | None:
    """On few rows, the luck of the shuffle is larger than a check can allow for."""
    if len(work.test) < _FEWEST_ROWS:
        return _(
            "On so few flights, a shuffle is mostly luck. Keep at least 2,000 for the test set."
        )
    return None


def flight_drops(work: Work, groups: dict[str, list[str]], n_repeats: int) -> pd.DataFrame:
    """The mean drop in `auc` and in `accuracy` on the test rows, as each group is shuffled.

    `luck` is the standard deviation between that drop in AUC and a learner's.
    One check asks for them several times, so they are kept with the work.
    """
    key = ("drops", *groups)
    if key not in work.remembered:
        rng, before, found = np.random.default_rng(0), work.scores(work.test), []
        for columns in groups.values():
            orders = [rng.permutation(len(before)) for _repeat in range(n_repeats)]
            after = [_shuffled_scores(work, work.test, columns, order) for order in orders]
            found.append(_drop(work.y(work.test).to_numpy() == 1, np.array([before, *after])))
        work.remembered[key] = pd.DataFrame(found, list(groups))
    return work.remembered[key]


def _shuffled_scores(work: Work, rows: pd.DataFrame, columns: list[str], order: Any) -> np.ndarray:
    X = work.features(rows)
    return work.scores(X.assign(**{c: X[c].take(order).set_axis(X.index) for c in columns}))


def _drop(late: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """`scores` has a row from before the shuffles, and then one from each.

    The AUC is a weighted sum of the flights' ranks, so a few shuffles of many flights are enough
    to measure its variance.
    """
    from scipy.stats import rankdata

    ranks = rankdata(scores, axis=1) / len(late)
    weights = np.where(late, 1 / late.sum(), -1 / (~late).sum())
    auc, accuracy = 0.5 + ranks @ weights, np.mean((scores > 0.5) == late, axis=1)
    variance = ranks[1:].var(axis=0, ddof=1) @ weights**2
    return {
        "auc": np.mean(auc[0] - auc[1:]).round(12),  # exactly 0 for a column that is not used
        "accuracy": accuracy[0] - accuracy[1:].mean(),
        "luck": np.sqrt(variance / len(scores[1:]) + variance / _FEWEST_REPEATS),
    }


def shuffled_other_rows(work: Work, column: str, answer: Sequence[float]) -> str | None:
    """Say so if one of these drops is the column's on other rows than those of the test set.

    A model that does not overfit has almost the same importances on any rows, and the luck of the
    shuffle hides the difference. But with a usual seed we can repeat the learner's very shuffles.
    """
    if work.auc(work.train) - work.auc(work.test) > _OVERFITS:
        return None
    for rows in (work.test, work.train, work.all_rows()):
        for mean in _usual_means(work, rows, column):
            if mean and np.isclose(answer, mean, rtol=0, atol=1e-9).any():
                return None if rows is work.test else _use_the_test_rows()
    return None


def _use_the_test_rows() -> str:
    return _("You shuffled rows that the model has learnt from. Use the test rows alone.")


def _usual_means(work: Work, rows: pd.DataFrame, column: str) -> Iterator[float]:
    """The column's mean drop in AUC, with each usual seed, library and number of repeats."""
    from sklearn.metrics import roc_auc_score

    late, before = work.y(rows), work.auc(rows)
    for orders in _usual_orders(len(rows)):
        drops = []
        for order in orders:
            drops.append(
                before - roc_auc_score(late, _shuffled_scores(work, rows, [column], order))
            )
            yield float(np.mean(drops))


def _usual_orders(n_rows: int) -> Iterator[list[np.ndarray]]:
    """The shuffles of our `permutation_importances`, and those of scikit-learn's function."""
    for seed in _USUAL_SEEDS:
        rng = np.random.default_rng(seed)
        yield [rng.permutation(n_rows) for _repeat in range(_MOST_REPEATS)]
        yield _orders_of_scikit_learn(n_rows, seed)


def _orders_of_scikit_learn(n_rows: int, seed: int) -> list[np.ndarray]:
    """We let it shuffle the positions of the rows, and note what it asks us to score."""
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
