"""`read_table`: an invented table, saved as people save it."""

import datetime
import decimal
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from helpers import read_table
from helpers.auditing.tables import limits

CLEAN = pd.DataFrame(
    {
        "état": ["résilié", "fidèle", "fidèle", "résilié", "fidèle"],
        "p": [0.75, 0.25, 0.1, 0.6, 0.35],
        "montant": [1234.5, np.nan, -3.25, 15000, 7],
    }
)
ENGLISH = """\
état,p,montant
résilié,0.75,1234.5
fidèle,0.25,
fidèle,0.1,-3.25
résilié,0.6,15000
fidèle,0.35,7
"""
FRENCH = ENGLISH.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return read


FORMS = {
    "clean": ENGLISH,
    "French": FRENCH,
    "French Excel": FRENCH.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-8 with a mark": FRENCH.encode("utf-8-sig"),
    "Unicode text": FRENCH.replace(";", "\t").encode("utf-16"),
    "old Mac line ends": ENGLISH.replace("\n", "\r"),
    "title": "Clients, mars 2026\n\n" + FRENCH,
    "padded title": "Clients;;\n;;\n" + FRENCH,
    "declared separator": "sep=;\n" + FRENCH,
    "empty rows": FRENCH.replace("fidèle;0,1", ";;\n  \nfidèle;0,1") + ";;\n;;\n",
    "empty columns": "".join(f";{line};\n" for line in FRENCH.splitlines()),
    "repeated header": FRENCH.replace("fidèle;0,1", "état;p;montant\nfidèle;0,1"),
    "spaces": ENGLISH.replace(",", " , "),
    "stray case": FRENCH.replace("fidèle;0,25", " FIDÈLE ;0,25"),
    "separate accent": FRENCH.replace("fidèle;0,25", "fide\u0300le;0,25"),
    "percent": FRENCH.replace("0,75", "75\u00a0%").replace("0,35", "35%"),
    "money": FRENCH.replace("1234,5", "1\u202f234,50 €").replace("-3,25", "(3,25)"),
    "thousands": ENGLISH.replace("1234.5", '"$1,234.50"').replace("15000", '"15,000"'),
    "thousands points": FRENCH.replace("1234,5", "1.234,5").replace("15000", "15.000"),
    "not available": FRENCH.replace("0,25;", "0,25;#N/A"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_equals_the_clean_table(read, form):
    pd.testing.assert_frame_equal(read(FORMS[form]), CLEAN, check_exact=True)


def test_the_french_csv_and_the_blank_cell(read):
    assert read("y;p\n1;0,75\n0;0,25\n").to_dict("list") == {"y": [1, 0], "p": [0.75, 0.25]}
    assert read("Export, mars\ny;p\n1;0,75\n0;0,25\n")["p"].tolist() == [0.75, 0.25]
    np.testing.assert_array_equal(read('y,x\na," "\nb,40.5\na,61\n')["x"], [np.nan, 40.5, 61])


def test_a_workbook_and_a_parquet_file_equal_the_clean_table(tmp_path):
    CLEAN.to_excel(tmp_path / "t.xlsx", index=False, startrow=3, startcol=1)
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    book.active["A1"], book.active["C5"], book.active["B6"] = "Clients", "0,75", "Fidèle "
    book.create_sheet("empty")
    book.save(tmp_path / "t.xlsx")
    CLEAN.astype({"état": "category"}).to_parquet(tmp_path / "t.parquet")
    for name in ("t.xlsx", "t.parquet"):
        pd.testing.assert_frame_equal(read_table(tmp_path / name), CLEAN)
    pd.testing.assert_frame_equal(read_table(tmp_path / "t.xlsx", header=4), CLEAN)


def test_a_workbook_keeps_its_types_and_asks_which_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["x", "when", "left"])
    book.active.append([1.234, datetime.date(2024, 2, 1), True])
    book.create_sheet("notes").append(["something"])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match="'Sheet', 'notes': choose with sheet="):
        read_table(tmp_path / "t.xlsx")
    row = read_table(tmp_path / "t.xlsx", sheet="Sheet", decimal=",").iloc[0]
    assert row.tolist() == [1.234, pd.Timestamp("2024-02-01"), True]


@pytest.mark.parametrize(
    "dates",
    [
        "2024-03-25 2024-01-02",
        "25/03/2024 02/01/2024",
        "3/25/2024 1/2/2024",
        "25-Mar-2024 2-Jan-2024",
    ],
)
def test_date_spellings(read, dates):
    table = read("y,d\n" + "".join(f"1,{date}\n" for date in dates.split()))
    assert table["d"].tolist() == [pd.Timestamp("2024-03-25"), pd.Timestamp("2024-01-02")]


def test_a_time_with_an_h(read):
    table = read("y;d\n1;25/03/2024 14h30\n0;02/01/2024 9h05\n")
    assert table["d"].tolist() == [
        pd.Timestamp("2024-03-25 14:30"),
        pd.Timestamp("2024-01-02 9:05"),
    ]


@pytest.mark.parametrize("form", ["{} EUR", "{} euros", "CHF {}", "{}\N{NO-BREAK SPACE}USD"])
def test_a_currency_in_letters(read, form):
    cells = [form.format(amount) for amount in ("1 234,56", "-3,5", "12")]
    table = read("y;m\n" + "".join(f"1;{cell}\n" for cell in cells))
    assert table["m"].tolist() == [1234.56, -3.5, 12]


def test_two_currencies_are_not_added_up_and_a_code_is_no_amount(read):
    with pytest.raises(ValueError, match=r"holds numbers, but also '7,5 USD' \(line 4\)"):
        read("y;m\n1;2,5 EUR\n0;3,5 EUR\n1;7,5 USD\n")
    assert read("y;m\n1;EUR12\n0;EUR13\n")["m"].tolist() == ["EUR12", "EUR13"]


