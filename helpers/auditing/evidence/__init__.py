"""The numbers behind an audit, as plain data, for the findings and the page alike."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers._core.language import _
from helpers.auditing.evidence.attempts import Failed, attempt
from helpers.auditing.evidence.costs import Costs, price
from helpers.auditing.evidence.features import Features, study
from helpers.auditing.evidence.parts import Parts, split
from helpers.auditing.evidence.reliance import Contributions, Shuffles, share_out, shuffle
from helpers.auditing.evidence.rival import BrokenRival, Comparison, compare
from helpers.auditing.evidence.scores import Scores, measure
from helpers.auditing.inputs.case import Case, Drift, without_warnings
from helpers.auditing.inputs.columns import Twins
from helpers.auditing.inputs.left_out import LeftOut
from helpers.metrics.bands import curve_band


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What the findings rest on. It holds no model, and computes nothing when read."""

    kind: str
    target: object
    model_name: str
    positive_is_guessed: bool
    scores: Scores
    features: Features | None
    identifiers: list[object]
    twins: Twins | None
    has_training_rows: bool
    split: str
    left_out: list[LeftOut]
    drifts: list[Drift]
    rival_name: str | None
    comparison: Comparison | BrokenRival | Failed | None
    costs: Costs | Failed | None
    segments: list[Parts] | Failed
    periods: list[Parts] | Failed
    notes: list[str]
    cautions: list[str]


@dataclass(frozen=True)
class Exhibits:
    """What only the page shows, and takes longest."""

    bands: dict[str, pd.DataFrame] | Failed
    shuffles: Shuffles | Failed | None
    contributions: Contributions | Failed | None


@without_warnings()
def gather(case: Case, threshold: float | None, costs: dict[str, float] | None = None) -> Evidence:
    """Measure the scores, and study the columns."""
    scores, features, context = measure(case, threshold, costs), study(case), case.context
    times = {} if context.time is None else {context.time.name: context.time}
    return Evidence(
        kind=case.kind,
        target=case.y.name,
        model_name="" if case.model is None else type(case.model.adapter.model).__name__,
        positive_is_guessed=case.positive_is_guessed,
        scores=scores,
        features=features,
        identifiers=case.identifiers,
        twins=case.twins,
        has_training_rows=case.train is not None,
        split=case.split,
        left_out=case.left_out,
        drifts=case.drifts,
        rival_name=None if context.rival is None else context.rival.name,
        comparison=attempt(compare, case, scores, threshold),
        costs=attempt(price, case, scores),
        segments=attempt(split, scores, context.by, context.groups),
        periods=attempt(split, scores, times, context.groups),
        notes=[*case.notes, *scores.notes, *(features.notes if features else [])],
        cautions=[*case.cautions, *scores.cautions],
    )


@without_warnings()
def prepare_exhibits(
    case: Case,
    evidence: Evidence,
    step: Callable[[str], object],
    explain: bool = True,
    n_examples: int = 0,
) -> Exhibits:
    """The bands of the curves, and the explanations of a model if there is one."""
    data = evidence.scores.positive, evidence.scores.score
    step(_("Measuring the curves"))
    options: dict[str, Any] = {"groups": case.context.groups, "n_resamples": 400}
    bands = attempt(lambda: {name: curve_band(*data, name, **options) for name in ("roc", "pr")})
    if evidence.features is None or not explain:
        return Exhibits(bands, None, None)
    step(_("Shuffling the columns"))
    shuffles = attempt(shuffle, case, evidence.features.associations)
    step(_("Computing SHAP values"))
    return Exhibits(bands, shuffles, attempt(share_out, case, evidence.scores, n_examples))
