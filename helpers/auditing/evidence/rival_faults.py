"""Whether the scores of the model to beat can be believed."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from helpers.auditing.evidence.scores import LEAST_ROWS, Scores
from helpers.auditing.inputs.anonymous import anonymous_parts
from helpers.auditing.inputs.case import Context, Rival
from helpers.metrics.areas import roc_auc
from helpers.metrics.comparisons import compare_scores
from helpers.metrics.intervals import Interval, metric_intervals, wilson_interval

Fault = Literal[
    "constant", "copy", "truth", "confidence", "inverted", "chance", "filled", "odd_rows", "in_part"
]

EASY = 0.95  # a ROC AUC which shows that near-perfect scores are within reach


def find_fault(rival: Rival, theirs: Scores, ours: Scores, context: Context) -> Fault | None:
    """What is wrong with the rival's scores, if anything."""
    if theirs.score.min() == theirs.score.max():
        return "constant"
    if rival.is_column and _is_copy(theirs, ours):
        return "copy"
    if not theirs.has_enough:
        return None
    if theirs.are_near_perfect and ours.auc.value < EASY:
        return "truth"
    if theirs.are_confidences:
        return "confidence"
    if theirs.are_inverted:
        return "inverted"
    if theirs.auc.value < 0.55 and theirs.auc.low < 0.51 < ours.auc.low and _flags_enough(theirs):
        return "chance"
    if _is_inverted_in_a_part(theirs, context):
        return "in_part"
    if not rival.is_column or theirs.are_labels:
        return None
    if _has_filled_gaps(theirs):
        return "filled"
    return "odd_rows" if _loses_on_odd_rows_only(theirs, ours) else None


def _flags_enough(scores: Scores) -> bool:
    """A good rule that flags few rows has a ROC AUC near 0.5 too, but its flags are often right."""
    if not scores.are_labels:
        return True
    return bool(scores.intervals.loc["precision", "low"] <= scores.positive.mean())


def _is_copy(theirs: Scores, ours: Scores) -> bool:
    """Whether the rival's column holds the model's own scores, or its own decisions."""
    if not theirs.are_labels:
        return bool(np.allclose(theirs.score, ours.score, rtol=0, atol=1e-6))
    flagged = theirs.score == 1
    if ours.score[flagged].min() > ours.score[~flagged].max():
        return True
    # Scores that were rounded when saved can tie across the model's threshold.
    tie = ours.score == ours.score[flagged].min()
    return bool(ours.score[flagged].min() == ours.score[~flagged].max() and tie.mean() < 0.05)


def _has_filled_gaps(scores: Scores) -> bool:
    """Whether many rows have the lowest score, and yet more positives than the rows above them.

    That happens when missing scores are replaced by 0 or by -1.
    """
    lowest = scores.score == scores.score.min()
    if lowest.mean() < 0.02:
        return False
    above = ~lowest & (scores.score <= np.quantile(scores.score[~lowest], 0.25))
    at_least = wilson_interval(scores.positive[lowest].sum(), lowest.sum())[0]
    at_most = wilson_interval(scores.positive[above].sum(), above.sum())[1]
    return bool(at_least > at_most)


def _is_inverted_in_a_part(scores: Scores, context: Context) -> bool:
    """Whether the scores are clearly the wrong way round in one segment or period."""
    columns = [*context.by.values(), *([] if context.time is None else [context.time])]
    for column in columns:
        parts = anonymous_parts(column).parts
        for rows in parts.groupby(parts, observed=True).indices.values():
            positive, score = scores.positive[rows], scores.score[rows]
            if not _has_both_classes(positive) or roc_auc(positive, score) > 0.4:
                continue
            if Interval.of(metric_intervals(positive, score), "roc_auc").high < 0.45:
                return True
    return False


def _loses_on_odd_rows_only(theirs: Scores, ours: Scores) -> bool:
    """Whether the rival loses because of scores that look filled in, or on another scale.

    A model in use may well give a default score to some rows. That is held against it only when
    the comparison hinges on those rows.
    """
    usual = ~_odd_scores(theirs.score)
    positive = ours.positive[usual]
    if usual.all() or not _has_both_classes(positive):
        return False
    lead = ours.auc.value - theirs.auc.value
    elsewhere = compare_scores(positive, theirs.score[usual], ours.score[usual])
    lead_elsewhere = Interval.of(elsewhere, "roc_auc")
    is_unclear = lead_elsewhere.low <= 0 and lead_elsewhere.value < lead / 2
    return lead > 0 and (is_unclear or lead_elsewhere.value < lead / 5)


def _odd_scores(score: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Scores that are far outside 0 to 1 where most are inside, and one that is far too common."""
    odd = np.zeros(len(score), dtype=bool)
    inside = (score >= 0) & (score <= 1)
    if inside.mean() >= 0.5:
        odd |= ~inside
    values, counts = np.unique(score, return_counts=True)
    second, first = np.sort(counts)[-2:]
    if first >= 10 * second and len(values) > 20:
        odd |= score == values[counts.argmax()]
    return odd


def _has_both_classes(positive: NDArray[np.bool_]) -> bool:
    return bool(np.bincount(positive, minlength=2).min() >= LEAST_ROWS)
