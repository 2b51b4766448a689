"""Figures with error bars: the reliability diagram, intervals on metrics, bands on curves."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from helpers._core.checks import has_columns, same_rows
from helpers._core.language import _, local_number, refusal
from helpers._core.numbers import interval
from helpers._core.signatures import short_signature
from helpers.plots._axes import axes_or_new, named_rows
from helpers.plots.curves import grid_and_legend, unit_square
from helpers.plots.labels import literal, metric_name
from helpers.plots.palette import COLORS, GREY


@short_signature
def reliability_diagram(
    table: pd.DataFrame,
    *,
    counts: bool = True,
    references: bool = True,
    label: str | None = None,
    color: str = COLORS["model"],
    ax: Axes | None = None,
) -> Axes:
    """Draw the share of positives against the mean score, for each bin of a `calibration_table`.

    Each bin has its 95% interval and, with `counts`, its number of rows. `references` adds the
    diagonal of a calibrated model, and the flat line of an uninformative one.
    """
    has_columns(table, ["predicted", "observed", "low", "high", "rows"], "calibration_table")
    table = table.sort_values("predicted")
    ax = unit_square(ax, _("Mean score in the bin"), _("Share of positives in the bin"))
    label = _("our model") if label is None else literal(label)
    ax.plot(table["predicted"], table["observed"], "o-", color=color, label=label, zorder=3)
    ax.vlines(table["predicted"], table["low"], table["high"], color=color, linewidth=1)
    if references:
        of_these_bins = table["observed"] @ table["rows"] / table["rows"].sum()
        rate = table.attrs.get("positive_rate", of_these_bins)
        ax.plot([0, 1], [0, 1], "--", color=COLORS["perfect"], linewidth=1.6, label=_("calibrated"))
        ax.plot([0, 1], [rate] * 2, ":", color=GREY, linewidth=1.6, label=_("uninformative"))
    if counts:
        for row in table.itertuples():
            has_room_above = row.high < 0.9
            end, offset = (row.high, 3) if has_room_above else (row.low, -11)
            where: dict[str, Any] = {
                "xytext": (0, offset),
                "textcoords": "offset points",
                "ha": "center",
                "zorder": 4,
                "path_effects": [withStroke(linewidth=3, foreground="white")],
            }
            rows = local_number(f"{row.rows:,}")
            ax.annotate(rows, (row.predicted, end), size=8, color=color, **where)
        ax.set_xlabel(_("Mean score in the bin (numbers: its rows)"))
    return grid_and_legend(ax)


@short_signature
def interval_bars(
    table: pd.DataFrame,
    *,
    uninformative: Sequence[float] | None = None,
    color: str = COLORS["model"],
    ax: Axes | None = None,
) -> Axes:
    """Draw each metric as a dot, on a line that shows its interval.

    `table` has the columns `value`, `low` and `high`, as the result of `metric_intervals` does.
    `uninformative` gives what an uninformative model gets for each metric. It is then marked, and
    so is the perfect model's 1. If it is a Series, it is matched with the metrics by name.
    """
    has_columns(table, ["value", "low", "high"], "metric_intervals")
    if isinstance(uninformative, pd.Series) and table.index.isin(uninformative.index).all():
        uninformative = uninformative.loc[table.index]
    if uninformative is not None:
        same_rows(table=table, uninformative=uninformative)
    ax = named_rows(ax, pd.Index([metric_name(name) for name in table.index]))
    ax.hlines(range(len(table)), table["low"], table["high"], color=color)
    ax.scatter(table["value"], range(len(table)), color=color, zorder=3)
    for position, row in enumerate(table.itertuples()):
        if pd.isna(row.value):
            text = _("undefined")
        else:
            shown = interval(row.value, row.low, row.high)
            text = _("{value} ({low} to {high})", value=shown.value, low=shown.low, high=shown.high)
        ax.text(1.02, position, text, va="center", transform=ax.get_yaxis_transform())
    if uninformative is not None:
        ax.scatter(uninformative, range(len(table)), marker="x", c=GREY, label=_("uninformative"))
        ax.axvline(1, linestyle="--", color=COLORS["perfect"], linewidth=1.6, label=_("perfect"))
        grid_and_legend(ax).grid(False)
    ax.set_xlabel(_("Value, with its 95% interval"))
    return ax


@short_signature
def band(table: pd.DataFrame, *, color: str = COLORS["model"], ax: Axes | None = None) -> Axes:
    """Shade the result of `curve_band`. To put it around its curve, pass that curve's `ax`."""
    has_columns(table, ["low", "high"], "curve_band")
    if not table.index.to_series().between(0, 1).all():
        raise refusal("table must keep the index from curve_band, which is the horizontal axis.")
    table = table.sort_index()
    ax = axes_or_new(ax)
    ax.fill_between(table.index, table["low"], table["high"], color=color, alpha=0.2, linewidth=0)
    return ax
