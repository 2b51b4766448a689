"""The confusion matrix, and the metrics built on it, at every threshold."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import (
    finite_numbers,
    has_columns,
    one_number,
    reaches,
    same_rows,
    scored_rows,
)
from helpers._core.language import refusal
from helpers._core.signatures import short_signature
from helpers.metrics.histogram import Confusion, ScoreHistogram


@short_signature
def threshold_table(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> pd.DataFrame:
    """Count the four cells and compute the usual metrics at every threshold that matters.

    `y_true` holds the true labels, and `y_score` the model's score for the positive class. A row is
    predicted positive when `score >= threshold`. The table has one row per distinct score, in
    increasing order, then one at infinity, where nobody is positive. An undefined value is NaN.

    `pos_label` names the positive class, and may be left out only for 0/1 or boolean labels. With
    more than two classes, all the others count as negative. With `sample_weight`, each row counts
    for its weight, and a row of weight zero is left out. Scores in float32, such as xgboost's, give
    thresholds in float32, which compare with any number as the scores do.

    >>> table = threshold_table([0, 0, 1, 1], [0.2, 0.3, 0.5, 0.8])
    >>> table[["threshold", "tp", "fp", "fn", "tn", "accuracy", "precision"]]
       threshold  tp  fp  fn  tn  accuracy  precision
    0        0.2   2   2   0   0      0.50   0.500000
    1        0.3   2   1   0   1      0.75   0.666667
    2        0.5   2   0   0   2      1.00   1.000000
    3        0.8   1   0   1   2      0.75   1.000000
    4        inf   0   0   2   2      0.50        NaN
    """
    positive, scores = scored_rows(y_true, y_score, pos_label)
    if sample_weight is None:
        histogram = ScoreHistogram.of(positive, scores)
        distinct_scores = histogram.lower_edges[::-1]
        cells = histogram.cumulative.confusion(np.arange(histogram.n_bins, -1, -1))
        counts = {name: cell.astype(int) for name, cell in cells._asdict().items()}
    else:
        weights = finite_numbers(sample_weight, "sample_weight").astype(float)
        if isinstance(y_true, pd.Series):
            same_rows(y_true=y_true, sample_weight=sample_weight)
        else:
            same_rows(y_score=y_score, sample_weight=sample_weight)
        if weights.min() < 0 or weights.max() == 0:
            raise refusal("sample_weight must have no negative value, and not be all zero.")
        distinct_scores, cells = _weighted_cells(positive, scores, weights)
        counts = cells._asdict()

    thresholds = np.append(distinct_scores, np.inf).astype(scores.dtype)
    table = pd.DataFrame({"threshold": thresholds, **counts, **cell_metrics(*cells)}, copy=False)
    table.attrs["thresholds"] = len(table)  # for `_has_all_rows`
    return table


def _weighted_cells(
    positive: NDArray[np.bool_], scores: NDArray[np.floating], weights: NDArray[np.floating]
) -> tuple[NDArray[np.floating], Confusion]:
    """The distinct scores in increasing order, and the cells at each of them, then at infinity.

    A histogram counts rows, and has no weights. Here they are added up from the highest score down.
    """
    order = np.argsort(-scores)
    order = order[weights[order] > 0]
    positive, scores, weights = positive[order], scores[order], weights[order]
    last_of_its_score = np.append(scores[1:] != scores[:-1], True)

    def flagged_weight(in_class: NDArray[np.bool_]) -> NDArray[np.floating]:
        running_total = np.cumsum(weights * in_class)
        return np.append(running_total[last_of_its_score][::-1], 0)

    tp, fp = flagged_weight(positive), flagged_weight(~positive)
    return scores[last_of_its_score][::-1], Confusion(tp, fp, fn=tp[0] - tp, tn=fp[0] - fp)


def cell_metrics(tp: NDArray, fp: NDArray, fn: NDArray, tn: NDArray) -> dict[str, NDArray]:
    """The metrics that follow from the four cells, given as floats."""
    with np.errstate(invalid="ignore"):  # 0 / 0 gives the NaN that marks an undefined value
        recall, specificity = tp / (tp + fn), tn / (tn + fp)
        return {
            "accuracy": (tp + tn) / (tp + fp + fn + tn),
            "balanced_accuracy": (recall + specificity) / 2,
            "precision": tp / (tp + fp),
            "recall": recall,
            "specificity": specificity,
            "f1": 2 * tp / (2 * tp + fp + fn),
            "mcc": (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
        }


@short_signature
def row_at(table: pd.DataFrame, threshold: float) -> pd.Series:
    """The row of a threshold table that applies at any threshold, listed in it or not.

    `table` comes from `threshold_table`, and may have been sorted. If you have removed rows from
    it, you can only ask for a threshold that it still lists.

    >>> table = threshold_table([0, 0, 1, 1], [0.2, 0.3, 0.5, 0.8])
    >>> float(row_at(table, 0.4)["accuracy"])
    1.0
    """
    table = _in_order(table)
    threshold = one_number(threshold, "threshold")
    listed = table["threshold"].to_numpy()
    position = reaches(listed, threshold).argmax()
    if not _has_all_rows(table) and listed[position] != threshold:
        raise _lost_rows()
    row = table.iloc[position].copy()
    # A float32 score of 0.7 reaches 0.7, but not the float64 that the row would make of it.
    row["threshold"] = min(float(threshold), float(listed[position]))
    row.attrs = {}
    return row.rename(None)


def whole_table(table: pd.DataFrame) -> pd.DataFrame:
    """A threshold table back in its first order. One that lost rows is refused."""
    table = _in_order(table)
    if not _has_all_rows(table):
        raise _lost_rows()
    return table


def _in_order(table: pd.DataFrame) -> pd.DataFrame:
    """The table by increasing threshold."""
    has_columns(table, ["threshold"], "threshold_table")
    listed = table["threshold"].to_numpy()
    if _is_increasing(listed):
        return table
    order = listed.argsort()
    if not _is_increasing(listed[order]):
        raise refusal(
            "table has repeated or missing thresholds. Give one table from threshold_table, "
            "before rounding it or joining it to another."
        )
    return table.iloc[order]


def _is_increasing(values: NDArray) -> bool:
    return bool((values[:-1] < values[1:]).all())


def _has_all_rows(table: pd.DataFrame) -> bool:
    """Whether no row was removed from a table, which is given in order."""
    if "thresholds" in table.attrs:
        n_expected = table.attrs["thresholds"]
    elif pd.api.types.is_integer_dtype(table.index):
        # A table read back from a file has lost its count, but its row numbers still show the gaps.
        n_expected = table.index.max() + 1
    else:
        n_expected = len(table)
    starts_with_everybody = all(table[cell].iloc[0] == 0 for cell in ("fn", "tn") if cell in table)
    ends_with_nobody = table["threshold"].iloc[-1] == np.inf
    return bool(len(table) == n_expected and starts_with_everybody and ends_with_nobody)


def _lost_rows() -> ValueError:
    return refusal(
        "table has lost rows, as it does when it is filtered, so it no longer covers every "
        "threshold. Give the whole table from threshold_table."
    )
