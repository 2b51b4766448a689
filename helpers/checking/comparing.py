"""Compare a learner's answer with the expected one by value, whatever type holds it."""

import math
import unicodedata
from collections.abc import Iterable, Mapping, MappingView, Sequence, Set
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

# Two numbers that differ by no more than this are equal, whatever the exercise's tolerance.
_RELATIVE_NOISE = 1e-7
_ABSOLUTE_NOISE = 1e-12
_LARGEST_SET = 100  # far more than any exercise offers


def unwrapped(value: Any) -> Any:
    """An array of any library as a plain NumPy array, and a single item as a Python value."""
    if value is np.ma.masked:
        return None
    if hasattr(type(value), "__array__") and not isinstance(value, pd.Series | pd.DataFrame):
        array = np.asarray(value)
        return array if array.ndim else array.item()
    return value


def is_number(value: Any) -> bool:
    """Whether an unwrapped value is one real number."""
    return isinstance(value, Real | Decimal)


def is_sequence(value: Any) -> bool:
    """Whether an unwrapped value holds items in an order."""
    ordered_types = Sequence | MappingView | np.ndarray | pd.Series
    return isinstance(value, ordered_types) and not isinstance(value, str | bytes)


def same(given: Any, expected: Any, tolerance: float) -> bool:
    """Whether the answer has the expected value. One that cannot be compared does not."""
    try:
        return _same(given, expected, tolerance)
    except Exception:  # an answer can be any object, and fail in any way
        return False


def _same(given: Any, expected: Any, tolerance: float) -> bool:
    given, expected = unwrapped(given), unwrapped(expected)
    if isinstance(expected, str):
        return isinstance(given, str) and _normalised(given) == _normalised(expected)
    if isinstance(expected, set):
        return as_set(given, expected) == expected
    if isinstance(expected, pd.DataFrame):
        return (
            isinstance(given, pd.DataFrame)
            and list(given.columns) == list(expected.columns)
            and _same(given.to_numpy(), expected.to_numpy(), tolerance)
        )
    if isinstance(expected, Mapping):
        return (
            isinstance(given, Mapping | pd.Series)
            and len(given) == len(expected)
            and set(given.keys()) == set(expected)
            and all(_same(given[key], value, tolerance) for key, value in expected.items())
        )
    if is_sequence(expected):
        items = given.to_numpy() if isinstance(given, pd.DataFrame) else given
        return (
            is_sequence(items)
            and len(items) == len(expected)
            and all(
                _same(item, wanted, tolerance) for item, wanted in zip(items, expected, strict=True)
            )
        )
    if math.isnan(expected):
        return given is pd.NA or (is_number(given) and math.isnan(given))
    return is_number(given) and math.isclose(
        given, expected, rel_tol=_RELATIVE_NOISE, abs_tol=tolerance + _ABSOLUTE_NOISE
    )


def _normalised(text: str) -> str:
    """The text in lower case, with no accents, a plain apostrophe and no leading "the"."""
    decomposed = unicodedata.normalize("NFKD", text.strip().casefold().replace("’", "'"))
    letters = [letter for letter in decomposed if not unicodedata.combining(letter)]
    return "".join(letters).removeprefix("the ")


def as_set(given: Any, expected: set[Any]) -> set[Any] | None:
    """The given items as a set, or None unless they are few and of the expected kind.

    That kind is words, which are then normalised, or numbers.
    """
    try:
        given = unwrapped(given)
        if not (isinstance(given, Set) or is_sequence(given)) or len(given) > _LARGEST_SET:
            return None
        items = [unwrapped(item) for item in given]
        if are_words(expected):
            return {_normalised(item) for item in items} if are_words(items) else None
        return set(items) if all(is_number(item) for item in items) else None
    except Exception:  # an answer can be any object, and fail in any way
        return None


def are_words(items: Iterable[Any]) -> bool:
    """Whether every item is text."""
    return all(isinstance(item, str) for item in items)


def is_blank(answer: Any) -> bool:
    """Whether the answer is still the notebook's `...`, or None."""
    return answer is None or answer is ...
