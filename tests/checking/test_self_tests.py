"""How a self-test scores a learner's answers."""

import re

import pytest

from helpers import self_test
from helpers.lessons import SELF_TESTS

each_form = pytest.mark.parametrize("form", SELF_TESTS)


def answers(form):
    """The right letter for each question."""
    test = self_test(form)
    return {number: test.key(number) for number in test.questions}


@each_form
def test_a_score_points_to_the_lessons_of_the_missed_questions(form):
    typed = {number: f" ({letter.upper()})" for number, letter in answers(form).items()}
    assert "20 of 20 right. There is no lesson" in repr(self_test(form.lower()).check(typed))
    result = self_test(form).check(typed | {5: "d", 17: "?"})
    assert "18 of 20 right" in result.lead
    assert result.metadata == {"self_test": {"form": form, "missed": [5, 17]}}
    links = re.findall(r'href="(.*?)"', result.to_html())
    assert links == ["05_precision_and_recall.ipynb", "14b_shap_in_practice.ipynb"]
    assert (result.to_html().count("✔"), result.to_html().count("✘")) == (2, 1)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({3: "", 9: ..., 20: None}, "no answer: 3, 9, 20."),
        ({4: "ab"}, "question 4 is <code>'ab'</code>"),
        ({4: 2}, "question 4 is <code>2</code>"),
        ({4: "<i>"}, "&lt;i&gt;"),
    ],
)
def test_a_blank_or_unreadable_answer_is_named_and_nothing_is_scored(changes, said):
    result = self_test("A").check(answers("A") | changes)
    assert said in result.to_html()
    assert result.metadata == {}


def test_misuse_names_its_cause():
    with pytest.raises(ValueError, match="No form 'C'"):
        self_test("C")
    with pytest.raises(TypeError, match="dictionary"):
        self_test("A").check(["a"] * 20)
