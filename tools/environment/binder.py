"""Write binder/environment.yml from the lock. Binder ignores the files outside its folder.

Binder installs it on top of an image that has its own Jupyter, whose parts pin one another. So the
file names only the course's own libraries, and pip keeps whatever else the image has.
To keep the image small, it takes the build of xgboost that has no GPU code.
"""

import re
import tomllib

from tools.paths import ROOT

FROM_THE_IMAGE = {"ipython", "ipywidgets"}
HEAD = """\
# Written by `make lock` from requirements.txt. Jupyter comes with repo2docker's base image.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
"""


def _name(requirement: str) -> str:
    """The library that a line such as "numpy>=2.1" asks for."""
    return re.split(r"[^\w.-]", requirement)[0]


def environment() -> str:
    """The text of Binder's environment file."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = {_name(dependency) for dependency in project["dependencies"]} - FROM_THE_IMAGE
    lines = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = [line.replace("xgboost==", "xgboost-cpu==") for line in lines if _name(line) in wanted]
    return HEAD + "".join(f"      - {pin}\n" for pin in pins)


if __name__ == "__main__":
    (ROOT / "binder" / "environment.yml").write_text(environment(), encoding="utf-8")
