"""The help of each public function opens with a short signature, then its first sentence."""

import inspect
import pydoc
import re

import pytest
from IPython.core.oinspect import Inspector

import helpers
from helpers import plots

FUNCTIONS = {
    name: getattr(module, name)
    for module in (helpers, plots)
    for name in module.__all__
    if callable(getattr(module, name))
}
LONGEST_SIGNATURE = 400  # characters, or five lines of a terminal

pytestmark = pytest.mark.parametrize("name", FUNCTIONS)


def in_one_line(text):
    return " ".join(text.split())


def test_help_shows_only_the_arguments_before_the_first_sentence(name):
    function = FUNCTIONS[name]
    summary = in_one_line(inspect.getdoc(function).partition("\n\n")[0])
    shown = in_one_line(pydoc.plaintext.document(function))
    signature, _summary, _rest = shown.partition(summary)
    assert summary.endswith(".")
    assert re.fullmatch(rf"{name}\([^:]*\) ", signature)
    assert len(signature) <= LONGEST_SIGNATURE


def test_ipython_shows_the_same_signature(name):
    function = FUNCTIONS[name]
    # An inspector's constructor differs between releases of IPython, and this method needs none.
    shown = Inspector._getdef(None, function, name)
    assert re.fullmatch(rf"{name}\([^:]*\)", shown)
