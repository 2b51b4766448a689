"""The answer key: one page, in which an exercise is found by its number."""

from collections.abc import Iterable
from pathlib import Path

from helpers._core.language import _
from helpers.exercises import quiz
from helpers.lessons import LESSONS, Lesson
from tools.kit import pages
from tools.kit.reviews import assertions
from tools.kit.solutions import solutions
from tools.kit.teaching import teaching


def write(folder: Path, lessons: Iterable[Lesson] = LESSONS.values()) -> pages.Listing:
    """Every exercise and quiz, with each lesson's misconceptions and debrief questions."""
    rows = [
        (lesson, teaching(lesson), assertions(lesson), solutions(lesson), quiz(lesson.id).questions)
        for lesson in lessons
    ]
    pages.write(folder / "answers.html", "key.html", _("Answer key"), lessons=rows)
    about = _(
        "Type an exercise's number to see its statement, its result, its solution, and what to "
        "say of each common wrong answer. Type a lesson's number to print that lesson alone."
    )
    return pages.Listing(_("Answer key"), about, {_("Open the key"): "answers.html"})
