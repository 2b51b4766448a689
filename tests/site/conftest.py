"""The built website, served on loopback."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tools.site.website import SITE


@pytest.fixture(scope="module")
def root():
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    # Served from a sub-folder, as on GitHub Pages.
    handler = functools.partial(Handler, directory=SITE.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


@pytest.fixture
def visit(page, root):
    """Open a page. Any error, failed request or request to another host fails the test."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(root), refuse)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))

    def visit(name):
        page.goto(root + name)
        page.evaluate("settled.then(() => {})")

    yield visit
    assert faults == []
