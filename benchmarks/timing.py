"""Measure, and print a Markdown table."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

# Code that prints its own process's peak resident memory, on Linux.
PRINT_PEAK_MB = (
    "print(int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) * 1.024e-3)"
)


class Timing(NamedTuple):
    """How long a call took, and what it returned."""

    seconds: float
    result: Any


def timed(work: Callable[..., Any], *arguments: Any, repeats: int = 1, **options: Any) -> Timing:
    """The median wall-clock seconds of a call, and its result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work(*arguments, **options)
        seconds.append(time.perf_counter() - start)
    return Timing(sorted(seconds)[repeats // 2], result)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is measured."""
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
