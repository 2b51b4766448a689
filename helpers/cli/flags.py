"""Turn a record of options into flags, and the flags' text back into values."""

import argparse
import re
from typing import Any

from helpers._core.language import _, flag, translated
from helpers._core.options import About, FlagKind, Option, options_of

_UNCLEAR_COMMA = re.compile(r"-?[1-9]\d{0,2},\d{3}")  # 1,500 is 1500 in English and 1.5 in French


class Once(argparse.Action):
    """Store an option's value, and refuse a second one, which would silently replace it."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        if getattr(namespace, self.dest) is not self.default:
            raise argparse.ArgumentError(self, _("It was given twice, and takes one value."))
        setattr(namespace, self.dest, values)


def _number(text: str) -> float:
    if _UNCLEAR_COMMA.fullmatch(text):
        raise argparse.ArgumentTypeError(
            _("The comma in {text!r} is unclear: write it without one.", text=text)
        )
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise argparse.ArgumentTypeError(
            _("{text!r} is not a number such as 0.3.", text=text)
        ) from None


def _costs(text: str) -> dict[str, float]:
    pairs = [pair.partition("=") for pair in re.split(r"[,;\s]+(?=f[pn])", text.strip().lower())]
    if sorted(name.strip() for name, _sign, _cost in pairs) != ["fn", "fp"]:
        raise argparse.ArgumentTypeError(
            _("{text!r} does not give a false alarm and a miss, as fp=1,fn=4 does.", text=text)
        )
    return {name.strip(): _number(cost.strip(" €$£")) for name, _sign, cost in pairs}


# What `add_argument` needs for each kind of flag.
_SETTINGS: dict[FlagKind, dict[str, Any]] = {
    "text": {},
    "repeatable": {"action": "append"},
    "number": {"type": _number},
    "whole number": {"type": int},
    "costs": {"type": _costs},
    "switch": {"action": "store_true"},
    "on or off": {"action": argparse.BooleanOptionalAction},
}


def _with_a_flag(record: type) -> list[Option]:
    return [option for option in options_of(record) if option.about.kind != "python only"]


def _help(about: About) -> str:
    text = translated(about.text).replace("%", "%%")  # argparse fills in its own placeholders
    if about.kind == "repeatable":
        return " ".join([text, _("You can repeat this option.")])
    return text


def add_flags(group: argparse._ActionsContainer, record: type) -> None:
    """Add a flag for each option of the record that has one."""
    for name, _default, about in _with_a_flag(record):
        settings = dict(_SETTINGS[about.kind])
        if about.placeholder is not None:
            settings["metavar"] = about.placeholder
        if about.choices is not None:
            settings["choices"] = about.choices
        group.add_argument(flag(name), default=None, help=_help(about), **settings)


def given_options(arguments: argparse.Namespace, record: type) -> dict[str, Any]:
    """The options of the record whose flags the user has given."""
    values = {option.name: getattr(arguments, option.name) for option in _with_a_flag(record)}
    return {name: value for name, value in values.items() if value is not None}
