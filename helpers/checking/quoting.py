"""Quote values in a verdict, as a learner would type them."""

import inspect
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

import pandas as pd

from helpers.checking.comparing import is_sequence, unwrapped

_LONGEST = 160  # characters


def quote(answer: Any) -> str:
    """An answer on one short line, however large or strange it is."""
    text = ""
    try:
        for piece in _pieces(answer):
            text += piece
            if len(text) > _LONGEST:
                break
    except Exception:  # an answer can be any object, and fail in any way
        text = f"<{type(answer).__name__}>"
    return _shortened(text)


def quote_error(error: BaseException) -> str:
    """An exception's name and the start of its message."""
    try:
        message = str(error)
    except Exception:
        message = ""
    return _shortened(f"{type(error).__name__}: {message}" if message else type(error).__name__)


def spell_out(arguments: Mapping[str, Any]) -> str:
    """The arguments of one of our own cases, in full."""
    lines = []
    for name, value in arguments.items():
        if isinstance(value, pd.DataFrame):
            lines.append(f"{name} =\n{value.to_string()}")
        else:
            lines.append(f"{name} = {''.join(_pieces(value))}")
    return "\n".join(lines)


def _shortened(text: str) -> str:
    line = " ".join(part.strip() for part in text[:_LONGEST].splitlines())
    return f"{line} ..." if len(text) > _LONGEST else line


def _pieces(value: Any) -> Iterator[str]:
    """The text, a little at a time, so that a huge value need not be read to its end."""
    value = unwrapped(value)
    if isinstance(value, Mapping | pd.DataFrame) or _has_names(value):
        yield from _listed("{}", (_entry(key, item) for key, item in value.items()))
    elif isinstance(value, Set):
        items = sorted(value, key=str) if len(value) < _LONGEST else value
        yield from _listed("{}", map(_pieces, items))
    elif is_sequence(value):
        yield from _listed("()" if isinstance(value, tuple) else "[]", map(_pieces, value))
    elif isinstance(value, float):
        yield f"{value:.6g}"
    elif inspect.isfunction(value):
        yield f"<function {value.__name__}>"
    else:
        yield repr(value)


def _has_names(value: Any) -> bool:
    return isinstance(value, pd.Series) and value.index.inferred_type == "string"


def _entry(key: Any, item: Any) -> Iterator[str]:
    yield from _pieces(key)
    yield ": "
    yield from _pieces(item)


def _listed(brackets: str, items: Iterable[Iterator[str]]) -> Iterator[str]:
    opening, closing = brackets[0], brackets[1]
    yield opening
    for position, pieces in enumerate(items):
        if position > 0:
            yield ", "
        yield from pieces
    yield closing
