"""The French edition from the command line: it stands beside the English, and loses no work."""

import argparse
import csv
import errno
import json
import os
import runpy
import shlex
from pathlib import Path

import nbformat
import pytest
from traitlets.config import Config

from helpers import cli, exercise
from helpers._core.language import in_language, language_code
from helpers._core.paths import NOTEBOOKS
from helpers.exercises import exercises_of
from helpers.lessons import LESSONS

LESSON = "02_accuracy.ipynb"
HUB = Path(__file__).parents[2] / "docs" / "jupyterhub_config.py"


@pytest.fixture
def course(opened, capsys):
    """Run a command in an empty folder, and return what it prints, with plain spaces."""

    def course(line):
        cli.main(shlex.split(line))
        return capsys.readouterr().out.replace("\N{NO-BREAK SPACE}", " ")

    return course


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("[!.]*.*")}


def save_a_pass(path, exercise_id):
    path = Path(path)
    mark = {"exercise": {"id": exercise_id, "status": "right"}}
    output = nbformat.v4.new_output("display_data", {"text/plain": ""}, metadata=mark)
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell("", outputs=[output]))
    nbformat.write(notebook, path)
    return path.read_bytes()


@pytest.mark.parametrize(
    "line", ["start --lang fr", "--lang FR start", "start --lang=fr my-course"]
)
def test_start_copies_and_opens_the_whole_french_edition(course, opened, tmp_path, line):
    assert "Vos leçons sont dans" in course(line)
    assert opened == [tmp_path / "my-course" / "fr"]
    assert files("my-course/fr") == files(NOTEBOOKS / "fr")
    assert files("my-course/fr").keys() == files(NOTEBOOKS).keys()
    assert files("my-course") == {}


def test_english_is_the_default_whatever_the_system_speaks(course, monkeypatch):
    for name in ("LANG", "LANGUAGE", "LC_ALL"):
        monkeypatch.setenv(name, "fr_FR.UTF-8")
    assert "Your lessons are in" in course("start")
    assert not Path("my-course/fr").exists()


@pytest.mark.slow
@pytest.mark.parametrize("where", [".", "my-course", "my-course/fr"])
def test_changing_language_keeps_the_work_in_both_editions(course, tmp_path, monkeypatch, where):
    course("start")
    save_a_pass(f"my-course/{LESSON}", "02.1")
    course("start --lang fr")
    save_a_pass(f"my-course/fr/{LESSON}", "02.2")
    folders = [tmp_path / "my-course", tmp_path / "my-course/fr"]
    before = list(map(files, folders)), sorted(tmp_path.rglob("*.ipynb"))
    monkeypatch.chdir(where)
    for line in ("start --lang en", "start --lang fr", "start"):
        course(line)
    assert (list(map(files, folders)), sorted(tmp_path.rglob("*.ipynb"))) == before
    assert "passed: 02.1, 02.2" in course("progress --lang en")
    assert "Exercices réussis : 2 sur" in course("progress --lang fr")


def test_a_renamed_french_folder_stays_french_and_takes_no_english(course):
    course("start --lang fr")
    Path("my-course/fr").rename("cours")
    Path("cours", LESSON).unlink()
    assert "Vos leçons" in course("start cours")
    with pytest.raises(SystemExit, match="Name another folder"):
        course("start cours --lang en")
    assert files("cours") == files(NOTEBOOKS / "fr")


@pytest.mark.slow
@pytest.mark.parametrize(
    "line", ["reset 2 --lang fr", "reset 2 my-course/fr", "reset 2 --lang fr my-course"]
)
def test_reset_restores_one_edition_and_keeps_a_backup(course, line):
    course("start")
    course("start --lang fr")
    english = save_a_pass(f"my-course/{LESSON}", "02.1")
    french = save_a_pass(f"my-course/fr/{LESSON}", "02.2")
    assert "retrouvé son état d’origine" in course(line)
    backup = {"02_accuracy.backup-1.ipynb": french}
    assert files("my-course/fr") == files(NOTEBOOKS / "fr") | backup
    assert files("my-course") == files(NOTEBOOKS) | {LESSON: english}


