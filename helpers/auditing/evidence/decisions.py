"""Whether the model beats another, and what its errors cost."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._core.checks import reaches
from helpers.auditing.evidence.scores import Scores, usual_threshold
from helpers.auditing.inputs.case import Context
from helpers.metrics.comparisons import compare_scores
from helpers.metrics.thresholds import threshold_table


@dataclass(frozen=True)
class Comparison:
    """The model minus its rival, and the metric that decides between them."""

    name: str
    table: pd.DataFrame
    threshold: float | None  # the rival's, if the two can be compared at a threshold
    deciding: Literal["cost", "roc_auc"]

    @property
    def gain(self) -> tuple[float, float, float]:
        """The deciding difference and its interval, signed so that more is better."""
        value, low, high = self.table.loc[self.deciding, ["value", "low", "high"]]
        return (-value, -high, -low) if self.deciding == "cost" else (value, low, high)


@dataclass(frozen=True)
class Saving:
    """What a threshold costs per row, and saves over the better rule without a model."""

    threshold: float
    rows: int
    cost: float
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Costs:
    """The savings at the audit's threshold, at the break-even one, and at a searched one."""

    prices: dict[str, float]
    break_even: float
    flag_nobody: float
    flag_all: float
    saving: Saving
    at_break_even: Saving | None
    # On one half of the rows: the audit's threshold, and the one searched on the other half.
    trial: tuple[Saving, Saving] | None


def compare(context: Context, scores: Scores, threshold: float | None) -> Comparison | None:
    """The paired differences. Of scores that are no probabilities, only the order counts."""
    if (rival := context.rival) is None:
        return None
    costs = scores.costs
    theirs = next(t for t in (threshold, rival.threshold, usual_threshold(costs)) if t is not None)
    table = compare_scores(
        scores.positive,
        rival.score,
        scores.score,
        threshold=(theirs, scores.threshold),
        groups=context.groups,
        costs=costs,
    )
    if scores.are_probabilities and rival.score.min() >= 0 and rival.score.max() <= 1:
        return Comparison(rival.name, table, theirs, "cost" if costs else "roc_auc")
    return Comparison(rival.name, table.loc[["roc_auc", "average_precision"]], None, "roc_auc")


def price(context: Context, scores: Scores) -> Costs | None:
    """The costs of the errors, if their prices are known."""
    if (costs := scores.costs) is None:
        return None
    rate, even = scores.positive.mean(), usual_threshold(costs)
    nobody, everybody = costs["fn"] * rate, costs["fp"] * (1 - rate)

    def saving(threshold: float, rows: NDArray[np.bool_]) -> Saving:
        flagged = reaches(scores.score[rows], threshold)
        groups = None if context.groups is None else context.groups[rows]
        found = compare_scores(
            scores.positive[rows],
            np.full(len(flagged), everybody < nobody),
            flagged,
            groups=groups if groups is not None and groups.nunique() > 1 else None,
            costs=costs,
        ).loc["cost"]
        gain = -found["value"], -found["high"], -found["low"]
        return Saving(float(threshold), len(flagged), found["second"], *gain)

    every, first, trial = np.ones(len(scores.score), dtype=bool), _first_half(context, scores), None
    if all(np.bincount(scores.positive[half], minlength=2).min() >= 10 for half in (first, ~first)):
        table = threshold_table(scores.positive[first], scores.score[first])
        best = table["threshold"][(costs["fp"] * table["fp"] + costs["fn"] * table["fn"]).idxmin()]
        trial = saving(scores.threshold, ~first), saving(best, ~first)
    differs = scores.are_probabilities and scores.threshold != even
    at_even = saving(even, every) if differs else None
    return Costs(costs, even, nobody, everybody, saving(scores.threshold, every), at_even, trial)


def _first_half(context: Context, scores: Scores) -> NDArray[np.bool_]:
    """The earlier rows, or else half of the groups, or else half of the rows."""
    if context.time is not None:
        return (context.time < context.time.quantile(0.5)).to_numpy()
    n = len(scores.score)
    units = np.arange(n) if context.groups is None else pd.factorize(context.groups)[0]
    return np.random.default_rng(0).permutation(units.max() + 1)[units] % 2 == 0
