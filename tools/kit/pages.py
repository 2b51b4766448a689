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


def _safe(render: Callable[[str], str]) -> Callable[[str], Markup]:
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


def write_plain(folder: Path, texts: dict[str, tuple[str, str]]) -> Listing:
    """A page for each stem of a file, from its title and its Markdown."""
    links = {}
    for stem, (title, text) in texts.items():
        write(folder / f"{stem}.html", "base.html", title, text=text)
        links[title] = f"{stem}.html"
    return Listing(_("Planning"), _("What to settle and to send before the class meets."), links)
