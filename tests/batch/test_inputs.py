import base64
import contextlib
import time
from pathlib import Path

import pytest

from proofsum import InputError, ProofsumError
from proofsum.batch import download
from proofsum.batch.inputs import expand


def names(*arguments, **options):
    return [item.name for item in expand(arguments, **options)]


def fetch(url, **options):
    (item,) = expand([url])
    return item.load(**options)


def test_a_folder_gives_its_documents_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b/z.pdf", "b/A.PDF", "a/x/y.Docx", "a/notes.txt", "a/._y.pdf", "a/~$y.xlsx", ".x/y.pdf", "out/y.pdf"):
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).touch()
    Path("in/b/circle").symlink_to(tmp_path / "in")
    assert names("z.txt", "in", leave_out=[Path("in/out")]) == ["z.txt", "in/a/x/y.Docx", "in/b/A.PDF", "in/b/z.pdf"]


def test_a_folder_with_no_documents_is_an_unreadable_input(tmp_path):
    with pytest.raises(InputError, match="holds no file"):
        fetch(str(tmp_path))


def test_standard_input_is_given_once():
    with pytest.raises(ProofsumError, match="only once"):
        expand(["-", "-"])


@pytest.mark.parametrize("url", ["ann:secret@{}", "ann:se@cret@{}", "ann:se/cret@{}", "ann:se#cret@{}", "{}?k=secret"])
def test_a_name_holds_no_credentials(url):
    assert names("https://" + url.format("bank.example/a.pdf")) == ["https://bank.example/a.pdf"]


def test_urls_that_differ_only_in_their_query_have_different_names():
    assert len(set(names("http://bank.example/get?id=1", "http://bank.example/get?id=2"))) == 2


def test_credentials_go_to_the_server_and_not_through_a_redirect(server):
    server.pages["/m%C3%A4rz%201"] = lambda page: page.answer(200, page.headers.get("Authorization", "none").encode())
    server.pages["/moved"] = lambda page: page.answer(302, Location="/m%C3%A4rz%201")
    assert fetch(f"http://ann:a%2Fb@{server.host}/märz 1").data == b"Basic " + base64.b64encode(b"ann:a/b")
    assert fetch(f"http://ann:a%2Fb@{server.host}/moved").data == b"none"


@pytest.mark.parametrize("length", [1_000_001, None])
def test_the_size_limit_holds_whether_or_not_the_size_is_announced(server, length):
    server.pages["/"] = lambda page: page.answer(200, bytes(1_000_001), Content_Length=length)
    with pytest.raises(InputError, match="--max-download"):
        fetch(f"http://{server.host}/", max_download=1)
    assert len(fetch(f"http://{server.host}/", max_download=2).data) == 1_000_001


@pytest.mark.parametrize("code", [301, 302, 303, 307, 308])
def test_the_body_of_a_redirect_is_not_downloaded(server, code):
    megabytes, sent = 100, []

    def redirect(page):
        page.answer(code, Location="/there", Content_Length=None)
        with contextlib.suppress(OSError):
            for _ in range(megabytes):
                sent.append(page.wfile.write(bytes(download.MEGABYTE)))

    server.pages |= {"/moved": redirect, "/there": b"the file"}
    assert fetch(f"http://{server.host}/moved", max_download=1).data == b"the file"
    assert len(sent) < megabytes / 2  # The system's socket buffers take a few megabytes that nobody reads.


def test_a_circle_of_redirects_is_a_clear_error(server):
    server.pages["/"] = lambda page: page.answer(302, Location="/")
    with pytest.raises(InputError, match=r"302 Found\. Check the address"):
        fetch(f"http://{server.host}/")


def trickle(page):
    page.answer(200, Content_Length=1000)
    with contextlib.suppress(OSError):
        for _ in range(1000):
            page.wfile.write(b"x")
            time.sleep(0.02)


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (None, "404 Not Found"),
        (lambda page: page.answer(403), "Sign in"),
        (lambda page: page.answer(200, b"%PDF-", Content_Length=99), "cut off"),
        (lambda page: page.rfile.read(1), "timed out"),
        (trickle, "timed out"),
    ],
)
def test_a_failed_download_names_its_cause(server, monkeypatch, page, message):
    if message == "timed out":
        monkeypatch.setattr(download, "SILENCE_SECONDS", 0.2)
    server.pages["/?key=secret"] = page
    with pytest.raises(InputError, match=message) as caught:
        fetch(f"http://ann:secret@{server.host}/?key=secret")
    assert "secret" not in str(caught.value)
