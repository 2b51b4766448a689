"""Curves drawn from a threshold table, beside those of the perfect and uninformative models."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter, StrMethodFormatter
from matplotlib.transforms import offset_copy

from helpers._core.checks import has_columns, listing
from helpers._core.language import _, local_number, refusal
from helpers._core.numbers import percent, short, threshold_text
from helpers._core.signatures import short_signature
from helpers.metrics.references import reference_tables
from helpers.metrics.thresholds import row_at, whole_table
from helpers.plots._axes import axes_or_new
from helpers.plots.labels import literal, metric_name
from helpers.plots.marks import mark
from helpers.plots.palette import COLORS

Metric = Callable[[Any], Any]  # from a threshold table, or from one of its rows

_SHARES = {"accuracy", "balanced_accuracy", "precision", "recall", "specificity"}
_DASHES = {"perfect": "--", "uninformative": ":"}


class Curve(NamedTuple):
    """A threshold table to draw, with the options of its line."""

    table: pd.DataFrame
    style: dict[str, Any]


@short_signature
def metric_curve(
    table: pd.DataFrame,
    metric: str | Metric = "accuracy",
    *,
    threshold: float | None = None,
    references: bool = True,
    label: str | None = None,
    color: str = COLORS["model"],
    ax: Axes | None = None,
) -> Axes:
    """Draw a metric against the threshold, with a dot at `threshold` if one is given.

    `table` comes from `threshold_table`. `metric` is one of its columns, or a function that
    computes one from the table. `references` adds the perfect and uninformative models, as if they
    flagged as many rows as this one. `label` names the curve in the legend.
    """
    table = whole_table(table)
    if not callable(metric) and metric not in list(table):
        raise refusal(
            "Unknown column {metric!r}: the table has {columns}.",
            metric=metric,
            columns=listing(table.columns, 20),
        )
    name = metric if isinstance(metric, str) else getattr(metric, "__name__", "metric")
    values = itemgetter(metric) if isinstance(metric, str) else metric
    curves = _curves(table, references, label, color, smooth=False)
    ax = axes_or_new(ax)
    for curve in curves:
        draw_steps(ax, curve, values)
    finish_threshold_axes(ax, table, name)
    if threshold is not None:
        value = float(values(row_at(table, threshold)))
        digits = 0 if abs(value) >= 100 else 2
        text = percent(value, 1) if name in _SHARES else short(value, digits)
        text = _("{value} at {t}", value=text, t=threshold_text(threshold))
        mark(ax, threshold, value, text, color)
    return grid_and_legend(ax)


def draw_steps(ax: Axes, curve: Curve, values: Metric) -> None:
    """Draw one curve of a metric against the threshold."""
    left, right = _threshold_range(curve.table)
    # A row applies from the score before it up to its own.
    x = np.minimum(curve.table["threshold"].astype(float), right)
    y = np.asarray(values(curve.table))
    ax.plot(np.append(left, x), np.append(y[0], y), drawstyle="steps-pre", **curve.style)


def _threshold_range(table: pd.DataFrame) -> tuple[float, float]:
    """From 0 to 1, or further if the scores go further."""
    scores = table["threshold"].iloc[:-1]
    return min(0, float(scores.min())), max(1, float(scores.max()))


def finish_threshold_axes(ax: Axes, table: pd.DataFrame, name: str) -> None:
    """Set the limits, labels and ticks of a figure of the named metric against the threshold."""
    ax.set(xlim=_threshold_range(table), xlabel=_("Threshold"))
    ax.set_ylabel(metric_name(name))
    if name in _SHARES:
        ax.set_ylim(0, 1.03)
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    elif name not in ("mcc", "f1"):
        plain = StrMethodFormatter("{x:,.10g}")
        ax.yaxis.set_major_formatter(lambda x, position: local_number(plain(x)))


@short_signature
def roc_curve(
    table: pd.DataFrame,
    *,
    threshold: float | None = None,
    references: bool = True,
    label: str | None = None,
    color: str = COLORS["model"],
    ax: Axes | None = None,
) -> Axes:
    """Draw the ROC curve: recall against the false positive rate.

    `table` comes from `threshold_table`. The options are those of `metric_curve`.
    """
    has_columns(table, ["specificity", "recall"], "threshold_table")
    table = whole_table(table)
    ax = unit_square(ax, _("False positive rate"), _("Recall (true positive rate)"))
    for rows, style in _curves(table, references, label, color):
        ax.plot(1 - rows["specificity"], rows["recall"], **style)
    if threshold is not None:
        row = row_at(table, threshold)
        text = _("threshold {t}", t=threshold_text(threshold))
        mark(ax, 1 - row["specificity"], row["recall"], text, color)
    return grid_and_legend(ax)


@short_signature
def pr_curve(
    table: pd.DataFrame,
    *,
    threshold: float | None = None,
    references: bool = True,
    label: str | None = None,
    color: str = COLORS["model"],
    ax: Axes | None = None,
) -> Axes:
    """Draw precision against recall, in the steps whose area is the average precision.

    `table` comes from `threshold_table`. The options are those of `metric_curve`.
    """
    has_columns(table, ["recall", "precision"], "threshold_table")
    table = whole_table(table)
    ax = unit_square(ax, _("Recall"), _("Precision"))
    for rows, style in _curves(table, references, label, color):
        ax.plot(rows["recall"], rows["precision"].ffill(), drawstyle="steps-post", **style)
    if threshold is not None:
        row = row_at(table, threshold)
        text = _("threshold {t}", t=threshold_text(threshold))
        mark(ax, row["recall"], row["precision"], text, color)
    return grid_and_legend(ax)


def _curves(
    table: pd.DataFrame, references: bool, label: str | None, color: str, smooth: bool = True
) -> list[Curve]:
    """The model's curve, then those of the references if they are wanted."""
    curves = [model_curve(table, _("our model") if label is None else literal(label), color)]
    if references:
        curves += reference_curves(table, smooth)
    return curves


def model_curve(table: pd.DataFrame, label: str, color: str) -> Curve:
    """A model's own curve, which is drawn on top of the references."""
    return Curve(table, {"label": label, "color": color, "zorder": 3})


def reference_curves(table: pd.DataFrame, smooth: bool) -> list[Curve]:
    """The dashed curves of the perfect and uninformative models, as in `reference_tables`."""
    has_columns(table, ["tp", "fp"], "threshold_table")
    labels = {"perfect": _("perfect"), "uninformative": _("uninformative")}
    curves = []
    for name, rows in reference_tables(table, smooth=smooth).items():
        style = {"color": COLORS[name], "linestyle": _DASHES[name], "linewidth": 1.6}
        curves.append(Curve(rows, {"label": labels[name], **style}))
    return curves


def unit_square(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    """Axes for one share against another."""
    ax = axes_or_new(ax, (5.2, 5))
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=xlabel, ylabel=ylabel)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    return ax


def grid_and_legend(ax: Axes) -> Axes:
    """Add the grid, and name the curves under the axes, where the legend hides none of them."""
    ax.grid(True)
    _handles, labels = ax.get_legend_handles_labels()
    if len(labels) > 1:
        below = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-32, units="points")
        options = {
            "ncols": 2 if len(labels) == 4 else 3,
            "columnspacing": 1.0,
            "handlelength": 1.6,
            "handletextpad": 0.5,
        }
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), bbox_transform=below, **options)
    return ax
