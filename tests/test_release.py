"""What each release offered, and what its users stored, still works. Its files come from git."""

import ast
import inspect
import io
import json
import os
import pickle
import re
import subprocess
import sys
import zipfile

import joblib
import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import cli
from helpers.data.datasets import TrainTest, TrainValidTest
from tools.paths import ROOT

RELEASES = ["ba003ea", "56a55ed"]
COMMANDS = ["start", "reset", "progress", "data", "audit"]


@pytest.fixture(scope="module", params=RELEASES)
def release(request, tmp_path_factory):
    """A folder with the files of a release."""
    command = ["git", "archive", "--format=zip", request.param]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"This copy lacks the history of the repository: {archive.stderr.decode()}")
    folder = tmp_path_factory.mktemp(request.param)
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder


def run_with(release, script):
    """Run a script with the release's own package and the simulated listings. Return its output."""
    guard = "import helpers, os; assert os.path.samefile(helpers.__path__[0], 'helpers')\n"
    settings = {"PYTHONPATH": str(release), "COURSE_DATA": str(release / "no-listings")}
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", guard + script],
        cwd=release,
        env=os.environ | settings,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


# Its notebooks


@pytest.fixture(scope="module")
def code_cells(release):
    """The source of every code cell, in every language."""
    sources = []
    for path in (release / "notebooks").rglob("*.ipynb"):
        cells = json.loads(path.read_bytes())["cells"]
        sources += ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return sources


def imports_of_helpers(source):
    nodes = ast.walk(ast.parse(source))
    lines = {ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)}
    return {line for line in lines if line.split()[1].startswith("helpers")}


def test_the_imports_of_its_notebooks_and_of_its_hub_settings_run(release, code_cells):
    scripts = [path.read_text(encoding="utf-8") for path in (release / "docs").glob("*.py")]
    lines = {line for source in code_cells + scripts for line in imports_of_helpers(source)}
    assert any("lesson_19r" in line for line in lines)
    for line in lines:
        exec(line, {})


def test_its_notebooks_and_pages_keep_their_names(release):
    paths = [path.relative_to(release) for path in (release / "notebooks").rglob("*.*")]
    copied_by_learners = [path for path in paths if "src" not in path.parts]
    assert len(copied_by_learners) > 20
    assert [path for path in copied_by_learners if not (ROOT / path).exists()] == []


def test_its_exercises_quizzes_and_self_tests_are_there(code_cells):
    calls = set(re.findall(r'(exercise|quiz|self_test)\("(.*?)"\)', "\n".join(code_cells)))
    assert len(calls) > 90
    for function, key in calls:
        getattr(helpers, function)(key)


def test_progress_made_in_its_notebooks_still_counts(release, tmp_path, capsys):
    """Each edition is tried alone, with every exercise marked as right."""
    editions = {path.parent for path in (release / "notebooks").rglob("*.ipynb")}
    assert editions
    for edition in editions:
        folder = tmp_path / edition.name
        folder.mkdir()
        n_passed = 0
        for path in edition.glob("*.ipynb"):
            text = path.read_text(encoding="utf-8")
            n_passed += text.count('"status": "untouched"')
            solved = text.replace('"status": "untouched"', '"status": "right"')
            (folder / path.name).write_text(solved, encoding="utf-8")
        cli.main(["progress", str(folder), "--lang", "en"])
        assert n_passed > 80
        assert f"\n{n_passed} of " in capsys.readouterr().out


# Its functions and commands

PRINT_PARAMETERS = """
import inspect, json, helpers.plots

def parameters(function):
    if not callable(function):
        return None
    return [
        {"name": one.name, "kind": one.kind.name, "required": one.default is one.empty}
        for one in inspect.signature(function).parameters.values()
    ]

print(json.dumps({
    module.__name__: {name: parameters(getattr(module, name)) for name in module.__all__}
    for module in (helpers, helpers.plots)
}))
"""


def assert_takes(function, old_parameters):
    """The function takes the old arguments, by position and by name, and requires no other."""
    signature = inspect.signature(function)
    positional = [old["name"] for old in old_parameters if old["kind"] == "POSITIONAL_OR_KEYWORD"]
    assert list(signature.parameters)[: len(positional)] == positional
    signature.bind(*positional, **by_keyword(old_parameters, "KEYWORD_ONLY", "VAR_KEYWORD"))
    required = [old for old in old_parameters if old["required"]]
    signature.bind(**by_keyword(required, "POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY"))


