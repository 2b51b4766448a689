"""Other people's models and tables, against their predictions and brute-force Shapley values."""

import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import preprocessing as prep
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import VarianceThreshold
from sklearn.frozen import FrozenEstimator
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from helpers import explain, permutation_importances
from helpers._core.adapter import Adapter, BoundModel, ColumnOrderWarning

catboost = pytest.importorskip("catboost")
lightgbm = pytest.importorskip("lightgbm")
polars = pytest.importorskip("polars")


def balanced_pipeline():
    pytest.importorskip("imblearn")
    from imblearn.ensemble import BalancedRandomForestClassifier
    from imblearn.pipeline import make_pipeline as with_samplers
    from imblearn.under_sampling import RandomUnderSampler

    forest = BalancedRandomForestClassifier(3, max_depth=3, random_state=0)
    return with_samplers(RandomUnderSampler(random_state=0), forest)


NAMES = ["monthly fee", "age", "idle"]
QUIET_CAT = {"verbose": 0, "allow_writing_files": False, "thread_count": 1}
MODELS = {
    "forest": lambda: RandomForestClassifier(3, max_depth=3, random_state=0),
    "logistic": LogisticRegression,
    "xgboost": lambda: XGBClassifier(n_estimators=3, max_depth=2),
    "lightgbm": lambda: lightgbm.LGBMClassifier(
        n_estimators=3, min_child_samples=5, verbose=-1, n_jobs=1
    ),
    "catboost": lambda: catboost.CatBoostClassifier(iterations=3, depth=2, **QUIET_CAT),
    "imblearn": balanced_pipeline,
}
TABLES = {
    "pandas": lambda cells: pd.DataFrame(cells, columns=NAMES),
    "polars": lambda cells: polars.DataFrame(cells, schema=NAMES, orient="row"),
    "numpy": np.array,
    "sparse": sparse.csr_matrix,
}
WRAPPERS = {
    "bare": lambda model: model,
    "pipeline": lambda model: make_pipeline(prep.MaxAbsScaler(), model),
    "search": lambda model: GridSearchCV(model, {}, cv=2),
    "calibrated": lambda model: CalibratedClassifierCV(model, cv=2),
    "tuned": lambda model: TunedThresholdClassifierCV(model, cv=2, thresholds=9),
}


def shapley(value, d):
    """The mean gain of each feature over every order of arrival."""
    worth = {known: value(known) for known in itertools.product([False, True], repeat=d)}
    orders = list(itertools.permutations(range(d)))
    gains = np.zeros(d)
    for order, step in itertools.product(orders, range(d)):
        before, after = (tuple(j in order[:n] for j in range(d)) for n in (step, step + 1))
        gains[order[step]] += (worth[after] - worth[before]) / len(orders)
    return gains


@pytest.mark.slow
@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("library", MODELS)
def test_the_matrix(library, kind, wrapper):
    if (library, kind) == ("lightgbm", "polars"):
        pytest.importorskip("lightgbm", "4.7")  # earlier ones cannot be fitted on polars
    rng = np.random.default_rng(0)
    make = TABLES[kind]
    cells = rng.integers(0, 5, (140, 3)) * [10.0, 1.0, 0.0]
    y = (cells @ [0.1, 0.4, 0] + rng.normal(size=140) > 3.5).astype(int)
    # imbalanced-learn cannot be fitted on polars, but it predicts from it.
    fitted_on = TABLES["pandas"] if (library, kind) == ("imblearn", "polars") else make
    with warnings.catch_warnings(action="ignore"):  # what the libraries say to each other
        model = WRAPPERS[wrapper](MODELS[library]()).fit(fitted_on(cells), y)

    def given(rows):
        return make(rows)[NAMES[::-1]] if kind in ("pandas", "polars") else make(rows)

    def output(rows, units):
        p = model.predict_proba(make(rows))[:, 1].astype(float)
        return np.log(p / (1 - p)) if units == "log-odds" else p

    rows, others = cells[:4], cells[4:11]
    found = explain(model, given(rows), target=1, background=given(others))
    expected = shapley(
        lambda known: output(np.where(known, rows[2], others), found.units).mean(), 3
    )
    np.testing.assert_allclose(found.values[2], expected, atol=1e-5)
    assert found.feature_names == (NAMES if kind in ("pandas", "polars") else ["0", "1", "2"])
    raw = library == "xgboost" and wrapper in ("bare", "pipeline")
    assert found.units == ("log-odds" if raw else "probability")
    if raw or (library in ("forest", "imblearn") and wrapper != "calibrated"):
        alone = explain(model, given(rows), target=1)
        total = alone.base_values + alone.values.sum(axis=1)
        np.testing.assert_allclose(total, output(rows, alone.units), atol=1e-5)
        assert np.abs(alone.values).mean(axis=0).argsort().tolist() == [2, 1, 0]

    shuffled = cells.copy()
    shuffled[:, 0] = cells[np.random.default_rng(0).permutation(140), 0]
    before, after = (model.predict(make(table)) for table in (cells, shuffled))
    drops = permutation_importances(model, given(cells), y, n_repeats=1).iloc[0]
    assert drops.iloc[0] == pytest.approx(np.mean(before == y) - np.mean(after == y))
    assert drops.iloc[2] == 0

    bound = BoundModel(Adapter(model), given(cells))
    for k in (0, 1):
        scores = bound.scores(bound.table)[:, k]
        decided = scores != 0.5
        assert ((scores >= bound.threshold(k, scores)) == (before == k))[decided].all()


