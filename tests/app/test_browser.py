"""Each part of the app, in Chromium and in Firefox, against the real server."""

import csv
import io
import re
import shutil
import zipfile

import pikepdf
import pytest
from playwright.sync_api import expect

from samples.drawing.scan import Scanner
from tests.browsers import launched
from tests.learning.test_statements import EARLY, month
from tests.paper import SAMPLES, expected_rows, paper

THORNFIELD = SAMPLES / "thornfield-current"
PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)


def savings(number, opening, closing, rows):
    """Its balances have no label that is known, and it lists a payment that is not yet in them."""
    lines = (f"2025-{number}-{day}     {text:<27}{amount:>8}" for day, text, amount in rows)
    head = f"Wexcombe Savings Union\n\nStatement 2025-{number}-01 to 2025-{number}-30        Account 55501234\n"
    return paper("\n".join([head, f"Zork   {opening}\nBlip   {closing}\n", *lines]))


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with launched(request.param, downloads_path=downloads) as started:
        started.downloads = downloads
        yield started


def download(page, button):
    """Debian's Firefox does not tell Playwright of a download, so the folder is watched."""
    folder = page.context.browser.downloads
    before = set(folder.iterdir())
    page.click(button)
    for _ in range(PATIENCE // 100):
        page.wait_for_timeout(100)
        new = set(folder.iterdir()) - before
        if (
            new
            and not any(path.suffix in (".part", ".crdownload") for path in new)
            and (data := new.pop().read_bytes())
        ):
            return data
    pytest.fail("Nothing was downloaded.")


@pytest.fixture
def visit(browser, start):
    """Start the app and open it. No script may fail, and nothing may be fetched from elsewhere."""
    page, complaints, requests, addresses = browser.new_page(viewport={"width": 1280, "height": 720}), [], [], []
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on("request", lambda request: requests.append(request.url))

    def open_app():
        page.app = start()
        addresses.append(page.app.address)
        page.goto(page.app.address)
        return page

    yield open_app
    page.context.close()
    assert complaints == []
    assert [url for url in requests if not url.startswith((*addresses, "data:", "blob:"))] == []


def exported(page, format):
    page.click("#open-export")
    page.select_option("#format", format)
    expect(page.locator("#plan")).to_contain_text(f".{format}")
    return download(page, "#download")


def amounts(data):
    return [(row["date"], row["amount"]) for row in csv.DictReader(io.StringIO(data.decode()))]


def test_an_empty_folder_offers_the_samples(visit):
    page = visit()
    page.click("#samples")
    expect(page.locator(".account")).to_have_count(2)
    expect(page.locator(".supplier .invoice")).to_have_count(2)
    expect(page.locator(".attention")).to_contain_text("current-may.pdf")


def test_a_zip_a_locked_file_and_a_poor_scan_are_brought_in_and_exported(visit, tmp_path):
    january, february, march = sorted(THORNFIELD.glob("2025-0[123].pdf"))
    with zipfile.ZipFile(tmp_path / "winter.zip", "w") as archive:
        archive.write(january, "january.pdf")
    with pikepdf.open(march) as pdf:
        pdf.save(tmp_path / "march.pdf", encryption=pikepdf.Encryption(user="tanner", owner="tanner"))
    (tmp_path / "scan.pdf").write_bytes(Scanner(dpi=150, tilt=2.5, grain=12).scan(february.read_bytes()))
    page = visit()
    page.set_input_files("#file-input", [tmp_path / "winter.zip", tmp_path / "march.pdf"])
    page.get_by_label("Password").press_sequentially("tanner")
    page.keyboard.press("Enter")
    expect(page.locator(".account .gaps")).to_contain_text("Missing: 1 Feb 2025 to 28 Feb 2025")
    page.set_input_files("#file-input", tmp_path / "scan.pdf")
    expect(page.locator(".account .bar.holds")).to_have_count(3)
    expect(page.locator(".account .gaps")).to_have_count(0)
    printed = [(row["date"], row["amount"]) for path in (january, february, march) for row in expected_rows(path)]
    assert amounts(exported(page, "csv")) == printed


def test_a_question_is_answered_from_its_rows_and_the_answer_changed_later(visit, folder):
    (folder / "early.pdf").write_bytes(paper(month(EARLY.replace("Bakery    ", "<b>Bun</b>"))))
    page = visit()
    page.get_by_role("link", name="Answer").click()
    expect(page.locator(".choice").first).to_contain_text("<b>Bun</b>")
    page.locator(".choice", has_text="3 Apr 2025").click()
    page.click("#keep")
    page.click(".account .bar.holds")
    page.click("#teach")
    page.get_by_label("The currency's code is").click()
    page.keyboard.press("End")
    page.keyboard.type("x")
    expect(page.get_by_label("The currency's code is")).to_have_value(re.compile("x$"))
    page.keyboard.press("Backspace")
    page.get_by_label("In a date such as 03/04").select_option("day-first")
    expect(page.locator("#read")).to_contain_text("4 Mar 2025")
    page.click("#keep")
    expect(page.locator(".account .bar.holds")).to_have_attribute("title", re.compile("^3 Mar 2025 to 4 Mar 2025"))
    assert amounts(exported(page, "csv")) == [("2025-03-03", "-20.00"), ("2025-03-04", "5.00")]


def point(page, amount, role):
    page.get_by_role("button", name=amount, exact=True).click()
    page.get_by_role("menuitem", name=role).click()


def test_pointing_teaches_a_template_that_reads_the_next_month(visit, folder, tmp_path):
    rows = [("02", "Rent", "-40.00"), ("05", "Books", "-12.50"), ("07", "Held", "-33.00"), ("19", "Pay", "50.00")]
    (folder / "april.pdf").write_bytes(savings("04", "100.00", "97.50", rows))
    page = visit()
    page.get_by_role("link", name="Teach").click()
    point(page, "100.00", "The opening balance")
    point(page, "97.50", "The closing balance")
    expect(page.locator("#keep")).to_be_disabled()
    point(page, "-33.00", "This line is not a row")
    expect(page.locator("#difference")).to_contain_text("None")
    page.click("#keep")
    expect(page.locator(".account .bar.holds")).to_have_count(1)
    rows = [("03", "Rent", "-41.00"), ("21", "Pay", "60.00")]
    (tmp_path / "june.pdf").write_bytes(savings("06", "97.50", "116.50", rows))
    page.set_input_files("#file-input", tmp_path / "june.pdf")
    expect(page.locator(".account .bar.holds")).to_have_count(2)
    assert [amount for _, amount in amounts(exported(page, "csv"))] == ["-40.00", "-12.50", "50.00", "-41.00", "60.00"]


def test_a_correction_is_saved_beside_the_file_and_outlasts_the_app(visit, folder, cli):
    original = (SAMPLES / "illegible-amount/2025-05.pdf").read_bytes()
    (folder / "may.pdf").write_bytes(original)
    page = visit()
    page.get_by_role("link", name="Correct").click()
    expect(page.locator("#difference .figure")).to_have_text("−142.00")
    page.keyboard.type("142.00")
    page.keyboard.press("Enter")
    expect(page.locator("#saved")).to_have_text("Saved beside the file")
    expect(page.locator("#verdict")).to_contain_text("Reconciled with 1 correction")
    page.app.stop()
    assert "reconciled with 1 correction" in cli("check", folder / "may.pdf").stderr
    assert (folder / "may.pdf").read_bytes() == original
    expect(visit().locator(".account .bar.holds")).to_have_count(1)


def test_a_second_tab_does_not_erase_the_first_ones_corrections(visit, folder):
    shutil.copy(SAMPLES / "illegible-amount/2025-05.pdf", folder / "may.pdf")
    page = visit()
    page.get_by_role("link", name="Correct").click()
    expect(page.locator("#difference .figure")).to_have_text("−142.00")
    other = page.context.browser.new_page()
    other.goto(page.url)
    expect(other.locator("#difference .figure")).to_have_text("−142.00")
    other.keyboard.type("142.00\n")
    expect(other.locator("#saved")).to_have_text("Saved beside the file")
    other.context.close()
    page.keyboard.type("999.00\n")
    expect(page.locator("#notice")).to_contain_text("in another tab")
    assert "142.00" in (folder / "may.corrections.json").read_text()


def test_an_open_export_takes_in_the_files_that_are_read_meanwhile(visit, folder):
    shutil.copy(THORNFIELD / "2025-02.pdf", folder)
    page = visit()
    page.click("#open-export")
    page.select_option("#format", "csv")
    shutil.copy(THORNFIELD / "2025-01.pdf", folder)
    expect(page.locator(".account .bar.holds")).to_have_count(2)
    printed = sum(len(expected_rows(THORNFIELD / name)) for name in ("2025-01.pdf", "2025-02.pdf"))
    assert len(amounts(download(page, "#download"))) == printed


def test_the_export_names_what_it_holds_back(visit, folder):
    shutil.copy(THORNFIELD / "2025-03.pdf", folder / "march.pdf")
    shutil.copy(SAMPLES / "does-not-add-up/2025-04.pdf", folder / "april.pdf")
    shutil.copy(SAMPLES / "meridian-card/2025-03.pdf", folder / "card.pdf")
    page = visit()
    expect(page.locator(".account .bar.holds")).to_have_count(2)
    expect(page.locator(".account .bar.fault")).to_have_count(1)
    with zipfile.ZipFile(io.BytesIO(exported(page, "csv"))) as archive:
        counts = sorted(len(amounts(archive.read(name))) for name in archive.namelist())
    assert counts == sorted(
        len(expected_rows(SAMPLES / each / "2025-03.pdf")) for each in (THORNFIELD, "meridian-card")
    )
    expect(page.locator(".held")).to_contain_text("april.pdf")


def test_the_offline_page_downloads_its_corrections(browser, cli, tmp_path):
    shutil.copy(SAMPLES / "illegible-amount/2025-05.pdf", tmp_path / "may.pdf")
    cli("review", "may.pdf", "-o", "review.html")
    page = browser.new_page()
    page.goto((tmp_path / "review.html").as_uri())
    page.keyboard.type("142.00")
    (tmp_path / "may.corrections.json").write_bytes(download(page, "#save"))
    page.context.close()
    assert "reconciled with 1 correction" in cli("check", "may.pdf").stderr
