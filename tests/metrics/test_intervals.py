"""Intervals, bands and the calibration table, against SciPy, scikit-learn and simulation."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

from benchmarks.coverage import coverage
from helpers import calibration_table, curve_band, metric_intervals, plots, wilson_interval
from helpers._core.checks import FewRowsWarning
from helpers.metrics.histogram import ScoreHistogram
from helpers.metrics.resampling import padded_bootstrap


def sample(n, seed=0):
    """Scores one standard deviation apart, whose true AUC is known."""
    rng = np.random.default_rng(seed)
    y = rng.random(n) < 0.3
    return y, stats.norm.cdf(rng.normal(y - 0.5))


@given(st.integers(0, 50), st.integers(1, 50))
def test_wilson_agrees_with_scipy(k, rest):
    for successes in (k, rest, k + rest):
        expected = stats.binomtest(successes, k + rest).proportion_ci(method="wilson")
        assert wilson_interval(successes, k + rest) == pytest.approx(tuple(expected), abs=1e-12)


def test_the_ends_of_a_wilson_interval_have_names():
    low, high = interval = wilson_interval(8, 10)
    assert interval.low == low < 0.8 < high == interval.high


@pytest.mark.slow
def test_values_agree_with_scikit_learn_and_the_bootstrap_with_scipy():
    y, scores = sample(300)
    scores = scores.round(1)
    table = metric_intervals(y, scores, threshold=0.4)
    for name in ("roc_auc", "average_precision"):
        assert table.loc[name, "value"] == pytest.approx(
            getattr(metrics, f"{name}_score")(y, scores)
        )
    for name in ("accuracy", "precision", "recall", "f1", "balanced_accuracy"):
        expected = getattr(metrics, f"{name}_score")(y, scores >= 0.4)
        assert table.loc[name, "value"] == pytest.approx(expected)
    options = {"paired": True, "method": "percentile", "n_resamples": 1000, "rng": 0}
    theirs = stats.bootstrap((y, scores), metrics.roc_auc_score, **options).confidence_interval
    assert table.loc["roc_auc", ["low", "high"]].tolist() == pytest.approx(theirs, abs=0.01)
    assert tuple(table.loc["recall", ["low", "high"]]) == wilson_interval(
        (scores[y] >= 0.4).sum(), y.sum()
    )


@pytest.mark.slow
def test_intervals_and_bands_cover_the_truth_about_95_times_in_100():
    auc, recall = stats.norm.cdf(0.5**0.5), stats.norm.cdf(1 + stats.norm.ppf(0.3))
    covered = []
    for seed in range(200):
        data, options = sample(300, seed), {"n_resamples": 200}
        row, point = (
            metric_intervals(*data, **options).loc["roc_auc"],
            curve_band(*data, **options).loc[0.3],
        )
        covered.append([row.low <= auc <= row.high, point.low <= recall <= point.high])
    np.testing.assert_allclose(np.mean(covered, axis=0), 0.945, atol=0.045)


def test_bands_follow_their_curves():
    y, scores = [0, 0, 1, 0, 1] * 5, [0.1, 0.2, 0.4, 0.6, 0.9] * 5
    assert curve_band(y, scores, "accuracy").loc[[0, 0.4, 0.41, 1], "accuracy"].tolist() == [
        0.4,
        0.8,
        0.6,
        0.6,
    ]
    assert curve_band(y, scores, "pr").loc[[0, 0.5, 0.51], "precision"].tolist() == [1, 1, 2 / 3]
    assert curve_band(y, scores, "roc").loc[[0.2, 0.4], "recall"].tolist() == [0.5, 1]


def test_the_pr_area_of_tied_scores_is_the_positive_rate():
    assert (
        metric_intervals([1] * 10 + [0] * 90, [0.3] * 100).loc["average_precision", "value"] == 0.1
    )


def test_one_class_leaves_undefined_metrics_and_no_curve():
    table = metric_intervals([0, 0, 0], [0.1, 0.2, 0.3])
    assert table.loc[["recall", "roc_auc"], ["value", "low", "high"]].isna().all(axis=None)
    with pytest.raises(ValueError, match="one class only"):
        curve_band([0, 0], [0.1, 0.2])


def test_empty_bins_are_left_out_and_the_others_counted():
    table = calibration_table([0, 0, 1, 1], [0.05, 0.05, 0.95, 0.95])
    ax = plots.reliability_diagram(table)
    assert ax.lines[0].get_xydata().tolist() == [[0.05, 0], [0.95, 1]]
    assert [text.get_text() for text in ax.texts] == ["2", "2"]
    plt.close()


def test_calibration_agrees_with_scikit_learn():
    y, scores = sample(500)
    table = calibration_table(y, scores.round(2))
    np.testing.assert_allclose(
        table[["observed", "predicted"]].T,
        calibration_curve(y, scores.round(2), n_bins=10, strategy="uniform"),
    )
    with pytest.raises(ValueError, match="from 0 to 1"):
        calibration_table(y, scores * 100)


def test_scores_that_rounding_left_outside_are_probabilities():
    assert calibration_table([0, 1], [-1e-17, 1 + 4e-16])["predicted"].tolist() == [0, 1]
    with pytest.raises(ValueError, match=r"not 0 to 1\.0001"):
        calibration_table([0, 1], [0, 1.0001])


def test_one_positive_gets_a_warning_and_intervals_that_allow_for_luck():
    y, scores = [1] + [0] * 9999, [0.9] + [0.6] * 1000 + [0.1] * 8999
    with pytest.warns(FewRowsWarning, match="positives: 1; negatives: 9,999"):
        table = metric_intervals(y, scores)
    assert table.loc[["balanced_accuracy", "roc_auc"], "low"].lt(0.5).all()
    assert set(table["method"]) == {"Wilson", "padded bootstrap"}
    with pytest.warns(FewRowsWarning):
        assert curve_band(y, scores).loc[0.5, "low"] < 0.1


def test_the_padded_bootstrap_of_a_share_is_a_beta_distribution():
    positive = np.repeat([False, False, True, True], [4, 7, 9, 2])
    scores = np.repeat([0.9, 0.1, 0.9, 0.1], [4, 7, 9, 2])

    def recall(counts):
        return np.array([counts.confusion(n_flagged_bins=1).tp / counts.n_positives])

    ends = padded_bootstrap(ScoreHistogram.of(positive, scores), recall, 5000, 0).at(0)
    expected = stats.beta.ppf(0.025, 9, 2.5), stats.beta.ppf(0.975, 9.5, 2)
    assert tuple(ends) == pytest.approx(expected, abs=0.015)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("positives", "negatives", "auc"),
    [(3, 200, 0.8), (200, 5, 0.9), (80, 90, 0.999)],
)
def test_intervals_cover_the_truth_when_cases_are_few(positives, negatives, auc):
    covered = coverage(positives, negatives, auc, trials=40)
    assert covered.drop(["accuracy", "precision", "recall", "specificity"]).min() >= 0.9


@pytest.mark.parametrize("threshold", [0, 0.5, 2])
@pytest.mark.parametrize("kind", ["separated", "inverted", "tied"])
def test_no_interval_has_zero_width(kind, threshold):
    y = np.arange(500) < 200
    scores = {"separated": y * 0.9, "inverted": ~y * 0.9, "tied": np.full(500, 0.3)}[kind]
    table = metric_intervals(y, scores, threshold=threshold, n_resamples=100).dropna()
    assert (table["high"] - table["low"]).min() > 0.001
    assert table["value"].between(table["low"], table["high"]).all()
    for curve in ("roc", "pr", "accuracy"):
        band = curve_band(y, scores, curve, n_resamples=100).loc[0.01:0.99]
        assert (band["low"] < band["high"]).all()


def test_ordinary_samples_get_the_methods_of_the_lesson():
    methods = metric_intervals(*sample(400), n_resamples=2)["method"]
    assert methods.value_counts().to_dict() == {"bootstrap": 5, "Wilson": 4}


@pytest.mark.parametrize(
    ("function", "name", "value"),
    [
        (metric_intervals, "threshold", np.nan),
        (metric_intervals, "threshold", None),
        (metric_intervals, "n_resamples", 1),
        (metric_intervals, "pos_label", [0, 1]),
        (curve_band, "n_resamples", 2.5),
        (curve_band, "curve", ["roc"]),
        (calibration_table, "n_bins", "10"),
        (calibration_table, "n_bins", 0),
    ],
)
def test_errors_name_the_argument_at_fault(function, name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        function(*sample(100), **{name: value})


@pytest.mark.parametrize("function", [metric_intervals, curve_band, calibration_table])
def test_rows_in_another_order_are_refused(function):
    y, scores = map(pd.Series, sample(100))
    with pytest.raises(ValueError, match="different order"):
        function(y, scores.sort_values())
