"""The test to take before and after the course, which scores itself.

Each `form_X` module holds QUESTIONS. The questions at the same place in each form test the same
judgement. A learner's notebook keeps its own copy of their text, so once they are released, no
question or option may change places.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from helpers._core.checks import listing
from helpers._core.display import Box, box_style, inline
from helpers._core.language import Translate, _, refusal, template, translated, words_of, wrong_type
from helpers.checking.quizzes import Question, Right
from helpers.checking.quoting import quote
from helpers.checking.replies import Reply
from helpers.exercises import form_a, form_b
from helpers.lessons import LESSONS, SELF_TESTS

LETTERS = ("a", "b", "c", "d")
UNSURE = "?"
_TAUGHT_IN = "01 02 03 04 05 06 07 07b 08 09 09b 10 11 12 13 14 14b 15 16 19"
# The lesson behind each question, by the question's number.
LESSON_OF = {number: LESSONS[key] for number, key in enumerate(_TAUGHT_IN.split(), start=1)}
_FORMS = {"A": form_a.QUESTIONS, "B": form_b.QUESTIONS}


def score_words() -> dict[str, str]:
    """What a result says, in a notebook and on the site."""
    return {
        "score": template("Self-test {form}: {right} of {n} right."),
        "revisit": template("These are the lessons to study, or to revisit."),
        "perfect": template("There is no lesson to revisit."),
    }


class _Result(Reply):
    """A score, then the advice on each missed question, as plain text and as HTML."""

    def __init__(self, *args: Any, advice: Sequence[tuple[str, str]], **kwargs: Any) -> None:
        self.advice = advice
        super().__init__(*args, **kwargs)

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *(text for text, html in self.advice)])

    def to_html(self) -> str:
        return "".join([super().to_html(), *(html for text, html in self.advice)])


@dataclass(frozen=True, repr=False)
class SelfTest:
    """One form of the test, with its questions by number."""

    form: str
    questions: Mapping[int, Question]

    def __repr__(self) -> str:
        return _("Self-test {form}: use .check(answers)", form=self.form)

    def key(self, number: int) -> str:
        """The letter of a question's right option."""
        reasons = self.questions[number].reasons.values()
        return LETTERS[[isinstance(why, Right) for why in reasons].index(True)]

    def advice(self, number: int, letter: str, suffix: str = ".ipynb") -> tuple[str, str]:
        """For a missed question, as text and as HTML: its lesson and, folded, the explanation."""
        lesson, question = LESSON_OF[number], self.questions[number]
        options = dict(zip(LETTERS, question.options(), strict=True))
        shown = [options[one] for one in (letter, self.key(number)) if one != UNSURE]
        boxes = [Box(box.tone, option, repr(box)).to_html() for option, box in shown]
        title = f"{lesson.id}. {translated(lesson.title)}"
        link = f'<a href="{lesson.name}{suffix}">{escape(title)}</a>'
        line = template("Question {number}: see lesson {lesson}")
        summary = _("Show the answer")
        return line.format(number=number, lesson=title), (
            f'<div style="{box_style("quiet")}">{line.format(number=number, lesson=link)}'
            f'<details><summary style="cursor:pointer">{summary}</summary>'
            f"<p>{inline(question.text)}</p>{''.join(boxes)}</details></div>"
        )

    def check(self, answers: Mapping[int, str]) -> Box:
        """Score a letter, or "?", for each question's number. A part of a test gets no score."""
        if not isinstance(answers, Mapping):
            raise wrong_type("Give a dictionary, with a letter for the number of each question.")
        given = {number: _letter(answers.get(number)) for number in self.questions}
        unscored = _("Self-test {form} has no score yet.", form=self.form)
        for number, letter in given.items():
            if letter not in (*LETTERS, UNSURE, ""):
                text = _(
                    "Your answer to question {number} is `{answer}`. Give one of {options}.",
                    number=number,
                    answer=quote(answers[number]),
                    options=listing([*LETTERS, UNSURE], spell=repr),
                )
                return Reply("bad", unscored, text)
        if blank := [str(number) for number, letter in given.items() if not letter]:
            text = _(
                "These questions have no answer: {numbers}. Type a letter or `?` between the "
                "quotes, then choose Run > Run All Cells.",
                numbers=", ".join(blank),
            )
            return Reply("quiet", unscored, text)
        missed = [number for number, letter in given.items() if letter != self.key(number)]
        words, n = score_words(), len(given)
        return _Result(
            "info",
            words["score"].format(form=self.form, right=n - len(missed), n=n),
            words["revisit" if missed else "perfect"],
            metadata={"self_test": {"form": self.form, "missed": missed}},
            advice=[self.advice(number, given[number]) for number in missed],
        )


def _letter(answer: Any) -> str:
    """An answer as people type it, such as "B" or "(b)". A blank is empty."""
    return "" if answer is None or answer is ... else str(answer).strip(" ().").lower()


def self_test(form: str) -> SelfTest:
    """Form "A" or "B" of the test to take before and after the course, to `.check(answers)`.

    >>> self_test("A").check({number: "?" for number in range(1, 21)}).lead
    'Self-test A: 0 of 20 right.'
    """
    name = str(form).upper()
    if name not in _FORMS:
        raise refusal("No form {form!r}: the forms are {forms}.", form=form, forms=listing(_FORMS))
    return reworded_form(name, words_of(f"pages/{SELF_TESTS[name].stem}"))


def reworded_form(form: str, say: Translate) -> SelfTest:
    """A form in the words that `say` gives."""
    questions = (Question(*item).reworded(say) for item in _FORMS[form].items())
    return SelfTest(form, dict(zip(LESSON_OF, questions, strict=True)))
