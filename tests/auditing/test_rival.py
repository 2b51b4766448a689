"""The verdict on a challenger, and the champions that allow none."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.dummy import DummyClassifier
from sklearn.metrics import balanced_accuracy_score

from helpers import audit

COSTS = {"fp": 1, "fn": 6}


def blurred(table, noise, seed=1):
    return expit(logit(table["p"]) + np.random.default_rng(seed).normal(0, noise, len(table)))


@pytest.fixture
def table(customers):
    return customers().assign(old=lambda t: blurred(t, 1.5), twin=lambda t: blurred(t, 1.5, 2))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("score", "against", "verdict", "opening"),
    [
        ("p", "old", "switch", "Switch to the new model"),
        ("twin", "old", "undecided", "Undecided"),
        ("old", "p", "keep", "Keep 'p'"),
    ],
)
def test_the_first_line_says_what_to_do(table, page_of, score, against, verdict, opening):
    report = audit(table, "y", score=score, against=against)
    page = page_of(report)
    assert report.to_dict()["verdict"] == verdict
    assert page.main.text.strip().startswith(opening)
    assert repr(report).startswith(opening)
    assert ("Clearly worse than the model to beat" in page.text) == (verdict == "keep")


@pytest.mark.slow
def test_there_is_no_verdict_without_a_sound_rival(table, page_of):
    assert audit(table, "y", score="p").to_dict()["verdict"] is None
    report = audit(table.assign(old=1 - table["old"]), "y", score="p", against="old")
    assert report.to_dict()["verdict"] is None
    assert page_of(report).main.text.strip().startswith("No verdict")
    assert "a gain of" not in page_of(report).text


BROKEN = {
    "other class": lambda t: 1 - t["old"],
    "negated logits": lambda t: -logit(t["old"]),
    "other class in percent": lambda t: 100 - 100 * t["old"],
    "zeros": lambda t: 0,
    "halves": lambda t: 0.5,
    "own decisions": lambda t: 1 * (t["p"] >= 0.5),
    "own decisions at 0.2": lambda t: t["p"] >= 0.2,
    "own decisions as signs": lambda t: np.where(t["p"] >= 0.5, 1, -1),
    "own scores": lambda t: t["p"],
    "true labels": lambda t: t["y"],
    "other rows": lambda t: t["old"].to_numpy()[::-1],
    "confidence": lambda t: np.maximum(t["old"], 1 - t["old"]),
    "gaps filled": lambda t: t["old"].mask(t.index % 4 == 0, 0),
    "a code for gaps": lambda t: t["p"].mask(t.index < 40, 999),
    "gaps filled with the mean": lambda t: t["p"].mask(t.index % 4 == 0, t["p"].mean()),
    "a part in percent": lambda t: t["p"].mask(t["plan"] == "a", 100 * t["p"]),
    "inverted labels": lambda t: 1 * (t["old"] < 0.5),
}


@pytest.mark.parametrize("costs", [None, COSTS])
@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_rival_gives_no_verdict(table, judged, fault, costs):
    result = judged(table.assign(old=BROKEN[fault]), score="p", against="old", costs=costs)
    assert "'old'" in result.found["broken_rival"]
    assert result.verdict.decision is None
    assert result.checks["no_gain"].status == "unchecked"


def test_a_rival_that_is_inverted_in_one_segment(table, judged):
    table["old"] = table["p"].mask(table["plan"] == "a", 1 - table["p"])
    assert "segment" in judged(table, score="p", against="old", by="plan").found["broken_rival"]


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"time": "day"}])
def test_a_win_that_has_ended_is_no_switch(customers, judged, options):
    table = customers(12_000).assign(old=lambda t: blurred(t, 3.5))
    table["day"] = pd.Timestamp("2024") + pd.to_timedelta(table.index // 40, "D")
    table["p"] = table["p"].mask(table.index >= 9000, table["p"].to_numpy()[::-1])
    result = judged(table, score="p", against="old", **options)
    assert result.evidence.comparison.gain.low > 0
    assert result.verdict.decision == "undecided"


def test_a_rival_of_labels_may_be_spelled_like_the_target(table, judged):
    flags, words = table["old"] >= 0.5, {False: "no", True: "yes"}
    spelled = table.assign(y=(table["y"] == 1).map(words), old=flags.map(words).str.title())
    gains = [
        judged(data, score="p", against="old").evidence.comparison.gain
        for data in (spelled, table.assign(old=flags))
    ]
    assert gains[0] == gains[1]


def test_a_fitted_rival_can_be_broken_too(table, judged):
    dummy = DummyClassifier().fit(table[["age"]], table["y"])
    assert "broken_rival" in judged(table, score="p", against=dummy).found


@pytest.mark.slow
@pytest.mark.parametrize(
    "sound",
    [
        lambda t: 100 * t["old"],
        lambda t: logit(t["old"]),
        lambda t: t["old"].round(1),
        lambda t: t["old"].mask(t.index % 5 == 0, 0.4),
        lambda t: t["old"] / (1 - t["old"]),
        lambda t: (5 * t["old"]).round(),
        lambda t: 1 * (t["old"] > 0.5),
        lambda t: 1 * (t["old"] > 0.995),
    ],
)
def test_a_sound_rival_on_any_scale_is_not_called_broken(table, judged, sound):
    assert judged(table.assign(old=sound), score="p", against="old").verdict.decision == "switch"


def test_a_rival_of_labels_is_compared_on_decisions(table, judged):
    result = judged(table.assign(old=table["old"] >= 0.5), score="twin", against="old")
    comparison = result.evidence.comparison
    own = [balanced_accuracy_score(table["y"], table[name] >= 0.5) for name in ("old", "twin")]
    assert comparison.gain.value == pytest.approx(own[1] - own[0])
    assert "roc_auc" not in comparison.table.index
    assert result.verdict.decision == "undecided"


def test_labels_that_trade_one_error_for_the_other_leave_it_to_the_costs(judged):
    rng = np.random.default_rng(0)
    p = expit(rng.normal(-3, 1.5, 5000))
    table = pd.DataFrame({"y": rng.random(5000) < p, "p": p})
    table["old"] = blurred(table, 1) > 0.1
    assert "costs" in judged(table, score="p", against="old").verdict.text
    assert judged(table, score="p", against="old", costs=COSTS).verdict.decision == "switch"


def test_a_win_that_rests_on_a_leak_or_on_some_rows_is_no_switch(table, judged):
    leaky = table[["y", "age", "old"]].assign(closed=table["y"] * (table.index % 5 > 0))
    some_rows = table.assign(p=table["p"].mask(table.index % 3 == 0))
    fitted_on_them = table.assign(p=0.8 * table["y"] + 0.2 * table["p"])
    for result in (
        judged(leaky, against="old"),
        judged(some_rows, score="p", against="old"),
        judged(fitted_on_them, score="p", against="old"),
    ):
        assert result.evidence.comparison.gain.low > 0
        assert result.verdict.decision == "undecided"


def test_a_win_on_a_class_that_nobody_chose_is_no_switch(table, judged):
    third = table["age"] + np.random.default_rng(1).normal(size=len(table)) > 1.5
    three = table[["age", "spend"]].assign(y=table["y"].mask(third, 2))
    three["old"] = expit(three["age"] + np.random.default_rng(3).normal(0, 2, len(three)))
    assert judged(three, against="old").verdict.decision == "undecided"
    assert judged(three, against="old", positive=2).verdict.text.startswith("Switch")


SCALES = [lambda p: 100 * p, logit, lambda p: p / 10, lambda p: 300 + 550 * p]


@pytest.mark.parametrize("scale", SCALES)
def test_costs_on_another_scale_get_a_threshold_from_other_rows(customers, judged, scale):
    table = customers(8000)
    honest = judged(table, score="p", costs=COSTS).evidence.costs.saving
    result = judged(table.assign(p=scale(table["p"])), score="p", costs=COSTS)
    saving, rest = result.evidence.costs.saving, table[result.evidence.scores.judged]
    flags = scale(rest["p"]) >= saving.threshold
    assert saving.rows == len(rest) == 4000
    assert saving.cost == pytest.approx(np.mean(flags * (1 - rest["y"]) + 6 * ~flags * rest["y"]))
    assert saving.gain.value == pytest.approx(honest.gain.value, abs=0.04)
    assert "no_saving" not in result.found


def test_the_labels_of_the_scored_rows_do_not_move_the_threshold(customers, judged):
    table = customers().assign(p=lambda t: 100 * t["p"])
    scores = judged(table, score="p", costs=COSTS).evidence.scores
    flipped = table.assign(y=table["y"].mask(scores.judged, 1 - table["y"]))
    assert judged(flipped, score="p", costs=COSTS).evidence.scores.threshold == scores.threshold


@pytest.mark.parametrize("scale", SCALES)
def test_a_rival_does_not_lose_for_its_scale(table, judged, scale):
    better_rival = table.assign(old=scale(table["p"]), p=blurred(table, 0.1))
    result = judged(better_rival, score="p", against="old", costs=COSTS)
    assert (result.evidence.comparison.deciding, result.verdict.decision) == ("cost", "undecided")


def test_a_threshold_that_cannot_be_right_is_refused(customers, judged):
    table = customers().assign(p=lambda t: 100 * t["p"])
    with pytest.raises(ValueError, match="another scale"):
        judged(table, score="p", threshold=0.5)
    assert judged(table, score="p", threshold=50).evidence.cautions == []
    with pytest.raises(ValueError, match="Give threshold="):
        judged(table[:25], score="p", costs=COSTS)
