"""What is particular to French: its typography, its terms, and cues in the self-test."""

import re
from functools import cache

import nbformat
import pytest

from helpers._core.language import in_language
from helpers.lessons import edition_folder
from tools.translation import catalogues
from tools.translation.pages import PAGES, stored_page
from tools.translation.sources import NAMES

each_catalogue = pytest.mark.parametrize("name", NAMES)
NOT_PROSE = re.compile(
    r"```(?s:.*?)```|`[^`]+`|\$\$(?s:.*?)\$\$|\$[^$]+\$|\]\([^)]*\)|</?[a-z][^<>]*>|\{[^{}]*\}"
    r"|https?://[^\s)]+|&\w+;|!\[|%(\(\w+\))?[sr]"
)
SLIPS = {
    "a space that can break, before a sign": r"[^\s|-] [:;?!»](?![=-])|[\dx] %|« ",
    "no space before a high sign or a percent sign": r"[^\W\d][:;?!](?=\s|$)|\d%|\S»|«\S",
    "English quotation marks": r'["“”]',
    "a straight apostrophe": r"\b(?:[cdjlmnst]|qu)'\w",
    "the familiar form of address": r"\b(tu|toi|tes)\b",
}


@cache
def read_french(name):
    return catalogues.read("fr", name)


def texts(name):
    """Each translated sentence, without its code, formulas and links, after its English."""
    for entry in read_french(name):
        if entry.id and entry.context != "answer" and entry.string != entry.id:
            english, french = (
                " ".join(t) if entry.pluralizable else t for t in (entry.id, entry.string)
            )
            copied = "|".join(map(re.escape, re.findall(r'"[^" ]+"', english))) or "$^"
            yield english, re.sub(copied, "x", NOT_PROSE.sub("x", french))


def is_copied(passage, english):
    """Whether the English has this passage, however the translation is wrapped."""
    return passage in english or re.sub(r"\n *", " ", passage) in english


@each_catalogue
def test_the_typography_is_french(name):
    """Code and the titles of English works keep their own, so a passage that is copied is left."""
    slips = [
        (slip, french[max(0, found.start() - 30) : found.end() + 30])
        for english, french in texts(name)
        for slip, pattern in SLIPS.items()
        for found in re.finditer(pattern, french)
        if not is_copied(french[max(0, found.start() - 3) : found.end() + 3], english)
    ]
    assert slips == []


@each_catalogue
def test_decimals_have_commas(name):
    """Only a number below 1 or a percentage is surely no version. What one types has a point."""
    points = [
        french
        for english, french in texts(name)
        if re.search(r"(?<![\d.])0\.\d++(?!\.\d)|\d\.\d+\s?%", french)
        and not re.search(r"such as 0\.|[Tt]ype |^default: |numba", english)
    ]
    assert points == []


@each_catalogue
def test_precision_means_precision_alone(name):
    others = [
        french
        for english, french in texts(name)
        if re.search(r"\b(im)?précisions?\b", french, re.IGNORECASE)
        and not re.search(r"pr[eé]cision|\bAP\b|\bPR\b", english, re.IGNORECASE)
    ]
    assert others == []


def rows(text):
    return [
        [cell.strip() for cell in row.split("|")[1:-1]] for row in re.findall(r"(?m)^\| .*", text)
    ]


def words(text):
    return re.findall(r"[^\W_]+", text.lower())


def test_each_term_of_the_glossary_occurs_in_the_lesson_that_it_links_to():
    with in_language("fr"):
        folder, glossary = edition_folder(), rows(stored_page("glossary"))[1:]
    lessons = {
        path.name: " ".join(words(" ".join(cell.source for cell in nbformat.read(path, 4).cells)))
        for path in folder.glob("*.ipynb")
    }
    missing = []
    for term, _, _, link in glossary:
        # A comma introduces the sense, and a word may agree in gender and number.
        stems = [re.sub(r"(?<=...)e?s?$", "", word) for word in words(re.split(r",| \(", term)[0])]
        pattern = r"\b" + " ".join(rf"{stem}\w{{0,3}}" for stem in stems) + r"\b"
        if not re.search(pattern, lessons[re.search(r"\((.*)\)", link)[1]]):
            missing.append((term, link))
    assert len(glossary) > 200
    assert missing == []


def test_the_english_glossary_gives_the_french_editions_term_first():
    translations = catalogues.read("fr", "pages/glossary")
    for row in re.findall(r"(?m)^\| .*", PAGES["glossary"].read_text(encoding="utf-8"))[1:]:
        [[_, forms, *_]], [[term, *_]] = rows(row), rows(translations[row].string)
        assert set(words(re.split(r",| \(", term)[0])) <= set(words(forms.partition(";")[0])), row
