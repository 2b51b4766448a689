"""Translate Markdown one block at a time, so that a change to one block leaves the others alone.

A block is a heading, a paragraph, an item of a list, a row of a table, a displayed formula or a
piece of code. A catalogue holds its English on one line, so wrapping it anew changes no entry.
"""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from helpers._core.language import Translate

# Without HTML, the text between two tags such as <notebook> is cut into blocks like any other.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin)
_PARSER.disable("inline")  # only the blocks are needed
_BLOCK_TOKENS = {"heading_open", "paragraph_open", "tr_open", "math_block", "fence", "code_block"}
_CODE_TOKENS = {"fence", "code_block"}
_WITHOUT_TEXT = re.compile(r"(<[^<>]+>|[\s|])+")  # bare tags, or a row of empty cells
_LINE_BREAK = re.compile(r" *\n[ >]*")  # with the next line's indentation, or its mark of a quote


class Block(NamedTuple):
    """A block of Markdown. `lines` is its place in the text, and `entry` its key in a catalogue."""

    lines: slice
    entry: str


def blocks(text: str) -> list[Block]:
    """The blocks that a translator must see, in order. Sphinx's directives are not among them."""
    lines = text.split("\n")
    # Our lists have dashes. A line that starts with a plus sign is the rest of a sum.
    tokens = _PARSER.parse(text.replace("\n+ ", "\n\\+ "))
    text_blocks = []
    for token in tokens:
        if token.type not in _BLOCK_TOKENS or token.map is None:
            continue
        start, stop = token.map
        source = "\n".join(lines[start:stop])
        if _WITHOUT_TEXT.fullmatch(source) or source.startswith("```{"):
            continue
        entry = source if token.type in _CODE_TOKENS else _LINE_BREAK.sub(" ", source)
        text_blocks.append(Block(slice(start, stop), entry))
    return text_blocks


def translate_markdown(text: str, translate: Translate) -> str:
    """The text with each block translated. One that has no translation stays as it is written."""
    lines = text.split("\n")
    translations = [(block, translate(block.entry, "")) for block in blocks(text)]
    # From the end, so that the line numbers of the earlier blocks stay right.
    for block, translation in reversed(translations):
        if translation != block.entry:
            lines[block.lines] = [translation]
    return "\n".join(lines)
