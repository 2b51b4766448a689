"""Two pages for learners to keep, quoted from the guide, the glossary and the lessons."""

import base64
import io
import re
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import math_to_image

from helpers._core.language import _
from helpers._core.paths import NOTEBOOKS
from helpers.lessons import LESSONS
from tools.kit import pages, reading
from tools.kit.markup import without_links
from tools.kit.printing import to_pdf
from tools.kit.teaching import teaching

PAPERS = ("A4", "Letter")


class Term(NamedTuple):
    """A line of the glossary. `picture` is its formula as a data address, if it has one."""

    name: str
    meaning: str
    lesson: str
    picture: str


def _page(name: str) -> str:
    return without_links((NOTEBOOKS / name).read_text(encoding="utf-8"))


def _picture(latex: str) -> str:
    svg = io.BytesIO()
    with matplotlib.rc_context({"savefig.transparent": True, "mathtext.fontset": "stix"}):
        full_size = latex.replace(r"\frac", r"\dfrac")
        math_to_image(f"${full_size}$", svg, FontProperties(size=9.5), format="svg")
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def terms() -> list[Term]:
    """The terms that the lessons name for the handout. A formula must be the lesson's own."""
    glossary = {row[0]: row[2] for row in reading.table_rows(_page("glossary.md"))}
    found = []
    for key, lesson in LESSONS.items():
        # The handout leaves out the labels that a lesson puts under the parts of a formula.
        text = re.sub(r"\\underbrace\{(.*?)\}_\{.*?\}\}", r"\1", reading.text_of(lesson))
        text = text.replace(r"\big", "")
        for name, latex in teaching(lesson).handout.items():
            if name not in glossary or latex not in text:
                raise ValueError(
                    f"Under [handout] in {lesson.name}.toml, {name!r} must be a term of the "
                    "glossary, and its formula must be in the lesson."
                )
            found.append(Term(name, glossary[name], key, latex and _picture(latex)))
    return found


def write_page(path: Path) -> None:
    """Each part of the guide gets a page, with the questions that close that part's review."""
    head, *sections = _page("guide.md").split("\n## ")
    title = head.removeprefix("# ").partition("\n")[0]
    reviews = [reading.takeaways(lesson) for key, lesson in LESSONS.items() if key.endswith("r")]
    parts = []
    for section, questions in zip(sections, reviews, strict=True):
        heading, lead, table, *rest = section.strip().split("\n\n")
        parts.append((heading, " ".join([lead, *rest]), reading.table_rows(table), questions))
    pages.write(path, "handout.html", title, parts=parts, terms=terms())


def write(folder: Path) -> pages.Listing:
    """The handout as a web page, and as PDF files if a browser can print them."""
    write_page(folder / "handout.html")
    files = {paper: folder / f"handout-{paper.lower()}.pdf" for paper in PAPERS}
    links = {_("Open it to print"): "handout.html"}
    if to_pdf(folder / "handout.html", files):
        links |= {_("PDF, {paper}", paper=paper): path.name for paper, path in files.items()}
    else:
        print(_("Chromium was not found, so print handout.html from your own browser."))
    about = _(
        "Two pages for each learner to keep: which metric, which explanation, the formulas and "
        "the traps. Print them on the two sides of one sheet."
    )
    return pages.Listing(_("Handout"), about, links)
