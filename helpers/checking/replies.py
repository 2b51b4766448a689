"""Make a verdict, a hint or a solution appear once in a notebook, wherever in a cell it is made.

Jupyter shows only the value of a cell's last line. So a reply waits: if nothing has shown it by the
time it is thrown away, or the cell ends, it is shown then.
"""

import weakref
from typing import Any, NamedTuple

from helpers._core.display import Box


class _Output(NamedTuple):
    """A cell's output: its text for each MIME type, and its metadata."""

    data: dict[str, str]
    metadata: dict[str, Any]


# The output of each reply that has not been shown yet, by the reply's id.
_waiting: dict[int, _Output] = {}


class Reply(Box):
    """A box that is shown even when it is not the value of the last line."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        from IPython import get_ipython

        super().__init__(*args, **kwargs)
        if shell := get_ipython():
            data = {"text/plain": repr(self), "text/html": self.to_html()}
            _waiting[id(self)] = _Output(data, self.metadata)
            weakref.finalize(self, _show, id(self))
            shell.events.register("post_execute", _show_all)

    def __str__(self) -> str:
        """Once printed, a verdict needs only an empty output, to carry its metadata."""
        was_waiting = _waiting.pop(id(self), None) is not None
        if was_waiting and self.metadata:
            _waiting[id(self)] = _Output({"text/plain": ""}, self.metadata)
        return repr(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self).rstrip("\n"))

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, str], dict[str, Any]]:
        _waiting.pop(id(self), None)
        return super()._repr_mimebundle_(**options)


def _show(reply_id: int) -> None:
    if output := _waiting.pop(reply_id, None):
        from IPython.display import publish_display_data

        publish_display_data(output.data, output.metadata)


def _show_all() -> None:
    for reply_id in list(_waiting):
        _show(reply_id)
