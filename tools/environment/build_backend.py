"""Build the package with hatchling, and keep pip from replacing a user's own libraries.

A list of dependencies cannot say "either build of xgboost", or "JupyterLab, if there is no Jupyter
yet". But before pip installs from a folder or a git address, it asks this module what the package
needs. The answer is the list in pyproject.toml, fitted to the environment that pip runs in.

A wheel may be taken anywhere, so it always carries the list as it is written.
"""

import site
import sys
from importlib.metadata import distributions
from pathlib import Path

from hatchling import build
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# A saved model may not load, or may predict otherwise, after one of these is upgraded.
MODEL_LIBRARIES = {"numpy", "pandas", "scikit-learn", "scipy", "xgboost", "xgboost-cpu"}

build_sdist = build.build_sdist
build_wheel = build.build_wheel
get_requires_for_build_editable = build.get_requires_for_build_editable


def installed_versions() -> dict[str, str]:
    """The version of each library in this Python's environment.

    pip hides the environment from `sys.path` during a build, so the folders are named here.
    """
    folders = site.getsitepackages()
    if sys.base_prefix in site.PREFIXES:  # only a closed virtual environment ignores `--user`
        folders.insert(0, site.getusersitepackages())
    versions: dict[str, str] = {}
    for library in distributions(path=folders):
        # An interrupted installation can leave a folder without its metadata.
        if library.read_text("METADATA") or library.read_text("PKG-INFO"):
            versions.setdefault(canonicalize_name(library.name), library.version)
    return versions


def fit_dependencies(dependencies: list[str], installed: dict[str, str]) -> list[str]:
    """The dependencies to ask for beside these libraries. Refuse to upgrade those of a model."""
    needs = [Requirement(line) for line in dependencies]

    # The two builds of xgboost have the same files, so pip would write one over the other.
    if "xgboost-cpu" in installed and "xgboost" not in installed:
        for need in needs:
            if need.name == "xgboost":
                need.name = "xgboost-cpu"

    # The parts of Jupyter pin one another, so adding JupyterLab to some would move them.
    if "jupyter-client" not in installed:
        needs.append(Requirement("jupyterlab"))

    too_old = [
        f"It needs {need.name}{need.specifier}, and this environment has {installed[need.name]}."
        for need in needs
        if need.name in MODEL_LIBRARIES & installed.keys()
        and not need.specifier.contains(installed[need.name], prereleases=True)
    ]
    if too_old:
        advice = (
            "An upgrade could break the models that you have saved. Install the course in a new "
            "environment, or upgrade these libraries yourself first."
        )
        sys.exit("\n".join(["The course was not installed.", *too_old, advice]))
    return [str(need) for need in needs]


def _builder_for_this_environment() -> WheelBuilder:
    builder = WheelBuilder(str(Path.cwd()))
    project = builder.raw_config["project"]
    project["dependencies"] = fit_dependencies(project["dependencies"], installed_versions())
    return builder


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    """Write the metadata from which pip chooses what to install. Return its folder's name."""
    builder = _builder_for_this_environment()
    folder = Path(metadata_directory, f"{builder.artifact_project_id}.dist-info")
    folder.mkdir()
    metadata = builder.config.core_metadata_constructor(builder.metadata)
    (folder / "METADATA").write_text(metadata, encoding="utf-8")
    return folder.name


def build_editable(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    """Build the wheel of `pip install -e`, which serves this environment only. Return its name."""
    [wheel] = _builder_for_this_environment().build(
        directory=wheel_directory, versions=["editable"]
    )
    return Path(wheel).name
