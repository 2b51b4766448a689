"""The explorer's first view as a picture, for pages that run no script."""

import math
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from helpers import plots
from helpers._core.language import _
from helpers._core.numbers import threshold_text
from helpers.metrics.thresholds import row_at, threshold_table
from helpers.plots.curves import (
    draw_steps,
    finish_threshold_axes,
    grid_and_legend,
    model_curve,
    reference_curves,
)
from helpers.plots.labels import literal
from helpers.plots.live.element import still_figure
from helpers.plots.marks import dot
from helpers.plots.palette import COLORS


def still_picture(
    positive: NDArray[np.bool_],
    scores: NDArray[np.floating],
    threshold: float,
    settings: dict[str, Any],
) -> Figure:
    """Draw the three panels at this threshold."""
    table = threshold_table(positive, scores)
    names = settings["classNames"]
    title = _(
        "The scores, the confusion matrix and the curve, at threshold {t}",
        t=threshold_text(threshold),
    )
    figure = still_figure(title, 10, 3.3)
    if settings["key"]:
        figure.supxlabel(literal(settings["key"]), size="medium", wrap=True)
    dots, cells, curve = figure.subplots(1, 3, width_ratios=[4, 2.6, 4])
    plots.score_dots(positive, scores, threshold=threshold, class_names=names, ax=dots)
    plots.confusion_cells(row_at(table, threshold), class_names=names, ax=cells)
    _draw_curve(table, threshold, settings, curve)
    if decades := settings["decades"]:
        curve_is_by_threshold = settings["curves"][0] not in ("roc", "pr")
        for ax in [dots, curve] if curve_is_by_threshold else [dots]:
            ax.set_xscale("symlog", linthresh=10.0**-decades, linscale=0.04 * decades)
            ax.set_xticks(10.0 ** np.arange(0, -decades - 1, -math.ceil(decades / 4)))
            ax.set_xlim(0, 1)
            ax.set_xlabel(_("Score (log scale)") if ax is dots else _("Threshold (log scale)"))
    return figure


def _draw_curve(table: pd.DataFrame, threshold: float, settings: dict[str, Any], ax: Axes) -> None:
    """Draw the first of the curves on offer."""

    def profit(rows: Any) -> Any:
        return sum(rows[cell] * payoff for cell, payoff in settings["payoffs"].items())

    name = settings["curves"][0]
    references = len(settings["models"]) > 1
    options: dict[str, Any] = {"threshold": threshold, "references": references, "ax": ax}
    if name == "roc":
        plots.roc_curve(table, **options)
    elif name == "pr":
        plots.pr_curve(table, **options)
    elif name == "precision_recall":
        _draw_precision_and_recall(table, threshold, references, ax)
    else:
        plots.metric_curve(table, profit if name == "profit" else name, **options)


def _draw_precision_and_recall(
    table: pd.DataFrame, threshold: float, references: bool, ax: Axes
) -> None:
    """Draw both against the threshold, each with its references in its own colour."""
    labels = {"recall": _("recall"), "precision": _("precision")}
    colors = {"recall": COLORS["other"], "precision": COLORS["model"]}
    for metric, color in colors.items():
        curves = [model_curve(table, labels[metric], color)]
        if references:
            for reference in reference_curves(table, smooth=False):
                reference.style.update(color=color, linewidth=1)
                if metric == "recall":  # the legend names each kind of dash once
                    del reference.style["label"]
                curves.append(reference)
        for curve in curves:
            draw_steps(ax, curve, itemgetter(metric))
        # The dots get no labels, which would collide where the curves cross.
        dot(ax, threshold, row_at(table, threshold)[metric], color)
    finish_threshold_axes(ax, table, "precision")
    grid_and_legend(ax).set_ylabel(_("Precision and recall"))
