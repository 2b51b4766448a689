"""What the first release offered still works. Its files are read from git."""

import ast
import importlib
import inspect
import json
import pickle
import re
import subprocess

import pytest

import helpers
from helpers import cli
from tools.paths import ROOT

RELEASE = "ba003ea"


def git(*arguments):
    done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, encoding="utf-8")
    if done.returncode:
        pytest.skip(f"This copy lacks the history of the repository: {done.stderr}")
    return done.stdout


@pytest.fixture(scope="module")
def released():
    names = git("ls-tree", "-r", "--name-only", RELEASE, "helpers", "notebooks").split()
    return {name: git("show", f"{RELEASE}:{name}") for name in names if "/src/" not in name}


@pytest.fixture(scope="module")
def cells(released):
    notebooks = [json.loads(text) for name, text in released.items() if name.endswith(".ipynb")]
    return [c for notebook in notebooks for c in notebook["cells"] if c["cell_type"] == "code"]


def test_the_imports_of_its_notebooks_run(cells):
    nodes = [node for cell in cells for node in ast.walk(ast.parse("".join(cell["source"])))]
    imports = {ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)}
    ours = [line for line in imports if line.split()[1].startswith("helpers")]
    assert any("lesson_19r" in line for line in ours)
    for line in ours:
        exec(line, {})


def test_its_files_exercises_and_quizzes_are_there(released, cells):
    assert all((ROOT / name).exists() for name in released if name.startswith("notebooks/"))
    calls = {c for cell in cells for c in re.findall(r'(exercise|quiz)\("(.*?)"\)', str(cell))}
    assert len(calls) > 90
    for function, key in calls:
        getattr(helpers, function)(key)


def test_its_functions_keep_their_arguments(released):
    trees = [
        ast.parse(text)
        for name, text in released.items()
        if re.search(r"(?<!command)\.py$", name) and "lesson_" not in name
    ]
    old = {n.name: n.args for t in trees for n in t.body if isinstance(n, ast.FunctionDef)}
    for module, path in ((helpers, "helpers"), (helpers.plots, "helpers/plots")):
        for name in ast.literal_eval(ast.parse(released[f"{path}/__init__.py"]).body[-1].value):
            if callable(offered := getattr(module, name)):
                positional, named = old[name].args, old[name].kwonlyargs
                now = inspect.signature(offered)
                now.bind(*positional, **{argument.arg: None for argument in named})
                assert [a.arg for a in positional] == list(now.parameters)[: len(positional)]


def test_its_flags_are_there(released, capsys):
    for command in ("start", "reset", "progress", "data", "audit"):
        with pytest.raises(SystemExit, match="0"):
            cli.main([command, "--help"])
    documented = released["helpers/cli.py"] + git("show", f"{RELEASE}:docs/audit.md")
    flags = set(re.findall(r'(?:add_argument\("|`| )(--[a-z-]+)', documented))
    assert len(flags) > 15
    assert flags <= set(re.findall(r"--[a-z-]+", capsys.readouterr().out))


def test_its_modules_import_under_their_names(released):
    names = {re.match(r"helpers/([a-z]\w*)(\.py|/__init__\.py)$", name) for name in released}
    for name in filter(None, names):
        assert importlib.import_module(f"helpers.{name[1]}").__file__


def test_a_model_and_an_explanation_pickled_with_it_load(t8):
    model = helpers.fit_xgboost(*t8, min_child_weight=0)
    stored = pickle.dumps((model, helpers.explain(model, t8[0])), protocol=2)
    former = re.sub(rb"chelpers\.(data|explaining)\.", b"chelpers.", stored)
    assert former.count(b"chelpers.named_xgboost") == former.count(b"chelpers.shapley.result") == 1
    loaded, explanation = pickle.loads(former)
    assert (helpers.explain(loaded, t8[0]).values == explanation.values).all()


def test_progress_made_in_its_notebooks_still_counts(released, tmp_path, capsys):
    for name, text in released.items():
        if name.endswith(".ipynb"):
            done = text.replace('"status": "untouched"', '"status": "right"')
            (tmp_path / name.removeprefix("notebooks/")).write_text(done, encoding="utf-8")
    passed = sum(text.count('"status": "untouched"') for text in released.values())
    cli.main(["progress", str(tmp_path)])
    assert passed > 80
    assert f"\n{passed} of " in capsys.readouterr().out
