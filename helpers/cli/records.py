"""What a learner has done. The only record is the output saved in their notebooks."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from helpers._core.language import _
from helpers.exercises.self_tests import LESSON_OF
from helpers.lessons import SELF_TESTS


@dataclass
class Record:
    """The ids of the exercises passed and of those to retry, and notes on what was skipped."""

    passed: set[str] = field(default_factory=set)
    to_retry: set[str] = field(default_factory=set)
    missed: dict[str, set[int]] = field(default_factory=dict)  # in each self-test with a score
    notes: list[str] = field(default_factory=list)

    def score(self, form: str) -> int | None:
        """The number of right answers to a self-test, if it was taken."""
        return len(LESSON_OF.keys() - self.missed[form]) if form in self.missed else None


def _read_notebook(path: Path) -> Record | None:
    """None if it is no notebook."""
    try:
        if not path.is_file():  # reading a pipe would never end
            return None
        cells = json.loads(path.read_bytes())["cells"]
        marks = [output.get("metadata", {}) for cell in cells for output in cell.get("outputs", [])]
        verdicts = [mark["exercise"] for mark in marks if mark.get("exercise")]
        seen = {(verdict["id"], verdict["status"]) for verdict in verdicts}
        tests = [mark["self_test"] for mark in marks if mark.get("self_test")]
        return Record(
            passed={name for name, status in seen if status == "right"},
            to_retry={name for name, status in seen if status == "wrong"},
            missed={test["form"]: set(test["missed"]) for test in tests},
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def read_record(folder: Path, notebooks: Iterable[Path]) -> Record:
    """The work in these notebooks of a folder. An exercise that is right in any of them is passed.

    A self-test's score in its own notebook comes before one in a copy.
    """
    record, own = Record(), {path.name for path in SELF_TESTS.values()}
    for path in notebooks:
        if (found := _read_notebook(path)) is None:
            name = path.relative_to(folder).as_posix()
            record.notes.append(_("{name} is not a readable notebook, and was skipped.", name=name))
        else:
            record.passed |= found.passed
            record.to_retry |= found.to_retry
            earlier, new = record.missed, found.missed
            record.missed = earlier | new if path.name in own else new | earlier
    record.to_retry -= record.passed
    return record
