"""What the person who runs an audit can do next. The page, which others read, leaves it out."""

from helpers._core.checks import listing
from helpers._core.language import _
from helpers.auditing.evidence import Evidence, Exhibits
from helpers.auditing.evidence.attempts import Failed


def tips(evidence: Evidence, exhibits: Exhibits, failed_sections: list[Failed]) -> list[str]:
    """The options that would settle a guess or add a check, and the message of each error."""
    told = []
    if evidence.positive_is_guessed:
        told.append(_("Name the positive class with {option.positive}."))
    if evidence.scores.rule.origin in ("count", "searched"):
        told.append(_("Set another threshold with {option.threshold}."))
    if dated := [drift.column for drift in evidence.drifts if not drift.clearly_worse]:
        told.append(
            _(
                "The table has dates, in {columns}. To judge each period, name the date of each "
                "row with {option.time}.",
                columns=listing(dated),
            )
        )
    if evidence.split == "random":
        told.append(
            _("If several rows come from one person, name that column with {option.group}.")
        )
    if not evidence.segments:
        told.append(_("To look for weak segments, name columns with {option.by}."))

    parts = (
        [evidence, exhibits]
        if evidence.features is None
        else [evidence, exhibits, evidence.features]
    )
    results = [result for part in parts for result in vars(part).values()]
    failures = [result for result in [*results, *failed_sections] if isinstance(result, Failed)]
    return told + [
        _("A step failed with this {kind}: {message}", kind=failure.kind, message=failure.message)
        for failure in dict.fromkeys(failures)
    ]
