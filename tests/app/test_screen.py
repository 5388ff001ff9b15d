"""A document's screen, in Chromium and in Firefox, against the real server."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.learning.test_statements import EARLY, month
from tests.paper import SAMPLES, expected_rows, paper

from .user import cells, exported, field, go_home, open_file, point, rows_of, save, settle, shown, type_over

ILLEGIBLE = SAMPLES / "illegible-amount/2025-05.pdf"
TRAINING = Path(__file__).parents[2] / "training"


def savings(number, opening, closing, rows):
    """Its balances have no label that is known, and it lists a payment that is not yet in them."""
    lines = (f"2025-{number}-{day}     {text:<27}{amount:>8}" for day, text, amount in rows)
    head = f"Wexcombe Savings Union\n\nStatement 2025-{number}-01 to 2025-{number}-30        Account 55501234\n"
    return paper("\n".join([head, f"Zork   {opening}\nBlip   {closing}\n", *lines]))


def rows_with_ids(app):
    (data,) = app.export("json").values()
    return [(row["id"], row["date"], row["amount"]) for each in json.loads(data)["documents"] for row in each["rows"]]


def corrections(folder, name="may"):
    return json.loads((folder / f"{name}.corrections.json").read_text())


@pytest.fixture
def may(visit, folder):
    """The screen of a statement with one amount that cannot be read."""
    shutil.copy(ILLEGIBLE, folder / "may.pdf")
    page = visit()
    open_file(page, "may.pdf")
    return page


def test_a_question_is_answered_from_its_rows_and_the_answer_changed_later(visit, folder):
    (folder / "early.pdf").write_bytes(paper(month(EARLY.replace("Bakery    ", "<b>Bun</b>"))))
    page = visit()
    page.get_by_role("link", name="Answer").click()
    expect(page.locator(".choice").first).to_contain_text("<b>Bun</b>")
    page.locator(".choice", has_text="3 Apr 2025").click()
    save(page)
    page.click("#series summary")
    page.get_by_label("These are").select_option("invoice")
    settle(page)
    page.get_by_label("These are").select_option("statement")
    settle(page)
    type_over(page, page.get_by_label("The currency's code"), "chf")
    page.get_by_label("In a date such as 03/04").select_option("day-first")
    expect(cells(page, "date").last).to_have_value("4 Mar 2025")
    save(page)
    go_home(page)
    rows = rows_of(exported(page), "date", "amount", "currency")
    assert rows == [("2025-03-03", "-20.00", "CHF"), ("2025-03-04", "5.00", "CHF")]


def test_pointing_reads_the_next_month_and_stays_to_be_taken_back(visit, folder):
    rows = [("02", "Rent", "-40.00"), ("05", "Books", "-12.50"), ("07", "Held", "-33.00"), ("19", "Pay", "50.00")]
    (folder / "april.pdf").write_bytes(savings("04", "100.00", "97.50", rows))
    rows = [("03", "Rent", "-41.00"), ("08", "Held", "-7.00"), ("21", "Pay", "60.00")]
    (folder / "june.pdf").write_bytes(savings("06", "97.50", "116.50", rows))
    page = visit()
    open_file(page, "april.pdf")
    point(page, "100.00", "The opening balance")
    point(page, "97.50", "The closing balance")
    expect(page.locator("#save")).to_be_disabled()
    point(page, "Held", "This line is no row")
    page.locator(".choice", has_text="money that you have").click()
    expect(page.locator("#effects")).to_contain_text("june.pdf would now add up")
    save(page)
    go_home(page)
    assert rows_of(exported(page), "amount") == ["-40.00", "-12.50", "50.00", "-41.00", "60.00"]
    page.click("#close-export")
    open_file(page, "june.pdf")
    expect(page.locator(".chip")).to_have_text([re.compile(text) for text in ("97.50", "116.50", "Held")])
    page.get_by_label("Take back: This line is no row").click()
    expect(page.locator("#verdict")).not_to_contain_text("Adds up")
    page.keyboard.press("Control+z")
    expect(page.locator("#verdict")).to_contain_text("Adds up")


def test_teaching_again_keeps_the_months_that_reconciled(visit, folder):
    for path in sorted((SAMPLES / "thornfield-current").glob("2025-0[13].pdf")):
        shutil.copy(path, folder)
    page = visit()
    before = rows_with_ids(page.app)
    open_file(page, "2025-01.pdf")
    point(page, "41002207", "The account's number")
    expect(page.locator("#effects")).not_to_contain_text("Checking")
    save(page)
    assert rows_with_ids(page.app) == before


def test_an_invoice_is_taught_in_few_clicks_and_its_facts_are_set(visit, folder, start):
    series = TRAINING / "invoices/round-25/southmail-postal"
    shutil.copy(series / "issue-0.pdf", folder)
    page = visit(start("--locale", "en_AU"))
    page.get_by_role("link", name="Open").click()
    point(page, "524.40", "A row's amount")
    point(page, "7720418", "The invoice's number")
    type_over(page, field(page, "IBAN"), "GB29NWBK60161331926819")
    type_over(page, field(page, "Due date"), "6/8/26")
    page.locator("#fields select").select_option("receipt")
    expect(page.locator("#verdict")).to_contain_text("Adds up, with 3 corrections")
    save(page)
    page.set_input_files("#file-input", series / "issue-1.pdf")
    go_home(page)
    expect(page.locator(".invoice")).to_have_count(2)
    first, second = json.loads(page.app.export("json")["invoices.json"])["documents"]
    said = {"number": "7720418", "iban": "GB29NWBK60161331926819", "due_date": "2026-08-06", "type": "receipt"}
    assert first["fields"].items() >= said.items()
    truth = json.loads((series / "issue-1.truth.json").read_text())
    assert (second["fields"]["number"], second["fields"]["total"]) == ("7720418", truth["total"])


def test_a_value_is_typed_as_printed_and_what_is_no_value_stays_to_be_mended(may, folder, cli):
    type_over(may, may.locator("input.unreadable"), "l42")
    expect(may.locator("#message")).to_contain_text("is no number")
    expect(may.locator("[aria-invalid]")).to_be_focused()
    may.keyboard.press("Control+a")
    may.keyboard.type("142.00 D")
    may.keyboard.press("Control+s")
    expect(may.locator("#saved")).to_have_text("Saved")
    assert "reconciled with 1 correction" in cli("check", folder / "may.pdf").stderr
    assert (folder / "may.pdf").read_bytes() == ILLEGIBLE.read_bytes()


def test_a_corrected_period_moves_the_dates_on_the_screen_as_in_the_export(visit, folder):
    shutil.copy(sample := SAMPLES / "prairie-checking/2025-02.pdf", folder)
    page = visit()
    open_file(page, sample.name)
    for label in ("First day", "Last day"):
        type_over(page, field(page, label), field(page, label).input_value().replace("2025", "2024"))
    expected = [row["date"].replace("2025", "2024") for row in expected_rows(sample)]
    expect(page.locator("#verdict")).to_contain_text("Adds up")
    assert shown(page, "date") == expected
    page.click(".brand")
    page.locator("#ask").get_by_role("button", name="Save").click()
    expect(page.locator(".account .bar.holds")).to_have_attribute("title", re.compile("2024"))
    assert sorted(rows_of(exported(page), "date")) == sorted(expected)


def test_a_second_tab_does_not_erase_the_first_ones_corrections(may, visit, folder):
    type_over(may, cells(may, "description").first, "Rent")
    other = visit(may.app)
    open_file(other, "may.pdf")
    type_over(other, other.locator("input.unreadable"), "142.00")
    save(other)
    may.bring_to_front()
    may.click("#save")
    expect(may.locator("#message")).to_contain_text("in another tab")
    expect(may.locator("#verdict")).to_contain_text("Adds up, with 2 corrections")
    save(may)
    assert sorted(each["now"] for each in corrections(folder)["cells"]) == ["-142.00", "Rent"]


def test_a_note_that_is_left_by_keyboard_stays_with_its_correction(may, folder):
    type_over(may, may.locator("input.unreadable"), "142.00")
    type_over(may, cells(may, "description").first, "Rent")
    type_over(may, may.get_by_label("Note on Amount of row 6"), "Smudged", "Tab")
    save(may)
    assert {each["column"]: each.get("note") for each in corrections(folder)["cells"]} == {
        "amount": "Smudged",
        "description": None,
    }


def test_a_change_that_was_made_while_the_app_was_stopped_is_saved_later(may, visit, folder):
    may.app.stop()
    type_over(may, may.locator("input.unreadable"), "142.00")
    expect(may.locator("#message")).to_contain_text("not running")
    visit()
    may.bring_to_front()
    expect(may.locator("#verdict")).to_contain_text("Adds up")
    save(may)
    assert corrections(folder)["cells"][0]["now"] == "-142.00"


@pytest.mark.parametrize("size", [(800, 600), (640, 360)], ids=["narrow", "zoomed"])
def test_a_click_in_a_small_window_moves_nothing(may, size):
    may.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    second = cells(may, "description").nth(1)
    second.scroll_into_view_if_needed()
    box = second.bounding_box()
    may.mouse.dblclick(box["x"] + 20, box["y"] + box["height"] / 2)
    may.keyboard.type("Second\n")
    expect(may.locator("#corrections")).to_contain_text("Description of row 2")
    assert "Second" in shown(may, "description")[1]  # Firefox's driver gives two clicks, which select nothing.
    assert 0 < may.locator("#verdict").bounding_box()["y"] < size[1] / 2


def test_a_late_answer_is_not_shown_under_another_name(visit, folder):
    shutil.copy(ILLEGIBLE, folder / "may.pdf")
    shutil.copy(SAMPLES / "meridian-card/2025-03.pdf", folder / "card.pdf")
    page = visit()
    links = {each["name"]: each["link"] for each in page.app.overview()["files"]}
    page.evaluate("""([first, second]) => {
        const real = window.fetch;
        window.late = new Promise((done) => {
            window.fetch = async (...asked) => {
                if (!asked[0].endsWith("/screen")) return real(...asked);
                [window.fetch, location.hash] = [real, second];
                const answer = await real(...asked);
                await new Promise((go) => (window.release = go));
                setTimeout(done, 300);
                return answer;
            };
        });
        location.hash = first;
    }""", [links["may.pdf"], links["card.pdf"]])  # fmt: skip
    expect(page.locator("#title")).to_have_text("card.pdf")
    while not page.evaluate("Boolean(window.release)"):
        page.wait_for_timeout(50)
    page.evaluate("(window.release(), window.late)")
    expect(page.locator("#title")).to_have_text("card.pdf")
    expect(page.locator("#verdict")).to_contain_text("Adds up")


def test_a_word_file_shows_its_words_and_a_wide_table_its_amounts(visit, folder):
    shutil.copy(SAMPLES / "orchard-expenses/2025-03.docx", folder)
    shutil.copy(SAMPLES / "nordlicht-rechnung/2025-03.pdf", folder)
    page = visit()
    page.set_viewport_size({"width": 1010, "height": 720})
    open_file(page, "2025-03.docx")
    expect(page.locator("#sheets")).to_contain_text(
        expected_rows(SAMPLES / "orchard-expenses/2025-03.docx")[0]["amount"]
    )
    go_home(page)
    open_file(page, "2025-03.pdf")
    amount = cells(page, "amount").first.bounding_box()
    assert page.locator("#rows table").bounding_box()["width"] > page.locator("#rows").bounding_box()["width"]
    assert amount["x"] + amount["width"] <= 1010
