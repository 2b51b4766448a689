"""The shortcuts for large samples, against a plain bootstrap of rows or groups.

Gaps are in widths of the plain interval. Between two seeds, an end of an interval from 1,000
resamples moves by about 0.03 widths.
"""

import tracemalloc

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score, roc_auc_score

from helpers import compare_scores, curve_band, metric_intervals, segment_table
from helpers.metrics import resampling

pytestmark = pytest.mark.sweep

NAMES = ["roc_auc", "average_precision", "balanced_accuracy"]
GRID = np.arange(101) / 100
KINDS = {  # rows, positive rate, distance between the classes, decimals
    "rare": (30_000, 0.04, 1.5, 12),
    "balanced": (5_000, 0.5, 1, 12),
    "separated": (10_000, 0.3, 2.5, 12),
    "ties": (10_000, 0.3, 1, 3),
}


def invent(rows, rate, distance, decimals, noise=0.5):
    """Labels and two models' scores: the negatives first, by the first model's falling score."""
    rng = np.random.default_rng(0)
    y = rng.random(rows) < rate
    signal = rng.normal(distance * (y - 0.5))
    first, second = expit([signal, rng.normal(signal, noise)]).round(decimals)
    if decimals < 12:
        first, second = (
            np.where(abs(column - 0.4) < 0.05, 0.4, column) for column in (first, second)
        )
    order = np.lexsort([-first, y])
    return y[order], first[order], second[order]


def counter(y, scores):
    """From how often each row is drawn, FP and TP at each distinct score, highest first."""
    levels, level = np.unique(-scores, return_inverse=True)
    cells = y * len(levels) + level
    return lambda times: np.bincount(cells, times, 2 * len(levels)).reshape(2, -1).cumsum(axis=1)


def metrics_of(y, scores):
    counted = counter(y, scores)
    above = np.count_nonzero(np.unique(scores) >= 0.5)

    def statistic(times):
        fp, tp = counted(times)
        auc = np.trapezoid(np.append(0, tp), np.append(0, fp)) / fp[-1] / tp[-1]
        precision = np.diff(tp, prepend=0) @ (tp / np.maximum(tp + fp, 1)) / tp[-1]
        return np.array([auc, precision, (tp[above - 1] / tp[-1] + 1 - fp[above - 1] / fp[-1]) / 2])

    return statistic


def gains_of(y, first, second):
    a, b = metrics_of(y, first), metrics_of(y, second)
    return lambda times: b(times) - a(times)


def curve_of(y, scores, curve):
    counted = counter(y, scores)

    def statistic(times):
        fp, tp = counted(times)
        if curve == "roc":
            return np.interp(GRID, np.append(0, fp) / fp[-1], np.append(0, tp) / tp[-1])
        at = tp.searchsorted(np.maximum(GRID * tp[-1] - 1e-9, 1e-9))
        return tp[at] / (tp[at] + fp[at])

    return statistic


def gaps(table, statistic, groups, n_resamples=1000):
    """How far each end is from that of a plain bootstrap. The values must be exact."""
    rng = np.random.default_rng(0)
    n = groups.max() + 1
    value = statistic(np.ones(len(groups)))
    np.testing.assert_allclose(table.iloc[:, 0], value, rtol=0, atol=1e-12)
    draws = (np.bincount(rng.integers(n, size=n), minlength=n) for _ in range(n_resamples))
    low, high = np.quantile([statistic(times[groups]) for times in draws], [0.025, 0.975], axis=0)
    ends = np.column_stack([np.minimum(low, value), np.maximum(high, value)])
    return abs(table[["low", "high"]].to_numpy() - ends) / np.maximum(np.diff(ends), 1e-12)


@pytest.fixture
def same_draws(monkeypatch):
    """Draw single rows or groups, as `gaps` does, so that only the pooling can make a gap."""
    monkeypatch.setattr(resampling, "_ROWS_PER_COUNT", np.inf)
    monkeypatch.setattr(resampling, "_MOST_BLOCKS", 10**9)


