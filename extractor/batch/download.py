"""Fetch a URL. No message quotes it, since it may hold a password or a token."""

import base64
import http.client
import string
import time
from typing import IO, Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from ..errors import InputError
from ..version import __version__

SILENCE_SECONDS = 30.0
"""A download is given up when the server has sent nothing for this long."""
SECONDS_A_MEGABYTE = 20.0
"""Each megabyte received adds this much to the time allowed, so only a very slow download runs out of time."""
MEGABYTE = 1_000_000


class _RedirectHandler(HTTPRedirectHandler):
    """Follows a redirect without reading its body, which urllib would read whole, past any limit on size or time."""

    def redirect_request(self, req: Request, fp: IO[bytes], *args: Any, **kwargs: Any) -> Request | None:
        fp.close()
        return super().redirect_request(req, fp, *args, **kwargs)


def download(url: str, max_megabytes: int) -> bytes:
    """Return the bytes at the URL, or raise InputError."""
    try:
        with build_opener(_RedirectHandler).open(_request(url), timeout=SILENCE_SECONDS) as response:
            return _read_body(response, max_megabytes)
    except HTTPError as error:
        error.close()
        remedy = "Sign in and download the file." if error.code in (401, 403) else "Check the address."
        answer = f"{error.code} {http.client.responses.get(error.code, '')}".strip()
        raise InputError(f"the server answered {answer}. {remedy}") from None
    except OSError as error:
        cause = error.reason if isinstance(error, URLError) else error
        reason = getattr(cause, "strerror", None) or cause
        raise InputError(f"cannot download the file: {reason}. Check the address and the connection.") from None
    except (ValueError, http.client.InvalidURL):
        raise InputError("this is not a valid address. Percent-encode any / ? or # in a password.") from None
    except http.client.HTTPException:
        raise InputError("the server's answer is cut off or damaged. Try again.") from None


def _request(url: str) -> Request:
    """Return a request that carries the URL's user and password as basic authentication."""
    parts = urlsplit(url)
    _ = parts.port  # Raises ValueError before a piece of a password can be looked up as a host.
    bare = parts._replace(
        netloc=parts.netloc.rpartition("@")[2],
        path=quote(parts.path, safe=string.punctuation),
        query=quote(parts.query, safe=string.punctuation),
    )
    request = Request(bare.geturl(), headers={"User-Agent": f"proofsum/{__version__}"})
    if parts.username is not None:
        secret = base64.b64encode(unquote(f"{parts.username}:{parts.password or ''}").encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {secret}")  # A redirect may lead to another host.
    return request


def _read_body(response: http.client.HTTPResponse, max_megabytes: int) -> bytes:
    """Return the response's bytes, unless they are too many or come too slowly."""
    promised = getattr(response, "length", None) or 0
    data, start = bytearray(), time.monotonic()
    while max(promised, len(data)) <= max_megabytes * MEGABYTE:
        if not (chunk := response.read1(MEGABYTE)):
            if len(data) < promised:
                raise http.client.IncompleteRead(b"")
            return bytes(data)
        data += chunk
        if time.monotonic() - start > SILENCE_SECONDS + SECONDS_A_MEGABYTE * len(data) / MEGABYTE:
            raise TimeoutError("timed out")
    raise InputError(f"the download is larger than {max_megabytes} MB. Raise the limit with --max-download.")
