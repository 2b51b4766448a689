"""Our reading of a model's trees is used only once it gives the model's own output."""

import inspect
import itertools
import subprocess
import sys
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier
from xgboost import DMatrix, XGBClassifier

from helpers import explain, explain_interactions
from helpers.explaining.shapley import proof, routes
from helpers.explaining.shapley.readers import scikit_learn


def customers():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(600, 3)), columns=["fee", "age", "calls"])
    return X, (3 * X["fee"] + X["age"] + rng.logistic(size=600) > 0).astype(int)


@pytest.mark.skipif(
    "categorical_features" not in inspect.signature(DecisionTreeClassifier).parameters,
    reason="Trees split on categories from scikit-learn 1.10.",
)
@pytest.mark.parametrize("labels", [np.arange(12) * 10, np.array(list("lbcdafghijke"))])
@pytest.mark.parametrize(
    ("kind", "options", "n_classes"),
    [
        (DecisionTreeClassifier, {}, 2),
        (RandomForestClassifier, {"n_estimators": 3, "bootstrap": False}, 2),
        (ExtraTreesClassifier, {"n_estimators": 3}, 3),
    ],
)
def test_trees_on_categories_follow_the_definition(kind, options, n_classes, labels, monkeypatch):
    """With all combinations equally common, a tree's shares are those of independent columns."""
    X = pd.DataFrame(itertools.product(range(3), range(12), range(2)), columns=["a", "town", "b"])
    y = ((X["town"] % 3 == X["a"]).astype(int) + (X["town"] % 5 == 0) * X["b"]) % n_classes
    X["town"] = labels[X["town"]]
    model = kind(max_depth=4, categorical_features=["town"], random_state=0, **options)
    with warnings.catch_warnings(action="ignore"):  # a forest warns of names while it is fitted
        model.fit(X, y)
    expected = explain(model, X, background=X).values  # so few rows try every coalition
    assert np.abs(expected[:, 1]).max() > 0.1
    one_at_a_time = [explain(model, X[i : i + 1]).values[0] for i in range(0, len(X), 5)]
    np.testing.assert_allclose(one_at_a_time, expected[::5], atol=1e-12)
    monkeypatch.setattr(routes, "_WORTH_A_KERNEL", 0)
    monkeypatch.setattr(routes, "interventional_shap", None)
    np.testing.assert_allclose(explain(model, X, background=X).values, expected, atol=1e-12)

    strangers = X[:2].assign(town=[labels[1] * 2 if labels.dtype.kind == "U" else 7, np.nan])
    found = explain(model, strangers)
    total = found.base_values + found.values.sum(axis=1)
    np.testing.assert_allclose(total, model.predict_proba(strangers), atol=1e-12)
    pairs = explain_interactions(model, X).values
    np.testing.assert_allclose(pairs.sum(axis=2), expected, atol=1e-12)


@pytest.mark.parametrize("start", [LogisticRegression(), DecisionTreeClassifier(max_depth=1)])
def test_a_model_as_the_start_does_not_hide_in_the_base_value(start):
    X, y = customers()
    model = GradientBoostingClassifier(init=start, n_estimators=5).fit(X, y)
    row = X[:1].assign(fee=2.0)
    with pytest.raises(ValueError, match="background=X_train"):
        explain(model, row, units="log-odds")
    found = explain(model, row, background=X, target=1, units="log-odds")
    assert found.base_values[0] == pytest.approx(model.decision_function(X).mean())
    assert found.values[0, 0] > 1.5
    trees_alone = scikit_learn._plain_boosting(model)
    assert not proof.holds(scikit_learn._reading(model, trees_alone, model.decision_function), row)


def test_boosting_from_zero_is_read():
    X, y = customers()
    model = GradientBoostingClassifier(init="zero", n_estimators=5).fit(X, y)
    assert explain(model, X[:1], target=1).base_values[0] == pytest.approx(
        model.decision_function(X).mean()
    )


class WithARule(RandomForestClassifier):
    def predict_proba(self, X):
        return np.where(np.asarray(X)[:, [2]] > 1, [0, 1], super().predict_proba(X))


def test_a_subclass_that_differs_on_other_rows_is_not_read_as_a_forest(monkeypatch):
    X, y = customers()
    model = WithARule(3, random_state=0).fit(X, y)
    row = X[:1].assign(calls=0.0)
    with pytest.raises(ValueError, match="background=X_train"):
        explain(model, row)
    expected = explain(model, row, background=X).values
    monkeypatch.setattr(routes, "_WORTH_A_KERNEL", 0)
    assert (explain(model, row, background=X).values == expected).all()


