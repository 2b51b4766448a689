"""The audit of a pipeline, by this checkout and by the first release. Needs git's history."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.invented import as_model
from benchmarks.timing import print_table, timed

_RELEASE = "ba003ea"
_ROOT = Path(__file__).resolve().parents[1]


def fitted(kind: str) -> dict[str, Any]:
    """The arguments for 10,000 held-out rows of 12 numbers and 3 categories, all invented."""
    from lightgbm import LGBMClassifier

    rng = np.random.default_rng(0)
    n = 40_000
    table = pd.DataFrame(rng.normal(size=(n, 12))).add_prefix("x")
    signal = table @ (1 / np.arange(1, 13)) + rng.logistic(size=n)
    for name, size in {"plan": 4, "region": 8, "town": 20}.items():
        codes = rng.integers(size, size=n)
        table[name] = np.char.add(name, codes.astype(str))
        signal += rng.normal(0, 0.4, size)[codes]
    table = table.assign(y=(signal > 1).astype(int), p=0)
    return as_model(table, LGBMClassifier(verbose=-1) if kind == "LightGBM" else None)


def pipelines() -> None:
    """From the call to the saved page: the first audit of a process, then the next."""

    def seconds(package: Path | str, kind: str, n_runs: int) -> np.ndarray:
        env = os.environ | {"PYTHONPATH": os.pathsep.join([str(package), str(_ROOT)])}
        command = [sys.executable, "-m", __name__, kind]
        runs = (subprocess.check_output(command, cwd=package, env=env) for _ in range(n_runs))
        return np.median([list(map(float, run.split())) for run in runs], axis=0)

    def rows(release: str) -> Iterator[list[str]]:
        for kind in ("Logistic regression", "LightGBM"):
            times = zip(
                seconds(_ROOT, kind, n_runs=3), seconds(release, kind, n_runs=1), strict=True
            )
            for which, (ours, theirs) in zip(("First", "Next"), times, strict=True):
                yield [kind, which, f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}"]

    with tempfile.TemporaryDirectory() as release:
        files = subprocess.check_output(
            ["git", "archive", _RELEASE, "helpers", "notebooks"], cwd=_ROOT
        )
        subprocess.run(["tar", "-x"], input=files, cwd=release, check=True)
        header = ["Pipeline", "Audit", "Time", "The first release", "Times faster"]
        print_table("The audit of a pipeline", header, rows(release))


if __name__ == "__main__":
    from helpers import audit

    arguments = fitted(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        for name in ("first.html", "next.html"):
            page = Path(folder, name)
            print(timed(lambda to: audit(target="y", **arguments).save(to), page).seconds)
