"""The format and the bytes of a file, which may be compressed or in an archive."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.tables.limits import refuse_beyond

_FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".txt", ".data", ".dat", ".tab", ".psv", ""], "text"),
    **dict.fromkeys([".xlsx", ".xlsm"], "workbook"),
    **dict.fromkeys([".parquet", ".parq", ".pq"], "parquet"),
}
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# zipfile raises RuntimeError for a password, and for a method of compression that it lacks.
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def unpack(path: Path) -> tuple[str, Path | bytes]:
    """The format ("text", "workbook" or "parquet"), and the bytes, or a Parquet table's path."""
    if path.is_dir():
        return "parquet", path
    refuse_beyond(n_bytes=path.stat().st_size)
    suffix = path.suffix.lower()
    try:
        if suffix == ".zip":
            return _only_table(path)
        if suffix in _OPENERS:
            kind = _format(path.stem)
            with _OPENERS[suffix](path) as stream:
                # These formats do not state their size. Measure it before anything is held.
                while stream.read(1 << 16):
                    refuse_beyond(n_bytes=stream.tell())
                stream.seek(0)
                return kind, stream.read()
    except _DAMAGE as error:
        raise refusal("It cannot be unpacked ({error}).", error=error) from None
    kind = _format(path.name)
    return kind, path if kind == "parquet" else path.read_bytes()


def is_aside(path: PurePath) -> bool:
    """Whether a file in a folder or an archive is one of those that come with a table."""
    hidden = any(part.startswith((".", "_")) and "=" not in part for part in path.parts)
    return hidden or bool(re.fullmatch("readme|licen[cs]e", path.stem.lower()))


def _format(name: str) -> str:
    if (suffix := PurePath(name).suffix.lower()) not in _FORMATS:
        raise refusal("Save it in one of these formats: .csv, .tsv, .txt, .xlsx, .parquet.")
    return _FORMATS[suffix]


def _only_table(path: Path) -> tuple[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
        if len(names) > 1:
            names = [name for name in names if not is_aside(PurePath(name))]
            names = [name for name in names if PurePath(name).suffix.lower() in _FORMATS]
        if not names:
            raise refusal("The archive holds no table.")
        if len(names) > 1:
            raise refusal(
                "The archive holds several tables: {names}. Unpack it, and choose one.",
                names=listing(names),
            )
        refuse_beyond(n_bytes=archive.getinfo(names[0]).file_size)
        return _format(names[0]), archive.read(names[0])
