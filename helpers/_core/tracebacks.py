"""In a notebook, an error about bad input shows the learner's own lines, and none of ours."""

import sys
import traceback
from types import FrameType, TracebackType
from typing import TypeVar

Error = TypeVar("Error", bound=Exception)


def is_in_helpers(frame: FrameType) -> bool:
    """Whether a frame of the call stack runs code of this package."""
    return frame.f_globals.get("__name__", "").partition(".")[0] == "helpers"


def about_input(error: Error) -> Error:
    """Mark an error as the result of bad input, so that a notebook shows none of our source.

    That source would bury the message, and is English in every edition.
    """
    vars(error)["_render_traceback_"] = _learners_lines  # IPython looks for this name
    return error


def _learners_lines() -> list[str]:
    """The traceback of the last error as IPython prints it, up to the first call of a helper."""
    from IPython.core.interactiveshell import InteractiveShell

    calls = []
    for frame, line in traceback.walk_tb(sys.last_traceback):
        if is_in_helpers(frame):
            break
        calls.append((frame, line))
    shortened = None
    for frame, line in reversed(calls):  # a traceback is linked up from its last call
        shortened = TracebackType(shortened, frame, frame.f_lasti, line)
    error = sys.last_value
    formatter = InteractiveShell.instance().InteractiveTB
    return formatter.structured_traceback(type(error), error, shortened)