def by_keyword(parameters, *kinds):
    return {parameter["name"]: None for parameter in parameters if parameter["kind"] in kinds}


def test_its_public_names_are_there_and_keep_their_arguments(release):
    offered = json.loads(run_with(release, PRINT_PARAMETERS))
    assert len(offered["helpers"]) >= 30
    for module in (helpers, helpers.plots):
        for name, old_parameters in offered[module.__name__].items():
            assert name in module.__all__
            if old_parameters is not None:
                assert_takes(getattr(module, name), old_parameters)


PRINT_HELP = f"""
import contextlib, sys, types

# The first release imports this library to download the listings. Its help does not use it.
sys.modules["pooch"] = types.ModuleType("pooch")
import helpers.cli

for command in {COMMANDS}:
    with contextlib.suppress(SystemExit):
        helpers.cli.main([command, "--help"])
"""


def flags_in(text):
    return set(re.findall(r"--[a-z-]+", text))


@pytest.mark.slow
def test_each_of_its_commands_keeps_its_flags(release, opened, capsys):
    old_helps = run_with(release, PRINT_HELP).split("usage: ")[1:]
    assert len(flags_in("".join(old_helps))) > 15
    for command, old_help in zip(COMMANDS, old_helps, strict=True):
        with pytest.raises(SystemExit, match="0"):
            cli.main([command, "--help"])
        assert flags_in(old_help) <= flags_in(capsys.readouterr().out), command


# Its pickles. They are made afresh, since a pickle is tied to the versions of its libraries.

SAVE_WORK = """
import pickle, joblib

churn, rentals = helpers.split_churn(), helpers.split_rentals()
X, y = rentals.X_train.head(500), rentals.y_train.head(500)
work = {"splits": {"churn": churn, "rentals": rentals}}
for name, model, rows in [
    ("xgboost", helpers.fit_xgboost(X, y, n_estimators=5), X.head()),
    ("forest", helpers.fit_forest(X, y, n_estimators=3, max_depth=3), X.head()),
    ("churn", helpers.fit_churn_model(churn.X_train, churn.y_train), churn.X_test.head()),
]:
    work[name] = {
        "model": model,
        "rows": rows,
        "probabilities": model.predict_proba(rows),
        "explanation": helpers.explain(model, rows, target=model.classes_[1]),
    }
with open("work.pickle", "wb") as file:
    pickle.dump(work, file)
joblib.dump(work, "work.joblib")
"""
MODELS = ["xgboost", "forest", "churn"]


@pytest.fixture(scope="module")
def saved_files(release):
    run_with(release, SAVE_WORK)
    return {"pickle": release / "work.pickle", "joblib": release / "work.joblib"}


@pytest.fixture(params=["pickle", "joblib"])
def work(request, saved_files):
    """What the release saved, as today's package loads it."""
    path = saved_files[request.param]
    return pickle.loads(path.read_bytes()) if request.param == "pickle" else joblib.load(path)


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_its_models_give_the_same_probabilities_and_explanations(work, name):
    model, rows = work[name]["model"], work[name]["rows"]
    np.testing.assert_array_equal(model.predict_proba(rows), work[name]["probabilities"])
    today = helpers.explain(model, rows, target=model.classes_[1])
    np.testing.assert_allclose(today.values, work[name]["explanation"].values, atol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("name", MODELS)
def test_its_explanations_can_be_sliced_and_give_reasons(work, name):
    explanation = work[name]["explanation"]
    assert explanation.units == ("probability" if name == "forest" else "log-odds")
    np.testing.assert_array_equal(explanation[1].values, explanation.values[1])
    assert len(helpers.reasons(explanation)) > 0


@pytest.mark.slow
def test_its_splits_load_as_todays(work):
    assert type(work["splits"]["rentals"]) is TrainTest
    assert type(work["splits"]["churn"]) is TrainValidTest
    pd.testing.assert_frame_equal(work["splits"]["churn"].X_valid, helpers.split_churn().X_valid)


@pytest.mark.slow
def test_its_pickles_load_with_no_import_of_helpers(saved_files):
    script = "import pickle, sys; print(*pickle.load(open(sys.argv[1], 'rb')))"
    command = [sys.executable, "-c", script, saved_files["pickle"]]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=600)
    assert done.stdout.split() == ["splits", *MODELS], done.stderr
