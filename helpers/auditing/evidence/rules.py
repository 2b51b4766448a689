"""The rule that turns scores into decisions: which threshold, and why that one."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._core.checks import reaches
from helpers._core.language import refusal
from helpers._core.numbers import threshold_text
from helpers.auditing.inputs.case import Case
from helpers.auditing.inputs.context import groups_among
from helpers.metrics.comparisons import compare_scores
from helpers.metrics.intervals import Interval
from helpers.metrics.thresholds import threshold_table

Costs = dict[str, float]
Rows = NDArray[np.bool_]

_LEAST_ROWS = 10  # of each class, in each half, to search for a threshold


@dataclass(frozen=True)
class Rule:
    """A threshold, where it comes from, and the rows that are flagged.

    The origin is the user ("given"), the model's tuning ("own"), 0.5 or the way in which the model
    breaks ties there ("usual"), the costs ("break_even" or "searched"), or the number of positives
    ("count"). A searched threshold may be judged only outside the rows that it was `searched_on`.
    """

    threshold: float
    origin: Literal["given", "own", "usual", "break_even", "searched", "count"]
    flagged: Rows
    follows_threshold: bool = True  # a model's `predict` need not follow its own probabilities
    searched_on: Rows | None = None


def break_even(costs: Costs) -> float:
    """The probability from which flagging a row pays."""
    return costs["fp"] / (costs["fp"] + costs["fn"])


def are_probabilities(score: NDArray[np.floating]) -> bool:
    """Whether every score is between 0 and 1."""
    return bool(score.min() >= 0 and score.max() <= 1)


def choose_rule(case: Case, given: float | None, costs: Costs | None, calibrated: bool) -> Rule:
    """The threshold given, or else the model's own, or the best for the costs, or a usual one."""
    score = case.scores[:, case.positive]
    if given is not None:
        _check_scale(score, given)
        return Rule(given, "given", reaches(score, given))
    if case.threshold is not None:
        return Rule(case.threshold, "own", reaches(score, case.threshold))
    if costs is not None:
        return _for_costs(case, costs, calibrated)
    if case.decisions is not None:
        return _as_predicted(score, case.decisions == case.positive)
    if len(case.classes) > 2:
        return _as_predicted(score, case.scores.argmax(axis=1) == case.positive)
    if are_probabilities(score):
        return Rule(0.5, "usual", reaches(score, 0.5))
    levels, ties = np.unique(score, return_counts=True)
    n_flagged = ties[::-1].cumsum()[::-1]
    nearest = float(levels[np.abs(n_flagged - (case.y == case.positive).sum()).argmin()])
    return Rule(nearest, "count", reaches(score, nearest))


def _check_scale(score: NDArray[np.floating], threshold: float) -> None:
    """Refuse a threshold that was clearly meant for scores on another scale."""
    if are_probabilities(score):
        if not 0 <= threshold <= 1:
            raise refusal(
                "The scores run from 0 to 1, and so must threshold, not {threshold}.",
                threshold=threshold,
            )
        return
    if 0 < threshold < 1 and (score.min() >= 1 or (score.min() >= 0 and score.max() > 10)):
        raise refusal(
            "The scores run from {low} to {high}, so the threshold {threshold} seems to be on "
            "another scale. Give it on the scale of the scores. If it already is, divide both by "
            "100.",
            low=threshold_text(score.min()),
            high=threshold_text(score.max()),
            threshold=threshold_text(threshold),
        )


def _as_predicted(score: NDArray[np.floating], flagged: Rows) -> Rule:
    """The model's own decisions, with a threshold that gives them if there is one."""
    usual = 0.5 if are_probabilities(score) else 0.0
    # scikit-learn gives a tie to the first class, so its threshold may be the next score up.
    next_up = float(score.min(where=flagged, initial=np.nextafter(score.max(), np.inf)))
    for threshold in (usual, next_up):
        if (reaches(score, threshold) == flagged).all():
            return Rule(threshold, "usual", flagged)
    return Rule(usual, "usual", flagged, follows_threshold=False)


def _for_costs(case: Case, costs: Costs, calibrated: bool) -> Rule:
    """The break-even point suits probabilities. Other scores need a search."""
    score, positive = case.scores[:, case.positive], case.y.to_numpy() == case.positive
    even = Rule(break_even(costs), "break_even", reaches(score, break_even(costs)))
    if calibrated:
        return even
    searched = search(case, costs)
    if not are_probabilities(score):
        if searched is None:
            raise refusal(
                "The scores are not probabilities, so their threshold must be searched for, which "
                "needs {n} rows of each class in each half of the rows. Give {option.threshold}.",
                n=_LEAST_ROWS,
            )
        return searched
    if searched is None or searched.searched_on is None or len(np.unique(searched.flagged)) < 2:
        return even
    rest = ~searched.searched_on
    gain = saving(positive, even.flagged, searched.flagged, rest, case.context.groups, costs)[1]
    return searched if gain.low > 0 else even


def search(case: Case, costs: Costs) -> Rule | None:
    """The cheapest threshold on one half of the rows, or None if the halves are too small."""
    score, positive = case.scores[:, case.positive], case.y.to_numpy() == case.positive
    half = _half(case, positive)
    if half is None:
        return None
    table = threshold_table(positive[half], score[half])
    best = table["threshold"][(costs["fp"] * table["fp"] + costs["fn"] * table["fn"]).idxmin()]
    if np.isinf(best):  # flagging nobody is cheapest
        best = np.nextafter(score.max(), np.inf)
    elif best == table["threshold"].iloc[0]:  # flagging all is
        best = score.min()
    return Rule(float(best), "searched", reaches(score, best), searched_on=half)


def _half(case: Case, positive: Rows) -> Rows | None:
    """The earlier rows, or else half of the groups, or else half of the rows."""
    time, groups = case.context.time, case.context.groups
    if time is not None:
        half = (time < time.quantile(0.5)).to_numpy()
    else:
        units = np.arange(len(positive)) if groups is None else pd.factorize(groups)[0]
        half = np.random.default_rng(0).permutation(units.max() + 1)[units] % 2 == 0
    smallest = min(np.bincount(positive[rows], minlength=2).min() for rows in (half, ~half))
    return half if smallest >= _LEAST_ROWS else None


def saving(
    positive: Rows, old: Rows, new: Rows, rows: Rows, groups: pd.Series | None, costs: Costs
) -> tuple[float, Interval]:
    """On some rows, what the `new` flags cost per row, and what they save over the `old` ones."""
    table = compare_scores(
        positive[rows], old[rows], new[rows], groups=groups_among(groups, rows), costs=costs
    )
    return float(table.loc["cost", "second"]), Interval.of(table, "cost").negated()
