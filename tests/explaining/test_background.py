"""`explain` with and without a background: who needs one, and how exact the values are."""

import itertools
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from helpers import explain
from helpers.explaining.shapley import any_model, patterns, routes

catboost = pytest.importorskip("catboost")
lightgbm = pytest.importorskip("lightgbm")

QUIET_CAT = {"verbose": 0, "allow_writing_files": False, "thread_count": 1}


def invented(n_features, n_classes=2, n_rows=600):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, n_features))).add_prefix("x")
    risk = X @ (2 / np.arange(1, n_features + 1)) + X["x0"] * X["x1"] + rng.normal(size=n_rows)
    return X, np.digitize(risk, [0] if n_classes == 2 else [-1, 1])


def by_definition(output, row, background):
    """The values of one row, given as a table, from the worth of every coalition."""
    d, n = row.shape[1], len(background)
    coalitions = list(itertools.product([False, True], repeat=d))
    known = np.repeat(coalitions, n, axis=0)
    pool = pd.concat([row, background])
    others = np.tile(np.arange(1, n + 1), 2**d)
    mixed = {c: pool[c].array[np.where(known[:, j], 0, others)] for j, c in enumerate(row)}
    worths = output(pd.DataFrame(mixed)).reshape(2**d, n, -1).mean(axis=1)
    worth = dict(zip(coalitions, worths, strict=True))
    values = np.zeros((d, worths.shape[1]))
    for before, j in itertools.product(coalitions, range(d)):
        if not before[j]:
            after = (*before[:j], True, *before[j + 1 :])
            values[j] += (worth[after] - worth[before]) / (d * math.comb(d - 1, sum(before)))
    return values


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (make_pipeline(StandardScaler(), LogisticRegression()), {}),
        (LogisticRegression(), {"units": "log-odds"}),
        (make_pipeline(PCA(2), RandomForestClassifier(3)), {}),
        (CalibratedClassifierCV(RandomForestClassifier(3), cv=2), {}),
        (
            VotingClassifier([("a", DecisionTreeClassifier()), ("b", GaussianNB())], voting="soft"),
            {},
        ),
        (XGBClassifier(n_estimators=3), {"units": "probability"}),
        (XGBClassifier(n_estimators=3, booster="gblinear"), {}),
        (GradientBoostingClassifier(n_estimators=3, loss="exponential"), {}),
        (lightgbm.LGBMClassifier(n_estimators=3, linear_trees=True, verbose=-1, n_jobs=1), {}),
        (lightgbm.LGBMClassifier(n_estimators=3, linear_tree=True, verbose=-1, n_jobs=1), {}),
    ],
)
def test_what_is_no_sum_of_trees_needs_a_background_and_is_then_exact(model, options):
    X, y = invented(3)
    model.fit(X, y)
    with pytest.raises(ValueError, match="background=X_train"):
        explain(model, X[:10], **options)
    found = explain(model, X[:2], background=X[50:80], target=1, **options)
    output = model.decision_function if found.units == "log-odds" else model.predict_proba
    expected = by_definition(output, X[:1], X[50:80])[:, -1]
    np.testing.assert_allclose(found.values[0], expected, atol=1e-6)
    assert found.error.tolist() == [[0, 0, 0]] * 2


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: model,
        lambda model: GridSearchCV(make_pipeline(StandardScaler(), model), {}, cv=2),
        lambda model: FixedThresholdClassifier(model, threshold=0.3),
    ],
)
@pytest.mark.parametrize(
    "make",
    [
        lambda: GradientBoostingClassifier(n_estimators=4),
        lambda: HistGradientBoostingClassifier(max_iter=4),
        lambda: XGBClassifier(n_estimators=4),
        lambda: lightgbm.LGBMClassifier(n_estimators=4, verbose=-1, n_jobs=1),
    ],
)
def test_boosting_without_a_background_is_in_log_odds(make, wrap):
    X, y = invented(3)
    model = wrap(make()).fit(X, y)
    alone, among = (explain(model, rows, target=1) for rows in (X[:1], X[:50]))
    assert alone.units == "log-odds"
    np.testing.assert_allclose(alone.values[0], among.values[0], atol=1e-12)
    total = among.base_values + among.values.sum(axis=1)
    np.testing.assert_allclose(expit(total), model.predict_proba(X[:50])[:, 1], atol=1e-6)
    assert not among.error.any()


@pytest.mark.slow
def test_a_forest_gives_a_row_the_same_exact_values_in_any_company():
    X, y = invented(11)
    forest = RandomForestClassifier(5, random_state=0).fit(X, y)
    expected = by_definition(forest.predict_proba, X[:1], X[500:])
    for rows in (X[:1], X[:200]):
        found = explain(forest, rows, background=X[500:])
        np.testing.assert_allclose(found.values[0], expected, rtol=0, atol=1e-12)
        assert not found.error.any()


