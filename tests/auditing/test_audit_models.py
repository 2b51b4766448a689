"""The audit of models and files that it was not designed around."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from lightgbm import LGBMClassifier
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    TunedThresholdClassifierCV,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from xgboost import XGBClassifier

from helpers import audit
from helpers.auditing.evidence import gather, prepare_exhibits
from helpers.auditing.inputs import make_case
from helpers.auditing.options import AuditOptions


@pytest.fixture
def table(customers):
    return customers(600)[["age", "spend", "y"]].dropna().rename(columns={"age": "monthly fee"})


def exhibits_of(case):
    return prepare_exhibits(case, gather(case))


@pytest.mark.slow
@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(
            StandardScaler(), FixedThresholdClassifier(LogisticRegression(), threshold=0.2)
        ),
        make_pipeline(StandardScaler(), TunedThresholdClassifierCV(LogisticRegression())),
        GridSearchCV(FixedThresholdClassifier(LogisticRegression()), {"threshold": [0.2, 0.3]}),
        FixedThresholdClassifier(
            LogisticRegression(), threshold=-1.0, response_method="decision_function"
        ),
    ],
)
def test_a_threshold_inside_a_wrapper_gives_the_matrix_of_predict(table, model):
    X, y = table.drop(columns="y"), table["y"]
    expected = confusion_matrix(y, model.fit(X, y).predict(X))
    assert (expected != confusion_matrix(y, model.predict_proba(X)[:, 1] >= 0.5)).any()
    assert (
        gather(make_case(table, "y", AuditOptions(model=model))).scores.matrix == expected
    ).all()


def with_smote():
    sampler = pytest.importorskip("imblearn.over_sampling").SMOTE(random_state=0)
    return pytest.importorskip("imblearn.pipeline").make_pipeline(sampler, LogisticRegression())


@pytest.mark.slow
@pytest.mark.parametrize("as_table", [pd.DataFrame, pl.from_pandas])
@pytest.mark.parametrize(
    "make_model",
    [
        lambda: LGBMClassifier(n_estimators=10, verbose=-1, n_jobs=1),
        lambda: pytest.importorskip("catboost").CatBoostClassifier(
            iterations=10, verbose=0, allow_writing_files=False, thread_count=1
        ),
        lambda: XGBClassifier(booster="gblinear", n_estimators=10),
        lambda: XGBClassifier(multi_strategy="multi_output_tree", n_estimators=5),
        with_smote,
    ],
    ids=["lightgbm", "catboost", "gblinear", "multi_output_tree", "smote"],
)
def test_other_libraries_are_audited_under_the_users_names(table, make_model, as_table):
    model = make_model()
    if isinstance(model, LGBMClassifier) and as_table is not pd.DataFrame:
        pytest.importorskip("lightgbm", "4.7")  # earlier ones refuse a polars name with a space
    X = table.drop(columns="y")
    model.fit(X, table["y"])
    case = make_case(as_table(table[["y", "spend", "monthly fee"]]), "y", AuditOptions(model=model))
    np.testing.assert_allclose(case.scores, model.predict_proba(X), atol=1e-6)
    exhibits = exhibits_of(case)
    assert exhibits.shuffles.drops.mean().idxmax() == "monthly fee"
    assert exhibits.contributions.values.abs().mean().idxmax() == "monthly fee"


@pytest.mark.slow
def test_a_column_of_lists_that_the_pipeline_drops(table):
    table = table.assign(tags=[["a", "b"][: i % 3] for i in range(len(table))])
    numbers = make_column_transformer((StandardScaler(), ["monthly fee", "spend"]))
    model = make_pipeline(numbers, LogisticRegression()).fit(table.drop(columns="y"), table["y"])
    case = make_case(table[400:], "y", AuditOptions(model=model, train=table[:400]))
    assert (exhibits_of(case).contributions.values["tags"] == 0).all()
    assert "A step failed" not in repr(audit(table[400:], "y", model=model, train=table[:400]))


def test_a_sparse_matrix_is_told_what_the_audit_needs():
    with pytest.raises(TypeError, match=r"named columns.*csr_matrix"):
        audit(sparse.csr_matrix(np.eye(3)), "y")


@pytest.mark.slow
def test_deep_trees_keep_their_section(customers):
    towns = np.random.default_rng(1).integers(100, size=3300).astype(str)
    table = customers(3300)[["age", "y"]].assign(town=towns)
    prepare = make_column_transformer((OneHotEncoder(), ["town"]), remainder="passthrough")
    model = make_pipeline(prepare, RandomForestClassifier(20, random_state=0))
    model.fit(table[:3000].drop(columns="y"), table["y"][:3000])
    found = exhibits_of(make_case(table[3000:], "y", AuditOptions(model=model))).contributions
    base = model.predict_proba(found.rows)[:, 1] - found.values.sum(axis=1)
    np.testing.assert_allclose(base, table["y"][:3000].mean(), atol=0.02)
    assert np.ptp(base) < 1e-6


@pytest.mark.parametrize(
    "labels",
    [[" a", " b", " c"], ["01", "06", "75"], ["Oui", "oui ", "non"], ["True", "False", "?"]],
)
def test_a_file_gives_the_scores_of_the_table_that_the_model_was_fitted_on(
    customers, tmp_path, labels
):
    table = customers(500).dropna()
    table = table[["age", "y"]].assign(
        plan=table["plan"].map(dict(zip("abc", labels, strict=True)))
    )
    table.to_csv(tmp_path / "t.csv", index=False)
    read = pd.read_csv(tmp_path / "t.csv")
    encode = OneHotEncoder(handle_unknown="ignore")
    prepare = make_column_transformer((encode, ["plan"]), remainder="passthrough")
    model = make_pipeline(prepare, LogisticRegression()).fit(read[["age", "plan"]], read["y"])
    case = make_case(tmp_path / "t.csv", "y", AuditOptions(model=model))
    np.testing.assert_allclose(case.scores, model.predict_proba(read[["age", "plan"]]))


def test_an_odd_cell_in_a_column_that_is_not_needed_has_no_effect(customers, tmp_path):
    table = customers(200).assign(ticket=[*range(199), "A/5 21"], day="01/02/2024")
    table.to_csv(tmp_path / "t.csv", index=False)
    assert len(make_case(tmp_path / "t.csv", "y", AuditOptions(score="p")).y) == 200
    case = make_case(tmp_path / "t.csv", "y", AuditOptions(drop=["ticket", "day", "p"]))
    assert list(case.model.table) == ["age", "spend", "plan"]
    model = LogisticRegression().fit(table[["age"]], table["y"])
    assert list(make_case(tmp_path / "t.csv", "y", AuditOptions(model=model)).model.table) == [
        "age"
    ]


@pytest.mark.slow
def test_the_report_says_which_labels_were_merged(tmp_path):
    (tmp_path / "t.csv").write_text("y,p\nstay,0.1\nSTAY,0.2\nstay,0.3\nb,0.9\nb,0.8\n")
    told = repr(audit(tmp_path / "t.csv", "y", score="p", positive="b"))
    assert "In 'y', spellings that differ only by case" in told
