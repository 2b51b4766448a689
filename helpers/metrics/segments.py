"""A good average can hide a bad part: the metrics of each segment of the rows."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.checks import same_rows, scored_rows
from helpers._core.dtypes import numpy_backed
from helpers._core.language import _, refusal
from helpers._core.numbers import threshold_text, value_text
from helpers._core.parallel import in_threads
from helpers.metrics.intervals import Measure, group_numbers, intervals_of

_METRICS = ["positive_rate", "roc_auc", "accuracy", "precision", "recall", "specificity"]
_MOST_SEGMENTS = 100
_MOST_NUMBERS = 24  # such as the hours of a day: more are put in bands
_MOST_PERIODS = 14  # such as the weeks of a quarter
_N_BANDS = 5


def segment_table(
    y_true: ArrayLike,
    y_score: ArrayLike,
    by: ArrayLike,
    *,
    threshold: float = 0.5,
    pos_label: Any = None,
    groups: ArrayLike | None = None,
) -> pd.DataFrame:
    """One row per value of `by`: its `rows`, `mean_score`, `positive_rate` and metrics.

    The metrics are roc_auc, accuracy, precision, recall and specificity. Each of them, and the
    rate, has its 95% interval from `metric_intervals` beside it, as in `recall_low` and
    `recall_high`. One that a segment's rows cannot give is NaN.

    Numbers with over 24 values are cut into five bands of about equal size. Dates go by day, week,
    month, quarter or year: the shortest that gives at most 14 rows. To keep each value apart, pass
    `by.astype(str)`. Blanks make a segment, and so do all values past the 100 commonest.

    >>> table = segment_table([0, 1, 0, 1], [0.2, 0.9, 0.8, 0.3], ["a", "a", "b", "b"])
    >>> table["roc_auc"].to_dict()
    {'a': 1.0, 'b': 0.0}
    """
    positive, scores = scored_rows(y_true, y_score, pos_label)
    if np.ndim(by) != 1:
        raise refusal("by must hold one value per row, such as one column of a table.")
    same_rows(y_true=y_true, by=by)
    column, units = _as_series(by), group_numbers(groups, y_true)
    segments = in_bands(column)

    def measured(rows: NDArray[np.integer]) -> dict[str, Any]:
        inside = None if units is None else pd.factorize(units[rows])[0]
        several = inside if inside is not None and inside.any() else None
        measure = Measure(positive[rows], scores[rows], threshold, None)
        found = intervals_of(measure, _METRICS, several, 400, 0)
        facts = {"rows": len(rows), "mean_score": scores[rows].mean(dtype=float)}
        for name in _METRICS:
            facts[name], facts[f"{name}_low"], facts[f"{name}_high"], _method = found[name]
        return facts

    members = np.split(segments.codes.argsort(kind="stable"), np.bincount(segments.codes).cumsum())
    found = in_threads(measured, members[:-1], _("Segments"), parallel=False)
    return pd.DataFrame(list(found), index=segments.categories.rename(column.name))


def in_bands(column: pd.Series, most: int = _MOST_SEGMENTS) -> pd.Categorical:
    """The segment of each value, with the segments in their natural order."""
    column = _as_series(column).reset_index(drop=True).infer_objects()
    if pd.api.types.infer_dtype(column) == "date":
        column = pd.to_datetime(column)
    if column.dtype.kind == "M":
        segments = _periods(column.dt.tz_localize(None))
    elif column.dtype.kind in "iufm" and column.nunique() > min(most, _MOST_NUMBERS):
        segments = _bands(column / pd.Timedelta(days=1) if column.dtype.kind == "m" else column)
    else:
        segments = pd.Categorical(column).remove_unused_categories()
    if len(segments.categories) > most:
        common = segments.value_counts().nlargest(most).index
        kept = segments.set_categories([name for name in segments.categories if name in common])
        segments = _named(kept, kept.isna() & ~segments.isna(), _("(others)"))
    return _named(segments, segments.isna(), _("(blank)"))


def _as_series(values: Any) -> pd.Series:
    """NumPy's types, except that pandas' whole numbers stay whole beside a blank."""
    column = numpy_backed(values)
    was_whole = isinstance(values, pd.Series | pd.arrays.IntegerArray) and values.dtype.kind in "iu"
    return column.astype("Int64") if was_whole and column.dtype.kind == "f" else column


def _named(segments: pd.Categorical, rows: Any, name: str) -> pd.Categorical:
    if rows.any():
        segments = segments.add_categories([name] * (name not in segments.categories))
        segments[rows] = name
    return segments


def _periods(dates: pd.Series) -> pd.Categorical:
    for length in "DWMQY":
        if (periods := dates.dt.to_period(length)).nunique() <= _MOST_PERIODS:
            break
    names = {
        "W": lambda week: _("week of {day}", day=week.start_time.date()),
        "Q": lambda period: _("{year}Q{quarter}", year=period.year, quarter=period.quarter),
    }
    return pd.Categorical(periods).rename_categories(names.get(length, str))


def _bands(numbers: pd.Series) -> pd.Categorical:
    """Bands that never part equal values, each named by its lowest and highest value."""
    band = _N_BANDS * (numbers.astype(float).rank(method="min") - 1) // numbers.count()
    spans = numbers.groupby(band).agg(["min", "max"]).to_numpy(dtype=float)
    texts = np.vectorize(threshold_text)(spans)
    if len(set(texts.flat)) < len(set(spans.flat)):  # three digits do not tell them apart
        texts = np.vectorize(value_text)(spans)
    names = [
        low if low == high else _("{low} to {high}", low=low, high=high) for low, high in texts
    ]
    return pd.Categorical(band).rename_categories(list(map(str, names)))
