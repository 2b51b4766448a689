"""Serve a learner's lessons with JupyterLab, so that a tab always saves to the file it opened.

A tab knows its notebook by a path under the server's root. It outlives its server, and saves that
path to whichever server has the port next. So both editions in a folder share one root, and a
server turns away a tab that was opened under another root.
"""

import hashlib
import os
import sysconfig
from http import HTTPStatus
from pathlib import Path
from typing import Any

from jupyter_server import serverapp
from jupyter_server.auth import PasswordIdentityProvider
from jupyterlab.labapp import LabApp
from tornado.web import HTTPError, RequestHandler
from traitlets import default

from helpers._core.language import _
from helpers._core.paths import JUPYTER_CONFIG
from helpers.cli.editions import named_edition
from helpers.lessons import LESSONS

# When a port is taken, Jupyter tries the next four, then others up to about 100 away.
_NEXT_PORTS = 4
_ROOM_FOR_RETRIES = 200
_PREFIX_LENGTH = 8


class _OneRootOnly(PasswordIdentityProvider):
    """Jupyter's own log-in, whose random token gets a prefix that stands for the root."""

    @property
    def _prefix(self) -> str:
        root = self.parent.root_dir  # type: ignore[union-attr]
        return hashlib.sha256(os.fsencode(root)).hexdigest()[:_PREFIX_LENGTH]

    @default("token")
    def _token_default(self) -> str:
        token = super()._token_default()
        return self._prefix + token if self.token_generated else token

    def get_user(self, handler: RequestHandler) -> Any:
        """Refuse a tab that was opened under another root, though its cookie would let it in."""
        if self._is_from_another_root(handler):
            cause = _(
                "This tab was opened from another folder, and cannot save here. Start the course "
                "in that folder again, or copy your cells into a new tab."
            )
            raise HTTPError(HTTPStatus.FORBIDDEN.value, cause)
        return super().get_user(handler)

    def _is_from_another_root(self, handler: RequestHandler) -> bool:
        """A tab sends the token of the server that opened it, whose prefix stands for its root."""
        header = self.auth_header_pat.match(handler.request.headers.get("Authorization", ""))
        if header is None or not self.token.startswith(self._prefix):  # the user chose the token
            return False
        _scheme, token = header.groups()
        return not token.startswith(self._prefix)


class ServerApp(serverapp.ServerApp):  # its flags work under this name only
    """Jupyter's server, which takes over Ctrl+C once it serves. Until then, that ends it."""

    def init_signal(self) -> None:
        pass

    def start_ioloop(self) -> None:
        super().init_signal()
        super().start_ioloop()


def serve(folder: Path, port: int, *, last_port: int, browser: bool) -> None:
    """Open the welcome lesson of this folder, and serve until the learner stops JupyterLab."""
    root = folder.parent if named_edition(folder) else folder
    welcome = (folder / LESSONS["00"].path.name).relative_to(root).as_posix()
    arguments = [
        "--ip=127.0.0.1",
        f"--port={port}",
        f"--ServerApp.root_dir={root}",
        f"--LabApp.default_url=/lab/tree/{welcome}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--allow-root",  # in a container, root is often the only user
    ]
    if not browser:
        arguments.append("--no-browser")
    # These are only defaults, which the user's configuration overrides.
    defaults: dict[str, Any] = {"identity_provider_class": _OneRootOnly}
    if os.name != "nt":
        # Away from a terminal, as under nohup, Jupyter would open login shells, which reset PATH.
        defaults["terminado_settings"] = {"shell_command": [os.environ.get("SHELL") or "/bin/sh"]}
    if port > last_port - _ROOM_FOR_RETRIES:
        defaults["port_retries"] = min(_NEXT_PORTS, last_port - port)
    _prepare_kernels(folder)
    LabApp.serverapp_class = ServerApp
    LabApp.initialize_server(arguments, **defaults).start()


def _prepare_kernels(folder: Path) -> None:
    """Kernels and terminals start among the lessons, and must find this environment and data."""
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", "")
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    if os.environ.get("COURSE_DATA"):
        os.environ["COURSE_DATA"] = str(Path(os.environ["COURSE_DATA"]).expanduser().resolve())
    if os.environ.get("JUPYTER_CONFIG_PATH"):
        os.environ["JUPYTER_CONFIG_PATH"] += os.pathsep + str(JUPYTER_CONFIG)
    else:
        os.environ["JUPYTER_CONFIG_PATH"] = str(JUPYTER_CONFIG)
    os.chdir(folder)
