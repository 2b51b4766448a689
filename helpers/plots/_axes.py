"""What every figure needs."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from helpers.plots.labels import literal


def axes_or_new(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """The given axes, or those of a new figure."""
    if ax is None:
        _figure, ax = plt.subplots(figsize=size)
    return ax


def named_rows(ax: Axes | None, names: pd.Index) -> Axes:
    """Axes with one labelled row per name, the first on top."""
    ax = axes_or_new(ax, (7.5, 1.2 + 0.38 * len(names)))
    ax.set_yticks(range(len(names)), [literal(name) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    return ax
