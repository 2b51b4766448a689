"""Read the numbers of a task's answer, and tell which of two close results they are."""

import re
from collections.abc import Mapping, Sequence, ValuesView
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.checking.comparing import is_number, same, unwrapped

_SINGLE_PRECISION = 1e-6
_SELDOM = 0.001  # how often luck alone takes a sound estimate past what we call a fit


def in_order(answer: Any, names: Sequence[str], expected: Any) -> Any:
    """Named numbers as a list. Any other answer is returned as it is.

    `names` has a regular expression for each place. A number whose name matches just one of them
    goes to that place. Learners choose their own names, so the others go where they fit best.
    """
    named = _named_numbers(answer)
    if not names or len(named) < len(names):
        return answer
    places = {
        key: [place for place, name in enumerate(names) if re.search(name, str(key), re.I)]
        for key in named
    }
    placed = {
        found[0]: key
        for key, found in places.items()
        if len(found) == 1 and list(places.values()).count(found) == 1
    }
    others = [key for key in named if key not in placed.values()]
    free = [place for place in range(len(names)) if place not in placed]
    if free and len(others) != len(free):  # we do not choose among spare numbers
        return answer
    orders = (
        placed | dict(zip(free, keys, strict=True)) for keys in permutations(others, len(free))
    )
    lists = ([named[order[place]] for place in range(len(names))] for order in orders)
    return min(lists, key=lambda numbers: np.square(_flat(numbers) - _flat(expected)).sum())


def _named_numbers(answer: Any) -> dict[Any, Any]:
    if isinstance(answer, pd.DataFrame):
        answer = answer.squeeze()
    if isinstance(answer, pd.Series) and not isinstance(answer.index, pd.RangeIndex):
        answer = answer.to_dict()
    if hasattr(answer, "_asdict"):
        answer = answer._asdict()
    if not isinstance(answer, Mapping):
        return {}
    return {key: value for key, value in answer.items() if is_number(unwrapped(value))}


def gaps(answer: Any, result: Any, tolerance: float) -> np.ndarray:
    """How far each number is from a result's, beyond what its own rounding explains.

    So 0.52 has no gap from 0.5238, and 0.5200017 has one. An answer of another shape is
    infinitely far.
    """
    if result is None or not same(answer, result, np.inf):
        return np.array([np.inf])
    given, wanted = np.nan_to_num(_flat(answer)), np.nan_to_num(_flat(result))
    rounding = np.array([min(tolerance, _half_a_last_digit(number)) for number in given])
    noise = _SINGLE_PRECISION * np.maximum(1, np.abs(wanted))
    return np.maximum(0, np.abs(given - wanted) - rounding - noise)


def is_exactly(answer: Any, result: Any, tolerance: float) -> bool:
    """Whether the answer is this result, to the last digit that it gives."""
    return not gaps(answer, result, tolerance).any()


def is_an_estimate(answer: Any, result: Any, tolerance: float, luck: ArrayLike) -> bool:
    """The same, for numbers that luck moves by these standard deviations."""
    from scipy.stats import chi2

    errors = gaps(answer, result, tolerance) / np.maximum(luck, np.finfo(float).eps)
    return np.square(errors).sum() <= chi2.isf(_SELDOM, errors.size)


def _flat(numbers: Any) -> np.ndarray:
    listed = list(numbers) if isinstance(numbers, ValuesView) else numbers
    return np.array(listed, dtype=np.float64).ravel()


def _half_a_last_digit(number: float) -> float:
    for decimals in range(6):
        if abs(number - round(number, decimals)) <= 1e-7 * abs(number):
            return 0.5 * 10.0**-decimals
    return 0
