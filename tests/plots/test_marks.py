"""A threshold's label keeps off the curves, even in a figure as small as the report's."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy.special import expit

from helpers import plots, threshold_table
from helpers._core.language import in_language


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("draw", [plots.metric_curve, plots.roc_curve, plots.pr_curve])
@pytest.mark.parametrize(
    ("rate", "skill", "threshold"),
    [(0.27, 1.4, 0.5), (0.27, 1.4, 0.2), (0.03, 2.5, 0.5), (0.5, 0.3, 0.5), (0.4, 4, 0.97)],
)
def test_the_label_is_inside_the_axes_and_off_the_curves(language, draw, rate, skill, threshold):
    rng = np.random.default_rng(0)
    y = rng.random(1500) < rate
    scores = expit(skill * rng.normal(skill * (y - 0.5)) + np.log(rate / (1 - rate)))
    ax = Figure((2.5, 2.5)).add_axes((0, 0, 1, 1))
    with in_language(language):
        draw(threshold_table(y, scores), threshold=threshold, ax=ax)
    ax.figure.draw_without_rendering()
    [label] = ax.texts
    box = Text.get_window_extent(label)  # without the line that leads to it
    assert ax.bbox.count_contains(box.corners()) == 4
    hidden = [box.count_contains(ax.transData.transform(line.get_xydata())) for line in ax.lines]
    assert hidden[0] == 0
    if draw is not plots.roc_curve:  # whose references can leave no room
        assert hidden == [0, 0, 0]


def test_a_label_moved_by_hand_stays_there():
    ax = Figure().add_subplot()
    plots.roc_curve(threshold_table([0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9]), threshold=0.5, ax=ax)
    ax.texts[0].set(position=(4, -18))
    ax.figure.draw_without_rendering()
    assert ax.texts[0].get_position() == (4, -18)
