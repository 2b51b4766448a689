"""Coloured boxes for notebooks, with a plain-text form for everywhere else."""

import html
import re
from dataclasses import dataclass, field
from typing import Any

_TONES = {"good": "#009E73", "bad": "#D55E00", "info": "#0072B2", "quiet": "#767676"}


def inline(text: str) -> str:
    """Escape text for HTML, and set `code` in a code font."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text, quote=False))


def box_style(tone: str) -> str:
    """A coloured edge and a see-through tint, readable on light and dark themes."""
    return (
        f"border-left:4px solid {_TONES[tone]};background-color:rgba(128,128,128,0.09);"
        "padding:6px 12px;margin:3px 0;line-height:1.5"
    )


@dataclass(frozen=True, repr=False)
class Box:
    """A bold lead, a text, and optionally code. If `closed`, a click on the lead opens it."""

    tone: str
    lead: str
    text: str = ""
    code: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    closed: bool = False

    def __repr__(self) -> str:
        words = f"{self.lead} {self.text}".strip()
        return f"{words}\n{self.code}" if self.code else words

    def to_html(self) -> str:
        """The box as a piece of HTML."""
        code = f"<pre>{html.escape(self.code)}</pre>" if self.code else ""
        style = box_style(self.tone)
        lead = inline(self.lead)
        rest = inline(self.text) + code
        if self.closed:
            return f'<details style="{style}"><summary>{lead}</summary>{rest}</details>'
        return f'<div style="{style}"><b>{lead}</b> {rest}</div>'

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return {"text/html": self.to_html()}, self.metadata


def show(*things: Any) -> None:
    """Display in a notebook; print anywhere else."""
    from IPython.display import display

    display(*things)
