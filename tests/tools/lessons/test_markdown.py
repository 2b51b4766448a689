"""A catalogue's entry is one block of Markdown, however its lines are wrapped."""

import pytest

from tools.lessons import generated
from tools.lessons.markdown import blocks, translate_markdown

TEXT = """\
## A title

A first paragraph,
on two lines.

<site>

- An item
  that goes on.
- Another.

> A quotation,
> wrapped.

| | |
|---|---|
| A row | 1 |

$$
a
- b
$$

```sh
make start

make test
```

```{raw} html
:file: explorer.html
```
</site>"""


def entries(text):
    return [block.entry for block in blocks(text)]


def test_each_block_is_an_entry_and_only_code_keeps_its_lines():
    assert entries(TEXT) == [
        "## A title",
        "A first paragraph, on two lines.",
        "- An item that goes on.",
        "- Another.",
        "> A quotation, wrapped.",
        "| A row | 1 |",
        "$$ a - b $$",
        "```sh\nmake start\n\nmake test\n```",
    ]


def test_a_paragraph_is_the_same_entry_wherever_its_line_breaks():
    paragraph = "The sum is 2 + 2, which makes 4. See `a b` in [the guide](guide.md)."
    spaces = [position for position, character in enumerate(paragraph) if character == " "]
    for position in spaces:
        assert entries(f"{paragraph[:position]}\n{paragraph[position + 1 :]}") == [paragraph]


def test_only_the_blocks_with_a_translation_change():
    french = {"- An item that goes on.": "- Un point.", "## A title": "## Un titre\n\nUne note."}
    translation = translate_markdown(TEXT, lambda text, context: french.get(text, text))
    expected = TEXT.replace("- An item\n  that goes on.", "- Un point.")
    assert translation == expected.replace("## A title", "## Un titre\n\nUne note.")


PAGE = "Before.\n\n<!-- begin generated: count -->\n\nStale.\n\n<!-- end generated -->\n\nAfter.\n"
WRITERS = {"count": lambda: "Fresh."}


def test_a_generated_section_is_written_anew_between_its_marks():
    assert generated.refresh(PAGE, WRITERS) == PAGE.replace("Stale.", "Fresh.")
    with pytest.raises(ValueError, match="No generated section is named 'cuont'"):
        generated.refresh(PAGE.replace("count", "cuont"), WRITERS)


def test_a_translator_never_meets_a_generated_section_nor_a_reader_its_marks():
    asked_for = []

    def translate(text, context):
        asked_for.append(text)
        return text.upper()

    assert generated.translate_and_fill(PAGE, translate, WRITERS) == "BEFORE.\n\nFresh.\n\nAFTER.\n"
    assert asked_for == ["Before.", "After."]
