"""Which edition a folder holds. A translated one lives in a subfolder named after its language."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from helpers._core.language import ENGLISH, languages
from helpers.lessons import LESSONS, SELF_TESTS

_LESSON_NAMES = {lesson.path.name for lesson in LESSONS.values()}
_NAMES = _LESSON_NAMES | {path.name for path in SELF_TESTS.values()}


def notebooks_in(folder: Path) -> list[Path]:
    """Renamed copies count. Those that `course reset` set aside do not, nor do macOS's stubs."""
    found = (path for path in folder.iterdir() if path.suffix == ".ipynb")
    return sorted(p for p in found if ".backup-" not in p.name and not p.name.startswith("._"))


def holds_lessons(folder: Path) -> bool:
    """Whether a lesson is in the folder itself, under its own name."""
    return any(os.path.exists(folder / name) for name in _LESSON_NAMES)


def named_edition(folder: Path) -> str | None:
    """The translated edition that a folder is named after."""
    return folder.name if folder.name != ENGLISH and folder.name in languages() else None


def editions_in(folder: Path) -> list[Path]:
    """The subfolders that are named after a translated edition."""
    paths = (folder / language for language in languages())
    return [path for path in paths if named_edition(path) and os.path.isdir(path)]


def _language_of(notebook: Path) -> str | None:
    """None for a notebook that is not the course's, or cannot be read."""
    with suppress(OSError, ValueError, AttributeError, RecursionError):
        if notebook.is_file():  # reading a pipe would never end
            marks = json.loads(notebook.read_bytes()).get("metadata", {}).get("course", {})
            if marks.get("language") in languages():
                return marks["language"]
            return ENGLISH if notebook.name in _NAMES else None
    return None


def edition_of(folder: Path) -> str | None:
    """The language of most of the course's notebooks in a folder. Without any, its name tells."""
    with suppress(OSError):  # the command that needs the folder reports this
        if found := Counter(filter(None, map(_language_of, notebooks_in(folder)))):
            return found.most_common(1)[0][0]
    return named_edition(folder)


def only(found: Iterable[str | None]) -> str:
    """The one language among these, or English if there are several or none."""
    distinct = set(filter(None, found))
    return distinct.pop() if len(distinct) == 1 else ENGLISH
