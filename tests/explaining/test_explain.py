"""`explain`: names, units, pipelines and errors. T8 is a table of 8 rows whose label equals `a`."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import shap
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from helpers import (
    explain,
    explain_interactions,
    fit_forest,
    fit_xgboost,
    load_loans,
    simulate_rentals,
)
from helpers.explaining.shapley import trees


def assert_adds_up(explanation, output):
    np.testing.assert_allclose(
        explanation.base_values + explanation.values.sum(1), output, atol=1e-5
    )


@pytest.fixture(scope="module")
def rentals():
    X, y = simulate_rentals(400)
    return fit_forest(X, y, n_estimators=4), X, y


def test_columns_are_matched_by_name(t8):
    X, y = t8
    forest = RandomForestClassifier(max_features=None, random_state=0).fit(X, y)
    explanation = explain(forest, X[["b", "a"]], target=1)
    assert (explanation[:, "b"].values == 0).all()
    assert (np.abs(explanation[:, "a"].values) > 0.4).all()
    assert explanation[:, "a"].data.tolist() == X["a"].tolist()
    with pytest.raises(ValueError, match=r"lacks these columns of the model: 'b'. It has 'a', 'c'"):
        explain(forest, X.rename(columns={"b": "c"}))


def test_a_pipeline_is_explained_on_raw_columns(t8):
    X = pd.DataFrame({"fee": [10] * 4 + [90] * 4})
    pipeline = make_pipeline(StandardScaler(), DecisionTreeClassifier()).fit(X, t8[1])
    explanation = explain(pipeline, X, target=1)
    assert (explanation.values[0, 0], explanation.data[0, 0]) == (-0.5, 10)
    assert explanation.feature_names == ["fee"]


def test_xgboost_is_in_log_odds(t8, stump):
    explanation = explain(stump, t8[0])
    assert (explanation.shape, explanation.units) == ((8, 2, 2), "log-odds")
    assert explanation.base_values[-1].tolist() == [0, 0]
    assert explanation.values[-1].tolist() == [[-1, 1], [0, 0]]
    assert expit(explanation.values[-1, :, 1].sum()) == pytest.approx(0.731, abs=1e-3)


def test_classes_are_named_in_the_models_order(rentals):
    forest, X, _ = rentals
    explanation = explain(forest, X.head(7))
    assert (explanation.shape, explanation.units) == ((7, 5, 3), "probability")
    assert explanation.output_names == ["high", "low", "medium"]
    assert_adds_up(explanation, forest.predict_proba(X.head(7)))
    high = explain(forest, X.head(7), target="high")
    assert high.shape == (7, 5)
    np.testing.assert_array_equal(high.values, explanation[:, :, 0].values)


@pytest.mark.parametrize("n_rows", [1, 3, 5])
def test_names_stay_on_their_axis_when_lengths_coincide(rentals, n_rows):
    forest, X, _ = rentals
    explanation = explain(forest, X.head(n_rows))
    one = explanation[:, :, "low"][0]
    assert list(one.feature_names) == list(X.columns)
    assert one.base_values == explanation.base_values[0, 1]
    np.testing.assert_array_equal(one.values, explanation.values[0, :, 1])


def test_xgboost_with_named_classes_and_odd_columns_agrees_with_shap(rentals):
    _, X, y = rentals
    X = X.rename(columns={"price": "price<[max]"})
    model = fit_xgboost(X, y, n_estimators=5)
    explanation = explain(model, X)
    assert explanation.feature_names == list(X.columns)
    expected = shap.TreeExplainer(model.xgboost_).shap_values(model.xgboost_input(X))
    np.testing.assert_allclose(explanation.values, expected, atol=1e-6)
    pairs = explain_interactions(model, X)
    np.testing.assert_allclose(pairs.values.sum(axis=2), expected, atol=1e-5)


def test_xgboost_stopped_early_is_explained_as_it_predicts(rentals):
    _, X, y = rentals
    low = y == "low"
    model = XGBClassifier(early_stopping_rounds=5)
    model.fit(X[:200], low[:200], eval_set=[(X[200:], low[200:])], verbose=False)
    explanation = explain(model, X, target=1)
    total = explanation.base_values + explanation.values.sum(axis=1)
    np.testing.assert_allclose(expit(total), model.predict_proba(X)[:, 1], atol=1e-5)


@pytest.fixture
def plans():
    """The label is plan_type. The dummy `plan_type_a` could, by its name, come from `plan`."""
    X = pd.DataFrame(
        {
            "plan": ["x", "y", "z"] * 4,
            "plan_type": ["a"] * 6 + ["b"] * 6,
            "fee": [1.0, np.nan, 3.0] * 4,
        }
    )
    prepare = make_column_transformer(
        (SimpleImputer(add_indicator=True), ["fee"]), (OneHotEncoder(), ["plan", "plan_type"])
    )
    return X, X["plan_type"], prepare


def test_dummies_give_their_credit_back_to_their_column(plans):
    X, y, prepare = plans
    pipeline = make_pipeline(prepare, DecisionTreeClassifier()).fit(X, y)
    assert explain(pipeline, X.head(1), target="a").values.tolist() == [[0, 0.5, 0]]
    assert explain_interactions(pipeline, X.head(1), target="a").values[0, 1, 1] == 0.5


def test_any_other_model_is_explained_against_a_background(plans):
    X, y, prepare = plans
    pipeline = make_pipeline(prepare, LogisticRegression()).fit(X, y)
    explanation = explain(pipeline, X.head(1), background=X)
    assert_adds_up(explanation, pipeline.predict_proba(X.head(1)))
    np.testing.assert_allclose(explanation.base_values[0], pipeline.predict_proba(X).mean(axis=0))
    assert np.abs(explanation.values[0, :, 0]).argmax() == 1
    with pytest.raises(ValueError, match="background=X_train"):
        explain(pipeline, X.head(1))
    with pytest.raises(TypeError, match="tree model"):
        explain_interactions(pipeline, X)


@pytest.mark.parametrize("mixer", [PCA(2), FunctionTransformer(np.fliplr, validate=True)])
def test_a_pipeline_that_mixes_columns_still_credits_the_right_one(t8, mixer):
    X, y = t8
    pipeline = make_pipeline(mixer, DecisionTreeClassifier(random_state=0)).fit(X * [2, 1], y)
    X = X * [2, 1]
    found = explain(pipeline, X, target=1, background=X).values[-1]
    np.testing.assert_allclose(found, [0.5, 0], atol=1e-12)


def test_values_that_do_not_add_up_are_never_returned(rentals, monkeypatch):
    forest, X, _ = rentals

    def all_zeros(model, rows, n_nodes, interactions):
        shape = (2, 5, 5, 3) if interactions else (2, 5, 3)
        return np.zeros(shape), np.zeros(3)

    monkeypatch.setattr(trees, "library_shap", all_zeros)
    with pytest.raises(ValueError, match="background=X_train"):
        explain(forest, X.head(2))
    with pytest.raises(RuntimeError, match="miss the model's output"):
        explain_interactions(forest, X.head(2))


def test_deep_trees_add_up():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"town": rng.integers(0, 100, 3000).astype(str), "unused": 1})
    model = make_pipeline(OneHotEncoder(), RandomForestClassifier(5, random_state=0))
    model.fit(X, rng.random(3000) < 0.3)
    assert model[-1].estimators_[0].get_depth() > 80
    explanation = explain(model, X.head(9))
    total = explanation.base_values + explanation.values.sum(axis=1)
    np.testing.assert_allclose(total, model.predict_proba(X.head(9)), atol=1e-12)
    assert (explanation[:, "unused"].values == 0).all()


def test_rows_are_never_their_own_background():
    X, y = load_loans()
    X = X.select_dtypes("number")
    model = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression()).fit(X, y)
    riskiest = X.iloc[np.argsort(model.predict_proba(X)[:, 1])[-3:]]
    with pytest.raises(ValueError, match="background="):
        explain(model, riskiest, target=1)
    against_all = explain(model, riskiest, target=1, background=X)
    assert against_all.base_values[0] == pytest.approx(model.predict_proba(X)[:, 1].mean())
    assert against_all[:, "amount"].values.max() > 0.4


def test_a_tree_model_is_explained_against_the_background_given(t8, stump):
    X, y = t8
    tree, mostly_ones = DecisionTreeClassifier().fit(X, y), X.iloc[[0, 4, 5, 6]]
    assert explain(tree, X, target=1, background=mostly_ones).values[-1].tolist() == [0.25, 0]
    boosted = explain(stump, X, target=1, background=mostly_ones[["b", "a"]])
    assert (boosted.values[-1].tolist(), boosted.units) == ([0.5, 0], "log-odds")


def test_units_outlive_slicing_and_shap_still_draws(t8, stump):
    one = explain(stump, t8[0])[:, :, 1][0]
    assert one.units == "log-odds"
    assert shap.plots.waterfall(one, show=False).get_yticklabels()
    plt.close()


def test_errors_name_their_cause(rentals):
    forest, X, _ = rentals
    with pytest.raises(ValueError, match="Unknown class 'High': the model knows 'high'"):
        explain(forest, X, target="High")
    with pytest.raises(ValueError, match="empty"):
        explain(forest, X.head(0))
    with pytest.raises(ValueError, match=r"X.iloc\[\[0\]\]"):
        explain(forest, X.iloc[0])
    with pytest.raises(ValueError, match="4 columns; the model was fitted on 5"):
        explain(forest, X.to_numpy()[:, :4])
    for unfitted in (RandomForestClassifier(), XGBClassifier()):
        with pytest.raises(NotFittedError, match="not fitted"):
            explain(unfitted, X)
    with pytest.raises(TypeError, match="classifier"):
        explain(LinearRegression().fit(X, X["price"]), X)
