"""Lay out each form of the self-test as a notebook and as a web page.

Usage: python -m tools.lessons.self_tests, to write the notebooks.
"""

import json
from html import escape

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers._core.display import Box, inline
from helpers._core.language import _, in_language, languages
from helpers.exercises.self_tests import LETTERS, UNSURE, SelfTest, score_words, self_test
from helpers.lessons import SELF_TEST_MINUTES, SELF_TESTS, edition_folder
from tools.lessons.notebooks import language_lines, metadata


def _opening(test: SelfTest, reader: str) -> str:
    suffix = {"notebook": ".ipynb", "site": ".md"}[reader]
    links = {form: path.stem + suffix for form, path in SELF_TESTS.items()}
    purposes = {
        "A": _(
            "# Self-test A: before the course\n\nTake this test before the lessons, to see which "
            "ones you need most. You are not expected to know the answers yet. After the course, "
            "take [self-test B]({B}) and compare.",
            **links,
        ),
        "B": _(
            "# Self-test B: after the course\n\nTake this test after the lessons. It asks for the "
            "same judgements as [self-test A]({A}), in other situations, so you can compare your "
            "two scores.",
            **links,
        ),
    }
    length = _(
        "Each of the {n} questions describes an invented situation, and has one best answer. Allow "
        "about {minutes} minutes, and look nothing up. At the end you get your score, and the "
        "lessons to study.",
        n=len(test.questions),
        minutes=SELF_TEST_MINUTES,
    )
    how = {
        "notebook": _(
            'Under each question, type a letter between the quotes, like this: `answers[1] = "a"`. '
            "If you do not know, type `?` and do not guess. When you have finished, choose "
            "**Run > Run All Cells**, and go to the bottom."
        ),
        "site": _(
            "If you do not know, say so and do not guess. Your browser remembers your answers. "
            "Nothing is sent anywhere."
        ),
    }
    return "\n\n".join([purposes[test.form], length, how[reader]])


def notebook(form: str) -> NotebookNode:
    """The form with a cell for each answer. It has no outputs, so it gives nothing away."""
    test = self_test(form)
    cells = [
        new_markdown_cell(_opening(test, "notebook")),
        new_code_cell(language_lines() + "from helpers import self_test\n\nanswers = {}"),
    ]
    for number, question in test.questions.items():
        options = zip(LETTERS, question.options(), strict=True)
        blocks = [
            "## " + _("Question {number}", number=number),
            question.text,
            "\n".join(f"- **{letter}.** {option}" for letter, (option, _why) in options),
        ]
        cells += [new_markdown_cell("\n\n".join(blocks)), new_code_cell(f'answers[{number}] = ""')]
    closing = _(
        "## Your score\n\nChoose **Run > Run All Cells**, and your score appears below. Then "
        "**save the notebook**, so that `course progress` can show it."
    )
    cells += [new_markdown_cell(closing), new_code_cell(f'self_test("{form}").check(answers)')]
    for position, cell in enumerate(cells):
        cell.id = f"cell-{position}"
    return new_notebook(cells=cells, metadata=metadata())


def _fieldset(test: SelfTest, number: int) -> str:
    question = test.questions[number]
    labels = dict(zip(LETTERS, (option for option, _why in question.options()), strict=True))
    options = "".join(
        f'<label><input type="radio" name="{number}" value="{letter}" required> '
        f"<span>{inline(label)}</span></label>"
        for letter, label in (labels | {UNSURE: _("I do not know.")}).items()
    )
    legend = f"<b>{number}.</b> {inline(question.text)}"
    return f"<fieldset><legend>{legend}</legend>{options}</fieldset>"


def web_page(form: str) -> str:
    """The form in Markdown, with the notebook's advice on every answer but the right ones."""
    test, words = self_test(form), score_words()
    advice = {
        number: {
            letter: test.advice(number, letter, ".html")[1]
            for letter in (*LETTERS, UNSURE)
            if letter != test.key(number)
        }
        for number in test.questions
    }
    leads = {
        key: Box("info", words["score"], words[key]).to_html() for key in ("revisit", "perfect")
    }
    data = escape(json.dumps({"form": form, "advice": advice, **leads}))
    return (
        f"{_opening(test, 'site')}\n\n```{{raw}} html\n"
        f'<form class="self-test" data-self-test="{data}">'
        f"{''.join(_fieldset(test, number) for number in test.questions)}"
        f'<div class="lesson-buttons"><button class="start">{_("Show my score")}</button> '
        f'<button type="reset">{_("Start again")}</button></div>'
        '<div role="status"></div></form>\n```\n'
    )


if __name__ == "__main__":
    for language in languages():
        with in_language(language):
            edition_folder().mkdir(exist_ok=True)
            for name, path in SELF_TESTS.items():
                nbformat.write(notebook(name), edition_folder() / path.name)
