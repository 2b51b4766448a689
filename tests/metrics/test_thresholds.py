"""`threshold_table` and `row_at`, against hand-worked values and scikit-learn."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from helpers import reference_scores, row_at, threshold_table
from helpers.metrics.references import reference_tables

CELLS = ["tp", "fn", "fp", "tn"]


def test_the_positive_class_is_never_guessed():
    y, p = ["stay", "stay", "churn", "churn"], [0.1, 0.6, 0.4, 0.9]
    table = threshold_table(y, p, pos_label="churn")
    assert metrics.auc(1 - table["specificity"], table["recall"]) == 0.75
    with pytest.raises(ValueError, match="pos_label: 'stay', 'churn'"):
        threshold_table(y, p)
    with pytest.raises(ValueError, match="pos_label: 1, 2"):
        threshold_table([1, 1, 2, 2], p)


def test_cells_keep_their_meaning_when_labels_are_renamed():
    y, predicted = np.array([1, 1, 1, 0, 0, 0, 0, 0, 0, 0]), [1, 0, 0, 1, 1, 1, 0, 0, 0, 0]
    for labels, positive in [(y, None), (y == 1, None), (np.where(y, "churn", "stay"), "churn")]:
        row = row_at(threshold_table(labels, predicted, pos_label=positive), 1)
        assert row[CELLS].tolist() == [1, 2, 3, 4]


def test_a_score_equal_to_the_threshold_is_positive():
    assert row_at(threshold_table([0, 0, 1, 1], [0.2, 0.3, 0.5, 0.8]), 0.5)["accuracy"] == 1


def test_no_threshold_falls_between_grid_points():
    assert threshold_table([0, 1], [0.501, 0.502])["accuracy"].max() == 1


def test_one_class_only_still_has_four_cells():
    row = row_at(threshold_table([0, 0, 0], [0, 0, 0]), 0.5)
    assert row[CELLS].tolist() == [0, 0, 0, 3]
    assert row[["recall", "precision", "f1", "mcc", "balanced_accuracy"]].isna().all()


def test_the_columns():
    names = "threshold tp fp fn tn accuracy balanced_accuracy precision recall specificity f1 mcc"
    assert list(threshold_table([0, 1], [0.2, 0.4]).columns) == names.split()


def test_series_are_paired_by_position_and_other_classes_are_negative():
    y = pd.Series(["low", "high", "medium"], index=[7, 3, 5], dtype="category")
    row = row_at(threshold_table(y, pd.Series([0.1, 0.9, 0.6]), pos_label="high"), 0.5)
    assert row[CELLS].tolist() == [1, 0, 1, 1]


rows = st.tuples(st.booleans(), st.sampled_from([-2, 0, 0.1, 0.5, 0.51, 1, 7]), st.integers(1, 4))


@pytest.mark.slow
@given(st.lists(rows, min_size=1, max_size=12), st.booleans())
def test_every_row_agrees_with_scikit_learn(data, weighted):
    y, scores, weights = map(np.array, zip(*data, strict=True))
    options = {"sample_weight": weights / 3 if weighted else None}
    table = threshold_table(y, scores, **options)
    assert table["threshold"].tolist() == [*sorted(set(scores)), np.inf]
    for row in table.itertuples():
        predicted = scores >= row.threshold
        cells = metrics.confusion_matrix(y, predicted, labels=[False, True], **options).ravel()
        assert [row.tn, row.fp, row.fn, row.tp] == pytest.approx(cells)
        assert row.accuracy == pytest.approx(metrics.accuracy_score(y, predicted, **options))
        if len(set(y)) == len(set(predicted)) == 2:
            expected = [
                metrics.balanced_accuracy_score(y, predicted, **options),
                *metrics.precision_recall_fscore_support(y, predicted, average="binary", **options)[
                    :3
                ],
                metrics.recall_score(~y, ~predicted, **options),
                metrics.matthews_corrcoef(y, predicted, **options),
            ]
            found = [
                row.balanced_accuracy,
                row.precision,
                row.recall,
                row.f1,
                row.specificity,
                row.mcc,
            ]
            assert found == pytest.approx(expected, abs=1e-12)


def test_large_counts_do_not_overflow():
    y = np.arange(400_000) % 2
    assert threshold_table(y, y)["mcc"].max() == pytest.approx(1)


@pytest.mark.parametrize(
    ("y", "scores", "options", "message"),
    [
        ([], [], {}, "y_true is empty"),
        ([0, 1, 1], [0.1, 0.2], {}, "y_true has 3, y_score has 2"),
        ([0, 1], [0.1, np.nan], {}, "y_score has 1 missing value.*position 1"),
        ([0, 1], [None, 0.3], {}, "y_score has 1 missing"),
        ([0, 1], [None, None], {}, "y_score is missing in every row"),
        ([0, 1], pd.to_datetime(["2020", "2021"]), {}, "y_score must hold real numbers"),
        ([0, None], [0.1, 0.2], {}, "y_true has 1 missing"),
        ([0, 1], [0.1, np.inf], {}, "infinite"),
        ([0, 1], ["0,1", "0,2"], {}, "y_score must hold numbers"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], {}, r"\[:, 1\]"),
        (["a", "b"], [0.1, 0.2], {"pos_label": "B"}, "Unknown class 'B': y_true holds 'a', 'b'"),
        ([0, 1], [0.1, 0.2], {"sample_weight": [1]}, "sample_weight has 1"),
        ([0, 1], [0.1, 0.2], {"sample_weight": [1, -1]}, "negative"),
    ],
)
def test_errors_name_their_cause(y, scores, options, message):
    with pytest.raises(ValueError, match=message):
        threshold_table(y, scores, **options)


def test_reference_scores_have_the_accuracy_that_theory_gives():
    y = np.random.default_rng(0).random(20_000) < 0.3
    for name, expected in {"perfect": [0.65, 1, 0.85], "uninformative": [0.38, 0.5, 0.62]}.items():
        table = threshold_table(y, reference_scores(y)[name])
        found = [row_at(table, threshold)["accuracy"] for threshold in (0.2, 0.5, 0.8)]
        assert found == pytest.approx(expected, abs=0.015)
        assert (reference_tables(table)[name]["accuracy"] - table["accuracy"]).abs().max() < 0.015


@pytest.mark.parametrize("bend", [lambda p: p, lambda p: p**4, lambda p: 50 * p - 9, np.round])
def test_no_curve_passes_the_perfect_reference(bend, customers):
    rows = customers()
    table = threshold_table(rows["y"], bend(rows["p"]))
    for reference in reference_tables(table).values():
        assert np.allclose(reference["tp"] + reference["fp"], table["tp"] + table["fp"])
    assert not (table.iloc[:, 5:] > reference_tables(table)["perfect"].iloc[:, 5:] + 1e-12).any(
        axis=None
    )


SIX = threshold_table([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.4, 0.4, 0.7, 0.9])


def through_a_file(table):
    return pd.read_csv(io.StringIO(table.to_csv(index=False)))


@pytest.mark.parametrize(
    "table",
    [
        SIX[::-1],
        SIX.sort_values("accuracy"),
        SIX.sort_values("f1", ignore_index=True),
        SIX[["fp", "threshold", "tp"]],
        through_a_file(SIX[::-1]),
    ],
)
def test_a_reordered_table_gives_the_same_rows(table):
    found = [row_at(table, t)[["tp", "fp"]].tolist() for t in (-1, 0.15, 0.4, 0.5, 0.8, 2)]
    assert found == [[3, 3], [3, 2], [3, 1], [2, 0], [1, 0], [0, 0]]


@pytest.mark.parametrize(
    "table",
    [
        SIX.drop(2),
        SIX.drop(2).reset_index(drop=True),
        SIX[SIX["threshold"] > 0.5],
        SIX.dropna(),
        SIX.head(5),
        through_a_file(SIX).drop(2),
        through_a_file(SIX[3:]),
    ],
)
def test_a_filtered_table_answers_only_for_the_thresholds_it_lists(table):
    assert row_at(table, 0.7)[["tp", "fp"]].tolist() == [2, 0]
    for threshold in (0.3, 0.95):
        with pytest.raises(ValueError, match="table has lost rows"):
            row_at(table, threshold)


@pytest.mark.parametrize(
    ("table", "threshold", "message"),
    [
        (SIX.round(0), 0.5, "repeated"),
        (pd.concat([SIX, SIX]), 0.5, "repeated"),
        (SIX.set_index("threshold"), 0.5, "Missing columns: 'threshold'"),
        (SIX[:0], 0.5, "no rows"),
        (SIX.iloc[0], 0.5, "table must be a DataFrame"),
        (SIX, np.nan, "threshold is missing"),
        (SIX, None, "threshold must be one number"),
        (SIX, "0.5", "threshold must be one number"),
        (SIX, [0.3, 0.5], "threshold must be one number"),
    ],
)
def test_row_at_names_the_argument_at_fault(table, threshold, message):
    with pytest.raises((TypeError, ValueError), match=message):
        row_at(table, threshold)


@pytest.mark.parametrize(
    "index",
    [[7, 3, 5], ["x", 1, "z"], [4, 4, 9], pd.MultiIndex.from_arrays([[1, 1, 2], list("aba")])],
)
def test_the_same_rows_in_another_order_are_refused(index):
    y, scores = pd.Series([0, 0, 1], index), pd.Series([0.1, 0.2, 0.9], index)
    assert row_at(threshold_table(y, scores), 0.5)["recall"] == 1
    with pytest.raises(ValueError, match=r"different order.*y_score.to_numpy") as caught:
        threshold_table(y, scores[::-1])
    assert row_at(threshold_table(y, scores[::-1].to_numpy()), 0.5)["recall"] == 0
    assert ("y_score.loc[y_true.index]" in str(caught.value)) == y.index.is_unique
    if y.index.is_unique:
        assert row_at(threshold_table(y, scores[::-1].loc[y.index]), 0.5)["recall"] == 1
    for labels in (y, y.to_numpy()):
        with pytest.raises(ValueError, match="sample_weight"):
            threshold_table(labels, scores, sample_weight=scores[::-1])
