"""What a learner hands in for a task on the flights."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from helpers._core.adapter import Adapter, BoundModel
from helpers.data.datasets import load_flights

TIMETABLE = ["hour", "carrier", "origin", "distance"]
WEATHER = ["temp", "dewp", "humid", "wind_speed", "precip", "pressure", "visib"]

Result = TypeVar("Result")

_load_flights_once = cache(load_flights)


def flight_features() -> pd.DataFrame:
    """X of `load_flights`. All the checks share this table, so do not change it."""
    X, _late = _load_flights_once()
    return X


def flight_labels() -> pd.Series:
    """y of `load_flights`, which is 1 for a late flight. It is shared too."""
    _X, late = _load_flights_once()
    return late


@cache
def _usual_columns() -> pd.DataFrame:
    """The columns of the flights, and those that `pd.get_dummies` makes of them."""
    X = flight_features()
    return X.join(pd.get_dummies(X[["carrier", "origin"]]))


@dataclass(frozen=True)
class Work:
    """A fitted model, the rows on each side of the split, and whatever else the task asks for.

    The tables may have more columns than the model takes: `features` picks those that it does.
    """

    model: Any
    train: pd.DataFrame
    test: pd.DataFrame
    extras: dict[str, Any]  # the further arguments of the check, by name
    _results: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def cached(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """The result of `compute()`, which is slow and which one check needs several times.

        It is kept under `key`. A copy of the work made by `replace` starts with no results.
        """
        if key not in self._results:
            self._results[key] = compute()
        return self._results[key]

    def with_model(self, name: str) -> Self:
        """The same split with another of the learner's models, such as "rival"."""
        return self.cached(("model", name), lambda: self._with_model(name))

    def _with_model(self, name: str) -> Self:
        work = replace(self, model=self.extras[name])
        if name == "rival" and Adapter(work.model).names is None:
            # The model has kept no column names, but the task says which columns it takes.
            return replace(work, train=self.train[TIMETABLE], test=self.test[TIMETABLE])
        return work

    @property
    def parts(self) -> dict[str, pd.DataFrame]:
        """The sides of the split, by the names of their arguments."""
        if "valid" in self.extras:
            return {"train": self.train, "valid": self.extras["valid"], "test": self.test}
        return {"train": self.train, "test": self.test}

    def all_rows(self) -> pd.DataFrame:
        """The flights of every side, once each, in the order of `load_flights`."""
        rows = pd.concat(self.parts.values())
        return rows[~rows.index.duplicated()].sort_index()

    def every_flight(self) -> pd.DataFrame:
        """All 20,000 if the model's columns are those of the data set, or else `all_rows`."""
        rows = self.features(self.all_rows())
        usual = _usual_columns()
        if set(rows) <= set(usual) and rows.equals(usual.loc[rows.index, rows.columns]):
            return usual[rows.columns]
        return rows

    def y(self, rows: pd.DataFrame) -> pd.Series:
        """Whether each of these flights was late."""
        return flight_labels().loc[rows.index]

    def days(self, rows: pd.DataFrame) -> pd.Series:
        """The date of each of these flights."""
        return flight_features().loc[rows.index, "date"]

    def features(self, rows: pd.DataFrame) -> pd.DataFrame:
        """These flights with the model's columns. One that `rows` lacks comes from the data set."""
        # For each name that the model knows: the column of `rows` that has it, or None.
        matches = Adapter(self.model).match(list(rows))
        if matches is None:
            return rows
        usual = _usual_columns()
        lacking = [name for name, column in matches.items() if column is None and name in usual]
        rows = rows.assign(**{name: usual.loc[rows.index, name] for name in lacking})
        wanted = [name if column is None else column for name, column in matches.items()]
        return rows[wanted] if set(wanted) <= set(rows) else rows

    def scores(self, rows: pd.DataFrame) -> np.ndarray:
        """The probability of being late, by the model.

        Each side of the split is predicted only once, so do not change the result.
        """
        for name, part in self.parts.items():
            if rows is part:
                return self.cached(("scores", name), lambda: self._predict(rows))
        return self._predict(rows)

    def _predict(self, rows: pd.DataFrame) -> np.ndarray:
        bound = BoundModel(Adapter(self.model), self.features(rows))
        return bound.scores(bound.table)[:, 1]

    def auc(self, rows: pd.DataFrame) -> float:
        """The ROC AUC on these flights."""
        from sklearn.metrics import roc_auc_score

        return roc_auc_score(self.y(rows), self.scores(rows))

    def uses(self, column: Hashable) -> bool:
        """Whether a column reaches the classifier.

        We follow it through the model's steps. If we cannot, we shuffle it and watch the scores.
        """
        adapter = Adapter(self.model)
        rows = self.features(self.test)
        if column not in rows:
            return False
        if adapter.library != "other" and adapter.trace(rows.shape[1]).origins is not None:
            return column in rows.columns[adapter.used(rows.shape[1])]
        shuffled = rows.copy()
        shuffled[column] = rows[column].sample(frac=1, random_state=0).set_axis(rows.index)
        return not np.allclose(self.scores(shuffled), self.scores(self.test))
