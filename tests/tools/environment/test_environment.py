"""One lock feeds make, conda and Binder; CI and the hub are set up as the docs say."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from traitlets.config import Config

from tools.environment import check_python
from tools.environment.binder import environment
from tools.paths import ROOT

LOCK = (ROOT / "requirements.txt").read_text()
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
MACHINES = [("linux", "x86_64"), ("win32", "AMD64"), ("darwin", "x86_64"), ("darwin", "arm64")]
PYTHONS = [
    f"3.{minor}" for minor in range(30) if f"3.{minor}" in SpecifierSet(PROJECT["requires-python"])
]


def required(lines, system, processor, python):
    """The requirements among these lines that hold on such a machine."""
    facts = {"sys_platform": system, "platform_machine": processor}
    facts |= {"python_version": python, "python_full_version": f"{python}.0"}
    found = [Requirement(line) for line in lines if not line.startswith("#")]
    return [each for each in found if not each.marker or each.marker.evaluate(facts)]


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("machine", MACHINES, ids="-".join)
def test_the_lock_satisfies_the_package_and_names_no_address(machine, python):
    both = LOCK + (ROOT / "tests/requirements.txt").read_text()
    pins = required(both.splitlines(), *machine, python)
    versions = {pin.name: next(iter(pin.specifier)).version for pin in pins}
    assert len(versions) == len(pins), "A library is locked twice."
    needs = PROJECT["dependencies"] + EXTRAS["dev"] + EXTRAS["test"]
    for wanted in required(needs, *machine, python):
        assert wanted.name in versions, f"{wanted.name} is not locked: run `make lock`."
        assert versions[wanted.name] in wanted.specifier
    assert "://" not in both


def test_later_pythons_are_not_held_back_to_the_libraries_of_the_first():
    first, last = (
        {pin.name: pin.specifier for pin in required(LOCK.splitlines(), "linux", "x86_64", python)}
        for python in (PYTHONS[0], PYTHONS[-1])
    )
    assert all(first[name] != last[name] for name in ("numpy", "scipy", "scikit-learn"))


def test_the_lock_and_the_package_name_the_same_build_of_xgboost():
    for lines in (LOCK.splitlines(), PROJECT["dependencies"]):
        assert {Requirement(line).name for line in lines if "xgboost" in line} == {"xgboost"}


@pytest.mark.parametrize("page", ["README.md", "docs/setup.md", "docs/site/install.md"])
def test_the_manual_admits_the_same_pythons_as_the_package(page):
    ranges = re.findall(r"Python (3\.\d+) (?:to|or) (\S*\w)", (ROOT / page).read_text("utf-8"))
    assert set(ranges) == {(PYTHONS[0], PYTHONS[-1])}


@pytest.mark.parametrize("minor", range(8, 20))
@pytest.mark.parametrize("machine", MACHINES, ids="-".join)
def test_make_admits_the_same_pythons_as_the_package_but_on_an_intel_mac(machine, minor):
    admitted = ["3.11", "3.12", "3.13"] if machine == ("darwin", "x86_64") else PYTHONS
    if f"3.{minor}" in admitted:
        check_python.check((3, minor), *machine)
    else:
        with pytest.raises(SystemExit, match=f"3.11 to {admitted[-1]}, and this is 3.{minor}"):
            check_python.check((3, minor), *machine)


def test_colab_satisfies_the_package_but_for_one_library_that_it_lacks():
    lines = (ROOT / ".ci/colab.txt").read_text().replace("xgboost-cpu", "xgboost").splitlines()
    colab = dict(line.split("==") for line in lines if not line.startswith("#"))
    needs = required(PROJECT["dependencies"], "linux", "x86_64", "3.13")
    assert [r for r in needs if r.name in colab and colab[r.name] not in r.specifier] == []
    assert {r.name for r in needs} - set(colab) == {"python-calamine"}


def test_conda_and_binder_follow_the_lock():
    assert (ROOT / "binder/environment.yml").read_text() == environment(), "Run `make lock`."
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    *binder, added = yaml.safe_load(environment())["dependencies"]
    assert conda == binder == ["python=3.11", "pip"]
    assert pip == {"pip": ["-r requirements.txt", "-e ."]}
    assert all(pin.replace("xgboost-cpu", "xgboost") in LOCK.splitlines() for pin in added["pip"])
    assert not [pin for pin in added["pip"] if pin.startswith(("jupyter", "notebook", "ipy"))]


def test_importing_helpers_leaves_the_heavy_libraries_for_later():
    code = "import sys, helpers; print({'shap', 'xgboost', 'numba', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


needs_bash = pytest.mark.skipif(os.name == "nt", reason="CI's scripts run on Linux.")


def stand_in(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@needs_bash
@pytest.mark.parametrize(
    ("system", "has_the_large_build", "build"),
    [("Linux", False, "xgboost-cpu"), ("Linux", True, "xgboost"), ("Darwin", False, "xgboost")],
)
def test_make_never_puts_one_build_of_xgboost_on_the_other(
    tmp_path, system, has_the_large_build, build
):
    for name in ("Makefile", "requirements.txt", "pyproject.toml", "helpers/_core/version.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    show = 0 if has_the_large_build else 1
    stand_in(tmp_path / ".venv/bin/python", f'[ "$3" != show ] || exit {show}; echo "$@" >>asked')
    stand_in(tmp_path / ".venv/bin/pip")
    stand_in(tmp_path / "bin/uname", f"echo {system}")
    env = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "MAKEFLAGS": ""}
    subprocess.run(["make", "setup"], cwd=tmp_path, env=env, check=True, capture_output=True)

    assert (tmp_path / "asked").read_text().splitlines() == [
        "-m pip install --only-binary :all: -r .venv/lock.txt",
        "-m pip install --no-deps -e .",
    ]
    installed = (tmp_path / ".venv/lock.txt").read_text()
    assert set(re.findall(r"^xgboost[\w-]*", installed, re.MULTILINE)) == {build}
    assert ("nvidia" in installed) == (build == "xgboost")


@needs_bash
def test_pip_is_never_given_a_shallow_repository(tmp_path):
    def git(*arguments):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        unsigned = ["-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", *who, *unsigned, *arguments], cwd=tmp_path)

    shutil.copytree(ROOT / ".ci", tmp_path / "whole/.ci")
    git("-C", "whole", "init")
    git("-C", "whole", "add", ".")
    for message in ("first", "second"):
        git("-C", "whole", "commit", "--allow-empty", "-m", message)
    git("clone", "--depth", "1", (tmp_path / "whole").as_uri(), "shallow")
    assert git("-C", "shallow", "rev-parse", "--is-shallow-repository") == b"true\n"

    # This Python describes the repository, and stops the script before anything is installed.
    stand_in(tmp_path / "python", "git rev-parse --is-shallow-repository; git ls-files; exit 1")
    result = subprocess.run(
        [tmp_path / "shallow/.ci/environment", "installed"],
        env=os.environ | {"PYTHON": str(tmp_path / "python")},
        capture_output=True,
        text=True,
    )
    assert result.stdout.split() == ["false", ".ci/colab.txt", ".ci/environment", ".ci/run"]


def test_the_workflows_check_out_the_whole_history():
    workflows = [yaml.safe_load(path.read_text()) for path in ROOT.glob(".github/workflows/*")]
    steps = [step for flow in workflows for job in flow["jobs"].values() for step in job["steps"]]
    checkouts = [step for step in steps if "actions/checkout" in step.get("uses", "")]
    assert {step.get("with", {}).get("fetch-depth") for step in checkouts} == {0}


def run_ci(folder, failing=None):
    """Run .ci/run with stand-ins for its steps, which fail if given the argument `failing`."""
    body = f'for word; do [ "$word" != {failing} ] || {{ echo "$word failed"; exit 3; }}; done'
    programs = [f"bin/{name}" for name in ("make", "chromium", "firefox", "npm")]
    for name in (*programs, ".ci/environment", ".venv/bin/pip"):
        stand_in(folder / name, body)
    shutil.copy(ROOT / ".ci/run", folder / ".ci")
    settings = {"PATH": f"{folder}/bin:{os.environ['PATH']}", "COURSE_DATA": str(folder)}
    env = os.environ | settings
    return subprocess.run([folder / ".ci/run"], env=env, capture_output=True, text=True)


@needs_bash
@pytest.mark.parametrize("real", [True, False])
def test_the_last_line_of_ci_says_whether_it_had_the_real_listings(tmp_path, real):
    if real:
        (tmp_path / "rent.csv").touch()
    result = run_ci(tmp_path)
    assert result.returncode == 0
    assert ("WITHOUT THE REAL LISTINGS" in result.stdout.splitlines()[-1]) != real


@needs_bash
@pytest.mark.parametrize("step", ["setup", "lint", "oldest", "test", "test-site"])
def test_ci_stops_at_a_step_that_fails_even_in_the_background(tmp_path, step):
    result = run_ci(tmp_path, failing=step)
    assert (result.returncode, result.stdout.splitlines()[-1]) == (3, f"{step} failed")


@pytest.mark.slow
@needs_bash
def test_a_learner_on_the_hub_gets_one_thread_and_the_defaults_for_jupyterlab():
    hub = runpy.run_path(str(ROOT / "docs/jupyterhub_config.py"), {"get_config": Config})["c"]
    code = (
        "import joblib; from jupyterlab_server.config import ConfigManager as M;"
        "print(joblib.cpu_count(), M(config_dir_name='labconfig').get('default_setting_overrides'))"
    )
    said = subprocess.check_output([sys.executable, "-c", code], env=hub.Spawner.environment)
    assert said.startswith(b"1 ")
    assert b"Markdown Preview" in said