def test_a_derived_column_is_not_credited_by_its_name(t8):
    X = pd.DataFrame({"debt": 10, "income": np.where(t8[1], 20, 100)})
    ratio = prep.FunctionTransformer(
        lambda t: pd.DataFrame({"debt_ratio": t["debt"] / t["income"]}),
        feature_names_out=lambda *_: ["debt_ratio"],
    )
    model = make_pipeline(ratio, DecisionTreeClassifier()).fit(X, t8[1])
    assert explain(model, X, target=1, background=X).values[-1].tolist() == [0, 0.5]


class Swap(prep.StandardScaler):
    def transform(self, X):
        return super().transform(X)[:, ::-1]


@pytest.mark.parametrize(
    ("step", "origins", "used"),
    [
        (prep.OneHotEncoder(drop="first"), [0, 0, 1, 1, 3], {0, 1, 3}),
        (
            prep.OneHotEncoder(max_categories=2, feature_name_combiner=lambda a, b: f"x{b}"),
            [0, 0, 1, 1, 2, 3, 3],
            {0, 1, 2, 3},
        ),
        (SimpleImputer(add_indicator=True), [0, 1, 2, 3, 1], {0, 1, 2, 3}),
        (make_pipeline(SimpleImputer(), VarianceThreshold()), [0, 1, 3], {0, 1, 3}),
        (prep.FunctionTransformer(np.log1p), [0, 1, 2, 3], {0, 1, 2, 3}),
        (make_union(prep.MinMaxScaler(), "passthrough"), [0, 1, 2, 3] * 2, {0, 1, 2, 3}),
        (
            make_column_transformer(
                ("drop", ["c"]), (prep.PolynomialFeatures(), [3]), remainder="passthrough"
            ),
            [3, 3, 3, 0, 1],
            {0, 1, 3},
        ),
        (
            make_column_transformer(
                (prep.Normalizer(), slice("c", "d")), ("passthrough", lambda _: ["a"])
            ),
            None,
            {0, 2, 3},
        ),
        (KNNImputer(), None, {0, 1, 2, 3}),
        (Swap(), None, {0, 1, 2, 3}),
        (
            prep.FunctionTransformer(lambda t: t * 1, feature_names_out="one-to-one"),
            None,
            {0, 1, 2, 3},
        ),
    ],
)
def test_columns_are_traced_only_through_steps_that_keep_them_apart(step, origins, used):
    X = pd.DataFrame(
        {"a": [0, 1, 2] * 2, "a_1": [1, np.nan, 2] * 2, "c": 7, "d": [0, 0, 0, 1, 1, 1]}
    )
    trace = Adapter(make_pipeline(step, DecisionTreeClassifier()).fit(X, X["d"])).trace(4)
    assert (trace.origins, trace.used) == (origins, used)


def test_whole_numbers_as_names(t8):
    X, y = t8[0].set_axis([0, 1], axis="columns"), t8[1]
    for model in (MODELS["catboost"](), XGBClassifier(min_child_weight=0)):
        found = explain(model.fit(X, y), X[[1, 0]], target=1, background=X)
        assert found.feature_names[np.abs(found.values[-1]).argmax()] == "0"
    with pytest.warns(ColumnOrderWarning, match="by position"):
        explain(DecisionTreeClassifier().fit(X, y), X[[1, 0]])


@pytest.mark.parametrize("library", ["forest", "catboost", "lightgbm", "xgboost"])
def test_a_model_fitted_on_an_array_says_that_columns_go_by_position(t8, library):
    model = MODELS[library]().fit(t8[0].to_numpy(), t8[1])
    with pytest.warns(ColumnOrderWarning, match="by position.*'b', 'a'"):
        permutation_importances(model, t8[0][["b", "a"]], t8[1])


