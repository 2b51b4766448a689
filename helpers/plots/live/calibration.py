"""The calibration explorer: bend and shift the scores, and watch which metrics notice."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit

from helpers._core.checks import probabilities, scored_rows, two_names
from helpers._core.display import show
from helpers._core.language import _, refusal, template
from helpers._core.signatures import short_signature
from helpers.metrics.calibration import calibration_table
from helpers.plots.live.element import Live, still_figure
from helpers.plots.palette import COLORS
from helpers.plots.uncertainty import reliability_diagram

_DIGITS_KEPT = 4
_LEAST_DISTANCE = 1e-12  # from 0 or 1, so that it has a logarithm


@short_signature
def calibration_explorer(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    pos_label: Any = None,
    class_names: tuple[str, str] | None = None,
) -> None:
    """Show a reliability diagram, the Brier score, the log loss and the AUC, for scores you move.

    One slider adds to the log-odds of every score. The other then multiplies their distance from
    the log-odds of the positive rate. The figure keeps four significant digits of each score's
    distance from 0 or from 1.
    """
    positive, scores = scored_rows(y_true, y_score, pos_label)
    scores = probabilities(scores).clip(0, 1).astype(float)
    if positive.all() or not positive.any():
        raise refusal("The calibration explorer needs rows of both classes.")
    distinct, position = np.unique(_shortened(scores), return_inverse=True)
    counts = [
        np.bincount(position[rows], minlength=len(distinct)) for rows in (~positive, positive)
    ]
    settings = {
        "scores": distinct.tolist(),
        "counts": np.array(counts).tolist(),
        "classNames": two_names(class_names),
    }
    show(Live(["calibration"], settings, _words(), _still(positive, scores)))


def _shortened(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    """The scores, rounded to a few significant digits of their distance from 0 or from 1."""
    distance = np.minimum(scores, 1 - scores).clip(_LEAST_DISTANCE)
    scale = 10 ** (_DIGITS_KEPT - 1 - np.floor(np.log10(distance)))
    return np.round(scores * scale) / scale


def _still(positive: NDArray[np.bool_], scores: NDArray[np.floating]) -> Figure:
    figure = still_figure(
        _("The same scores, as given, shifted and bent, in the same order"), 9, 3.3
    )
    moved = {
        _("As given"): scores,
        _("Shift +1.5"): expit(logit(scores) + 1.5),
        _("Shift +1.5, bend × 2"): expit(2 * (logit(scores) + 1.5) - logit(positive.mean())),
    }
    for ax, (title, new) in zip(figure.subplots(1, 3), moved.items(), strict=True):
        bins = calibration_table(positive, new)
        reliability_diagram(bins, counts=False, references=False, color=COLORS["other"], ax=ax)
        ax.plot([0, 1], [0, 1], "--", color=COLORS["perfect"], linewidth=1.6)
        ax.set_title(title, size=10)
        ax.label_outer()
    return figure


def _words() -> dict[str, str]:
    return {
        "title": template("The calibration explorer"),
        "shift": template("Shift"),
        "bend": template("Bend"),
        "reset": template("Start again"),
        "dots": template("Some of the scores, by actual class"),
        "score": template("Score"),
        "diagram": template("Reliability diagram"),
        "predicted": template("Mean score in the bin"),
        "observed": template("Share of {name}"),
        "point": template("Score {predicted}, share {observed}."),
        "brier": template("Brier score"),
        "log_loss": template("Log loss"),
        "auc": template("AUC"),
        "at_first": template("at first {value}"),
        "help": template(
            "Shift raises or lowers every score. Bend pushes the scores away from the share of "
            "positives, or pulls them towards it. In the diagram, a larger dot holds more rows."
        ),
    }
