"""Each finding, on invented data with the fault planted, and on clean data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from helpers import load_churn, load_loans
from helpers.auditing.evidence import gather
from helpers.auditing.findings import run_checks
from helpers.auditing.inputs import make_case
from helpers.auditing.options import AuditOptions


def found(built):
    return {f.code: f.text for f in run_checks(gather(built)) if f.status == "found"}


def in_scores(table):
    return found(make_case(table, "y", AuditOptions(score="p")))


def in_table(table):
    return found(make_case(table, "y", AuditOptions(drop="p")))


def in_model(classifier, train, test):
    prepare = make_column_transformer((OneHotEncoder(), ["plan"]), remainder=SimpleImputer())
    model = make_pipeline(prepare, classifier).fit(train.drop(columns=["y", "p"]), train["y"])
    return found(make_case(test, "y", AuditOptions(model=model, train=train)))


@pytest.mark.parametrize("seed", range(5))
def test_clean_data_raises_nothing_by_any_way_in(customers, seed):
    table = customers(seed=seed)
    assert in_scores(table) == in_table(table) == {}
    assert in_model(LogisticRegression(), table[:2000], table[2000:]) == {}


@pytest.mark.slow
def test_the_bundled_data_has_no_leak_identifier_or_duplicates():
    for X, y in (load_churn(), load_loans()):
        assert not {"leak", "identifier", "duplicates"} & set(in_table(X.assign(y=y, p=0)))


def test_no_better_than_the_majority(customers):
    table = customers()
    assert set(in_scores(table.assign(p=table["y"].mean()))) == {"majority"}
    assert "do not rank" in in_table(table.assign(y=table["y"].to_numpy()[::-1]))["majority"]


def test_miscalibrated(customers):
    table = customers()
    assert set(in_scores(table.assign(p=table["p"] ** 2))) == {"miscalibrated"}
    assert in_scores(table.assign(p=100 * table["p"] - 50)) == {}


def test_miscalibrated_with_rare_positives():
    rng = np.random.default_rng(0)
    p = rng.uniform(0, 0.02, 50_000)
    table = pd.DataFrame({"y": rng.random(len(p)) < p, "p": p})
    assert "miscalibrated" not in in_scores(table)
    assert "miscalibrated" in in_scores(table.assign(p=3 * p))


def test_inverted(customers):
    table = customers()
    assert next(iter(in_scores(table.assign(p=1 - table["p"])))) == "inverted"


def test_too_few_positives(customers):
    table = customers()
    few = pd.concat([table[table["y"] == 0], table[table["y"] == 1].head(8)])
    assert "Only 8 held-out" in in_scores(few)["few_positives"]


def test_overfitting(customers):
    table, forest = customers(), RandomForestClassifier(30, random_state=0)
    assert "overfitting" in in_model(forest, table[:2000], table[2000:])


@pytest.mark.parametrize(
    "plant",
    [
        lambda t: t["y"] * 50 + t["age"],
        lambda t: t["y"].map({0: "open", 1: "closed"}),
        lambda t: t["age"].where(t["y"] == 1) ** 2,
    ],
    ids=["number", "text", "missingness"],
)
def test_a_leak(customers, plant):
    assert in_table(customers().assign(refund=plant))["leak"].startswith("'refund' ")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("who", [f"C{i}" for i in range(3000)]),
        ("row", range(3000)),
        ("customer_id", np.random.default_rng(0).integers(0, 10**9, 3000)),
    ],
)
def test_an_identifier(customers, name, values):
    findings = in_table(customers().assign(**{name: values}))
    assert list(findings) == ["identifier"]
    assert repr(name) in findings["identifier"]


def test_a_salary_is_no_identifier(customers):
    assert (
        in_table(customers().assign(paid=np.random.default_rng(0).integers(0, 10**7, 3000))) == {}
    )


def test_duplicates_across_the_users_split(customers):
    table = customers()
    assert in_model(LogisticRegression(), table[:2000], table[1800:2800])["duplicates"].startswith(
        "20%"
    )


def test_the_reference_split_keeps_duplicates_on_one_side(customers):
    table = pd.concat([customers(1500).drop(columns="p")] * 2)
    built = make_case(table, "y", AuditOptions())
    assert "duplicates" in found(built)
    assert not built.model.table["age"].isin(built.train[0]["age"]).any()


def test_rows_that_repeat_by_coincidence_are_no_duplicates(customers):
    assert "duplicates" not in in_table(customers().round({"age": 0, "spend": 0}))


@pytest.mark.parametrize(
    ("copy", "pair"),
    [
        (lambda t: np.exp(t["age"]), "'age', 'copy'"),
        (lambda t: t["plan"].str.upper(), "'plan', 'copy'"),
    ],
)
def test_redundant_columns(customers, copy, pair):
    findings = in_table(customers().assign(copy=copy))
    assert list(findings) == ["redundant"]
    assert pair in findings["redundant"]


def test_a_clearly_worse_model_is_called_worse(customers):
    assert "which is worse" in in_scores(customers().assign(p=lambda t: 1 - t["p"]))["majority"]


def test_a_model_judged_on_its_training_rows_is_too_good(customers):
    table = customers(500)
    assert "too_good" in in_model(RandomForestClassifier(30, random_state=0), table, table)


def test_predicted_labels_given_as_scores_are_not_sent_for_recalibration(customers):
    assert list(in_scores(customers().assign(p=lambda t: 1 * (t["p"] > 0.5)))) == ["hard_labels"]


def test_a_handful_of_positives_neither_clears_nor_convicts(customers):
    table = customers(400).drop(columns="p").assign(y=lambda t: t.index < 8)
    checks = {f.code: f for f in run_checks(gather(make_case(table, "y", AuditOptions())))}
    for code in ("inverted", "too_good", "overfitting", "miscalibrated"):
        assert checks[code].status == "unchecked"
    assert "rank" not in checks["majority"].text
