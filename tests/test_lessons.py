"""The stored notebooks, read without running them."""

import ast
import inspect
import re

import nbformat
import pytest

from helpers._core.paths import NOTEBOOKS
from helpers.exercises import exercises_of
from helpers.lessons import LESSONS, SELF_TESTS
from tools.lessons.notebooks import SOURCES, faults, has_drifted, notebook_path, text_for

each_lesson = pytest.mark.parametrize("source", SOURCES.values(), ids=list(SOURCES))


CORE_FIRST = sorted(LESSONS.values(), key=lambda lesson: not lesson.core)


def stored(source):
    return nbformat.read(notebook_path(source), 4)


def outputs(source):
    return [output for cell in stored(source).cells for output in cell.get("outputs", [])]


def entry(source):
    return LESSONS[source.name.partition("_")[0]]


def test_the_catalogue_lists_every_source_notebook_and_module_of_exercises():
    names = sorted(lesson.name for lesson in LESSONS.values())
    notebooks = set(NOTEBOOKS.glob("*.ipynb")) - set(SELF_TESTS.values())
    assert sorted(path.stem for path in notebooks) == names
    assert sorted(path.stem for path in NOTEBOOKS.glob("src/*.py")) == names
    modules = NOTEBOOKS.parent.glob("helpers/exercises/lesson_*.py")
    assert {path.stem.removeprefix("lesson_") for path in modules} == set(LESSONS)


@each_lesson
def test_the_lesson_opens_as_the_catalogue_says(source):
    lesson, opening = entry(source), " ".join(stored(source).cells[0].source.split())
    assert re.match(rf"# ({lesson.id}\. )?{re.escape(lesson.title)}", opening)
    assert re.findall(r"(\d+) minutes", opening)[0] == str(lesson.minutes)
    earlier = list(LESSONS)[: list(LESSONS).index(lesson.id)]
    assert all(key in earlier and LESSONS[key].core >= lesson.core for key in lesson.needs.split())


@each_lesson
def test_the_notebook_matches_its_source(source):
    assert not has_drifted(source), "Run `make notebooks`."


@each_lesson
def test_the_notebook_is_stored_executed_and_sound(source):
    cells = [cell for cell in stored(source).cells if cell.cell_type == "code" and cell.source]
    counts = [cell.execution_count for cell in cells]
    assert counts == list(range(1, len(counts) + 1))
    assert list(faults(stored(source))) == []
    text = notebook_path(source).read_text(encoding="utf-8")
    assert len(text.encode()) < (1_200_000 if "initjs" in text else 600_000)
    assert not re.search(r"/(home|root|tmp|Users|work)/\w+/", text), "A local path is stored."


def test_a_figure_that_failed_to_draw_is_a_fault():
    """Jupyter shows the traceback in its place, and the cell still counts as run."""
    error = nbformat.v4.new_output("error", ename="TypeError", evalue="no text", traceback=[])
    cell = nbformat.v4.new_code_cell("plt.show()", outputs=[error])
    [fault] = faults(nbformat.v4.new_notebook(cells=[cell]))
    assert "TypeError: no text" in fault


@each_lesson
def test_the_lesson_has_claims_exercises_and_a_quiz(source):
    lesson, marks = entry(source).id, [output.get("metadata", {}) for output in outputs(source)]
    assert marks.count({"claim": {"status": "holds"}}) >= 3
    assert {"rentals": "simulated"} not in marks
    verdicts = [
        o.metadata["exercise"] for o in outputs(source) if "exercise" in o.get("metadata", {})
    ]
    assert verdicts == [{"id": item.id, "status": "untouched"} for item in exercises_of(lesson)]
    assert f'quiz("{lesson}")' in [cell.source for cell in stored(source).cells]


@each_lesson
def test_links_between_lessons_lead_somewhere(source):
    links = re.findall(r"\]\((?!http|#)([^)#\s]+)", text_for("notebook", source.read_text("utf-8")))
    assert links
    assert [link for link in links if not (NOTEBOOKS / link).exists()] == []


@each_lesson
def test_each_stub_has_the_signature_of_its_solution(source):
    text = source.read_text(encoding="utf-8")
    stubs = {n.name: n.args for n in ast.parse(text).body if isinstance(n, ast.FunctionDef)}
    for item in exercises_of(entry(source).id):
        if item.cases:
            [name] = re.findall(rf'exercise\("{item.id}"\)\.check\((\w+)\)', text)
            wanted = inspect.signature(item.solve).parameters
            assert [argument.arg for argument in stubs[name].args] == list(wanted)


@pytest.mark.parametrize(
    "page", [NOTEBOOKS.parent / "README.md", SOURCES["00"]], ids=lambda p: p.name
)
def test_the_maps_list_the_core_path_then_the_further_lessons(page):
    rows = re.findall(r"\| \[(.*?)\]\((?:notebooks/)?(\w+)\.ipynb\)", page.read_text("utf-8"))
    assert [name for _, name in rows] == [lesson.name for lesson in CORE_FIRST]
    for (title, _), lesson in zip(rows, CORE_FIRST, strict=True):
        assert f"{lesson.id}. {lesson.title}".startswith(title)


def test_the_readme_gives_the_minutes_of_the_catalogue():
    text = (NOTEBOOKS.parent / "README.md").read_text("utf-8")
    stated = re.findall(r"(\w+)\.ipynb\) \|.* \| (\d+) \|", text)
    assert stated == [(lesson.name, str(lesson.minutes)) for lesson in CORE_FIRST]
