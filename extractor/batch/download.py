"""Fetch a URL. No message quotes it, since it may hold a password or a token."""

import base64
import http.client
import string
import time
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import Request, urlopen

from ..errors import InputError
from ..version import __version__

SILENCE_SECONDS = 30.0
"""A server that says nothing for this long is not going to."""
SECONDS_A_MEGABYTE = 20.0
"""The time that each megabyte received adds to the allowance, so that only a trickle runs out of it."""
MEGABYTE = 1_000_000


def download(url: str, max_megabytes: int) -> bytes:
    try:
        with urlopen(_request(url), timeout=SILENCE_SECONDS) as response:
            return _body(response, max_megabytes)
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


def _body(response: http.client.HTTPResponse, max_megabytes: int) -> bytes:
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
