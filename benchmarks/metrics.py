"""Importances, the threshold table and the intervals, against scikit-learn and SciPy."""

import tracemalloc
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from joblib import cpu_count
from scipy import special, stats
from sklearn.inspection import permutation_importance
from sklearn.metrics import accuracy_score, roc_auc_score, roc_curve

from benchmarks.explaining import forest, rentals
from benchmarks.timing import print_table, timed
from helpers import (
    compare_scores,
    curve_band,
    metric_intervals,
    permutation_importances,
    segment_table,
    threshold_table,
)


def against_scikit_learn() -> None:
    """The same work on the same cores; the median of three runs."""

    def rows() -> Iterator[tuple[str, float, float]]:
        data = forest(), rentals().X_test, rentals().y_test
        ours, _ = timed(permutation_importances, *data, repeats=3)
        theirs, _ = timed(permutation_importance, *data, n_jobs=cpu_count(), repeats=3)
        yield "`permutation_importances`: the forest, test rows, 5 repeats", ours, theirs

        rng = np.random.default_rng(0)
        scores = rng.random(1_000_000)
        y = (rng.random(len(scores)) < scores).astype(int)
        grid = np.linspace(0, 1, 100)
        ours, _ = timed(threshold_table, y, scores, repeats=3)
        theirs, _ = timed(lambda: [accuracy_score(y, scores >= t) for t in grid], repeats=3)
        yield (
            "`threshold_table` on a million scores, against 100 calls of `accuracy_score`",
            ours,
            theirs,
        )

    cells = (
        [task, f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}"]
        for task, ours, theirs in rows()
    )
    print_table("Against scikit-learn", ["Task", "Ours", "scikit-learn", "Times faster"], cells)


class _Task(NamedTuple):
    """Our call, and the peer's with a hundredth of the resamples."""

    ours: Callable[[], Any]
    peer: Callable[[], Any]


def _interval_tasks(n: int, rate: float) -> dict[str, _Task]:
    """The tasks by name, on n invented rows with this share of positives."""
    rng = np.random.default_rng(0)
    y = rng.random(n) < rate
    by = rng.integers(20, size=n)
    groups = rng.integers(n // 10, size=n)
    signal = rng.normal(1.5 * y - 1)
    first, second = special.expit([signal, rng.normal(signal, 0.3)])

    def peer(statistic: Callable[..., Any], *data: Any, n_resamples: int = 10) -> Any:
        options = {"paired": True, "vectorized": False, "method": "percentile", "rng": 0}
        return stats.bootstrap(data, statistic, n_resamples=n_resamples, batch=1, **options)

    def auc_of_groups(drawn: Any) -> Any:
        times = np.bincount(drawn, minlength=n // 10)
        return roc_auc_score(y, first, sample_weight=times[groups])

    def heights(*data: Any) -> Any:
        false_positive_rates, recalls, _thresholds = roc_curve(*data)
        return np.interp(np.arange(1, 100) / 100, false_positive_rates, recalls)

    return {
        "`metric_intervals`": _Task(
            lambda: metric_intervals(y, first),
            lambda: peer(roc_auc_score, y, first),
        ),
        "`metric_intervals`, groups of 10": _Task(
            lambda: metric_intervals(y, first, groups=groups),
            lambda: peer(auc_of_groups, np.arange(n // 10)),
        ),
        "`curve_band`": _Task(lambda: curve_band(y, first), lambda: peer(heights, y, first)),
        "`compare_scores`": _Task(
            lambda: compare_scores(y, first, second),
            lambda: peer(
                lambda y, a, b: roc_auc_score(y, b) - roc_auc_score(y, a), y, first, second
            ),
        ),
        "`segment_table`, 20 segments": _Task(
            lambda: segment_table(y, first, by),
            lambda: [
                peer(roc_auc_score, y[by == k], first[by == k], n_resamples=4) for k in range(20)
            ],
        ),
    }


def intervals() -> None:
    """The peer is `scipy.stats.bootstrap` of scikit-learn's ROC AUC or curve, and of nothing else.

    It draws a hundredth of the resamples, and its time is multiplied by 100.
    """

    def rows() -> Iterator[list[str]]:
        for rate in (0.01, 0.5):
            smaller = _interval_tasks(100_000, rate)
            for name, (ours, peer) in _interval_tasks(1_000_000, rate).items():
                small = timed(smaller[name].ours).seconds
                large = timed(ours).seconds
                theirs = 100 * timed(peer).seconds
                tracemalloc.start()
                ours()
                _kept, peak = tracemalloc.get_traced_memory()
                tracemalloc.stop()
                times = (
                    f"{small:.2f} s",
                    f"{large:.2f} s",
                    f"{peak / 1e6:.0f} MB",
                    f"{theirs:.0f} s",
                )
                yield [name, f"{rate:.0%}", *times, f"{theirs / large:,.0f}"]

    header = ["Task", "Positives", "100,000 rows", "A million", "Its working memory"]
    print_table("Intervals", [*header, "SciPy, extrapolated", "Times faster"], rows())
