"""xgboost's importances, permutation importance, and the models that they are taken from."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.inspection import permutation_importance
from sklearn.metrics import average_precision_score, log_loss, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from xgboost import XGBClassifier

from helpers import (
    fit_churn_model,
    fit_forest,
    fit_xgboost,
    permutation_importances,
    simulate_rentals,
    xgboost_importances,
)


def test_cover_is_a_sum_of_hessians_and_an_unused_feature_is_listed(stump):
    table = xgboost_importances(stump)
    assert table.loc["a"].to_dict() == {
        "weight": 1,
        "gain": 4,
        "cover": 2,
        "total_gain": 4,
        "total_cover": 2,
    }
    assert (table.loc["b"] == 0).all()


@pytest.mark.parametrize("labels", [(1, 2), ("No", "Yes")])
def test_xgboost_keeps_any_labels_and_column_names(t8, labels):
    X, y = t8[0].rename(columns={"a": "tenure<12", "b": "tenure%3C12"}), np.take(labels, t8[1])
    model = fit_xgboost(X, y, min_child_weight=0)
    assert model.predict(X[X.columns[::-1]]).tolist() == y.tolist()
    assert xgboost_importances(model)["total_gain"].idxmax() == "tenure<12"


def test_xgboost_importances_refuses_other_and_unfitted_models(t8):
    with pytest.raises(NotFittedError):
        xgboost_importances(XGBClassifier())
    with pytest.raises(TypeError, match="not a RandomForestClassifier"):
        xgboost_importances(fit_forest(*t8, n_estimators=1))


@pytest.mark.parametrize("fit", [fit_churn_model, fit_forest, fit_xgboost])
def test_fitting_refuses_empty_and_unequal_input(t8, fit):
    X, y = t8
    with pytest.raises(ValueError, match="y is empty"):
        fit(X[:0], y[:0])
    with pytest.raises(ValueError, match="X has 8, y has 3"):
        fit(X, y[:3])


class MajorityVote(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict(self, X):
        return (np.mean(X, axis=1) > 0.5).astype(int)


@pytest.mark.slow
def test_copies_matter_only_as_a_group():
    y = [0, 0, 1, 1]
    X = pd.DataFrame({"p": y, "q": y, "r": y})
    model = MajorityVote().fit(X, y)
    assert (permutation_importances(model, X, y) == 0).all(axis=None)
    drops = permutation_importances(model, X, y, groups={"all": ["p", "q", "r"]}, n_repeats=600)
    assert drops.shape == (600, 1)
    assert drops["all"].mean() == pytest.approx(0.5, abs=0.04)
    # One shared permutation keeps two ones: an odd number of errors cannot happen.
    assert set(drops["all"]) == {0, 0.5, 1}


def test_columns_are_matched_by_name_and_left_untouched(t8):
    X, y = t8
    forest, swapped = fit_forest(X, y, n_estimators=10), X[["b", "a"]].copy()
    means = permutation_importances(forest, swapped, y).mean()
    assert means["a"] > 0.2
    assert means["b"] == 0
    assert swapped.equals(X[["b", "a"]])


@pytest.mark.slow
def test_it_agrees_with_scikit_learn_and_is_reproducible():
    X, y = simulate_rentals(700)
    model = fit_forest(X, y, n_estimators=5)
    options = {"scoring": "balanced_accuracy", "n_repeats": 20, "random_state": 0}
    ours = permutation_importances(model, X, y, **options)
    theirs = permutation_importance(model, X, y, **options)
    np.testing.assert_allclose(ours.mean(), theirs.importances_mean, atol=0.025)
    assert ours.equals(permutation_importances(model, X, y, **options))


def test_a_probability_score_follows_the_models_class_order():
    X, y = simulate_rentals(300)
    model = fit_xgboost(X, y, n_estimators=3)
    order = np.random.default_rng(0).permutation(len(X))
    drop = permutation_importances(model, X, y, scoring="neg_log_loss", n_repeats=1)["price"][0]
    shuffled = X.assign(price=X["price"].to_numpy()[order])
    losses = [log_loss(y.astype(str), model.predict_proba(rows)) for rows in (X, shuffled)]
    assert drop == pytest.approx(losses[1] - losses[0], abs=1e-6)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": pd.DataFrame({"a": [], "b": []})}, "X is empty"),
        ({"X": pd.DataFrame({"a": [0] * 8})}, "lacks these columns of the model: 'b'"),
        ({"y": [0, 1]}, "X has 8, y has 2"),
        ({"y": ["no"] * 8}, "Unknown class 'no'"),
        ({"groups": {"g": ["a", "z"]}}, "Unknown column 'z' in group 'g'"),
        ({"groups": {"g": "ab"}}, "must be a list"),
        ({"groups": {"b": ["a"]}}, "name of a column outside it"),
        ({"n_repeats": 0}, "at least 1"),
        ({"scoring": "acuracy"}, "acuracy"),
        ({"model": RandomForestClassifier()}, "not fitted"),
    ],
)
def test_errors_name_their_cause(t8, change, message):
    arguments = {"model": fit_forest(*t8, n_estimators=1), "X": t8[0], "y": t8[1]}
    with pytest.raises(ValueError, match=message):
        permutation_importances(**arguments | change)


def test_only_the_trees_that_predict_are_counted(t8):
    X, y = t8
    model = XGBClassifier(max_depth=1, min_child_weight=0, early_stopping_rounds=5)
    model.fit(X, y, eval_set=[(X, 1 - y)], verbose=False)
    assert xgboost_importances(model)["weight"].to_dict() == {"a": 1, "b": 0}


def test_a_pipelines_dummies_give_their_splits_back():
    X = pd.DataFrame({"flat": "k", "plan": list("xyz") * 8})
    model = make_pipeline(OneHotEncoder(), XGBClassifier(n_estimators=2, min_child_weight=0))
    model.fit(X, np.arange(24) % 3)
    dummies, table = xgboost_importances(model[-1]), xgboost_importances(model)
    assert table["weight"].to_dict() == {"flat": 0, "plan": dummies["weight"].sum()}
    assert table["gain"]["plan"] == pytest.approx(
        dummies["total_gain"].sum() / table["weight"].sum()
    )
    with pytest.raises(TypeError, match="has none"):
        xgboost_importances(XGBClassifier(booster="gblinear").fit([[0], [1]], [0, 1]))


@pytest.mark.parametrize("labels", [(1, 2), ("no", "yes"), (0, 1, 2)])
def test_a_scorer_about_one_class_is_told_which(labels):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=90)})
    y = np.take(labels, np.digitize(X["x"] + rng.normal(size=90), [0.8, 1.5][: len(labels) - 1]))
    model = fit_forest(X, y, n_estimators=5, max_depth=2)
    both = X, X.iloc[np.random.default_rng(0).permutation(90)]
    for k, label in enumerate(labels):
        by_hand = {
            "recall": [recall_score(y == label, model.predict(rows) == label) for rows in both],
            "average_precision": [
                average_precision_score(y == label, model.predict_proba(rows)[:, k])
                for rows in both
            ],
        }
        for name, (before, after) in by_hand.items():
            drops = permutation_importances(model, X, y, scoring=name, pos_label=label, n_repeats=1)
            assert drops["x"][0] == pytest.approx(before - after)
    with pytest.raises(ValueError, match="which class is positive with pos_label"):
        permutation_importances(model, X, y, scoring="recall")


def test_labels_as_objects_several_scorers_and_rows_in_another_order(t8):
    X, y = t8
    model = fit_forest(X, y, n_estimators=3)
    expected = permutation_importances(model, X, y)
    assert permutation_importances(model, X, y.astype(object)).equals(expected)
    with pytest.raises(TypeError, match="scoring takes one scorer"):
        permutation_importances(model, X, y, scoring=["recall", "f1"])
    with pytest.raises(ValueError, match="different order"):
        permutation_importances(model, X, y[::-1])
    with pytest.raises(ValueError, match="different order"):
        fit_forest(X, y[::-1], n_estimators=1)


def test_shuffling_in_threads_keeps_the_warning_filters_and_the_models_warnings(t8, stump):
    def careless(model, X, y):
        warnings.resetwarnings()  # as scikit-learn's ensembles can, when threads overlap
        warnings.warn("From the scorer.", stacklevel=1)
        return model.score(X, y)

    with pytest.warns(UserWarning, match="From the scorer") as caught:  # noqa: PT031
        before = list(warnings.filters)
        permutation_importances(stump, *t8, scoring=careless)
        assert warnings.filters == before
    assert len(caught) == 1
