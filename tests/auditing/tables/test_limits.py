"""A file past a limit is refused before it is held in memory."""

import bz2
import gzip
import lzma
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from helpers import read_table
from helpers.auditing.tables import limits, parquet, workbook

MILLION = 10**6


def refused_in_little_memory(path, message):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            read_table(path)
        assert tracemalloc.get_traced_memory()[1] < 50 * MILLION
    finally:
        tracemalloc.stop()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "start", "repeated", "message"),
    [
        ("t.csv.gz", b"y,p\n", b"1,0\n", "rows. The limit is 5,000,000"),
        ("t.csv.bz2", b"y,p\r", b'"1",0\r', "rows. The limit is 5,000,000"),
        ("t.csv.xz", b'y,p\n27",1\n', b"1,0\n", "rows. The limit is 5,000,000"),
        ("t.txt.gz", "y\n".encode("utf-16"), "1\n".encode("utf-16-le"), "limit is 5,000,000"),
        ("t.jsonl.gz", b"", b'{"y":1}\n', "rows. The limit is 5,000,000"),
        ("t.csv.gz", b"y,p\n", b"12,", "Line 2 is too long. The limit is 10,000,000"),
        ("t.csv.gz", b"", b"12;", "columns. The limit is 2,000"),
    ],
    ids=range(7),
)
def test_a_small_archive_of_a_huge_table(saved, name, start, repeated, message):
    compress = {"gz": gzip, "bz2": bz2, "xz": lzma}[name.rpartition(".")[2]].compress
    path = saved(compress(start) + compress(repeated * 100_000) * 1000, name)
    refused_in_little_memory(path, message)


def test_too_many_rows_in_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", b"1,0\n" * 15 * MILLION)
    refused_in_little_memory(tmp_path / "t.zip", "limit is 5,000,000")


def test_line_breaks_within_cells_are_no_rows(saved, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 2000)
    assert len(read_table(saved("y,note\n" + '1,"a\nb\nc"\n' * 2000))) == 2000
    chinese = ("y,note\n" + "1,上上上\n" * 2000).encode("utf-16")  # 上 has the byte of a line break
    assert len(read_table(saved(chinese))) == 2000


def test_json_keys_count_as_columns_in_every_row(saved):
    def keys(n):
        return "".join(f'{{"key {i}": 1}}\n' for i in range(n))

    refused_in_little_memory(saved(keys(50_000), "t.jsonl"), "columns. The limit is 2,000")
    refused_in_little_memory(saved(keys(1000) * 200, "t.jsonl"), "limit is 1,000,000,000")


def test_long_parquet_lists_are_not_unpacked(tmp_path, monkeypatch):
    lists = pa.ListArray.from_arrays([0, MILLION], np.zeros(MILLION))
    pq.write_table(pa.table({"x": lists}), tmp_path / "t.parquet")
    monkeypatch.setattr(limits, "MOST_BYTES", MILLION)
    monkeypatch.delattr(parquet, "ParquetFile")
    with pytest.raises(ValueError, match="at least 8,000,000 bytes"):
        read_table(tmp_path / "t.parquet")


@pytest.mark.parametrize(("cell", "column"), [("XFD1048576", "16,384"), ("BZ1048576", "78")])
def test_a_workbook_with_one_far_cell(tmp_path, cell, column):
    book = openpyxl.Workbook()
    for row in [["y", "p"], [1, 0.5], [0, 0.25]]:
        book.active.append(row)
    book.active[cell].number_format = "0%"  # a format alone takes no room
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").shape == (2, 2)
    book.active[cell] = "x"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(
        ValueError, match=f"row 1,048,576 and column {column},.*limit is 10,000,000"
    ):
        read_table(tmp_path / "t.xlsx")


def ods(path, *rows):
    """An ODS file with a header, then these rows, each with the number of times that it repeats."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{n}">{cells}</table:table-row>'
        for cells, n in [(text("y") + text("p"), 1), *rows]
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="a">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def text(cell):
    return (
        f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
    )


GAP = '<table:table-cell table:number-columns-repeated="1000"/>'


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(GAP, MILLION), (GAP + text("x"), 1)], "row 1,000,002 and column 1,001"),
        ([(text(1) * 2, 100 * MILLION)], "limit is 5,000,000"),
        ([(text("x" * 10_000), MILLION)], "limit is 1,000,000,000"),
    ],
    ids=["far cell", "rows", "bytes"],
)
def test_what_an_ods_file_repeats_counts_each_time(tmp_path, monkeypatch, rows, message):
    monkeypatch.delattr(workbook, "CalamineWorkbook")
    with pytest.raises(ValueError, match=message):
        read_table(ods(tmp_path / "t.ods", *rows))


def test_an_ods_file_with_padding_or_an_unsaved_formula(tmp_path):
    row = (text("a") + text(1), 2)
    assert read_table(ods(tmp_path / "t.ods", row, (GAP, MILLION))).shape == (2, 2)
    formula = text("b") + '<table:table-cell table:formula="of:=1+1"/>'
    with pytest.raises(ValueError, match=r"no saved value \(line 4\)"):
        read_table(ods(tmp_path / "t.ods", row, (formula, 1)))
