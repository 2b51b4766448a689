"""Without the real listings, a lesson's text can be mended, and its code cannot be changed."""

import shutil

import nbformat
import pytest

from helpers.lessons import LESSONS
from tools.lessons import notebooks
from tools.lessons.sources import SOURCES


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A copy of lesson 00's source, beside a copy of its notebook, with no listings at hand."""
    monkeypatch.setenv("COURSE_DATA", str(tmp_path / "no-data"))
    monkeypatch.setattr(notebooks, "edition_folder", lambda: tmp_path)
    shutil.copy(LESSONS["00"].path, tmp_path)
    return shutil.copyfile(SOURCES["00"], tmp_path / SOURCES["00"].name)


def rebuild(source, old, new):
    text = source.read_text(encoding="utf-8")
    assert old in text
    source.write_text(text.replace(old, new, 1), encoding="utf-8")
    assert notebooks.has_drifted(source)
    return notebooks.build(source, store=True, reuse_outputs=True)


def outputs(path):
    return [output for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", [])]


def test_a_mended_sentence_is_stored_with_the_same_outputs(source):
    assert rebuild(source, "# %% [markdown]\n", "# %% [markdown]\n# A new sentence.\n")
    assert not notebooks.has_drifted(source)
    assert outputs(notebooks.notebook_path(source)) == outputs(LESSONS["00"].path)


def test_a_mended_alt_text_reaches_its_figure(source):
    assert rebuild(source, 'alt="', 'alt="New words. ')
    figures = [
        output
        for output in outputs(notebooks.notebook_path(source))
        if "image/png" in output.get("data", {})
    ]
    assert figures[0].metadata["image/png"]["alt"].startswith("New words. ")


def test_changed_code_is_refused_and_nothing_is_stored(source, capsys):
    assert not rebuild(source, "# %%\n", "# %%\nunused = 1\n")
    assert "run `course data` first" in capsys.readouterr().out
    assert notebooks.notebook_path(source).read_bytes() == LESSONS["00"].path.read_bytes()
