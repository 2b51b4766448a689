"""Make a verdict, a hint or a solution appear once in a notebook, wherever in a cell it is made.

Jupyter shows only the value of a cell's last line. So a reply waits: if nothing has shown it by the
time it is thrown away, or the cell ends, it is shown then.
"""

import weakref
from typing import Any

from helpers._core.display import Box

# For each reply not shown yet, by its id: the data and the metadata of its output.
_waiting: dict[int, tuple[dict[str, str], dict[str, Any]]] = {}


class Reply(Box):
    """A box that is shown even when it is not the value of the last line."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        from IPython import get_ipython

        super().__init__(*args, **kwargs)
        if shell := get_ipython():
            data = {"text/plain": repr(self), "text/html": self.to_html()}
            _waiting[id(self)] = data, self.metadata
            weakref.finalize(self, _show, id(self))
            shell.events.register("post_execute", _show_all)

    def __str__(self) -> str:
        """Once printed, a verdict needs only an empty output, to carry its metadata."""
        if _waiting.pop(id(self), None) and self.metadata:
            _waiting[id(self)] = {"text/plain": ""}, self.metadata
        return repr(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self).rstrip("\n"))

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, str], dict[str, Any]]:
        _waiting.pop(id(self), None)
        return super()._repr_mimebundle_(**options)


def _show(key: int) -> None:
    if output := _waiting.pop(key, None):
        from IPython.display import publish_display_data

        publish_display_data(*output)


def _show_all() -> None:
    for key in list(_waiting):
        _show(key)
