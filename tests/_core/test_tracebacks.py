"""What a notebook shows of an error."""

import pickle
import re

import nbformat
import pytest
from nbclient import NotebookClient

from helpers import audit

CELLS = [
    "import helpers\nhelpers.set_language('fr')",
    "def mine():\n    return helpers.audit('absent.csv', 'y')\nmine()",
    "helpers.audit('absent.csv', 'y', threshold=(0, 3))",
    "open('t.csv', 'w').write('y;y\\n1;2\\n')\nhelpers.read_table('t.csv')",
    "helpers.plots.curves.mark(None, 0, 0, '', '')",
]


@pytest.mark.slow
def test_bad_input_shows_the_learners_lines_and_a_fault_of_ours_shows_everything(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(notebook, allow_errors=True).execute(cwd=tmp_path)
    absent, comma, unreadable, fault = (
        re.sub(r"\x1b\[[\d;]*m", "", "\n".join(cell.outputs[-1].traceback))
        for cell in notebook.cells[1:]
    )
    assert "return helpers.audit(" in absent
    assert "FileNotFoundError" in absent
    assert "écrivez les décimales avec un point" in comma
    assert "ValueError" in unreadable
    assert [shown for shown in (absent, comma, unreadable) if "File " in shown] == []
    assert "marks.py" in fault


def test_such_an_error_can_come_back_from_another_process():
    with pytest.raises(FileNotFoundError) as raised:
        audit("absent.csv", "y")
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
