"""What Spark, JSON writers and other spreadsheets save."""

import gzip
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from helpers import read_table
from helpers.auditing.tables import read_columns

TABLE = pd.DataFrame({"y": ["é", "b", "é"], "p": [0.1 + 0.2, 1.234, 0.75]})
LINES = '{"y": "é", "p": 0.30000000000000004}\n{"p": 1.234, "y": "b"}\n{"y": "é", "p": 0.75}\n'


@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r'"a \"big\" one"', 'a "big" one'),
        (r'"27\""', '27"'),
        (r'"a\",b"', 'a",b'),
        (r'"{\"k\": \"C:\\x\"}"', r'{"k": "C:\x"}'),
        ('"\\"two\\"\nlines"', '"two"\nlines'),
        ('"C:\\temp\\"', "C:\\temp\\"),  # as Excel writes it: no escape
        (r'"a \""b"" c"', r'a \"b" c'),
    ],
)
def test_a_quote_after_a_backslash(saved, sep, written, meant):
    rows = [["y", "note", "n"], ["1", written, "1"], ["0", r"D:\x", "2"], ["1", written, "5"]]
    table = read_table(saved("\n".join(map(sep.join, rows))), text="note")
    assert table["note"].tolist() == [meant, r"D:\x", meant]


def test_sparks_times_reach_the_year_9999(tmp_path):
    times = pa.array(["9999-12-31 23:59:59", "2024-01-02", "1500-01-01"]).cast(pa.timestamp("us"))
    path = tmp_path / "t.parquet"
    options = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    pq.write_table(pa.table({"until": times}), path, **options)
    assert read_table(path)["until"].tolist() == times.to_pylist()


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("_delta_log/0.json", "Delta Lake"),
        (".hoodie/hoodie.properties", "Hudi"),
        ("metadata/v1.metadata.json", "Iceberg"),
    ],
)
def test_a_folder_with_a_log_may_hold_removed_rows(tmp_path, log, message):
    TABLE.to_parquet(tmp_path, partition_cols=["y"])
    (tmp_path / log).parent.mkdir()
    (tmp_path / log).write_text("{}")
    for folder in (tmp_path, tmp_path / "y=b"):
        with pytest.raises(ValueError, match=message):
            read_table(folder)


def test_a_folder_that_is_still_being_written(tmp_path):
    TABLE.to_parquet(tmp_path / "part-0.parquet")
    (tmp_path / "_temporary").mkdir()
    with pytest.raises(ValueError, match="has not finished"):
        read_table(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.jsonl", LINES),
        ("part-0.json", LINES.rstrip()),
        ("t.ndjson", LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("T.JSONL", LINES.encode("utf-16")),
        ("t.jsonl.gz", gzip.compress(LINES.encode(), mtime=0)),
    ],
    ids=range(5),
)
def test_json_lines(saved, name, content):
    pd.testing.assert_frame_equal(read_table(saved(content, name)), TABLE, check_exact=True)


def test_nan_as_python_writes_it(saved):
    table = read_table(saved('{"y": "NaN bread", "p": NaN}\n{"y": NaN, "p": 0.5}\n', "t.jsonl"))
    assert table.isna().to_numpy().tolist() == [[False, True], [True, False]]
    assert table["y"][0] == "NaN bread"


def test_json_lines_keep_long_ids_and_dates(saved):
    first = '{"id": 1234567890123456789, "at": "2024-01-02T10:00:00+02:00", "more": {"a": [1]}}'
    path = saved(first + '\n{"id": 1234567890123456788}\n{"id": null}\n', "t.jsonl")
    table = read_table(path)
    assert table["id"].dropna().tolist() == [1234567890123456789, 1234567890123456788]
    assert table["at"][0] == pd.Timestamp("2024-01-02 08:00")
    assert read_columns(path, lambda name: name == "id").attrs == {"dated": ["at"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("{}\n", "empty"),
        ('[{"y": 1}]', "one JSON list"),
        ('{"y": 1}\n{"y": "a"}\n', "one type of value.*/y"),
        ('{"y": 1}\n{"y": ', "Line 2 is not one whole JSON object"),
        ('{"y": {"0": 1, "1": 0}, "p": {"0": 0.5, "1": 0.2}}', "one JSON object"),
        ('{"y": [1, 0], "p": [0.5, 0.2]}', "one JSON object"),
        (LINES.encode("cp1252"), "Line 1 is not valid utf-8"),
    ],
)
def test_json_that_is_no_table(saved, content, message):
    with pytest.raises(ValueError, match=message):
        read_table(saved(content, "t.json"))


@pytest.mark.parametrize("name", ["clients.xls", "clients.ods"])
def test_workbooks_that_libreoffice_saved(saved, name):
    """Each has a title, a percentage, formulas of which one fails, and a second, empty sheet."""
    path = Path(__file__).with_name("saved") / name
    table = read_table(path)
    assert table.iloc[:2].to_dict("list") == {
        "état": ["résilié", "fidèle"],
        "p": [0.75, 1.234],
        "code": ["008.45", "250.00"],
        "jour": [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-03-25 14:30")],
        "vip": [True, False],
        "double": [1.5, 2.468],
    }
    assert table.iloc[2].isna().tolist() == [False, True, False, False, False, True]
    with pytest.raises(ValueError, match="not a readable workbook"):
        read_table(saved(path.read_bytes()[:2000], name))
