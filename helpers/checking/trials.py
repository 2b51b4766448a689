"""Run a learner's function on one case, and see what it did."""

import copy
import io
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.checking.cases import Case

_LARGEST_COPIED = 100  # items. A larger result is wrong anyway, and may be slow to copy


@dataclass(frozen=True)
class Trial:
    """What one call returned or raised, and the position of an argument that it changed."""

    result: Any = None
    error: BaseException | None = None
    changed_argument: int | None = None


def run(function: Callable[..., Any], case: Case, *, quiet: bool = False) -> Trial:
    """Call the function on a copy of the case. With `quiet`, what it prints is dropped."""
    arguments = copy.deepcopy(case)
    try:
        with redirect_stdout(io.StringIO()) if quiet else nullcontext():
            result = function(*arguments)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # the learner's code may fail in any way, sys.exit() included
        return Trial(error=error)
    changed_argument = _first_changed(arguments, case)
    # A function that fills one global dict at every call must not rewrite its earlier results.
    if type(result) in (dict, list) and len(result) < _LARGEST_COPIED:
        result = result.copy()
    return Trial(result, changed_argument=changed_argument)


def _first_changed(arguments: Case, originals: Case) -> int | None:
    """The position of the first argument that differs from its original, if one does."""
    for position, original in enumerate(originals):
        if not _unchanged(arguments[position], original):
            return position
    return None


def _unchanged(after: Any, before: Any) -> bool:
    if isinstance(before, pd.DataFrame | pd.Series):
        return before.equals(after) or before.astype(object).equals(after.astype(object))
    if isinstance(before, np.ndarray):
        return np.array_equal(after, before)
    if isinstance(before, list | dict):
        return repr(after) == repr(before)  # `==` fails on a list that now holds arrays
    return True
