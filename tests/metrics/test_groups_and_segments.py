"""Grouped intervals, paired comparisons and segments, against scikit-learn and a known truth."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import precision_score, recall_score, roc_auc_score

from benchmarks.grouped_coverage import grouped_coverage, invent
from helpers import compare_scores, metric_intervals, segment_table
from helpers._core.checks import FewRowsWarning

COSTS = {"fp": 1, "fn": 4}


def plain_bootstrap(statistic, groups, n_resamples=1000):
    rng = np.random.default_rng(1)
    members = pd.Series(groups).groupby(groups).indices
    rows = [*members.values()]
    draws = (rng.integers(len(rows), size=len(rows)) for _ in range(n_resamples))
    found = [statistic(np.concatenate([rows[k] for k in draw])) for draw in draws]
    return np.quantile(found, [0.025, 0.975], axis=0).T


def auc(y, scores):
    return (stats.rankdata(scores)[y].mean() - (y.sum() + 1) / 2) / (~y).sum()


@pytest.mark.slow
@pytest.mark.parametrize("grouped", [False, True])
def test_values_and_intervals_are_those_of_a_plain_bootstrap(grouped):
    y, first, second, days = invent(150, 30, np.random.default_rng(0))

    def measured(y, scores):
        cost = np.mean((scores >= 0.5) * ~y + 4 * (scores < 0.5) * y)
        return np.array([auc(y, scores), np.mean(scores[y] >= 0.5), cost])

    options = {"groups": days if grouped else None, "costs": COSTS}
    for table, statistic in [
        (metric_intervals(y, second, **options), lambda r: measured(y[r], second[r])),
        (
            compare_scores(y, first, second, **options),
            lambda r: measured(y[r], second[r]) - measured(y[r], first[r]),
        ),
    ]:
        table = table.loc[["roc_auc", "recall", "cost"]]
        assert table["value"].to_numpy() == pytest.approx(statistic(np.arange(len(y))), abs=1e-12)
        ends = plain_bootstrap(statistic, days if grouped else np.arange(len(y)), 500)
        assert (abs(table[["low", "high"]] - ends).to_numpy() < 0.15 * np.diff(ends)).all()
    assert table.loc["roc_auc", "second"] == pytest.approx(roc_auc_score(y, second), abs=1e-12)


@pytest.mark.sweep
def test_only_grouped_intervals_cover_the_truth_when_rows_share_days():
    held = grouped_coverage(30, 25, trials=100)
    assert held.loc["groups"].min() >= 0.87
    assert held.loc["rows", "recall"] < 0.8


def test_groups_never_narrow_an_interval_and_a_few_warn():
    y, scores = np.arange(200) % 2 == 0, np.tile([0.9, 0.1, 0.8, 0.3], 50)
    with pytest.warns(FewRowsWarning, match="only 5 groups"):
        grouped = metric_intervals(y, scores, groups=np.arange(200) // 40, costs=COSTS)
    plain = metric_intervals(y, scores, costs=COSTS)
    assert grouped[["low", "high"]].equals(plain[["low", "high"]])
    assert plain.loc["recall", "low"] < 1
    assert plain.loc["cost", "high"] > 0


def test_each_model_can_have_its_own_threshold():
    y, scores, *_ = invent(20, 20, np.random.default_rng(0))
    table = compare_scores(y, scores, 2 * scores, threshold=(0.5, 1))
    assert (table[["value", "low", "high"]] == 0).all(axis=None)


def test_segments_agree_with_scikit_learn(customers):
    table = customers()
    found = segment_table(table["y"], table["p"], table["plan"], threshold=0.3)
    assert list(found.index) == ["a", "b", "c", "(blank)"]
    for name, rows in table.groupby(table["plan"].fillna("(blank)")):
        y, p, row = rows["y"], rows["p"], found.loc[name]
        expected = [len(y), y.mean(), p.mean(), roc_auc_score(y, p)]
        expected += [recall_score(y, p >= 0.3), precision_score(y, p >= 0.3)]
        columns = ["rows", "positive_rate", "mean_score", "roc_auc", "recall", "precision"]
        assert row[columns].tolist() == pytest.approx(expected)
        assert row["roc_auc_low"] < row["roc_auc"] < row["roc_auc_high"]


DAYS = pd.Series(pd.date_range("2024-01-01", periods=300))


@pytest.mark.parametrize(
    ("by", "first", "count"),
    [
        (np.arange(300), "0 to 59", 5),
        (np.arange(300) % 12, 0, 12),
        (np.maximum(np.arange(300) - 250, 0), "0", 2),
        (40.7 + np.arange(300) / 2**20, "40.7 to 40.7000562", 5),
        (DAYS, "2024-01", 10),
        (DAYS.dt.date, "2024-01", 10),
        (DAYS.dt.tz_localize("Asia/Tokyo").mask(DAYS.index == 5), "2024-01", 11),
        (DAYS[np.arange(300) % 60].to_numpy(), "week of 2024-01-01", 9),
        (pd.Categorical(["low", "high"] * 150, ["none", "low", "high"]), "low", 2),
        ([True, False, None] * 100, False, 3),
        ([1, "one", 2.5] * 100, 1, 3),
        (pd.array([1, 2, None] * 100, dtype="Int64"), 1, 3),
    ],
)
def test_numbers_and_dates_go_in_bands(by, first, count):
    found = segment_table(np.arange(300) % 2, np.linspace(0, 1, 300), by)
    assert found["rows"].sum() == 300
    assert (str(found.index[0])[:18], len(found)) == (str(first), count)


def test_rare_values_go_together_and_a_segment_of_one_class_has_no_auc():
    by = [f"shop {k}" for k in range(120)] + ["big"] * 20
    found = segment_table(
        np.arange(140) % 2, np.linspace(0, 1, 140), by, groups=np.arange(140) // 2
    )
    assert (len(found), found.index[-1], found["rows"].iloc[-1]) == (101, "(others)", 21)
    assert found["roc_auc"].notna().sum() == 2


Y, P = pd.Series([0, 1] * 20), pd.Series(np.linspace(0, 1, 40))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metric_intervals(Y, P, groups="day"), "each row's group"),
        (lambda: metric_intervals(Y, P, groups=[1] * 40), "5 groups or more"),
        (lambda: metric_intervals(Y, P, groups=[1, None] * 20), "groups has 20 missing"),
        (lambda: metric_intervals(Y, P, groups=range(30)), "Unequal lengths"),
        (lambda: metric_intervals(Y, P, costs={"fn": 4}), "'fp'"),
        (lambda: metric_intervals(Y, P, costs={"fp": -1, "fn": 4}), "above 0"),
        (lambda: compare_scores(Y, P, P[1:]), "second has 39"),
        (lambda: compare_scores(0 * Y, P, P), "one class"),
        (lambda: segment_table(Y, P, "plan"), "one value per row"),
    ],
)
def test_errors_name_their_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_rows_in_another_order_are_refused():
    for call in (compare_scores, segment_table):
        with pytest.raises(ValueError, match="different order"):
            call(Y, P, P.round()[::-1])


@pytest.mark.parametrize(("wins", "losses"), [(4, 0), (5, 0), (8, 0), (8, 2), (9, 3), (18, 3)])
def test_a_handful_of_other_decisions_is_clear_only_if_the_exact_test_says_so(wins, losses):
    y = np.arange(400) % 2 == 0
    first, second = y ^ (np.arange(400) < wins), y ^ (np.arange(400) >= 400 - losses)
    table = compare_scores(y, first, second, costs={"fp": 1, "fn": 1})
    clear = stats.binomtest(wins, wins + losses).pvalue < 0.05
    assert (table.loc["accuracy", "low"] > 1e-12) == clear
    assert (table.loc["cost", "high"] < -1e-12) == clear
