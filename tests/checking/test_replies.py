"""In a real kernel, a verdict, a hint or a solution appears once, wherever it is in its cell."""

import nbformat
import pytest
from nbclient import NotebookClient

from helpers.cli.learners import find_learners
from helpers.cli.progress import progress_report

pytestmark = pytest.mark.slow  # they share a kernel, which takes seconds to start

SET_UP = """
from IPython.display import display
from helpers import exercise
check, f = exercise("02.1").check, lambda m: m.trace() / m.sum()
"""
ONE_VERDICT = [
    "check(f)",
    "check(f);",
    "check(f)\nx = 1",
    "check(f)\n1 + 1",
    "check(f)\n1 / 0",
    "verdict = check(f)",
    "verdict = check(f)\nverdict",
    "verdict = check(f)\n1 / 0",
    "verdict = check(f)\ndisplay(verdict)\nx = 1",
    "print(check(f))",
    "print('Mine:', check(f), '!')",
    "verdict = check(f)\nprint(f'{verdict}')",
    "display(check(f))",
    "if True:\n    check(f)",
    "def attempt():\n    check(f)\nattempt()",
    "[check(f)]",
    "%%time\ncheck(f)",
    "%%time\ncheck(f)\nx = 1",
]
LOOP = "for answer in [f, ..., lambda m: 2]:\n    print('Next')\n    check(answer)"
HELP = {
    form.format(f"exercise('02.1').{method}()"): lead
    for method, lead in [("hint", "Hint "), ("solution", "Solution to")]
    for form in ["{}", "{}\nx = 1", "print({})", "kept = {}"]
}
FIELDS = "v = check(f)\nprint(v.metadata, v.text[:8], repr(v)[:10], str(v) == repr(v))"


@pytest.fixture(scope="module")
def cells():
    sources = [SET_UP, *ONE_VERDICT, LOOP, *HELP, FIELDS, "x = 2"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, allow_errors=True, coalesce_streams=False).execute()
    return {cell.source: cell for cell in notebook.cells}


def status(output):
    return output.get("metadata", {}).get("exercise", {}).get("status")


def text_of(cell):
    return "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs)


@pytest.mark.parametrize("source", ONE_VERDICT)
def test_one_verdict_is_seen_and_counted(cells, source, tmp_path):
    cell = cells[source]
    assert list(filter(None, map(status, cell.outputs))) == ["right"]
    assert text_of(cell).count("Exercise 02.1 is right") == 1
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "mine.ipynb")
    assert "passed: 02.1" in progress_report(find_learners([tmp_path])[0].record)


def test_on_the_last_line_the_verdict_is_the_value_of_the_cell(cells):
    (output,) = cells["check(f)"].outputs
    assert output.output_type == "execute_result"
    assert set(output.data) == {"text/plain", "text/html"}
    assert output.data == cells["check(f)\nx = 1"].outputs[0].data


def test_verdicts_in_a_loop_come_each_in_its_turn(cells):
    seen = [status(output) or output.text.strip() for output in cells[LOOP].outputs]
    assert list(filter(None, seen)) == ["Next", "right", "Next", "untouched", "Next", "wrong"]


@pytest.mark.parametrize("source", HELP)
def test_a_hint_or_a_solution_is_seen_once(cells, source):
    assert text_of(cells[source]).count(HELP[source]) == 1


def test_the_verdict_is_still_a_value_and_nothing_is_left_for_a_later_cell(cells):
    fields = "{'exercise': {'id': '02.1', 'status': 'right'}} With any ✔ Exercise True\n"
    assert text_of(cells[FIELDS]) == fields
    assert cells["x = 2"].outputs == []
