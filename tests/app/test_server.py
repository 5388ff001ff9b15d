"""The server lets in only the user's own page, stays inside its folder, and changes none of the user's files."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlsplit

from tests.paper import SAMPLES

JANUARY, MARCH = (SAMPLES / f"thornfield-current/2025-{month}.pdf" for month in ("01", "03"))


def upload(app, name, data):
    status, _, body = app.request("PUT", f"files?last&name={quote(name, safe='')}", data)
    return status, json.loads(body).get("error", "")


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_a_request_needs_the_key_the_host_and_the_origin(start, folder):
    app = start()
    own = f"http://{urlsplit(app.address).netloc}"
    assert urlsplit(app.address).hostname == "127.0.0.1"
    assert app.request("GET", "overview", headers={"Origin": own})[0] == 200
    for path in ("/", "/overview", "/wrong-key/overview"):
        assert app.request("GET", path)[0] == 403
    for header in ({"Host": "books.example"}, {"Origin": "http://books.example"}, {"Origin": "null"}):
        assert app.request("POST", "samples", "{}", header)[0] == 403
    assert files_in(folder) == []


def test_every_page_forbids_scripts_and_requests_from_elsewhere(start, folder):
    shutil.copy(JANUARY, folder)
    app = start()
    (account,) = app.overview()["accounts"]
    for path in ("", account["statements"][0]["link"].partition("#")[0]):
        status, headers, _ = app.request("GET", path)
        policy = headers["Content-Security-Policy"]
        assert (status, headers["Cache-Control"]) == (200, "no-store")
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


def test_an_upload_stays_in_the_folder_and_replaces_nothing(start, folder, tmp_path):
    shutil.copy(JANUARY, folder / "statement.pdf")
    (tmp_path / "elsewhere").mkdir()
    (folder / "link").symlink_to(tmp_path / "elsewhere")
    app = start()
    assert upload(app, "statement.pdf", JANUARY.read_bytes())[0] == 200
    assert upload(app, "../statement.pdf", MARCH.read_bytes())[0] == 200
    assert "leads out of the folder" in upload(app, "link/march.pdf", MARCH.read_bytes())[1]
    assert "is no PDF" in upload(app, "notes.txt", b"Ring the bank.")[1]
    assert files_in(tmp_path) == ["client/statement (2).pdf", "client/statement.pdf"]
    assert (folder / "statement.pdf").read_bytes() == JANUARY.read_bytes()


def test_uploads_of_one_name_at_once_are_all_kept(start, folder):
    app, contents = start(), [b"%PDF-" + bytes([number]) * 500_000 for number in range(6)]
    with ThreadPoolExecutor(len(contents)) as pool:
        assert set(pool.map(lambda data: upload(app, "scan.pdf", data), contents)) == {(200, "")}
    assert sorted(path.read_bytes() for path in folder.glob("*.pdf")) == contents


def test_newer_rules_are_applied_and_rules_from_outside_are_not_read(start, folder, tmp_path):
    shutil.copy(JANUARY, folder)
    (folder / "Thumbs.db").write_bytes(b"pictures")
    app = start()
    overview = app.overview()
    assert overview["passedOver"] == []
    export = json.dumps({"format": "csv", "groups": overview["accounts"][0]["key"], "download": ""})
    for payee in (b"Earlier", b"Later"):
        assert upload(app, "rules.csv", b"match,payee\ncorner books," + payee) == (200, "")
    assert b"Later" in app.request("POST", "export", export)[2]
    assert b"Earlier" in (folder / "rules.csv.old").read_bytes()
    (folder / "rules.csv").symlink_to((folder / "rules.csv").rename(tmp_path / "private.csv"))
    assert b"leads out of the folder" in app.request("POST", "export", export)[2]


def test_an_upload_past_the_limit_leaves_no_file(start, folder, monkeypatch):
    monkeypatch.setenv("PROOFSUM_MAX_FILE_MB", "0.001")
    status, message = upload(start(), "january.pdf", JANUARY.read_bytes())
    assert (status, "PROOFSUM_MAX_FILE_MB" in message, files_in(folder)) == (400, True, [])


def test_a_link_to_a_file_outside_the_folder_is_not_read(start, folder):
    (folder / "january.pdf").symlink_to(JANUARY)
    assert start().overview()["files"] == 0


def test_a_request_that_makes_no_sense_gets_a_message(start, folder):
    shutil.copy(JANUARY, folder)
    app = start()
    file = app.overview()["accounts"][0]["statements"][0]["link"].partition("file=")[2].partition("#")[0]
    requests = [
        ("POST", "export", "[1]"),
        ("POST", "export", '{"format": "docx"}'),
        ("POST", "password", b"\xff"),
        ("PUT", f"files/{file}/corrections", '{"format": 1}'),
        ("GET", "files/gone/lesson", None),
    ]
    for request in requests:
        status, _, body = app.request(*request)
        assert (status, bool(json.loads(body)["error"])) == (400, True), request
    assert files_in(folder) == ["2025-01.pdf"]
