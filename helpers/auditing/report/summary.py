"""The opening of a report: what was audited, and the answers that fit one screen."""

from helpers._core.checks import clauses, listing
from helpers._core.language import _, ngettext
from helpers._core.numbers import (
    has_decimal_comma,
    interval,
    percent,
    threshold_text,
    value_text,
)
from helpers.auditing.evidence import Evidence
from helpers.auditing.evidence.attempts import Failed
from helpers.auditing.evidence.rival import Comparison
from helpers.auditing.findings.of_columns import suspects
from helpers.auditing.findings.of_rival import compared
from helpers.auditing.findings.of_use import drifted, saved
from helpers.auditing.findings.outcomes import Finding

_MOST_TOLD = 4


def subject(evidence: Evidence) -> str:
    """What was audited, on which rows."""
    positive = evidence.scores.positive
    facts = {
        "target": evidence.target,
        "rows": len(positive),
        "positives": positive.sum(),
        "name": evidence.scores.class_names[1],
    }
    if evidence.kind == "scores":
        return _(
            "The given scores for {target!r}, judged on {rows:,} rows, with {positives:,} in the "
            "positive class, {name!r}.",
            **facts,
        )
    if evidence.kind == "table":
        return _(
            "A reference model for {target!r}, judged on {rows:,} rows, with {positives:,} in the "
            "positive class, {name!r}.",
            **facts,
        )
    return _(
        "Your {model} for {target!r}, judged on {rows:,} rows, with {positives:,} in the positive "
        "class, {name!r}.",
        model=evidence.model_name,
        **facts,
    )


def summary(evidence: Evidence, findings: list[Finding]) -> dict[str, str]:
    """Four questions, each with its answer, and a fifth if a column may be known too late."""
    answers = {
        _("How good?"): _how_good(evidence),
        _("Against what?"): " ".join(_against(evidence)),
        _("At which threshold?"): _threshold(evidence),
        _("Where is it weak?"): " ".join(_weak(evidence, findings)),
    }
    if columns := [leak.column for leak in suspects(evidence)]:
        answers[_("Known in time?")] = ngettext(
            "Much rests on {columns}. Is its value known at the moment of prediction? If not, "
            "these figures are too good.",
            "Much rests on {columns}. Are their values known at the moment of prediction? If not, "
            "these figures are too good.",
            len(columns),
            columns=listing(columns, _MOST_TOLD),
        )
    return answers


def no_fault(findings: list[Finding]) -> str | None:
    """If nothing was found, that and how many checks could not be made."""
    statuses = [finding.status for finding in findings]
    if "found" in statuses:
        return None
    told = ngettext(
        "No fault was found. Of the {total} checks, {n} could not be made.",
        "No fault was found. Of the {total} checks, {n} could not be made.",
        statuses.count("unchecked"),
        total=len(statuses),
    )
    if n_partial := statuses.count("partial"):
        told += " " + ngettext(
            "Another {n} was made only in part.", "Another {n} were made only in part.", n_partial
        )
    return told


def _how_good(evidence: Evidence) -> str:
    for drift in evidence.drifts:
        if drift.clearly_worse:
            return drifted(evidence, drift)
    value, low, high = interval(*evidence.scores.auc)
    return _(
        "The ROC AUC is {value} (95% interval: {low} to {high}), where chance gets 0.5 and a "
        "perfect model 1.",
        value=value,
        low=low,
        high=high,
    )


def _against(evidence: Evidence) -> list[str]:
    scores, costs, told = evidence.scores, evidence.costs, []
    if isinstance(evidence.comparison, Comparison):
        told.append(compared(evidence.comparison))
    if costs is None or isinstance(costs, Failed):
        baseline = scores.counts.max() / scores.counts.sum()
        text = _(
            "It is right {accuracy} of the time, and always answering {name!r} gets {baseline}.",
            accuracy=percent(baseline + scores.lead[0], 1),
            name=scores.names[scores.counts.argmax()],
            baseline=percent(baseline, 1),
        )
        return [*told, text]
    return [*told, saved(costs)]


def _threshold(evidence: Evidence) -> str:
    scores, threshold = evidence.scores, threshold_text(evidence.scores.threshold)
    if not (flagged := scores.rule.flagged).any():
        return _("At {threshold}, it flags no row.", threshold=threshold)
    facts = {
        "flagged": percent(flagged.mean()),
        "name": scores.class_names[1],
        "recall": percent(scores.intervals.loc["recall", "value"]),
        "precision": percent(scores.intervals.loc["precision", "value"]),
    }
    if not scores.rule.follows_threshold:
        return _(
            "By its own rule, it flags {flagged} of the rows. It finds {recall} of the class "
            "{name!r}, and {precision} of its flags are right.",
            **facts,
        )
    return _(
        "At {threshold}, it flags {flagged} of the rows. It finds {recall} of the class {name!r}, "
        "and {precision} of its flags are right.",
        threshold=threshold,
        **facts,
    )


def _weak(evidence: Evidence, findings: list[Finding]) -> list[str]:
    asked = [splits for splits in (evidence.segments, evidence.periods) if splits]
    splits = [parts for some in asked if not isinstance(some, Failed) for parts in some]
    weak = [f"{parts.column} = {value_text(name)}" for parts in splits for name in parts.weak.index]
    on_parts = [f for f in findings if f.code in ("weak_segment", "unstable") and not f.lacks_input]
    status = {finding.status for finding in on_parts}
    if weak:
        shown = [*weak[:_MOST_TOLD], *["…"] * (len(weak) > _MOST_TOLD)]
        listed = clauses(shown) if has_decimal_comma() else ", ".join(shown)
        told = [_("It is clearly weaker for {parts}.", parts=listed)]
    elif not asked:
        told = [_("No segment was looked at.")]
    elif status == {"clear"}:
        columns = listing(parts.column for parts in splits)
        told = [_("Split by {columns}, the rows show no clearly weaker part.", columns=columns)]
    else:
        told = [_("No weak part was found, but not all could be judged.")]
    if faults := [finding.name for finding in findings if finding.status == "found"]:
        told.append(_("The findings concern: {faults}.", faults=clauses(faults)))
    return told
