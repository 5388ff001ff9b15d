"""The server lets in only the user's own page, stays inside its folder, and changes none of the user's files."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlsplit

import pikepdf
import psutil
from PIL import Image

from tests.learning.test_statements import ROWS, month
from tests.paper import SAMPLES, paper

JANUARY, MARCH = (SAMPLES / f"thornfield-current/2025-{month}.pdf" for month in ("01", "03"))


def upload(app, name, data):
    status, _, body = app.request("PUT", f"files?last&name={quote(name, safe='')}", data)
    return status, json.loads(body).get("error", "")


def files_in(folder):
    return sorted(
        path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file() and path.name != "cache"
    )


def test_a_request_needs_the_key_the_host_and_the_origin(start, folder):
    app = start()
    own = f"http://{urlsplit(app.address).netloc}"
    assert urlsplit(app.address).hostname == "127.0.0.1"
    assert app.request("GET", "overview", headers={"Origin": own})[0] == 200
    for path in ("/", "/overview", "/wrong-key/overview"):
        assert app.request("GET", path)[0] == 403
    for header in ({"Host": "books.example"}, {"Origin": "http://books.example"}, {"Origin": "null"}):
        assert app.request("POST", "folder/samples", "{}", header)[0] == 403
    assert files_in(folder) == []


def test_every_page_forbids_scripts_and_requests_from_elsewhere(start, folder):
    shutil.copy(JANUARY, folder)
    app = start()
    for path in ("", "start.js"):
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
    assert (files_in(folder), files_in(tmp_path / "elsewhere")) == (["statement (2).pdf", "statement.pdf"], [])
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
    for payee in (b"Earlier", b"Later"):
        assert upload(app, "rules.csv", b"match,payee\ncorner books," + payee) == (200, "")
    assert b"Later" in b"".join(app.export().values())
    assert b"Earlier" in (folder / "rules.csv.old").read_bytes()
    (folder / "rules.csv").symlink_to((folder / "rules.csv").rename(tmp_path / "private.csv"))
    assert "leads out of the folder" in app.post("export", format="csv")["error"]


def test_an_upload_past_the_limit_leaves_no_file(start, folder, monkeypatch):
    monkeypatch.setenv("PROOFSUM_MAX_FILE_MB", "0.001")
    status, message = upload(start(), "january.pdf", JANUARY.read_bytes())
    assert (status, "PROOFSUM_MAX_FILE_MB" in message, files_in(folder)) == (400, True, [])


def test_a_link_to_a_file_outside_the_folder_is_not_read(start, folder):
    (folder / "january.pdf").symlink_to(JANUARY)
    assert start().overview()["files"] == []


def test_a_request_that_makes_no_sense_gets_a_message(start, folder):
    shutil.copy(JANUARY, folder)
    app = start()
    file = app.overview()["files"][0]["id"]
    requests = [
        ("POST", "export", "[1]"),
        ("POST", "export", '{"format": "docx"}'),
        ("POST", "password", b"\xff"),
        ("POST", f"files/{file}/0/screen", '{"changes": [{"action": "paint"}]}'),
        ("POST", f"files/{file}/0/screen", '{"changes": [{"action": "type", "key": "x"}], "isLastNew": true}'),
        ("POST", f"files/{file}/0/save", '{"changes": []}'),
        ("POST", "files/gone/0/screen", "{}"),
        ("POST", "folder/remove", '{"files": "gone"}'),
        ("GET", "overview?period=spring", None),
    ]
    for request in requests:
        status, _, body = app.request(*request)
        assert (status, bool(json.loads(body)["error"])) == (400, True), request
    assert files_in(folder) == ["2025-01.pdf"]


def test_a_restart_reads_nothing_again_unless_it_has_changed(start, folder):
    for path in (JANUARY, MARCH):
        shutil.copy(path, folder)
    first = start()
    known = first.overview()
    first.stop()
    second = start()
    assert json.loads(second.request("GET", "overview")[2])["accounts"] == known["accounts"]
    assert psutil.Process(second.process.pid).children() == []
    second.stop()
    shutil.copy(SAMPLES / "does-not-add-up/2025-04.pdf", folder / MARCH.name)
    assert [each["name"] for each in start().overview()["attention"]] == [MARCH.name]


def test_a_cache_from_another_user_is_not_loaded(start, folder, tmp_path):
    shutil.copy(JANUARY, folder)
    first = start()
    first.overview()
    first.stop()
    (tmp_path / "settings/proofsum/cache.key").unlink()
    second = start()
    assert len(second.overview()["accounts"]) == 1
    assert psutil.Process(second.process.pid).children() != []


def test_nothing_of_a_locked_file_is_cached(start, folder):
    shutil.copy(SAMPLES / "meridian-card/2025-03.pdf", folder / "card.pdf")
    with pikepdf.open(JANUARY) as pdf:
        pdf.save(folder / "locked.pdf", encryption=pikepdf.Encryption(user="tanner", owner="tanner"))
    app = start()
    app.overview()
    app.post("password", password="tanner")
    assert len(app.overview()["accounts"]) == 2
    app.stop()
    cached = (folder / ".proofsum/cache").read_bytes()
    assert b"Meridian" in cached or b"MERIDIAN" in cached
    assert not re.search(b"(?i)tanner|thornfield|41002207", cached)
    assert [each["state"] for each in start().overview()["attention"]] == ["locked"]


def test_accounts_are_named_joined_and_parted_for_the_commands_too(start, folder, cli):
    (folder / "march.pdf").write_bytes(paper(month(ROWS)))
    april = month(ROWS.replace("/03/", "/04/")).replace("55013377", "55019999")
    (folder / "april.pdf").write_bytes(paper(april))
    app = start("--locale", "en_GB")
    assert len(app.overview()["accounts"]) == 2
    app.post("folder/join-accounts", numbers="55013377\n55019999")
    app.post("folder/name-account", numbers="55019999", name="Rent account")
    assert [each["name"] for each in app.overview()["accounts"]] == ["Rent account"]
    cli("extract", folder, "--templates", folder / "proofsum-templates", "--per", "account", "-o", "out/")
    assert (
        [path.name for path in (folder.parent / "out").glob("*.csv")]
        == list(app.export())
        == ["Rent_account-55013377.csv"]
    )
    app.post("folder/part-account", numbers="55019999")
    assert [each["name"] for each in app.overview()["accounts"]] == ["Quarrybank Mutual Bank", "Rent account"]


def test_photos_are_joined_in_the_order_given(start, folder):
    for name, size in (("a.png", (60, 90)), ("b.png", (90, 60))):
        Image.new("L", size, "white").save(folder / name)
    app = start()
    first, second = (each["id"] for each in json.loads(app.request("GET", "overview")[2])["files"])
    assert app.post("folder/join-photos", files=f"{second}\n{first}") == {}
    with pikepdf.open(folder / "b joined.pdf") as pdf:
        assert [page.mediabox[2] > page.mediabox[3] for page in pdf.pages] == [True, False]
    assert json.loads(app.request("GET", "overview")[2])["leftOut"] == ["a.png", "b.png"]
