"""The guide and the glossary agree with the lessons."""

import re

import nbformat
import pytest

from helpers._core.paths import NOTEBOOKS


def page(name):
    return (NOTEBOOKS / name).read_text(encoding="utf-8")


def links(text):
    return re.findall(r"\]\(([^)]+)\)", text)


def words(text):
    return re.findall(r"[^\W_]+", text.lower())


def entries():
    """The glossary's rows, without its header: term, French, meaning and lesson."""
    rows = [line for line in page("glossary.md").splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in row.strip("|").split("|")] for row in rows[1:]]


def prose(lesson):
    cells = nbformat.reads(page(lesson), 4).cells
    return " ".join(words(" ".join(cell.source for cell in cells if cell.cell_type == "markdown")))


@pytest.mark.parametrize("name", ["guide.md", "glossary.md"])
def test_links_lead_to_files_that_a_learner_gets(name):
    copied = {path.name for path in NOTEBOOKS.iterdir() if path.suffix in (".ipynb", ".md")}
    assert links(page(name))
    assert set(links(page(name))) - copied == set()


def test_each_term_occurs_in_the_lesson_that_it_links_to():
    lessons = {lesson: prose(lesson) for lesson in set(links(page("glossary.md"))) - {"guide.md"}}
    missing = []
    for term, _, _, link in entries():
        (lesson,) = links(link)
        # A comma introduces the sense ("Gain, in xgboost"), and brackets hold another name.
        for name in re.split(r" \(", term.partition(",")[0]):
            if not re.search(rf"\b{' '.join(words(name))}s?\b", lessons[lesson]):
                missing.append((name, lesson))
    assert missing == []


def test_the_glossary_is_alphabetical_and_each_entry_is_whole():
    terms = [term for term, *_ in entries()]
    assert terms
    assert terms == sorted(set(terms), key=words)
    assert [row for row in entries() if len(row) != 4 or not all(row)] == []
    assert "$" not in page("glossary.md")
