"""Multiple-choice questions that explain every option, and need neither kernel nor script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from helpers._core.display import Box, inline
from helpers._core.language import Translate, _


class Right(str):
    """The reason that goes with the right option."""


@dataclass(frozen=True)
class Question:
    """A question, and its options in the order shown, each with why it is right or wrong."""

    text: str
    reasons: Mapping[str, str]

    def reworded(self, say: Translate) -> "Question":
        """The question in another language."""
        text = say(self.text, "")
        pairs = ((say(one, ""), type(why)(say(why, ""))) for one, why in self.reasons.items())
        return Question(text, dict(pairs))

    def options(self) -> list[tuple[str, Box]]:
        """Each option with its verdict."""
        verdicts = {True: ("good", _("✔ Yes.")), False: ("bad", _("✘ No."))}
        return [
            (option, Box(*verdicts[isinstance(why, Right)], why))
            for option, why in self.reasons.items()
        ]


@dataclass(frozen=True, repr=False)
class Quiz:
    """A lesson's questions. Opening an option shows whether it is right, and why."""

    questions: Sequence[Question]

    def __repr__(self) -> str:
        lines = []
        for number, question in enumerate(self.questions, start=1):
            lines.append(f"{number}. {question.text}")
            lines += [f"   - {option}" for option, verdict in question.options()]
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
