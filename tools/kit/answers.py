"""Write the answer key in Markdown, for the website. `make kit` makes the one to use in a room."""

from collections.abc import Iterator

from helpers._core.language import _, translated
from helpers.exercises import quiz
from helpers.lessons import LESSONS, Lesson
from tools.kit.markup import literal
from tools.kit.solutions import Solution, Wrong, solutions
from tools.kit.teaching import teaching
from tools.paths import ROOT


def _wrong(wrong: Wrong) -> str:
    if wrong.example:
        values = {"answer": wrong.answer, "n": wrong.example, "say": literal(wrong.say)}
        return _("`{answer}` on example {n}: {say}", **values)
    return _("`{answer}`: {say}", answer=wrong.answer, say=literal(wrong.say))


def _exercise(solution: Solution) -> Iterator[str]:
    yield f"### {solution.heading}"
    yield solution.statement
    if solution.expected:
        yield _("**The answer is** `{answer}`.", answer=solution.expected)
    for n, example in enumerate(solution.examples, start=1):
        yield _("**Example {n}** gives `{result}`:", n=n, result=example.result)
        yield f"```text\n{example.arguments}\n```"
    yield from filter(None, [literal(solution.remark), solution.question])
    yield literal(solution.takeaway)
    yield f"```python\n{solution.code}```"
    yield _("**Wrong answers, and what to say:**")
    yield "\n".join(f"- {_wrong(wrong)}" for wrong in solution.wrong)


def _lesson(lesson: Lesson) -> Iterator[str]:
    notes = teaching(lesson)
    yield f"## {lesson.id}. {translated(lesson.title)}"
    yield f"| {_('What they believe')} | {_('What to show')} |\n|---|---|\n" + "\n".join(
        f"| {belief} | {cure} |" for belief, cure in notes.misconceptions.items()
    )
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
    """The page."""
    blocks = [
        "# " + _("Solutions and quiz answers"),
        _("For trainers. The mistakes listed are those that each check recognises, in its words."),
        *(block for lesson in LESSONS.values() for block in _lesson(lesson)),
    ]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    (ROOT / "build").mkdir(exist_ok=True)
    (ROOT / "build" / "answers.md").write_text(answers(), encoding="utf-8")
