"""A model gets the table that the user gave, with its types, however its rows are drawn."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from helpers import audit, explain, permutation_importances, reasons, segment_table
from helpers._core.adapter import ColumnOrderWarning, containers
from helpers.auditing.inputs import make_case
from helpers.auditing.options import AuditOptions

pl = pytest.importorskip("polars")
lightgbm = pytest.importorskip("lightgbm")

LEVELS = ["low", "mid", "high"]
N = 240


def in_polars():
    rng = np.random.default_rng(0)
    level = rng.integers(3, size=N)
    X = pl.DataFrame(
        {
            "level": pl.Series(np.take(LEVELS, level), dtype=pl.Enum(LEVELS)),
            "fee": [[None, float("nan"), 1.5, 2.5][k] for k in rng.integers(4, size=N)],
            "id": [None, *range(10**18, 10**18 + N - 1)],
            "rooms": pl.Series([None, 1, 2] * (N // 3), dtype=pl.Int8),
            "day": [datetime.date(2024, 1, 1 + i % 28) for i in range(N)],
            "tags": [["a"], [], None] * (N // 3),
            "price": [Decimal("1.10"), Decimal("2.25")] * (N // 2),
        }
    )
    return X, (2 * level + 2 * X["fee"].is_null().to_numpy() + rng.logistic(size=N) > 2.5).astype(
        int
    )


class Strict:
    """It fails on any table but the user's kind, and reads what pandas would lose."""

    classes_ = np.array([0, 1])

    def __init__(self, X):
        self.kind, self.schema = type(X), X.schema
        self.feature_names_in_ = np.array(pl.DataFrame(X).columns)

    def predict_proba(self, X):
        assert (type(X), X.schema) == (self.kind, self.schema)
        X = pl.DataFrame(X)
        level = X["level"].to_physical() if self.kind is pl.DataFrame else X["level"] == "high"
        odd = (X["id"] % 2).fill_null(0).to_numpy()
        risk = (level.to_numpy() * 1.0 + X["fee"].is_null().to_numpy() + 0.01 * odd) / 4
        return np.column_stack([1 - risk, risk])

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)


@pytest.mark.slow
@pytest.mark.parametrize("container", ["polars", "arrow"])
def test_every_way_in_hands_over_the_users_own_table(container):
    X, y = in_polars()
    table = X.with_columns(y=pl.Series(y).scatter(5, None)).select("y", *X.columns[::-1])
    if container == "arrow":
        X, table = (t.with_columns(pl.col("level").cast(str)).to_arrow() for t in (X, table))
    model = Strict(X)
    scores = model.predict_proba(X)[:, 1]

    found = explain(model, X[:4], background=X, target=1)
    null = pl.DataFrame(X)["fee"].is_null().to_numpy()
    np.testing.assert_allclose(found[:, "fee"].values, (null[:4] - null.mean()) / 4, atol=1e-12)
    assert found[:, "id"].data[1:].tolist() == [10**18, 10**18 + 1, 10**18 + 2]
    drops = permutation_importances(model, X, y, scoring="roc_auc").mean()
    assert drops["level"] > 0.1
    assert drops["fee"] > 0.02

    case = make_case(table[:160], "y", AuditOptions(model=model, train=table[160:], against=model))
    assert case.scores[:, 1].tolist() == np.delete(scores[:160], 5).tolist()
    assert case.context.rival.score.tolist() == case.scores[:, 1].tolist()
    report = audit(table[:160], "y", model=model, train=table[160:])
    assert "A step failed" not in repr(report)
    data = report.to_dict()
    assert max(data["importance"], key=data["importance"].get) == "level"
    assert max(data["shap"]["mean_size"], key=data["shap"]["mean_size"].get) == "level"


@pytest.mark.slow
def test_a_pipeline_that_uses_the_order_of_an_enum():
    X, y = in_polars()
    codes = FunctionTransformer(lambda t: t.select(pl.col("level").to_physical()))
    model = make_pipeline(codes, LogisticRegression()).fit(X, y)
    expected = roc_auc_score(y, model.predict_proba(X)[:, 1])
    found = audit(X.with_columns(y=y), "y", model=model, explain=False).metrics
    assert found.loc["roc_auc", "value"] == pytest.approx(expected)
    in_pandas = explain(model, X[:3], background=X.to_pandas()[:30]).values
    np.testing.assert_allclose(in_pandas, explain(model, X[:3], background=X[:30]).values)


@pytest.mark.parametrize(
    "convert",
    [lambda t: t, pl.DataFrame.to_arrow, lambda t: t.to_pandas(use_pyarrow_extension_array=True)],
)
def test_long_identifiers_with_a_blank_stay_apart(convert):
    ids = [None, *range(10**18, 10**18 + 100)]
    table = pl.DataFrame({"id": ids, "y": [0, 1] * 50 + [0], "p": np.linspace(0, 1, 101)})
    assert (
        make_case(convert(table), "y", AuditOptions(score="p", group="id")).context.groups.nunique()
        == 100
    )


