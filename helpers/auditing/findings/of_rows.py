"""The fault of judging a model on some rows only."""

from helpers._core.checks import clauses
from helpers._core.language import _
from helpers._core.numbers import percent, value_text
from helpers.auditing.evidence import Evidence
from helpers.auditing.findings.outcomes import CLEAR, Outcome
from helpers.auditing.inputs.left_out import LeftOut

_MOST_LEFT_OUT = 0.05  # of the labelled rows, if the blanks fall anywhere
_MOST_LISTED = 4


def unscored(evidence: Evidence) -> Outcome:
    """Whether many rows, or most rows of some segment, lack a value that the audit needs."""
    # It is usual for many rows to have no label yet, so those count only where they gather.
    faults = [
        rows
        for rows in evidence.left_out
        if rows.parts or (rows.share >= _MOST_LEFT_OUT and not rows.is_target)
    ]
    if not faults:
        return CLEAR
    advice = _("This audit says nothing of those rows. Find out why, and audit again with them.")
    return Outcome("found", " ".join([*map(_described, faults), advice]))


def _described(rows: LeftOut) -> str:
    blanks = _(
        "{column!r} is blank in {share} of the rows.", column=rows.column, share=percent(rows.share)
    )
    if not rows.parts:
        return blanks
    parts = [
        _("{share} where it is {part}", share=percent(share), part=value_text(part))
        for part, share in rows.parts.items()
    ]
    if len(parts) > _MOST_LISTED:
        parts[_MOST_LISTED:] = ["…"]
    where = _("That depends on {column!r}: {parts}.", column=rows.gathered_in, parts=clauses(parts))
    return f"{blanks} {where}"
