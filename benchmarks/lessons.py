"""Each lesson's time and peak memory, kernel start-up included. Needs Linux."""

import os
from collections.abc import Iterator
from pathlib import Path

from nbformat.v4 import new_code_cell

from benchmarks.timing import PRINT_PEAK_MB, print_table
from tools.lessons.running import execute, faults
from tools.lessons.sources import SOURCES, read_source

_CAP = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))"
_REPORT = f"import time; print(time.process_time()); {PRINT_PEAK_MB}"


def _run(source: Path) -> tuple[float, float]:
    """A lesson's CPU seconds and peak megabytes, on one CPU."""
    notebook = read_source(source)
    notebook.cells = [new_code_cell(_CAP), *notebook.cells, new_code_cell(_REPORT)]
    cpus = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cpus)})  # the kernel inherits it
    try:
        execute(notebook)
    finally:
        os.sched_setaffinity(0, cpus)
    if problems := list(faults(notebook)):
        raise AssertionError(problems)
    seconds, peak = map(float, notebook.cells[-1].outputs[0].text.split())
    return seconds, peak


def lessons() -> None:
    """Run each lesson within Binder's limits. One that does not complete stops the benchmark."""

    def rows() -> Iterator[list[str]]:
        for key, source in SOURCES.items():
            seconds, peak = _run(source)
            yield [key, f"{seconds:.0f} s", f"{peak:.0f} MB"]

    print_table("On one CPU, capped at 2 GB", ["Lesson", "CPU time", "Peak memory"], rows())
