"""Estimate how long a beginner needs for a lesson, without its optional task.

Usage: python -m tools.lessons.pace [NN ...]
"""

import re
import sys

from helpers.exercises import Task, exercises_of
from tools.lessons.sources import SOURCES, read_source

WORDS_PER_MINUTE = 140
SECONDS_FOR = {
    "words": 60 / WORDS_PER_MINUTE,
    "open lines of code": 8,
    "figures": 40,
    "explorers": 180,
    "functions to write": 240,
    "other exercises": 120,
    "quizzes": 180,
}
# A learner looks lessons up in the map of the course, and does not read it through.
_ROW_OF_THE_MAP = re.compile(r"^\| \[.*\]\(\w+\.ipynb\) \|.*", re.MULTILINE)


def contents(lesson_id: str) -> dict[str, int]:
    """How much of each kind of work the lesson holds, up to its takeaways."""
    n_words = 0
    n_figures = 0
    open_lines = []
    for cell in read_source(SOURCES[lesson_id]).cells:
        if cell.cell_type == "markdown":
            text, *optional_sections = re.split("## Your turn|## Further reading", cell.source)
            n_words += len(re.findall(r"\S*\w\S*", _ROW_OF_THE_MAP.sub("", text)))
            if optional_sections:
                break
        elif "fold" not in cell.metadata:
            open_lines += [line for line in cell.source.splitlines() if line.strip()]
        if "alt" in cell.metadata:
            n_figures += 1

    exercises = [item for item in exercises_of(lesson_id) if not isinstance(item, Task)]
    functions = [item for item in exercises if item.cases]
    explorers = [line for line in open_lines if re.match(r"\w+_explorer\(", line)]
    return {
        "words": n_words,
        "open lines of code": len(open_lines),
        "figures": n_figures,
        "explorers": len(explorers),
        "functions to write": len(functions),
        "other exercises": len(exercises) - len(functions),
        "quizzes": 1,
    }


def minutes(lesson_id: str) -> float:
    """The time that a beginner needs for this lesson."""
    seconds = sum(count * SECONDS_FOR[kind] for kind, count in contents(lesson_id).items())
    return seconds / 60


if __name__ == "__main__":
    for lesson_id in sys.argv[1:] or SOURCES:
        print(f"{lesson_id}: {minutes(lesson_id):.0f} minutes", contents(lesson_id))
