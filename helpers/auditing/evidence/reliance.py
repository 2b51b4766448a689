"""What the model relies on: by shuffling, and by SHAP."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._core.adapter import BoundModel, containers
from helpers.auditing.evidence import related
from helpers.auditing.evidence.attempts import Failed
from helpers.auditing.evidence.scores import Scores
from helpers.auditing.inputs.case import Case
from helpers.auditing.inputs.columns import MOST_COLUMNS, MOST_ROWS, per_class
from helpers.explaining.importances import permutation_importances
from helpers.explaining.reasons import reasons
from helpers.explaining.shapley import NeedsBackground, ShapValues, is_linear, shap_arrays
from helpers.metrics.areas import roc_auc

_GROUPED_FROM = 0.7
_ROWS_FOR_FEW_SHUFFLES = 3000  # the luck of a shuffle falls with rows times repeats
_EXACT_ROWS = 2000
_ESTIMATED_ROWS, _ESTIMATED_ROWS_IF_WIDE, _BACKGROUND_ROWS = 100, 10, 50


@dataclass(frozen=True)
class Shuffles:
    """The fall in ROC AUC at each shuffle."""

    drops: pd.DataFrame
    groups: list[list[Any]]
    n_rows: int


@dataclass(frozen=True)
class Example:
    """One decision, with the `reasons` for it."""

    row: int  # its position in the user's table
    score: float
    flagged: bool
    actual: str
    reasons: pd.DataFrame


@dataclass(frozen=True)
class Contributions:
    """The positive class's SHAP values, and the sampled rows that they explain."""

    values: pd.DataFrame
    rows: pd.DataFrame
    units: str
    n_background: int | None
    examples: list[Example]


def shuffle(case: Case, associations: pd.DataFrame | Failed) -> Shuffles:
    """Permutation importance, with related columns shuffled together."""
    assert case.model is not None
    bound, k = case.model, case.positive
    found = (
        [] if isinstance(associations, Failed) else related.clusters(associations, _GROUPED_FROM)
    )
    found = [[name for name in group if name in bound.table] for group in found]
    groups = {
        " + ".join(map(str, g if len(g) < 4 else [*g[:2], "…"])): g for g in found if len(g) > 1
    }
    wide = bound.table.shape[1] > MOST_COLUMNS
    rows = per_class(case.y, 500 if wide else MOST_ROWS)
    positive = case.y[rows].to_numpy() == k

    def auc(_model: Any, X: Any, _y: Any) -> float:
        scores = np.asarray_chkfinite(bound.adapter.scores(X))[:, k]
        return roc_auc(positive, scores)

    own_names = dict(zip(bound.table, bound.rows.columns, strict=True))  # these may have two levels
    drops = permutation_importances(
        bound.adapter.model,
        _given(bound, case.y.index.get_indexer(rows)),
        np.asarray(bound.adapter.classes)[case.y[rows]],
        groups={name: [own_names[column] for column in group] for name, group in groups.items()},
        scoring=auc,
        n_repeats=2 if wide else 3 if len(rows) > _ROWS_FOR_FEW_SHUFFLES else 5,
    )
    shown = {own: name for name, own in own_names.items()}
    drops = drops.set_axis([shown.get(own, own) for own in drops], axis="columns")
    return Shuffles(drops, list(groups.values()), len(rows))


def share_out(case: Case, scores: Scores, n_examples: int = 3) -> Contributions:
    """SHAP values, on as many rows as the model's route makes cheap, and some rows' reasons."""
    assert case.model is not None
    bound, X = case.model, case.model.table

    def explained(places: NDArray[np.intp], others: Any, units: str | None) -> ShapValues:
        target = bound.adapter.classes[case.positive]
        background = None if others is None else _given(bound, others)
        return shap_arrays(bound.adapter.model, _given(bound, places), target, background, units)

    places = _sampled(len(X), _EXACT_ROWS, seed=0)
    others = places if is_linear(bound) else None
    try:
        found = explained(places, others, None if others is None else "log-odds")
    except NeedsBackground:
        most = _ESTIMATED_ROWS if X.shape[1] <= MOST_COLUMNS else _ESTIMATED_ROWS_IF_WIDE
        places, others = _sampled(len(X), most, seed=0), _sampled(len(X), _BACKGROUND_ROWS, seed=1)
        found = explained(places, others, None)
    rows = case.as_written(X.iloc[places])
    examples = [
        _example(case, scores, found, k, places[k], rows)
        for k in _telling_rows(scores.score[places], scores.threshold, n_examples)
    ]
    values = pd.DataFrame(found.values, index=rows.index, columns=rows.columns)
    n_background = None if others is None else len(others)
    return Contributions(values, rows, found.units, n_background, examples)


def _given(bound: BoundModel, places: NDArray[np.intp]) -> Any:
    """The held-out rows at these positions, as the user gave them."""
    return bound.as_given(containers.take(bound.rows, places))


def _sampled(n_rows: int, most: int, seed: int) -> NDArray[np.intp]:
    return pd.Series(range(n_rows)).sample(min(most, n_rows), random_state=seed).to_numpy()


def _example(
    case: Case, scores: Scores, found: ShapValues, k: int, place: int, rows: pd.DataFrame
) -> Example:
    """The reasons for the decision on the k-th explained row, at `place` among the held-out."""
    score = scores.score[place]
    flagged = bool(scores.rule.flagged[place])
    sign = 1 if flagged else -1
    towards_decision = SimpleNamespace(
        values=sign * found.values[k],
        error=found.error[k],
        base_values=found.base_values[k],
        data=rows.iloc[[k]].astype(object).to_numpy()[0],
        feature_names=list(map(str, rows)),
    )
    pushes = reasons(towards_decision)
    actual = scores.classes[case.y.iloc[place]]
    signed = pushes.assign(push=sign * pushes["push"])
    return Example(case.rows[place], float(score), flagged, actual, signed)


def _telling_rows(score: NDArray[np.floating], threshold: float, n_rows: int) -> list[int]:
    """The positions of the highest score, the nearest to the threshold, the lowest, then others.

    The others are spread evenly over the ranks of the scores that are left, from high to low.
    """
    landmarks = [score.argmax(), abs(score - threshold).argmin(), score.argmin()]
    first = list(dict.fromkeys(map(int, landmarks)))[:n_rows]
    others = [int(k) for k in np.argsort(-score, kind="stable") if k not in first]
    n_more = min(n_rows - len(first), len(others))
    return first + [others[(2 * i + 1) * len(others) // (2 * n_more)] for i in range(n_more)]
