"""Write a figure's numbers as the reader's language does, whichever library has drawn them."""

import re

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import Formatter, LogFormatter, PercentFormatter, ScalarFormatter

from helpers._core.numbers import with_local_decimals

_FORMULA = re.compile(r"((?<!\\)\$.*?(?<!\\)\$)")


def _local(text: str) -> str:
    """A text with the reader's decimal and percent signs, inside its formulas too."""
    parts = [with_local_decimals(part) for part in _FORMULA.split(text)]
    # Every second part is a formula, in which matplotlib would leave a space after a bare comma.
    parts[1::2] = [re.sub(r"(?<=\d),(?=\d)", "{,}", formula) for formula in parts[1::2]]
    return "".join(parts)


class _LocalTicks(Formatter):
    """The labels of another formatter, with the reader's signs."""

    def __init__(self, usual: Formatter) -> None:
        self.usual = usual

    def __call__(self, x: float, pos: int | None = None) -> str:
        return _local(str(self.usual(x, pos)))

    def format_ticks(self, values: list[float]) -> list[str]:
        return [_local(str(label)) for label in self.usual.format_ticks(values)]

    def get_offset(self) -> str:
        return _local(self.usual.get_offset())


def localise(figure: Figure) -> None:
    """Give the reader's decimal and percent signs to the ticks and texts of a figure."""
    for axis in figure.findobj(Axis):
        for ticks in (axis.major, axis.minor):
            if ticks.formatter and not isinstance(ticks.formatter, _LocalTicks):
                ticks.formatter = _LocalTicks(ticks.formatter)
    for text in figure.findobj(Text):
        if (local := _local(text.get_text())) != text.get_text():
            text.set_text(local)


def localise_scales(figure: Figure) -> None:
    """The same for the ticks of numeric axes alone, in a figure that may hold a user's names."""
    for axis in figure.findobj(Axis):
        if isinstance(axis.major.formatter, ScalarFormatter | PercentFormatter | LogFormatter):
            axis.major.formatter = _LocalTicks(axis.major.formatter)


class _Localiser(Artist):
    """An invisible artist that localises its figure just before the other artists are drawn."""

    zorder = float("-inf")

    def draw(self, renderer: RendererBase) -> None:
        if figure := self.get_figure(root=True):
            localise(figure)


def follow_the_language(figure: Figure) -> None:
    """The hook that `set_language` gives to pyplot for each new figure."""
    figure.add_artist(_Localiser()).set_in_layout(False)
