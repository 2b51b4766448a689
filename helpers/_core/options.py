"""Describe an option once, in a dataclass, for Python's help, the command line and the manual."""

import dataclasses
import inspect
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, get_type_hints

from helpers._core.signatures import Function, short_signature

# How the command line takes an option. One that is "python only" has no flag.
FlagKind = Literal[
    "text", "repeatable", "number", "whole number", "costs", "switch", "on or off", "python only"
]
_DOCSTRING_WIDTH = 92


@dataclasses.dataclass(frozen=True)
class About:
    """What people need to know of an option. It annotates a field: `Annotated[int, About(...)]`."""

    text: str  # whole sentences, marked with `translatable`
    kind: FlagKind = "text"
    placeholder: str | None = None  # stands for the flag's value, as COL does in `--time COL`
    choices: Sequence[str] | None = None


class Option(NamedTuple):
    """One field of a record of options."""

    name: str
    default: Any
    about: About


def options_of(record: type) -> list[Option]:
    """The fields of a dataclass that are annotated with an `About`, in their order."""
    hints = get_type_hints(record, include_extras=True)
    options = []
    for field in dataclasses.fields(record):
        for annotation in getattr(hints[field.name], "__metadata__", ()):
            if isinstance(annotation, About):
                options.append(Option(field.name, field.default, annotation))
    return options


def takes_options(record: type) -> Callable[[Function], Function]:
    """For a function that takes `**options`: name each in its signature and in its docstring.

    The function is not wrapped. Its signature shows no types.
    """

    def describe(function: Function) -> Function:
        parameters = [
            parameter
            for parameter in inspect.signature(function).parameters.values()
            if parameter.kind != parameter.VAR_KEYWORD
        ]
        lines = [inspect.getdoc(function) or "", ""]
        for name, default, about in options_of(record):
            keyword = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            parameters.append(keyword)
            item = f"- `{name}`: {about.text}"
            lines += textwrap.wrap(item, _DOCSTRING_WIDTH, subsequent_indent="  ")
        function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        function.__doc__ = "\n".join(lines)
        return short_signature(function)

    return describe
