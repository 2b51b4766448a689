"""Columns whose held-out values are not those that the model has learnt from."""

from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from helpers.auditing.inputs.columns import as_numbers, is_date, is_quantity, plain

_LEAST_SHARE = 0.5  # of the held-out rows must be affected
_LEAST_ROWS = 30  # on each side, to compare their values
_LEAST_EXPECTED_VALUES = 10  # fewer could all be blank by luck
_SIGNIFICANCE = 1e-9  # the chance that a column which varies shows one value only

# In a column of very many labels, such as names, new ones are usual. Without the training rows,
# that is a column with more labels than both of these limits allow.
_MOST_LABELS = 50
_LEAST_ROWS_PER_LABEL = 10
# With them, it is a column in which this share of new labels is expected anyway.
_USUAL_NEW_SHARE = 0.25


@dataclass(frozen=True)
class Damage:
    """A column, what is wrong with it, and in what share of the held-out rows.

    The `kind` is that its cells are "blank", that it has become "constant", that its labels are
    "unknown" to the model, or that its numbers are outside the "range" of the training rows.
    """

    column: Any
    kind: Literal["blank", "constant", "unknown", "range"]
    share: float
    share_in_training: float | None = None  # of blanks


def find_damage(
    X: pd.DataFrame, train: pd.DataFrame | None, known_labels: dict[Any, list[Any]]
) -> list[Damage]:
    """The damaged columns of the held-out rows X.

    Each column is compared with the training rows or, without them, with the labels that the
    model's encoders know for it.
    """
    if train is None:
        results = [_without_training_rows(X[name], known_labels.get(name)) for name in X]
    else:
        held_out, training = plain(X), plain(train)
        results = [_against_training_rows(held_out[name], training[name]) for name in X]
    return [damage for damage in results if damage is not None]


def _without_training_rows(held_out: pd.Series, known_labels: list[Any] | None) -> Damage | None:
    if held_out.isna().all():
        return Damage(held_out.name, "blank", share=1)
    if known_labels is None:
        return None
    if len(known_labels) > max(_MOST_LABELS, len(held_out) / _LEAST_ROWS_PER_LABEL):
        return None
    share = (held_out.notna() & ~held_out.isin(known_labels)).mean()
    return Damage(held_out.name, "unknown", share) if share >= _LEAST_SHARE else None


def _against_training_rows(held_out: pd.Series, training: pd.Series) -> Damage | None:
    blanks = _new_blanks(held_out, training)
    if blanks is not None:
        return blanks
    held_out, training = held_out.dropna(), training.dropna()
    if min(len(held_out), len(training)) < _LEAST_ROWS or is_date(held_out) or is_date(training):
        return None
    training_counts = training.value_counts()
    if is_quantity(held_out) and is_quantity(training):
        damage = _out_of_range(held_out, training)
    else:
        damage = _unknown_labels(held_out, training_counts)
    return damage or _newly_constant(held_out, training_counts)


def _new_blanks(held_out: pd.Series, training: pd.Series) -> Damage | None:
    """Damage if many of the cells that the training rows would have filled are blank."""
    blank_share = held_out.isna().mean()
    training_blank_share = training.isna().mean()
    usual_filled_share = 1 - training_blank_share
    if len(held_out) * usual_filled_share < _LEAST_EXPECTED_VALUES:
        return None
    if len(held_out) < _LEAST_ROWS and blank_share < 1:
        return None
    lost_share = (blank_share - training_blank_share) / usual_filled_share
    if lost_share >= _LEAST_SHARE:
        return Damage(held_out.name, "blank", blank_share, training_blank_share)
    return None


def _out_of_range(held_out: pd.Series, training: pd.Series) -> Damage | None:
    training_numbers = as_numbers(training)
    in_range = as_numbers(held_out).between(training_numbers.min(), training_numbers.max())
    share = 1 - in_range.mean()
    return Damage(held_out.name, "range", share) if share >= _LEAST_SHARE else None


def _unknown_labels(held_out: pd.Series, training_counts: pd.Series) -> Damage | None:
    # Good and Turing's estimate: new labels are as common as those that were seen only once.
    expected_share = (training_counts == 1).sum() / training_counts.sum()
    if expected_share >= _USUAL_NEW_SHARE:
        return None
    share = (~held_out.isin(training_counts.index)).mean()
    return Damage(held_out.name, "unknown", share) if share >= _LEAST_SHARE else None


def _newly_constant(held_out: pd.Series, training_counts: pd.Series) -> Damage | None:
    if held_out.nunique() != 1:
        return None
    training_share = training_counts.get(held_out.iloc[0], 0) / training_counts.sum()
    if training_share ** len(held_out) < _SIGNIFICANCE:
        return Damage(held_out.name, "constant", share=1)
    return None
