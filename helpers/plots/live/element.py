"""A live figure as HTML: a custom element, its script, and a picture for pages with no scripts."""

import hashlib
import html
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from helpers._core.language import _, language_code
from helpers.plots.palette import COLORS
from helpers.plots.png import data_url


def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


@dataclass(frozen=True, repr=False)
class Live:
    """A figure that computes in the browser, from its `settings` and in its `words`.

    `scripts` name files of this folder. They follow `base.js`, and the last one defines the class
    `Live`. `words["title"]` names the figure.
    """

    scripts: Sequence[str]
    settings: dict[str, Any]
    words: dict[str, str]
    still: Figure | None = None  # its title is also its alt text

    def __repr__(self) -> str:
        return _("{title} (it needs a browser).", title=self.words["title"])

    def _repr_html_(self) -> str:
        style = _source("base.css") + _source(f"{self.scripts[-1]}.css")
        code = "".join(_source(f"{name}.js") for name in ("base", *self.scripts))
        code = f"const STYLE = {json.dumps(style)};\n{code}"
        # A page defines an element once, and may also hold a saved notebook's older version of it.
        tag = f"live-{self.scripts[-1]}-{hashlib.sha256(code.encode()).hexdigest()[:8]}"
        script = f'if (!customElements.get("{tag}")) {{{code}customElements.define("{tag}", Live)}}'
        shared = {"words": self.words, "colors": COLORS, "locale": language_code()}
        data = json.dumps(self.settings | shared, separators=(",", ":"), allow_nan=False)
        # Once defined, the element hides its content, so the fallback shows only without scripts.
        return (
            f'<div class="live-figure"><{tag} data-settings="{html.escape(data)}">'
            f"{self._fallback()}</{tag}><script>{script}</script></div>"
        )

    def _fallback(self) -> str:
        text = _(
            "{title}: this figure moves only where scripts can run.", title=self.words["title"]
        )
        note = f"<p><i>{html.escape(text)}</i></p>"
        if self.still is None:
            return note
        url = data_url(self.still, dpi=90)
        alt = html.escape(self.still.get_suptitle())
        return f'<img src="{url}" alt="{alt}" style="max-width:100%">{note}'


def still_figure(title: str, width: float, height: float) -> Figure:
    """An empty still picture, which pyplot does not know of and so never shows."""
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(title, x=0.005, ha="left", size=11)
    return figure
