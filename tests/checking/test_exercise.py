"""How an exercise talks to the learner."""

import dataclasses
import itertools
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from helpers import exercise


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (0.7, "without parentheses"),
        (lambda matrix: matrix.total(), "raised `AttributeError"),
        (lambda matrix: 0.5, "returns `0.5`"),
        (lambda matrix: None, "ends with `return`"),
    ],
)
def test_common_slips_get_advice(answer, advice):
    assert advice in exercise("02.1").check(answer).text


def test_a_choice_forgives_case_and_lists_its_options():
    assert exercise("02.2").check(" The Same").tone == "good"
    assert "'higher', 'lower', 'the same'" in exercise("02.2").check("equal").text


def test_hints_come_one_at_a_time():
    fresh = dataclasses.replace(exercise("02.1"))
    assert [fresh.hint().lead for _ in range(3)] == ["Hint 1 of 2.", "Hint 2 of 2.", "Hint 2 of 2."]


def test_a_learners_text_stays_text():
    assert "<img" not in exercise("02.1").check(lambda matrix: "<img src=x>").to_html()


def test_an_unknown_id_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"'02\.1', '02\.2'"):
        exercise("02.9")
    with pytest.raises(ValueError, match="No lesson '2'"):
        exercise("2.1")


def accuracy(matrix):
    return matrix.trace() / matrix.sum()


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("04.2", (0, 754), "comma"),
        ("04.2", "0,754", "comma"),
        ("09r.4", (-0, 6), "comma"),
        ("18.1", (100, 000, 000), "comma"),
        ("11.1", [10, 3, 92], "comma"),
        ("05.1", [0, 94, 0, 75, 0, 99], "comma"),
        ("05.1", [0.94, 0.75, 0.99, 0.5], "is not the answer"),
        ("04.2", "0.754", "quotes"),
        ("05.1", ["0.94", "0.75", "0.99"], "quotes"),
        ("04.2", 0.8, "rounded"),
        ("19.3", [0.7, 0.4], "rounded"),
        ("04.2", 0.7, "is not the answer"),
        ("05.2", 8.3, "percentage"),
        ("04.2", [0.754], "form"),
        ("02.1", lambda m: round(accuracy(m), 2), "rounded"),
        ("02.1", lambda m: round(accuracy(m), 5), "rounded"),
        ("04.1", lambda m: (m.diagonal() / m.sum(axis=1)).round(3), "rounded"),
        ("08.3", lambda *case: round(exercise("08.3").solve(*case)), "rounded"),
        ("04.1", lambda m: 100 * m.diagonal() / m.sum(axis=1), "percentage"),
        ("04.1", lambda m: (m.diagonal() / m.sum(axis=1))[:, None], "form"),
        ("02.1", lambda m: f"{accuracy(m):.1%}", "text"),
    ],
)
def test_a_slip_of_form_is_named(name, answer, advice):
    verdict = exercise(name).check(answer)
    assert verdict.tone == "bad"
    assert advice in verdict.text


def test_a_decimal_comma_typed_into_the_call_is_named():
    assert "comma" in exercise("04.2").check(0, 754).text
    assert "comma" in exercise("00.3").check(lambda y, wanted: (0, 25)).text


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("04.2", np.array(0.754)),
        ("04.2", Fraction(377, 500)),
        ("04.2", Decimal("0.754")),
        ("04.2", np.float32(0.754)),
        ("00.1", np.uint8(80)),
        ("02.2", np.array("the same")),
        ("11.1", [Fraction(10), np.array(3.92)]),
        ("11.1", pd.array([10, 3.92])),
        ("11.1", {"A": 10, "B": 3.92}.values()),
        ("19r.1", frozenset({2, 4, 6, 7, 9, 10.0})),
        ("19r.9", pd.Index(["B", "d", "f"])),
        ("02.1", lambda m: Fraction(int(m.trace()), int(m.sum()))),
        ("02.1", lambda m: np.array(accuracy(m))),
        ("17.1", lambda curves: np.asarray(curves - curves[:, :1]).view(np.matrix)),
    ],
)
def test_the_right_value_in_another_type_gets_a_tick(name, answer):
    assert exercise(name).check(answer).tone == "good"


class Unprintable(Exception):
    def __repr__(self):
        raise RuntimeError

    __str__ = __repr__


def holding_itself():
    items = []
    items += [items, items]
    return items


ODD = {
    "large": lambda: 10**30,
    "beyond floats": lambda: 10**5000,
    "beyond floats, twice": lambda: [10**400, 1],
    "complex": lambda: 2j,
    "signalling": lambda: Decimal("sNaN"),
    "missing": lambda: pd.NA,
    "masked": lambda: np.ma.masked,
    "date": lambda: np.datetime64("2020-01-01"),
    "matrix": lambda: np.eye(2).view(np.matrix),
    "sparse": lambda: sparse.eye_array(2),
    "loc": lambda: pd.DataFrame({"a": [1, 2]}).loc,
    "rolling": lambda: pd.Series([1, 2]).rolling(2),
    "groupby": lambda: pd.DataFrame({"a": [1, 2]}).groupby("a"),
    "class": lambda: np.ndarray,
    "endless": itertools.count,
    "long range": lambda: range(10**30),
    "circular": holding_itself,
    "unprintable": Unprintable,
    "huge text": lambda: "ab\n" * 10**6,
    "huge bytes": lambda: b"a" * 10**6,
    "huge dict": lambda: dict.fromkeys(range(10**6)),
    "huge set": lambda: set(range(10**6)),
    "huge inside": lambda: [["a" * 10**6] * 100] * 100,
    "wide": lambda: pd.DataFrame(np.zeros((3, 50_000))),
    "deep": lambda: np.zeros((3,) * 12),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ODD)
def test_an_odd_or_huge_answer_gets_a_short_verdict(kind):
    answer = ODD[kind]()
    verdicts = [exercise(name).check(answer) for name in ["04.2", "11.1", "20.2", "20.3", "19r.1"]]
    for name in ["02.1", "01.1", "17.1", "20.1"]:
        verdicts.append(exercise(name).check(lambda *_: answer))
    for verdict in verdicts:
        assert verdict.tone == "bad"
        assert len(verdict.text) < 250
        assert "\n" not in verdict.text


@pytest.mark.parametrize(
    "error",
    [SystemExit(), GeneratorExit(), Unprintable(), ValueError("a" * 10**6)],
    ids=lambda error: type(error).__name__,
)
def test_whatever_a_function_raises_gets_a_short_verdict(error):
    def answer(matrix):
        raise error

    text = exercise("02.1").check(answer).text
    assert f"raised `{type(error).__name__}" in text
    assert len(text) < 250


def test_the_stop_button_still_stops_a_check():
    def answer(matrix):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        exercise("02.1").check(answer)


def test_the_first_case_that_fails_is_the_one_quoted():
    verdict = exercise("02.1").check(lambda m: 0.5 if len(m) < 5 else sys.exit())
    assert verdict.code == "matrix = [[4, 2], [1, 3]]"


def test_a_function_prints_on_the_hand_made_cases_only_and_a_script_shows_nothing_else(capsys):
    exercise("02.1").check(lambda m: print(len(m)) or accuracy(m))
    assert capsys.readouterr().out == "2\n3\n4\n"
