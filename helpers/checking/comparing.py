"""Compare a learner's answer with the expected one by value, whatever type holds it."""

import math
import unicodedata
from collections.abc import Mapping, MappingView, Sequence, Set
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd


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
    holders = Sequence | MappingView | np.ndarray | pd.Series
    return isinstance(value, holders) and not isinstance(value, str | bytes)


def same(given: Any, expected: Any, tolerance: float) -> bool:
    """Whether the answer has the expected value. One that cannot be compared does not."""
    try:
        return _same(given, expected, tolerance)
    except Exception:  # an answer can be any object, and fail in any way
        return False


def _same(given: Any, expected: Any, tolerance: float) -> bool:
    given, expected = unwrapped(given), unwrapped(expected)
    if isinstance(expected, str):
        return isinstance(given, str) and _word(given) == _word(expected)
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
            and all(_same(*pair, tolerance) for pair in zip(items, expected, strict=True))
        )
    if math.isnan(expected):
        return given is pd.NA or (is_number(given) and math.isnan(given))
    return is_number(given) and math.isclose(
        given, expected, rel_tol=1e-7, abs_tol=tolerance + 1e-12
    )


def _word(text: str) -> str:
    """Letter case, accents, the kind of apostrophe and an English article make no difference."""
    letters = unicodedata.normalize("NFKD", text.strip().casefold().replace("’", "'"))
    return "".join(c for c in letters if not unicodedata.combining(c)).removeprefix("the ")


def as_set(given: Any, like: set[Any]) -> set[Any] | None:
    """The given items, if they are few and of the expected kind: words, or numbers."""
    try:
        given = unwrapped(given)
        if not (isinstance(given, Set) or is_sequence(given)) or len(given) > 100:
            return None
        items = [unwrapped(item) for item in given]
        if all(isinstance(item, str) for item in like):
            return set(map(_word, items)) if all(isinstance(i, str) for i in items) else None
        return set(items) if all(map(is_number, items)) else None
    except Exception:  # an answer can be any object, and fail in any way
        return None
