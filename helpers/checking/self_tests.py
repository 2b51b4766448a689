"""A test of multiple-choice questions, which scores itself and names the lessons to revisit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from helpers._core.checks import listing
from helpers._core.display import Box, box_style, inline
from helpers._core.language import _, template, translated, wrong_type
from helpers.checking.comparing import is_blank
from helpers.checking.quizzes import Question, Right
from helpers.checking.quoting import quote
from helpers.checking.replies import Reply
from helpers.lessons import Lesson

LETTERS = ("a", "b", "c", "d")
UNSURE = "?"


def score_words() -> dict[str, str]:
    """What a result says, in a notebook and on the site."""
    return {
        "score": template("Self-test {form}: {right} of {n} right."),
        "revisit": template("These are the lessons to study, or to revisit."),
        "perfect": template("There is no lesson to revisit."),
    }


class Advice(NamedTuple):
    """What a learner is told about a missed question, as plain text and as HTML."""

    text: str
    html: str


class _Result(Reply):
    """A score, then the advice on each missed question."""

    def __init__(
        self, lead: str, text: str, metadata: dict[str, Any], advice: Sequence[Advice]
    ) -> None:
        self.advice = advice
        super().__init__("info", lead, text, metadata=metadata)

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *(advice.text for advice in self.advice)])

    def to_html(self) -> str:
        return super().to_html() + "".join(advice.html for advice in self.advice)


@dataclass(frozen=True, repr=False)
class SelfTest:
    """One form of the test, with its questions by number."""

    form: str
    questions: Mapping[int, Question]
    lessons: Mapping[int, Lesson]  # the one that teaches each question

    def __repr__(self) -> str:
        return _("Self-test {form}: use .check(answers)", form=self.form)

    def key(self, number: int) -> str:
        """The letter of a question's right option."""
        is_right = [isinstance(reason, Right) for reason in self.questions[number].reasons.values()]
        return LETTERS[is_right.index(True)]

    def advice(self, number: int, letter: str, suffix: str = ".ipynb") -> Advice:
        """The lesson behind a missed question. In HTML, it has a link and a folded explanation."""
        lesson = self.lessons[number]
        title = f"{lesson.id}. {translated(lesson.title)}"
        link = f'<a href="{lesson.name}{suffix}">{escape(title)}</a>'
        line = template("Question {number}: see lesson {lesson}")
        summary = _("Show the answer")
        html = (
            f'<div style="{box_style("quiet")}">{line.format(number=number, lesson=link)}'
            f'<details><summary style="cursor:pointer">{summary}</summary>'
            f"{self._explanation(number, letter)}</details></div>"
        )
        return Advice(line.format(number=number, lesson=title), html)

    def _explanation(self, number: int, letter: str) -> str:
        """As HTML: the question, the option chosen if there is one, and then the right option."""
        question = self.questions[number]
        options = dict(zip(LETTERS, question.options(), strict=True))
        shown = [] if letter == UNSURE else [options[letter]]
        shown.append(options[self.key(number)])
        boxes = [Box(verdict.tone, option, repr(verdict)).to_html() for option, verdict in shown]
        return f"<p>{inline(question.text)}</p>{''.join(boxes)}"

    def check(self, answers: Mapping[int, str]) -> Box:
        """Score a letter, or "?", for each question's number. A part of a test gets no score."""
        if not isinstance(answers, Mapping):
            raise wrong_type("Give a dictionary, with a letter for the number of each question.")
        letters = {number: _letter(answers.get(number)) for number in self.questions}
        unscored = _("Self-test {form} has no score yet.", form=self.form)
        for number, letter in letters.items():
            if letter not in (*LETTERS, UNSURE, ""):
                text = _(
                    "Your answer to question {number} is `{answer}`. Give one of {options}.",
                    number=number,
                    answer=quote(answers[number]),
                    options=listing([*LETTERS, UNSURE], spell=repr),
                )
                return Reply("bad", unscored, text)
        unanswered = [str(number) for number, letter in letters.items() if not letter]
        if unanswered:
            text = _(
                "These questions have no answer: {numbers}. Type a letter or `?` between the "
                "quotes, then choose Run > Run All Cells.",
                numbers=", ".join(unanswered),
            )
            return Reply("quiet", unscored, text)
        return self._score(letters)

    def _score(self, letters: Mapping[int, str]) -> Box:
        missed = [number for number, letter in letters.items() if letter != self.key(number)]
        n_right = len(letters) - len(missed)
        words = score_words()
        return _Result(
            lead=words["score"].format(form=self.form, right=n_right, n=len(letters)),
            text=words["revisit" if missed else "perfect"],
            metadata={"self_test": {"form": self.form, "missed": missed}},
            advice=[self.advice(number, letters[number]) for number in missed],
        )


def _letter(answer: Any) -> str:
    """The letter in an answer as people type it, such as "B" or "(b)". A blank gives ""."""
    return "" if is_blank(answer) else str(answer).strip(" ().").lower()
