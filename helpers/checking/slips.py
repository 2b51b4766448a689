"""Recognise an answer that is wrong in its form: a comma, a rounding, a percentage, a wrapping."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from helpers._core.language import _
from helpers.checking.comparing import are_words, is_number, is_sequence, same, unwrapped

_MOST_NUMBERS = 5000  # more than any right answer holds
_ITEMS_TO_TELL_TEXT = 20
# The numbers of decimals to which a typed answer, or a function's result, may have been rounded.
_TYPED_DECIMALS = range(1, 7)
_RESULT_DECIMALS = range(8)


def slip_in_value(answer: Any, expected: Any, tolerance: float) -> str | None:
    """What is wrong with the form of a typed answer, if that is the trouble."""
    wanted = _numbers(expected)
    if wanted is None:
        return None
    if _has_comma(answer, len(wanted)):
        return _use_a_point()
    if _is_text(answer):
        return _("This exercise does not ask for text: leave out the quotes.")
    given = _numbers(answer)
    if given is None or len(given) != len(wanted):
        return None
    if slip := _wrapped_or_percent(given, wanted, tolerance):
        return slip
    if _is_rounded(given, wanted, _TYPED_DECIMALS) and (given != 0).all():
        return _("That is close, but rounded too much. Give more decimals.")
    return None


def slip_in_results(
    results: Sequence[Any], expected: Sequence[Any], tolerance: float
) -> str | None:
    """What is wrong with the form of a function's results, if all of them show the same slip."""
    wanted = _numbers(expected)
    given = _numbers(results)
    if wanted is None:
        return None
    if all(map(_is_text, results)):
        return _("Your function returns text. Return numbers, and leave the formatting out.")
    if all(map(is_number, expected)) and all(map(_ends_in_decimals, results)):
        return _use_a_point()
    if given is None or len(given) != len(wanted):
        return None
    if slip := _wrapped_or_percent(given, wanted, tolerance):
        return slip
    if _is_rounded(given, wanted, _RESULT_DECIMALS):
        return _("Your results are right, but rounded. Return them without rounding.")
    return None


def _use_a_point() -> str:
    return _(
        "In Python, a comma separates two numbers. Write decimals with a point, as in `2.5`, "
        "and large numbers without commas, as in `2500`."
    )


def _ends_in_decimals(result: Any) -> bool:
    """Whether a function's result may come from a line such as `return x * 0,25`."""
    return isinstance(result, tuple) and len(result) == 2 and type(result[1]) is int


def _wrapped_or_percent(given: np.ndarray, wanted: np.ndarray, tolerance: float) -> str | None:
    if same(given, wanted, tolerance):
        return _(
            "The numbers are right, but not their form. Check the shape and any names asked for."
        )
    shares = given / 100
    # Any small number, divided by 100, would pass for a right answer that is near zero.
    if same(shares, wanted, tolerance) and not same(shares, 0 * wanted, tolerance):
        return _("That is a percentage. Give a share instead, such as 0.25 for 25%.")
    return None


def _leaves(value: Any) -> Iterator[Any]:
    value = unwrapped(value)
    if isinstance(value, Mapping):
        value = value.values()
    if is_sequence(value):
        for item in value:
            yield from _leaves(item)
    else:
        yield value


def _items(value: Any, most: int) -> list[Any]:
    """The first items that a value holds, at any depth."""
    try:
        return list(islice(_leaves(value), most))
    except Exception:  # an answer can be any object, and fail in any way
        return []


def _numbers(value: Any) -> np.ndarray | None:
    """The numbers in a value, if it holds nothing else."""
    items = _items(value, _MOST_NUMBERS)
    if not items or not all(is_number(item) for item in items):
        return None
    try:
        return np.array(items, dtype=float)
    except (OverflowError, ValueError):
        return None


def _is_text(value: Any) -> bool:
    items = _items(value, _ITEMS_TO_TELL_TEXT)
    return bool(items) and are_words(items)


def _has_comma(answer: Any, n_wanted: int) -> bool:
    """Whether commas were typed inside numbers: Python reads `0,754` as `(0, 754)`."""
    if isinstance(answer, str):
        return bool(re.fullmatch(r"\s*-?\d+(,\d+)+\s*%?\s*", answer))
    if not isinstance(answer, tuple | list):
        return False
    # Each such comma adds an item, and has a whole number on both sides.
    n_commas = len(answer) - n_wanted
    if not 0 < n_commas <= n_wanted + 1:
        return False
    whole_numbers = [item for item in answer if type(item) is int]
    return len(whole_numbers) >= min(len(answer), 2 * n_commas)


def _is_rounded(given: np.ndarray, wanted: np.ndarray, decimals: range) -> bool:
    """Whether the given numbers are the wanted ones, rounded to one of these many decimals."""
    for places in decimals:
        half_a_digit = 0.5 * 10.0**-places
        rounded = [round(number, places) for number in given.tolist()]
        if same(given, wanted, half_a_digit) and same(given, rounded, 0):
            return True
    return False
