"""The numbered statements of a review's report, each with the reviewer's verdict."""

import re
from typing import NamedTuple

from helpers._core.language import _
from helpers.exercises import exercises_of
from helpers.lessons import Lesson
from tools.kit.markup import without_links
from tools.kit.reading import cells, table_rows, text_of
from tools.kit.solutions import values

_NUMBERED = re.compile(r"(?:> )?\*\*\(?(\d+)[.)]\*\* (.*)", re.DOTALL)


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
    """Nothing, unless the lesson is a review. Its first exercise asks for the faulty numbers."""
    if not lesson.id.endswith("r"):
        return []
    faulty = values(exercises_of(lesson.id)[0])[0]
    why = {row[0]: without_links(max(row, key=len)) for row in table_rows(text_of(lesson))}
    return [
        Assertion(i, int(m[1]), re.sub(r"\n(> )?", " ", m[2]), int(m[1]) in faulty, why[m[1]])
        for i, cell in enumerate(cells(lesson))
        for m in map(_NUMBERED.match, cell.text.split("\n\n"))
        if m
    ]
