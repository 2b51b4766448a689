"""A step that fails must cost the report its own part, and no more."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Failed:
    """Stands for a result that could not be had.

    The page gives only the `kind` of error, since its `message` may quote somebody's row.
    """

    kind: str
    message: str


class NotMade(Exception):
    """A step needs the result of one that failed."""

    def __init__(self, failure: Failed) -> None:
        super().__init__(failure.kind)
        self.failure = failure


def attempt(step: Callable[..., Result], *arguments: Any) -> Result | Failed:
    """The step's result, or why there is none."""
    try:
        return step(*arguments)
    except NotMade as error:
        return error.failure
    except Exception as error:  # a user's model and columns may fail in any way
        return Failed(type(error).__name__, str(error).strip()[:300])


def got(result: Result | Failed) -> Result:
    """The result of an attempt, for a step that cannot do without it."""
    if isinstance(result, Failed):
        raise NotMade(result)
    return result
