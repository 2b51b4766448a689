"""How much a model relies on each feature: by xgboost's own counts, and by shuffling."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers._core.adapter import Adapter, BoundModel, containers
from helpers._core.adapter.boosters import is_made_of_trees, predicting_rounds, unwrap_xgboost
from helpers._core.checks import listing, one_column, same_rows, whole_number
from helpers._core.language import _, refusal, wrong_type
from helpers._core.parallel import in_threads, shielded_filters
from helpers._core.signatures import short_signature
from helpers.explaining.scorers import scorer_for

_XGBOOST_TYPES = ["weight", "gain", "cover", "total_gain", "total_cover"]


@short_signature
def xgboost_importances(model: Any) -> pd.DataFrame:
    """xgboost's five importances, one row per feature. An unused feature gets zeros.

    `weight` counts the splits on the feature. `gain` and `cover` are means per split, of the loss
    reduction and of the sum of hessians. `total_gain` and `total_cover` are their sums. After early
    stopping, only the trees that predict are counted. In a pipeline that keeps columns apart, a
    column gets the splits on all the columns made from it.
    """
    adapter = Adapter(model)
    if adapter.library != "xgboost":
        raise wrong_type(
            "Expected an xgboost classifier, not a {kind}.", kind=type(adapter.final).__name__
        )
    if not is_made_of_trees(adapter.final):
        raise wrong_type(
            "These importances count the splits of ordinary trees, and this booster has none. Use "
            "permutation_importances or explain."
        )
    booster = unwrap_xgboost(adapter.final).get_booster()[: predicting_rounds(adapter.final)]
    keys = booster.feature_names or [f"f{i}" for i in range(booster.num_features())]
    scores = {kind: booster.get_score(importance_type=kind) for kind in _XGBOOST_TYPES}
    table = pd.DataFrame(scores, index=keys, dtype=float).fillna(0).astype({"weight": int})
    if adapter.names and (origins := adapter.trace(len(adapter.names)).origins):
        table = _by_original_column(table, origins, adapter.names)
    return table.rename_axis("feature")


def _by_original_column(table: pd.DataFrame, origins: list[int], names: list[str]) -> pd.DataFrame:
    """Add up the importances of the features that a pipeline has made from the same column."""
    totals = table.groupby(origins).sum().reindex(range(len(names)), fill_value=0)
    if len(set(origins)) < len(origins):  # means cannot be added up
        means = totals[["total_gain", "total_cover"]].div(totals["weight"], axis=0)
        totals[["gain", "cover"]] = means.fillna(0)
    return totals.set_axis(names)


class _Shuffle(NamedTuple):
    """Some columns, and the new order of their cells."""

    columns: list[Hashable]
    order: NDArray[np.integer]


@short_signature
def permutation_importances(
    model: Any,
    X: Any,
    y: ArrayLike,
    *,
    groups: Mapping[str, Sequence[Hashable]] | None = None,
    scoring: str | Callable[..., float] = "accuracy",
    pos_label: Any = None,
    n_repeats: int = 5,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """How much the model's score drops when each column of X is shuffled.

    The table has one column per feature, and one row for each of the `n_repeats` shuffles.
    `plots.importance_boxes` draws it.

    `groups` maps a name to columns that are shuffled together, in the same order. Each other column
    is shuffled alone. `scoring` is any scikit-learn scorer, or its name. "precision", "recall",
    "f1", "jaccard" and "average_precision" are about one class, `pos_label`, which may be left out
    only for 0/1 or boolean labels.
    """
    adapter = Adapter(model)
    bound = BoundModel(adapter, X)
    table = bound.table
    labels = np.asarray(one_column(y, "y").infer_objects())
    same_rows(X=X if isinstance(X, pd.DataFrame | pd.Series) else table.index, y=y)
    if unknown := set(pd.unique(labels)) - set(adapter.classes or labels):
        raise refusal(
            "Unknown class {unknown} in y: the model knows {classes}.",
            unknown=listing(sorted(unknown, key=str)),
            classes=listing(adapter.classes),
        )
    n_repeats = whole_number(n_repeats, "n_repeats", 1)
    column_sets = _column_sets(list(table.columns), groups or {})
    scorer = scorer_for(adapter, scoring, pos_label)
    rng = np.random.default_rng(random_state)
    orders = [rng.permutation(len(table)) for repeat in range(n_repeats)]

    def score(shuffle: _Shuffle) -> float:
        positions = [table.columns.get_loc(column) for column in shuffle.columns]
        rows = containers.shuffled(bound.rows, positions, shuffle.order)
        return scorer(bound.model_input(rows), labels)

    unshuffled = _Shuffle(columns=[], order=np.arange(len(table)))
    shuffles = [_Shuffle(columns, order) for order in orders for columns in column_sets.values()]
    with shielded_filters():
        baseline, *scores = in_threads(score, [unshuffled, *shuffles], _("Shuffling"))
    if not isinstance(baseline, Real) or not np.isfinite(baseline):
        raise refusal(
            "scoring must give one number, and on these rows it gives {baseline!r}.",
            baseline=baseline,
        )
    drops = baseline - np.reshape(scores, (n_repeats, len(column_sets)))
    return pd.DataFrame(drops, columns=list(column_sets)).rename_axis("repeat")


def _column_sets(
    columns: list[Hashable], groups: Mapping[str, Sequence[Hashable]]
) -> dict[Hashable, list[Hashable]]:
    """What is shuffled together, by name: the groups, then each column that is in none of them."""
    column_sets: dict[Hashable, list[Hashable]] = {}
    for name, members in groups.items():
        if isinstance(members, str) or len(members) == 0:
            raise refusal("Group {name!r} must be a list of one or more columns.", name=name)
        if unknown := [member for member in members if member not in columns]:
            raise refusal(
                "Unknown column {unknown} in group {name!r}: X has {columns}.",
                unknown=listing(unknown),
                name=name,
                columns=listing(columns),
            )
        column_sets[name] = list(members)
    grouped = {member for members in column_sets.values() for member in members}
    singles = {column: [column] for column in columns if column not in grouped}
    if clash := [name for name in column_sets if name in singles]:
        raise refusal(
            "Group {clash} has the name of a column outside it: rename it.", clash=listing(clash)
        )
    return column_sets | singles
