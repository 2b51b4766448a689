"""From what the user gives to a `Case`: held-out rows, with their labels and scores."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from helpers._core.adapter import Adapter
from helpers._core.language import _, refusal, wrong_type
from helpers.auditing.inputs.case import Case, without_warnings
from helpers.auditing.inputs.context import Asked, with_context
from helpers.auditing.inputs.from_model import from_model
from helpers.auditing.inputs.from_scores import from_scores
from helpers.auditing.inputs.from_table import from_table
from helpers.auditing.inputs.labels import find_column, without_blanks
from helpers.auditing.inputs.loading import load, load_for, needed_columns
from helpers.auditing.inputs.times import as_times


@without_warnings()
def make_case(
    data: Any,
    target: Any,
    score: Any = None,
    model: Any = None,
    train: Any = None,
    positive: Any = None,
    drop: Any = (),
    step: Callable[[str], object] = lambda _name: None,
    *,
    against: Any = None,
    by: Any = (),
    time: Any = None,
    group: Any = None,
) -> Case:
    """Take the way in that the arguments of `audit` ask for."""
    scores, dropped, asked = _names(score), _names(drop), Asked.of(_names(by), time, group, against)
    if score is not None and model is not None:
        raise refusal("Give either score or model, not both.")
    if score is not None and not scores:
        raise refusal("score must name at least one column.")
    if model is None and train is not None:
        raise refusal("train holds the rows that a model was fitted on: give model too.")
    if pd.api.types.is_list_like(target):
        raise wrong_type("target is the name of one column: put the labels in the table.")
    if dropped and (model is not None or scores):
        raise refusal(
            "drop applies to the reference model only. With scores or a model of your own, the "
            "columns that are not needed are ignored; to do without a feature, refit."
        )

    if model is None:
        loaded = load(data, needed_columns(target, scores, dropped, asked.columns))
    else:
        adapter = Adapter(model)
        adapter.require_probabilities()
        loaded = load_for(adapter, data, target, asked.columns)
    target = find_column(target, loaded.table)
    asked = asked.found_in(loaded.table, target)
    table, left_out = without_blanks(loaded.table, asked.no_features)
    loaded, rows = replace(loaded, table=table), None
    scores, dropped = ([find_column(name, table) for name in names] for names in (scores, dropped))
    if scores:
        case = from_scores(table, target, scores, positive)
    elif model is not None:
        step(_("Scoring the rows"))
        rows = None if train is None else load_for(adapter, train, target, asked.columns)
        case = from_model(loaded, target, adapter, rows, positive, asked.columns)
    elif target in dropped:
        raise refusal("{name!r} is the target: it cannot be dropped.", name=target)
    else:
        step(_("Fitting a reference model"))
        times = None if asked.time is None else as_times(table[asked.time])
        groups = None if asked.group is None else table[asked.group]
        features = table.drop(columns=[*dropped, *asked.no_features])
        case = from_table(features, target, positive, times, groups)
    used = [target, *asked.columns, *([] if case.studied is None else case.studied[0])]
    cautions = [*case.cautions, *left_out, *loaded.cautions(list(dict.fromkeys(used)))]
    return with_context(replace(case, cautions=cautions), asked, loaded, rows, data, target)


def _names(given: Any) -> list[Any]:
    return [] if given is None else list(given) if pd.api.types.is_list_like(given) else [given]
