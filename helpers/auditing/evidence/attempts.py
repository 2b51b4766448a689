"""Steps that may fail. The report then lacks that one part, and the rest of the audit goes on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

_LONGEST_MESSAGE = 300  # characters


@dataclass(frozen=True)
class Failed:
    """Takes the place of the result of a step that raised an error.

    The page gives only the `kind` of error, since its `message` may quote somebody's row.
    """

    kind: str
    message: str


class EarlierStepFailed(Exception):
    """A step needs the result of one that failed."""

    def __init__(self, failure: Failed) -> None:
        super().__init__(failure.kind)
        self.failure = failure


def attempt(
    step: Callable[Arguments, Result], *arguments: Arguments.args, **options: Arguments.kwargs
) -> Result | Failed:
    """Call a function and return its result, or a `Failed` if it raises an error."""
    try:
        return step(*arguments, **options)
    except EarlierStepFailed as error:
        return error.failure
    except Exception as error:  # a user's model and columns may fail in any way
        return Failed(type(error).__name__, str(error).strip()[:_LONGEST_MESSAGE])


def result_or_raise(result: Result | Failed) -> Result:
    """Return the result of an `attempt`, or raise `EarlierStepFailed` if it failed."""
    if isinstance(result, Failed):
        raise EarlierStepFailed(result)
    return result


def failures_among(results: Iterable[object]) -> list[Failed]:
    """Those results of attempts that are failures, in the same order."""
    return [result for result in results if isinstance(result, Failed)]
