"""Answer Ctrl+C with one line, whatever the command is doing."""

import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import NoReturn

from helpers._core.language import _

_STANDARD_ERROR = 2  # its file descriptor


def interrupted_line() -> str:
    """What a command says when Ctrl+C ends it."""
    return _("course: interrupted.")


@contextmanager
def answered(*, ignore: bool, pending: bool) -> Iterator[None]:
    """Within this block, Ctrl+C ends the command, unless a shell has told it to `ignore` that.

    `pending` says that it has been pressed already.
    """
    usual_hook = sys.unraisablehook

    def on_unraisable(report: "sys.UnraisableHookArgs") -> None:
        # In a finaliser or a callback from C, Python would print the traceback and carry on.
        if report.exc_type is KeyboardInterrupt:
            _stop_at_once()
        usual_hook(report)

    sys.unraisablehook = on_unraisable
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN if ignore else _on_interrupt)
        if pending and not ignore:
            raise KeyboardInterrupt
        yield
    except KeyboardInterrupt:
        sys.exit(interrupted_line())
    finally:
        sys.unraisablehook = usual_hook


def _on_interrupt(number: int, frame: FrameType | None) -> NoReturn:
    """Raise KeyboardInterrupt as usual, but end the process at once during an import.

    A library that is being imported may print the exception, change it, or swallow it.
    """
    files = (caller.f_code.co_filename for caller, _line in traceback.walk_stack(frame))
    if "<frozen importlib._bootstrap>" in files:
        _stop_at_once()
    raise KeyboardInterrupt


def _stop_at_once() -> NoReturn:
    with suppress(OSError):  # nobody may be reading
        os.write(_STANDARD_ERROR, f"{interrupted_line()}\n".encode())
    os._exit(1)
