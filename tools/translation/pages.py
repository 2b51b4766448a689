"""Markdown pages in the reader's language. A paragraph, a list or a table's row is one text.

Usage: python -m tools.translation.pages, to write the translated pages.
"""

import os
import re
import unicodedata
from pathlib import Path

from myst_parser.mdit_to_docutils.base import default_slugify

from helpers._core.language import (
    ENGLISH,
    Translate,
    as_written,
    in_language,
    language_code,
    languages,
    words_of,
)
from helpers._core.paths import NOTEBOOKS
from helpers.lessons import edition_folder
from tools.paths import ROOT

# Each page that a learner or a trainer reads, by the name of its catalogue.
PAGES = {
    "guide": ROOT / "notebooks/guide.md",
    "glossary": ROOT / "notebooks/glossary.md",
    "readme": ROOT / "README.md",
    "data_sets": ROOT / "data/README.md",
    **{name: ROOT / f"docs/{name}.md" for name in ("setup", "data", "audit", "files", "trainers")},
}
SITE_PAGES = {"home": ROOT / "docs/site/index.md", "install": ROOT / "docs/site/install.md"}

_BLOCK = re.compile(r"^```(?s:.*?)^```$|^\|.*$|^.+(?:\n(?!```|\|).+)*", re.MULTILINE)
_WITHOUT_WORDS = re.compile(r"[-|: ]+|```\{(?s:.*)")  # a table's rule, or a directive
_LINK = re.compile(r"(?<=\]\()(?!https?:)([^)#\s]*)(?:#([^)\s]+))?(?=\))")


def page(name: str, say: Translate | None = None) -> str:
    """A page with its links as in English. A translated glossary is in its own alphabet's order."""
    words = say or words_of(f"pages/{name}")
    text = _BLOCK.sub(
        lambda block: block[0] if _WITHOUT_WORDS.fullmatch(block[0]) else words(block[0], ""),
        (PAGES | SITE_PAGES)[name].read_text(encoding="utf-8"),
    )
    if name == "glossary" and not say and language_code() != ENGLISH:
        return re.sub(r"(?<=-\|\n)(\|.*\n)+", lambda rows: _sorted(rows[0]), text)
    return text


def _sorted(rows: str) -> str:
    def letters(row: str) -> str:
        term = unicodedata.normalize("NFKD", row.split("|")[1].casefold().replace("œ", "oe"))
        return re.sub(r"[^\w ]", "", term.replace("-", " ")).strip()

    return "".join(sorted(rows.splitlines(keepends=True), key=letters))


def _anchors(text: str) -> list[str]:
    blocks = _BLOCK.findall(text)
    return [default_slugify(block.lstrip("# ")) for block in blocks if block.startswith("#")]


def _target(link: str, source: Path) -> Path:
    return (source.parent / link).resolve() if link else source


def with_local_anchors(text: str, source: Path) -> str:
    """The text of the page at `source`, whose links to a heading follow its translation."""
    names = {path: name for name, path in PAGES.items()}

    def link(found: re.Match[str]) -> str:
        name = names.get(_target(found[1], source))
        if not (name and found[2]):
            return found[0]
        anchors = dict(zip(_anchors(page(name, as_written)), _anchors(page(name)), strict=True))
        return f"{found[1]}#{anchors[found[2]]}"

    return _LINK.sub(link, text)


def local_path(path: Path) -> Path:
    """Where the translation of a file is stored, or the file itself if it has none."""
    local = edition_folder(path.parent) / path.name
    if path.parent == NOTEBOOKS or path in PAGES.values():
        return path.with_suffix(f".{language_code()}.md") if path.name == "README.md" else local
    return local if path.suffix == ".png" and local.exists() else path


def stored_page(name: str) -> str:
    """A translated page as the repository holds it, with links to the other translated files."""
    source = PAGES[name]
    here = local_path(source)

    def link(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        target = _target(found[1], source)
        target = source if target == here else local_path(target)  # each edition names the other
        address = Path(os.path.relpath(target, here.parent)).as_posix()
        return address + found[0].removeprefix(found[1])

    return _LINK.sub(link, with_local_anchors(page(name), source))


def main() -> None:
    """Write every page in every language but English."""
    for language in languages()[1:]:
        with in_language(language):
            for name, source in PAGES.items():
                local_path(source).parent.mkdir(exist_ok=True)
                local_path(source).write_text(stored_page(name), encoding="utf-8")


if __name__ == "__main__":
    main()
