"""Find the learners in the folders that a trainer has collected, and name them."""

import os
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from helpers._core.files import cause_of
from helpers._core.language import ENGLISH, _, refusal
from helpers.cli.editions import (
    edition_of,
    editions_in,
    holds_lessons,
    named_edition,
    notebooks_in,
    only,
)
from helpers.cli.records import Record, read_record
from helpers.cli.workspace import DEFAULT_FOLDER, course_files, learner_folder

_DEPTH = 4  # enough for class/ana/download/clone/my-course


class Learner(NamedTuple):
    """A row of the class. If the folder could not be read, `record` is None and `notes` say why."""

    name: str
    folder: Path
    record: Record | None
    notes: list[str]


def _subfolders(folder: Path) -> list[Path]:
    found = {path.name: path for path in sorted(folder.iterdir()) if os.path.isdir(path)}
    if DEFAULT_FOLDER in found:
        found.pop("notebooks", None)  # a clone's originals
    return [path for name, path in found.items() if not name.startswith((".", "__"))]


def _holds_work(folder: Path) -> bool:
    """Whether it has one of the course's notebooks, under its own name or another."""
    notebooks = notebooks_in(folder)
    if {path.name for path in notebooks} & {path.name for path in course_files()}:
        return True
    record = read_record(folder, notebooks)
    return bool(record.passed or record.to_retry or record.missed)


def _work_in(folder: Path, depth: int = _DEPTH) -> list[Path]:
    """The folders of work at or below this one."""
    try:
        if _holds_work(folder):
            return [folder]
        below = _subfolders(folder) if depth else []
    except OSError:  # its own row reports this, if it has one
        return []
    return [found for path in below for found in _work_in(path, depth - 1)]


def _with_other_editions(folder: Path) -> Path:
    """From the folder of a translated edition, the one that holds the learner's English too."""
    return folder.parent if named_edition(folder) and holds_lessons(folder.parent) else folder


def _rows(folder: Path) -> list[tuple[Path, Path]]:
    """For each learner: the folder that names them, and the one to read."""
    found = _work_in(folder)
    if len(found) < 2:
        return [(folder, _with_other_editions(found[0]) if found else folder)]
    branches = {path.relative_to(folder).parts[0] for path in found}
    # Where several subfolders hold work, one that holds none is a learner who needs help.
    below = _subfolders(folder) if len(branches) > 1 else [folder / branches.pop()]
    return [row for path in below for row in _rows(path)]


def _names(folders: Sequence[Path]) -> list[str]:
    """What is left of each path without the start that all share, and without "my-course"."""
    roots = [
        p.parent if named_edition(p) and p.parent.name == DEFAULT_FOLDER else p for p in folders
    ]
    short = [path.parent if path.name == DEFAULT_FOLDER else path for path in roots]
    counts = Counter(short)
    paths = [s if counts[s] == 1 else whole for s, whole in zip(short, folders, strict=True)]
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    return [Path(*path.parts[shared:]).as_posix() for path in paths]


def _read(name: str, folder: Path) -> Learner:
    try:
        learner_folder(folder)
        found = [path for part in (folder, *editions_in(folder)) for path in notebooks_in(part)]
        if not found:
            raise refusal("There is no notebook in {folder}.", folder=folder)
        record = read_record(folder, found)
    except FileNotFoundError:
        cause = _("There is no folder {folder}.", folder=folder)
    except (OSError, ValueError, RuntimeError) as error:  # the last is a link to itself
        cause = cause_of(error)
    else:
        return Learner(name, folder, record, record.notes)
    return Learner(name, folder, None, [cause])


def _absolute(folder: Path) -> Path:
    return Path(os.path.abspath(os.path.expanduser(folder)))


def find_learners(folders: Sequence[Path]) -> list[Learner]:
    """The learners in these folders, each of which may be one learner's or a whole class's."""
    rows: dict[str, tuple[Path, Path]] = {}
    for folder in folders:
        for named, work in _rows(_absolute(folder)):
            rows.setdefault(os.path.realpath(work), (named, work))
    names = _names([named for named, work in rows.values()])
    return [_read(name, work) for name, (named, work) in zip(names, rows.values(), strict=True)]


def common_language(folders: Sequence[Path]) -> str:
    """The language of all the lessons in these folders, or English if they have several."""
    found = set()
    for folder in folders:
        for work in _work_in(_absolute(folder)):
            found.add(edition_of(work))
            if ENGLISH in found:
                return ENGLISH
    return only(found)
