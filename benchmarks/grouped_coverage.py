"""How often intervals hold the truth when rows share days, with and without `groups`.

Run it with `python -m benchmarks.grouped_coverage`. Each invented day has its own positive rate,
its own offset of the scores, and its own gap between the two models.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from benchmarks.timing import print_table
from helpers import compare_scores, metric_intervals

COSTS = {"fp": 1, "fn": 4}
METRICS = ["roc_auc", "recall", "precision", "cost"]


class Sample(NamedTuple):
    """For each row: its label, two models' scores, and its day."""

    y: NDArray
    first: NDArray
    second: NDArray
    days: NDArray


def invent(n_days: int, per_day: int, rng: np.random.Generator) -> Sample:
    """An invented test set. With one row per day, the rows are independent."""
    days = np.arange(n_days).repeat(per_day)
    rate, offset, skill = rng.normal(size=(3, n_days))[:, days]
    y = rng.random(len(days)) < expit(0.8 * rate - 0.9)
    first = y + 0.6 * offset + rng.normal(size=len(y))
    second = first + (0.3 + 0.4 * skill) * y + rng.normal(0, 0.4, len(y))
    return Sample(y, first, second, days)


def _intervals(
    y: NDArray, first: NDArray, second: NDArray, groups: NDArray | None, n_resamples: int
) -> pd.DataFrame:
    """The second model's metrics, then its gains over the first."""
    of_second = metric_intervals(y, second, groups=groups, costs=COSTS, n_resamples=n_resamples)
    gain = compare_scores(y, first, second, groups=groups, costs=COSTS, n_resamples=n_resamples)
    return pd.concat([of_second.loc[METRICS], gain.loc[METRICS].add_suffix(" gain", axis="index")])


@cache
def _truth() -> pd.Series:
    """The values on a million independent rows."""
    y, first, second, _days = invent(1_000_000, 1, np.random.default_rng(0))
    return _intervals(y, first, second, groups=None, n_resamples=2)["value"]


def grouped_coverage(n_days: int, per_day: int, trials: int = 300) -> pd.DataFrame:
    """The share of test sets whose interval holds the truth, by what is resampled."""
    rng = np.random.default_rng(1)
    held: dict[str, list[pd.Series]] = {"rows": [], "groups": []}
    for _ in range(trials):
        y, first, second, days = invent(n_days, per_day, rng)
        for way, groups in {"rows": None, "groups": days}.items():
            table = _intervals(y, first, second, groups, n_resamples=200)
            held[way].append(_truth().between(table["low"], table["high"]))
    return pd.DataFrame({way: pd.DataFrame(outcomes).mean() for way, outcomes in held.items()}).T


def main() -> None:
    """Print the coverage for a few numbers of days."""
    rows = (
        [f"{n_days} × {per_day}", way, *(f"{share:.0%}" for share in shares)]
        for n_days, per_day in [(500, 1), (10, 50), (30, 25), (90, 20)]
        for way, shares in grouped_coverage(n_days, per_day).iterrows()
    )
    print_table("Coverage", ["Days × rows", "Resampled", *_truth().index], rows)


if __name__ == "__main__":
    main()
