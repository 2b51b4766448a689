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


def threshold_table(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
) -> pd.DataFrame:
    """Count the four cells and compute the usual metrics at every threshold that matters.

    A row is predicted positive when `score >= threshold`. The table has one row per distinct
    score, in increasing order, then one at infinity, where nobody is positive. An undefined value
    is NaN. `pos_label` may be left out only for 0/1 or boolean labels; with more than two classes,
    all the others count as negative. A row of weight zero is left out. Scores in float32, such as
    xgboost's, give thresholds in float32, which compare with any number as the scores do.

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
    weights = None
    if sample_weight is not None:
        weights = finite_numbers(sample_weight, "sample_weight").astype(float)
        paired = {"y_true": y_true} if isinstance(y_true, pd.Series) else {"y_score": y_score}
        same_rows(**paired, sample_weight=sample_weight)
        if weights.min() < 0 or weights.max() == 0:
            raise refusal("sample_weight must have no negative value, and not be all zero.")

    order = np.argsort(-scores)
    if weights is not None:
        order = order[weights[order] > 0]
    positive, scores = positive[order], scores[order]
    last = np.append(scores[1:] != scores[:-1], True)  # the last row of each distinct score
    weight = 1.0 if weights is None else weights[order]
    tp, fp = (np.cumsum(rows * weight)[last] for rows in (positive, ~positive))
    tp, fp = np.append(tp[::-1], 0), np.append(fp[::-1], 0)
    cells = {"tp": tp, "fp": fp, "fn": tp[0] - tp, "tn": fp[0] - fp}
    counts = cells if weights is not None else {k: v.astype(int) for k, v in cells.items()}
    thresholds = np.append(scores[last][::-1], np.inf).astype(scores.dtype)
    columns = {"threshold": thresholds, **counts, **cell_metrics(**cells)}
    table = pd.DataFrame(columns, copy=False)
    table.attrs["thresholds"] = len(table)  # how `_in_order` can tell that rows were removed
    return table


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


def row_at(table: pd.DataFrame, threshold: float) -> pd.Series:
    """The row of a threshold table that applies at any threshold, listed in it or not.

    The table may have been sorted. Once rows are removed, it answers only for those that it lists.

    >>> table = threshold_table([0, 0, 1, 1], [0.2, 0.3, 0.5, 0.8])
    >>> float(row_at(table, 0.4)["accuracy"])
    1.0
    """
    table, whole = _in_order(table)
    threshold = one_number(threshold, "threshold")
    listed = table["threshold"].to_numpy()
    position = reaches(listed, threshold).argmax()
    if not whole and listed[position] != threshold:
        whole_table(table)  # which refuses it
    row = table.iloc[position].copy()
    # A float32 score of 0.7 reaches 0.7, but not the float64 that the row would make of it.
    row["threshold"] = min(float(threshold), float(listed[position]))
    row.attrs = {}
    return row.rename(None)


def whole_table(table: pd.DataFrame) -> pd.DataFrame:
    """A threshold table back in its first order. One that lost rows is refused."""
    table, whole = _in_order(table)
    if not whole:
        raise refusal(
            "table has lost rows, as it does when it is filtered, so it no longer covers every "
            "threshold. Give the whole table from threshold_table."
        )
    return table


def _in_order(table: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """The table by increasing threshold, and whether it still has all its rows."""
    has_columns(table, ["threshold"], "threshold_table")
    listed = table["threshold"].to_numpy()
    if not (listed[:-1] < listed[1:]).all():
        order = listed.argsort()
        table, listed = table.iloc[order], listed[order]
        if not (listed[:-1] < listed[1:]).all():
            raise refusal(
                "table has repeated or missing thresholds. Give one table from threshold_table, "
                "before rounding it or joining it to another."
            )
    # A table read back from a file has lost its count, but its row numbers still show the gaps.
    numbered = pd.api.types.is_integer_dtype(table.index)
    expected = table.attrs.get("thresholds", table.index.max() + 1 if numbered else len(table))
    starts_with_everybody = all(table[cell].iloc[0] == 0 for cell in ("fn", "tn") if cell in table)
    return table, len(table) == expected and starts_with_everybody and listed[-1] == np.inf
