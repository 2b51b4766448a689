"""A model and a table, brought together."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._core.adapter import containers, forms, frames
from helpers._core.adapter.containers import Rows
from helpers._core.adapter.model import Adapter
from helpers._core.adapter.threshold import threshold_behind
from helpers._core.checks import listing, warn
from helpers._core.language import _, refusal


class ColumnOrderWarning(UserWarning):
    """A table has column names, and the model has kept none to match them with."""


class BoundModel:
    """A model with a table, whose columns are put in the model's order.

    `rows` is the user's own table, which the model gets: sample or shuffle it with `containers`.
    `table` shows the same rows in pandas with NumPy's types, for us to read. A caller that has made
    it already may give it. The methods take rows like those of either.

    `training` holds the rows that the model was fitted on, as the user gave them, if they did.
    """

    def __init__(
        self, adapter: Adapter, X: Any, table: pd.DataFrame | None = None, training: Any = None
    ) -> None:
        self.adapter = adapter
        self.training = training
        self._original = X
        self.rows = adapter.ordered(X)
        self.table = frames.as_frame(self.rows) if table is None else table
        self._convert = forms.converter_for(adapter, X, self.rows, self.table)
        if self._goes_by_position(X):
            message = _(
                "The model has kept no column names, so columns go by position. Check that this is "
                "the order in which it was fitted: {table}.",
                table=listing(self.table),
            )
            warn(ColumnOrderWarning(message))

    def aligned(self, X: Any, name: str) -> Rows:
        """Another table of the user's, such as a background, with the columns and types of `rows`.

        `name` is what an error calls that table.
        """
        other = self.adapter.ordered(X, name)
        expected, given = list(self.rows.columns), list(other.columns)
        if len(given) != len(expected):
            raise refusal(
                "{name} must have the columns of X: {own}.", name=name, own=listing(expected)
            )
        if set(given) == set(expected) and given != expected:
            if self._goes_by_position(self._original):
                raise refusal(
                    "The model has kept no column names, and X and {name} have theirs in different "
                    "orders. Give both in the order in which it was fitted.",
                    name=name,
                )
            other = containers.select(other, [given.index(column) for column in expected])
        return containers.cast_like(self.rows, other)

    def as_given(self, table: Rows) -> Any:
        """Some rows, in the user's kind of container."""
        return containers.in_container_of(self._original, self._like_rows(table))

    def model_input(self, table: Rows) -> Any:
        """Some rows, as the model takes them."""
        return self._convert(self._like_rows(table))

    def transformed(self, table: Rows) -> Any:
        """The same rows as they reach the adapter's `final`."""
        return self.adapter.transformed(self.model_input(table))

    def scores(self, table: Rows) -> NDArray[np.floating]:
        """The model's probabilities, or its margins if it has none: one column per class."""
        scores = self.adapter.scores(self.model_input(table))
        if scores.shape != (len(table), len(self.adapter.classes)):
            raise refusal(
                "The model's predict_proba must give one row for each of {count:,} rows, and one "
                "column for each of its classes, {classes}. Its result has the shape {shape}.",
                count=len(table),
                classes=listing(self.adapter.classes),
                shape=str(scores.shape),
            )
        return scores

    def decisions(self, table: Rows) -> NDArray[np.intp] | None:
        """For each row, the position in `adapter.classes` of what the model's `predict` says.

        The result is None if `predict` fails, or gives anything but one known class for each row.
        """
        try:
            predicted = np.ravel(self.adapter.predict(self.model_input(table)))
        except Exception:  # a model of the user's own may fail in any way
            return None
        return self.adapter.positions_of(predicted) if len(predicted) == len(table) else None

    def threshold(self, k: int, scores: NDArray[np.floating]) -> float | None:
        """The threshold on class k's scores that gives the model's predictions, if one does."""
        decisions = self.decisions(self.rows)
        if decisions is None:
            return None
        return threshold_behind(self.adapter.model, scores, decisions == k)

    def _like_rows(self, table: Rows) -> Rows:
        """Some rows in the library and with the types of `rows`, even if they come from `table`."""
        if table is self.table:
            return self.rows
        if type(table) is type(self.rows) and list(table.columns) == list(self.rows.columns):
            return table
        return containers.cast_like(self.rows, table)

    def _goes_by_position(self, X: Any) -> bool:
        """Whether X has column names that cannot be checked, because the model has kept none."""
        columns = list(self.rows.columns)
        named = frames.has_names(X) and columns != list(range(len(columns)))
        return named and self.adapter.match(columns) is None and self.adapter.n_columns is not None
