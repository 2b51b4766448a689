"""Keep the help of a public function short enough for a learner to read."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def short_signature(function: Function) -> Function:
    """Leave the types out of the signature that `help()` and IPython's `?` show.

    Python spells out each alias there, and NumPy's `ArrayLike` alone fills several lines. The
    function is not wrapped, and keeps its annotations for mypy and for editors.

    >>> @short_signature
    ... def double(number: float = 1) -> float:
    ...     return 2 * number
    >>> inspect.signature(double)
    <Signature (number=1)>
    """
    parameters = inspect.signature(function).parameters.values()
    untyped = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    function.__signature__ = inspect.Signature(untyped)  # type: ignore[attr-defined]
    return function
