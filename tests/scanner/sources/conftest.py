import base64
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from errorkb.scanner.sources import open_source
from tests.scanner.sources.builders import BUNDLED


@pytest.fixture
def read(tmp_path):
    def read(spec, projects=BUNDLED, **options):
        with open_source(
            str(spec), cache=tmp_path / "cache", projects=projects, **options
        ) as found:
            return found

    return read


class Registry(ThreadingHTTPServer):
    """Serves `pages`: for each path a status, (content type, body, *headers), or a list of those.

    A list is served in turn, and its last item stays.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.requests = []
        self.logins = {}

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        login = self.headers.get("Authorization", "").removeprefix("Basic ")
        self.server.logins[self.path] = base64.b64decode(login).decode()
        page = self.server.pages.get(self.path, 404)
        if isinstance(page, list):
            page = page.pop(0) if len(page) > 1 else page[0]
        status, page = (page, ("text/plain", b"")) if isinstance(page, int) else (200, page)
        kind, body, *headers = page
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def start_registry(monkeypatch, tmp_path):
    """Also hides the settings of whoever runs the tests, which could name real registries."""
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "UV_", "NPM_CONFIG_", "XDG_CONFIG")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    servers = []

    def start():
        servers.append(Registry())
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def registry(start_registry):
    return start_registry()
