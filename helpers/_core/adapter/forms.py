"""The form in which a model takes its rows: the user's own table, unless it cannot read that."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from helpers._core.adapter import boosters, containers, frames
from helpers._core.adapter.containers import Rows
from helpers._core.adapter.model import Adapter
from helpers._core.dtypes import is_nullable, is_polars
from helpers._core.language import _, refusal
from helpers._core.tracebacks import about_input

Converter = Callable[[Rows], Any]  # from some of the user's rows to the model's input


class SeveralLabels(TypeError):
    """A model was fitted on several columns of labels at once."""


def converter_for(adapter: Adapter, original: Any, rows: Rows, table: pd.DataFrame) -> Converter:
    """How to give rows to the model: the first way in which it answers for a few of them.

    `original` is the user's table, `rows` the same in the model's order, and `table` those rows in
    pandas. If every way fails, the first is taken, so that the user sees the model's own error.
    """
    candidates = _candidates(adapter, original, rows, table)
    trial = containers.take(rows, _trial_rows(table))
    gave_wrong_length = False
    for convert in candidates:
        predicted = _result_or_none(adapter.predict, convert, trial)
        answer = _result_or_none(adapter.scores, convert, trial) if predicted is None else predicted
        if answer is None:
            continue
        if np.shape(answer)[:1] == (len(trial),):
            _refuse_several_labels(adapter, predicted)
            return convert
        gave_wrong_length = True
    if gave_wrong_length:  # a model of text reads a table as the list of its column names
        raise refusal(
            "The model does not give a score to each row of a table. If it reads text, give it "
            "that one column alone."
        )
    return candidates[0]


def _candidates(
    adapter: Adapter, original: Any, rows: Rows, table: pd.DataFrame
) -> list[Converter]:
    """The ways in which the model may take these rows, the likeliest first."""

    def as_given(some: Rows) -> Any:
        return containers.in_container_of(original, some)

    if sparse.issparse(original):
        return [as_given]
    if not frames.is_table(original):
        return [_as_column]
    if categorical := adapter.categorical_columns(table):
        return _with_categories(adapter, rows, table, list(categorical), as_given)
    if not frames.has_names(original):
        return [as_given] if adapter.names else [_as_array]

    as_tables: list[Converter] = [as_given]
    if not is_polars(rows) and (frames.is_arrow(original) or any(map(is_nullable, rows.dtypes))):
        # An encoder that has learnt NaN as a category would take pd.NA for an unknown one.
        learnt_nan = any(pd.isna(values).any() for values in adapter.categories(table).values())
        as_tables = [frames.as_frame, as_given] if learnt_nan else [as_given, frames.as_frame]
    if adapter.match(list(rows.columns)) is not None:
        return as_tables
    if adapter.n_columns is not None:  # scikit-learn warns of names, if it was fitted without
        has_text_names = all(isinstance(name, str) for name in rows.columns)
        return [_as_array, *as_tables] if has_text_names else [*as_tables, _as_array]
    if rows.shape[1] == 1:
        return [*as_tables, _as_column, _as_array]
    return [*as_tables, _as_array]


def _with_categories(
    adapter: Adapter, rows: Rows, table: pd.DataFrame, positions: list[int], as_given: Converter
) -> list[Converter]:
    """xgboost and LightGBM match categories by name, if a column's type says that it holds some."""
    as_categories = dict.fromkeys(table.columns[positions], "category")
    # With these types, even a few rows list the categories of the whole table.
    template = table.astype(as_categories).head(0)

    def in_pandas(some: Rows) -> pd.DataFrame:
        cast = containers.cast_like(template, frames.as_frame(some)).astype(as_categories)
        return cast.set_axis(some.columns, axis="columns")

    already_categories = all(table.dtypes.iloc[j] == "category" for j in positions)
    if already_categories and is_polars(rows) and adapter.library == "xgboost":
        return [as_given, in_pandas]
    return [in_pandas]


def _as_array(rows: Rows) -> np.ndarray:
    return frames.as_frame(rows).to_numpy()


def _as_column(rows: Rows) -> Any:
    return rows.to_series() if is_polars(rows) else rows.iloc[:, 0]


def _trial_rows(table: pd.DataFrame) -> list[int]:
    """The positions of a few rows to try: the first row twice, and each column's first blank.

    They are never as many as the columns, or one answer for each column would pass for right.
    """
    first_blanks = table.isna().to_numpy().argmax(axis=0)
    positions = [0, *np.union1d([0], first_blanks).tolist()]
    return [0, *positions] if len(positions) == table.shape[1] else positions


def _result_or_none(method: Callable[[Any], Any], convert: Converter, rows: Rows) -> Any | None:
    try:
        return method(convert(rows))
    except Exception:  # a user's model may fail in any way
        return None


def _refuse_several_labels(adapter: Adapter, predicted: Any) -> None:
    """Refuse a multilabel model. It predicts a 0 or a 1 for each label, and calls them classes."""
    predicted = predicted.toarray() if sparse.issparse(predicted) else np.asarray(predicted)
    wide = predicted.ndim == 2 and predicted.shape[1] > 1
    # xgboost also marks the best of two classes in this way, when its objective is for many.
    if wide and np.isin(predicted, (0, 1)).all() and not boosters.is_multiclass(adapter.innermost):
        message = _(
            "The model was fitted on {count} columns of labels at once. Only a classifier of one "
            "target column can be used: fit one model for each column.",
            count=predicted.shape[1],
        )
        raise about_input(SeveralLabels(message))
