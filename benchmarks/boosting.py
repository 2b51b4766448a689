"""`explain` on boosted trees, with a background, and for interactions, beside other libraries."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import shap
import xgboost
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from benchmarks.timing import print_table, timed
from helpers import explain, explain_interactions, load_flights

_N_EXPLAINED = 5000
_N_TRAINING = 15_000

# Gives the values of the positive class for some rows.
Routine = Callable[[pd.DataFrame], Any]


class _Table(NamedTuple):
    train: pd.DataFrame
    y: pd.Series
    rows: pd.DataFrame  # to explain


def _split(X: pd.DataFrame, y: pd.Series) -> _Table:
    # The libraries round their input to single precision at different points, so we do it first.
    X = X.astype("float32").astype(float)
    return _Table(X[:_N_TRAINING], y[:_N_TRAINING], X[_N_TRAINING:][:_N_EXPLAINED])


@cache
def _flights() -> _Table:
    """11 real features, with the two categories as numbers, which every library reads alike."""
    X, y = load_flights()
    X = X.drop(columns=["date", "dep_delay"]).sample(frac=1, random_state=0)
    codes = {name: X[name].cat.codes for name in ("carrier", "origin")}
    return _split(X.assign(**codes).fillna(0), y[X.index])


@cache
def _invented() -> _Table:
    """50 normal features, which all count."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(_N_TRAINING + _N_EXPLAINED, 50))).add_prefix("x")
    signal = X @ (1 / np.sqrt(1 + np.arange(50))) + X["x0"] * X["x1"]
    return _split(X, (signal + rng.logistic(size=len(X)) > 0).astype(int))


def _row(name: str, ours: Routine, peer: str, theirs: Routine, X: Any, n_rows: int) -> list[str]:
    """The peer gets the first `n_rows`, and its time is scaled up. Neither pays for loading."""
    ours(X)
    theirs(X[:1])
    our_time, values = timed(ours, X, repeats=3)
    their_time, expected = timed(theirs, X[:n_rows])
    ratio = their_time * len(X) / n_rows / our_time
    gap = np.abs(values[:n_rows] - np.asarray(expected)).max()
    return [name, f"{our_time:.2f} s", peer, f"{ratio:,.0f}", f"{gap:.0e}"]


def _rows(table: _Table) -> Iterator[list[str]]:
    from lightgbm import LGBMClassifier
    from woodelf.explainer import WoodelfExplainer

    train, y, X = table
    few = train[:100]

    def ours(model: Any, **options: Any) -> Routine:
        return lambda rows: explain(model, rows, target=1, **options).values

    def our_pairs(model: Any) -> Routine:
        return lambda rows: explain_interactions(model, rows, target=1).values

    def by_shap(model: Any, *background: pd.DataFrame) -> Routine:
        explainer = shap.TreeExplainer(model, *background)
        return lambda rows: explainer.shap_values(rows, check_additivity=False)

    def by_woodelf(model: Any, *background: pd.DataFrame) -> Routine:
        return lambda rows: WoodelfExplainer(model, *background).shap_values(rows, verbose=False)

    boosted = xgboost.XGBClassifier(n_estimators=300, max_depth=6).fit(train, y)

    def by_xgboost(rows: pd.DataFrame) -> Any:
        return boosted.get_booster().predict(xgboost.DMatrix(rows), pred_contribs=True)[:, :-1]

    def pairs_by_xgboost(rows: pd.DataFrame) -> Any:
        pairs = boosted.get_booster().predict(xgboost.DMatrix(rows), pred_interactions=True)
        return pairs[:, :-1, :-1]

    yield _row("xgboost", ours(boosted), "xgboost", by_xgboost, X, 1000)
    yield _row("xgboost", ours(boosted), "woodelf", by_woodelf(boosted), X, len(X))
    yield _row("xgboost, interactions", our_pairs(boosted), "xgboost", pairs_by_xgboost, X, 200)
    name = "xgboost, background of 100"
    yield _row(name, ours(boosted, background=few), "shap", by_shap(boosted, few), X, 200)
    name = f"xgboost, background of {len(train):,}"
    theirs = by_woodelf(boosted, train)
    yield _row(name, ours(boosted, background=train), "woodelf", theirs, X, len(X))

    light = LGBMClassifier(n_estimators=300, num_leaves=63, verbose=-1).fit(train, y)

    def by_lightgbm(rows: pd.DataFrame) -> Any:
        return np.asarray(light.booster_.predict(rows, pred_contrib=True))[:, :-1]

    yield _row("LightGBM", ours(light), "LightGBM", by_lightgbm, X, 500)

    binned = HistGradientBoostingClassifier(max_iter=200, early_stopping=False).fit(train, y)
    yield _row("HistGradientBoosting", ours(binned), "shap", by_shap(binned), X, 1000)

    forest = RandomForestClassifier(20, n_jobs=-1, random_state=0).fit(train, y)
    explainer = shap.TreeExplainer(forest)
    against_few = shap.TreeExplainer(forest, few)

    def pairs_by_shap(rows: pd.DataFrame) -> Any:
        return np.asarray(explainer.shap_interaction_values(rows))[..., 1]

    def with_background_by_shap(rows: pd.DataFrame) -> Any:
        return np.asarray(against_few.shap_values(rows, check_additivity=False))[..., 1]

    name = "Forest, interactions"
    yield _row(name, our_pairs(forest), "shap", pairs_by_shap, X, 3)
    name = "Forest, background of 100"
    yield _row(name, ours(forest, background=few), "shap", with_background_by_shap, X, 100)


def boosting() -> None:
    """5,000 rows of a real table and of a wider, invented one."""
    header = ["Work", "Our time", "Peer", "Times faster", "Largest gap"]
    print_table("Boosting, backgrounds and interactions: the flights", header, _rows(_flights()))
    print_table("The same on 50 invented features", header, _rows(_invented()))
