"""The Shapley explorer: features arrive in any order, and overwrite the rows of a background."""

from collections.abc import Callable, Mapping
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from helpers._core.checks import finite_numbers, listing
from helpers._core.display import show
from helpers._core.language import _, local_number, refusal, template, wrong_type
from helpers._core.signatures import short_signature
from helpers.plots.live.element import Live, still_figure
from helpers.plots.palette import COLORS

_MOST_FEATURES = 5
_MOST_ROWS = 30


@short_signature
def shapley_explorer(
    predict: Callable[[pd.DataFrame], ArrayLike],
    row: pd.Series,
    backgrounds: Mapping[str, pd.DataFrame],
) -> None:
    """Show how one row's Shapley values arise, as its features arrive in an order that you choose.

    Each feature that arrives overwrites its column in a background, and the mean prediction moves.
    `predict` gives one number for each row of a table. `backgrounds` maps a name to a table with
    the features of `row`: at most 5 features, and 30 different rows. **The figure saves those rows
    in the notebook.**
    """
    if not isinstance(row, pd.Series):
        raise wrong_type("row must be a Series, such as X.iloc[0].")
    if not isinstance(backgrounds, Mapping) or not backgrounds:
        raise wrong_type("backgrounds must be a dictionary, from a name to a DataFrame.")
    if not 0 < len(row) <= _MOST_FEATURES:
        raise refusal(
            "The figure has room for 1 to {most} features, not {n}.",
            most=_MOST_FEATURES,
            n=len(row),
        )
    games = [_game(predict, row, name, table) for name, table in backgrounds.items()]
    features = [str(name) for name in row.index]
    settings = {"features": features, "row": [_text(value) for value in row], "games": games}
    show(Live(["waterfall", "shapley"], settings, _words(), _still(features, games[0])))


def _text(value: Any) -> str:
    return local_number(f"{value:.6g}") if isinstance(value, float | np.floating) else str(value)


def _game(
    predict: Callable[[pd.DataFrame], ArrayLike], row: pd.Series, name: str, table: pd.DataFrame
) -> dict[str, Any]:
    """A background's distinct rows, and their predictions for each coalition of features.

    A coalition is a number, whose bit j is set if feature j is in it.
    """
    if not isinstance(table, pd.DataFrame) or set(table.columns) != set(row.index):
        raise refusal(
            "The background {name!r} must be a DataFrame with the columns {columns}.",
            name=name,
            columns=listing(row.index),
        )
    kinds = table.groupby(list(table.columns), sort=False, dropna=False, observed=True).ngroup()
    rows = table[~kinds.duplicated().to_numpy()]
    if not 0 < len(rows) <= _MOST_ROWS:
        raise refusal(
            "The figure has room for 1 to {most} different rows, and the background {name!r} has "
            "{n}. Take a sample of it.",
            most=_MOST_ROWS,
            name=name,
            n=len(rows),
        )
    predictions = []
    for coalition in range(2 ** len(row)):
        overwritten = rows.copy()
        known = [column for j, column in enumerate(row.index) if coalition & (1 << j)]
        for column in known:
            dtype = rows[column].dtype if rows[column].dtype == "category" else None
            overwritten[column] = pd.Series(row[column], index=rows.index, dtype=dtype)
        answers = np.asarray(predict(overwritten))
        if answers.shape != (len(rows),):
            raise refusal(
                "predict must give one number for each row. For a classifier, pass "
                "lambda X: model.predict_proba(X)[:, 1]."
            )
        predictions.append(finite_numbers(answers, "predict").astype(float).round(6).tolist())
    return {
        "name": str(name),
        "rows": rows[row.index].astype(object).map(_text).to_numpy().tolist(),
        "counts": kinds.value_counts()[kinds.unique()].tolist(),
        "predictions": predictions,
    }


def _still(features: list[str], game: dict[str, Any]) -> Figure:
    worth = np.average(game["predictions"], axis=1, weights=game["counts"])
    title = _("What each feature adds in each order (dots), and its Shapley value (bar)")
    figure = still_figure(title, 7, 1.3 + 0.4 * len(features))
    ax = figure.subplots()
    orders = list(permutations(range(len(features))))
    for j in range(len(features)):
        # In each order, the coalition of the features that arrive before this one.
        before = np.array([sum(1 << k for k in order[: order.index(j)]) for order in orders])
        added = worth[before + (1 << j)] - worth[before]
        ax.barh(j, added.mean(), 0.6, color="lightgrey")
        ax.plot(added, [j] * len(added), "o", color=COLORS["other"], markersize=5)
    ax.set_yticks(range(len(features)), features, parse_math=False)
    ax.set(xlabel=_("Marginal contribution"), ylim=(len(features) - 0.5, -0.5))
    return figure


def _words() -> dict[str, str]:
    return {
        "title": template("The Shapley explorer"),
        "background": template("Background"),
        "many": template("{n} random orders"),
        "reset": template("Start again"),
        "arrive": template("Who arrives next?"),
        "nobody": template("No feature is known. The worth is the base value, {after}."),
        "step": template("{feature} arrives. The worth goes from {before} to {after}: {value}."),
        "last": template(
            "{feature} arrives last. The worth goes from {before} to {after}: {value}. Try another "
            "order."
        ),
        "table": template("The background, overwritten"),
        "rows": template("Alike"),
        "predicted": template("Prediction"),
        "worth": template("Worth (the mean prediction)"),
        "order": template("This order"),
        "base": template("base value {value}"),
        "so_far": template("worth {value}"),
        "prediction": template("prediction {value}"),
        "means": template("Orders so far: {n}"),
        "mean": template("mean {value}"),
        "shapley": template("Shapley {value}"),
        "help": template(
            "The table shows identical rows once, with their number. Each dot is what a feature "
            "added in one order. The full line is the mean so far, and the dashed line is the "
            "mean of all possible orders: the Shapley value."
        ),
    }
