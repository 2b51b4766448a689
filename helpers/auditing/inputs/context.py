"""What a sign-off needs beside the scores: time, groups, segments, and the model to beat."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._core.adapter import Adapter
from helpers._core.checks import ROUNDING, finite_numbers
from helpers._core.language import _, quoted, refusal, wrong_type
from helpers._core.numbers import percent
from helpers.auditing.inputs.case import Case, Context, Rival
from helpers.auditing.inputs.columns import is_date, is_quantity
from helpers.auditing.inputs.from_model import from_model
from helpers.auditing.inputs.labels import find_column, respellings
from helpers.auditing.inputs.loading import Loaded, load_for
from helpers.auditing.inputs.times import as_times, holds_dates
from helpers.auditing.tables import fold
from helpers.metrics.sample_size import LEAST_GROUPS

_MOST_SEGMENTED = 20  # columns
LEAST_DAYS = 20  # to resample days that the user has not asked for


@dataclass(frozen=True)
class Asked:
    """The names of those columns. `against` is a column, or else `rival` is a model."""

    by: list[Any] = field(default_factory=list)
    time: Any = None
    group: Any = None
    against: Any = None
    rival: Any = None

    @classmethod
    def of(cls, by: list[Any], time: Any, group: Any, against: Any) -> "Asked":
        if any(pd.api.types.is_list_like(name) for name in (time, group)):
            raise wrong_type("time and group each name one column. Put their values in the table.")
        if len(by) > _MOST_SEGMENTED:
            raise refusal(
                "{option.by} takes the names of up to {most} columns, and got {count:,}.",
                most=_MOST_SEGMENTED,
                count=len(by),
            )
        if hasattr(against, "predict"):
            return cls(by, time, group, rival=against)
        if pd.api.types.is_list_like(against):
            raise wrong_type("against is a fitted model, or the name of a column of its scores.")
        return cls(by, time, group, against)

    @property
    def no_features(self) -> list[Any]:
        """Those that every row needs, and that the reference model must not learn from."""
        return [name for name in (self.time, self.group, self.against) if name is not None]

    @property
    def columns(self) -> list[Any]:
        return [*self.by, *self.no_features]

    def found_in(self, table: pd.DataFrame, target: Any) -> "Asked":
        """The same, as the table spells them."""
        time, group, against = (
            None if name is None else find_column(name, table)
            for name in (self.time, self.group, self.against)
        )
        by = list(dict.fromkeys(find_column(name, table) for name in self.by))
        found = Asked(by, time, group, against, self.rival)
        if target in found.columns:
            raise refusal("{name!r} is the target, so it can have no other role.", name=target)
        return found


def with_context(
    case: Case, asked: Asked, loaded: Loaded, train: Loaded | None, data: Any, target: Any
) -> Case:
    """The case, with those columns for its held-out rows, and what there is to say about them."""
    rows = loaded.table.loc[case.rows]
    time = None if asked.time is None else as_times(rows[asked.time]).reset_index(drop=True)
    by = {name: rows[name].reset_index(drop=True) for name in asked.by}
    by |= {n: as_times(column) for n, column in by.items() if holds_dates(column)}
    groups = _resampled(asked, rows, time)
    notes = [] if groups is None else [resampling_note(groups)]
    cautions = []
    if time is not None and groups is None:
        cautions.append(
            _(
                "{name!r} has under {n} days or values, so the intervals hold for those alone.",
                name=time.name,
                n=LEAST_GROUPS,
            )
        )
    if train is not None:
        cautions += _overlaps(asked, rows, train.table)
    elif case.kind == "table" and asked.time is not None:
        cautions += _overlaps(replace(asked, time=None), rows, loaded.table.drop(case.rows))
    if groups is not None and groups.nunique() < 10:
        cautions.append(
            _(
                "{name!r} has only {n} values, so the intervals are only a rough guide.",
                name=groups.name,
                n=groups.nunique(),
            )
        )
    rival = _rival(asked, case, rows, data, target)
    if rival is not None:
        notes.append(_("The model to beat is taken not to have been fitted on the held-out rows."))
    context = Context(rival, by, time, groups, asked.no_features, asked.group)
    return replace(
        case, context=context, notes=[*case.notes, *notes], cautions=[*cautions, *case.cautions]
    )


def days_of(time: pd.Series) -> pd.Series:
    """Each row's day. Numbers that span many whole values are taken to count days."""
    if is_date(time):
        return time.dt.normalize()
    whole = time // 1
    return whole if whole.nunique() >= LEAST_DAYS else time


