"""Whether the model beats another."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from helpers.auditing.evidence.rival_faults import EASY, Fault, find_fault
from helpers.auditing.evidence.rules import are_probabilities
from helpers.auditing.evidence.scores import LEAST_ROWS, Scores, measure
from helpers.auditing.inputs import reference
from helpers.auditing.inputs.case import Case, Rival
from helpers.auditing.inputs.context import groups_among
from helpers.metrics.areas import AREAS
from helpers.metrics.comparisons import compare_scores
from helpers.metrics.intervals import Interval

Metric = Literal["cost", "roc_auc", "balanced_accuracy"]


@dataclass(frozen=True)
class Comparison:
    """The model minus its rival, and the metric that decides between them."""

    name: str
    table: pd.DataFrame
    threshold: float | None  # the rival's, if the two can be compared at a threshold
    deciding: Metric
    rows: int  # on which the decisions are compared
    rival_is_excellent: bool
    loses_lately: bool  # whether the model is clearly worse on the latest quarter of the rows

    @property
    def gain(self) -> Interval:
        """The deciding difference, signed so that more is better."""
        return _gain(self.table, self.deciding)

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
    if (fault := find_fault(rival, theirs, ours, case.context)) is not None:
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

    deciding: Metric = "roc_auc"
    their_threshold: float | None = theirs.threshold
    if ours.are_labels or theirs.are_labels:  # labels give no ranking to compare
        table, deciding = table.drop(index=list(AREAS)), "balanced_accuracy"
    elif not same_scale and not ours.costs:
        table, their_threshold = table.loc[list(AREAS)], None
    if ours.costs:
        deciding = "cost"
    return Comparison(
        name=rival.name,
        table=table,
        threshold=their_threshold,
        deciding=deciding,
        rows=int(judged.sum()),
        rival_is_excellent=theirs.auc.value >= EASY,
        loses_lately=_loses_lately(case, theirs, ours, deciding),
    )


def _loses_lately(case: Case, theirs: Scores, ours: Scores, deciding: Metric) -> bool:
    if case.context.time is None:
        return False
    rows = reference.latest(case.context.time).to_numpy()
    if np.bincount(ours.positive[rows], minlength=2).min() < LEAST_ROWS:
        return False
    old, new = (own.score if deciding == "roc_auc" else own.rule.flagged for own in (theirs, ours))
    groups = groups_among(case.context.groups, rows)
    table = compare_scores(
        ours.positive[rows], old[rows], new[rows], groups=groups, costs=ours.costs
    )
    return _gain(table, deciding).high < 0


def _gain(table: pd.DataFrame, metric: Metric) -> Interval:
    difference = Interval.of(table, metric)
    return difference.negated() if metric == "cost" else difference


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
        decisions=None if rival.flagged is None else rival.flagged.astype(int),
        context=case.context,
    )
