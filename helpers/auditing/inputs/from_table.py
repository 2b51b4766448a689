"""A case from features and a target."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

import pandas as pd

from helpers._core.adapter import Adapter, BoundModel
from helpers._core.checks import listing
from helpers._core.language import _, refusal
from helpers.auditing.inputs import columns, reference
from helpers.auditing.inputs.case import Case, Dataset
from helpers.auditing.inputs.duplicates import comparable_text, find_duplicates, fingerprints
from helpers.auditing.inputs.identifiers import find_identifiers
from helpers.auditing.inputs.labels import Labelled, labelled
from helpers.auditing.inputs.times import as_times, holds_dates


@dataclass(frozen=True)
class _Splitter:
    """Sets a quarter of the rows aside: the latest, or some groups, or rows at random."""

    y: pd.Series
    times: pd.Series | None
    groups: pd.Series | None

    @property
    def kind(self) -> Literal["time", "group", "random"]:
        if self.times is not None:
            return "time"
        return "random" if self.groups is None else "group"

    def set_aside(self, rows: pd.Index) -> pd.Series:
        """For each of these rows, whether it is set aside."""
        if self.times is not None:
            return reference.latest(self.times[rows])
        return reference.held_out(self.y[rows], None if self.groups is None else self.groups[rows])


def from_table(
    table: pd.DataFrame,
    target: Any,
    positive: Any,
    times: pd.Series | None,
    groups: pd.Series | None,
) -> Case:
    """Features and a target: split them, and fit the reference model."""
    labels = labelled(table, target, positive)
    positive_number, cautions = labels.with_positive()
    y = labels.y

    all_columns = columns.plain(_with_dates(labels.rows.drop(columns=target))).rename(columns=str)
    identifiers = find_identifiers(all_columns)
    sentences = columns.free_text(all_columns)
    X = all_columns.drop(columns=[*identifiers, *sentences])
    constant = [name for name in X if X[name].nunique(dropna=False) == 1]
    X = X.drop(columns=constant)
    if X.shape[1] == 0:
        raise refusal(
            "No column is left to predict from, once identifiers, free text and constants are set "
            "aside."
        )
    if sentences:
        caution = _(
            "This model cannot read free text, and leaves out {columns}.",
            columns=listing(sentences),
        )
        cautions = [*cautions, caution]
    notes = _notes_on_columns(X, constant)

    splitter = _Splitter(y, _for_labelled(times, labels), _for_labelled(groups, labels))
    split = splitter.kind
    is_test = splitter.set_aside(y.index)
    duplicates = None
    if 0 < is_test.sum() < len(is_test):
        compared = all_columns[[*X, *sentences]]
        duplicates = find_duplicates(compared[~is_test], compared[is_test])
    if split == "random" and duplicates is not None and duplicates.too_many:
        text = None if duplicates.column is None else all_columns[duplicates.column]
        splitter = replace(splitter, groups=_groups_of_duplicates(X, text))
        is_test = splitter.set_aside(y.index)
    on_both_sides = set(y[is_test]) & set(y[~is_test])
    if rare := set(y) - on_both_sides:
        raise _too_rare(split, listing(labels.classes[number] for number in rare))

    test_rows = y.index[is_test]
    training_rows = y.index[~is_test]
    notes.append(_how_split(split, len(training_rows)))
    if len(training_rows) > reference.MOST_TRAINING_ROWS:
        training_rows = reference.training_sample(y[training_rows])
        notes.append(
            _("The model was fitted on a sample of {count:,} of them.", count=len(training_rows))
        )
    X = reference.for_xgboost(X.loc[training_rows.union(test_rows)], training_rows)
    is_validation = splitter.set_aside(training_rows)
    model = reference.fit_reference(X.loc[training_rows], y[training_rows], is_validation)
    notes += _notes_on_model(model.n_features_in_, X.shape[1])
    if model.n_features_in_ < X.shape[1]:
        X = X[list(model.feature_names_in_)]
    bound = BoundModel(Adapter(model), X.loc[test_rows])
    return Case(
        kind="table",
        classes=labels.classes,
        positive=positive_number,
        y=y[is_test],
        rows=labels.positions[is_test],
        split=split,
        scores=bound.scores(bound.table),
        notes=notes,
        cautions=cautions,
        model=bound,
        train=Dataset(X.loc[training_rows], y[training_rows]),
        studied=Dataset(all_columns.drop(columns=constant), y),
        identifiers=identifiers,
        duplicates=duplicates,
    )


def _for_labelled(column: pd.Series | None, labels: Labelled) -> pd.Series | None:
    """A column of the user's table, for the labelled rows alone, and with their index."""
    return None if column is None else column[labels.positions].set_axis(labels.y.index)


def _groups_of_duplicates(X: pd.DataFrame, text: pd.Series | None) -> pd.Series:
    """A number for each row, which is equal for rows with the same `text`, or else the same X."""
    same_row = fingerprints(X)
    if text is None:
        return same_row
    return fingerprints(comparable_text(text).to_frame()).where(text.notna(), same_row)


def _notes_on_columns(X: pd.DataFrame, constant: list[Any]) -> list[str]:
    dates = [name for name in X if columns.is_date(X[name])]
    text = [name for name in X if not columns.is_quantity(X[name])]
    numbers = [name for name in X if name not in [*dates, *text]]
    notes = []
    if constant:
        notes.append(
            _("Columns with a single value were left out: {columns}.", columns=listing(constant))
        )
    if numbers:
        notes.append(_("Read as numbers: {columns}.", columns=listing(numbers, 30)))
    if dates:
        notes.append(_("Read as dates: {columns}.", columns=listing(dates, 30)))
    if text:
        notes.append(_("Read as categories: {columns}.", columns=listing(text, 30)))
    return notes


def _notes_on_model(n_used: int, n_columns: int) -> list[str]:
    notes = [
        _(
            "The reference model is xgboost, in the size that does best on a part of the training "
            "rows. It knows the {most} commonest labels of each text column.",
            most=reference.MOST_CATEGORIES,
        )
    ]
    if n_used < n_columns:
        notes.append(
            _(
                "It uses the {kept} columns with most gain, of {count:,}.",
                kept=n_used,
                count=n_columns,
            )
        )
    return notes


def _with_dates(table: pd.DataFrame) -> pd.DataFrame:
    """Text that spells dates becomes dates, as it would in a file."""
    table = table.copy(deep=False)
    for name in table:
        if not columns.is_date(table[name]) and holds_dates(table[name]):
            with suppress(ValueError):  # they can be read in several ways, so they stay text
                table[name] = as_times(table[name])
    return table


def _how_split(split: str, count: int) -> str:
    if split == "time":
        return _(
            "About the last quarter of the rows was held out; {count:,} earlier rows were left to "
            "fit on.",
            count=count,
        )
    if split == "group":
        return _(
            "A random quarter of the groups was held out; {count:,} rows were left to fit on.",
            count=count,
        )
    return _(
        "A random quarter of each class was held out; {count:,} rows were left to fit on. This "
        "takes the rows to be independent of each other.",
        count=count,
    )


def _too_rare(split: str, classes: str) -> ValueError:
    if split == "random":
        return refusal(
            "Too few distinct rows to both learn and test the class {classes}. Is it a typing "
            "mistake? Mend, merge or remove those rows.",
            classes=classes,
        )
    return refusal(
        "Split by time or by group, the rows of the class {classes} all fall on one side, so it "
        "cannot be both learnt and tested.",
        classes=classes,
    )