class PipelineWithARule(Pipeline):
    def predict_proba(self, X):
        return np.where(X[["calls"]] > 1, [0, 1], super().predict_proba(X))


class LineWithARule(LogisticRegression):
    def decision_function(self, X):
        return super().decision_function(X) + 5 * (X["calls"].to_numpy() > 1)


def test_a_rule_for_other_rows_gets_its_credit():
    X, y = customers()
    row = X[:1].assign(calls=0.0)
    pick = make_column_transformer(("passthrough", ["fee"]))
    pipeline = PipelineWithARule([("pick", pick), ("tree", DecisionTreeClassifier())]).fit(X, y)
    with pytest.raises(ValueError, match="background=X_train"):
        explain(pipeline, row)
    assert explain(pipeline, row, background=X, target=1).values[0, 2] < -0.02
    line = LineWithARule().fit(X, y)
    expected = -line.coef_[0, 2] * X["calls"].mean() - 5 * (X["calls"] > 1).mean()
    found = explain(line, row, background=X, target=1, units="log-odds")
    assert found.values[0, 2] == pytest.approx(expected)


@pytest.mark.parametrize(
    "misread",
    [
        lambda tree: replace(tree, threshold=np.nextafter(np.float32(tree.threshold), -np.inf)),
        lambda tree: replace(tree, missing_left=1 - tree.missing_left),
        lambda tree: replace(tree, feature=np.where(tree.feature == 2, 1, tree.feature)),
    ],
    ids=["a row on the threshold", "missing values", "a feature"],
)
@pytest.mark.parametrize(
    "model", [RandomForestClassifier(5, random_state=0), HistGradientBoostingClassifier(max_iter=5)]
)
def test_a_slight_misreading_is_found_from_one_row(model, misread):
    X, y = customers()
    row = X[:1].assign(age=np.nan)
    is_forest = isinstance(model, RandomForestClassifier)
    read = scikit_learn.read_forest if is_forest else scikit_learn.read_boosting
    reading = read(model.fit(X, y), row)
    wrong = replace(reading.ensemble, trees=list(map(misread, reading.ensemble.trees)))
    assert proof.holds(reading, row)
    assert not proof.holds(reading._replace(ensemble=wrong), row)


@pytest.mark.slow
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("patience", [2, None])
def test_xgboost_knows_its_categories_in_rows_that_list_fewer(patience, n_classes):
    X, _ = customers()
    town = np.random.default_rng(1).integers(8, size=600)
    y = (town + (X["fee"] > 0) + (X["calls"] > 1)) % n_classes
    X = X.drop(columns="calls").assign(town=pd.Categorical(np.array(list("abcdefgh"))[town]))
    model = XGBClassifier(enable_categorical=True, early_stopping_rounds=patience, n_estimators=40)
    model.fit(X[:400], y[:400], eval_set=[(X[400:], y[400:])], verbose=False)
    kept = model.best_iteration + 1 if patience else 40
    assert patience is None or kept < model.get_booster().num_boosted_rounds()
    rows = X[X["town"].isin(["f", "h"])]
    expected = model.get_booster().predict(
        DMatrix(rows, enable_categorical=True),
        pred_contribs=True,
        iteration_range=(0, kept),
        strict_shape=True,
    )[:, -1, :-1]
    fewer = rows.assign(town=rows["town"].cat.remove_unused_categories())
    for given in (fewer, fewer.astype({"town": str}), fewer[:1].astype({"town": str})):
        found = explain(model, given).values[..., -1]
        np.testing.assert_allclose(found, expected[: len(given)], atol=1e-6)
        pairs = explain_interactions(model, given).values[..., -1]
        np.testing.assert_allclose(pairs.sum(axis=2), found, atol=1e-5)


@pytest.mark.slow
def test_kernels_compile_where_nothing_can_be_cached():
    """numba is left with no place to try, as with a read-only install and no home."""
    code = """
import numpy as np, shap
from numba.core.caching import CacheImpl
CacheImpl._locator_classes = []
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier
from helpers import explain
from helpers.explaining.shapley import kernel, patterns_kernel, rectangles, trees
trees.quickest = lambda *work: "quadrature"
found = explain(DecisionTreeClassifier().fit([[0], [1]], [0, 1]), np.array([[1]]), target=1)
assert found.values.tolist() == [[0.5]]
"""
    subprocess.run([sys.executable, "-c", code], check=True)
