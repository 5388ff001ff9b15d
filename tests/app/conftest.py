import http.client
import json
import re
import signal
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest


class App:
    """The real server, on a port of its own choice, over a folder."""

    def __init__(self, folder):
        self.folder = folder
        command = [sys.executable, "-m", "proofsum", "app", folder, "--no-browser"]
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

    def start_app():
        started.append(App(folder))
        return started[-1]

    yield start_app
    for app in started:
        app.stop()
