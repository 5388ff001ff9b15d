import signal
import subprocess
import sys

import pytest


def pytest_configure():
    """A background job ignores Ctrl-C, and so would the commands that the tests interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def private_settings(tmp_path, monkeypatch):
    """No test sees the developer's own templates or passwords."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    monkeypatch.delenv("PROOFSUM_PASSWORD", raising=False)


@pytest.fixture
def cli(tmp_path):
    """Run the real command in a scratch folder."""

    def run(*arguments, **options):
        options = {"cwd": tmp_path, "capture_output": True, "encoding": "utf-8", "input": ""} | options
        done = subprocess.run([sys.executable, "-m", "proofsum", *map(str, arguments)], **options)
        assert "Traceback" not in str(done.stderr)
        return done

    return run
