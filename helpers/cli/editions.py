"""Which edition a folder holds. A translated one lives in a subfolder named after its language."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from helpers._core.language import ENGLISH, languages
from helpers.cli.saved_notebooks import LESSON_NAMES, summary_of


def notebooks_in(folder: Path) -> list[Path]:
    """The notebooks in a folder, renamed copies included, sorted by name."""
    return sorted(path for path in folder.iterdir() if _is_current_notebook(path))


def _is_current_notebook(path: Path) -> bool:
    is_backup = ".backup-" in path.name  # set aside by `course reset`
    is_macos_stub = path.name.startswith("._")
    return path.suffix == ".ipynb" and not is_backup and not is_macos_stub


def holds_lessons(folder: Path) -> bool:
    """Whether a lesson is in the folder itself, under its own name."""
    return any(os.path.exists(folder / name) for name in LESSON_NAMES)


def named_edition(folder: Path) -> str | None:
    """The translated edition that a folder is named after."""
    return folder.name if folder.name != ENGLISH and folder.name in languages() else None


def editions_in(folder: Path) -> list[Path]:
    """The subfolders that are named after a translated edition."""
    paths = (folder / language for language in languages())
    return [path for path in paths if named_edition(path) and os.path.isdir(path)]


def edition_of(folder: Path) -> str | None:
    """The language of most of the course's notebooks in a folder.

    If it has none, this is the edition that the folder is named after.
    """
    try:
        notebooks = notebooks_in(folder)
    except OSError:  # the command that needs the folder reports this
        notebooks = []
    summaries = [summary_of(path) for path in notebooks]
    counts = Counter(summary.language for summary in summaries if summary.language)
    if not counts:
        return named_edition(folder)
    return max(counts, key=lambda language: counts[language])


def sole_language(candidates: Iterable[str | None]) -> str:
    """The one language among these, or English if there are several or none."""
    distinct = {language for language in candidates if language}
    return distinct.pop() if len(distinct) == 1 else ENGLISH
