"""The faults that an audit looks for, told in plain words. docs/audit.md gives the rules."""

from collections.abc import Callable

from helpers._core.language import _
from helpers.auditing.evidence import Evidence
from helpers.auditing.evidence.attempts import NotMade
from helpers.auditing.findings import of_columns, of_rival, of_rows, of_scores, of_use
from helpers.auditing.findings.outcomes import Finding, NotAsked, NotGiven, Outcome, Unchecked

Check = Callable[[Evidence], Outcome]


# By code, the gravest first: the check, and the lesson that explains it.
_CHECKS: dict[str, tuple[Check, str]] = {
    "unscored": (of_rows.unscored, "09b"),
    "broken_rival": (of_rival.broken_rival, "09b"),
    "confidence": (of_scores.confidence, "01"),
    "broken_input": (of_columns.broken_input, "09"),
    "inverted": (of_scores.inverted, "06"),
    "leak": (of_columns.leak, "09"),
    "too_good": (of_scores.too_good, "09"),
    "hard_labels": (of_scores.hard_labels, "01"),
    "duplicates": (of_columns.duplicates, "10"),
    "few_positives": (of_scores.few_positives, "09"),
    "no_saving": (of_use.no_saving, "08"),
    "no_gain": (of_rival.no_gain, "09b"),
    "weak_segment": (of_use.weak_segment, "09b"),
    "unstable": (of_use.unstable, "09b"),
    "majority": (of_scores.majority, "03"),
    "overfitting": (of_columns.overfitting, "10"),
    "miscalibrated": (of_scores.miscalibrated, "07"),
    "shift": (of_use.shift, "09b"),
    "identifier": (of_columns.identifier, "11"),
    "redundant": (of_columns.redundant, "13"),
}
CODES = tuple(_CHECKS)


def _words(code: str) -> tuple[str, str]:
    """What a check looks for, and the title of its finding."""
    return {
        "unscored": (_("rows that could not be judged"), _("Some rows could not be judged")),
        "broken_rival": (_("a broken model to beat"), _("The model to beat looks broken")),
        "confidence": (
            _("the score of the predicted class"),
            _("The scores look like those of the predicted class"),
        ),
        "broken_input": (_("a broken input column"), _("A column is not as it was in training")),
        "inverted": (_("inverted scores"), _("The scores look inverted")),
        "leak": (_("a column that gives the target away"), _("A column looks like a leak")),
        "too_good": (_("near-perfect scores"), _("The scores look too good to be true")),
        "hard_labels": (_("labels in place of scores"), _("The scores look like predicted labels")),
        "duplicates": (_("duplicate rows"), _("Duplicate rows across the split")),
        "few_positives": (_("a class too small to judge"), _("Too few rows of a class to tell")),
        "majority": (
            _("accuracy at or below the majority baseline"),
            _("No clear lead over the majority baseline"),
        ),
        "no_saving": (
            _("a lack of saving over using no model"),
            _("No clear saving over using no model"),
        ),
        "no_gain": (
            _("a lack of gain over the model to beat"),
            _("No clear gain over the model to beat"),
        ),
        "weak_segment": (_("a weak segment"), _("The model is weak in a segment")),
        "unstable": (_("instability over time"), _("The model is unstable over time")),
        "shift": (_("inputs that have shifted"), _("Some inputs have shifted since training")),
        "overfitting": (_("overfitting"), _("The model overfits")),
        "miscalibrated": (_("miscalibration"), _("The scores are miscalibrated")),
        "identifier": (_("an identifier"), _("A column looks like an identifier")),
        "redundant": (_("redundant columns"), _("Some columns are redundant")),
    }[code]


def run_checks(evidence: Evidence) -> list[Finding]:
    """The outcome of every check."""
    outcomes = {code: _outcome(check, evidence) for code, (check, _lesson) in _CHECKS.items()}
    if outcomes["unscored"].status == "found":
        on_some_rows = Outcome("partial", _("Some rows were left out."))
        outcomes |= {code: on_some_rows for code, own in outcomes.items() if own.status == "clear"}
        outcomes |= {
            code: own._replace(status="partial", text=f"{on_some_rows.text} {own.text}")
            for code, own in outcomes.items()
            if own.status == "remark"
        }
    findings = []
    for code, outcome in outcomes.items():
        name, title = _words(code)
        findings.append(
            Finding(
                code=code,
                name=name,
                title=outcome.title or title,
                lesson=_CHECKS[code][1],
                status=outcome.status,
                text=outcome.text,
                lacks_input=outcome.lacks_input,
            )
        )
    return findings


def _outcome(check: Check, evidence: Evidence) -> Outcome:
    try:
        return check(evidence)
    except NotAsked as reason:
        return Outcome("not_asked", str(reason), lacks_input=True)
    except NotGiven as reason:
        return Outcome("unchecked", str(reason), lacks_input=True)
    except Unchecked as reason:
        return Outcome("unchecked", str(reason))
    except NotMade as error:
        return Outcome("unchecked", _("It failed with a {kind}.", kind=error.failure.kind))
