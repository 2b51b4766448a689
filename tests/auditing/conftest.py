"""Fixtures that the audit's tests share."""

import pytest
from bs4 import BeautifulSoup

from helpers.auditing.evidence import gather
from helpers.auditing.findings import run_checks
from helpers.auditing.findings.verdict import verdict
from helpers.auditing.inputs import make_case
from helpers.auditing.options import AuditOptions


class Judged:
    """An audit of the column `y`, without the time that its figures take."""

    def __init__(self, table, **options):
        self.case = make_case(table, "y", AuditOptions(**options))
        self.evidence = gather(self.case)
        self.checks = {check.code: check for check in run_checks(self.evidence)}
        self.found = {code: c.text for code, c in self.checks.items() if c.status == "found"}
        self.verdict = verdict(self.evidence, list(self.checks.values()))


@pytest.fixture
def judged():
    return Judged


@pytest.fixture
def page_of(tmp_path):
    def page_of(report):
        report.save(tmp_path / "page.html")
        return BeautifulSoup((tmp_path / "page.html").read_text(encoding="utf-8"), "html.parser")

    return page_of
