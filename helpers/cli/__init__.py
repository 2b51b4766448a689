"""The `course` command."""

import signal
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. A failure prints its cause, without a traceback."""
    # Until the code that answers Ctrl+C has been imported, a press is only noted.
    presses: list[int] = []
    usual_handler = signal.signal(signal.SIGINT, lambda number, frame: presses.append(number))
    try:
        from helpers.cli import interrupts, running

        with interrupts.answered(ignore=usual_handler is signal.SIG_IGN, pending=bool(presses)):
            running.run(arguments)
    finally:
        signal.signal(signal.SIGINT, usual_handler)
