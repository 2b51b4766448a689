"""A report can be passed around: it shows nobody's row, and gives no advice to programmers."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from helpers import audit
from helpers.auditing.inputs.anonymous import anonymous_parts


@pytest.fixture(scope="module")
def people():
    rng, n = np.random.default_rng(0), 1200
    person = rng.integers(80, size=n) * (rng.random(n) < 0.3) + 100 * (np.arange(n) % 3)
    table = pd.DataFrame(
        {
            "contact": [f"person{k}@example.org" for k in person],
            "salary": rng.integers(20_001, 99_999, n) // 10 * 10 + 7,
            "diagnosis": rng.choice(["none", "asthma"], n),
            "day": pd.Timestamp("2024") + pd.to_timedelta(np.arange(n) // 10, "D"),
        }
    )
    table.loc[[5, 1100, 1150], "diagnosis"] = "rare disease"
    table.loc[person % 100 > 0, "contact"] = table["contact"].str.replace("person", "alone")
    return table.assign(y=rng.random(n) < table["salary"] / 120_000)


@pytest.mark.parametrize("form", ["table", "file"])
def test_no_single_row_and_no_rare_label(people, page_of, tmp_path, form):
    data = people
    if form == "file":
        respelled = people["contact"].mask(people.index % 2 == 0, people["contact"].str.upper())
        people.assign(contact=respelled).to_csv(data := tmp_path / "t.csv", index=False)
    report = audit(data, "y", by=["contact", "salary", "diagnosis"], time="day")
    shown = page_of(report).main.get_text(" ") + json.dumps(report.to_dict()) + repr(report)
    assert "asthma" in shown
    assert not re.search("alone\\d|rare disease", shown, re.IGNORECASE)
    numbers = {int(text.replace(",", "")) for text in re.findall(r"(?<![\d.])\d\d,?\d{3}\b", shown)}
    assert numbers
    assert not numbers & set(people["salary"])
    data = report.to_dict()
    tables = [*data["segments"].values(), *data["periods"].values(), data["calibration"]]
    assert min(row["rows"] for table in tables for row in table) >= 10
    assert data["shap"]["examples"] == []
    assert data["checks"]["weak_segment"]["status"] == "partial"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spelling", "options"),
    [("zq{}@example.org", {"by": "who"}), ("zq{}", {"group": "who"}), ("Ann zq{}", {})],
)
def test_a_person_with_many_rows_is_not_named(page_of, spelling, options):
    rng = np.random.default_rng(0)
    person = rng.integers(100, size=3000)
    table = pd.DataFrame({"who": map(spelling.format, person), "y": rng.random(3000) < person / 99})
    model = make_pipeline(OneHotEncoder(), LogisticRegression()).fit(table[["who"]], table["y"])
    report = audit(table[:1500], "y", model=model, train=table[1500:], **options)
    assert "zq" not in page_of(report).main.text + json.dumps(report.to_dict())
    assert "A step failed" not in repr(report)


@pytest.mark.slow
def test_single_rows_are_shown_on_request(people, page_of):
    report = audit(people.drop(columns="day"), "y", examples=5)
    assert len(report.to_dict()["shap"]["examples"]) == 5
    assert page_of(report).text.count("It was really") == 5


@pytest.mark.slow
def test_an_error_that_quotes_a_row_stays_off_the_page(customers, page_of, monkeypatch):
    def fail(*_arguments, **_options):
        raise ValueError("could not convert 'ann@example.org'")

    monkeypatch.setattr("helpers.auditing.evidence.compute_shap", fail)
    report = audit(customers(300), "y", drop="p")
    page = page_of(report)
    assert "ann@" not in str(page) + json.dumps(report.to_dict())
    assert "'SHAP' could not be made" in page.find(class_="cautions").text
    assert "Drop in ROC AUC" in page.find(id="importance").find_next("table").text
    assert "ann@example.org" in repr(report)


@pytest.mark.slow
def test_advice_on_options_is_for_the_terminal_and_not_for_the_page(people, page_of):
    named = people.assign(y=people["y"].map({True: "left", False: "stayed"}))
    model = LogisticRegression().fit(named[["salary"]], named["y"])
    for options in ({}, {"score": "salary", "positive": "left"}, {"model": model}):
        report = audit(named, "y", explain=False, **options)
        assert "by=" in repr(report)
        assert not re.search(r"\w=|--\w|`", page_of(report).main.get_text(" "))


@pytest.mark.parametrize(
    "values",
    [
        np.arange(500) * 1e-7 + 5,
        np.r_[np.zeros(450), np.arange(50) + 0.5],
        np.r_[np.arange(498), np.inf, np.nan],
        np.arange(30),
        pd.to_timedelta(np.arange(500), "h"),
        ["a"] * 30 + ["b"],
        [None] * 20,
    ],
)
def test_every_part_holds_ten_rows(values):
    parts = anonymous_parts(pd.Series(values)).parts
    assert parts.value_counts().min() >= 10
    assert parts.isna().sum() < 10
