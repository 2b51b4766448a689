"""The time that the audit of a fitted pipeline takes."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.invented import as_model
from benchmarks.timing import print_table, timed

_N_PROCESSES = 3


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
    rows = []
    for kind in ("Logistic regression", "LightGBM"):
        command = [sys.executable, "-m", __name__, kind]
        runs = [subprocess.check_output(command).split() for _ in range(_N_PROCESSES)]
        first, later = np.median(np.array(runs, dtype=float), axis=0)
        rows.append([kind, f"{first:.1f} s", f"{later:.1f} s"])
    print_table("The audit of a pipeline", ["Pipeline", "First audit", "Next audit"], rows)


if __name__ == "__main__":
    from helpers import audit

    arguments = fitted(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        for name in ("first.html", "next.html"):
            page = Path(folder, name)
            print(timed(lambda to: audit(target="y", **arguments).save(to), page).seconds)
