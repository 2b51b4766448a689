"""Numbers as a reader sees them: short, but never rounded to a 0 or a 1 that they are not."""

import math
import re
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from helpers._core.language import _, local_number

_MOST_DECIMALS = 12  # any further is the noise of floating-point sums
_TYPED_DIGITS = 5  # a threshold with more significant digits was computed
_SHOWN_DIGITS = 3  # of such a threshold
_SMALLEST_IN_FULL, _LARGEST_IN_FULL = 1e-9, 1e15  # any other threshold is written with an exponent
# A decimal or a percentage. The group matches `code`, which is left alone. So is a name such as
# pm2.5, or a version such as 1.6.1.
_PYTHON_NUMBER = re.compile(r"(?P<code>`[^`]*`)|(?<![\w.])\d+(?:\.\d+(?!\.?\d)%?|%)")
_COMMA_IN_A_LIST = re.compile(r"(\d\.\d+), (?=[-+−]?\d)")


def short(value: float, digits: int = 2) -> str:
    """A number with `digits` decimals, or more where those would show a false 0, 1 or -1.

    >>> [short(value) for value in (0.8472, 0.0009, 0.9996, 0, 1)]
    ['0.85', '0.0009', '0.9996', '0.00', '1.00']
    """
    return local_number(f"{float(value):z,.{_decimals(value, digits)}f}")


def percent(share: float, digits: int = 0) -> str:
    """A percentage with `digits` decimals, or more where those would show a false 0% or 100%.

    >>> [percent(share) for share in (0.8472, 0.0009, 0.9996, 0, 1)]
    ['85%', '0.09%', '99.96%', '0%', '100%']
    """
    decimals = _decimals(share, digits + 2) - 2  # a share has two more than its percentage
    return local_number(f"{float(share):z,.{decimals}%}")


class IntervalText(NamedTuple):
    """A value and the ends of its interval, as they are written."""

    value: str
    low: str
    high: str


def interval(value: float, low: float, high: float) -> IntervalText:
    """A value and the ends of its interval, with enough decimals to tell the ends apart.

    >>> interval(0.8472, 0.8261, 0.8702)
    IntervalText(value='0.85', low='0.83', high='0.87')
    >>> interval(0.0071, 0.0062, 0.0083)
    IntervalText(value='0.007', low='0.006', high='0.008')
    """
    digits = _decimals(value, 2)
    if low < high:
        for more_digits in range(digits, _MOST_DECIMALS):
            if round(low, more_digits) != round(high, more_digits):
                digits = more_digits
                break
    return IntervalText(short(value, digits), short(low, digits), short(high, digits))


def column_of(values: ArrayLike) -> list[str]:
    """Values to be compared with each other, with the decimals that suit the largest.

    >>> column_of([0.25, 0.0312, 0.00001]), column_of([0.00042, 0.00007])
    (['0.250', '0.031', '0.00001'], ['0.00042', '0.00007'])
    """
    numbers = np.asarray(values, dtype=float)
    largest = np.nanmax(np.abs(numbers), initial=0)
    if largest >= 100:
        digits = 0
    elif largest >= 1:
        digits = 2
    elif 10**-_MOST_DECIMALS < largest < 0.01:
        digits = 1 - math.floor(math.log10(largest))  # two significant ones
    else:
        digits = 3
    return [short(number, digits) for number in numbers]


def threshold_text(threshold: float) -> str:
    """A threshold: in full if it is short enough to have been typed, or else to three digits.

    >>> [threshold_text(value) for value in (0.3, 0.00003, 0.12345, 1 / 3, 0.99961234, 25_000)]
    ['0.3', '0.00003', '0.12345', '0.333', '0.99961', '25,000']
    """
    value = float(str(threshold)) if isinstance(threshold, np.floating) else float(threshold)
    if not _SMALLEST_IN_FULL <= abs(value) < _LARGEST_IN_FULL:
        return local_number(f"{value:z.{_SHOWN_DIGITS}g}")
    whole_digits = math.floor(math.log10(abs(value))) + 1
    typed = math.isclose(value, round(value, _TYPED_DIGITS - whole_digits), rel_tol=1e-14)
    significant_digits = _TYPED_DIGITS if typed else _SHOWN_DIGITS
    digits = _decimals(value, max(1, significant_digits - whole_digits))
    return local_number(f"{value:z,.{digits}f}".rstrip("0").removesuffix("."))


def value_text(value: object) -> str:
    """A value from a user's table. A number or a boolean is written as the reader writes it.

    >>> value_text(1.5), value_text("1.10")
    ('1.5', '1.10')
    """
    if isinstance(value, float | np.floating):
        return local_number(str(value))
    return {"True": _("True"), "False": _("False")}.get(str(value), str(value))


def has_decimal_comma() -> bool:
    """Whether a comma marks the reader's decimals, and so cannot part numbers or cells."""
    return "," in short(0.5)


def _decimals(value: float, usual: int) -> int:
    """The usual number of decimals, or those that give two digits of the gap to 0 or 1."""
    size = abs(float(value))
    gap = round(min(size, abs(1 - size)), _MOST_DECIMALS)
    if gap == 0 or size > 1 or round(size, usual) not in (0, 1):
        return usual
    written = np.format_float_positional(gap, precision=2, fractional=False)
    return max(usual, len(written.partition(".")[2].rstrip("0")))


def with_local_decimals(text: str) -> str:
    """A text in which Python has written the numbers, with the reader's decimal and percent signs.

    This is for a lesson's claims and figures, whose code is the same in every language.
    """
    if has_decimal_comma():
        text = _COMMA_IN_A_LIST.sub("\\1\u00a0; ", text)
    return _PYTHON_NUMBER.sub(lambda match: match["code"] or local_number(match[0]), text)
