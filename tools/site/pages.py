"""Finish the pages that Sphinx has written, and list their paragraphs for the search."""

import re
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from PIL import Image

from helpers._core.language import ENGLISH, _, language_code

_BLOCKS = "h1, h2, h3, h4, dt, tbody tr, p, .cell_input pre"
_NOT_SEARCHED = ".cell_output, details, thead, .lesson-buttons, .live-figure, .toctree-wrapper"
_LONG_ROW = 45  # characters: more than a phone shows side by side


def _text(tag: Tag) -> str:
    """What a reader sees, with dots for a formula."""
    swaps = {"math": "…", "headerlink": ""}
    others = {
        id(s): new for name, new in swaps.items() for part in tag(class_=name) for s in part.strings
    }
    return " ".join("".join(others.get(id(text), text) for text in tag.strings).split())


def _label_cells(table: Tag) -> None:
    """Let a table of sentences become one card for each row, where the screen is narrow."""
    rows = [row("td") for row in table.select("tbody tr")]
    heads = [head.get_text().strip() for head in table.select("thead th")]
    wide = max(sum(len(cell.text) for cell in row) for row in rows) > _LONG_ROW
    if heads and wide and any(len(cell.text.split()) > 4 for row in rows for cell in row):
        table["class"] = " ".join([*table.get_attribute_list("class"), "cards"])
        for row in rows:
            for cell, head in zip(row[1:], heads[1:], strict=True):
                cell["data-label"] = _("{column}:", column=head)


def _make_enlargeable(page: BeautifulSoup, image: Tag, folder: Path) -> None:
    with Image.open(folder / str(image["src"])) as picture:
        # With its size known, the page does not move while it loads, and a link lands truly.
        image["width"], image["height"] = map(str, picture.size)
    image.wrap(page.new_tag("button", type="button", title=_("Enlarge"), attrs={"class": "figure"}))


def _entries(article: Tag, name: str) -> Iterator[list[str]]:
    """For each block: its address, page, section, the terms that it defines, and its text."""
    skipped = {id(tag) for part in article.select(_NOT_SEARCHED) for tag in [part, *part(True)]}
    title = section = ""
    for number, block in enumerate(article.select(_BLOCKS)):
        if id(block) in skipped or block.find_parent("tr") or not (text := _text(block)):
            continue
        terms = " ".join(map(_text, block.select("strong, .descname")))
        if re.fullmatch(r"h\d", block.name):
            title, section, terms = title or text, text if title else "", text
        elif block.name == "tr":
            text = " · ".join(filter(None, map(_text, block("td"))))
            if name.endswith("glossary.html"):
                section, terms = _text(block("td")[0]), " ".join(map(_text, block("td")[:2]))
        block["id"] = block.get("id") or f"b{number}"
        yield [f"{name}#{block['id']}", title, section, terms, text]


def finish(path: Path, name: str, translated: bool) -> list[list[str]]:
    """Rewrite one page, and return its entries in the search index."""
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    article = page.select_one("article.bd-article")
    if article is None:
        return []
    for table in article.select("table.table"):
        _label_cells(table)
    for image in article.select(".cell_output > img"):
        _make_enlargeable(page, image, path.parent)
    for summary in article("summary"):
        del summary["aria-label"]  # it hides "Show the code" from those who speak their commands
    for button in page.select("button.primary-toggle"):  # the theme has these in English alone
        button["title"] = _("Show or hide the menu")
    for menu in page.select("nav.bd-docs-nav"):
        menu["aria-label"] = _("Menu")
    entries = list(_entries(article, name))
    if not translated and language_code() != ENGLISH:
        note = page.new_tag("p", lang=language_code())
        note.append(page.new_tag("em", string=_("This page exists in English only.")))
        article.insert(0, note)
        article["lang"] = ENGLISH
    path.write_text(str(page), encoding="utf-8")
    return entries
