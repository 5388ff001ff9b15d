"""The server's addresses. A file is named by its id, never by a path."""

import json
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route

from .. import limits, review
from ..errors import ProofsumError
from ..reading.page import Page
from ..review.page import policy, with_data
from . import lessons, tasks
from .exporting import Export, export
from .folder import revision_of
from .overview import Overview
from .workspace import Entry, Workspace

_OWN, _SHARED = Path(__file__).parent, Path(review.__file__).parent
Handler = Callable[[Request, Any], Response]


def application(workspace: Workspace, key: str) -> Starlette:
    handlers = _Handlers(workspace)
    routes = [
        Route("/", _static("text/html", _OWN / "index.html")),
        Route("/app.css", _static("text/css", _SHARED / "base.css", _OWN / "app.css")),
        Route("/app.js", _static("text/javascript", _SHARED / "dom.js", *sorted(_OWN.glob("*.js")))),
        Route("/overview", handlers.overview),
        Route("/review", handlers.review),
        Route("/files", handlers.upload, methods=["PUT"]),
        Route("/samples", _posted(handlers.samples), methods=["POST"]),
        Route("/password", _posted(handlers.password), methods=["POST"]),
        Route("/export", _posted(handlers.export), methods=["POST"]),
        Route("/files/{file}/pages/{number:int}", handlers.picture),
        Route("/files/{file}/corrections", handlers.correct, methods=["PUT"]),
        Route("/files/{file}/lesson", handlers.lesson),
        Route("/files/{file}/preview", _posted(handlers.preview), methods=["POST"]),
        Route("/files/{file}/template", _posted(handlers.keep), methods=["POST"]),
    ]
    refusals = dict.fromkeys((ProofsumError, ClientDisconnect, OSError), _refusal)
    return Starlette(routes=[Mount(f"/{key}", routes=routes)], exception_handlers=refusals)


class _Handlers:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._taught: tuple[str, list[Page]] = "", []
        """These are the pages of the file that is being taught, which may have no reading yet."""

    def overview(self, request: Request) -> Response:
        version = self._workspace.version
        if request.query_params.get("since") == str(version):
            return Response(status_code=204)
        return _json(Overview(self._workspace).data() | {"version": version})

    def review(self, request: Request) -> Response:
        entry = self._entry(request.query_params.get("file", ""))
        data = (entry.survey and entry.survey.view) or self._workspace.at_desk(tasks.view, entry)
        return HTMLResponse(with_data(data, served=True), headers={"Content-Security-Policy": policy(served=True)})

    def picture(self, request: Request) -> Response:
        entry = self._entry(request.path_params["file"])
        pages = (
            *(entry.survey.pages if entry.survey else ()),
            *(self._taught[1] if self._taught[0] == entry.id else ()),
        )
        if not (page := next((page for page in pages if page.number == request.path_params["number"]), None)):
            raise HTTPException(404)
        return Response(self._workspace.at_desk(tasks.picture, entry, page), media_type="image/webp")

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

    def samples(self, request: Request, body: Any) -> Response:
        self._workspace.folder.add_samples()
        self._workspace.scan()
        return _json({})

    def password(self, request: Request, body: dict[str, str]) -> Response:
        self._workspace.unlock(body.get("password", ""))
        return _json({})

    async def correct(self, request: Request) -> Response:
        entry, data = self._entry(request.path_params["file"]), await _body(request)
        verdicts = await run_in_threadpool(self._workspace.correct, entry, data, request.query_params.get("seen", ""))
        next_save = {"X-Save-To": tasks.address_for_saving(entry.id, revision_of(data))}
        return Response(verdicts, media_type="application/json", headers=next_save)

    def lesson(self, request: Request) -> Response:
        entry = self._entry(request.path_params["file"])
        pages, data = self._workspace.at_desk(lessons.sheets, entry)
        self._taught = entry.id, pages
        template = next((each.template for each in entry.survey.documents), None) if entry.survey else None
        answers = self._workspace.at_desk(lessons.settled, entry, template)
        return _json({"name": entry.item.name, "pages": data, "answers": answers})

    def preview(self, request: Request, said: dict[str, str]) -> Response:
        entry = self._entry(request.path_params["file"])
        return _json(self._workspace.at_desk(lessons.preview, entry, said, self._workspace.locale))

    def keep(self, request: Request, said: dict[str, str]) -> Response:
        workspace, entry = self._workspace, self._entry(request.path_params["file"])
        workspace.at_desk(lessons.keep, entry, said, workspace.locale, workspace.folder.templates_to_write())
        workspace.scan()
        return _json({})

    def export(self, request: Request, body: dict[str, str]) -> Response:
        keys, format, intuit_id = (body.get(name, "") for name in ("groups", "format", "intuitId"))
        made: Export = export(Overview(self._workspace), self._workspace.folder, keys.split("\n"), format, intuit_id)
        if "download" not in body or not made.files:
            return _json({"files": list(made.files), "heldBack": made.held_back, "hasRules": made.has_rules})
        name, data = made.download()
        return Response(data, media_type="application/octet-stream", headers={"X-File-Name": quote(name)})

    def _entry(self, id: str) -> Entry:
        if not (entry := self._workspace.entries.get(id)):
            raise ProofsumError("that file is no longer in the folder.")
        return entry


def _static(media_type: str, *paths: Path) -> Callable[[Request], Response]:
    content = b"\n".join(path.read_bytes() for path in paths)
    return lambda request: Response(content, media_type=media_type)


def _posted(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    """Return an endpoint that gives the handler the request's JSON, which must be an object of texts."""

    async def endpoint(request: Request) -> Response:
        try:
            body = json.loads(await _body(request))
        except (ValueError, RecursionError):
            body = None
        if not (isinstance(body, dict) and all(isinstance(value, str) for value in body.values())):
            raise ProofsumError("the request is not a JSON object of texts.")
        return await run_in_threadpool(handler, request, body)

    return endpoint


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for piece in request.stream():
        limits.JSON_SIZE.check(len(body) + len(piece), "the request holds")
        body += piece
    return bytes(body)


def _json(data: object, status: int = 200) -> Response:
    """A file's name may hold bytes that are no UTF-8, so the JSON is kept to ASCII."""
    return Response(json.dumps(data), status, media_type=JSONResponse.media_type)


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, OSError):
        return _json({"error": f"a file could not be written or read: {error.strerror}. Is the disk full?"}, 400)
    return _json({"error": str(error)}, 400)
