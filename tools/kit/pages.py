"""The kit's web pages. Each is one file, which needs no server and no connection."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from helpers._core.display import inline
from helpers._core.language import _, language_code, translated
from tools.kit import markup


class Listing(NamedTuple):
    """A part of the kit as the index shows it. `links` maps words to addresses within the kit."""

    title: str
    about: str
    links: dict[str, str]


class PlainPage(NamedTuple):
    """A page that needs no template of its own. `text` is its Markdown, without the title."""

    title: str
    text: str


def _safe(render: Callable[[str], str]) -> Callable[[str], Markup]:
    """A filter whose HTML Jinja does not escape."""
    return lambda text: Markup(render(text))


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(_=_, language_code=language_code)
_TEMPLATES.filters.update(
    translated=translated,
    markdown=_safe(markup.html),
    line=_safe(markup.inline_html),
    sentence=_safe(inline),
)


def write(path: Path, template: str, title: str, **values: Any) -> None:
    """Fill one of the templates, which extend base.html."""
    page = _TEMPLATES.get_template(template).render(title=title, **values)
    path.write_text(page, encoding="utf-8")


def write_plain(folder: Path, plain_pages: dict[str, PlainPage]) -> Listing:
    """Write each of these pages, given by the stem of its file."""
    links = {}
    for stem, page in plain_pages.items():
        write(folder / f"{stem}.html", "base.html", page.title, text=page.text)
        links[page.title] = f"{stem}.html"
    return Listing(_("Planning"), _("What to settle and to send before the class meets."), links)
