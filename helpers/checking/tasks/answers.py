"""Read the numbers of a task's answer, and tell which of two close results they are."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence, ValuesView
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.checking.comparing import is_number, same, unwrapped

_SINGLE_PRECISION = 1e-6
_FALSE_REFUSAL_RATE = 0.001  # how often luck alone makes us refuse a sound estimate
_MOST_DECIMALS = 5  # a number that has more is taken as not rounded
_RELATIVE_NOISE = 1e-7  # of a rounded number that is stored in single precision


def in_order(answer: Any, names: Sequence[str], expected: Any) -> Any:
    """Named numbers as a list. Any other answer is returned as it is.

    `names` has a regular expression for each place. A number whose name matches just one of them
    goes to that place. Learners choose their own names, so the others go where they fit best.
    """
    named = _named_numbers(answer)
    if not names or len(named) < len(names):
        return answer
    key_at = _placed_by_name(list(named), names)
    other_keys = [key for key in named if key not in key_at.values()]
    free_places = [place for place in range(len(names)) if place not in key_at]
    if free_places and len(other_keys) != len(free_places):  # we do not choose among spare numbers
        return answer
    candidates = []
    for keys in permutations(other_keys, len(free_places)):
        order = key_at | dict(zip(free_places, keys, strict=True))
        candidates.append([named[order[place]] for place in range(len(names))])
    return min(candidates, key=lambda numbers: np.square(_flat(numbers) - _flat(expected)).sum())


def _placed_by_name(keys: Sequence[Any], patterns: Sequence[str]) -> dict[int, Any]:
    """The key for each place, where exactly one key matches that place's pattern and no other."""
    place_of = {}
    for key in keys:
        places = [
            place
            for place, pattern in enumerate(patterns)
            if re.search(pattern, str(key), re.IGNORECASE)
        ]
        if len(places) == 1:
            place_of[key] = places[0]
    n_keys_at = Counter(place_of.values())
    return {place: key for key, place in place_of.items() if n_keys_at[place] == 1}


def _named_numbers(answer: Any) -> dict[Any, Any]:
    """The numbers of a dict, a named tuple, or a Series or table with labels, by their names."""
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
    given = np.nan_to_num(_flat(answer))
    wanted = np.nan_to_num(_flat(result))
    rounding = np.array([min(tolerance, _half_a_last_digit(number)) for number in given])
    noise = _SINGLE_PRECISION * np.maximum(1, np.abs(wanted))
    return np.maximum(0, np.abs(given - wanted) - rounding - noise)


def is_exactly(answer: Any, result: Any, tolerance: float) -> bool:
    """Whether the answer is this result, to the last digit that it gives."""
    return not gaps(answer, result, tolerance).any()


def is_an_estimate(answer: Any, result: Any, tolerance: float, luck: ArrayLike) -> bool:
    """Whether the answer is this result, but for luck: a standard deviation for each number."""
    from scipy.stats import chi2

    errors = gaps(answer, result, tolerance) / np.maximum(luck, np.finfo(float).eps)
    return np.square(errors).sum() <= chi2.isf(_FALSE_REFUSAL_RATE, errors.size)


def _flat(numbers: Any) -> np.ndarray:
    listed = list(numbers) if isinstance(numbers, ValuesView) else numbers
    return np.array(listed, dtype=np.float64).ravel()


def _half_a_last_digit(number: float) -> float:
    """The most that rounding can have moved a number, such as 0.005 for 0.52."""
    for decimals in range(_MOST_DECIMALS + 1):
        if abs(number - round(number, decimals)) <= _RELATIVE_NOISE * abs(number):
            return 0.5 * 10.0**-decimals
    return 0
