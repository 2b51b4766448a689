"""Judge the evidence: run each check of `catalogue.py`, and put its outcome into words."""

from helpers._core.language import _, translated
from helpers.auditing.evidence import Evidence
from helpers.auditing.evidence.attempts import EarlierStepFailed
from helpers.auditing.findings.catalogue import CHECKS, Check
from helpers.auditing.findings.outcomes import Finding, NotAsked, NotGiven, Outcome, Unchecked


def run_checks(evidence: Evidence) -> list[Finding]:
    """The outcome of every check, in the reader's language."""
    outcomes = {check.code: _outcome(check, evidence) for check in CHECKS}
    if outcomes["unscored"].status == "found":
        outcomes = {code: _on_some_rows(outcome) for code, outcome in outcomes.items()}
    return [_finding(check, outcomes[check.code]) for check in CHECKS]


def _outcome(check: Check, evidence: Evidence) -> Outcome:
    try:
        return check.run(evidence)
    except NotAsked as reason:
        return Outcome("not_asked", str(reason), lacks_input=True)
    except NotGiven as reason:
        return Outcome("unchecked", str(reason), lacks_input=True)
    except Unchecked as reason:
        return Outcome("unchecked", str(reason))
    except EarlierStepFailed as error:
        return Outcome("unchecked", _("It failed with a {kind}.", kind=error.failure.kind))


def _on_some_rows(outcome: Outcome) -> Outcome:
    """Where rows were left out, a check that found no fault has only been made in part."""
    limit = _("Some rows were left out.")
    if outcome.status == "clear":
        return Outcome("partial", limit)
    if outcome.status == "remark":
        return outcome._replace(status="partial", text=f"{limit} {outcome.text}")
    return outcome


def _finding(check: Check, outcome: Outcome) -> Finding:
    return Finding(
        code=check.code,
        name=translated(check.name),
        title=outcome.title or translated(check.title),
        lesson=check.lesson,
        status=outcome.status,
        text=outcome.text,
        lacks_input=outcome.lacks_input,
    )
