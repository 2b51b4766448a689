"""A model and a table, brought together."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from helpers._core.adapter import frames
from helpers._core.adapter.model import Adapter
from helpers._core.adapter.threshold import threshold_behind
from helpers._core.checks import listing, warn
from helpers._core.language import _, refusal


class ColumnOrderWarning(UserWarning):
    """A table has column names, and the model has kept none to match them with."""


class Meeting:
    """A model with a table. `table` holds its rows for pandas, in the model's order of columns."""

    def __init__(self, adapter: Adapter, X: Any) -> None:
        self.adapter, self._original = adapter, X
        self.table = adapter.ordered(X)
        self._as_categories = [self.table.columns[j] for j in adapter.typed_columns(self.table)]
        self._as_array = self._takes_an_array()
        named = frames.has_names(X) and list(self.table) != list(range(self.table.shape[1]))
        if named and adapter.match(list(self.table)) is None and adapter.n_columns is not None:
            message = _(
                "The model has kept no column names, so columns go by position. Check that this is "
                "the order in which it was fitted: {table}.",
                table=listing(self.table),
            )
            warn(ColumnOrderWarning(message))

    def alike(self, X: Any, name: str) -> pd.DataFrame:
        """More rows, under the columns of `table`."""
        other = self.adapter.ordered(X, name)
        if set(other) == set(self.table):
            return other[list(self.table)]
        if other.shape[1] != self.table.shape[1]:
            raise refusal(
                "{name} must have the columns of X: {table}.", name=name, table=listing(self.table)
            )
        return other.set_axis(self.table.columns, axis="columns")

    def as_given(self, table: pd.DataFrame) -> Any:
        """Rows like those of `table`, in the user's kind of container."""
        return frames.like(self._original, table)

    def feed(self, table: pd.DataFrame) -> Any:
        """Rows like those of `table`, as the model takes them."""
        if self._as_categories:
            table = table.astype(dict.fromkeys(self._as_categories, "category"))
        return table.to_numpy() if self._as_array else self.as_given(table)

    def transformed(self, table: pd.DataFrame) -> Any:
        """The same rows as they reach the adapter's `final`."""
        rows = self.feed(table)
        for step in self.adapter.steps:
            rows = step.transform(rows)
        return rows

    def scores(self, table: pd.DataFrame) -> NDArray[np.floating]:
        """The model's probabilities, one column per class."""
        scores = np.asarray(self.adapter.model.predict_proba(self.feed(table)))
        if len(scores) != len(table):  # a model of text reads a table as its column names
            raise refusal(
                "The model does not give a score to each of {count:,} rows.", count=len(table)
            )
        return scores

    def decisions(self, table: pd.DataFrame) -> NDArray[np.intp] | None:
        """For each row, the position in `adapter.classes` of what the model's `predict` says.

        The result is None if `predict` fails, or gives anything but one known class for each row.
        """
        try:
            predicted = np.ravel(self.adapter.model.predict(self.feed(table)))
        except Exception:  # a model of the user's own may fail in any way
            return None
        return self.adapter.positions_of(predicted) if len(predicted) == len(table) else None

    def threshold(self, k: int, scores: NDArray[np.floating]) -> float | None:
        """The threshold on class k's scores that gives the model's predictions, if one does."""
        decisions = self.decisions(self.table)
        if decisions is None:
            return None
        return threshold_behind(self.adapter.model, scores, decisions == k)

    def _takes_an_array(self) -> bool:
        """A model without names was fitted on an array, or has a first step that keeps no names."""
        if self.adapter.match(list(self.table)) is not None and frames.has_names(self._original):
            return False
        if self.adapter.names or sparse.issparse(self._original) or self._as_categories:
            return False
        if not frames.has_names(self._original):
            return True
        first = self.table.head(2)
        preferred = self.adapter.n_columns is not None
        try:
            self.adapter.model.predict(first.to_numpy() if preferred else self.as_given(first))
        except Exception:  # if the other form fails too, the user will see that error
            return not preferred
        return preferred
