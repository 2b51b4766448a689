"""Whether the model beats another, and whether that other's scores can be believed."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from helpers.auditing.evidence.rules import are_probabilities
from helpers.auditing.evidence.scores import Scores, measure
from helpers.auditing.inputs.case import Case, Rival
from helpers.auditing.inputs.context import groups_among
from helpers.metrics.areas import AREAS
from helpers.metrics.comparisons import compare_scores
from helpers.metrics.intervals import Interval, wilson_interval

Fault = Literal["constant", "copy", "truth", "confidence", "inverted", "chance", "filled"]

_EASY = 0.95  # a ROC AUC which shows that near-perfect scores are within reach


@dataclass(frozen=True)
class Comparison:
    """The model minus its rival, and the metric that decides between them."""

    name: str
    table: pd.DataFrame
    threshold: float | None  # the rival's, if the two can be compared at a threshold
    deciding: Literal["cost", "roc_auc", "balanced_accuracy"]
    rows: int  # on which the decisions are compared
    rival_is_excellent: bool

    @property
    def gain(self) -> Interval:
        """The deciding difference, signed so that more is better."""
        difference = Interval.of(self.table, self.deciding)
        return difference.negated() if self.deciding == "cost" else difference

    @property
    def depends_on_costs(self) -> bool:
        """Whether the model that wins in balanced accuracy clearly makes more errors in all."""
        if self.deciding != "balanced_accuracy":
            return False
        accuracy = Interval.of(self.table, "accuracy")
        return accuracy.high < 0 < self.gain.value or self.gain.value < 0 < accuracy.low


@dataclass(frozen=True)
class BrokenRival:
    """A model to beat whose scores cannot be those of a model in use."""

    name: str
    fault: Fault
    auc: float


def compare(case: Case, ours: Scores, threshold: float | None) -> Comparison | BrokenRival | None:
    """The paired differences from the model to beat, unless its scores are broken."""
    if (rival := case.context.rival) is None:
        return None
    same_scale = ours.are_probabilities and are_probabilities(rival.score)
    is_labels = np.isin(rival.score, (0, 1)).all()
    given = 0.5 if is_labels else threshold if same_scale else None
    theirs = measure(_as_case(rival, case), given, ours.costs)
    if (fault := _fault(rival, theirs, ours)) is not None:
        return BrokenRival(rival.name, fault, theirs.auc.value)

    groups, judged = case.context.groups, ours.judged & theirs.judged
    thresholds = theirs.threshold, ours.threshold
    table = compare_scores(
        ours.positive,
        theirs.score,
        ours.score,
        threshold=thresholds,
        groups=groups,
        costs=ours.costs,
    )
    if not (judged.all() and ours.rule.follows_threshold and theirs.rule.follows_threshold):
        flags = theirs.rule.flagged[judged], ours.rule.flagged[judged]
        decided = compare_scores(
            ours.positive[judged], *flags, groups=groups_among(groups, judged), costs=ours.costs
        ).drop(index=list(AREAS))
        table.loc[decided.index] = decided

    facts = int(judged.sum()), theirs.auc.value >= _EASY
    if ours.are_labels or theirs.are_labels:  # labels give no ranking to compare
        decisions = table.drop(index=list(AREAS))
        if ours.costs:
            return Comparison(rival.name, decisions, theirs.threshold, "cost", *facts)
        return Comparison(rival.name, decisions, theirs.threshold, "balanced_accuracy", *facts)
    if ours.costs:
        return Comparison(rival.name, table, theirs.threshold, "cost", *facts)
    if same_scale:
        return Comparison(rival.name, table, theirs.threshold, "roc_auc", *facts)
    return Comparison(rival.name, table.loc[list(AREAS)], None, "roc_auc", *facts)


def _as_case(rival: Rival, case: Case) -> Case:
    """The rival on the same rows, for the positive class against the rest."""
    return Case(
        kind="scores",
        classes=[0, 1],
        positive=1,
        y=(case.y == case.positive).astype(int),
        rows=case.rows,
        scores=np.column_stack([1 - rival.score, rival.score]),
        notes=[],
        cautions=[],
        n_labels=max(case.n_labels, len(case.classes)) if rival.is_column else 0,
        threshold=rival.threshold,
        decisions=rival.flagged.astype(int)
        if rival.flagged is not None and len(case.classes) == 2
        else None,
        context=case.context,
    )


def _fault(rival: Rival, theirs: Scores, ours: Scores) -> Fault | None:
    if theirs.score.min() == theirs.score.max():
        return "constant"
    if rival.is_column and _is_copy(theirs, ours):
        return "copy"
    if not theirs.has_enough:
        return None
    if theirs.are_near_perfect and ours.auc.value < _EASY:
        return "truth"
    if theirs.are_confidences:
        return "confidence"
    if theirs.are_inverted:
        return "inverted"
    if theirs.auc.value < 0.55 and theirs.auc.low < 0.51 < ours.auc.low and _flags_enough(theirs):
        return "chance"
    return "filled" if rival.is_column and _has_filled_gaps(theirs) else None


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
    if scores.are_labels or lowest.mean() < 0.02:
        return False
    above = ~lowest & (scores.score <= np.quantile(scores.score[~lowest], 0.25))
    at_least = wilson_interval(scores.positive[lowest].sum(), lowest.sum())[0]
    at_most = wilson_interval(scores.positive[above].sum(), above.sum())[1]
    return bool(at_least > at_most)
