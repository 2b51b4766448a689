"""Sections of Markdown that are written by code, in any language, and not by hand.

Such a section stands between two marks, of which the first gives its name:

    <!-- begin generated: timetables -->
    <!-- end generated -->

What stands between the marks is never read, and so never reaches a translator.
"""

import re
from collections.abc import Callable, Mapping

from helpers._core.language import Translate
from tools.lessons.markdown import translate_markdown

# For the name of each section, a function that writes it in the reader's language.
Writers = Mapping[str, Callable[[], str]]

_SECTION = re.compile(
    r"(?P<begin><!-- begin generated: (?P<name>[^\n]*) -->).*?(?P<end><!-- end generated -->)",
    re.DOTALL,
)


def _content(section: re.Match[str], writers: Writers) -> str:
    name = section["name"]
    if name not in writers:
        raise ValueError(f"No generated section is named {name!r}. The names are {list(writers)}.")
    return writers[name]().strip()


def refresh(text: str, writers: Writers) -> str:
    """The text with each section written anew between its marks."""

    def between_its_marks(section: re.Match[str]) -> str:
        return f"{section['begin']}\n\n{_content(section, writers)}\n\n{section['end']}"

    return _SECTION.sub(between_its_marks, text)


def translate_and_fill(text: str, translate: Translate, writers: Writers) -> str:
    """The text as a reader gets it: translated, and with each section in place of its marks."""
    emptied = _SECTION.sub(r"\g<begin>\n\g<end>", text)
    translation = translate_markdown(emptied, translate)
    return _SECTION.sub(lambda section: _content(section, writers), translation)
