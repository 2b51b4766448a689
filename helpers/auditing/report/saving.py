"""Where a report may be written, and in which form."""

import mimetypes
from pathlib import Path

from helpers._core.language import _, refusal
from helpers.auditing.report.data import GENERATOR

_SIGNATURES = [f'<meta name="generator" content="{GENERATOR}">', f'"generator": "{GENERATOR}"']
_SIGNATURE_WITHIN = 300  # bytes from the start of a report
_SUITABLE_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "application/json")


def names_json(path: Path) -> bool:
    """Whether a file's name ends in .json, in capitals or not."""
    return path.suffix.lower() == ".json"


def check_destination(path: Path) -> None:
    """Refuse a path where a report cannot go, or where it would replace something else."""
    if not path.parent.is_dir():
        raise FileNotFoundError(
            _("There is no folder {parent} to write the report in.", parent=path.parent)
        )
    if path.is_dir():
        raise IsADirectoryError(
            _("{path} is a folder. Name a file, such as report.html.", path=path)
        )
    if path.exists() and path.stat().st_size > 0:
        with path.open("rb") as existing:
            start = existing.read(_SIGNATURE_WITHIN)
        if not any(signature.encode() in start for signature in _SIGNATURES):
            raise FileExistsError(
                _("{path} exists and is not an audit report. Choose another name.", path=path)
            )
    file_type, _encoding = mimetypes.guess_type(path.name)
    if file_type is not None and file_type not in _SUITABLE_TYPES:
        raise refusal(
            "A report is a page or data, so {path} must end in .html or .json. For a PDF, print "
            "the page from a browser.",
            path=path,
        )
