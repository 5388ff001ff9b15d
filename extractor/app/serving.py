"""Start the server on the loopback address, and stop its workers when it ends."""

import os
import secrets
import socket
import threading
import webbrowser
import zlib
from contextlib import suppress
from pathlib import Path

import uvicorn

from ..errors import ProofsumError
from ..formats.destination import real_path
from ..pipeline import Options
from .guard import Guard
from .routes import application
from .workspace import Workspace

HOST = "127.0.0.1"
USUAL_PORTS = range(20000, 30000)


def serve(folder: Path, options: Options, locale: str | None, port: int, opens_browser: bool) -> None:
    listener = _listen(port, real_path(folder))
    host, key = f"{HOST}:{listener.getsockname()[1]}", secrets.token_urlsafe(24)
    with listener, Workspace(folder, options, locale) as workspace:
        guarded = Guard(application(workspace, key), host, key)
        config = uvicorn.Config(guarded, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=1)
        address = f"http://{host}/{key}/"
        print(f"proofsum is open at {address}\nKeep this window open while you work. Ctrl-C stops it.", flush=True)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(port: int, folder: Path) -> socket.socket:
    """A folder gets the same port at each start if that is free, so that a tab which stayed open can carry on."""
    usual = USUAL_PORTS[zlib.crc32(os.fsencode(folder)) % len(USUAL_PORTS)]
    with suppress(OSError):
        return socket.create_server((HOST, port or usual))
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise ProofsumError(f"cannot listen on port {port}: {error.strerror}. Choose another with --port.") from error
