"""The kit's front page, which says what is there."""

from pathlib import Path

from helpers._core.language import _
from helpers.lessons import LESSONS
from tools.kit import pages
from tools.kit.slides import deck_name
from tools.lessons.tables import question


def write(folder: Path, listings: list[pages.Listing]) -> None:
    """List each part, then each lesson with its slides and its answers."""
    pages.write(
        folder / "index.html",
        "index.html",
        _("The trainer's kit"),
        listings=listings,
        lessons=LESSONS.values(),
        question=question,
        deck_name=deck_name,
    )
