"""The audit says "not found" only of what it looked at, and blames the right thing."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from helpers import audit
from helpers.auditing.evidence import gather
from helpers.auditing.findings import run_checks
from helpers.auditing.inputs import make_case
from helpers.auditing.options import AuditOptions


def checks(table, threshold=None, **options):
    return {
        f.code: f
        for f in run_checks(
            gather(make_case(table, "y", AuditOptions(**options, threshold=threshold)))
        )
    }


def found(table, **options):
    return {code: f.text for code, f in checks(table, **options).items() if f.status == "found"}


@pytest.fixture
def three_classes(customers):
    table = customers(1500).drop(columns="p")
    noisy = table["age"] + np.random.default_rng(1).normal(size=len(table))
    return table.assign(y=pd.cut(noisy, [-9, -0.5, 1, 9], labels=["low", "mid", "high"]))


@pytest.mark.parametrize("wording", ["REF-{}", "left us after call number {}, very unhappy"])
@pytest.mark.parametrize("share", [1, 0.4])
def test_a_column_filled_in_for_one_class_only_is_a_leak(customers, wording, share):
    table = customers(1000).drop(columns="p")
    filled = (table["y"] == 1) & (np.random.default_rng(1).random(len(table)) < share)
    table["comment"] = table.index.map(wording.format).where(filled)
    assert found(table)["leak"].startswith("'comment' is filled in")


def test_a_column_that_gives_one_class_of_three_away(three_classes):
    text = found(three_classes.assign(flag=three_classes["y"] == "mid"))["leak"]
    assert text.startswith("'flag' alone tells the class 'mid'")


def test_a_class_of_eight_rows_leaves_the_leak_check_on(customers):
    table = customers(1000).drop(columns="p").assign(refund=lambda t: 50 * t["y"] + t["age"])
    table.loc[:7, "y"] = 2
    assert "'refund'" in found(table)["leak"]


def test_what_was_not_looked_at_is_not_cleared(customers):
    table = customers(1000).drop(columns="p")
    assert checks(table)["leak"].status == "clear"
    worded = checks(table.assign(note=[f"call me on day {i}" for i in range(1000)]))["leak"]
    assert (worded.status, "'note'" in worded.text) == ("partial", True)
    table.loc[:4, "y"] = 2
    assert checks(table)["leak"].status == "partial"


def test_a_leak_that_the_pipeline_drops_is_a_remark(customers):
    table = customers().assign(refund=lambda t: 50 * t["y"]).drop(columns="p")
    numbers = make_column_transformer((SimpleImputer(), ["age", "spend"]))
    model = make_pipeline(numbers, LogisticRegression())
    model.fit(table[:2000].drop(columns="y"), table["y"][:2000])
    result = checks(table[2000:], model=model, train=table[:2000])
    assert (result["leak"].status, "'refund'" in result["leak"].text) == ("remark", True)
    assert not [code for code, check in result.items() if check.status == "found"]


@pytest.mark.parametrize(
    ("damage", "told"),
    [(np.nan, "is blank"), (0.0, "single value"), (lambda t: 1000 * t["age"], "outside the range")],
)
def test_a_broken_column_is_named_and_the_model_is_not_blamed(customers, damage, told):
    table = customers()[["age", "spend", "y"]]
    model = HistGradientBoostingClassifier(max_depth=2, max_iter=30)
    model.fit(table[:2000].drop(columns="y"), table["y"][:2000])
    findings = found(table[2000:].assign(age=damage), model=model, train=table[:2000])
    assert next(iter(findings)) == "broken_input"
    assert "'age'" in findings["broken_input"]
    assert told in findings["broken_input"]
    assert "overfitting" not in findings


def test_the_score_of_the_predicted_class(customers):
    table = customers().assign(p=lambda t: np.maximum(t["p"], 1 - t["p"]))
    assert list(found(table, score="p")) == ["confidence"]


def test_two_models_are_not_two_classes(customers):
    table = customers(500).assign(model_0=lambda t: t["p"], model_1=lambda t: t["p"] ** 2)
    with pytest.raises(ValueError, match=r"sum to between 0\.\d+ and 1\.\d+"):
        audit(table, "y", score=["model_0", "model_1"])


@pytest.mark.slow
def test_a_class_without_rows_gets_a_note(customers):
    table = customers(300)
    scores = {"p_low": 0.9 * (1 - table["p"]), "p_mid": 0.9 * table["p"], "p_high": 0.1}
    table = pd.DataFrame({"y": table["y"].map({0: "low", 1: "mid"}), **scores})
    assert "No held-out row is of the class 'high'" in repr(audit(table, "y", score=list(scores)))


def test_a_score_just_past_one_is_a_probability(customers):
    table = customers()
    table.loc[table["p"].idxmax(), "p"] = 1 + 4e-16
    assert checks(table, score="p")["miscalibrated"].status == "clear"


def test_a_threshold_chosen_for_cost_is_not_blamed_for_accuracy():
    rng = np.random.default_rng(0)
    p = rng.beta(2, 9, 5000)
    result = checks(pd.DataFrame({"y": rng.random(5000) < p, "p": p}), 0.2, score="p")
    assert result["majority"].status == "remark"
    assert not [code for code, check in result.items() if check.status == "found"]


def test_ties_give_the_nearest_threshold_and_the_real_count():
    table = pd.DataFrame({"p": [3] * 20 + [2] * 680 + [1] * 300, "y": [1] * 50 + [0] * 950})
    evidence = gather(make_case(table, "y", AuditOptions(score="p")))
    assert evidence.scores.threshold == 3
    assert "It flags 20 rows" in evidence.cautions[0]


@pytest.mark.slow
def test_narrow_floats_reach_their_threshold(page_of):
    table = pd.DataFrame({"y": [0, 0, 1, 1], "p": np.float32([0.1, 0.2, 0.7, 0.7])})
    scores = gather(make_case(table, "y", AuditOptions(score="p", threshold=0.7))).scores
    assert scores.matrix.tolist() == [[2, 0], [0, 2]]
    assert scores.intervals.loc["recall", "value"] == 1
    page = page_of(audit(table, "y", score="p", threshold=0.7))
    assert [cell.text[0] for cell in page.find(id="confusion").find_next("tbody")("td")] == list(
        "2002"
    )


@pytest.mark.slow
def test_rare_positives_get_their_digits_and_their_threshold(page_of):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"y": np.arange(100_000) < 30, "p": rng.uniform(0, 0.0065, 100_000)})
    page = page_of(audit(table, "y", score="p", threshold=0.0045))
    precision = table["y"][table["p"] >= 0.0045].mean()
    shown = re.search(r"Precision([\d.]+) ", page.find(id="intervals").find_next("tbody").text)
    assert float(shown[1]) == pytest.approx(precision, rel=0.1)
    settings = json.loads(page.find(attrs={"data-settings": True})["data-settings"])
    assert settings["stops"][settings["step"]] == 0.0045


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"threshold": np.nan}, "threshold is missing"),
        ({}, {"threshold": np.inf}, "threshold must be a finite"),
        ({"p": np.nan}, {}, "Column 'p' has no value"),
    ],
)
def test_an_error_names_the_argument_at_fault(customers, change, options, message):
    with pytest.raises(ValueError, match=message):
        audit(customers(50).assign(**change), "y", score="p", **options)