class PickA(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return X[["a"]]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda tree: make_pipeline(PickA(), tree),
        lambda tree: make_pipeline("passthrough", make_pipeline(None, tree)),
    ],
)
def test_a_first_step_that_keeps_no_names_still_gets_them(t8, wrap):
    X, y = t8
    model = FrozenEstimator(wrap(DecisionTreeClassifier()).fit(X, y))
    found = explain(model, X[["b", "a"]], target=1, background=X)
    assert dict(zip(found.feature_names, found.values[-1], strict=True)) == {"a": 0.5, "b": 0}


def test_a_step_written_for_polars_gets_polars(t8):
    X = polars.from_pandas(t8[0])
    double = prep.FunctionTransformer(lambda t: t.select(polars.col("a") * 2))
    model = make_pipeline(double, DecisionTreeClassifier()).fit(X, t8[1])
    assert explain(model, X, target=1, background=X).values[-1].tolist() == [0.5, 0]


def test_dropped_lists_and_a_column_of_sentences(t8):
    X = pd.DataFrame({"tags": [[1], [2, 3]] * 4, "note": np.where(t8[1], "so bad", "so good")})
    words = make_column_transformer((CountVectorizer(), "note"))
    model = make_pipeline(words, DecisionTreeClassifier()).fit(X, t8[1])
    for background in (None, X):
        assert explain(model, X, target=1, background=background).values[-1].tolist() == [0, 0.5]
    assert permutation_importances(model, X, t8[1])["tags"].eq(0).all()


@pytest.mark.parametrize(
    "options",
    [{"booster": "gblinear"}, {"multi_strategy": "multi_output_tree"}, {"booster": "dart"}],
)
def test_other_boosters(options):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 4)), columns=list("abcd"))
    model = XGBClassifier(n_estimators=4, **options).fit(X, np.digitize(X["c"], [-0.5, 0.5]))
    dart = options.get("booster") == "dart"
    found = explain(model, X.head(5), background=None if dart else X)
    assert found.units == ("log-odds" if dart else "probability")
    assert np.abs(found.values).mean(axis=(0, 2)).argmax() == 2


def test_a_stored_zero_is_not_an_absent_cell_for_xgboost():
    X = sparse.csr_matrix(([0.0] * 20, (range(20), [0] * 20)), shape=(40, 2))
    y = np.arange(40) < 20
    model = XGBClassifier(n_estimators=3).fit(X, y)
    bound = BoundModel(Adapter(model), X)
    assert len(np.unique(model.predict_proba(X)[:, 1])) == 2
    np.testing.assert_array_equal(bound.scores(bound.table), model.predict_proba(X))


@pytest.mark.parametrize(
    "model",
    [
        XGBClassifier(n_estimators=3, enable_categorical=True),
        lightgbm.LGBMClassifier(n_estimators=3, verbose=-1, n_jobs=1, min_data_per_group=5),
        catboost.CatBoostClassifier(iterations=3, cat_features=["plan", "zone"], **QUIET_CAT),
        HistGradientBoostingClassifier(max_iter=3),
    ],
    ids=lambda model: type(model).__name__,
)
def test_categories_may_come_as_text_and_numbers(model):
    rng = np.random.default_rng(0)
    plain = pd.DataFrame(
        {
            "x": rng.random(300),
            "plan": rng.choice(list("abc"), 300),
            "zone": rng.choice([7, 75], 300),
        }
    )
    typed = plain.astype({"plan": pd.CategoricalDtype(list("cab")), "zone": "category"})
    model.fit(typed, ((plain["plan"] == "b") | (plain["zone"] == 7)).astype(int))
    rows = plain["plan"] != "c"
    bound = BoundModel(Adapter(model), plain[rows])
    np.testing.assert_allclose(bound.scores(bound.table), model.predict_proba(typed[rows]))
    found = explain(model, plain[rows].head(3), target=1, background=typed.head(20))
    assert np.abs(found.values).mean(axis=0).argmin() == 0


@pytest.mark.parametrize("names", [["été", "hiver", "à part"], ["東京", "大阪", "京都"]])
def test_xgboost_gets_no_categories_that_it_would_confuse(names):
    X = pd.DataFrame({"where": pd.Categorical(names * 40)})
    model = XGBClassifier(n_estimators=5, enable_categorical=True).fit(X, X["where"] == names[0])
    for same in (X[:2], X[:3].astype(str)):
        bound = BoundModel(Adapter(model), same)
        assert (bound.scores(bound.table) == model.predict_proba(X[: len(same)])).all()
    [(_, learnt)] = model.get_booster().get_categories(export_to_arrow=True).to_arrow()
    if set(learnt.cast("binary").to_pylist()) == {name.encode() for name in names}:
        bound = BoundModel(Adapter(model), X[:2].astype(str))  # this xgboost keeps the names whole
        assert (bound.scores(bound.table) == model.predict_proba(X[:2])).all()
    else:
        with pytest.raises(ValueError, match="exactly the categories"):
            BoundModel(Adapter(model), X[:2].astype(str))
