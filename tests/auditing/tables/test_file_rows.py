"""Invented text files: each row is read, or a message says what became of it."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import read_table
from helpers.auditing.tables import limits, read_columns


@pytest.fixture
def file(tmp_path):
    def file(content):
        (tmp_path / "t.txt").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "t.txt"

    return file


@pytest.mark.slow
@pytest.mark.parametrize("sep", "\t,;")
@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("order", ["y p note", "note y p", "y note p", "y note"])
@pytest.mark.parametrize("notes", [['"big', "ok", 'a 27"', "no"], ["ok", "no", '"big', 'a 27"']])
def test_stray_quotes_do_not_merge_rows(file, sep, end, order, notes):
    columns = {"y": list("abab"), "p": list("1234"), "note": notes}
    rows = zip(*([name, *columns[name]] for name in order.split()), strict=True)
    path = file("".join(sep.join(row) + end for row in rows))
    opens, closes = notes.index('"big') + 2, notes.index('a 27"') + 2
    with pytest.raises(ValueError, match=f"line {opens} .* line {closes}.*quotes='text'"):
        read_table(path)
    assert read_table(path, quotes="text")["note"].tolist() == notes
    assert len(read_table(path, quotes="enclose")) == 4 - (closes - opens)


@pytest.mark.parametrize(
    "note", ["two\nlines", "Hello,\nthanks, bye", "12 High St\nLeeds, UK", "a,b\n\nc"]
)
@pytest.mark.parametrize("sep", "\t,;")
def test_a_cell_of_several_lines_is_one_cell(file, sep, note):
    table = pd.DataFrame({"y": ["a", "b", "a"], "note": ["x", note, "z"]})
    found = read_table(file(table.to_csv(index=False, sep=sep)), text="note")
    pd.testing.assert_frame_equal(found, table)


def test_a_tsv_without_quoting_keeps_its_quotes(file):
    table = read_table(file('y\tnote\n1\t"Fine" he said\n0\t"never closed\n1\tok\n'))
    assert table["note"].tolist() == ['"Fine" he said', '"never closed', "ok"]


@pytest.mark.parametrize(
    "content",
    [
        "no,red\nyes,blue\nno,red\nyes,green\n",
        "no,red\nyes,blue\nyes,pink\nyes,green\n",
        "cat,red\ndog,blue\nCat,pink\ndog,green\n",
        "cat,?\ndog,1.5\ndog,2\nfox,3\n",
        "cat,,7\ndog,1.5,8\ndog,2,9\nfox,3,1\n",
        "2A,0.5\n13,0.25\n75,0.1\n69,0.3\n",
        "2024-01-05,cat\n2024-02-06,dog\n2024-02-07,dog\n2024-03-08,fox\n",
        "C001,cat\nC002,dog\nC003,dog\nC010,fox\n",
        "0 0.2\n1 0.9\n0 0.1\n1 0.7\n",
    ],
)
def test_a_file_without_a_header(file, content):
    with pytest.raises(ValueError, match=r"Line 1 .*looks like data.*no_header=True"):
        read_table(file(content))
    table = read_table(file(content), no_header=True)
    assert len(table) == 4
    assert list(table)[:2] == ["column 1", "column 2"]


def test_a_late_copy_of_a_doubtful_header_is_not_dropped(file):
    path = file("a,b\n" + "c,d\n" * 200 + "a,b\n")
    with pytest.raises(ValueError, match="no_header=True"):
        read_table(path)
    assert read_table(path, header=1).iloc[-1].tolist() == ["a", "b"]


def test_no_header_under_a_title(file):
    table = read_table(file("Export\ncat,1\ndog,2\ncat,1\n"), no_header=True, header=2)
    assert table.to_dict("list") == {"column 1": ["cat", "dog", "cat"], "column 2": [1, 2, 1]}


@pytest.mark.parametrize(
    "content",
    [
        "y,colour\nno,red\nyes,blue\nno,red\n",
        "No,name\n1,name\n2,x\n3,y\n",
        "id,2023,2024\n1,5,6\n2,7,8\n3,9,9\n",
        ",y,2024\n0,a,6\n1,b,8\n2,a,9\n",
        "y,p\na,\\N\nb,1\nc,2\n",
    ],
)
def test_unusual_headers_are_headers(file, content):
    assert len(read_table(file(content))) == 3


def test_skipped_lines_are_listed(file):
    table = read_table(file("Export\ny,p\na,1\n,\n\ufeffy,p\nb,2\nNA,NA\n\n"))
    np.testing.assert_array_equal(table["p"], [1, 2, np.nan])
    assert [note.split("because they ")[1] for note in table.attrs["skipped"]] == [
        "are above the table: 1.",
        "repeat the header: 5.",
        "are empty: 4.",
    ]
    assert read_table(file("y,p\na,1\nb,2\n\n")).attrs == {}


@pytest.mark.parametrize(
    "content",
    [
        '"y" "p"\n"1" 0 0.2\n"2" 1 0.9\n',
        '"y" "p"\n"Ann Lee" 0 0,2\n"Bo, Jr" 1 0,9\n',
        '"y"\t"p"\n"7"\t0\t0.2\n"3"\t1\t0.9\n',
        '"y","p"\n"1",0,0.2\n"2",1,0.9\n',
        "y\tp\n1\t0\t0.2\n2\t1\t0.9\n",
        "y p\n1 0 0.2\n2 1 0.9\n",
        '"y" "p"\n0 0.2\n1 0.9\n',
        "y p\n0 0.2\n1 0.9\n",
        "y p\n0 0,2\n1 0,9",
        "  y     p \r\n  0   0.2  \r\n\r\n  1   0.9\r\n",
        "Scores\ny p\n0 0.2\n1 0.9\n",
    ],
)
def test_spaces_and_row_names(file, content):
    assert read_table(file(content)).to_dict("list") == {"y": [0, 1], "p": [0.2, 0.9]}


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("first name,p\nAnn Lee,0.2\nBo Li,0.9\n", ["first name", "p"]),
        ("y, p\n0, 0.2\n1, 0.9\n", ["y", "p"]),
        ("y,amount\n0,1 200\n1,3 400\n", ["y", "amount"]),
        ("name\nAnn Lee\nBo Li\n", ["name"]),
        ("amount\n1 200\n3 400\n", ["amount"]),
        ("p\n75 %\n20 %\n", ["p"]),
        ("y colour\nno red\nyes blue\n", ["y", "colour"]),
    ],
)
def test_spaces_within_cells_do_not_separate(file, content, names):
    table = read_table(file(content))
    assert (list(table), len(table)) == (names, 2)


@pytest.mark.parametrize(
    "content", ["id,p\n1,0,75\n2,0,25\n", "y p\n0 0.2\n1 0.9 x\n0 0.1\n", "y p\n0 0.2\n1\n0 0.1\n"]
)
def test_a_cell_too_many_or_too_few_shifts_nothing(file, content):
    with pytest.raises(ValueError, match=r"Line [23] has [13] "):
        read_table(file(content))


@pytest.mark.parametrize(
    "footer",
    [
        ["Total clients;467;463,2", "Moyenne;4;3,2"],
        ["Grand total:;467;463,2", "Median;4;3", "Max;9;9"],
        ["Count;3;3", "Mean (all rows);4;3,2"],
        ["Customers total;467;463,2", "Source: our own books;;"],
    ],
)
def test_every_row_of_totals_is_named(file, footer):
    path = file("\n".join(["y;n;p", "a;1;0,5", "b;2;0,5", "a;3;0,5", *footer]))
    with pytest.raises(ValueError, match=f"line 5 .*skip_footer={len(footer)}") as caught:
        read_table(path)
    assert all(repr(row.split(";")[0]) in str(caught.value) for row in footer)
    assert read_table(path, skip_footer=len(footer))["n"].tolist() == [1, 2, 3]
    assert len(read_table(path, skip_footer=0)) == 3 + len(footer)


def test_subtotals_are_named_and_labels_are_not_totals(file):
    with pytest.raises(ValueError, match="look like totals: 3, 5"):
        read_table(file("y,n\na,1\nSubtotal,1\nb,2\nSubtotal,2\nTotal,3\n"))
    for rows in (
        "average,1\ngood,2\naverage,3",
        "total,1\npartial,2\ntotal,3",
        "Al,1\nBo,2\nMax,3",
    ):
        assert len(read_table(file("y,n\n" + rows))) == 3


def test_a_long_cell(file):
    note = "word, " * 40_000 + "end"
    assert read_table(file(f'y,note\n1,"{note}"\n0,short\n'))["note"].tolist() == [note, "short"]


@pytest.mark.parametrize("mark", [r"\N", "#NOM?", "#NAME?", "#NUL!", "#VALEUR!", "#WERT!", "<NA>"])
def test_missing_marks_in_any_column(file, mark):
    table = read_table(file(f"i;y;p;d\n1;a;0,5;2024-01-02\n2;{mark};{mark};{mark}\n"))
    assert table.isna().sum().tolist() == [0, 1, 1, 1]
    assert (table["p"][0], table["d"][0]) == (0.5, pd.Timestamp("2024-01-02"))


def test_a_missing_number_in_any_spelling(file):
    table = read_table(file("y;p\na;-999,0\nb;-999\nc;0,5\n"), missing=-999)
    np.testing.assert_array_equal(table["p"], [np.nan, np.nan, 0.5])


def test_unused_columns_have_no_effect(file):
    rows = [f"{i % 2},0.{i},{i + 10},01/02/2024,x,y" for i in range(30)]
    rows[0], rows[5] = rows[0].replace("10", "A/5 21"), rows[5].replace("15", "2A")
    path = file("\n".join(["y,p,code,day,n,n", *rows]))
    with pytest.raises(ValueError, match="repeats 'n'"):
        read_table(path)
    table = read_columns(path, lambda name: name in ("y", "p"))
    assert table.count().to_dict() == {"y": 30, "p": 30, "code": 0, "day": 0, "n": 0}
    path = file("y,code\na,A/5 21\nb,13\na,75\n")
    assert read_columns(path, lambda name: name == "y")["y"].tolist() == list("aba")


def test_an_unused_column_still_tells_the_decimal_mark(file):
    table = read_columns(file("p;other\n1,234;0,5\n5,678;2\n"), lambda name: name == "p")
    assert table["p"].tolist() == [1.234, 5.678]


def test_verbatim_columns_are_the_text_of_the_file(file):
    path = file("n,job,code\n1, Clerk,01\n2, clerk,6\n3, ,NA\n4, ?,7.0\n")
    table = read_columns(path, lambda _: True, verbatim=lambda name: name != "n", missing="?")
    assert table.fillna("gap").to_dict("list") == {
        "n": [1, 2, 3, 4],
        "job": [" Clerk", " clerk", "gap", "gap"],
        "code": ["01", "6", "NA", "7.0"],
    }


def test_merged_labels_are_listed(file):
    table = read_table(file("y,z,n\nA,é,1\na,e\u0301,2\na,x,3\nb,x,4\n"))
    assert table.attrs == {"merged": {"y": [["a", "A"]]}}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_one_row_too_many_is_refused_before_the_rows_are_parsed(file, monkeypatch, end):
    monkeypatch.setattr(limits, "MOST_ROWS", 300)
    lines = ["Title", "", "y,p", '"two\nlines",1', ",", *["a,2"] * 299]
    assert len(read_table(file(end.join(lines)))) == 300
    assert len(read_table(file(end.join([*lines, "Total,9"])), skip_footer=1)) == 300
    lines[250] = "a,row,that,cannot,be,parsed"
    with pytest.raises(ValueError, match="301 rows"):
        read_table(file(end.join([*lines, "b,3"])))


@pytest.mark.slow
@settings(deadline=None, max_examples=100)
@given(st.lists(st.text('a,"\n\r ', max_size=5), min_size=1, max_size=12))
def test_cells_are_read_as_they_are_written(tmp_path_factory, notes):
    text = io.StringIO()
    csv.writer(text).writerows([("n", "note"), *enumerate(notes)])
    path = tmp_path_factory.getbasetemp() / "notes.csv"
    path.write_bytes(text.getvalue().encode())
    options = {"sep": ",", "header": 1, "quotes": "enclose", "skip_footer": 0}
    table = read_columns(path, lambda _: True, verbatim=lambda name: name == "note", **options)
    assert table["n"].tolist() == list(range(len(notes)))
    found = table["note"].fillna("").tolist()
    assert [cell.lstrip(" ") for cell in found] == [n.lstrip(" ") * bool(n.strip()) for n in notes]


def test_a_comment_that_starts_like_a_total_is_a_row(file):
    assert len(read_table(file("note,y\nBad,0\nGreat,1\nTotal waste,0\n"))) == 3


def test_a_quote_as_r_writes_it(file):
    table = read_table(file('"y" "note"\n"1" 0 "a \\"big\\" one"\n"2" 1 "x"\n"3" 1 NA\n'))
    assert table["note"].dropna().tolist() == ['a "big" one', "x"]


def test_an_odd_first_row_is_no_second_header(file):
    assert read_table(file("y,p\na,inf\nb,1\nc,2\n"))["p"].tolist() == [np.inf, 1, 2]
    assert read_table(file("y,p\na\0,0\nb,1\na,2\n"))["y"].tolist() == ["a", "b", "a"]
    with pytest.raises(ValueError, match=r"also 'about 0\.5' \(line 2\)"):
        read_table(file("y,p\na,about 0.5\nb,0.1\na,0.2\n"))
