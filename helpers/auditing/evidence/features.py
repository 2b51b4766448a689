"""What the columns show, and what the model does with them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from helpers._core.adapter import BoundModel, containers
from helpers._core.language import _
from helpers.auditing.evidence import related
from helpers.auditing.evidence.attempts import Failed, attempt
from helpers.auditing.evidence.damage import Damage, find_damage
from helpers.auditing.evidence.leaks import Leak, find_leaks
from helpers.auditing.evidence.shifts import measure_shifts
from helpers.auditing.inputs.case import Case
from helpers.auditing.inputs.columns import MOST_ROWS, free_text, per_class


@dataclass(frozen=True, kw_only=True)
class Features:
    """The study of a case's columns."""

    counts: list[int]  # of each class, among the rows studied
    sentences: list[Any]  # columns of free text
    leaks: list[Leak] | Failed
    unused: list[Any]  # by the user's model
    damage: list[Damage] | Failed
    shifts: pd.DataFrame | Failed | None
    associations: pd.DataFrame | Failed
    train_auc: float | Failed | None
    notes: list[str]


def study(case: Case) -> Features | None:
    """Look at the columns, if the case has any."""
    if case.model is None or case.studied is None:
        return None
    bound, (X, y) = case.model, case.studied
    leaks = attempt(find_leaks, X, y, case.positive)
    unused: list[Any] = []
    damage: list[Damage] | Failed = []
    if case.kind == "model":
        used = bound.table.columns[bound.adapter.used(bound.table.shape[1])]
        suspects = [] if isinstance(leaks, Failed) else [leak.column for leak in leaks]
        idle = [c for c in {*suspects, *case.identifiers} if attempt(_ignores, bound, c) is True]
        unused = [name for name in X if name not in used or name in idle]
        inputs = [name for name in used if name not in [*case.identifiers, *case.context.names]]
        train = None if case.train is None else case.train[0][inputs]
        damage = attempt(
            find_damage, bound.table[inputs], train, bound.adapter.categories(bound.table)
        )
    sentences = free_text(X)
    compared = [
        name for name in bound.table if name not in {*case.identifiers, *sentences, *unused}
    ]
    shifts = None
    if case.train is not None and case.split != "random":
        shifting = [name for name in compared if name not in case.context.names]
        sides = (case.as_written(rows[shifting]) for rows in (bound.table, case.train[0]))
        shifts = attempt(measure_shifts, *sides, case.context.groups)
    sampled = _("Leaks and related columns were sought on {count:,} sampled rows.", count=MOST_ROWS)
    return Features(
        counts=np.bincount(y, minlength=len(case.classes)).tolist(),
        sentences=sentences,
        leaks=leaks,
        unused=unused,
        damage=damage,
        shifts=shifts,
        associations=attempt(
            related.associations,
            X[compared]
            if case.kind == "model"
            else X.drop(columns=[*case.identifiers, *sentences]),
        ),
        train_auc=attempt(_train_auc, case),
        notes=[sampled] if len(X) > MOST_ROWS else [],
    )


def _ignores(bound: BoundModel, name: Any) -> bool:
    """Whether shuffling a column that varies leaves every score as it was."""
    rng, j = np.random.default_rng(0), bound.table.columns.get_loc(name)
    places = rng.permutation(len(bound.table))[: 10 * MOST_ROWS]
    rows, order = containers.take(bound.rows, places), rng.permutation(len(places))
    before, after = bound.scores(rows), bound.scores(containers.shuffled(rows, [j], order))
    cells = bound.table[name].iloc[places]
    varies = not cells.equals(cells.iloc[order].set_axis(cells.index))
    return varies and np.allclose(before, after, rtol=0, atol=1e-12)


def _train_auc(case: Case) -> float | None:
    if case.train is None or case.model is None:
        return None
    X, y = case.train
    rows = per_class(y, 4 * MOST_ROWS)
    positive = y[rows] == case.positive
    if not positive.any():
        return None
    bound = case.model
    training = X if bound.training is None else bound.aligned(bound.training, "train")
    scores = bound.scores(containers.take(training, y.index.get_indexer(rows)))
    return roc_auc_score(positive, scores[:, case.positive])
