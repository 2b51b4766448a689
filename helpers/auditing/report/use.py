"""The report's sections on the model in use: its rival, its costs, its parts, its inputs."""

from typing import Any

from helpers._core.language import _
from helpers._core.numbers import percent, short, threshold_text, value_text
from helpers.auditing.evidence import Evidence
from helpers.auditing.evidence.attempts import Failed, got
from helpers.auditing.evidence.costs import Saving
from helpers.auditing.evidence.parts import Parts
from helpers.auditing.evidence.rival import BrokenRival
from helpers.auditing.evidence.shifts import LEAST_DISTANCE
from helpers.auditing.findings.of_use import moved
from helpers.auditing.report.blocks import Bar, Cell, Table, ranged, span_of
from helpers.auditing.report.evaluation import ENDS
from helpers.plots.labels import metric_name

_SHOWN = 15


def comparison(evidence: Evidence) -> list[Any]:
    if (found := got(evidence.comparison)) is None:
        return []
    if isinstance(found, BrokenRival):
        return [_("The scores of {name!r} look broken, so no comparison is made.", name=found.name)]
    table = found.table.dropna()
    span = span_of(table.drop(index="cost", errors="ignore")[ENDS])
    rows = [
        [
            Cell(metric_name(name), marked=name == found.deciding),
            short(row["first"], 3),
            short(row["second"], 3),
            ranged(
                row[ENDS],
                difference=True,
                reference=0,
                span=span_of(row[ENDS]) if name == "cost" else span,
            ),
        ]
        for name, row in table.iterrows()
    ]
    if found.threshold is None:
        rule = _("The scores are not all probabilities, so only their order is compared.")
    else:
        rule = _(
            "The model flags from {ours}, and {name!r} from {theirs}.",
            name=found.name,
            ours=threshold_text(evidence.scores.threshold),
            theirs=threshold_text(found.threshold),
        )
    caption = _(
        "The marked metric decides. A line that crosses the upright zero shows no difference."
    )
    text = _("Both were scored on the same resampled rows. Higher is better, except for a cost.")
    heads = [_("Metric"), found.name, _("The model"), _("Difference (95% interval)")]
    if found.rows < len(evidence.scores.score):
        text += " " + _(
            "A threshold was searched for on half of the rows, so decisions are compared on the "
            "other {rows:,}.",
            rows=found.rows,
        )
    return [Table(caption, heads, rows), f"{rule} {text}"]


def costs(evidence: Evidence) -> list[Any]:
    if (found := got(evidence.costs)) is None:
        return []
    savings = [s for s in (found.saving, found.at_break_even, *(found.trial or ())) if s]
    span = span_of([saving.gain for saving in savings])

    def row(saving: Saving) -> list[Any]:
        name = _("The model, from {threshold}", threshold=threshold_text(saving.threshold))
        gain = ranged(saving.gain, difference=True, reference=0, span=span)
        return [name, short(saving.cost, 3), gain]

    opening = _(
        "A false alarm costs {fp}, and a miss costs {fn}. So flagging a row pays from a "
        "probability of {threshold}, the break-even threshold. It suits the scores only if they "
        "are calibrated.",
        fp=threshold_text(found.prices["fp"]),
        fn=threshold_text(found.prices["fn"]),
        threshold=threshold_text(found.break_even),
    )
    heads = [_("Rule"), _("Cost per row"), _("Saving per row (95% interval)")]
    rows = [
        [_("Flag nobody"), short(found.flag_nobody, 3), ""],
        [_("Flag all"), short(found.flag_all, 3), ""],
        *(row(saving) for saving in (found.saving, found.at_break_even) if saving),
    ]
    blocks = [
        opening,
        Table(_("The saving is over the cheaper of the first two rules."), heads, rows),
    ]
    if evidence.scores.rule.origin == "searched":
        text = _(
            "The threshold was searched for on half of the rows, so the table is for the other "
            "{rows:,}.",
            rows=found.saving.rows,
        )
        return [*blocks, text]
    if found.trial is None:
        return [*blocks, _("There are too few rows to search for a better threshold.")]
    facts = {"threshold": threshold_text(found.trial[1].threshold), "rows": found.trial[1].rows}
    if evidence.periods:
        caption = _(
            "A search on the earlier rows chose the threshold {threshold}. Both thresholds are "
            "judged here on the {rows:,} later rows alone.",
            **facts,
        )
    else:
        caption = _(
            "A search on half of the rows chose the threshold {threshold}. Both thresholds are "
            "judged here on the {rows:,} other rows alone.",
            **facts,
        )
    return [*blocks, Table(caption, heads, list(map(row, found.trial)))]


def parts(evidence: Evidence, splits: list[Parts] | Failed) -> list[Any]:
    def table(split: Parts, caption: str) -> Table:
        rows = []
        for name, row in split.table.iterrows():
            weak = row["ranks_badly"] or row["misjudged"]
            note = _("weak") if weak else "" if row["judged"] else _("too few to judge")
            rate, auc, recall = (
                row[[metric, f"{metric}_low", f"{metric}_high"]]
                for metric in ("positive_rate", "roc_auc", "recall")
            )
            score = percent if evidence.scores.are_probabilities else threshold_text
            rows.append(
                [
                    Cell(value_text(name), note, marked=weak),
                    short(row["rows"], 0),
                    score(row["mean_score"]),
                    ranged(rate, share=True),
                    ranged(auc, reference=0.5),
                    ranged(recall, share=True),
                ]
            )
        heads = [str(split.column), _("Rows"), _("Mean score"), _("Positive rate")]
        return Table(caption, [*heads, *map(metric_name, ("roc_auc", "recall"))], rows)

    text = _(
        "In brackets are the 95% intervals, and the upright line is chance. A part is marked "
        "weak if its ROC AUC is clearly lower than in the others, or its mean score clearly "
        "further from its rate. Among many parts, some look bad by luck: the marks allow for that."
    )
    return [table(split, "" if k else text) for k, split in enumerate(got(splits))]


def shift(evidence: Evidence) -> list[Any]:
    if evidence.features is None or (shifts := got(evidence.features.shifts)) is None:
        return []
    rows = [
        [
            Cell(str(row.Index), _("shifted") * row.shifted, marked=row.shifted),
            Cell(
                short(row.distance),
                bar=Bar.of([row.distance, 0, row.distance, LEAST_DISTANCE], (0, 1)),
            ),
            moved(row),
        ]
        for row in shifts.head(_SHOWN).itertuples()
    ]
    caption = _(
        "The distance from the training rows runs from 0, for the same spread of values, to 1, for "
        "nothing in common. A shift is over {least}, the upright line, and too large for luck.",
        least=threshold_text(LEAST_DISTANCE),
    )
    table = Table(caption, [_("Column"), _("Distance"), _("Change")], rows)
    more = _("The table shows the first {k} of {n:,} columns.", k=_SHOWN, n=len(shifts))
    return [table, more] if len(shifts) > _SHOWN else [table]