def test_a_long_identifier_keeps_its_digits_as_a_reason():
    X = pd.DataFrame({"id": [10**18 + 1, 5], "fee": 0.5})
    found = explain(DecisionTreeClassifier().fit(X, [1, 0]), X, target=1)
    assert reasons(found)["value"].tolist() == [10**18 + 1]


def test_an_ordered_category_keeps_its_order_beside_a_background_that_lists_more():
    whole = pd.DataFrame({"level": pd.Categorical(LEVELS, LEVELS, ordered=True)})
    fewer = whole[2:].apply(lambda column: column.cat.remove_unused_categories())
    for first, second in ((fewer, whole), (whole, fewer), (whole, whole.astype(str))):
        assert containers.stacked(first, second)["level"].dtype == whole["level"].dtype


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_a_background_is_not_rounded_to_the_type_of_the_rows(make):
    model = LogisticRegression().fit(make({"fee": [0.0, 1.0]}), [0, 1])
    background = make({"fee": [0.25, 0.75]})
    found = explain(model, make({"fee": [1]}), background=background)
    np.testing.assert_allclose(found.base_values[0], model.predict_proba(background).mean(axis=0))


@pytest.fixture
def dated(customers):
    table = customers(400).assign(day=pd.date_range("2024-01-01", periods=400, tz="Europe/Paris"))
    return table.assign(id=range(400), rooms=[1, 2, np.nan, 4] * 100, new=table["age"] > 1)


def without_texts(report):
    data = report.to_dict()
    return {key: data[key] for key in ("findings", "metrics", "segments", "periods", "importance")}


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["pyarrow", "numpy_nullable"])
@pytest.mark.parametrize("way", ["scores", "table", "encoder", "imputer", "lightgbm"])
def test_nullable_pandas_is_audited_as_with_numpy(dated, way, backend):
    X = dated.drop(columns=["y", "p"])
    encode = OneHotEncoder(handle_unknown="ignore")
    if way == "imputer":
        encode = make_pipeline(SimpleImputer(strategy="most_frequent"), encode)
    prepare = make_column_transformer((encode, ["plan"]), (SimpleImputer(), ["age", "rooms"]))
    options = {"score": "p"} if way == "scores" else {}
    if way == "lightgbm":
        model = lightgbm.LGBMClassifier(n_estimators=5, verbose=-1, n_jobs=1)
        X = X[["age", "rooms", "new", "plan"]].astype({"plan": "category"})
        options = {"model": model.fit(X, dated["y"])}
    elif way in ("encoder", "imputer"):
        options = {"model": make_pipeline(prepare, LogisticRegression()).fit(X, dated["y"])}
    plain, nullable = (
        without_texts(audit(table, "y", time="day", by=["plan", "rooms"], **options))
        for table in (dated, dated.convert_dtypes(dtype_backend=backend))
    )
    assert nullable == plain


@pytest.mark.parametrize("name", ["day", "plan", "spend", "rooms", "new"])
def test_segments_of_any_library_are_those_of_numpy(dated, name):
    expected = segment_table(dated["y"], dated["p"], dated[name])
    arrow = dated.convert_dtypes(dtype_backend="pyarrow")
    for table in (arrow, pl.from_pandas(dated), pa.Table.from_pandas(dated)):
        found = segment_table(table["y"], table["p"], table[name])
        assert found.index.tolist() == expected.index.tolist()
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("fitted_on", ["pandas", "polars"])
def test_xgboost_is_given_an_enum_by_the_names_of_its_categories(fitted_on):
    X, y = in_polars()
    X = X.select("level", "rooms")
    train = X if fitted_on == "polars" else X.to_pandas()
    model = XGBClassifier(n_estimators=4, enable_categorical=True).fit(train, y)
    expected = explain(model, train).values
    for kind in (pl.Enum(LEVELS), pl.Enum(LEVELS[::-1]), pl.Categorical, pl.String):
        rows = X.with_columns(pl.col("level").cast(str).cast(kind))
        np.testing.assert_allclose(explain(model, rows).values, expected, atol=1e-6)


@pytest.mark.slow
def test_a_table_in_memory_is_not_respelled_for_the_model(customers):
    table = customers(300).dropna()[["plan", "y"]]
    model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression())
    model.fit(table[["plan"]], table["y"])
    shouted = table.assign(plan=table["plan"].str.upper())
    report = audit(shouted, "y", model=model, explain=False)
    assert report.metrics.loc["roc_auc", "value"] == 0.5
    assert "broken_input" in report.to_dict()["findings"]


def test_two_orders_of_columns_for_a_model_without_names_are_refused(t8):
    X, y = t8
    model = LogisticRegression().fit(X.to_numpy(), y)
    with pytest.warns(ColumnOrderWarning), pytest.raises(ValueError, match="different orders"):
        explain(model, X[["b", "a"]], background=X)