@pytest.mark.slow
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    ("last", "units", "encode"),
    [
        (RandomForestClassifier(3, random_state=0), "probability", True),
        (ExtraTreesClassifier(3, random_state=0, class_weight="balanced"), "probability", True),
        (DecisionTreeClassifier(min_impurity_decrease=1), "probability", True),  # a single leaf
        (GradientBoostingClassifier(n_estimators=4), "log-odds", True),
        (HistGradientBoostingClassifier(max_iter=4), "log-odds", False),
    ],
)
def test_leaf_by_leaf_equals_the_definition(last, units, encode, n_classes, monkeypatch):
    X, y = invented(4, n_classes)
    X = X.assign(x1=pd.qcut(X["x1"], 12, labels=list("lbcdafghijke")), x2=X["x2"].round())
    if not isinstance(last, GradientBoostingClassifier):
        X.loc[::3, "x0"] = np.nan
    parts = (OneHotEncoder(sparse_output=False), ["x1"]), ("passthrough", ["x0", "x2"])
    model = (make_pipeline(make_column_transformer(*parts), last) if encode else last).fit(X, y)
    monkeypatch.setattr(routes, "_WORTH_A_KERNEL", 0)
    monkeypatch.setattr(routes, "interventional_shap", None)
    monkeypatch.setattr(patterns, "_ROWS_AT_ONCE", 4)
    found = explain(model, X[:6], background=X[3:60], units=units)
    output = model.decision_function if units == "log-odds" else model.predict_proba
    expected = np.array([by_definition(output, X[i : i + 1], X[3:60]) for i in range(6)])
    np.testing.assert_allclose(found.values[..., -expected.shape[-1] :], expected, atol=1e-12)


@pytest.mark.parametrize("n_background", [1, 100, 600])
@pytest.mark.parametrize(
    "model", [GaussianNB(), catboost.CatBoostClassifier(iterations=5, **QUIET_CAT)]
)
def test_an_estimate_is_the_same_in_any_company_and_adds_up(model, n_background):
    X, y = invented(16, n_classes=3)
    model.fit(X, y)
    background = X[-n_background:]
    alone, among = (explain(model, rows, background=background) for rows in (X[4:5], X[:6]))
    np.testing.assert_allclose(alone.values[0], among.values[4], rtol=0, atol=1e-12)
    np.testing.assert_allclose(alone.error[0], among.error[4], rtol=0, atol=1e-12)
    assert among.error.max() > 0
    np.testing.assert_allclose(among.base_values[0], model.predict_proba(background).mean(axis=0))
    total = among.base_values + among.values.sum(axis=1)
    np.testing.assert_allclose(total, model.predict_proba(X[:6]), atol=1e-12)
    np.testing.assert_allclose(among.values.sum(axis=2), 0, atol=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize(("n_features", "n_background"), [(10, 40), (8, 200), (7, 400), (4, 5000)])
def test_the_error_is_the_size_of_the_real_one(n_features, n_background, monkeypatch):
    """One draw serves every row, so each row gets a background in an order of its own."""
    X, y = invented(n_features, n_rows=6000)
    model = GaussianNB().fit(X, y)
    misses = []
    for i in range(25):
        row, background = X[i : i + 1], X.sample(n_background, random_state=i)
        found = explain(model, row, background=background, target=1)
        with monkeypatch.context() as patch:
            patch.setattr(any_model, "_MOST_FOR_EXACT", 10**6)
            exact = explain(model, row, background=background, target=1)
        misses.append((found.values - exact.values) / found.error)
    assert 0.7 < np.sqrt(np.mean(np.square(misses))) < 1.4


def test_errors_are_sliced_and_stored_with_their_values():
    X, y = invented(12, n_classes=3)
    names = np.array(["low", "mid", "high"])[y]
    found = explain(GaussianNB().fit(X, names), X[:3], background=X[:20])
    found = pickle.loads(pickle.dumps(found))
    assert found[:, "x2", "low"].error.tolist() == found.error[:, 2, 1].tolist()
    assert found[:, :, "mid"][1].error.tolist() == found.error[1, :, 2].tolist()
    assert found[[2, 0]].error.tolist() == found.error[[2, 0]].tolist()
    assert found[0, 1, 2].error == found.error[0, 1, 2]
    assert found[:, "x2", "low"].values.tolist() == found.values[:, 2, 1].tolist()
    exact = explain(DecisionTreeClassifier().fit(X, names), X[:3])
    assert exact[1, :, "low"].error.tolist() == [0] * 12
