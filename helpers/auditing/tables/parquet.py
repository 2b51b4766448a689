"""The table in a Parquet file, or in a folder of its parts."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute
from pyarrow.parquet import ParquetFile, read_metadata

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.tables.limits import refuse_beyond
from helpers.auditing.tables.packing import is_aside

Part: TypeAlias = Path | pyarrow.Buffer


def parquet_table(source: Path | bytes, keep: Callable[[str], bool]) -> pd.DataFrame:
    """Every row, numbered from 1. Columns that fail `keep` are not read, and come back empty."""
    try:
        table, names, dated = _read(source, keep)
    except pyarrow.ArrowException as error:
        raise refusal("It is not a readable Parquet table ({error}).", error=error) from None
    try:
        frame = table.to_pandas()
    except TypeError:  # pandas cannot read its own description of a column of Arrow lists
        frame = table.to_pandas(ignore_metadata=True)
    frame = frame.reset_index(drop=not any(frame.index.names))
    frame.columns = [str(name).strip() for name in frame.columns]
    if len(repeated := frame.columns[frame.columns.duplicated()]):
        raise refusal("It repeats {columns}.", columns=listing(repeated))
    frame.index += 1
    # A named index comes first. pandas may have stored it last, or not as a column at all.
    stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
    index = [name for name in frame if name in stored or name not in names]
    order = [*index, *(name for name in names if not name.startswith("__index_level_"))]
    columns = {name: _plain(frame[name]) if keep(name) else np.nan for name in order}
    result = pd.DataFrame(columns, index=frame.index)
    result.attrs["dated"] = dated
    return result


def _read(
    source: Path | bytes, keep: Callable[[str], bool]
) -> tuple[pyarrow.Table, list[str], list[str]]:
    """The columns to keep, the names of all, and the names of those that hold dates."""
    parts = _parts(source)
    n_rows = sum(read_metadata(part).num_rows for part, _ in parts)
    refuse_beyond(n_rows=n_rows)
    if not n_rows:
        raise refusal("It has no rows.")
    names: list[str] = []
    n_bytes = 0
    for part, keys in parts:
        found = [*read_metadata(part).schema.to_arrow_schema().names, *keys]
        names = names or found
        if differing := sorted(set(names) ^ set(found)):
            raise refusal(
                "Only some of its parts have these columns: {differing}.",
                differing=listing(differing),
            )
        refuse_beyond(n_columns=len(names))
        for size in _sizes(part, keep):
            n_bytes += size
            refuse_beyond(n_bytes=n_bytes)
    tables = []
    for part, keys in parts:
        with ParquetFile(part) as file:
            wanted = [name for name in file.schema_arrow.names if keep(name.strip())]
            kinds = {field.name.strip(): str(field.type) for field in file.schema_arrow}
            table = file.read(list(dict.fromkeys(wanted)))
        for key in [key for key in keys if key not in wanted]:
            values = pyarrow.repeat(pyarrow.scalar(keys[key], pyarrow.string()), len(table))
            table = table.append_column(key, values)
        tables.append(table)
    if len(tables) > 1:
        table = pyarrow.concat_tables(tables, promote_options="permissive")
    if not table.num_columns:  # it would lose its length
        table = pyarrow.table({names[0]: pyarrow.nulls(n_rows)})
    dated = [name for name, kind in kinds.items() if kind.startswith(("date", "timestamp"))]
    return table, [name.strip() for name in names], dated


def _parts(source: Path | bytes) -> list[tuple[Part, dict[str, str | None]]]:
    """Each file, with the columns that the names of its folders give it, as in `year=2024`."""
    if isinstance(source, bytes) or source.is_file():
        return [(source if isinstance(source, Path) else pyarrow.py_buffer(source), {})]
    files = [path.relative_to(source) for path in source.rglob("*") if path.is_file()]
    files.sort(key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), path.as_posix()))
    parts: list[tuple[Part, dict[str, str | None]]] = []
    for path in (path for path in files if not is_aside(path)):
        with (source / path).open("rb") as file:
            if file.read(4) != b"PAR1":
                raise refusal(
                    "A folder must hold only Parquet parts, and {path} is not one.", path=path
                )
        pairs = [map(unquote, name.split("=", 1)) for name in path.parent.parts if "=" in name]
        keys = {k: None if v == "__HIVE_DEFAULT_PARTITION__" else v for k, v in pairs}
        parts.append((source / path, keys))
    if not parts:
        raise refusal("The folder holds no Parquet part.")
    return parts


def _sizes(part: Part, keep: Callable[[str], bool]) -> Iterator[int]:
    """The memory that the kept columns will take, piece by piece, without taking it.

    The sizes that the file states do not tell, since it stores a repeated value only once.
    """
    about = read_metadata(part)
    varying = []
    for field in about.schema.to_arrow_schema():
        if keep(field.name.strip()):
            if pyarrow.types.is_primitive(field.type) and field.type != pyarrow.null():
                yield about.num_rows * field.type.bit_width // 8
            else:
                varying.append(field.name)
    if not varying:
        return
    groups = [about.row_group(i) for i in range(about.num_row_groups)]
    # Arrow can leave a text column as a dictionary, unless it is stored as differences.
    packed = [
        i
        for i in range(about.num_columns)
        if not any("DELTA" in name for group in groups for name in group.column(i).encodings)
    ]
    with ParquetFile(part, read_dictionary=packed) as file:
        for group in range(len(groups)):
            for batch in file.iter_batches(4096, row_groups=[group], columns=varying):
                yield sum(map(_expanded, batch.columns))


def _expanded(values: pyarrow.Array) -> int:
    if isinstance(values, pyarrow.DictionaryArray):
        lengths = pyarrow.compute.binary_length(values.dictionary).take(values.indices)
        return values.indices.nbytes + (lengths.sum().as_py() or 0)
    if isinstance(values, pyarrow.StructArray):
        return sum(map(_expanded, values.flatten()))
    return _expanded(values.values) if pyarrow.types.is_nested(values.type) else values.nbytes


def _plain(column: pd.Series) -> pd.Series:
    """A column as numbers, booleans, times without a zone, or text."""
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind == "M":
        column = pyarrow.array(column).to_pandas().set_axis(column.index).rename(column.name)
    if column.dtype == np.float16:  # which pandas hardly supports
        return column.astype(np.float32)
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        return column.dt.tz_convert(None)
    if pd.api.types.infer_dtype(column) == "decimal":  # as databases export amounts
        return column.astype(float)
    if not (column.dtype == "category" or pd.api.types.is_string_dtype(column.dtype)):
        return column
    try:
        return column.astype("str").where(column.notna())
    except UnicodeDecodeError:
        raise refusal(
            "Column {name!r} holds binary data, which cannot be read. Remove it.", name=column.name
        ) from None
