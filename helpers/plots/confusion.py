"""Pictures of one threshold: the scores it cuts, and the four cells that result."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from helpers._core.checks import listing, one_number, scored_rows, two_names
from helpers._core.language import _, ngettext, refusal
from helpers._core.numbers import short, threshold_text
from helpers._core.signatures import short_signature
from helpers.plots._axes import axes_or_new
from helpers.plots.labels import literal
from helpers.plots.palette import COLORS, INK

# The row (actual) and column (predicted) of each cell, as scikit-learn lays them out.
_CELLS = {"tn": (0, 0), "fp": (0, 1), "fn": (1, 0), "tp": (1, 1)}
_CELL_SIDE = 0.94  # where 1 would leave no gap between the cells
_MOST_ROWS_IN_LINE = 30  # with more, dots are spread up and down so as not to hide each other
_MOST_SOLID_DOTS = 50  # in a class: more are drawn small and see-through


def _cell_name(cell: str, count: float) -> str:
    """A cell's name, in the singular or the plural. A weighted count takes the plural."""
    n = int(count) if float(count).is_integer() else 2
    return {
        "tn": ngettext("true\nnegative", "true\nnegatives", n),
        "fp": ngettext("false\npositive", "false\npositives", n),
        "fn": ngettext("false\nnegative", "false\nnegatives", n),
        "tp": ngettext("true\npositive", "true\npositives", n),
    }[cell]


@short_signature
def confusion_cells(
    counts: pd.Series | Mapping[str, float],
    *,
    class_names: tuple[str, str] | None = None,
    highlight: Collection[str] = ("tn", "tp"),
    ax: Axes | None = None,
) -> Axes:
    """Draw a confusion matrix.

    `counts` holds `tn`, `fp`, `fn` and `tp`, as the result of `row_at` does. `class_names` gives
    the negative class first. The cells in `highlight` are filled.
    """
    highlight = [highlight] if isinstance(highlight, str) else highlight
    names = [literal(name) for name in two_names(class_names)]
    if isinstance(counts, pd.DataFrame) or not all(cell in counts for cell in _CELLS):
        raise refusal(
            "counts must hold one number for each of {cells}: see row_at.", cells=listing(_CELLS)
        )
    if any(one_number(counts[cell], f"counts[{cell!r}]") < 0 for cell in _CELLS):
        raise refusal("counts must have no negative value.")
    if unknown := set(highlight) - set(_CELLS):
        raise refusal(
            "Unknown cell {unknown}: the cells are {cells}.",
            unknown=listing(unknown),
            cells=listing(_CELLS),
        )
    ax = axes_or_new(ax, (4.2, 3.8))
    for cell, (row, column) in _CELLS.items():
        color = COLORS["positive" if row else "negative"]
        fill = to_rgba(color, 0.4 if cell in highlight else 0.04)
        corner = (column - _CELL_SIDE / 2, row - _CELL_SIDE / 2)
        ax.add_patch(
            Rectangle(
                corner, _CELL_SIDE, _CELL_SIDE, facecolor=fill, edgecolor=color, linewidth=1.5
            )
        )
        ax.text(column, row - 0.06, short(counts[cell], 0), ha="center", size=15, weight="bold")
        ax.text(column, row + 0.04, _cell_name(cell, counts[cell]), ha="center", va="top", size=9)
    ax.set_xticks([0, 1], names)
    ax.set_yticks([0, 1], names, rotation=90, va="center")
    ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), aspect="equal")
    ax.set(xlabel=_("Predicted"), ylabel=_("Actual"))
    if "threshold" in counts:
        ax.set_xlabel(_("Predicted, at threshold {t}", t=threshold_text(counts["threshold"])))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


@short_signature
def score_dots(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    threshold: float | None = None,
    pos_label: Any = None,
    class_names: tuple[str, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw one dot per row at its score: negatives on top, positives below, as in the matrix."""
    positive, scores = scored_rows(y_true, y_score, pos_label)
    names = [literal(name) for name in two_names(class_names)]
    if threshold is not None:
        threshold = one_number(threshold, "threshold")
    ax = axes_or_new(ax, (7.5, 3))
    few = len(scores) <= _MOST_ROWS_IN_LINE
    heights = positive.astype(float)
    if not few:
        heights += np.random.default_rng(0).uniform(-0.38, 0.38, len(scores))
    for rows, name in ((~positive, "negative"), (positive, "positive")):
        if few:
            size, alpha = 110, 1.0
        elif rows.sum() <= _MOST_SOLID_DOTS:
            size, alpha = 20, 1.0
        else:
            size, alpha = 9, 0.6
        ax.scatter(
            scores[rows], heights[rows], s=size, alpha=alpha, color=COLORS[name], linewidths=0
        )
    left, right = min(0, float(scores.min())), max(1, float(scores.max()))
    margin = 0.02 * (right - left)
    ax.set(xlim=(left - margin, right + margin), ylim=(1.5, -0.7))
    ax.set(xlabel=_("Score"), ylabel=_("Actual"))
    ax.set_yticks([0, 1], names, rotation=90, va="center")
    ax.tick_params(axis="y", length=0)
    if threshold is not None:
        x = float(np.clip(threshold, left - margin, right + margin))
        ax.axvspan(x, right + margin, color="black", alpha=0.05, linewidth=0)
        ax.axvline(x, color=INK, linewidth=1.5)
        side = "right" if x > (left + right) / 2 + 0.1 else "left"
        label = _("threshold {t}", t=threshold_text(threshold))
        ax.text(x, -0.56, f" {label} ", ha=side, va="center")
    return ax
