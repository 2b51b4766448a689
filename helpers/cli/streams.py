"""Keep a command at its work when nobody reads what it prints, as after `| head`."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import Any, TextIO

# The reader of a pipe has left (Windows says EINVAL), or the terminal was closed.
_NO_READER = {errno.EPIPE, errno.EINVAL, errno.ECONNRESET, errno.EIO, errno.EBADF}


class ProtectedStream:
    """A text stream whose writes never fail. Once one has, the rest of the text is dropped.

    `failure` is the error if somebody wanted that text, as in a file on a full disk.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            self._drop_the_rest(error)
        return len(text)

    def flush(self) -> None:
        self.write("")

    def _drop_the_rest(self, error: OSError) -> None:
        if error.errno not in _NO_READER:
            self.failure = error
        # Python flushes the stream when it exits, and Jupyter's kernels write to the same place.
        with suppress(OSError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self._stream.fileno())


def protect_streams() -> ProtectedStream:
    """Protect the standard output and error until the process ends, and return the first."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # labels and paths may lie outside its encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.stdout = output = _protected(sys.stdout)
    sys.stderr = _protected(sys.stderr)
    return output


def _protected(stream: Any) -> ProtectedStream:
    if isinstance(stream, ProtectedStream):
        return stream
    if stream is None:  # it was closed from the start, as by `>&-`
        stream = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
    return ProtectedStream(stream)
