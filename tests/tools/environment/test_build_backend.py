"""What pip is told to install, beside the libraries that a user already has."""

import site
import sys
import zipfile
from importlib.metadata import PathDistribution

import pytest
from packaging.requirements import Requirement

from helpers._core.version import VERSION
from tools.environment import build_backend
from tools.paths import ROOT


def install(folder, *libraries):
    """Leave in the folder what pip records of each library, given as NAME==VERSION."""
    for library in libraries:
        name, version = library.split("==")
        record = folder / f"{name.replace('-', '_')}-{version}.dist-info"
        record.mkdir(parents=True)
        (record / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """The folder of libraries of an empty virtual environment, from which the course is built."""
    monkeypatch.setattr(site, "getsitepackages", lambda: [str(tmp_path / "venv")])
    monkeypatch.setattr(site, "getusersitepackages", lambda: str(tmp_path / "user"))
    monkeypatch.setattr(site, "PREFIXES", [str(tmp_path)])
    monkeypatch.chdir(ROOT)
    return tmp_path / "venv"


def choices(record):
    """Which of the libraries that depend on the environment this metadata asks for."""
    metadata = PathDistribution(record)
    assert metadata.version == VERSION
    names = {Requirement(line).name for line in metadata.requires if "extra ==" not in line}
    assert "scikit-learn" in names
    return names & {"xgboost", "xgboost-cpu", "jupyterlab"}


def told_to_pip(folder):
    return choices(folder / build_backend.prepare_metadata_for_build_wheel(str(folder)))


def in_wheel(path):
    with zipfile.ZipFile(path) as wheel:
        return choices(zipfile.Path(wheel, f"evaluate_and_explain-{VERSION}.dist-info/"))


@pytest.mark.parametrize(
    ("libraries", "asked"),
    [
        ([], {"xgboost", "jupyterlab"}),
        (["xgboost==3.2.0"], {"xgboost", "jupyterlab"}),
        (["xgboost-cpu==3.2.0"], {"xgboost-cpu", "jupyterlab"}),
        (["xgboost==3.5.0", "xgboost-cpu==3.2.0"], {"xgboost", "jupyterlab"}),
        (["notebook==6.5.7", "jupyter_client==7.4.9"], {"xgboost"}),
        (["scikit-learn==1.11.dev0", "requests==2.0"], {"xgboost", "jupyterlab"}),
    ],
)
def test_pip_is_asked_for_nothing_that_replaces_a_library(environment, tmp_path, libraries, asked):
    install(environment, *libraries)
    assert told_to_pip(tmp_path) == asked


@pytest.mark.parametrize(
    "library",
    [
        "xgboost==2.1.4",
        "xgboost-cpu==3.0.5",
        "scikit-learn==1.5.2",
        "numpy==1.26.4",
        "pandas==2.1.4",
        "scipy==1.11.4",
    ],
)
def test_a_library_of_a_saved_model_is_never_upgraded(environment, tmp_path, library):
    install(environment, library)
    name, version = library.split("==")
    with pytest.raises(SystemExit, match=f"needs {name}>=.*, and this environment has {version}"):
        told_to_pip(tmp_path)


def test_the_users_own_folder_counts_only_where_python_reads_it(environment, tmp_path, monkeypatch):
    install(environment, "numpy==2.1.3")
    install(tmp_path / "user", "numpy==1.26.4")
    assert build_backend.installed_versions() == {"numpy": "2.1.3"}
    monkeypatch.setattr(site, "PREFIXES", [sys.base_prefix])
    assert build_backend.installed_versions() == {"numpy": "1.26.4"}


def test_the_remains_of_an_interrupted_installation_are_passed_over(environment):
    (environment / "xgboost_cpu-3.2.0.dist-info").mkdir(parents=True)
    assert build_backend.installed_versions() == {}


@pytest.mark.slow
def test_a_wheel_is_the_same_wherever_it_is_built_unless_it_is_editable(environment, tmp_path):
    install(environment, "xgboost-cpu==3.2.0")
    assert in_wheel(tmp_path / build_backend.build_wheel(str(tmp_path))) == {"xgboost"}
    editable = tmp_path / build_backend.build_editable(str(tmp_path))
    assert in_wheel(editable) == {"xgboost-cpu", "jupyterlab"}
