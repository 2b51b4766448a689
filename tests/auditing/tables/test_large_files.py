"""Invented files long enough to be parsed in several batches, and to have their repeats pooled."""

import numpy as np
import pandas as pd
import pytest

from helpers import read_table

N, LATE = 60_000, 59_000
LINE = LATE + 2


@pytest.fixture(params=[7, N], ids=["repeated", "distinct"])
def read(request, tmp_path):
    """Read a file whose column x has one odd cell, among numbers that are repeated or not."""

    def read(late, usual="{}.25", **options):
        cells = [usual.format(i % request.param + 1) for i in range(N)]
        cells[LATE] = late
        rows = [f"{i};{cell}\n" for i, cell in enumerate(cells)]
        (tmp_path / "t.csv").write_bytes("".join(["row;x\n", *rows]).encode())
        table = read_table(tmp_path / "t.csv", **options)
        np.testing.assert_array_equal(table["row"], np.arange(N))
        return table

    return read


@pytest.mark.slow
@pytest.mark.parametrize(
    ("late", "usual", "expected"),
    [
        (" 1\u2009234,5 €", "{}.25", 1234.5),
        ("1.234", "{},25", 1234),
        ("0.5", "{}", 0.5),
        ("007", "{}", "007"),
        ("9" * 19, "{}", "9" * 19),
        ('"two\r\nlines"', "C{}", "two lines"),
        ("4;", "{}", 4),
    ],
)
def test_a_late_cell_is_read_like_an_early_one(read, late, usual, expected):
    assert read(late, usual)["x"][LATE] == expected


@pytest.mark.parametrize("late", ["", "?", "#N/A", "\u00a0"])
def test_a_late_gap_stays_in_its_row(read, late):
    column = read(late)["x"]
    assert (column.dtype, np.flatnonzero(column.isna()).tolist()) == (float, [LATE])


@pytest.mark.parametrize(
    ("late", "usual", "message"),
    [
        ("0x1F", "{}.25", rf"also '0x1F' \(line {LINE}\)"),
        ("1,234", "{}", rf"'1,234' \(line {LINE}\) may hold"),
        ("30", "{}%", rf"'30' \(line {LINE}\) has no percent"),
        ("1;2", "{}", f"Line {LINE} has 3"),
        ('"1"2', "{}", f"Line {LINE} has quotes"),
    ],
)
def test_a_late_fault_is_named_with_its_line(read, late, usual, message):
    with pytest.raises(ValueError, match=message):
        read(late, usual)


def test_a_late_spelling_is_merged_among_many_labels(tmp_path):
    towns = [f"town {i % 900}" for i in range(N)]
    pd.DataFrame({"y": 1, "town": [*towns, "TOWN 7"]}).to_csv(tmp_path / "t.csv", index=False)
    table = read_table(tmp_path / "t.csv")
    assert table["town"].tolist() == [*towns, "town 7"]
    assert table.attrs == {"merged": {"town": [["town 7", "TOWN 7"]]}}


def test_line_breaks_in_cells_shift_neither_rows_nor_line_numbers(tmp_path):
    notes = ["one\r\ntwo", "three"] * (N // 2)
    table = pd.DataFrame({"row": range(N), "note": notes})
    (tmp_path / "t.csv").write_bytes(table.to_csv(index=False).encode() + b"row,note\n")
    found = read_table(tmp_path / "t.csv", text="note")
    pd.testing.assert_frame_equal(found, table)
    assert found.attrs["skipped"][0].endswith(f"repeat the header: {N * 3 // 2 + 2}.")
    found.loc[0, "row"] = 5  # Arrow's own memory could not be written to
    assert found["row"][0] == 5
