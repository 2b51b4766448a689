"""Print a page to PDF, if the machine has Chromium or Chrome."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from playwright.sync_api import sync_playwright


def to_pdf(page: Path, papers: Mapping[str, Path]) -> bool:
    """Write a file for each paper size, such as "A4". Return whether there was a browser."""
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if program is None:
        return False
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program).new_page()
        tab.goto(page.resolve().as_uri())
        for paper, path in papers.items():
            tab.pdf(path=path, format=paper, tagged=True)
    return True
