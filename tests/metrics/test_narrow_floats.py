"""Scores in float32 and float16 are flagged as `scores >= threshold` flags them in NumPy."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from helpers import calibration_table, curve_band, metric_intervals, plots, row_at, threshold_table

Y = np.arange(66) % 3 == 0
TENTHS = np.arange(66) % 11 / 10
THRESHOLDS = [0, 0.1, 0.7, 0.9, 1, 0.1 + 0.2, np.float64(0.7), np.float32(0.3), np.float16(0.1)]
CONTAINERS = {
    "numpy": np.asarray,
    "list": list,
    "pandas": pd.Series,
    "objects": lambda scores: pd.Series(list(scores), dtype=object),
    "nullable": lambda scores: pd.Series(scores.astype("float32"), dtype="Float32"),
    "arrow": pa.array,
    "arrow in pandas": lambda scores: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(scores))),
    "polars": lambda scores: pytest.importorskip("polars").Series(scores),
}


@pytest.fixture(params=[np.float16, np.float32, np.float64])
def scores(request):
    return TENTHS.astype(request.param)


@pytest.mark.slow
@pytest.mark.parametrize("container", CONTAINERS)
def test_the_table_flags_the_rows_that_numpy_flags(scores, container):
    held = CONTAINERS[container](scores)
    table = threshold_table(Y, held)
    if str(getattr(held, "dtype", "")) == "Float32":  # pandas and older polars have no Float16
        scores = scores.astype("float32")
    for threshold in [*THRESHOLDS, *scores[:11], *scores[:11].tolist(), *table["threshold"]]:
        flagged = scores >= threshold
        assert row_at(table, threshold)[["tp", "fp"]].tolist() == [
            flagged[Y].sum(),
            flagged[~Y].sum(),
        ]


def test_a_score_of_seven_tenths_reaches_seven_tenths():
    table = threshold_table([0, 0, 1, 1], np.float32([0.1, 0.2, 0.7, 0.7]))
    assert row_at(table, 0.7)["recall"] == 1
    assert table.loc[table["threshold"] >= 0.7, "recall"].iloc[0] == 1
    assert plots.metric_curve(table, "recall", threshold=0.7).texts[0].get_text() == "100.0% at 0.7"
    plt.close()


def test_the_threshold_of_a_row_gives_that_row_again(scores):
    table = threshold_table(Y, scores)
    for threshold in THRESHOLDS:
        row = row_at(table, threshold)
        assert row["threshold"] == pytest.approx(float(threshold), abs=0.001)
        assert np.sum(scores >= row["threshold"]) == row["tp"] + row["fp"]
        assert row_at(table, row["threshold"]).equals(row)


def test_intervals_and_bands_flag_the_same_rows(scores):
    for threshold in THRESHOLDS:
        table = metric_intervals(Y, scores, threshold=threshold, n_resamples=2)
        assert table.loc["recall", "value"] == (scores >= threshold)[Y].mean()
    y = np.arange(66) % 11 >= 7
    band = curve_band(y, scores, "accuracy", n_resamples=2)
    assert band["accuracy"].tolist() == [np.mean((scores >= t) == y) for t in band.index.tolist()]


def test_a_score_on_an_edge_goes_to_the_lower_bin(scores):
    assert calibration_table(Y, scores)["rows"].tolist() == [12] + [6] * 9


def test_float16_counts_and_thresholds_do_not_overflow():
    y = np.arange(200_000) % 2
    table = threshold_table(y, np.float16(y), sample_weight=np.ones(len(y), np.float16))
    assert (row_at(table, 0.5)["tp"], row_at(table, 1e6)["tp"]) == (100_000, 0)
    assert calibration_table(y, np.float16(y))["predicted"].tolist() == [0, 1]
