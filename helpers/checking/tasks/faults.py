"""The faults that any work on the flights can have, whatever the task and the answer."""

from typing import Any

import pandas as pd

from helpers._core.adapter import Adapter
from helpers._core.language import _
from helpers.checking.tasks.leaks import leaking_columns
from helpers.checking.tasks.refitting import fitted_again
from helpers.checking.tasks.work import WEATHER, Work, flight_features

_FEWEST_ROWS = 500
_BEST_HONEST_AUC = 0.85  # honest models stay under 0.76, and with the leak they reach 0.9
_WEAK_AUC = 0.55  # a single deep tree can be this weak, and still be sound work
_CHANCE_AUC = 0.51
_REFIT_NOISE = 0.02  # in AUC, between two fits on the same rows
_TELLTALE_COLUMNS = ("hour", "distance", "carrier")


def split_fault(work: Work) -> str | None:
    """The first fault of the learner's tables, if there is one."""
    for name, rows in work.parts.items():
        if fault := _not_flights(name, rows):
            return fault
    if len(work.all_rows()) < sum(rows.index.nunique() for rows in work.parts.values()):
        return _(
            "Some flights are on two sides of your split. A model looks better on rows that it has "
            "learnt from, so each flight must be in one set only."
        )
    if work.test.index.has_duplicates:
        return _("Some flights are in `test` more than once. Resample the training rows only.")
    return None


def _not_flights(name: str, rows: Any) -> str | None:
    if not isinstance(rows, pd.DataFrame):
        return _("Give `{name}` the DataFrame of features, without the labels.", name=name)
    if not rows.columns.isin(flight_features().columns).any():
        return _("`{name}` holds no column of the flights. Is it left from the lesson?", name=name)
    if _index_was_changed(rows):
        return _(
            "The index of `{name}` no longer says which flights it holds. Keep the index that "
            "`load_flights` gives, without `reset_index`.",
            name=name,
        )
    if len(rows) < _FEWEST_ROWS:
        return _("`{name}` has under {n} flights, which is too few.", name=name, n=_FEWEST_ROWS)
    return None


def _index_was_changed(rows: pd.DataFrame) -> bool:
    """Whether the index points to other flights than those that the rows describe.

    Only the columns that were neither scaled nor filled in can show that.
    """
    X = flight_features()
    untouched = [
        name for name in _TELLTALE_COLUMNS if name in rows and rows[name].isin(X[name]).all()
    ]
    if not rows.index.isin(X.index).all():
        return True
    return (rows[untouched].to_numpy() != X.loc[rows.index, untouched].to_numpy()).any()


def model_fault(work: Work) -> str | None:
    """The first fault of the model's columns or of its skill, if there is one."""
    Adapter(work.model).require_probabilities()
    if work.uses("dep_delay"):
        return _(
            "Your model uses `dep_delay`. That is known only after the plane has left, too late "
            "for a forecast, so it is a leak. Remove the column and fit again."
        )
    for column in leaking_columns(work.features(work.all_rows())):
        if work.uses(column):
            return _(
                "Your model uses `{column}`, which follows `dep_delay` or the labels more closely "
                "than a forecast can. That is a leak, and makes the results too good. Remove the "
                "column and fit again.",
                column=column,
            )
    auc = work.auc(work.test)
    if auc > _BEST_HONEST_AUC:
        return _(
            "Your model is too good for an honest forecast. Has it seen the test rows? Or is one "
            "of its columns made from `dep_delay`, or from the labels?"
        )
    if auc < _CHANCE_AUC or (auc < _WEAK_AUC and not _as_weak_when_fitted_again(work, auc)):
        return _(
            "Your model does hardly better than chance on these flights. Check that it was fitted "
            "on the flights, with the labels of the same rows."
        )
    return None


def _as_weak_when_fitted_again(work: Work, auc: float) -> bool:
    twin = fitted_again(work, work.train)
    return twin is not None and twin.auc(work.test) < auc + _REFIT_NOISE


def rival_fault(work: Work) -> str | None:
    """The fault of a comparison in which the weather is not what sets the two models apart."""
    rival = work.with_model("rival")
    if any(rival.uses(column) for column in WEATHER):
        return _("`rival` uses the weather. Fit it on the four columns of the timetable alone.")
    return None
