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


@dataclass(frozen=True)
class Trial:
    """What one call returned or raised, and the position of an argument that it changed."""

    result: Any = None
    error: BaseException | None = None
    spoilt: int | None = None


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
    changed = (i for i, before in enumerate(case) if not _unchanged(arguments[i], before))
    # A function that fills one global dict at every call must not rewrite its earlier results.
    kept = result.copy() if type(result) in (dict, list) and len(result) < 100 else result
    return Trial(kept, spoilt=next(changed, None))


def _unchanged(after: Any, before: Any) -> bool:
    if isinstance(before, pd.DataFrame | pd.Series):
        return before.equals(after) or before.astype(object).equals(after.astype(object))
    if isinstance(before, np.ndarray):
        return np.array_equal(after, before)
    if isinstance(before, list | dict):
        return repr(after) == repr(before)  # `==` fails on a list that now holds arrays
    return True
