"""The report's sections on why the model decides what it decides."""

from datetime import date
from typing import Any

import pandas as pd

from helpers._core.checks import clauses, listing
from helpers._core.language import _, local_number
from helpers._core.numbers import column_of, short, threshold_text, value_text
from helpers.auditing.evidence.attempts import Failed, got
from helpers.auditing.evidence.reliance import Contributions, Shuffles
from helpers.auditing.evidence.scores import Scores
from helpers.auditing.inputs.anonymous import LEAST_SHARE_UNASKED, anonymous_parts
from helpers.auditing.report.blocks import Bar, Cell, Table, span_of

_SHOWN = 15


def _spreads(table: pd.DataFrame, span: tuple[float, float]) -> list[Cell]:
    """A cell for each row of values, lows and highs."""
    texts = iter(column_of(table.to_numpy().ravel()))
    return [
        Cell(value, _("{low} to {high}", low=low, high=high), Bar.of([*numbers, 0], span))
        for numbers, value, low, high in zip(table.to_numpy(), texts, texts, texts, strict=True)
    ]


def importance(scores: Scores, shuffles: Shuffles | Failed | None) -> list[Any]:
    if shuffles is None:
        return []
    found = got(shuffles)
    drops = found.drops
    summary = drops.agg(["mean", "min", "max"]).T.nlargest(_SHOWN, "mean")
    caption = _(
        "What helps to tell the class {name!r} from the rest: the mean of the shuffles, and their "
        "range.",
        name=scores.class_names[1],
    )
    rows = list(zip(map(str, summary.index), _spreads(summary, span_of(summary)), strict=True))
    sizes = {"count": len(drops), "rows": found.n_rows, "total": len(scores.score)}
    text = [
        _("Each column was shuffled {count} times, on all {total:,} held-out rows.", **sizes)
        if found.n_rows == len(scores.score)
        else _(
            "Each column was shuffled {count} times, on {rows:,} of the {total:,} held-out rows.",
            **sizes,
        )
    ]
    if (n := drops.shape[1]) > _SHOWN:
        text.append(_("The table shows the first {k} of {n:,} columns and groups.", k=_SHOWN, n=n))
    if found.groups:
        groups = clauses(listing(group) for group in found.groups[:_SHOWN])
        text.append(
            _("Related columns were shuffled together (lesson 13): {groups}.", groups=groups)
        )
    return [Table(caption, [_("Column"), _("Drop in ROC AUC")], rows), " ".join(text)]


def shap(scores: Scores, contributions: Contributions | Failed | None) -> list[Any]:
    if contributions is None:
        return []
    found, name = got(contributions), scores.class_names[1]
    sizes = found.values.abs().mean().nlargest(_SHOWN)
    if found.units == "log-odds":
        mean = _("Mean absolute SHAP value (log-odds of {name!r})", name=name)
        meaning = _("A positive value raises the log-odds of {name!r}.", name=name)
    else:
        mean = _("Mean absolute SHAP value (probability of {name!r})", name=name)
        meaning = _("A positive value raises the probability of {name!r}.", name=name)
    ranking = [
        [str(column), Cell(text, bar=Bar.of([size, 0, size, 0], (0, sizes.max())))]
        for (column, size), text in zip(sizes.items(), column_of(sizes), strict=True)
    ]
    n, total, others = len(found.rows), len(scores.score), found.n_background
    some = _("Computed on {n:,} of the {total:,} held-out rows.", n=n, total=total)
    text = [some if n < total else _("Computed on all {n:,} held-out rows.", n=n)]
    if others is not None:
        text.append(_("Each was compared with {n} held-out rows, drawn at random.", n=others))
    # The values of the column of groups are often people.
    detailed = [column for column in sizes.index if column != scores.group_column][:4]
    span = span_of(found.values[detailed].quantile([0.02, 0.98]))
    return [
        Table(_("What the model uses."), [_("Column"), mean], ranking),
        " ".join([*text, meaning, _("These figures describe this fitted model, not causes.")]),
        _(
            "The next tables show which values push which way. They give the mean SHAP value, and "
            "the range that holds eight rows in ten. The upright line is zero."
        ),
        *(_effect(found.rows[column], found.values[column], span) for column in detailed),
    ]


def _effect(column: pd.Series, values: pd.Series, span: tuple[float, float]) -> Table:
    parts = anonymous_parts(column, most=8, least_share=LEAST_SHARE_UNASKED).parts
    bands = values.reset_index(drop=True).groupby(parts, observed=True)
    summary = pd.concat([bands.mean(), bands.quantile(0.1), bands.quantile(0.9)], axis="columns")
    sizes = (short(n, 0) for n in bands.size())
    rows = zip(map(value_text, summary.index), sizes, _spreads(summary, span), strict=True)
    return Table("", [str(column.name), _("Rows"), _("SHAP value")], list(rows))


def _as_said(value: Any) -> str:
    if pd.isna(value):
        return _("(blank)")
    if isinstance(value, float):
        return local_number(f"{value:,.6g}") if abs(value) < 1e6 else short(value, 0)
    return str(value).removesuffix(" 00:00:00") if isinstance(value, date) else value_text(value)


def examples(scores: Scores, contributions: Contributions | Failed | None) -> list[Any]:
    if contributions is None or isinstance(contributions, Failed) or not contributions.examples:
        return []
    blocks: list[Any] = []
    for example in contributions.examples:
        facts = {
            "row": example.row + 1,
            "score": threshold_text(example.score),
            "actual": value_text(example.actual),
            "name": scores.class_names[1],
        }
        if example.flagged:
            caption = _(
                "Row {row:,} scores {score}, so it is flagged as {name!r}. It was really "
                "{actual!r}.",
                **facts,
            )
        elif facts["score"] == threshold_text(scores.threshold):
            caption = _(
                "Row {row:,} scores {score}, just under the threshold, so it is not flagged. It "
                "was really {actual!r}.",
                **facts,
            )
        else:
            caption = _(
                "Row {row:,} scores {score}, so it is not flagged. It was really {actual!r}.",
                **facts,
            )
        rows = [
            [reason, _as_said(value), "+" * (push > 0) + short(push, 3)]
            for reason, value, push in example.reasons.itertuples(index=False)
        ]
        heads = [_("Reason"), _("The row's value"), _("SHAP value")]
        blocks += [Table(caption, heads, rows)] if rows else [caption]
    opening = _(
        "Of the rows that were explained, the first three have the highest score, the score "
        "nearest to the threshold, and the lowest. The reasons are the columns that pushed most "
        "towards the decision, compared with a typical row. They are not causes."
    )
    numbering = _("Row 1 is the first row of data: a file's header and skipped lines do not count.")
    return [f"{opening} {numbering}", *blocks]
