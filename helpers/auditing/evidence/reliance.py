"""What the model relies on: by shuffling, and by SHAP."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.auditing.evidence import related
from helpers.auditing.evidence.attempts import Failed
from helpers.auditing.evidence.scores import Scores
from helpers.auditing.inputs.case import Case
from helpers.auditing.inputs.columns import MOST_COLUMNS, MOST_ROWS, per_class
from helpers.explaining.importances import permutation_importances
from helpers.explaining.reasons import reasons
from helpers.explaining.shapley import has_log_odds, own_units, plain_shap
from helpers.metrics.areas import areas
from helpers.metrics.resampling import Tally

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
    met, k = case.model, case.positive
    found = (
        [] if isinstance(associations, Failed) else related.clusters(associations, _GROUPED_FROM)
    )
    found = [[name for name in group if name in met.table] for group in found]
    groups = {
        " + ".join(map(str, g if len(g) < 4 else [*g[:2], "…"])): g for g in found if len(g) > 1
    }
    wide = met.table.shape[1] > MOST_COLUMNS
    rows = per_class(case.y, 500 if wide else MOST_ROWS)
    positive = case.y[rows].to_numpy() == k

    def auc(model: Any, X: Any, _y: Any) -> float:
        scores = np.asarray_chkfinite(model.predict_proba(X))[:, k]
        return areas(*Tally.of(positive, scores).so_far)["roc_auc"]

    drops = permutation_importances(
        met.adapter.model,
        met.as_given(met.table.loc[rows]),
        np.asarray(met.adapter.classes)[case.y[rows]],
        groups=groups,
        scoring=auc,
        n_repeats=2 if wide else 3 if len(rows) > _ROWS_FOR_FEW_SHUFFLES else 5,
    )
    return Shuffles(drops, list(groups.values()), len(rows))


def share_out(case: Case, scores: Scores, n_examples: int) -> Contributions:
    """SHAP values, on as many rows as the model's route makes cheap, and some rows' reasons."""
    assert case.model is not None
    met, X = case.model, case.model.table
    units = own_units(met)
    if units == "log-odds" and not has_log_odds(met):
        units = None
    most = _ESTIMATED_ROWS if X.shape[1] <= MOST_COLUMNS else _ESTIMATED_ROWS_IF_WIDE
    rows = X.sample(min(_EXACT_ROWS if units else most, len(X)), random_state=0)
    others = rows if units and met.adapter.library == "linear" else None
    if not units:
        others = X.sample(min(_BACKGROUND_ROWS, len(X)), random_state=1)
    found = plain_shap(
        met.adapter.model,
        met.as_given(rows),
        units=units or "probability",
        target=met.adapter.classes[case.positive],
        background=None if others is None else met.as_given(others),
    )
    values = pd.DataFrame(found.values, index=rows.index, columns=rows.columns)
    rows = case.as_written(rows)
    examples = _examples(case, scores, values, rows, n_examples)
    return Contributions(
        values, rows, found.units, None if others is None else len(others), examples
    )


def _examples(
    case: Case, scores: Scores, values: pd.DataFrame, rows: pd.DataFrame, n_examples: int
) -> list[Example]:
    """Some of the explained rows, each with the reasons for its decision."""
    places = case.y.index.get_indexer(rows.index)
    score, examples = scores.score[places], []
    for k in _telling_rows(score, scores.threshold, n_examples):
        flagged, place = bool(scores.rule.flagged[places[k]]), places[k]
        sign, cells = 1 if flagged else -1, rows.iloc[[k]].astype(object).to_numpy()[0]
        pushes = sign * values.to_numpy()[k]
        names = list(map(str, rows))
        found = reasons(
            SimpleNamespace(values=pushes, base_values=0, data=cells, feature_names=names)
        )
        told = found.assign(push=sign * found["push"])
        actual = scores.classes[case.y.iloc[place]]
        examples.append(Example(case.rows[place], float(score[k]), flagged, actual, told))
    return examples


def _telling_rows(score: NDArray[np.floating], threshold: float, n_rows: int) -> list[int]:
    """The positions of the highest score, the nearest to the threshold, the lowest, then others.

    The others are spread evenly over the ranks of the scores that are left, from high to low.
    """
    landmarks = [score.argmax(), abs(score - threshold).argmin(), score.argmin()]
    first = list(dict.fromkeys(map(int, landmarks)))[:n_rows]
    others = [int(k) for k in np.argsort(-score, kind="stable") if k not in first]
    n_more = min(n_rows - len(first), len(others))
    return first + [others[(2 * i + 1) * len(others) // (2 * n_more)] for i in range(n_more)]
