"""Start the server on the loopback address, and stop its workers when it ends."""

import secrets
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from ..errors import ProofsumError
from ..pipeline import Options
from .guard import Guard
from .routes import application
from .workspace import Workspace

HOST = "127.0.0.1"


def serve(folder: Path, options: Options, locale: str | None, port: int, opens_browser: bool) -> None:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise ProofsumError(f"cannot listen on port {port}: {error.strerror}. Choose another with --port.") from error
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