def test_with_french_lessons_alone_reset_and_progress_need_no_option(course, capsys):
    course("start --lang fr")
    with pytest.raises(SystemExit):
        course("reset")
    assert "ces arguments sont obligatoires" in capsys.readouterr().err
    save_a_pass(f"my-course/fr/{LESSON}", "02.1")
    assert "Exercices réussis : 1 sur" in course("progress")
    course("reset B")
    course("reset 02")
    assert "Exercices réussis : 0 sur" in course("progress")
    assert files("my-course") == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("editions", "where", "option", "expected"),
    [
        ([], ".", "", "en"),
        (["fr"], ".", "", "fr"),
        (["fr"], ".", "--lang en", "en"),
        (["en", "fr"], ".", "", "en"),
        (["en", "fr"], "my-course", "", "en"),
        (["en", "fr"], "my-course/fr", "", "fr"),
    ],
)
def test_an_audit_speaks_the_language_of_the_learners_lessons(
    course, monkeypatch, editions, where, option, expected
):
    for language in editions:
        course(f"start --lang {language}")
    monkeypatch.chdir(where)
    with pytest.raises(SystemExit, match={"en": "must end in", "fr": "se terminer par"}[expected]):
        course(f"audit clients.csv --target y --json numbers.txt {option}")


@pytest.mark.parametrize("folder", [NOTEBOOKS, NOTEBOOKS / "fr"])
def test_the_french_originals_are_no_place_to_work(opened, folder):
    with pytest.raises(SystemExit, match="originaux"):
        cli.main(["start", str(folder), "--lang", "fr"])


@pytest.mark.slow
def test_a_class_in_two_languages_has_one_row_for_each_learner(course):
    for name, languages in {"ana": ["en"], "inès": ["fr"], "zoé": ["en", "fr"]}.items():
        for language in languages:
            course(f"start class/{name}/my-course --lang {language}")
    save_a_pass(f"class/inès/my-course/fr/{LESSON}", "02.1")
    save_a_pass(f"class/zoé/my-course/{LESSON}", "02.1")
    save_a_pass(f"class/zoé/my-course/fr/{LESSON}", "02.2")
    assert course("progress class").startswith("Learner")
    assert course("progress class --lang fr --csv classe.csv").startswith("Participant")
    lines = Path("classe.csv").read_text(encoding="utf-8-sig").splitlines()
    rows = csv.DictReader(lines, delimiter=";")
    passed = {row["Participant"]: row["Réussis"] for row in rows}
    assert passed == {"ana": "0", "inès": "1", "zoé": "2"}
    assert "absent : Le dossier" in course("progress class/ana class/absent --lang fr")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--help", "afficher cette aide"),
        ("reset", "ces arguments sont obligatoires"),
        ("start --port x", "valeur de type int incorrecte"),
        ("start --copy-only=1", "ne prend pas de valeur"),
        ("data x", "arguments inconnus"),
    ],
)
def test_argparse_speaks_french_and_is_put_back(course, capsys, line, words):
    with pytest.raises(SystemExit):
        course(f"{line} --lang fr")
    said = "".join(capsys.readouterr())
    assert said.startswith("utilisation")
    assert words in said
    assert language_code() == "en"
    with in_language("fr"):
        assert argparse.ArgumentParser().format_usage().startswith("usage")


def test_a_full_disk_is_reported_in_french(course, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SystemExit, match=r"plus de place.*00_welcome"):
        course("start --lang fr")
    assert language_code() == "en"


def test_an_option_is_accepted_in_either_language():
    with in_language("fr"):
        choices = [item for lesson in LESSONS for item in exercises_of(lesson) if item.options]
        assert any(item.label(word) != word for item in choices for word in item.options)
        for item in choices:
            assert len({item.label(word) for word in item.options}) == len(item.options), item.id
        item = exercise("02.2")
        for word in ("higher", "lower", "the same"):
            verdict = repr(item.check(word))
            assert verdict == repr(item.check(item.label(word)))
            assert ("✔" in verdict) == (word == item.solve())


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_hub_opens_the_lesson_that_it_has_copied(course, monkeypatch, language):
    monkeypatch.setenv("COURSE_LANG", language)
    spawner = runpy.run_path(str(HUB), {"get_config": Config})["c"].Spawner
    course(spawner.cmd[2].partition("&&")[0].removeprefix("course").replace("$HOME", "."))
    first = Path(spawner.notebook_dir.replace("~", "."), spawner.default_url.split("/tree/")[1])
    marks = json.loads(first.read_bytes())["metadata"].get("course", {})
    assert marks.get("language", "en") == language


def test_the_hub_refuses_a_language_that_the_course_lacks(monkeypatch):
    monkeypatch.setenv("COURSE_LANG", "xx")
    with pytest.raises(SystemExit, match="one of en, fr"):
        runpy.run_path(str(HUB), {"get_config": Config})
