import http.client
import io
import json
import re
import signal
import subprocess
import sys
import time
import zipfile
from urllib.parse import urlsplit

import pytest

from tests.browsers import launched

from .user import PATIENCE


class App:
    """The real server, on a port of its own choice, over a folder."""

    def __init__(self, folder, *options):
        self.folder = folder
        command = [sys.executable, "-m", "proofsum", "app", folder, "--no-browser", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.address = re.search(r"http\S+", self.process.stdout.readline())[0]

    def request(self, method, path, body=None, headers=()):
        """The status, the headers and the body. A path that starts with a slash has no key."""
        address = urlsplit(self.address)
        connection = http.client.HTTPConnection(address.hostname, address.port, timeout=60)
        connection.request(method, path if path.startswith("/") else address.path + path, body, dict(headers))
        response = connection.getresponse()
        answer = response.status, response.headers, response.read()
        connection.close()
        return answer

    def post(self, path, **body):
        """The answer's JSON, which has an "error" if the request was refused."""
        return json.loads(self.request("POST", path, json.dumps(body))[2])

    def export(self, format="csv"):
        """The files of every account and supplier, by their names."""
        overview = self.overview()
        groups = "\n".join(each["key"] for each in (*overview["accounts"], *overview["suppliers"]))
        plan = self.post("export", groups=groups, format=format)
        asked = json.dumps({"groups": groups, "format": format, "download": plan["digest"]})
        data = self.request("POST", "export", asked)[2]
        if len(plan["files"]) < 2:
            return dict.fromkeys(plan["files"], data)
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def overview(self):
        """The first page's data, once every file has been read."""
        deadline = time.monotonic() + 120
        while (data := json.loads(self.request("GET", "overview")[2]))["busy"]:
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return data

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            errors = self.process.communicate(timeout=30)[1].splitlines()
            assert ([line for line in errors if " is kept as " not in line], self.process.returncode) == ([], 0)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "client").mkdir()
    return tmp_path / "client"


@pytest.fixture
def start(folder):
    started = []

    def start_app(*options):
        started.append(App(folder, *options))
        return started[-1]

    yield start_app
    for app in started:
        app.stop()


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with launched(request.param, downloads_path=downloads) as started:
        started.downloads = downloads
        yield started


@pytest.fixture
def visit(browser, start):
    """Start the app and open it. No script may fail, and nothing may be fetched from elsewhere."""
    context, complaints, requests = browser.new_context(viewport={"width": 1280, "height": 720}), [], []
    context.set_default_timeout(PATIENCE)

    def open_app(app=None):
        page = context.new_page()
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        page.app = app or start()
        page.goto(page.app.address)
        return page

    yield open_app
    context.close()
    assert complaints == []
    assert [url for url in requests if not url.startswith(("http://127.0.0.1:", "data:", "blob:"))] == []
