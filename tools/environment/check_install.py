"""Use an installed course as a learner would, from an empty folder.

Usage: PYTHON tools/environment/check_install.py [NN ...]

PYTHON is that of the environment to check. Without numbers, every English lesson is run.
Each other edition is copied, and its first lesson is run.
"""

import json
import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import urllib.request
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from helpers import load_churn
from helpers._core.language import ENGLISH, languages
from helpers.lessons import LESSONS, SELF_TESTS

TOKEN = os.urandom(16).hex()


def check_start() -> None:
    """`course start` serves every lesson, with the course's defaults for JupyterLab."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, headers = f"http://127.0.0.1:{port}/api", {"Authorization": f"token {TOKEN}"}
    ask = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    command = ["course", "start", "--no-browser", "--port", str(port)]
    with Path("server.log").open("w") as log:
        server = subprocess.Popen(command, stderr=log, env=os.environ | {"JUPYTER_TOKEN": TOKEN})
    try:
        for _ in range(240):
            try:
                listed = json.load(
                    ask(urllib.request.Request(f"{address}/contents", None, headers))
                )
                break
            except OSError:
                time.sleep(0.5)
        else:
            sys.exit(f"JupyterLab did not start:\n{Path('server.log').read_text()}")
        viewers = address.replace(
            "/api", "/lab/api/settings/@jupyterlab/docmanager-extension:plugin"
        )
        schema = json.load(ask(urllib.request.Request(viewers, None, headers)))["schema"]
        ask(urllib.request.Request(f"{address}/shutdown", b"", headers))
        server.wait(60)
    finally:
        server.kill()
    assert schema["properties"]["defaultViewers"]["default"]["markdown"] == "Markdown Preview"
    served = {entry["name"] for entry in listed["content"]}
    notebooks = [*(lesson.path for lesson in LESSONS.values()), *SELF_TESTS.values()]
    assert served >= {"guide.md", *(path.name for path in notebooks)}, served


def check_edition(language: str) -> Path:
    """`course start --lang` copies a whole edition beside the English. Return its first lesson."""
    subprocess.run(["course", "start", "--copy-only", "--lang", language], check=True)
    folder = Path("my-course", language)
    for english in Path("my-course").glob("*.*"):
        assert (folder / english.name).read_bytes() != english.read_bytes(), english.name
    return folder / LESSONS["00"].path.name


def check_audit(language: str) -> None:
    """`course audit` writes its page, in this language."""
    X, y = load_churn()
    X.assign(churn=y).to_csv("churn.csv", sep=";", decimal=",", index=False)
    command = ["course", "audit", "churn.csv", "--target", "churn", "--lang", language]
    subprocess.run(command, check=True)
    page = Path("report.html").read_text(encoding="utf-8")
    assert f'<html lang="{language}"' in page
    assert ("held-out rows" in page) == (language == ENGLISH)
    assert "<table" in page.partition('<h2 id="shap">')[2]


def check_lesson(path: Path) -> bool:
    """Whether the learner's copy runs to its end, with no warning and no false claim."""
    notebook = nbformat.read(path, 4)
    quiet = ["--IPKernelApp.log_level=ERROR"]
    NotebookClient(notebook, allow_errors=True, extra_arguments=quiet).execute(cwd=str(path.parent))
    faults = [
        f"In the cell\n{cell.source}\n{output}"
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if output.output_type == "error"
        or output.get("name") == "stderr"
        or output.get("metadata", {}).get("claim") == {"status": "fails"}
    ]
    print(f"{path.as_posix()} {'FAILS' if faults else 'runs'}.", *faults, sep="\n", flush=True)
    return not faults


def main() -> None:
    """Run the checks with this Python's own commands, and none of the user's Jupyter settings."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chdir(folder)
        os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
        os.environ.update(
            COURSE_OFFLINE="1",
            TQDM_DISABLE="1",
            OMP_NUM_THREADS="1",
            JUPYTER_DATA_DIR=f"{folder}/jupyter",
        )
        check_start()
        for language in languages():
            check_audit(language)
        copies = [Path("my-course", LESSONS[key].path.name) for key in sys.argv[1:] or LESSONS]
        copies += [check_edition(language) for language in languages() if language != ENGLISH]
        with ProcessPoolExecutor(2) as pool:
            sound = list(pool.map(check_lesson, copies))
    sys.exit(0 if all(sound) else 1)


if __name__ == "__main__":
    main()
