"""The flat explorer: edit an invented flat, and a small forest's waterfall follows."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers._core.checks import listing
from helpers._core.display import show
from helpers._core.language import _, local_number, refusal, template
from helpers._core.signatures import short_signature
from helpers.explaining.shapley import explain
from helpers.plots.live.element import Live, still_figure
from helpers.plots.live.forest import as_nested_lists

FLAT = {"longitude": -73.98, "latitude": 40.73, "bathrooms": 1, "bedrooms": 2, "price": 2400}
_MOST_NODES = 10_000
_SHAP_BLUE, _SHAP_RED = "#1e88e5", "#ff0d57"  # as in shap's own waterfall


@short_signature
def flat_explorer(forest: Any) -> None:
    """Show the SHAP waterfall of a flat whose price, rooms and place you edit.

    `forest` is a scikit-learn forest of at most 10,000 nodes, fitted on the rental listings. The
    values are those of `explain(forest, flat)` for the class "high". The figure saves the forest's
    splits in the notebook, and no listing.
    """
    from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

    features = list(getattr(forest, "feature_names_in_", []))
    is_forest = isinstance(forest, RandomForestClassifier | ExtraTreesClassifier)
    if not is_forest or set(features) != set(FLAT) or "high" not in list(forest.classes_):
        raise refusal(
            "This figure needs a scikit-learn forest, fitted on the columns {columns}, with a "
            "class 'high'. fit_forest gives one.",
            columns=listing(FLAT),
        )
    nodes = sum(tree.tree_.node_count for tree in forest.estimators_)
    if nodes > _MOST_NODES:
        raise refusal(
            "The forest has {nodes:,} nodes, and the figure takes {most:,}. Fit a smaller one, for "
            "example with n_estimators=10 and max_depth=7.",
            nodes=nodes,
            most=_MOST_NODES,
        )
    settings = {"features": features, "flat": FLAT, "forest": as_nested_lists(forest, "high")}
    show(Live(["forest", "waterfall", "flat"], settings, _words(), _still(forest, features)))


def _still(forest: Any, features: list[str]) -> Figure:
    flats = pd.DataFrame([FLAT, FLAT | {"price": 4000}])[features]
    explanation = explain(forest, flats)[:, :, "high"]
    figure = still_figure(_("The same invented flat at two prices, and its two waterfalls"), 9, 2.8)
    for row, ax in enumerate(figure.subplots(1, 2, sharex=True)):
        values = pd.Series(explanation.values[row], index=features)[list(FLAT)]
        starts = explanation.base_values[row] + values.cumsum() - values
        labels = [f"{name} = " + local_number(f"{flats[name][row]:g}") for name in FLAT]
        bars = ax.barh(
            labels, values, left=starts, color=np.where(values < 0, _SHAP_BLUE, _SHAP_RED)
        )
        ax.bar_label(bars, [local_number(f"{value:+z.3f}") for value in values], padding=3, size=9)
        ax.axvline(explanation.base_values[row], color="grey", linestyle=":", linewidth=1)
        ax.use_sticky_edges = False
        ax.margins(x=0.3)
        ax.set_xlabel(_("Probability of high"))
    return figure


def _words() -> dict[str, str]:
    return {
        "title": template("The flat explorer"),
        "price": template("Price"),
        "bedrooms": template("Bedrooms"),
        "bathrooms": template("Bathrooms"),
        "reset": template("Start again"),
        "place": template("Place, in New York"),
        "pin": template(
            "Longitude {longitude}, latitude {latitude}. The arrow keys move the flat."
        ),
        "values": template("SHAP values for the class high"),
        "base": template("base value {value}"),
        "prediction": template("prediction {value}"),
        "readout": template("The probability of high interest is {value}."),
        "help": template(
            "Drag the ring, or tap the map. The more orange a place is, the higher the forest's "
            "prediction for this flat there. The price is in dollars a month."
        ),
    }
