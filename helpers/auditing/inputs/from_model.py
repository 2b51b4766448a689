"""A case from the user's fitted model."""

from typing import Any

import numpy as np
import pandas as pd

from helpers._core.adapter import Adapter, BoundModel, SeveralLabels
from helpers._core.checks import ROUNDING, listing
from helpers._core.language import _, refusal
from helpers.auditing.inputs import columns, spelling
from helpers.auditing.inputs.case import Case
from helpers.auditing.inputs.labels import Labelled, find_column, labelled
from helpers.auditing.inputs.loading import Loaded
from helpers.auditing.tables import fold


def from_model(
    held_out: Loaded,
    target: Any,
    adapter: Adapter,
    train: Loaded | None,
    positive: Any,
    spare: list[Any],
) -> Case:
    """The user's fitted classifier, its held-out rows and, if given, its training rows.

    The `spare` columns have other roles. A model without names gets them only if it needs them.
    """
    classes = np.asarray(adapter.classes).tolist()
    features, cautions = _features(adapter, train or held_out, target, spare)

    def prepared(loaded: Loaded, chosen: Any) -> tuple[pd.DataFrame, Any, Labelled]:
        """The features of the labelled rows, for us and then for the model, and their labels."""
        table = loaded.table
        names = list((loaded.match(adapter) or {}).values()) or features
        if missing := [own for own, name in zip(features, names, strict=True) if name not in table]:
            raise refusal(
                "The rows lack these columns of the model: {missing}. They have {columns}.",
                missing=listing(missing),
                columns=listing(table, 30),
            )
        X = table[names]
        if loaded.path is not None:
            X = spelling.as_model_knows(X, adapter, loaded.path)
        name = find_column(target, table)
        found = labelled(X.assign(**{str(name): table[name]}), str(name), chosen, classes=classes)
        X = found.rows[names]
        return X, X if loaded.path else loaded.as_given(found.positions, names), found

    X, given, found = prepared(held_out, positive)
    focus, told = found.with_positive()
    cautions[:0] = told
    fitted_on, training = None, None
    if train is not None:
        if not any(fold(column) == fold(target) for column in train.table):
            raise refusal(
                "The training rows need their true labels too, in a column {name!r}.", name=target
            )
        rows, training, known = prepared(train, None)
        fitted_on = rows.set_axis(X.columns, axis="columns"), known.y
        if left_out := len(train.table) - len(rows):
            cautions.append(
                _("Training rows without a label were left out: {count:,}.", count=left_out)
            )
    try:
        bound = BoundModel(adapter, given, X, training)
        scores = bound.scores(bound.rows)
    except SeveralLabels:
        raise
    except Exception as error:  # the user's model may fail in any way
        raise _refusal(X, error) from error
    if not np.isfinite(scores).all():
        raise refusal("The model gives a missing or infinite score to some of these rows.")
    are_probabilities = scores.min() >= -ROUNDING and scores.max() <= 1 + ROUNDING
    if are_probabilities:  # margins stay as they are
        scores = scores.clip(0, 1)
    threshold = bound.threshold(focus, scores[:, focus]) if len(classes) == 2 else None

    parts = [(bound.table, found.y), *([fitted_on] if fitted_on else [])]
    every = pd.concat([columns.plain(rows) for rows, _y in parts], ignore_index=True)
    identifiers = columns.identifiers(every)
    rest = every.drop(columns=identifiers)
    comparable = fitted_on is not None and rest.shape[1] > 0
    return Case(
        kind="model",
        classes=classes,
        positive=focus,
        y=found.y,
        rows=found.positions,
        scores=scores,
        threshold=threshold if are_probabilities and threshold != 0.5 else None,
        notes=[_("The rows are taken to be held out.")],
        cautions=cautions,
        model=bound,
        train=fitted_on,
        studied=(every, pd.concat([y for _rows, y in parts], ignore_index=True)),
        identifiers=identifiers,
        twins=columns.twins(rest[len(X) :], rest[: len(X)]) if comparable else None,
    )


def _features(
    adapter: Adapter, loaded: Loaded, target: Any, spare: list[Any]
) -> tuple[list[Any], list[str]]:
    """The model's columns in its order, and a caution if that order is a guess."""
    others = [name for name in loaded.table if fold(name) != fold(target)]
    found = loaded.match(adapter)
    if target in (found or {}).values():
        raise refusal(
            "The model was fitted with the target, {name!r}, among its features.", name=target
        )
    if found is not None:
        return list(found), []
    if adapter.reads_text:
        return [_text_column(loaded.table[others], spare)], []
    if adapter.n_columns is None:  # its first step picks the columns by itself
        return others, []
    if len(rest := [name for name in others if name not in spare]) == adapter.n_columns:
        others = rest
    if len(others) != adapter.n_columns:
        raise refusal(
            "The model was fitted on {expected} columns without names, and there are {count} "
            "beside the target: {columns}. Keep only the model's, in its order.",
            expected=adapter.n_columns,
            count=len(others),
            columns=listing(others),
        )
    told = _(
        "The model has kept no column names, so columns go by position. Check that this is its "
        "order: {columns}.",
        columns=listing(others),
    )
    return others, [told]


def _text_column(table: pd.DataFrame, spare: list[Any]) -> Any:
    """The one column that a model of text can be meant to read."""
    # A file's columns are all read as text here, so numbers are told apart by their cells.
    texts = [
        name
        for name in table
        if name not in spare
        and not columns.is_quantity(table[name])
        and pd.to_numeric(table[name].dropna().astype(str), errors="coerce").isna().any()
    ]
    if len(texts) != 1:
        raise refusal(
            "The model reads one column of text, and has not kept its name. Keep that one and the "
            "target, and leave out the others. There are {columns}.",
            columns=listing(table),
        )
    return texts[0]


def _refusal(X: pd.DataFrame, error: Exception) -> ValueError:
    if blank := [name for name in X if X[name].isna().all()]:
        return refusal(
            "The model cannot score these rows, in which {columns} is always blank. It says: "
            "{error}",
            columns=listing(blank),
            error=error,
        )
    return refusal(
        "The model cannot score a table of {columns}. Give the columns as they were when it was "
        "fitted or, if it takes no table, put its scores in a column and audit those. It says: "
        "{error}",
        columns=listing(X),
        error=error,
    )
