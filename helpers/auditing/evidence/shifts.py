"""How far each input of the held-out rows is from what it was in training."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import ks_2samp

from helpers.auditing.inputs.anonymous import LEAST_ROWS_SHOWN, LEAST_SHARE_UNASKED, labels_to_show
from helpers.auditing.inputs.columns import MOST_ROWS, as_numbers, is_date, is_quantity

LEAST_DISTANCE = 0.2
_LUCK = 0.005  # the chance that luck alone marks any of the columns
_MOST_LABELS = 20


class Change(NamedTuple):
    """`before` and `after` are medians, or shares of the `label` that moved most, or of blanks."""

    way: str  # "number", "label" or "blank"
    label: str | None
    before: float
    after: float
    distance: float
    shifted: bool


def measure_shifts(X: pd.DataFrame, train: pd.DataFrame, groups: pd.Series | None) -> pd.DataFrame:
    """The `Change` of each column, the largest first."""
    per_group = 1 if groups is None else len(groups) / groups.nunique()
    old, new = (t.sample(min(len(t), 4 * MOST_ROWS), random_state=0) for t in (train, X))
    # Rows of one group may be alike, so a group counts as one.
    repeats = [max(1, per_group * len(part) / len(t)) for part, t in ((old, train), (new, X))]
    columns = [name for name in X if not is_date(new[name])]
    # By the inequality of Dvoretzky, Kiefer and Wolfowitz.
    bound = np.sqrt(np.log(4 * max(1, len(columns)) / _LUCK) / 2)

    def changes(before: pd.Series, after: pd.Series) -> Iterator[Change]:
        def judged(distance: float, n_labels: int = 0) -> tuple[float, bool]:
            noise = np.sqrt(repeats[0] / len(before) + repeats[1] / len(after))
            luck = (bound + np.sqrt(n_labels / 2 / np.pi)) * noise
            return distance, bool(distance > max(LEAST_DISTANCE, luck))

        blanks = before.isna().mean(), after.isna().mean()
        yield Change("blank", None, *blanks, *judged(abs(blanks[1] - blanks[0])))
        before, after = before.dropna(), after.dropna()
        if min(len(before), len(after)) < LEAST_ROWS_SHOWN:
            return
        if is_quantity(before) and is_quantity(after):
            before, after = as_numbers(before), as_numbers(after)
            gap = ks_2samp(before, after, nan_policy="omit", method="asymp").statistic
            yield Change("number", None, before.median(), after.median(), *judged(gap))
        else:
            shares = _shares(before, after)
            moves = (shares["after"] - shares["before"]).abs()
            was, now = shares.loc[moves.idxmax()]
            yield Change("label", moves.idxmax(), was, now, *judged(moves.sum() / 2, len(shares)))

    found = [max(changes(old[c], new[c]), key=lambda c: (c.shifted, c.distance)) for c in columns]
    table = pd.DataFrame(found, pd.Index(columns, name="column"), columns=Change._fields)
    return table.astype({"shifted": bool}).sort_values(["shifted", "distance"], ascending=False)


def _shares(before: pd.Series, after: pd.Series) -> pd.DataFrame:
    """The shares of the commonest labels on each side. The rare ones count as one."""
    sides = {"before": before.astype("str"), "after": after.astype("str")}
    shares = pd.DataFrame({k: s.value_counts(normalize=True) for k, s in sides.items()}).fillna(0)
    rows = shares["before"] * len(before) + shares["after"] * len(after)
    shown = shares.loc[labels_to_show(rows.round(), LEAST_SHARE_UNASKED)]
    common = shown.loc[shown.sum(axis="columns").nlargest(_MOST_LABELS).index]
    if len(common) < len(shares):
        common.loc["…"] = 1 - common.sum()
    return common
