"""A case from features and a target."""

from contextlib import suppress
from typing import Any, Literal

import pandas as pd

from helpers._core.adapter import Adapter, BoundModel
from helpers._core.checks import listing
from helpers._core.language import _, refusal
from helpers.auditing.inputs import columns, reference
from helpers.auditing.inputs.case import Case
from helpers.auditing.inputs.labels import labelled
from helpers.auditing.inputs.times import as_times, holds_dates


def from_table(
    table: pd.DataFrame,
    target: Any,
    positive: Any,
    times: pd.Series | None,
    groups: pd.Series | None,
) -> Case:
    """Features and a target: split them, and fit the reference model."""
    found = labelled(table, target, positive)
    focus, cautions = found.with_positive()
    y = found.y
    every = columns.plain(_with_dates(found.rows.drop(columns=target))).rename(columns=str)
    identifiers, sentences = columns.identifiers(every), columns.free_text(every)
    X = every.drop(columns=[*identifiers, *sentences])
    constant = [name for name in X if X[name].nunique(dropna=False) == 1]
    X = X.drop(columns=constant)
    if X.shape[1] == 0:
        raise refusal(
            "No column is left to predict from, once identifiers, free text and constants are set "
            "aside."
        )
    if sentences:
        told = _(
            "This model cannot read free text, and leaves out {columns}.",
            columns=listing(sentences),
        )
        cautions = [*cautions, told]
    dates = [name for name in X if columns.is_date(X[name])]
    text = [name for name in X if not columns.is_quantity(X[name])]
    numbers = [name for name in X if name not in [*dates, *text]]
    kinds = [
        (
            constant,
            _("Columns with a single value were left out: {columns}.", columns=listing(constant)),
        ),
        (numbers, _("Read as numbers: {columns}.", columns=listing(numbers, 30))),
        (dates, _("Read as dates: {columns}.", columns=listing(dates, 30))),
        (text, _("Read as categories: {columns}.", columns=listing(text, 30))),
    ]
    notes = [note for names, note in kinds if names]

    times, groups = (
        None if c is None else c[found.positions].set_axis(y.index) for c in (times, groups)
    )

    def set_aside(rows: pd.Index) -> pd.Series:
        if times is not None:
            return reference.latest(times[rows])
        return reference.held_out(y[rows], None if groups is None else groups[rows])

    split: Literal["time", "group", "random"]
    split = "time" if times is not None else "group" if groups is not None else "random"
    test = set_aside(y.index)
    compared = every[[*X, *sentences]]
    twins = columns.twins(compared[~test], compared[test]) if 0 < test.sum() < len(test) else None
    if split == "random" and twins is not None and twins.too_many:
        groups = columns.fingerprints(X)
        if twins.column is not None:
            texts = columns.comparable_text(every[twins.column]).to_frame()
            groups = columns.fingerprints(texts).where(every[twins.column].notna(), groups)
        test = set_aside(y.index)
    if rare := set(y) - (set(y[test]) & set(y[~test])):
        raise _too_rare(split, listing(found.classes[k] for k in rare))
    training = y.index[~test]
    notes.append(_how_split(split, len(training)))
    if len(training) > reference.MOST_TRAINING_ROWS:
        share = reference.MOST_TRAINING_ROWS / len(training)
        turn = y[training].sample(frac=1, random_state=0).groupby(y).cumcount()
        training = turn.index[turn < share * y[turn.index].map(y[training].value_counts())]
        notes.append(
            _("The model was fitted on a sample of {count:,} of them.", count=len(training))
        )
    X = reference.for_xgboost(X.loc[training.union(y.index[test])], training)
    model = reference.fit_reference(X.loc[training], y[training], set_aside(training))
    notes.append(
        _(
            "The reference model is xgboost, in the size that does best on a part of the training "
            "rows. It knows the {most} commonest labels of each text column.",
            most=reference.MOST_CATEGORIES,
        )
    )
    if model.n_features_in_ < X.shape[1]:
        notes.append(
            _(
                "It uses the {kept} columns with most gain, of {count:,}.",
                kept=model.n_features_in_,
                count=X.shape[1],
            )
        )
        X = X[list(model.feature_names_in_)]
    bound = BoundModel(Adapter(model), X.loc[y.index[test]])
    return Case(
        kind="table",
        classes=found.classes,
        positive=focus,
        y=y[test],
        rows=found.positions[test],
        split=split,
        scores=bound.scores(bound.table),
        notes=notes,
        cautions=cautions,
        model=bound,
        train=(X.loc[training], y[training]),
        studied=(every.drop(columns=constant), y),
        identifiers=identifiers,
        twins=twins,
    )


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
