"""Finish the pages that Sphinx has written."""

from pathlib import Path

from bs4 import BeautifulSoup, Tag
from PIL import Image

from helpers._core.language import ENGLISH, _, language_code
from tools.site.search import SearchEntry, search_entries

_LONG_ROW = 45  # characters: more than a phone shows side by side
_LONGEST_LABEL = 4  # words: a cell with more is taken for a sentence


def _label_cells(table: Tag) -> None:
    """Let a table of sentences become one card for each row, where the screen is narrow."""
    rows = [row.find_all("td") for row in table.select("tbody tr")]
    headers = [header.get_text().strip() for header in table.select("thead th")]
    longest_row = max(sum(len(cell.text) for cell in row) for row in rows)
    has_sentences = any(len(cell.text.split()) > _LONGEST_LABEL for row in rows for cell in row)
    if headers and longest_row > _LONG_ROW and has_sentences:
        table["class"] = " ".join([*table.get_attribute_list("class"), "cards"])
        for row in rows:
            for cell, header in zip(row[1:], headers[1:], strict=True):
                cell["data-label"] = _("{column}:", column=header)


def _make_enlargeable(page: BeautifulSoup, image: Tag, folder: Path) -> None:
    with Image.open(folder / str(image["src"])) as picture:
        # With its size known, the page does not move while it loads, so a link lands in place.
        image["width"] = str(picture.width)
        image["height"] = str(picture.height)
    image.wrap(page.new_tag("button", type="button", title=_("Enlarge"), attrs={"class": "figure"}))


def finish(path: Path, name: str, translated: bool) -> list[SearchEntry]:
    """Rewrite one page, and return its entries in the search index."""
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    article = page.select_one("article.bd-article")
    if article is None:
        return []
    for table in article.select("table.table"):
        _label_cells(table)
    for image in article.select(".cell_output > img"):
        _make_enlargeable(page, image, path.parent)
    for summary in article.find_all("summary"):
        del summary["aria-label"]  # it hides "Show the code" from those who speak their commands
    for button in page.select("button.primary-toggle"):  # the theme has these in English alone
        button["title"] = _("Show or hide the menu")
    for menu in page.select("nav.bd-docs-nav"):
        menu["aria-label"] = _("Menu")
    entries = list(search_entries(article, name))
    if not translated and language_code() != ENGLISH:
        note = page.new_tag("p", lang=language_code())
        note.append(page.new_tag("em", string=_("This page exists in English only.")))
        article.insert(0, note)
        article["lang"] = ENGLISH
    path.write_text(str(page), encoding="utf-8")
    return entries
