"""What the scores and the labels show. Curves are for the positive class against the rest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._core.language import _, ngettext
from helpers._core.numbers import threshold_text, value_text
from helpers.auditing.evidence.calibration import Calibration, judge_calibration, standard_error
from helpers.auditing.evidence.rules import Rule, are_probabilities, choose_rule
from helpers.auditing.inputs.case import Case
from helpers.metrics.areas import AREAS
from helpers.metrics.intervals import Interval, metric_intervals, wilson_interval

LEAST_ROWS = 10  # in the positive class and outside it, for an interval to be leant on
_MOST_LEVELS = 4_000  # of the scores, for drawing curves


@dataclass(frozen=True, kw_only=True)
class Scores:
    """A case at a threshold."""

    classes: list[str]  # the same in every language
    names: list[str]  # of those classes, for the reader
    class_names: tuple[str, str]  # the rest, and the positive class
    label: int  # the positive class's place in `names`
    positive: NDArray[np.bool_]
    score: NDArray[np.floating]
    coarse_score: NDArray[np.floating]  # for drawing curves
    are_probabilities: bool
    are_labels: bool
    n_labels: int  # in the user's table, if they gave one score for it
    rule: Rule
    costs: dict[str, float] | None
    grouped: bool  # whether the intervals resample groups
    group_column: object
    has_own_decisions: bool  # whether there is a model's `predict` to follow
    matrix: NDArray[np.int64]  # actual by predicted
    recalls: NDArray[np.floating]  # of each class, with their intervals
    lead: tuple[float, float]  # accuracy minus the majority baseline's, and its 95% margin
    intervals: pd.DataFrame
    calibration: Calibration | None
    notes: list[str]
    cautions: list[str]

    @property
    def binary(self) -> bool:
        return len(self.names) == 2

    @property
    def counts(self) -> NDArray[np.int64]:
        return self.matrix.sum(axis=1)

    @property
    def threshold(self) -> float:
        return self.rule.threshold

    @property
    def judged(self) -> NDArray[np.bool_]:
        """The rows on which a cost may be measured: all but those that chose the threshold."""
        searched_on = self.rule.searched_on
        return np.ones(len(self.score), dtype=bool) if searched_on is None else ~searched_on

    @property
    def auc(self) -> Interval:
        return Interval.of(self.intervals, "roc_auc")

    @property
    def has_enough(self) -> bool:
        """Whether there are enough positive rows, and other rows, to lean on an interval."""
        return bool(np.bincount(self.positive, minlength=2).min() >= LEAST_ROWS)

    @property
    def are_inverted(self) -> bool:
        return self.auc.value < 0.45 and self.auc.high < 0.5

    @property
    def are_near_perfect(self) -> bool:
        return self.auc.value >= 0.99

    @property
    def are_miscalibrated(self) -> bool:
        return self.calibration is not None and self.calibration.is_off

    @property
    def are_confidences(self) -> bool:
        """Whether they look like max(p, 1 - p).

        Such scores start at an even guess, overstate, and hold as many positives when low.
        """
        if not self.n_labels or not self.are_miscalibrated:
            return False
        score, rate, even = self.score, self.positive.mean(), 1 / self.n_labels
        low_end = self.positive[score <= np.quantile(score, 0.25)]
        return bool(
            even - 0.005 <= score.min() < 0.75 < score.max()
            and score.mean() > rate
            and wilson_interval(low_end.sum(), len(low_end))[1] >= min(rate, even)
        )


def measure(case: Case, threshold: float | None, costs: dict[str, float] | None) -> Scores:
    """Judge the scores at the threshold given, or else at the one that `choose_rule` gives."""
    y, k, names = case.y.to_numpy(), len(case.classes), list(map(value_text, case.classes))
    positive, score, name = y == case.positive, case.scores[:, case.positive], names[case.positive]
    groups = case.context.groups
    are_labels = bool(score.min() < score.max() and np.isin(score, (0, 1)).all())
    calibration = judge_calibration(positive, score, groups) if are_probabilities(score) else None
    calibrated = are_labels or (calibration is not None and not calibration.is_off)
    rule = choose_rule(case, threshold, costs, calibrated)
    if k == 2:
        predicted = np.where(rule.flagged, case.positive, 1 - case.positive)
    else:
        predicted = case.scores.argmax(axis=1) if case.decisions is None else case.decisions
    matrix = np.bincount(y * k + predicted, minlength=k * k).reshape(k, k)
    cautions = _about(rule) + [
        _("No held-out row is of the class {name!r}, so nothing is known about it.", name=names[j])
        for j in np.flatnonzero(matrix.sum(axis=1) == 0)
    ]
    gains = (predicted == y).astype(float) - (y == matrix.sum(axis=1).argmax())
    coarse, notes = _coarsened(positive, score, rule.flagged)
    intervals = metric_intervals(
        positive, score, threshold=rule.threshold, groups=groups, costs=costs
    )
    if not rule.follows_threshold:
        decided = metric_intervals(positive, rule.flagged, groups=groups).drop(index=list(AREAS))
        intervals.loc[decided.index] = decided
    return Scores(
        classes=list(map(str, case.classes)),
        names=names,
        class_names=(names[1 - case.positive] if k == 2 else _("not {name}", name=name), name),
        label=case.positive,
        positive=positive,
        score=score,
        coarse_score=coarse,
        are_probabilities=calibration is not None,
        are_labels=are_labels,
        n_labels=case.n_labels,
        rule=rule,
        costs=costs,
        grouped=groups is not None,
        group_column=case.context.group_column,
        has_own_decisions=case.decisions is not None,
        matrix=matrix,
        recalls=_recalls(y, predicted, matrix, groups),
        lead=(float(gains.mean()), 1.96 * standard_error(gains, groups)),
        intervals=intervals,
        calibration=calibration,
        notes=notes,
        cautions=cautions,
    )


def _about(rule: Rule) -> list[str]:
    """Where the threshold comes from, unless that goes without saying."""
    threshold = threshold_text(rule.threshold)
    if not rule.follows_threshold:
        return [
            _(
                "The model's decisions do not follow a threshold on its scores. The errors counted "
                "here are those of its decisions, and the curves are those of its scores."
            )
        ]
    if rule.origin == "own" or (rule.origin == "usual" and rule.threshold != 0.5):
        return [_("The threshold is the model's own, {threshold}.", threshold=threshold)]
    if rule.origin == "break_even":
        return [
            _(
                "The threshold is the break-even point of your costs, {threshold}.",
                threshold=threshold,
            )
        ]
    if rule.searched_on is not None:
        return [
            _(
                "The scores are not calibrated probabilities, so the threshold, {threshold}, is "
                "the cheapest on {searched:,} of the rows. Costs are measured on the other "
                "{rest:,}.",
                threshold=threshold,
                searched=rule.searched_on.sum(),
                rest=(~rule.searched_on).sum(),
            )
        ]
    if rule.origin == "count":
        return [
            ngettext(
                "The scores are not between 0 and 1, so the threshold is {threshold}. It flags {n} "
                "row, the nearest possible to the number of positives.",
                "The scores are not between 0 and 1, so the threshold is {threshold}. It flags "
                "{n:,} rows, the nearest possible to the number of positives.",
                int(rule.flagged.sum()),
                threshold=threshold,
            )
        ]
    return []


def _coarsened(
    positive: NDArray[np.bool_], score: NDArray[np.floating], flagged: NDArray[np.bool_]
) -> tuple[NDArray[np.floating], list[str]]:
    """The scores, rounded down to a few thousand of their values, with the same rows flagged."""
    if len(np.unique(score)) <= _MOST_LEVELS:
        return score, []
    shares = np.linspace(0, 1, _MOST_LEVELS // 2)
    classes = [np.sort(score[rows]) for rows in (positive, ~positive) if rows.any()]
    parts = [own[(shares * (len(own) - 1)).astype(int)] for own in classes]
    levels = np.unique(np.hstack([*parts, score.min(where=flagged, initial=score.max())]))
    note = _("Curves use every row, with scores rounded to {count:,} levels.", count=len(levels))
    return levels[levels.searchsorted(score, side="right") - 1], [note]


def _recalls(y: NDArray, predicted: NDArray, matrix: NDArray, groups: pd.Series | None) -> NDArray:
    """Each class's recall, with the ends of its interval."""
    found, rows = np.diag(matrix), matrix.sum(axis=1)
    if groups is None:
        shares = np.divide(found, rows, out=np.full(len(rows), np.nan), where=rows > 0)
        return np.column_stack([shares, *wilson_interval(found, rows)])
    tables = (metric_intervals(y == k, predicted == k, groups=groups) for k in range(len(rows)))
    return np.array(
        [table.loc["recall", ["value", "low", "high"]] for table in tables], dtype=float
    )