@pytest.mark.parametrize("kind", KINDS)
def test_pooling_hardly_moves_an_interval(kind, same_draws):
    y, scores, _ = invent(*KINDS[kind])
    table = metric_intervals(y, scores).loc[NAMES]
    exact = roc_auc_score(y, scores), average_precision_score(y, scores)
    assert tuple(table["value"][:2]) == pytest.approx(exact, abs=1e-12)
    assert gaps(table, metrics_of(y, scores), np.arange(len(y))).max() < 0.01


@pytest.mark.parametrize("curve", ["roc", "pr"])
@pytest.mark.parametrize("kind", KINDS)
def test_pooling_hardly_moves_a_band(kind, curve, same_draws):
    y, scores, _ = invent(*KINDS[kind])
    found = gaps(curve_band(y, scores, curve), curve_of(y, scores, curve), np.arange(len(y)))
    assert found.mean() < 0.01
    assert found.max() < 0.06


@pytest.mark.parametrize(
    ("kind", "noise", "most"), [*((kind, 0.5, 0.005) for kind in KINDS), ("balanced", 0.001, 0.06)]
)
def test_pooling_hardly_moves_a_comparison(kind, noise, most, same_draws):
    data = invent(*KINDS[kind], noise)
    table = compare_scores(*data).loc[NAMES]
    moved = gaps(table, gains_of(*data), np.arange(len(data[0])))
    # Near twins decide otherwise on a handful of rows, which widens all but the areas on purpose.
    assert moved[: 2 if noise < 0.01 else None].max() < most


def test_pooling_hardly_moves_the_intervals_of_groups(same_draws):
    y, first, second = invent(*KINDS["balanced"])
    groups = np.arange(len(y)) // 4  # neighbours, so that groups widen every interval
    for table, statistic in [
        (metric_intervals(y, first, groups=groups), metrics_of(y, first)),
        (compare_scores(y, first, second, groups=groups), gains_of(y, first, second)),
    ]:
        assert gaps(table.loc[NAMES[:2]], lambda t, of=statistic: of(t)[:2], groups).max() < 0.01


@pytest.mark.parametrize("rate", [0.02, 0.5])
def test_counts_and_blocks_give_the_intervals_of_rows_and_groups(rate):
    """Here the draws differ. With 4,000 of them, luck alone makes gaps of about 0.015."""
    y, first, second = invent(12_000, rate, 1, 12)
    rows = np.arange(len(y))
    many = {"n_resamples": 4000, "random_state": 1}
    cases = [
        (metric_intervals(y, first, **many), metrics_of(y, first), rows),
        (metric_intervals(y, first, groups=rows // 2, **many), metrics_of(y, first), rows // 2),
        (compare_scores(y, first, second, **many), gains_of(y, first, second), rows),
    ]
    found = np.array([gaps(table.loc[NAMES], *rest, 4000) for table, *rest in cases])
    assert found.mean() < 0.02
    assert found.max() < 0.06


@pytest.mark.parametrize("rate", [0.02, 0.5])
def test_blocks_hardly_change_the_spread_of_a_mean(rate):
    rng = np.random.default_rng(0)
    y = rng.random(100_000) < rate
    dealings = (resampling._blocks_of_groups(np.arange(len(y)), rng) for _ in range(50))
    spreads = [np.linalg.norm(np.bincount(blocks.of_rows, y - y.mean())) for blocks in dealings]
    assert np.sqrt(np.mean((spreads / np.linalg.norm(y - y.mean()) - 1) ** 2)) < 0.015


def test_a_recalibrated_model_ranks_exactly_as_well():
    y, scores, _ = invent(*KINDS["ties"])
    for column in scores, invent(*KINDS["rare"])[1][: len(y)]:
        table = compare_scores(y, column, column / 2, n_resamples=50)
        assert not table.loc[NAMES[:2], ["value", "low", "high"]].any(axis=None)


@pytest.mark.parametrize(
    "call",
    [
        lambda y, first, second: metric_intervals(y, first, groups=np.arange(len(y)) // 3),
        lambda y, first, second: curve_band(y, first, "pr"),
        lambda y, first, second: compare_scores(y, first, second),
        lambda y, first, second: segment_table(y, first, second > 0.5),
    ],
)
def test_memory_is_that_of_a_few_columns_whatever_the_resamples(call):
    data = invent(200_000, 0.5, 1, 12)
    tracemalloc.start()
    call(*data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * data[1].nbytes
