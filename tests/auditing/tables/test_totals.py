"""Rows that are no cases: totals that no word gives away, and units."""

import numpy as np
import pandas as pd
import pytest

from helpers import read_table
from helpers.auditing.inputs import make_case
from helpers.auditing.options import AuditOptions
from helpers.auditing.tables import find_total

RNG = np.random.default_rng(0)
SCORES = pd.DataFrame({"y": RNG.integers(0, 2, 60), "p": RNG.random(60).round(3)})
NAMED = SCORES.assign(y=SCORES["y"].map({0: "stay", 1: "leave"}))
Y, P = SCORES.sum()


@pytest.mark.parametrize(
    ("table", "footer"),
    [
        (SCORES, f"{Y:.0f},{P}"),
        (SCORES, f"{Y:.0f},{P:.1f}"),
        (SCORES, f"{Y:.0f},"),
        (SCORES, f",{P}"),
        (SCORES, f"60,{P / 60:.3f}"),
        (SCORES, f"{Y / 60:.3f},{P / 60:.3f}"),
        (SCORES, f"{Y:.0f},{P}\n{Y / 60},{P / 60}"),
        (NAMED, f"Gesamt,{P}"),
        (NAMED, f"合計,{P}"),
        (NAMED, f"Mittelwert,{P / 60}"),
        (NAMED, f"stay,{P}"),
    ],
)
def test_a_last_row_of_totals_is_named(saved, table, footer):
    path, n_rows = saved(table.to_csv(index=False) + footer), len(footer.splitlines())
    with pytest.raises(ValueError, match=r"Line 62 holds the totals.*skip_footer"):
        read_table(path)
    pd.testing.assert_frame_equal(read_table(path, skip_footer=n_rows), table)
    assert len(read_table(path, skip_footer=0)) == 60 + n_rows


def test_totals_on_top_within_and_in_other_formats(saved):
    def with_total(rows):
        return pd.concat([rows, rows.sum().to_frame().T], ignore_index=True)

    for table, line in [
        (with_total(SCORES)[::-1], 2),
        (pd.concat([with_total(SCORES[:25]), with_total(SCORES[25:])]), 27),
    ]:
        with pytest.raises(ValueError, match=f"Line {line} holds the totals.*Delete it"):
            read_table(saved(table.to_csv(index=False)))
    with pytest.raises(ValueError, match="Line 61 holds the totals"):
        read_table(saved(with_total(SCORES).to_parquet(), "t.parquet"))
    with pytest.raises(ValueError, match=f"row whose 'y' is '{Y:.0f}.*holds the totals"):
        make_case(with_total(SCORES), "y", AuditOptions(score="p", positive=1))


def test_ordinary_rows_are_not_taken_for_totals():
    rng = np.random.default_rng(1)
    for n_rows in [8, 15, 40, 300] * 100:
        table = pd.DataFrame(
            {
                "y": rng.random(n_rows) < 0.1,
                "amount": rng.lognormal(3, 2, n_rows).round(2),
                "claims": rng.poisson(0.3, n_rows),
                "change": rng.integers(-3, 4, n_rows),
            }
        )
        assert find_total(table) is None


def test_a_sum_of_one_or_two_numbers_is_a_coincidence():
    assert find_total(pd.DataFrame({"y": list("aabc"), "n": [0, 5, 2, 7]})) is None


def test_a_lone_cell_far_below_is_a_note(saved):
    with pytest.raises(ValueError, match=r"line 65 on.*'checked'.*skip_footer=1"):
        read_table(saved(NAMED.to_csv(index=False) + "\n\n\nchecked,\n"))


@pytest.mark.parametrize("units", ["-,-", ",%", ",kg", "(yes/no),[0-1]", "-,€"])
@pytest.mark.parametrize("header", [None, 1])
def test_a_row_of_units_is_skipped(saved, units, header):
    path = saved(SCORES.to_csv(index=False).replace("y,p", f"y,p\n{units}"))
    table = read_table(path, header=header)
    pd.testing.assert_frame_equal(table, SCORES)
    assert table.attrs["skipped"] == ["Line 2 was skipped because it holds units."]


def test_unknown_units_are_refused_and_a_first_row_with_gaps_is_kept(saved):
    with pytest.raises(ValueError, match="Lines 1 and 2"):
        read_table(saved(SCORES.to_csv(index=False).replace("y,p", "y,p\nflag,-")))
    assert len(read_table(saved("sex,age\nm,-\nf,31\nm,40\n"))) == 3
