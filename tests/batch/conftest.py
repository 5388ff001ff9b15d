import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def server(monkeypatch):
    """A web server on loopback. `server.pages` maps a path to its bytes, or to a function that answers."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = served.pages.get(self.path)
            if callable(page):
                page(self)
            else:
                self.answer(404 if page is None else 200, page or b"")

        def answer(self, code, body=b"", **headers):
            self.send_response(code)
            for name, value in ({"Content_Length": len(body)} | headers).items():
                if value is not None:
                    self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.pages, served.host = {}, f"127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=(0.01,)).start()
        yield served
        served.shutdown()
