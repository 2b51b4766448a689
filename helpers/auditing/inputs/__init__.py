"""From what the user gives to a `Case`: held-out rows, with their labels and scores."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from helpers._core.adapter import Adapter, frames
from helpers._core.language import _, refusal, wrong_type
from helpers.auditing.inputs import left_out, unread
from helpers.auditing.inputs.case import Case, without_warnings
from helpers.auditing.inputs.columns import repeated_keys
from helpers.auditing.inputs.context import Asked, own_decisions, with_context
from helpers.auditing.inputs.drift import tried_on_latest_rows
from helpers.auditing.inputs.from_model import from_model
from helpers.auditing.inputs.from_scores import from_scores
from helpers.auditing.inputs.from_table import from_table
from helpers.auditing.inputs.labels import find_column, is_yes_or_no, without_blanks
from helpers.auditing.inputs.loading import Loaded, load, load_for, needed_columns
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
    target, time, group, against = map(frames.flat_name, (target, time, group, against))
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

    adapter = training = None
    if model is None:
        loaded = load(data, needed_columns(target, scores, dropped, asked.columns))
    else:
        adapter = Adapter(model)
        adapter.require_probabilities()
        loaded = load_for(adapter, data, target, asked.columns)
        training = None if train is None else load_for(adapter, train, target, asked.columns)
    target = find_column(target, loaded.table)
    asked = asked.found_in(loaded.table, target)
    scores = [find_column(name, loaded.table) for name in scores]
    dropped = [find_column(name, loaded.table) for name in dropped]
    if target in dropped:
        raise refusal("{name!r} is the target: it cannot be dropped.", name=target)

    guessed_group = False
    if model is None and not scores and asked.time is None and asked.group is None:
        keys = repeated_keys(unread.table_with(loaded, dropped).drop(columns=target))
        if keys:
            loaded = replace(loaded, table=unread.table_with(loaded, keys[:1]))
            asked = replace(asked, group=keys[0])
            guessed_group = True

    def case_of(asked: Asked, loaded: Loaded) -> Case:
        table, cautions = without_blanks(loaded.table, asked.no_features)
        kept = replace(loaded, table=table)
        if scores:
            case = from_scores(table, target, scores, positive)
        elif adapter is not None:
            step(_("Scoring the rows"))
            case = from_model(kept, target, adapter, training, positive, asked.columns)
        else:
            step(_("Fitting a reference model"))
            times = None if asked.time is None else as_times(table[asked.time])
            groups = None if asked.group is None else table[asked.group]
            features = table.drop(columns=[*dropped, *asked.no_features])
            case = from_table(features, target, positive, times, groups)
        if guessed_group and case.split == "group":
            cautions.append(
                _(
                    "Rows that share a {name!r} were kept on one side of the split.",
                    name=asked.group,
                )
            )
        used = [target, *asked.columns, *([] if case.studied is None else case.studied[0])]
        case = replace(
            case,
            cautions=[*case.cautions, *cautions, *kept.cautions(list(dict.fromkeys(used)))],
            decisions=own_decisions(case),
            positive_is_guessed=positive is None and not is_yes_or_no(case.classes),
            left_out=_left_out(loaded, target, [*scores, *asked.no_features], asked),
        )
        return with_context(case, asked, kept, training, data, target)

    case = case_of(asked, loaded)
    if asked.time is not None:
        return case
    dates = unread.dates_in(loaded, [target, *scores])

    def in_time(name: Any) -> Case:
        table = loaded.table.copy(deep=False)
        table[name] = dates[name]
        return case_of(replace(asked, time=name), replace(loaded, table=table))

    return tried_on_latest_rows(case, dates, in_time)


def _left_out(
    loaded: Loaded, target: Any, needed: list[Any], asked: Asked
) -> list[left_out.LeftOut]:
    """The rows that lack a value which the audit needs, column by column."""
    blanks = left_out.blank_rows(loaded.table, target, needed)
    if not blanks:
        return []
    # Of columns that tell equally well where the blanks are, the user's segments come first.
    others = [name for name in loaded.table if name != asked.group]  # groups are often people
    names = list(dict.fromkeys([*asked.by, *others]))
    table = unread.table_with(loaded, names)[names]
    return [left_out.describe(blank, table, name, name == target) for name, blank in blanks.items()]


def _names(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(map(frames.flat_name, given)) if pd.api.types.is_list_like(given) else [given]
