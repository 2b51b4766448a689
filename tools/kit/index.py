"""The kit's front page, which says what is there."""

from pathlib import Path

from helpers._core.language import _
from helpers.lessons import LESSONS
from tools.kit import pages
from tools.kit.reading import question
from tools.kit.slides import deck_name


def write(folder: Path, listings: list[pages.Listing]) -> None:
    """List each part, then each lesson with its slides and its answers."""
    lessons = [(lesson, question(lesson), deck_name(lesson)) for lesson in LESSONS.values()]
    title = _("The trainer's kit")
    pages.write(folder / "index.html", "index.html", title, listings=listings, lessons=lessons)
