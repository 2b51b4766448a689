"""Estimate how long a beginner needs for a lesson, without its optional task.

Usage: python -m tools.lessons.pace [NN ...]
"""

import re
import sys

from helpers.exercises import Task, exercises_of
from tools.lessons.notebooks import SOURCES, read_source

SECONDS_FOR = {
    "words": 60 / 140,
    "open lines of code": 8,
    "figures": 40,
    "explorers": 180,
    "functions to write": 240,
    "other exercises": 120,
    "quizzes": 180,
}


def contents(key: str) -> dict[str, int]:
    """How much of each kind of work the lesson holds, up to its takeaways."""
    words, lines, figures = 0, [], 0
    for cell in read_source(SOURCES[key]).cells:
        if cell.cell_type == "markdown":
            text, *optional = re.split("## Your turn|## Further reading", cell.source)
            words += len(re.findall(r"\S*\w\S*", text))
            if optional:
                break
        elif "fold" not in cell.metadata:
            lines += [line for line in cell.source.splitlines() if line.strip()]
        figures += "alt" in cell.metadata
    items = [item for item in exercises_of(key) if not isinstance(item, Task)]
    functions = sum(bool(item.cases) for item in items)
    explorers = sum(bool(re.match(r"\w+_explorer\(", line)) for line in lines)
    counts = words, len(lines), figures, explorers, functions, len(items) - functions, 1
    return dict(zip(SECONDS_FOR, counts, strict=True))


def minutes(key: str) -> float:
    """The estimate."""
    return sum(count * SECONDS_FOR[kind] for kind, count in contents(key).items()) / 60


if __name__ == "__main__":
    for key in sys.argv[1:] or SOURCES:
        print(f"{key}: {minutes(key):.0f} minutes", contents(key))
