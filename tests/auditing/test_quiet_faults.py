"""Faults that are not plain: partial leaks, blank scores, drift, rare events and repeated text."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, recall_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from helpers import audit, load_churn, load_flights, load_loans


@pytest.fixture(scope="module")
def churn():
    X, y = load_churn()
    return X.assign(y=y)


PARTIAL_LEAKS = {
    "label": lambda hit, rng: np.where(hit, "closed", "open"),
    "amount": lambda hit, rng: hit * rng.gamma(2, 20, len(hit)),
    "labels": lambda hit, rng: np.where(
        hit, rng.choice(list("abc"), len(hit)), rng.choice(list("wxyz"), len(hit))
    ),
    "sentinel": lambda hit, rng: np.where(hit, -1, rng.uniform(0, 90, len(hit))),
    "many codes": lambda hit, rng: np.where(
        hit, rng.integers(300, size=len(hit)).astype(str), "none"
    ),
    "with strays": lambda hit, rng: hit | (rng.random(len(hit)) < 0.003),
}


@pytest.mark.slow
@pytest.mark.parametrize("way", PARTIAL_LEAKS)
@pytest.mark.parametrize(("share", "n", "label"), [(0.8, 7043, 1), (0.55, 1000, 1), (0.7, 3000, 0)])
def test_a_column_that_marks_most_of_a_class_is_a_leak(churn, judged, way, share, n, label):
    table, rng = churn[:n], np.random.default_rng(0)
    hit = (table["y"] == label) & (rng.random(n) < share)
    assert "'status'" in judged(table.assign(status=PARTIAL_LEAKS[way](hit, rng))).found["leak"]


@pytest.mark.slow
def test_a_column_that_marks_a_part_of_a_class_is_not_cleared(churn):
    hit = (churn["y"] == 1) & (np.random.default_rng(0).random(len(churn)) < 0.2)
    report = audit(churn.assign(status=hit), "y", explain=False)
    assert report.to_dict()["checks"]["leak"]["status"] == "partial"
    assert "Known in time? Much rests on 'status'" in repr(report)


def test_a_mark_that_some_others_have_too_is_not_cleared(churn, judged):
    draws = np.random.default_rng(0).random(len(churn))
    closed = draws < np.where(churn["y"] == 1, 0.8, 0.03)
    assert judged(churn.assign(closed=closed)).checks["leak"].status == "partial"


@pytest.mark.slow
def test_the_summary_asks_about_a_column_that_does_it_all():
    X, y = load_flights()
    table = X.drop(columns="date").assign(y=y)
    assert "Much rests on 'dep_delay'. Is its value known" in repr(audit(table, "y", explain=False))


def test_the_tail_of_a_good_measurement_is_a_question_and_no_finding(judged):
    rng = np.random.default_rng(0)
    y = rng.random(3000) < 0.35
    table = pd.DataFrame({"size": rng.normal(2.8 * y), "other": rng.normal(size=3000), "y": y})
    assert judged(table).checks["leak"].status == "remark"


@pytest.mark.slow
def test_honest_tables_raise_no_question(churn, judged):
    for X, y in (load_churn(), load_loans(), load_flights()):
        table = X.drop(columns=["date", "dep_delay"], errors="ignore").assign(y=y)
        assert judged(table).checks["leak"].status == "clear"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("blank", "told"),
    [
        (lambda t: t.index % 20 > 0, "blank in 95% of the rows."),
        (lambda t: t["plan"] == "a", "'plan': 100% where it is a"),
        (lambda t: t["spend"].isna(), "100% where it is (blank)"),
        (lambda t: (t["y"] == 1) & (t.index % 9 == 0), "depends on 'y'"),
        (lambda t: t["age"] > 1.8, "depends on 'age'"),
    ],
)
@pytest.mark.parametrize("column", ["p", "old"])
def test_rows_without_a_score(customers, judged, blank, told, column):
    table = customers().assign(old=lambda t: expit(t["age"]))
    result = judged(
        table.assign(**{column: table[column].mask(blank(table))}), score="p", against="old"
    )
    assert told in result.found["unscored"]
    assert result.checks["inverted"].status == "partial"


def test_a_few_blanks_or_unlabelled_rows_are_no_finding(customers, judged):
    table = customers()
    table = table.assign(p=table["p"].mask(table.index % 101 == 0), y=table["y"][::2])
    assert judged(table, score="p").found == {}
    assert (
        "unscored" in judged(table.assign(y=table["y"].mask(table["plan"] == "a")), score="p").found
    )


def rare_events(rng, rates, n=4000):
    p = np.linspace(0.015, 0.021, n)
    y = np.concatenate([rng.permutation(n // 5) < round(rate * n / 5) for rate in rates])
    return pd.DataFrame({"y": y, "p": p})


def test_rare_events_are_judged_on_bins_of_equal_counts(judged):
    rng = np.random.default_rng(0)
    result = judged(rare_events(rng, [0.006, 0.01, 0.016, 0.021, 0.0375]), score="p")
    assert "miscalibrated" in result.found
    assert result.evidence.scores.calibration.bins["rows"].tolist() == [400] * 10
    honest = rare_events(rng, [0.0156, 0.0168, 0.018, 0.0192, 0.0204])
    assert judged(honest, score="p").checks["miscalibrated"].status == "clear"


def drifting(turn, n=4000):
    rng, share = np.random.default_rng(0), np.arange(n) / n
    x = rng.normal(size=n)
    y = rng.random(n) < expit(x * np.where(share < 0.75, 2.5, turn))
    day = pd.Timestamp("2024") + pd.to_timedelta((share * 360).astype(int), "D")
    table = pd.DataFrame({"day": day, "x": x, "other": rng.normal(size=n), "y": y})
    return table.sample(frac=1, random_state=0, ignore_index=True)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["dates", "text", "t.csv", "t.parquet"])
@pytest.mark.parametrize("way", ["table", "dropped", "scores"])
def test_a_table_with_dates_is_tried_on_its_latest_quarter(judged, tmp_path, form, way):
    data = drifting(-0.6)
    if form == "text":
        data = data.astype({"day": str})
    elif form != "dates":
        getattr(data, f"to_{form[2:]}")(data := tmp_path / form, index=False)
    options = {"table": {}, "dropped": {"drop": "day"}, "scores": {"score": "x"}}[way]
    result = judged(data, **options)
    assert result.found["unstable"].startswith("On the latest quarter of the rows, by 'day'")
    assert result.evidence.drifts[0].latest.value == pytest.approx(0.35, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    "spell",
    [
        lambda day: day.mask(day.index % 10 == 0),
        lambda day: day.dt.strftime("%Y-%m"),
        lambda day: day.dt.strftime("%d-%b-%Y"),
        lambda day: day.dt.strftime("%Y%m%d").astype(int),
        lambda day: (day - pd.Timestamp("1970")).dt.total_seconds(),
        lambda day: (day - pd.Timestamp("1899-12-30")).dt.days,
        lambda day: day.dt.to_period("M"),
    ],
)
@pytest.mark.parametrize("options", [{}, {"score": "x"}])
def test_dates_are_tried_however_they_are_spelled(judged, tmp_path, spell, options):
    table = drifting(-0.6).assign(day=lambda t: spell(t["day"]))
    table.to_csv(tmp_path / "t.csv", index=False)
    for data in (table, tmp_path / "t.csv"):
        assert "unstable" in judged(data, **options).found


@pytest.mark.slow
def test_the_figure_of_the_latest_quarter_leads():
    report = audit(drifting(-0.6), "y", explain=False)
    value = report.metrics.loc["roc_auc", "value"]
    assert value < 0.45
    assert (
        f"How good? On the latest quarter of the rows, by 'day', the ROC AUC is {value:.2f}"
        in repr(report)
    )


@pytest.mark.parametrize("options", [{}, {"score": "x"}])
def test_a_steady_table_keeps_its_split_and_resamples_its_days(judged, options):
    result = judged(drifting(2.5), **options)
    assert result.checks["unstable"].status == "partial"
    assert result.case.split != "time"
    assert result.evidence.scores.intervals.loc["roc_auc", "method"] == "group bootstrap"


@pytest.mark.slow
def test_the_bands_and_the_bars_resample_the_groups(customers):
    copies = pd.concat([customers(300).assign(who=range(300))] * 9, ignore_index=True)
    bars = [
        pd.DataFrame(audit(copies, "y", score="p", group=group).to_dict()["calibration"])
        for group in (None, "who")
    ]
    alone, grouped = ((table["high"] - table["low"])[2:8].mean() for table in bars)
    assert grouped == pytest.approx(3 * alone, rel=0.15)


def test_the_reference_split_keeps_a_customer_on_one_side(customers, judged):
    people = customers(400).drop(columns="p").assign(customer_id=lambda t: 7 * t.index)
    visits = pd.concat([people] * 6, ignore_index=True).assign(month=lambda t: t.index // 400)
    case = judged(visits).case
    assert not visits["customer_id"].drop(case.rows).isin(visits["customer_id"][case.rows]).any()
    assert "'customer_id'" in case.cautions[0]


def reviews(n=1600):
    rng = np.random.default_rng(0)
    words = rng.choice([f"word{k}" for k in range(300)], (n, 8))
    return pd.DataFrame({"text": [" ".join(row) for row in words], "y": rng.random(n) < 0.4})


@pytest.mark.parametrize("change", [lambda text: text, lambda text: text.str.upper() + " "])
def test_a_text_that_is_on_both_sides_of_the_split(judged, change):
    table = reviews()
    train, test = table[:1200], table[1088:1488].assign(text=lambda t: change(t["text"]))
    words = make_column_transformer((TfidfVectorizer(), "text"))
    model = make_pipeline(words, LogisticRegression()).fit(train[["text"]], train["y"])
    assert judged(test, model=model, train=train).found["duplicates"].startswith("28%")
    assert judged(table[1200:], model=model, train=train).checks["duplicates"].status == "clear"


def test_repeated_text_in_a_table_and_a_stock_phrase(judged):
    table = reviews().assign(stars=lambda t: t.index % 5)
    case = (result := judged(repeated := pd.concat([table, table[:400]], ignore_index=True))).case
    assert "'text'" in result.found["duplicates"]
    assert not repeated["text"].drop(case.rows).isin(repeated["text"][case.rows]).any()
    stock = table.assign(text=table["text"].mask(table.index % 4 == 0, "no comment was left here"))
    assert "duplicates" not in judged(stock).found


class Cautious(LogisticRegression):
    """Its decisions follow no threshold on its probabilities."""

    def predict(self, X):
        return super().predict(X) * (X["spend"] < 0).to_numpy()


class Weighted(LogisticRegression):
    def predict(self, X):
        return self.classes_[(self.predict_proba(X) * [1, 1, 4]).argmax(axis=1)]


@pytest.mark.parametrize(
    ("model", "n_classes", "positive"),
    [
        (KNeighborsClassifier(2), 2, 1),
        (KNeighborsClassifier(2), 2, 0),
        (KNeighborsClassifier(4), 3, 1),
        (Cautious(), 2, 1),
        (Weighted(), 3, 2),
        (CalibratedClassifierCV(LogisticRegression()), 2, 1),
    ],
)
def test_the_matrix_is_that_of_the_models_predict(customers, judged, model, n_classes, positive):
    table = customers(900)[["age", "spend", "plan", "y"]].dropna()
    table["y"] = table["y"].mask((table["age"] > 1) & (table.index % 2 == 0), n_classes - 1)
    train, test = table[:500], table[500:]
    predicted = model.fit(train[["age", "spend"]], train["y"]).predict(test[["age", "spend"]])
    evidence = judged(test, model=model, positive=positive, by="plan").evidence
    assert (evidence.scores.matrix == confusion_matrix(test["y"], predicted)).all()
    actual, flagged, in_a = test["y"] == positive, predicted == positive, test["plan"] == "a"
    recalls = recall_score(actual, flagged), recall_score(actual[in_a], flagged[in_a])
    assert evidence.scores.intervals.loc["recall", "value"] == pytest.approx(recalls[0])
    assert evidence.segments[0].table.loc["a", "recall"] == pytest.approx(recalls[1])


def test_two_classes_whose_scores_are_swapped_do_not_pass(judged):
    rng = np.random.default_rng(0)
    p = rng.dirichlet([0.5] * 3, 3000)
    y = (rng.random((3000, 1)) > p.cumsum(axis=1)).sum(axis=1)
    table = pd.DataFrame(p, columns=["p1", "p0", "p2"]).assign(y=y)
    assert "majority" in judged(table, score=["p0", "p1", "p2"], positive=2).found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "shuffled"),
    [
        (None, True),
        (None, False),
        ("Unnamed: 0", True),
        ("index", True),
        ("...1", True),
        ("X", False),
    ],
)
def test_saved_row_numbers_are_an_identifier(customers, judged, tmp_path, name, shuffled):
    table = customers(6000).drop(columns="p").sample(frac=0.1, random_state=0)
    if not shuffled:
        table = table.sort_index()
    table.to_csv(tmp_path / "t.csv", index_label=name)
    result = judged(tmp_path / "t.csv")
    assert "identifier" in result.found
    assert list(result.case.model.table) == ["age", "spend", "plan"]
