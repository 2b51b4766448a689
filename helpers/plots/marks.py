"""A dot on a curve, with its label where there is room."""

from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation, Text

_POINTS_PER_INCH = 72
_NEAR = 20  # in points. Any further from its dot, a label needs a line that leads to it
# Where a label may go, as offsets in points from its dot, the nearest first.
_PLACES = [
    {"position": (across, up), "ha": side}
    for gap in (0, 6, 12, 22, 35)
    for up in (8 + gap, -16 - gap)
    for across, side in ((0, "center"), (9, "left"), (-9, "right"))
]


class _Clashes(NamedTuple):
    """What is wrong with a place for a label, the worst fault first."""

    outside_the_axes: bool
    n_solid_lines: int
    n_lines: int


class _Label(Annotation):
    """A label that finds its place when drawn, once the axes have their size and their curves."""

    axes: Axes

    def draw(self, renderer: RendererBase) -> None:
        if any(self.xyann == place["position"] for place in _PLACES):  # not moved by hand
            self._settle(renderer)
        if self.arrow_patch:
            self.arrow_patch.set_visible(abs(self.xyann[1]) > _NEAR)
        super().draw(renderer)

    def _settle(self, renderer: RendererBase) -> None:
        """Take the nearest free place in the axes, or else one over a dashed reference."""
        ax = self.axes
        margin = 2 * ax.figure.dpi / _POINTS_PER_INCH  # two points, in pixels
        curves = {
            line: line.get_path().cleaned(line.get_transform(), remove_nans=True, simplify=True)
            for line in ax.lines
        }

        def clashes(place: dict[str, Any]) -> _Clashes:
            self.set(**place)
            self.update_positions(renderer)
            box = Text.get_window_extent(self, renderer).padded(margin)
            crossed = [line for line in curves if curves[line].intersects_bbox(box, filled=False)]
            solid = [line for line in crossed if not line.is_dashed()]
            corners = box.corners()
            outside = ax.bbox.count_contains(corners) < len(corners)
            return _Clashes(outside, len(solid), len(crossed))

        self.set(**min(_PLACES, key=clashes))


def dot(ax: Axes, x: float, y: float, color: str) -> None:
    """Draw the dot alone."""
    ax.scatter([x], [y], s=70, color=color, edgecolor="white", zorder=4, clip_on=False)


def mark(ax: Axes, x: float, y: float, text: str, color: str) -> None:
    """Draw the dot and its label."""
    dot(ax, x, y, color)
    label = _Label(
        text,
        (x, y),
        (0, 0),
        textcoords="offset points",
        arrowprops={"arrowstyle": "-", "color": color, "linewidth": 0.6},
        color=color,
        bbox={"facecolor": "white", "alpha": 0.85, "edgecolor": "none", "pad": 1},
        zorder=2.5,
        clip_on=False,
        in_layout=False,
    )
    ax.add_artist(label).set(**_PLACES[0])
