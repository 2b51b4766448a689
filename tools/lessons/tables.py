"""The tables of lessons in the README and in lesson 00's map, written from the catalogue."""

from functools import partial

from helpers._core.language import Translate, _, translated, words_of
from helpers.lessons import LESSONS, Lesson
from tools.lessons.generated import Writers

# Each group of lessons has a table, in the generated section of that name.
_GROUPS = {
    "core path": [lesson for lesson in LESSONS.values() if lesson.core],
    "further lessons": [lesson for lesson in LESSONS.values() if not lesson.core],
}


def words_of_lesson(lesson: Lesson) -> Translate:
    """The function that gives a lesson's texts in the reader's language."""
    return words_of(f"lessons/{lesson.id}")


def numbered_title(lesson: Lesson) -> str:
    """Such as "02. Accuracy", in the reader's language."""
    return f"{lesson.id}. {translated(lesson.title)}"


def question(lesson: Lesson) -> str:
    """The question that a lesson answers, in the reader's language."""
    return words_of_lesson(lesson)(lesson.question, "")


def _readme_table(lessons: list[Lesson]) -> str:
    rows = [_("| Lesson | What you learn | Minutes |"), "|---|---|---|"]
    for lesson in lessons:
        link = f"[{numbered_title(lesson)}](notebooks/{lesson.path.name})"
        summary = words_of_lesson(lesson)(lesson.summary, "")
        rows.append(f"| {link} | {summary} | {lesson.minutes} |")
    return "\n".join(rows)


def _map_table(lessons: list[Lesson]) -> str:
    rows = [_("| Lesson | The question it answers |"), "|:--|:--|"]
    for lesson in lessons:
        rows.append(f"| [{numbered_title(lesson)}]({lesson.path.name}) | {question(lesson)} |")
    return "\n".join(rows)


README_TABLES: Writers = {name: partial(_readme_table, group) for name, group in _GROUPS.items()}
MAP_TABLES: Writers = {name: partial(_map_table, group) for name, group in _GROUPS.items()}