def test_what_only_looks_like_a_number_or_a_gap_is_kept(read):
    table = read(
        "zip,country,children,plan,id,left\n01000,FR,0,None,9007199254740993,VRAI\n75001,NA,1,Gold,2,faux\n13001,ZA,3+,None,3,FAUX\n69001,DE,2,Gold,,VRAI\n"
    )
    assert table.iloc[0].tolist() == ["01000", "FR", "0", "None", 9007199254740993, True]
    assert table["country"][1] == "NA"


@pytest.mark.parametrize(
    ("content", "message", "options", "expected"),
    [
        ("y;x\na;1,234\nb;5,678\n", "'1,234'.*line 2.*decimal=", {"decimal": ","}, [1.234, 5.678]),
        ("y;x\na;1.234\nb;5.678\n", "decimal=", {"decimal": ","}, [1234, 5678]),
        ("y,z;x\na,b;c\nd,e;f\n", "sep=", {"sep": ";"}, ["c", "f"]),
        ("By;Sales\ny;x\na;1\nb;2\n", "Lines 1 and 2.*header=", {"header": 2}, [1, 2]),
        ("y;x\na;1\nb;2\nTotal;3\n", "skip_footer=1", {"skip_footer": 1}, [1, 2]),
        ("y;x\na;1\nb;2\nSource: us\n", "Line 4 has 1.*skip_footer=", {"skip_footer": 1}, [1, 2]),
        ("y;x\na;1,5\nb;2\nc;inconnu\n", "'inconnu'.*missing=", {"missing": "inconnu"}, [1.5, 2]),
        ("y;x\na;75%\nb;30\n", "percent sign.*text=", {"text": "x"}, ["75%", "30"]),
        ("y;x\n1;01/02/2024\n", "date_order=", {"date_order": "dmy"}, [pd.Timestamp("2024-02-01")]),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(
    read, content, message, options, expected
):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert read(content, **options)["x"].dropna().tolist() == expected


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "t.csv", "empty"),
        ("y,p\n", "t.csv", "no rows"),
        ("a,0.5\nb,0.25\n", "t.csv", "looks like data"),
        ("y,p\na,1\nb,0,75\nc,2\n", "t.csv", "Line 3 has 3"),
        ('y,p\na,1\n"b,2\nc,3\n', "t.csv", "Line 3.*quotes"),
        ("p,p\n1,2\n", "t.csv", "repeats 'p'"),
        ("anything", "model.pkl", "one of these formats"),
        ("y,p\n1,2\n", "t.xlsx", "not a readable workbook"),
        ("y,p\n1,2\n", "t.parquet", "Cannot read t.parquet"),
    ],
)
def test_a_broken_file_names_its_fault(read, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(content, name)


def test_limits(read, tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    with pytest.raises(ValueError, match="limit is 1,000,000,000"):
        read_table(tmp_path / "huge.csv")
    with pytest.raises(ValueError, match="limit is 5,000,000"):
        read("y,p\n" + "1,2\n" * 5_001_000)
    with pytest.raises(ValueError, match="2,001 columns"):
        read(",".join(f"c{i}" for i in range(2001)) + "\n" + ",".join("1" * 2001))

    monkeypatch.setattr(limits, "MOST_ROWS", 4)
    for content, name in ((ENGLISH, "t.csv"), (CLEAN.to_parquet(), "t.parquet")):
        with pytest.raises(ValueError, match="5 rows"):
            read(content, name)
    monkeypatch.setattr(limits, "MOST_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 5000)
    with pytest.raises(ValueError, match="5,000 bytes"):
        read_table(tmp_path / "packed.xlsx")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-03-25T13:30:00Z", "2024-03-25 13:30"),
        ("2024-03-25 13:30:00.5+02:00", "2024-03-25 11:30:00.5"),
        ("2024-03-25 13:30:00 UTC", "2024-03-25 13:30"),
        ("3/25/2024 1:30 PM", "2024-03-25 13:30"),
        ("3/25/2024 12:30:12 PM", "2024-03-25 12:30:12"),
        ("3/25/2024 12:12 AM", "2024-03-25 00:12"),
    ],
)
def test_times_with_a_zone_or_a_twelve_hour_clock(read, cell, expected):
    assert read(f"y,d\n1,{cell}\n0,\n")["d"].tolist() == [pd.Timestamp(expected), pd.NaT]


def test_labels_that_differ_by_their_apostrophe_are_one(read):
    table = read("y;d\n1;Côte d’Or\n0;Côte d'Or\n1;Côte d’Or\n")
    assert set(table["d"]) == {"Côte d’Or"}


def test_version_numbers_are_no_dates_whatever_the_order(read):
    assert read("y,d\n1,1.2.10\n0,3.1.12\n", date_order="dmy")["d"][0] == "1.2.10"


@pytest.mark.parametrize("mark", "/.-")
def test_short_years_are_read_once_the_order_is_given(read, mark):
    content = "y,d\n1,05/06/24\n0,31/12/99\n".replace("/", mark)
    assert read(content)["d"][0] == "05/06/24".replace("/", mark)
    dates = read(content, date_order="dmy")["d"]
    assert dates.tolist() == [pd.Timestamp("2024-06-05"), pd.Timestamp("1999-12-31")]


def test_parquet_decimals_are_numbers(read):
    table = pd.DataFrame({"x": [decimal.Decimal("1.234"), decimal.Decimal("5.678")]})
    assert read(table.to_parquet(), "t.parquet")["x"].tolist() == [1.234, 5.678]
