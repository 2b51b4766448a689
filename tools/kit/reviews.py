"""The numbered statements of a review's report, each with the reviewer's verdict."""

import re
from typing import NamedTuple

from helpers._core.language import _
from helpers.exercises import exercises_of
from helpers.lessons import Lesson
from tools.kit.markup import without_links
from tools.kit.reading import cells, table_rows, text_of
from tools.kit.solutions import answers_of

_NUMBERED = re.compile(r"(?:> )?\*\*\(?(?P<number>\d+)[.)]\*\* (?P<text>.*)", re.DOTALL)


class Assertion(NamedTuple):
    """A statement of the report. `why` explains the verdict."""

    position: int
    number: int
    text: str
    faulty: bool
    why: str

    @property
    def verdict(self) -> str:
        if self.faulty:
            return _("Statement {n} is faulty", n=self.number)
        return _("Statement {n} is sound", n=self.number)


def assertions(lesson: Lesson) -> list[Assertion]:
    """The statements of a review's report, in order. Any other lesson has none."""
    if not lesson.is_review:
        return []
    # The first exercise asks for the numbers of the faulty statements.
    faulty = answers_of(exercises_of(lesson.id)[0]).right
    # In the reviewer's table, a row starts with a number, and its longest cell is the reason.
    reasons = {row[0]: without_links(max(row, key=len)) for row in table_rows(text_of(lesson))}
    report = []
    for position, cell in enumerate(cells(lesson)):
        for paragraph in cell.text.split("\n\n"):
            if match := _NUMBERED.match(paragraph):
                number = int(match["number"])
                text = re.sub(r"\n(> )?", " ", match["text"])
                why = reasons[match["number"]]
                report.append(Assertion(position, number, text, number in faulty, why))
    return report
