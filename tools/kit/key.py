"""The answer key: one page, in which an exercise is found by its number."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from helpers._core.language import _
from helpers.checking.quizzes import Question
from helpers.exercises import quiz
from helpers.lessons import LESSONS, Lesson
from tools.kit import pages
from tools.kit.reviews import Assertion, assertions
from tools.kit.solutions import Solution, solutions
from tools.kit.teaching import Teaching, teaching


class LessonKey(NamedTuple):
    """All that the key says of one lesson."""

    lesson: Lesson
    notes: Teaching
    report: list[Assertion]
    solutions: list[Solution]
    questions: Sequence[Question]


def write(folder: Path, lessons: Iterable[Lesson] = LESSONS.values()) -> pages.Listing:
    """Every exercise and quiz, with each lesson's misconceptions and debrief questions."""
    keys = [
        LessonKey(
            lesson=lesson,
            notes=teaching(lesson),
            report=assertions(lesson),
            solutions=solutions(lesson),
            questions=quiz(lesson.id).questions,
        )
        for lesson in lessons
    ]
    pages.write(folder / "answers.html", "key.html", _("Answer key"), lessons=keys)
    about = _(
        "Type an exercise's number to see its statement, its result, its solution, and what to "
        "say of each common wrong answer. Type a lesson's number to print that lesson alone."
    )
    return pages.Listing(_("Answer key"), about, {_("Open the key"): "answers.html"})
