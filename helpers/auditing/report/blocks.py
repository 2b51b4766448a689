"""What a section is made of, beside paragraphs and the explorer.

A chart of named things is a table with bars in its cells. So its numbers can be read, and the
browser sets its names, in any script and at any length. Only curves are pictures, without names.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers._core.language import _
from helpers._core.numbers import interval, percent, short
from helpers.plots.png import data_url


class Bar(NamedTuple):
    """Positions from 0 to 100: a line from `low` to `high`, a dot, and an upright reference."""

    value: float
    low: float
    high: float
    reference: float

    @classmethod
    def of(cls, numbers: Sequence[float], span: Sequence[float]) -> "Bar":
        shares = (np.array(numbers, dtype=float) - span[0]) / (span[1] - span[0] or 1)
        return cls(*(4 + 92 * shares.clip(0, 1)).round(1).tolist())


@dataclass(frozen=True)
class Cell:
    """A text, a smaller one under it, and a bar."""

    text: str
    note: str = ""
    bar: Bar | None = None
    marked: bool = False


@dataclass(frozen=True)
class Table:
    """The first cell of each row names it. The caption says what the bars show."""

    caption: str
    heads: Sequence[str]
    rows: Sequence[Sequence[Any]]  # of cells, or plain texts


@dataclass(frozen=True)
class Picture:
    """A chart that a phone shows at its natural size."""

    url: str
    caption: str

    @classmethod
    def of(cls, caption: str, draw: Callable[[Axes], object]) -> "Picture":
        figure = Figure((2.5, 2.5))
        figure.set_layout_engine("none")  # which would draw it twice more
        draw(figure.add_axes((0, 0, 1, 1)))  # the picture then grows around its labels
        return cls(data_url(figure, dpi=170, bbox_inches="tight"), caption)


def ranged(
    numbers: Any,
    *,
    share: bool = False,
    digits: int = 0,
    difference: bool = False,
    reference: float | None = None,
    span: Any = (0, 1),
) -> Cell:
    """A value, its low and its high, as percentages if a `share`. A `reference` adds the bar."""
    numbers = np.array(numbers, dtype=float)
    if np.isnan(numbers).any():
        return Cell("–")
    texts = (short(number, 3) for number in numbers) if difference else interval(*numbers)
    value, low, high = (percent(number, digits) for number in numbers) if share else texts
    bar = None if reference is None else Bar.of([*numbers, reference], span)
    return Cell(value, _("{low} to {high}", low=low, high=high), bar)


def span_of(numbers: Any) -> tuple[float, float]:
    """The range of some numbers and of zero."""
    numbers = np.array(numbers, dtype=float)
    return np.nanmin(numbers, initial=0), np.nanmax(numbers, initial=0)
