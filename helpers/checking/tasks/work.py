"""What a learner hands in for a task on the flights."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd

from helpers._core.adapter import Adapter, BoundModel
from helpers.data.datasets import load_flights

TIMETABLE = ["hour", "carrier", "origin", "distance"]
WEATHER = ["temp", "dewp", "humid", "wind_speed", "precip", "pressure", "visib"]

flights = cache(load_flights)


@cache
def _usual_columns() -> pd.DataFrame:
    """The columns of the flights, and those that `pd.get_dummies` makes of them."""
    X = flights()[0]
    return X.join(pd.get_dummies(X[["carrier", "origin"]]))


@dataclass(frozen=True)
class Work:
    """A fitted model, the rows on each side of the split, and whatever else the task asks for.

    The tables may have more columns than the model takes: `features` picks its own.
    """

    model: Any
    train: pd.DataFrame
    test: pd.DataFrame
    more: dict[str, Any]
    # Slow results that one check needs several times. A changed copy starts with none.
    remembered: dict[Any, Any] = field(default_factory=dict, init=False)

    def of(self, name: str) -> Self:
        """The same split with another of the learner's models, such as "rival"."""
        work = replace(self, model=self.more[name])
        if name == "rival" and Adapter(work.model).names is None:  # the task says which it takes
            return replace(work, train=self.train[TIMETABLE], test=self.test[TIMETABLE])
        return work

    @property
    def parts(self) -> dict[str, pd.DataFrame]:
        """The sides of the split, by the names of their arguments."""
        valid = {"valid": self.more["valid"]} if "valid" in self.more else {}
        return {"train": self.train, **valid, "test": self.test}

    def all_rows(self) -> pd.DataFrame:
        """The flights of every side, once each, in the order of `load_flights`."""
        rows = pd.concat(self.parts.values())
        return rows[~rows.index.duplicated()].sort_index()

    def every_flight(self) -> pd.DataFrame:
        """All 20,000 if the model's columns are those of the data set, or else `all_rows`."""
        rows, usual = self.features(self.all_rows()), _usual_columns()
        if set(rows) <= set(usual) and rows.equals(usual.loc[rows.index, rows.columns]):
            return usual[rows.columns]
        return rows

    def y(self, rows: pd.DataFrame) -> pd.Series:
        """Whether each of these flights was late."""
        return flights()[1].loc[rows.index]

    def days(self, rows: pd.DataFrame) -> pd.Series:
        """The date of each of these flights."""
        return flights()[0].loc[rows.index, "date"]

    def features(self, rows: pd.DataFrame) -> pd.DataFrame:
        """These flights with the model's columns. One that `rows` lacks comes from the data set."""
        found = Adapter(self.model).match(list(rows))
        if found is None:
            return rows
        usual = _usual_columns()
        lacking = [name for name, column in found.items() if column is None and name in usual]
        rows = rows.assign(**{name: usual.loc[rows.index, name] for name in lacking})
        wanted = [name if column is None else column for name, column in found.items()]
        return rows[wanted] if set(wanted) <= set(rows) else rows

    def scores(self, rows: pd.DataFrame) -> np.ndarray:
        """The probability of being late, by the model."""
        bound = BoundModel(Adapter(self.model), self.features(rows))
        return bound.scores(bound.table)[:, 1]

    def auc(self, rows: pd.DataFrame) -> float:
        """The ROC AUC on these flights."""
        from sklearn.metrics import roc_auc_score

        return roc_auc_score(self.y(rows), self.scores(rows))

    def uses(self, column: str) -> bool:
        """Whether a column reaches the classifier. Where its steps do not tell, a shuffle does."""
        adapter, rows = Adapter(self.model), self.features(self.test)
        if column not in rows:
            return False
        if adapter.library != "other" and adapter.trace(rows.shape[1]).origins is not None:
            return column in rows.columns[adapter.used(rows.shape[1])]
        shuffled = rows.copy()
        shuffled[column] = rows[column].sample(frac=1, random_state=0).set_axis(rows.index)
        return not np.allclose(self.scores(shuffled), self.scores(rows))


def _well_ordered(late: pd.Series, scores: np.ndarray) -> list[np.ndarray]:
    """For each late flight, then each other one, the share of its pairs that are well ordered.

    The mean of either array is the AUC.
    """
    from scipy.stats import rankdata

    is_late, ranks = late.to_numpy() == 1, rankdata(scores)
    below = [(ranks[rows] - rankdata(scores[rows])) / (~rows).sum() for rows in (is_late, ~is_late)]
    return [below[0], 1 - below[1]]


def auc_gain(late: pd.Series, scores: np.ndarray, rival: np.ndarray) -> tuple[float, float]:
    """The AUC of `scores` minus that of `rival`, and its standard error by DeLong's method."""
    pairs = zip(_well_ordered(late, scores), _well_ordered(late, rival), strict=True)
    gains = [ours - theirs for ours, theirs in pairs]
    return gains[0].mean(), np.sqrt(sum(gain.var() / len(gain) for gain in gains))


def luck_of_resampling(interval: list[float]) -> float:
    """How far another seed moves an end of a 95% interval, as a standard deviation.

    It is about 3% of the width with 500 resamples. The rest allows for other kinds of bootstrap.
    """
    low, high = interval
    return 0.04 * (high - low)
