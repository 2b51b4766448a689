"""List the paragraphs, table rows and open code of a page, for search.js to look in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bs4 import Tag

_BLOCKS = "h1, h2, h3, h4, dt, tbody tr, p, .cell_input pre"
_NOT_SEARCHED = ".cell_output, details, thead, .lesson-buttons, .live-figure, .toctree-wrapper"
# By its class, what is read in place of a formula, and of the link beside a heading.
_READ_AS = {"math": "…", "headerlink": ""}


class SearchEntry(NamedTuple):
    """One block of a page. search.js reads the fields in this order."""

    address: str
    page_title: str
    section: str
    terms: str  # those that it defines
    text: str


def _visible_text(tag: Tag) -> str:
    """What a reader sees, on one line, with dots for a formula."""
    replacements = {}  # by the identity of a string, since another one may be equal to it
    for class_name, replacement in _READ_AS.items():
        for part in tag.find_all(class_=class_name):
            replacements.update({id(string): replacement for string in part.strings})
    text = "".join(replacements.get(id(string), string) for string in tag.strings)
    return " ".join(text.split())


def search_entries(article: Tag, name: str) -> Iterator[SearchEntry]:
    """The entries of the page of this name. Each block gets an id, if it has none, to link to."""
    skipped: set[int] = set()
    for part in article.select(_NOT_SEARCHED):
        skipped.update(id(tag) for tag in [part, *part.find_all()])

    page_title = ""
    section = ""
    for number, block in enumerate(article.select(_BLOCKS)):
        if id(block) in skipped or block.find_parent("tr"):
            continue
        text = _visible_text(block)
        if not text:
            continue
        terms = " ".join(_visible_text(term) for term in block.select("strong, .descname"))
        if re.fullmatch(r"h\d", block.name):
            terms = text
            if page_title:
                section = text
            else:
                page_title = text
                section = ""
        elif block.name == "tr":
            cells = [_visible_text(cell) for cell in block.find_all("td")]
            text = " · ".join(cell for cell in cells if cell)
            if name.endswith("glossary.html"):  # a row starts with its term, in two languages
                section = cells[0]
                terms = " ".join(cells[:2])
        block["id"] = block.get("id") or f"b{number}"
        yield SearchEntry(f"{name}#{block['id']}", page_title, section, terms, text)
