"""argparse's own sentences, which Python carries only in English."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from helpers._core.language import template, translated


def _sentences_to_translate() -> list[str]:
    """Those that a user can meet. Nothing calls this: it only brings them into the catalogue."""
    return [
        template("usage: "),
        template("positional arguments"),
        template("options"),
        template("%(heading)s:"),
        template("show this help message and exit"),
        template("%(prog)s: error: %(message)s\n"),
        template("argument %(argument_name)s: %(message)s"),
        template("the following arguments are required: %s"),
        template("unrecognized arguments: %s"),
        template("expected one argument"),
        template("ignored explicit argument %r"),
        template("ambiguous option: %(option)s could match %(matches)s"),
        template("invalid %(type)s value: %(value)r"),
        template("invalid choice: %(value)r (choose from %(choices)s)"),
    ]


@contextmanager
def translated_argparse() -> Iterator[None]:
    """Within this block, argparse takes its sentences from the reader's catalogue."""
    namespace = vars(argparse)
    usual_gettext = namespace["_"]
    namespace["_"] = translated
    try:
        yield
    finally:
        namespace["_"] = usual_gettext
