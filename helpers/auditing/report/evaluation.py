"""The report's sections on whether the model is any good. Each gives its blocks."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from helpers import plots
from helpers._core.language import _
from helpers._core.numbers import percent, short, threshold_text
from helpers.auditing.evidence.attempts import Failed, got
from helpers.auditing.evidence.scores import Scores
from helpers.auditing.report.blocks import Cell, Picture, Table, ranged
from helpers.metrics.thresholds import row_at, threshold_table
from helpers.plots.labels import metric_name
from helpers.plots.live.explorer import live_explorer

ENDS = ["value", "low", "high"]
_MATRIX_COLUMNS = 10  # what a sheet of A4 has room for


def _one_against_the_rest(scores: Scores) -> list[str]:
    """Why, with three classes or more, a recall here is not that of the confusion matrix."""
    if scores.binary or scores.rule.origin == "usual":
        return []
    return [
        _(
            "Here a row is flagged when its score for {name!r} reaches the threshold, and the "
            "other classes count as one. The baselines and the confusion matrix take the predicted "
            "class instead, so their figures differ.",
            name=scores.class_names[1],
        )
    ]


def baselines(scores: Scores) -> list[Any]:
    counts, right = scores.counts, np.diag(scores.matrix)
    present = counts > 0
    shares = {
        _("Always {name!r}", name=scores.names[counts.argmax()]): (
            counts.max() / counts.sum(),
            1 / present.sum(),
        ),
        _("The model"): (right.sum() / counts.sum(), np.mean(right[present] / counts[present])),
        _("A perfect model"): (1, 1),
    }
    table = Table(
        "",
        [_("Rule"), metric_name("accuracy"), metric_name("balanced_accuracy")],
        [[name, *(percent(share, 1) for share in both)] for name, both in shares.items()],
    )
    if not scores.rule.follows_threshold or (scores.has_own_decisions and not scores.binary):
        rule = _("Each row is given the class that the model itself predicts.")
    elif scores.binary:
        rule = _(
            "A row is predicted {name!r} when its score is at least {threshold}.",
            name=scores.class_names[1],
            threshold=threshold_text(scores.threshold),
        )
    else:
        rule = _("Each row is given the class with the highest score.")
    lead, margin = scores.lead
    text = _(
        "In accuracy, the model differs from the majority baseline by {lead} points, give or take "
        "{margin} (95%, on the same rows).",
        lead="+" * (lead >= 0) + short(100 * lead, 1),
        margin=short(100 * margin, 1),
    )
    return [table, f"{rule} {text}"]


def confusion(scores: Scores) -> list[Any]:
    k, names = len(scores.names), scores.names
    heads = [_("Predicted {name}", name=name) for name in names]
    notes = [[""] * k] * k
    if scores.binary:
        notes = [
            [_("true negatives"), _("false positives")],
            [_("false negatives"), _("true positives")],
        ]
        notes = notes if scores.label == 1 else [row[::-1] for row in notes[::-1]]
    if k > 4:  # the columns have room for numbers only
        heads = [str(j + 1) for j in range(k)]
        names = [f"{number}. {name}" for number, name in zip(heads, names, strict=True)]
    cells = [
        [Cell(short(n, 0), notes[i][j], marked=i == j) for j, n in enumerate(row)]
        for i, row in enumerate(scores.matrix)
    ]
    caption = _(
        "Rows are the actual classes, and columns the predicted ones. The diagonal is right."
    )
    matrices = [
        Table(
            caption,
            [_("Actual"), *heads[part]],
            [[name, *row[part]] for name, row in zip(names, cells, strict=True)],
        )
        for part in (slice(j, j + _MATRIX_COLUMNS) for j in range(0, k, _MATRIX_COLUMNS))
    ]
    recalls = [
        [name, short(rows, 0), short(found, 0), ranged(recall, share=True, reference=0)]
        for name, rows, found, recall in zip(
            scores.names, scores.counts, np.diag(scores.matrix), scores.recalls, strict=True
        )
        if rows
    ]
    heads = [_("Class"), _("Rows"), _("Found"), _("Recall (95% interval)")]
    return [*matrices, Table("", heads, recalls)]


def curves(scores: Scores, bands: dict[str, pd.DataFrame] | Failed) -> list[Any]:
    table = threshold_table(scores.positive, scores.coarse_score)
    options: dict[str, Any] = {"threshold": scores.threshold, "label": _("the model")}

    def against_threshold(metric: str) -> Picture:
        return Picture.of(
            _("{metric}, at every threshold", metric=metric_name(metric)),
            lambda ax: plots.metric_curve(table, metric, ax=ax, **options),
        )

    pictures = [
        against_threshold("accuracy"),
        against_threshold("balanced_accuracy"),
        Picture.of(
            _("The ROC curve, with its band"),
            lambda ax: plots.band(got(bands)["roc"], ax=plots.roc_curve(table, ax=ax, **options)),
        ),
        Picture.of(
            _("The precision-recall curve, with its band"),
            lambda ax: plots.band(got(bands)["pr"], ax=plots.pr_curve(table, ax=ax, **options)),
        ),
    ]
    text = _(
        "These are for the class {name!r} against the rest. At each threshold, the perfect and "
        "uninformative models flag as many rows as this model. A threshold picked from these "
        "curves is tuned on these rows: choose it from your costs (lesson 08), or report it on "
        "other rows. The shaded bands are 95% intervals, point by point.",
        name=scores.class_names[1],
    )
    blocks = [pictures, text, _some_thresholds(scores, table)]
    blocks += _one_against_the_rest(scores)
    if not scores.are_probabilities:
        return blocks
    offered = ["precision_recall", "accuracy", "balanced_accuracy", "roc", "pr", "profit"]
    data = scores.positive, scores.score, scores.class_names
    payoffs = (
        {"tp": scores.costs["fn"], "fp": -scores.costs["fp"]}
        if scores.costs
        else {"tp": 1, "fp": -1}
    )
    return [*blocks, live_explorer(*data, offered, scores.threshold, True, payoffs)]


def _some_thresholds(scores: Scores, table: pd.DataFrame) -> Table:
    shares = [0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99]
    thresholds = {*np.quantile(scores.coarse_score, shares, method="lower"), scores.threshold}
    rows = []
    for threshold in sorted(thresholds):
        row = row_at(table, threshold)
        values = [*row[["recall", "precision"]], 1 - row["specificity"]]
        values += [*row[["accuracy", "balanced_accuracy"]]]
        texts = [
            threshold_text(threshold),
            *("–" if np.isnan(v) else percent(v, 1) for v in values),
        ]
        rows.append([Cell(text, marked=threshold == scores.threshold) for text in texts])
    heads = [_("Threshold"), *map(metric_name, ("recall", "precision")), _("False positive rate")]
    heads += map(metric_name, ("accuracy", "balanced_accuracy"))
    return Table(_("Points of those curves. The audit's threshold is marked."), heads, rows)


def calibration(scores: Scores) -> list[Any]:
    if scores.calibration is None:
        return [_("Not shown: the scores are not between 0 and 1.")]
    bins = scores.calibration.bins
    highest = bins[["predicted", "high"]].to_numpy().max()
    digits = 1 if highest < 0.2 else 0

    def draw(ax: Axes) -> None:
        plots.reliability_diagram(bins, counts=False, label=_("the model"), ax=ax)
        if highest < 0.5:  # a rare class would leave every point in one corner
            ax.set(xlim=(-0.02 * highest, 1.1 * highest), ylim=(-0.02 * highest, 1.1 * highest))
            for axis in (ax.xaxis, ax.yaxis):
                axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
                axis.set_major_formatter(
                    lambda share, _position: percent(share, int(highest < 0.04))
                )

    picture = Picture.of(_("The reliability diagram of the scores"), draw)
    rows = [
        [
            _("{low} to {high}", low=short(row.start, 2 + digits), high=short(row.end, 2 + digits)),
            short(row.rows, 0),
            percent(row.predicted, digits),
            ranged([row.observed, row.low, row.high], share=True, digits=digits),
        ]
        for row in bins.itertuples()
    ]
    heads = [_("Scores"), _("Rows"), _("Mean score"), _("Positive rate")]
    text = _(
        "The Brier score is {brier}: a perfect model gets 0, and giving every row the positive "
        "rate gets {baseline}. The bins hold about equal numbers of rows. A bar that misses the "
        "diagonal marks scores that may not be probabilities. A long bar has too few rows to tell.",
        brier=short(np.mean((scores.score.astype(float) - scores.positive) ** 2), 3),
        baseline=short(scores.positive.var(), 3),
    )
    return [[picture], text, Table("", heads, rows)]


def intervals(scores: Scores) -> list[Any]:
    table = scores.intervals.drop(index="cost", errors="ignore").dropna()
    rate, flagged = scores.positive.mean(), scores.rule.flagged.mean()
    chance = {
        "accuracy": rate * flagged + (1 - rate) * (1 - flagged),
        "balanced_accuracy": 0.5,
        "precision": rate,
        "recall": flagged,
        "specificity": 1 - flagged,
        "f1": 2 * rate * flagged / (rate + flagged),
        "mcc": 0,
        "roc_auc": 0.5,
        "average_precision": rate,
    }
    span = min(0, table["low"].min()), 1
    rows = [
        [metric_name(name), ranged(row, reference=chance[name], span=span), short(chance[name])]
        for name, row in table[ENDS].iterrows()
    ]
    caption = _(
        "The class {name!r} against the rest, at threshold {threshold}. A perfect model gets 1, "
        "and the upright line is the uninformative one.",
        name=scores.class_names[1],
        threshold=threshold_text(scores.threshold),
    )
    text = _(
        "Another set of rows of this size could move each figure along its line. The uninformative "
        "model flags as many rows, at random."
    )
    if not scores.grouped:
        text += " " + _("The intervals take the rows to be independent.")
    heads = [_("Metric"), _("The model (95% interval)"), _("Uninformative")]
    return [Table(caption, heads, rows), text, *_one_against_the_rest(scores)]
