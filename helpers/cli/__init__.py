"""The `course` command."""

import signal
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. A failure prints its cause, without a traceback."""
    # Ctrl+C waits for the moment that it takes to import the code that answers it.
    presses: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, frame: presses.append(number))
    try:
        from helpers.cli import interrupts, running

        with interrupts.answered(ignore=usual is signal.SIG_IGN, pending=bool(presses)):
            running.run(arguments)
    finally:
        signal.signal(signal.SIGINT, usual)
