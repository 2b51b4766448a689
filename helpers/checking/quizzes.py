"""Multiple-choice questions that explain every option, and need neither kernel nor script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from helpers._core.display import Box, inline
from helpers._core.language import Translate, _


class Right(str):
    """The reason that goes with the right option."""


class Option(NamedTuple):
    """An option of a question, and the box that says whether it is right, and why."""

    text: str
    verdict: Box


@dataclass(frozen=True)
class Question:
    """A question, and its options in the order shown, each with why it is right or wrong."""

    text: str
    reasons: Mapping[str, str]

    def reworded(self, translate: Translate) -> "Question":
        """The question in another language."""
        text = translate(self.text, "")
        reasons: dict[str, str] = {}
        for option, reason in self.reasons.items():
            new_option = translate(option, "")
            new_reason = translate(reason, "")
            reasons[new_option] = Right(new_reason) if isinstance(reason, Right) else new_reason
        return Question(text, reasons)

    def options(self) -> list[Option]:
        """Each option with its verdict."""
        return [Option(option, _verdict(reason)) for option, reason in self.reasons.items()]


def _verdict(reason: str) -> Box:
    if isinstance(reason, Right):
        return Box("good", _("✔ Yes."), reason)
    return Box("bad", _("✘ No."), reason)


def reworded_questions(
    questions: Mapping[str, Mapping[str, str]], translate: Translate
) -> list[Question]:
    """Questions in another language, from a lesson's QUIZ or a self-test's QUESTIONS."""
    return [Question(text, reasons).reworded(translate) for text, reasons in questions.items()]


@dataclass(frozen=True, repr=False)
class Quiz:
    """A lesson's questions. Opening an option shows whether it is right, and why."""

    questions: Sequence[Question]

    def __repr__(self) -> str:
        lines = []
        for number, question in enumerate(self.questions, start=1):
            lines.append(f"{number}. {question.text}")
            lines += [f"   - {option}" for option in question.reasons]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        parts = []
        for number, question in enumerate(self.questions, start=1):
            text = inline(question.text)
            parts.append(f'<p style="margin:14px 0 4px"><b>{number}. {text}</b></p>')
            parts += [
                f'<details style="margin:4px 0 4px 16px"><summary style="cursor:pointer">'
                f"{inline(option)}</summary>{verdict.to_html()}</details>"
                for option, verdict in question.options()
            ]
        return "\n".join(["<div>", *parts, "</div>"])
