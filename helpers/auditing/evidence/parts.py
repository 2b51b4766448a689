"""Segments and periods, and those of them in which the model is clearly worse."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logit, ndtri

from helpers._core.language import refusal
from helpers.auditing.evidence.scores import Scores
from helpers.auditing.inputs.anonymous import LEAST_ROWS_SHOWN, anonymous_parts
from helpers.auditing.inputs.context import groups_among
from helpers.metrics.segments import segment_table

LEAST_ROWS = 10  # in each class, for a part to be judged
_LUCK = 0.005  # the chance that luck alone marks any of the parts, for each of the two rules
_LEAST_AUC_GAP = 0.1
_LEAST_LOG_ODDS = 0.5


@dataclass(frozen=True)
class Parts:
    """A column's `segment_table`, with three more columns.

    `judged` marks the parts that are large enough. `ranks_badly` marks a ROC AUC clearly under that
    of the others. `misjudged` marks a mean score clearly far from the rate, unlike in the others.
    """

    column: Any
    table: pd.DataFrame
    is_whole: bool  # whether every row is in a part of its own label, and that part was judged

    @property
    def weak(self) -> pd.DataFrame:
        return self.table[self.table["ranks_badly"] | self.table["misjudged"]]


def split(scores: Scores, columns: dict[Any, pd.Series], groups: pd.Series | None) -> list[Parts]:
    """Judge the parts of each column. The more there are, the clearer a weakness must be."""
    anonymous = {name: anonymous_parts(column) for name, column in columns.items()}
    tables = {name: _table(scores, own.parts, groups) for name, own in anonymous.items()}
    judged = {
        name: _smaller_class(t["positive_rate"], t) >= LEAST_ROWS for name, t in tables.items()
    }
    z = -ndtri(_LUCK / 2 / max(1, sum(own.sum() for own in judged.values())))
    probabilities = scores.are_probabilities and not scores.are_labels
    return [
        Parts(
            name,
            table.assign(
                judged=judged[name],
                ranks_badly=_ranks_badly(table[judged[name]], z).reindex(
                    table.index, fill_value=False
                ),
                misjudged=_misjudged(table, z) if probabilities else False,
            ),
            is_whole=bool(judged[name].all()) and not anonymous[name].has_pooled,
        )
        for name, table in tables.items()
    ]


def _table(scores: Scores, parts: pd.Series, groups: pd.Series | None) -> pd.DataFrame:
    """The `segment_table` of the parts that are large enough to be shown."""
    rows = parts.notna().to_numpy()
    if not rows.any():
        raise refusal("There are under {n} rows.", n=LEAST_ROWS_SHOWN)
    positive, by, among = scores.positive[rows], parts[rows], groups_among(groups, rows)
    table = segment_table(
        positive, scores.score[rows], by, threshold=scores.threshold, groups=among
    )
    if not scores.rule.follows_threshold:
        decided = segment_table(positive, scores.rule.flagged[rows], by, groups=among)
        table.update(decided.filter(regex="^(accuracy|precision|recall|specificity)"))
    return table


def _smaller_class(rate: pd.Series, table: pd.DataFrame) -> pd.Series:
    return (table["rows"] * np.minimum(rate, 1 - rate)).round()


def _lead(values: pd.Series, errors: pd.Series, weights: pd.Series) -> tuple[NDArray, NDArray]:
    """Each part's value minus the weighted mean of the others, and the standard error of that."""
    if len(values) < 2:
        return np.zeros(len(values)), np.ones(len(values))
    others = weights.to_numpy(dtype=float) * (1 - np.eye(len(values)))
    others /= others.sum(axis=1, keepdims=True)
    own, variances = values.to_numpy(), errors.to_numpy() ** 2
    return own - others @ own, np.sqrt(variances + others**2 @ variances)


def _ranks_badly(table: pd.DataFrame, z: float) -> pd.Series:
    errors = (table["roc_auc_high"] - table["roc_auc_low"]) / 3.92
    lead, error = _lead(table["roc_auc"], errors, _smaller_class(table["positive_rate"], table))
    return pd.Series(-lead > np.maximum(_LEAST_AUC_GAP, z * error), table.index)


def _misjudged(every: pd.DataFrame, z: float) -> pd.Series:
    # A part with no positive at all can be judged too, if the scores announce enough of them.
    sizes = np.maximum(*(_smaller_class(every[c], every) for c in ("positive_rate", "mean_score")))
    table = every[sizes >= LEAST_ROWS]
    edge = 0.5 / table["rows"]
    score, rate, low, high = (
        logit(table[name].clip(edge, 1 - edge))
        for name in ("mean_score", "positive_rate", "positive_rate_low", "positive_rate_high")
    )
    gap = rate - score
    errors = (rate - low).where(gap > 0, high - rate) / 1.96
    lead, error = _lead(gap, errors, sizes[sizes >= LEAST_ROWS])
    far = abs(gap) > np.maximum(_LEAST_LOG_ODDS, z * errors)
    unlike = np.sign(gap) * lead > np.maximum(_LEAST_LOG_ODDS, z * error)
    return (far & unlike).reindex(every.index, fill_value=False)
