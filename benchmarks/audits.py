"""`course audit` and `read_table` on invented files of growing size. Needs Linux."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import PRINT_PEAK_MB, print_table, timed
from helpers import load_churn, read_table


def _scores(n: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    p = rng.beta(1, 3, n)
    return pd.DataFrame({"y": (rng.random(n) < p).astype(int), "p": p})


def _customers(n: int) -> pd.DataFrame:
    X, y = load_churn()
    table = X.assign(y=y).sample(n, replace=True, random_state=0)
    cents = np.arange(n) % 9973  # a prime, so that the copies of a customer seldom stay equal
    return table.assign(total_charges=(table["total_charges"] + cents / 100).round(2))


def _wide(n: int) -> pd.DataFrame:
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(n, 1999)).round(4)).add_prefix("x")
    return X.assign(y=X.iloc[:, :5].sum(axis="columns") > 0)


def audits() -> None:
    """Print the time and peak memory of audits, each in a process of its own."""
    cases = [
        (_scores, 100_000),
        (_scores, 1_000_000),
        (_scores, 5_000_000),
        (_customers, 7_000),
        (_customers, 70_000),
        (_customers, 1_000_000),
        (_wide, 5_000),
    ]
    code = f"from helpers.cli import main; main(); {PRINT_PEAK_MB}"

    def rows(path: Path) -> Iterator[list[str]]:
        for make, n in cases:
            table = make(n)
            table.to_csv(path, index=False)
            command = [sys.executable, "-c", code, "audit", path.name, "--target", "y"]
            if make is _scores:
                command += ["--score", "p"]
            seconds, done = timed(
                subprocess.run, command, cwd=path.parent, capture_output=True, check=True
            )
            yield [
                "Scores" if make is _scores else "Table",
                f"{n:,} × {table.shape[1]:,}",
                f"{path.stat().st_size / 1e6:.0f} MB",
                f"{seconds:.0f} s",
                f"{float(done.stdout.split()[-1]):,.0f} MB",
            ]

    header = ["Input", "Rows × columns", "CSV", "Time", "Peak memory"]
    with tempfile.TemporaryDirectory() as folder:
        print_table("Audits", header, rows(Path(folder, "table.csv")))


def _cpu_seconds(read: Callable[..., Any], path: Path, **options: Any) -> float:
    """The least of two runs, over all threads."""
    seconds = []
    for _ in range(2):
        start = time.process_time()
        read(path, **options)
        seconds.append(time.process_time() - start)
    return min(seconds)


def tables() -> None:
    """`read_table` finds the format by itself. pandas is told it, and checks nothing."""

    def files() -> Iterator[tuple[str, str, dict[str, Any]]]:
        """Each file's description, its text, and the options that pandas needs for it."""
        scores = _scores(1_000_000).to_csv(index=False, lineterminator="\n")
        lines = scores.splitlines(keepends=True)
        yield "100,000 scores", "".join(lines[:100_001]), {}
        yield "A million scores", scores, {}
        french = scores.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
        yield "The same, as a French export", french, {"sep": ";", "decimal": ","}
        ids = ["id", *(f"C{i:07}" for i in np.random.default_rng(0).permutation(1_000_000))]
        with_ids = "".join(f"{name},{line}" for name, line in zip(ids, lines, strict=True))
        yield "The same, with ids", with_ids, {}
        dirty = "".join([*lines[:-1], "1, 75 %\n"])
        yield "The same, with one dirty cell", dirty, {"low_memory": False}
        # Writing takes longer than reading, so these files repeat a tenth of their rows.
        names, body = _customers(100_000).to_csv(index=False).split("\n", 1)
        yield "100,000 customers × 20", f"{names}\n{body}", {}
        yield "A million customers × 20", f"{names}\n{body * 10}", {}
        names, body = _wide(500).to_csv(index=False).split("\n", 1)
        yield "5,000 × 2,000 numbers", f"{names}\n{body * 10}", {}

    def rows(path: Path) -> Iterator[list[str]]:
        for name, text, options in files():
            size = path.write_bytes(text.encode())
            ours = _cpu_seconds(read_table, path)
            theirs = _cpu_seconds(pd.read_csv, path, **options)
            times = [f"{ours:.3f} s", f"{theirs:.3f} s", f"{ours / theirs:.1f}"]
            yield [name, f"{size / 1e6:.0f} MB", *times]

    header = ["File", "CSV", "`read_table`", "`read_csv`", "Ratio"]
    with tempfile.TemporaryDirectory() as folder:
        print_table("Reading tables (CPU time)", header, rows(Path(folder, "table.csv")))
