"""The files that make up a Parquet table."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pyarrow

from helpers._core.language import refusal
from helpers.auditing.tables.limits import refuse_beyond
from helpers.auditing.tables.packing import is_aside

# These systems keep the parts that they have replaced, and only their log tells which those are.
_LOGS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi", "metadata/*.metadata.json": "Iceberg"}
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
_MOST_DIGITS = 20


@dataclass(frozen=True)
class Part:
    """One file, and the columns that the names of its folders give it, as in `year=2024`."""

    source: Path | pyarrow.Buffer
    keys: dict[str, str | None]


def find_parts(source: Path | bytes) -> list[Part]:
    """The parts of a file, of its bytes or of a folder, in the order of their numbers."""
    if isinstance(source, bytes):
        return [Part(pyarrow.py_buffer(source), {})]
    if source.is_file():
        refuse_beyond(n_bytes=source.stat().st_size)
        return [Part(source, {})]
    _refuse_stale_parts(source)
    files = [path.relative_to(source) for path in source.rglob("*") if path.is_file()]
    parts = [_part(source, path) for path in sorted(files, key=_by_number) if not is_aside(path)]
    if not parts:
        raise refusal("The folder holds no Parquet part.")
    return parts


def _refuse_stale_parts(folder: Path) -> None:
    """Raise if the parts in a folder may not be the table as it stands."""
    roots = [folder.resolve()]
    while "=" in roots[-1].name or roots[-1].name == "data":  # it may be a subfolder of a table
        roots.append(roots[-1].parent)
    for log, system in _LOGS.items():
        if any(list(root.glob(log)) for root in roots):
            raise refusal(
                "It is a table of {system}, whose folder may also hold rows that were removed or "
                "replaced. Export the table as plain Parquet, and give that.",
                system=system,
            )
    if (folder / "_temporary").is_dir():
        raise refusal(
            "Its subfolder _temporary shows that the job which writes it has not finished, so "
            "rows may be lacking."
        )


def _by_number(path: Path) -> str:
    """A key by which part-9 comes before part-10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(_MOST_DIGITS), path.as_posix())


def _part(folder: Path, path: Path) -> Part:
    with (folder / path).open("rb") as file:
        if file.read(4) != b"PAR1":
            raise refusal(
                "A folder must hold only Parquet parts, and {path} is not one.", path=path
            )
    keys: dict[str, str | None] = {}
    for subfolder in path.parent.parts:
        name, equals, value = subfolder.partition("=")
        if equals:
            keys[unquote(name)] = None if value == _NO_VALUE else unquote(value)
    return Part(folder / path, keys)
