"""How far each input of the held-out rows is from what it was in training."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import ks_2samp

from helpers.auditing.inputs.anonymous import LEAST_ROWS_SHOWN, LEAST_SHARE_UNASKED, labels_to_show
from helpers.auditing.inputs.columns import MOST_ROWS, as_numbers, is_date, is_quantity

LEAST_DISTANCE = 0.2  # a smaller shift is not reported, however sure it is
_SIGNIFICANCE = 0.005  # the chance that luck alone marks any of the columns
_MOST_LABELS = 20
_MOST_SAMPLED_ROWS = 4 * MOST_ROWS  # on each side


class Change(NamedTuple):
    """How a column differs between the training rows, `before`, and the held-out rows, `after`.

    | `way` | `before` and `after` | `distance`, from 0 to 1 |
    |---|---|---|
    | "number" | The medians | The Kolmogorov-Smirnov statistic |
    | "label" | The shares of the `label` that moved most | The total variation distance |
    | "blank" | The shares of blanks | The gap between those shares |
    """

    way: Literal["number", "label", "blank"]
    label: str | None
    before: float
    after: float
    distance: float
    shifted: bool  # whether the distance is large, and too large for luck


@dataclass(frozen=True)
class _ShiftTest:
    """Tells a shift from luck. The rows of a group may be alike, so a group counts as one row."""

    n_columns: int
    rows_per_group_before: float
    rows_per_group_after: float

    def is_shift(
        self, distance: float, before: pd.Series, after: pd.Series, n_labels: int = 0
    ) -> bool:
        """Whether a distance between these two samples is large, and too large for luck."""
        noise = np.sqrt(
            self.rows_per_group_before / len(before) + self.rows_per_group_after / len(after)
        )
        # The bound of Dvoretzky, Kiefer and Wolfowitz, for two-sided tests of the blanks and of
        # the values of every column.
        n_tails = 2 * 2 * self.n_columns
        bound = np.sqrt(np.log(n_tails / _SIGNIFICANCE) / 2)
        # Even without a shift, the share of each label moves a little, and those moves add up.
        expected = np.sqrt(n_labels / 2 / np.pi)
        return bool(distance > max(LEAST_DISTANCE, (bound + expected) * noise))


def measure_shifts(X: pd.DataFrame, train: pd.DataFrame, groups: pd.Series | None) -> pd.DataFrame:
    """A table with the `Change` of each column but dates: the shifted ones first, then by distance.

    X holds the held-out rows, and `groups` their groups, if they have any.
    """
    before = train.sample(min(len(train), _MOST_SAMPLED_ROWS), random_state=0)
    after = X.sample(min(len(X), _MOST_SAMPLED_ROWS), random_state=0)
    columns = [name for name in X if not is_date(after[name])]
    rows_per_group = 1 if groups is None else len(groups) / groups.nunique()
    test = _ShiftTest(
        n_columns=len(columns),
        # A sample holds fewer rows of each group than the whole table does.
        rows_per_group_before=max(1, rows_per_group * len(before) / len(train)),
        rows_per_group_after=max(1, rows_per_group * len(after) / len(X)),
    )
    changes = [_largest_change(before[name], after[name], test) for name in columns]
    table = pd.DataFrame(changes, index=pd.Index(columns, name="column"), columns=Change._fields)
    return table.astype({"shifted": bool}).sort_values(["shifted", "distance"], ascending=False)


def _largest_change(before: pd.Series, after: pd.Series, test: _ShiftTest) -> Change:
    """The change in a column's blanks or in its values: a shift if any, or else the larger."""
    of_blanks = _change_in_blanks(before, after, test)
    before, after = before.dropna(), after.dropna()
    if min(len(before), len(after)) < LEAST_ROWS_SHOWN:
        return of_blanks
    if is_quantity(before) and is_quantity(after):
        of_values = _change_in_numbers(as_numbers(before), as_numbers(after), test)
    else:
        of_values = _change_in_labels(before, after, test)
    return max(of_blanks, of_values, key=lambda change: (change.shifted, change.distance))


def _change_in_blanks(before: pd.Series, after: pd.Series, test: _ShiftTest) -> Change:
    share_before, share_after = before.isna().mean(), after.isna().mean()
    distance = abs(share_after - share_before)
    shifted = test.is_shift(distance, before, after)
    return Change("blank", None, share_before, share_after, distance, shifted)


def _change_in_numbers(before: pd.Series, after: pd.Series, test: _ShiftTest) -> Change:
    distance = ks_2samp(before, after, nan_policy="omit", method="asymp").statistic
    shifted = test.is_shift(distance, before, after)
    return Change("number", None, before.median(), after.median(), distance, shifted)


def _change_in_labels(before: pd.Series, after: pd.Series, test: _ShiftTest) -> Change:
    shares = _label_shares(before, after)
    moves = (shares["after"] - shares["before"]).abs()
    distance = moves.sum() / 2  # what one label loses, another gains
    shifted = test.is_shift(distance, before, after, n_labels=len(shares))
    label = moves.idxmax()
    share_before, share_after = shares.loc[label, "before"], shares.loc[label, "after"]
    return Change("label", label, share_before, share_after, distance, shifted)


def _label_shares(before: pd.Series, after: pd.Series) -> pd.DataFrame:
    """The shares of the commonest labels on each side. The rare ones count as one."""
    shares = pd.DataFrame(
        {
            "before": before.astype("str").value_counts(normalize=True),
            "after": after.astype("str").value_counts(normalize=True),
        }
    ).fillna(0)
    n_rows = shares["before"] * len(before) + shares["after"] * len(after)
    shown = shares.loc[labels_to_show(n_rows.round(), LEAST_SHARE_UNASKED)]
    common = shown.loc[shown.sum(axis="columns").nlargest(_MOST_LABELS).index]
    if len(common) < len(shares):
        common.loc["…"] = 1 - common.sum()
    return common
