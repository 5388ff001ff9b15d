"""The server's addresses. A file is named by its id, never by a path."""

import hashlib
import json
import re
import tempfile
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route

from .. import limits
from ..books.period import Period, read_period
from ..books.rules import Rules
from ..errors import ProofsumError
from ..reading.page import Page
from . import review, tasks
from .deciding import ACTIONS
from .editing import outcome
from .editing.changes import read_changes
from .exporting import export
from .overview import Overview
from .payments import payments
from .saving import effects_of, save_screen
from .wording import plainly
from .workspace import Entry, Workspace

_PAGE, _SHARED = Path(__file__).with_name("page"), Path(review.__file__).parent
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_NO_PERIOD = "that is no period. Type it like 2025, 2025-Q2, 2025-03 or 2025-04-06..2026-04-05."
Handler = Callable[[Request, Any], Response]


def application(workspace: Workspace, key: str) -> Starlette:
    handlers = _Handlers(workspace)
    files = [
        *(path for path in _PAGE.iterdir() if path.suffix in _MEDIA_TYPES),
        _SHARED / "base.css",
        _SHARED / "dom.js",
    ]
    routes = [
        Route("/", _static(_PAGE / "index.html")),
        *(Route(f"/{path.name}", _static(path)) for path in files),
        Route("/overview", handlers.overview),
        Route("/payments", handlers.payments),
        Route("/files", handlers.upload, methods=["PUT"]),
        Route("/folder/{action}", _posted(handlers.act), methods=["POST"]),
        Route("/password", _posted(handlers.password), methods=["POST"]),
        Route("/export", _posted(handlers.export), methods=["POST"]),
        Route("/files/{file}/sample", _posted(handlers.sample), methods=["POST"]),
        Route("/files/{file}/pages/{number:int}", handlers.picture),
        Route("/files/{file}/{part:int}/words/{number:int}", handlers.words),
        Route("/files/{file}/{part:int}/screen", _posted(handlers.screen), methods=["POST"]),
        Route("/files/{file}/{part:int}/effects", _posted(handlers.effects), methods=["POST"]),
        Route("/files/{file}/{part:int}/save", _posted(handlers.save), methods=["POST"]),
    ]
    refusals = dict.fromkeys((ProofsumError, ClientDisconnect, OSError), _refusal)
    return Starlette(routes=[Mount(f"/{key}", routes=routes)], exception_handlers=refusals)


