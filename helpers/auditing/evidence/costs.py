"""What the model's errors cost, and what it saves over using no model."""

from dataclasses import dataclass

import numpy as np

from helpers._core.checks import reaches
from helpers.auditing.evidence import rules
from helpers.auditing.evidence.scores import Scores
from helpers.auditing.inputs.case import Case
from helpers.metrics.intervals import Interval


@dataclass(frozen=True)
class Saving:
    """What a threshold costs per row, and its `gain` over the better rule without a model."""

    threshold: float
    rows: int
    cost: float
    gain: Interval


@dataclass(frozen=True)
class Costs:
    """The savings at the audit's threshold, at the break-even one, and at a searched one.

    If the audit's threshold was searched for, all but `trial` are on the rows outside the search.
    """

    prices: dict[str, float]
    break_even: float
    flag_nobody: float
    flag_all: float
    saving: Saving
    at_break_even: Saving | None
    # On one half of the rows: the audit's threshold, and the one searched on the other half.
    trial: tuple[Saving, Saving] | None


def price(case: Case, scores: Scores) -> Costs | None:
    """The costs of the errors, if their prices are known."""
    if (costs := scores.costs) is None:
        return None
    judged, even = scores.judged, rules.break_even(costs)
    rate = scores.positive[judged].mean()
    nobody, everybody = costs["fn"] * rate, costs["fp"] * (1 - rate)
    without_a_model = np.full(len(judged), everybody < nobody)

    def saving(threshold: float, rows: rules.Rows) -> Saving:
        flagged, groups = reaches(scores.score, threshold), case.context.groups
        cost, gain = rules.saving(scores.positive, without_a_model, flagged, rows, groups, costs)
        return Saving(float(threshold), int(rows.sum()), cost, gain)

    trial = at_even = None
    searched = rules.search(case, costs)
    if searched is not None and searched.searched_on is not None:
        rest = ~searched.searched_on
        trial = saving(scores.threshold, rest), saving(searched.threshold, rest)
    if scores.are_probabilities and scores.threshold != even:
        at_even = saving(even, judged)
    return Costs(costs, even, nobody, everybody, saving(scores.threshold, judged), at_even, trial)
