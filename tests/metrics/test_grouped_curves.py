"""Bands and calibration bars when rows come in groups, and bins of equal counts."""

import numpy as np
import pytest
from sklearn.calibration import calibration_curve

from helpers import calibration_table, curve_band


@pytest.fixture(scope="module")
def copies():
    """400 customers, each of whom is in the table nine times."""
    rng = np.random.default_rng(0)
    score = rng.random(400)
    y = rng.random(400) < score
    return y, score, np.repeat(np.arange(400), 9)


@pytest.mark.parametrize("curve", ["roc", "pr", "accuracy"])
def test_a_band_on_copies_is_as_wide_as_on_the_customers(copies, curve):
    y, score, who = copies
    bands = curve_band(y, score, curve), curve_band(y[who], score[who], curve, groups=who)
    true, grouped = ((band["high"] - band["low"]).iloc[10:90].mean() for band in bands)
    assert grouped == pytest.approx(true, rel=0.1)


def test_so_are_the_bars_of_calibration(copies):
    y, score, who = copies
    tables = (
        calibration_table(y, score, n_bins=4),
        calibration_table(y[who], score[who], n_bins=4, groups=who),
    )
    assert tables[1][["low", "high"]].to_numpy() == pytest.approx(
        tables[0][["low", "high"]].to_numpy(), abs=0.02
    )


def test_a_resample_without_positives_leaves_the_band_defined():
    day = np.repeat(np.arange(12), 40)
    y = (day == 0) & (np.arange(480) % 2 == 0)
    for curve in ("roc", "pr"):
        band = curve_band(y, np.random.default_rng(0).random(480), curve, groups=day)
        assert band.notna().all(axis=None)


@pytest.mark.parametrize("decimals", [2, 9])
def test_bins_of_equal_counts_are_those_of_scikit_learn(decimals):
    rng = np.random.default_rng(0)
    score = rng.beta(1, 30, 5003).round(decimals)
    y = rng.random(len(score)) < score
    table = calibration_table(y, score, strategy="quantile")
    observed, predicted = calibration_curve(y, score, n_bins=10, strategy="quantile")
    assert table["observed"].tolist() == pytest.approx(observed)
    assert table["predicted"].tolist() == pytest.approx(predicted)
    with pytest.raises(ValueError, match="Unknown strategy 'equal'"):
        calibration_table(y, score, strategy="equal")
