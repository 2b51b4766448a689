"""An invented table in archives, workbooks and Parquet files, and on the command line."""

import bz2
import gzip
import io
import lzma
import re
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from helpers import cli, read_table
from helpers.auditing.tables import limits, read_columns

TABLE = pd.DataFrame({"y": ["a", "b", "a"], "p": [0.25, 0.5, 0.75]})
CSV = TABLE.to_csv(index=False).encode()


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


PACKERS = {
    "t.data": bytes,
    "t.csv.gz": gzip.compress,
    "T.TSV.BZ2": bz2.compress,
    "t.xz": lzma.compress,
    "t.zip": lambda data: zipped({"d/t.csv": data, "__MACOSX/d/._t.csv": "", "README.txt": "Hi"}),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PACKERS)
def test_other_names_obey_the_size_limit(tmp_path, monkeypatch, name):
    (tmp_path / name).write_bytes(PACKERS[name](CSV))
    pd.testing.assert_frame_equal(read_table(name), TABLE)
    monkeypatch.setattr(limits, "MOST_BYTES", 20_000_000)
    (tmp_path / name).write_bytes(PACKERS[name]((b"x" * 999 + b"\n") * 21_000))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="limit is 20,000,000"):
            read_table(name)
        assert tracemalloc.get_traced_memory()[1] < 15_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv.gz", gzip.compress(CSV, mtime=0)[:-12], "cannot be unpacked"),
        ("t.csv.xz", CSV, "cannot be unpacked"),
        ("t.zip", CSV, "cannot be unpacked"),
        ("t.zip", zipped({"a.csv": CSV, "b.csv": CSV}), "several tables: 'a.csv', 'b.csv'"),
        ("t.zip", zipped({}), "no table"),
        ("t.xlsx", zipped({"a.csv": CSV}), "not a readable workbook"),
    ],
    ids=range(6),
)
def test_a_bad_archive_says_why(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_table(name)


def test_a_workbook_or_a_parquet_file_in_an_archive(tmp_path):
    TABLE.to_excel("t.xlsx", index=False)
    TABLE.to_parquet("t.parquet")
    for name in ("t.xlsx", "t.parquet"):
        (tmp_path / "t.zip").write_bytes(zipped({name: (tmp_path / name).read_bytes()}))
        pd.testing.assert_frame_equal(read_table("t.zip"), TABLE)


def workbook(rows, edit=lambda xml: xml):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as archive, open("t.xlsx", "wb") as file:
        file.write(zipped({n: edit(archive.read(n).decode()) for n in archive.namelist()}))
    return "t.xlsx"


@pytest.mark.parametrize("value", ["<v></v>", "<v/>", "", "<v>0</v>"])
def test_formulas_without_a_saved_value(value):
    rows = [[], [None, "y", "n", "p"], [None, "a", 1, "=C3/4"], [None, "b", 2, "=C4/4"]]

    def saved_as(value):
        return lambda xml: (
            xml.replace("<v />", "<v></v>").replace("<v/>", "<v></v>").replace("<v></v>", value)
        )

    path = workbook(rows, saved_as(value))
    with pytest.raises(ValueError, match=r"'p' has a formula with no saved value \(line 3\)"):
        read_table(path)
    assert read_columns(path, lambda name: name != "p")["n"].tolist() == [1, 2]
    assert read_table(workbook(rows, saved_as("<v>0.25</v>")))["p"].tolist() == [0.25, 0.25]


def test_a_last_row_of_formulas_is_not_lost():
    with pytest.raises(ValueError, match=r"no saved value \(line 4\)"):
        read_table(workbook([["y", "p"], ["a", 1], ["b", 2], ["=A2", "=B2"]]))


def test_text_that_a_workbook_stores_once_counts_each_time(monkeypatch):
    def shared(numbers):
        cells = (
            f'<row r="{r}"><c r="A{r}" t="s"><v>{n}</v></c></row>' for r, n in enumerate(numbers, 1)
        )
        sheet = f"<sheetData>{''.join(cells)}</sheetData>"
        texts = "".join(f"<si><t>{text}</t></si>" for text in ("note", "short", "x" * 20_000))
        with zipfile.ZipFile(workbook([["note"]])) as archive:
            files = {name: archive.read(name).decode() for name in archive.namelist()}
        files = {
            name: re.sub("<sheetData>.*</sheetData>", sheet, xml) for name, xml in files.items()
        }
        Path("t.xlsx").write_bytes(zipped(files | {"xl/sharedStrings.xml": f"<sst>{texts}</sst>"}))
        return "t.xlsx"

    monkeypatch.setattr(limits, "MOST_BYTES", 1_000_000)
    assert read_table(shared([0, 2, *[1] * 99]))["note"].str.len().sum() == 20_000 + 5 * 99
    with pytest.raises(ValueError, match=r"at least 2,0..,... bytes"):
        read_table(shared([0, *[2] * 100]))


def test_a_folder_of_parts(tmp_path):
    (tmp_path / "t").mkdir()
    with pytest.raises(ValueError, match="no Parquet part"):
        read_table("t")
    for row, number in enumerate([2, 9, 10]):
        TABLE[row : row + 1].to_parquet(f"t/part-{number}.parquet", index=False)
    (tmp_path / "t/_SUCCESS").touch()
    pd.testing.assert_frame_equal(read_table("t"), TABLE)
    TABLE.assign(z=1).to_parquet("t/part-11.parquet")
    with pytest.raises(ValueError, match=r"Only some of its parts.*'z'"):
        read_table("t")
    (tmp_path / "t/more.csv").write_bytes(CSV)
    with pytest.raises(ValueError, match=r"more\.csv is not one"):
        read_table("t")


def test_folder_names_are_columns():
    TABLE.assign(town=["Le Mans", "Le Mans", None]).to_parquet("t", partition_cols=["town", "y"])
    table = read_table("t").sort_values("p").fillna("gap")
    assert table.to_dict("list") == TABLE.to_dict("list") | {"town": ["Le Mans", "Le Mans", "gap"]}


def test_parquet_gaps_and_times():
    times = pd.to_datetime(["2024-07-01 12:00", None, "1900-01-01 00:00"])
    pd.DataFrame(
        {
            "n": pd.array([1, None, -999], "Int64"),
            "x": np.float32([0.5, np.nan, -999.9]),
            "paris": times.tz_localize("Europe/Paris").where([True, False, False]),
            "day": times,
        }
    ).to_parquet("t.parquet")
    table = read_table("t.parquet", missing=["-999", "-999.9", "1900-01-01"])
    assert table.iloc[0].tolist() == [1, 0.5, pd.Timestamp("2024-07-01 10:00"), times[0]]
    assert table.count(axis="columns").tolist() == [4, 0, 0]


@pytest.mark.parametrize("index", [pd.RangeIndex(3, name="id"), pd.Index([7, 3, 5], name="id")])
def test_a_named_index_is_the_first_column(index):
    TABLE.set_index(index).to_parquet("t.parquet")
    pd.testing.assert_frame_equal(read_table("t.parquet"), TABLE.set_index(index).reset_index())
    TABLE.set_index(index.rename(None)).to_parquet("t.parquet")
    pd.testing.assert_frame_equal(read_table("t.parquet"), TABLE)


def test_parquet_types_that_pandas_handles_badly():
    lists = pd.array([[1], [2], []], pd.ArrowDtype(pa.list_(pa.int8())))
    pd.DataFrame({"tags": lists, "x": np.float16([0.5, -9, 2])}).to_parquet("t.parquet")
    table = read_columns("t.parquet", lambda name: name == "x", missing="-9")
    np.testing.assert_array_equal(table["x"], [0.5, np.nan, 2])


def test_unused_parquet_columns_are_not_read():
    columns = [[b"\xff", b"", b"\xfe"], [[1], [], [2]], [{"a": 1}] * 3, [1, 2, 3], TABLE["p"]]
    pq.write_table(pa.table(columns, names=["photo", "tags", "n", "n", "p"]), "t.parquet")
    table = read_columns("t.parquet", lambda name: name == "p")
    assert table.count().to_dict() == {"photo": 0, "tags": 0, "n": 0, "p": 3}
    assert read_columns("t.parquet", lambda _: False).shape == (3, 4)
    with pytest.raises(ValueError, match="'photo' holds binary data"):
        read_columns("t.parquet", lambda name: name != "n")
    with pytest.raises(ValueError, match="repeats 'n'"):
        read_columns("t.parquet", lambda name: name == "n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "options"),
    [
        ("x" * 1000, {}),
        ("x" * 1000, {"use_dictionary": False, "column_encoding": {"big": "DELTA_BYTE_ARRAY"}}),
        (["x" * 500] * 2, {}),
        ({"inner": "x" * 1000}, {}),
        ([0.5] * 125, {}),
    ],
    ids=["text", "differences", "list", "struct", "numbers"],
)
def test_what_parquet_stores_once_counts_each_time(monkeypatch, cell, options):
    table = pa.table({"big": [cell] * 3000, "n": range(3000)})
    pq.write_table(table, "t.parquet", row_group_size=700, **options)
    monkeypatch.setattr(limits, "MOST_BYTES", 4_000_000)
    assert len(read_table("t.parquet")) == 3000
    monkeypatch.setattr(limits, "MOST_BYTES", 2_000_000)
    with pytest.raises(ValueError, match="limit is 2,000,000"):
        read_table("t.parquet")
    assert len(read_columns("t.parquet", lambda name: name == "n")) == 3000


def test_the_command_reads_only_what_it_needs(tmp_path, monkeypatch, capsys):
    seen = {}

    def read(*arguments, **options):
        table = read_columns(*arguments, **options)
        seen.update(table.attrs, filled=list(table.dropna(axis="columns")))
        raise ValueError("Read.")

    monkeypatch.setattr("helpers.auditing.inputs.loading.read_columns", read)
    (tmp_path / "t.csv").write_text("Export\ny,p,Day,n\na,0.5,01/02/2024,1\nb,0.1,03/04/2024,2\n")
    (tmp_path / "bare.csv").write_text("a,0.5\nb,0.1\n")
    for arguments, filled in [
        ("t.csv --target Y --score P", ["y", "p"]),
        ("t.csv --target y --drop day", ["y", "p", "n"]),
        ("bare.csv --target y --no-header --threshold 0,3", ["column 1", "column 2"]),
    ]:
        with pytest.raises(SystemExit, match=r"Read\.$"):
            cli.main(["audit", *arguments.split()])
        assert seen["filled"] == filled
    assert "above the table: 1." in seen["skipped"][0]
    with pytest.raises(SystemExit, match=r"give --no-header\. Otherwise"):
        cli.main(["audit", "bare.csv", "--target", "y"])
    with pytest.raises(SystemExit):
        cli.main(["audit", "t.csv", "--target", "y", "--threshold", "1,500"])
    assert "'1,500' is unclear" in capsys.readouterr().err