def groups_among(groups: pd.Series | None, rows: NDArray[np.bool_] | slice) -> pd.Series | None:
    """The groups of some rows, unless they are too few to resample."""
    if groups is None or groups[rows].nunique() < LEAST_GROUPS:
        return None
    return groups[rows]


def resampling_note(groups: pd.Series) -> str:
    """What the section on method says of the groups."""
    return _(
        "The intervals resample whole groups of rows: the {n:,} values of {name!r}.",
        n=groups.nunique(),
        name=groups.name,
    )


def _resampled(asked: Asked, rows: pd.DataFrame, time: pd.Series | None) -> pd.Series | None:
    """What the intervals draw: the groups, or else the days. None stands for single rows."""
    if asked.group is not None:
        return rows[asked.group].reset_index(drop=True)
    return None if time is None else groups_among(days_of(time), slice(None))


def _overlaps(asked: Asked, rows: pd.DataFrame, train: pd.DataFrame) -> list[str]:
    """Where the split does not keep to the time or to the groups."""
    own, told = {fold(name): name for name in train}, []
    if asked.time is not None and fold(asked.time) in own:
        early = as_times(rows[asked.time]) < as_times(train[own[fold(asked.time)]]).max()
        if early.any():
            told.append(
                _(
                    "{share} of the held-out rows are earlier than the last training row, so this "
                    "is not a test on later rows.",
                    share=percent(early.mean()),
                )
            )
    if asked.group is not None and fold(asked.group) in own:
        seen = rows[asked.group].isin(train[own[fold(asked.group)]])
        if seen.any():
            told.append(
                _(
                    "{share} of the held-out rows have a {name!r} that is also in the training "
                    "rows, so this is not a test on new groups.",
                    share=percent(seen.mean()),
                    name=asked.group,
                )
            )
    return told


def _rival(asked: Asked, case: Case, rows: pd.DataFrame, data: Any, target: Any) -> Rival | None:
    if asked.against is not None:
        column = _flags_if_labels(rows[asked.against], rows[target], case)
        score = finite_numbers(column, quoted(asked.against))
        return Rival(str(asked.against), _as_labels_or_scores(score), is_column=True)
    if asked.rival is None:
        return None
    adapter = Adapter(asked.rival)
    adapter.require_probabilities()
    loaded = load_for(adapter, data, target)
    spare = [name for name in loaded.table if name in asked.columns]
    try:
        held_out = replace(loaded, table=loaded.table.loc[case.rows])
        other = from_model(held_out, target, adapter, None, case.classes[case.positive], spare)
    except ValueError as error:
        raise refusal("The model to beat cannot be used. {error}", error=error) from error
    decisions = own_decisions(other)
    flagged = None if decisions is None else decisions == other.positive
    score = other.scores[:, other.positive]
    return Rival(type(adapter.final).__name__, score, other.threshold, flagged)


def _flags_if_labels(column: pd.Series, truth: pd.Series, case: Case) -> pd.Series:
    """A column that is spelled like the target, as whether it names the positive class."""
    if is_quantity(column):
        return column
    spelled = respellings(column.unique().tolist(), truth.unique().tolist())
    if len(spelled) < column.nunique():
        return column
    return column.map(spelled).isin(truth[case.y.to_numpy() == case.positive])


def _as_labels_or_scores(values: NDArray[np.floating]) -> NDArray[np.floating]:
    """Two whole numbers, such as -1 and 1, are labels and become 0 and 1. Scores are kept."""
    low, high = values.min(), values.max()
    if low < high and low % 1 == 0 and high % 1 == 0 and np.isin(values, (low, high)).all():
        return (values == high).astype(float)
    return values.clip(0, 1) if low >= -ROUNDING and high <= 1 + ROUNDING else values


def own_decisions(case: Case) -> NDArray[np.integer] | None:
    """The class that the user's model gives to each held-out row, if there is such a model."""
    if case.kind != "model" or case.model is None:
        return None
    return case.model.decisions(case.model.table)