class _Handlers:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._pages: dict[tuple[str, int], Page] = {}
        """These are the pages that screens have shown, by their files' ids and their numbers."""

    def overview(self, request: Request) -> Response:
        version = self._workspace.version
        if request.query_params.get("since") == str(version):
            return Response(status_code=204)
        return _json(Overview(self._workspace, _period(request.query_params)).data() | {"version": version})

    def payments(self, request: Request) -> Response:
        return _json(payments(Overview(self._workspace, _period(request.query_params)), self._workspace.folder.rules()))

    async def upload(self, request: Request) -> Response:
        with tempfile.TemporaryDirectory(prefix="proofsum-") as folder:
            with (path := Path(folder, "upload")).open("wb") as file:
                async for piece in request.stream():
                    limits.FILE_SIZE.check(file.tell() + len(piece), "the file holds")
                    file.write(piece)
            await run_in_threadpool(self._workspace.folder.add, request.query_params.get("name", ""), path)
        if "last" in request.query_params:
            await run_in_threadpool(self._workspace.scan)
        return _json({})

    def act(self, request: Request, body: dict[str, Any]) -> Response:
        if not (action := ACTIONS.get(request.path_params["action"])):
            raise HTTPException(404)
        with self._workspace.lock:
            action(self._workspace.folder, _texts(body))
            self._workspace.scan()
            self._workspace.version += 1  # A new rule changes no file's reading, and may change its payments.
        return _json({})

    def password(self, request: Request, body: dict[str, Any]) -> Response:
        self._workspace.unlock(_texts(body).get("password", ""))
        return _json({})

    def export(self, request: Request, body: dict[str, Any]) -> Response:
        keys, format, intuit_id = (_texts(body).get(name, "") for name in ("groups", "format", "intuitId"))
        overview = Overview(self._workspace, _period(body))
        made = export(overview, self._workspace.folder, keys.split("\n"), format, intuit_id)
        plan = {"files": list(made.files), "heldBack": made.held_back, "gaps": made.gaps, "hasRules": made.has_rules}
        digest = hashlib.sha256(json.dumps(plan).encode()).hexdigest()
        # Files are given only for the plan that the user has seen.
        if body.get("download") != digest or not made.files:
            return _json(plan | {"digest": digest})
        name, data = made.download()
        return Response(data, media_type="application/octet-stream", headers={"X-File-Name": quote(name)})

    def sample(self, request: Request, body: dict[str, Any]) -> Response:
        return _json(self._workspace.at_once(tasks.sample, self._entry(request)))

    def picture(self, request: Request) -> Response:
        entry = self._entry(request)
        if not (page := self._pages.get((entry.id, request.path_params["number"]))):
            raise HTTPException(404)
        return Response(self._workspace.at_once(tasks.picture, entry, page), media_type="image/webp")

    def words(self, request: Request) -> Response:
        part, number, workspace = request.path_params["part"], request.path_params["number"], self._workspace
        return _json(workspace.at_once(outcome.words_on, self._entry(request), part, workspace.locale, number))

    def screen(self, request: Request, body: dict[str, Any]) -> Response:
        entry = self._entry(request)
        found = self._workspace.at_once(outcome.work_out, entry, self._asked(request, body))
        self._pages |= {(entry.id, page.number): page for page in found.pages}
        return _json(found.screen)

    def effects(self, request: Request, body: dict[str, Any]) -> Response:
        entry = self._entry(request)
        learned = self._workspace.at_once(outcome.work_out, entry, self._asked(request, body)).learned
        return _json(learned and effects_of(self._workspace, entry, learned))

    def save(self, request: Request, body: dict[str, Any]) -> Response:
        save_screen(self._workspace, self._entry(request), self._asked(request, body), str(body.get("revision")))
        return self.screen(request, {})

    def _asked(self, request: Request, body: Mapping[str, Any]) -> outcome.Request:
        changes, is_last_new = read_changes(body.get("changes", ())), bool(body.get("isLastNew"))
        return outcome.Request(request.path_params["part"], changes, self._workspace.locale, self._rules(), is_last_new)

    def _rules(self) -> Rules | None:
        """Rules that cannot be read stop an export, which says why, and do not stop a document's screen."""
        with suppress(ProofsumError):
            return self._workspace.folder.rules()
        return None

    def _entry(self, request: Request) -> Entry:
        if not (entry := self._workspace.entries.get(request.path_params["file"])):
            raise ProofsumError("that file is no longer in the folder.")
        return entry


def _period(texts: Mapping[str, str]) -> Period | None:
    try:
        return read_period(texts["period"]) if texts.get("period") else None
    except ProofsumError as error:
        raise ProofsumError(_NO_PERIOD) from error


def _static(path: Path) -> Callable[[Request], Response]:
    content = path.read_bytes()
    return lambda request: Response(content, media_type=_MEDIA_TYPES[path.suffix])


def _posted(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    """Return an endpoint that gives the handler the request's JSON, which must be an object."""

    async def endpoint(request: Request) -> Response:
        data = bytearray()
        async for piece in request.stream():
            limits.JSON_SIZE.check(len(data) + len(piece), "the request holds")
            data += piece
        try:
            body = json.loads(data)
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise ProofsumError("the request is not a JSON object.")
        return await run_in_threadpool(handler, request, body)

    return endpoint


def _texts(body: Mapping[str, Any]) -> Mapping[str, str]:
    if not all(isinstance(value, str) and not re.search("[\ud800-\udfff]", value) for value in body.values()):
        raise ProofsumError("the request holds something that is no text.")
    return body


def _json(data: object, status: int = 200) -> Response:
    """A file's name may hold bytes that are no UTF-8, so the JSON is kept to ASCII."""
    return Response(json.dumps(data), status, media_type=JSONResponse.media_type)


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, OSError):
        return _json({"error": f"A file could not be written or read: {error.strerror}. Is the disk full?"}, 400)
    message = str(error)
    is_of_a_limit = "PROOFSUM_MAX" in message  # Only its name can raise it.
    return _json({"error": message if is_of_a_limit else plainly(message) or message}, 400)
