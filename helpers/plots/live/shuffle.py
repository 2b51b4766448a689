"""The shuffle explorer: permutation importance on twelve invented flats, all of them in view."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers._core.display import show
from helpers._core.language import _, template
from helpers._core.signatures import short_signature
from helpers.data.models import fit_forest
from helpers.explaining.importances import permutation_importances
from helpers.plots.importances import importance_bars
from helpers.plots.live.element import Live, still_figure
from helpers.plots.live.forest import as_nested_lists

if TYPE_CHECKING:
    from sklearn.ensemble import RandomForestClassifier

FLATS = pd.DataFrame(
    {
        "price": [1500, 2800, 2000, 3400, 2300, 3700, 2600, 3000, 4300, 2900, 3500, 5000],
        "bedrooms": [0, 0, 1, 1, 1, 1, 2, 0, 2, 2, 3, 3],
        "floor": [3, 6, 1, 4, 7, 2, 5, 1, 8, 2, 6, 4],
    }
)


def interest(flats: pd.DataFrame) -> pd.Series:
    """The invented rule: interest is high when a flat is cheap for its size."""
    cheap = flats["price"] < 2100 + 750 * flats["bedrooms"]
    return cheap.map({True: "high", False: "low"})


def with_copy(flats: pd.DataFrame) -> pd.DataFrame:
    """The flats, with their bedrooms twice."""
    copied = flats.assign(bedrooms_bis=flats["bedrooms"])
    return copied[["price", "bedrooms", "bedrooms_bis", "floor"]]


def small_forest(copy: bool) -> "RandomForestClassifier":
    """A forest fitted on 400 other invented flats."""
    # The price in hundreds of dollars, the bedrooms and the floor. `high` is never reached.
    drawn = np.random.default_rng(0).integers(low=[12, 0, 1], high=[56, 4, 9], size=(400, 3))
    flats = pd.DataFrame(drawn, columns=FLATS.columns)
    flats["price"] *= 100
    X = with_copy(flats) if copy else flats
    return fit_forest(X, interest(flats), n_estimators=15, max_depth=5, max_features=2)


@short_signature
def shuffle_explorer(*, duplicate: bool = False) -> None:
    """Show twelve invented flats and a small forest's predictions, with columns for you to shuffle.

    With `duplicate`, you can also give the forest a copy of one column, and shuffle both.
    """
    versions, means = [], []
    for copy in [False, True] if duplicate else [False]:
        X = with_copy(FLATS) if copy else FLATS
        forest = small_forest(copy)
        groups = {column: [column] for column in X.columns.drop("floor")}
        if copy:
            groups["both"] = ["bedrooms", "bedrooms_bis"]
        groups["floor"] = ["floor"]  # the figure lists it last
        table = {"columns": list(X), "rows": X.to_numpy().tolist()}
        versions.append(table | {"groups": groups, "forest": as_nested_lists(forest, "high")})
        drops = permutation_importances(forest, X, interest(FLATS), groups=groups, n_repeats=50)
        means.append(drops.mean().rename({"both": _("the pair")}))
    settings = {"versions": versions, "high": (interest(FLATS) == "high").tolist()}
    show(Live(["forest", "shuffle"], settings, _words(), _still(means)))


def _still(means: list[pd.Series]) -> Figure:
    title = _("Twelve invented flats: the mean drop in accuracy over 50 shuffles")
    figure = still_figure(title, 4 + 2.5 * len(means), 2.6)
    axes = figure.subplots(1, len(means), sharex=True, squeeze=False)[0]
    for ax, drops in zip(axes, means, strict=True):
        importance_bars(drops.rename(_("Drop in accuracy")), ax=ax)
    return figure


def _words() -> dict[str, str]:
    return {
        "title": template("The shuffle explorer"),
        "copy": template("Add a copy of bedrooms, and fit again"),
        "many": template("{n} shuffles per click"),
        "reset": template("Start again"),
        "price": template("Price"),
        "bedrooms": template("Bedrooms"),
        "bedrooms_bis": template("Copy"),
        "floor": template("Floor"),
        "label": template("Interest"),
        "says": template("Predicted"),
        "high": template("high"),
        "low": template("low"),
        "shuffle_price": template("Shuffle price"),
        "shuffle_bedrooms": template("Shuffle bedrooms"),
        "shuffle_bedrooms_bis": template("Shuffle the copy"),
        "shuffle_both": template("Shuffle both"),
        "shuffle_floor": template("Shuffle floor"),
        "before": template("Bedrooms, without the copy"),
        "unshuffled": template("Nothing is shuffled, and {before} of {n} predictions are right."),
        "readout": template("Now {after} of {n} predictions are right. The drop is {drop}."),
        "drop": template("Drop in accuracy"),
        "mean": template("mean"),
        "help": template(
            "Green values have been shuffled, and orange predictions have changed. Each shuffle "
            "starts from the true flats, and adds one dot. The thick line is the mean of the dots."
        ),
    }
