"""Times that were saved as numbers are resampled by day, as dates are."""

import numpy as np
import pandas as pd
import pytest

from helpers import read_table
from helpers.auditing.inputs import make_case
from helpers.auditing.inputs.times import as_times
from helpers.auditing.options import AuditOptions

SECONDS = np.arange(600) * 4320  # 20 rows a day, for 30 days
TIMES = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(SECONDS, unit="s"))
UNIX = 1_704_067_200 + SECONDS
TABLE = pd.DataFrame({"y": [0, 1] * 300, "p": np.arange(600) / 600, "day": 45292 + SECONDS / 86400})


@pytest.mark.parametrize("form", ["csv", "french.csv", "xlsx", "parquet"])
def test_serial_numbers_are_asked_about_and_either_answer_gives_days(tmp_path, form):
    path = tmp_path / f"t.{form}"
    if form == "french.csv":
        TABLE.to_csv(path, index=False, sep=";", decimal=",")
    else:
        getattr(TABLE, "to_excel" if form == "xlsx" else f"to_{form}")(path, index=False)
    with pytest.raises(
        ValueError, match=r"2024-01-16. Are these dates, or days.*dates='day'.*text="
    ):
        make_case(path, "y", AuditOptions(score="p", time="day"))
    dates = make_case(
        read_table(path, dates="day"), "y", AuditOptions(score="p", time="day")
    ).context
    days = make_case(read_table(path, text="day"), "y", AuditOptions(score="p", time="day")).context
    assert dates.time.tolist() == TIMES.tolist()
    assert days.time.tolist() == (45292 + SECONDS // 86400).tolist()
    assert dates.groups.nunique() == days.groups.nunique() == 30


@pytest.mark.parametrize(
    "numbers",
    [
        UNIX,
        UNIX + 0.0,
        UNIX * 10**3,
        UNIX * 10**6,
        UNIX.astype(str),
        pd.array(UNIX, "Int64"),
        TIMES.dt.strftime("%Y%m%d%H%M").astype("int64"),
        TIMES.dt.strftime("%Y%m%d%H%M%S").astype("int64"),
    ],
    ids=range(8),
)
def test_unix_times_and_calendar_numbers_are_dates(numbers):
    context = make_case(TABLE.assign(day=numbers), "y", AuditOptions(score="p", time="day")).context
    assert context.time.tolist() == TIMES.tolist()
    assert context.groups.nunique() == 30


def test_a_number_that_is_no_date_among_dates_is_named():
    days = TIMES.dt.strftime("%Y%m%d").astype(int).rename("day")
    assert as_times(days).tolist() == TIMES.dt.normalize().tolist()
    for numbers, odd in [(days, 20240230), (days, 99999999), (pd.Series(UNIX), 0)]:
        with pytest.raises(ValueError, match=f"but {odd} is not one"):
            as_times(numbers.mask(numbers.index == 7, odd))


@pytest.mark.parametrize(
    "numbers", [[1, 1, 2], [2023, 2024], [202401, 202402], range(45000, 45100)]
)
def test_other_numbers_stay_numbers(numbers):
    assert as_times(pd.Series(numbers)).tolist() == list(numbers)


def test_the_columns_of_dates_must_exist_and_hold_some(saved):
    path = saved("y,n,day,when\na,1,45292,2024-01-01\nb,2,,2024-01-02\n")
    table = read_table(path, dates=["day", "when"])
    assert table["day"].tolist() == [pd.Timestamp("2024-01-01"), pd.NaT]
    for name, message in [("z", "Unknown column 'z'"), ("y", "with 'a'"), ("n", "1 is not one")]:
        with pytest.raises(ValueError, match=message):
            read_table(path, dates=name)
