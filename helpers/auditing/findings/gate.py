"""Whether an audit passes the checks that a user has named."""

from collections.abc import Collection
from typing import NamedTuple

from helpers.auditing.findings.outcomes import Finding

ANY = "any"


class Gate(NamedTuple):
    """The named checks that found their fault, and those that were not made in full."""

    found: list[Finding]
    not_made: list[Finding]


def gate(checks: list[Finding], codes: Collection[str]) -> Gate:
    """Hold the checks to these codes.

    "any" stands for every finding. It asks for every check that the audit's inputs allow, and so
    not for one that needs something which the user has not given, such as the training rows.
    """
    named = [check for check in checks if check.code in codes or ANY in codes]
    return Gate(
        found=[check for check in named if check.status == "found"],
        not_made=[
            check
            for check in named
            if check.status in ("partial", "unchecked", "not_asked")
            and (check.code in codes or not check.lacks_input)
        ],
    )
