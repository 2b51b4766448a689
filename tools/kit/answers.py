"""Write the answer key in Markdown, for the website. `make kit` makes the one to use in a room."""

from collections.abc import Iterator

from helpers._core.language import _
from helpers.exercises import quiz
from helpers.lessons import LESSONS, Lesson
from tools.kit.markup import literal
from tools.kit.solutions import Solution, WrongAnswer, solutions
from tools.kit.teaching import teaching
from tools.lessons.tables import numbered_title
from tools.paths import ROOT


def _wrong_answer(wrong: WrongAnswer) -> str:
    diagnosis = literal(wrong.diagnosis)
    if wrong.example is None:
        return _("`{answer}`: {say}", answer=wrong.answer, say=diagnosis)
    return _(
        "`{answer}` on example {n}: {say}", answer=wrong.answer, n=wrong.example, say=diagnosis
    )


def _exercise(solution: Solution) -> Iterator[str]:
    yield f"### {solution.heading}"
    yield solution.statement
    if solution.expected:
        yield _("**The answer is** `{answer}`.", answer=solution.expected)
    for number, example in enumerate(solution.examples, start=1):
        yield _("**Example {n}** gives `{result}`:", n=number, result=example.result)
        yield f"```text\n{example.arguments}\n```"
    if solution.remark:
        yield literal(solution.remark)
    if solution.question:
        yield solution.question
    yield literal(solution.takeaway)
    yield f"```python\n{solution.code}```"
    yield _("**Wrong answers, and what to say:**")
    yield "\n".join(f"- {_wrong_answer(wrong)}" for wrong in solution.wrong_answers)


def _lesson(lesson: Lesson) -> Iterator[str]:
    notes = teaching(lesson)
    yield f"## {numbered_title(lesson)}"
    rows = [f"| {_('What they believe')} | {_('What to show')} |", "|---|---|"]
    rows += [f"| {belief} | {cure} |" for belief, cure in notes.misconceptions.items()]
    yield "\n".join(rows)
    yield _("**Debrief questions:**")
    yield "\n".join(f"1. {question}" for question in notes.debrief)
    for solution in solutions(lesson):
        yield from _exercise(solution)
    yield "### " + _("Quiz {id}", id=lesson.id)
    for position, question in enumerate(quiz(lesson.id).questions, start=1):
        yield f"**{position}.** {literal(question.text)}"
        yield "\n".join(
            f"- {literal(option)} **{verdict.lead}** {literal(verdict.text)}"
            for option, verdict in question.options()
        )


def answers() -> str:
    """The whole key, as one page of Markdown."""
    blocks = [
        "# " + _("Solutions and quiz answers"),
        _("For trainers. The mistakes listed are those that each check recognises, in its words."),
    ]
    for lesson in LESSONS.values():
        blocks.extend(_lesson(lesson))
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    (ROOT / "build").mkdir(exist_ok=True)
    (ROOT / "build" / "answers.md").write_text(answers(), encoding="utf-8")
