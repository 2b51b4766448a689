"""How often the 95% intervals hold the truth, in an invented world where the truth is known.

Run it with `python -m benchmarks.coverage`. Scores are bell curves of standard deviation 1, and
the threshold lies halfway between the two classes.
"""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.timing import print_table
from helpers import curve_band, metric_intervals
from helpers._core.checks import FewRowsWarning
from helpers.metrics.thresholds import cell_metrics

# The numbers of positives and negatives in a test set.
SIZES = [(1, 300), (3, 300), (5, 300), (10, 300), (30, 300), (300, 3), (300, 10), (100, 300)]
AUCS = [0.6, 0.8, 0.95, 0.999]


def true_values(gap: float, rate: float) -> pd.Series:
    """Each metric on endless rows, then the heights of two curves at one point each."""

    def precision(recall: np.ndarray | float) -> np.ndarray:
        false_alarms = stats.norm.sf(gap + stats.norm.isf(recall))
        return rate * recall / (rate * recall + (1 - rate) * false_alarms)

    right = stats.norm.cdf(gap / 2)
    cells = np.outer([rate, 1 - rate], [right, 1 - right])
    (tp, fn), (tn, fp) = cells
    others = {
        "roc_auc": stats.norm.cdf(gap / np.sqrt(2)),
        "average_precision": precision(np.arange(0.5, 10_000) / 10_000).mean(),
        "roc band at 0.1": stats.norm.sf(stats.norm.isf(0.1) - gap),
        "pr band at 0.5": precision(0.5),
    }
    return pd.Series(cell_metrics(tp, fp, fn, tn) | others, dtype=float)


def coverage(positives: int, negatives: int, auc: float, trials: int = 200) -> pd.Series:
    """For each metric, the share of test sets whose interval holds the truth, where it has one."""
    rng = np.random.default_rng(0)
    gap = np.sqrt(2) * stats.norm.ppf(auc)  # between the means of the classes
    y = np.arange(positives + negatives) < positives
    truth = true_values(gap, y.mean())
    held = []
    for trial in range(trials):
        scores = rng.normal(gap * y)
        options: dict[str, Any] = {"n_resamples": 200, "random_state": trial}
        with warnings.catch_warnings(action="ignore", category=FewRowsWarning):
            table = metric_intervals(y, scores, threshold=gap / 2, **options)
            points = {
                f"{curve} band at {point}": curve_band(y, scores, curve, **options).loc[point]
                for curve, point in (("roc", 0.1), ("pr", 0.5))
            }
        ends = pd.concat([table, pd.DataFrame(points).T])
        held.append(truth.between(ends["low"], ends["high"])[ends["low"].notna()])
    return pd.DataFrame(held).astype(float).mean()


def main() -> None:
    """Print, for each size, the lowest coverage among the true AUCs."""
    by_size = {}
    for positives, negatives in SIZES:
        by_auc = pd.concat([coverage(positives, negatives, auc) for auc in AUCS], axis="columns")
        by_size[f"{positives} / {negatives}"] = by_auc.min(axis="columns")
    lowest = pd.DataFrame(by_size)
    rows = ([name, *(f"{share:.0%}" for share in row)] for name, row in lowest.iterrows())
    print_table("Lowest coverage, by positives / negatives", ["Interval", *lowest], rows)


if __name__ == "__main__":
    main()
