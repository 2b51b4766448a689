"""The format and the bytes of a file, which may be compressed or in an archive."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path, PurePath
from typing import IO, Any

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.tables import measuring
from helpers.auditing.tables.limits import refuse_beyond


class Format(Enum):
    """The kinds of file that have a reader."""

    TEXT = auto()
    JSON_LINES = auto()
    WORKBOOK = auto()
    PARQUET = auto()


_FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".txt", ".data", ".dat", ".tab", ".psv", ""], Format.TEXT),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], Format.JSON_LINES),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], Format.WORKBOOK),
    **dict.fromkeys([".parquet", ".parq", ".pq"], Format.PARQUET),
}
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# zipfile raises RuntimeError for a password, and for a method of compression that it lacks.
DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def is_parquet_on_disk(path: Path) -> bool:
    """Whether this is a Parquet file or a folder, of which only some columns need be read."""
    return path.is_dir() or _FORMATS.get(path.suffix.lower()) is Format.PARQUET


def unpack(path: Path) -> tuple[Format, bytes]:
    """A file's format and its unpacked bytes, once they are known to be within the limits."""
    refuse_beyond(n_bytes=path.stat().st_size)
    suffix = path.suffix.lower()
    if suffix != ".zip" and suffix not in _OPENERS:
        with path.open("rb") as stream:
            return _read(stream, path.name)
    try:
        if suffix in _OPENERS:
            with _OPENERS[suffix](path) as stream:
                return _read(stream, path.stem)
        with zipfile.ZipFile(path) as archive:
            name = _only_table(archive)
            refuse_beyond(n_bytes=archive.getinfo(name).file_size)
            with archive.open(name) as member:
                return _read(member, name)
    except DAMAGE as error:
        raise refusal("It cannot be unpacked ({error}).", error=error) from None


def is_aside(path: PurePath) -> bool:
    """Whether a file in a folder or an archive only comes with a table, as a README does."""
    hidden = any(part.startswith((".", "_")) and "=" not in part for part in path.parts)
    return hidden or bool(re.fullmatch("readme|licen[cs]e", path.stem.lower()))


def _read(stream: IO[bytes], name: str) -> tuple[Format, bytes]:
    """Go through a stream to measure it, and only then read it whole."""
    found = _FORMATS.get(PurePath(name).suffix.lower())
    if found is None:
        raise refusal(
            "Save it in one of these formats: .csv, .tsv, .txt, .jsonl, .xlsx, .xls, .ods, "
            ".parquet."
        )
    if found is Format.TEXT:
        measuring.measure_first_line(stream)
        stream.seek(0)
    if found in (Format.TEXT, Format.JSON_LINES):
        measuring.measure_lines(stream)
    else:
        measuring.measure_bytes(stream)
    stream.seek(0)
    return found, stream.read()


def _only_table(archive: zipfile.ZipFile) -> str:
    """The name of the one table in an archive."""
    names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
    if len(names) > 1:
        names = [name for name in names if not is_aside(PurePath(name))]
        names = [name for name in names if PurePath(name).suffix.lower() in _FORMATS]
        # Beside a table, a .json file usually describes it.
        names = [name for name in names if not name.lower().endswith(".json")] or names
    if not names:
        raise refusal("The archive holds no table.")
    if len(names) > 1:
        raise refusal(
            "The archive holds several tables: {names}. Unpack it, and choose one.",
            names=listing(names),
        )
    return names[0]
