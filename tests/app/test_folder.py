"""The first page, in Chromium and in Firefox, against the real server."""

import json
import resource
import shutil
import subprocess
from itertools import pairwise

import pikepdf
import pytest
from playwright.sync_api import expect

from tests.learning.test_statements import ROWS, month
from tests.paper import SAMPLES, expected_rows, paper

from .user import cells, choose, download, exported, go_home, open_file, rows_of, save, shown

JANUARY, FEBRUARY, MARCH = sorted((SAMPLES / "thornfield-current").glob("2025-0[123].pdf"))
INVOICE = """Marlow Joinery Ltd
8 Forge Yard, Orvel 40213
www.marlowjoinery.example

Bill to
Edwina Thistlewood
4 Mill Lane, Orvel 40213

Invoice
Invoice number   {number}
Invoice date     {day} March 2025

Description                 Quantity    Unit price      Amount
Oak shelf                          2         50.00      100.00
                                          Subtotal      100.00
                                          VAT 20%        20.00
                                          Total GBP     120.00"""


def locked(source, target, password):
    with pikepdf.open(source) as pdf:
        pdf.save(target, encryption=pikepdf.Encryption(user=password, owner=password))


def printed(*samples):
    return [(row["date"], row["amount"]) for path in samples for row in expected_rows(path)]


def test_the_samples_share_a_scale_of_months_and_can_be_removed(visit, folder):
    (folder / "Thumbs.db").write_bytes(b"pictures")
    page = visit()
    page.click("#samples")
    page.app.overview()
    expect(page.locator(".supplier .invoice")).to_have_count(2)
    expect(page.locator(".attention")).to_contain_text("current-may.pdf")
    expect(page.locator(".account .bar.holds")).to_have_count(5)
    first, second = page.locator(".months").all_inner_texts()
    assert first == second
    expect(page.locator("#notices, #message").filter(has_text="Thumbs")).to_have_count(0)
    page.get_by_role("button", name="Remove the samples").click()
    page.locator("#ask").get_by_role("button", name="Remove").click()
    expect(page.locator("#empty")).to_be_visible()
    assert len(list(folder.glob(".proofsum/removed/samples/*.pdf"))) == 8


def test_locked_files_ask_each_for_itself_and_their_month_is_not_missing(visit, folder, tmp_path):
    shutil.copy(JANUARY, folder)
    locked(FEBRUARY, folder / "february.pdf", "tanner")
    shutil.copy(MARCH, folder)
    shutil.copy(SAMPLES / "meridian-card/2025-03.pdf", tmp_path / "card.pdf")
    subprocess.run(["zip", "-qj", "-P", "ash", tmp_path / "card.zip", tmp_path / "card.pdf"], check=True)
    page = visit()
    expect(page.locator(".account .gaps")).to_have_text("△Locked: 1 Feb 2025 to 28 Feb 2025 may be in february.pdf")
    page.get_by_label("Password").click()
    page.keyboard.type("tanner\n")
    expect(page.locator(".account .bar.holds")).to_have_count(3)
    page.set_input_files("#file-input", tmp_path / "card.zip")
    expect(page.get_by_label("Password")).to_have_attribute("placeholder", "Password")
    page.get_by_label("Password").click()
    page.keyboard.type("oak\n")
    expect(page.get_by_label("Password")).to_have_attribute("placeholder", "Wrong password. Try again")
    page.get_by_label("Password").click()
    page.keyboard.type("ash\n")
    expect(page.locator(".account")).to_have_count(2)


def test_an_open_export_takes_in_new_files_and_names_what_it_lacks(visit, folder):
    shutil.copy(MARCH, folder)
    page = visit()
    page.click("#open-export")
    page.select_option("#format", "csv")
    shutil.copy(JANUARY, folder)
    shutil.copy(SAMPLES / "does-not-add-up/2025-04.pdf", folder / "april.pdf")
    expect(page.locator(".held")).to_contain_text("Missing: 1 Feb 2025 to 28 Feb 2025")
    expect(page.locator(".held")).to_contain_text("april.pdf: Running balance")
    assert rows_of(download(page, "#download"), "date", "amount") == printed(JANUARY, MARCH)


def test_a_period_and_a_file_that_is_left_out_shape_the_export(visit, folder):
    for path in (JANUARY, FEBRUARY, MARCH, SAMPLES / "illegible-amount/2025-05.pdf"):
        shutil.copy(path, folder)
    page = visit()
    expect(page.locator(".account .bar.holds")).to_have_count(3)
    page.select_option("#period", "2025-Q1")
    expect(page.locator(".account .bar.fault")).to_have_count(0)
    page.click("#files summary")
    choose(page, FEBRUARY.name, "Leave it out")
    expect(page.locator(".account .gaps")).to_contain_text("Missing: 1 Feb")
    assert rows_of(exported(page), "date", "amount") == printed(JANUARY, MARCH)
    page.click("#close-export")
    page.get_by_role("button", name="Put back").click()
    expect(page.locator(".account .bar.holds")).to_have_count(3)


def test_a_match_is_settled_a_row_becomes_a_rule_and_a_currency_is_given(visit, folder, start):
    rows = ROWS.replace(
        "Bakery                     -20.00        80.00", "Marlow Joinery            -120.00       -20.00"
    )
    statement = month(rows.replace("        85.00", "       -15.00"), closing="Closing balance    -15.00")
    (folder / "march.pdf").write_bytes(paper(statement))
    for number, day in (("M-101", 10), ("M-102", 10)):
        (folder / f"{number}.pdf").write_bytes(paper(INVOICE.format(number=number, day=day).replace("Oak", number)))
    page = visit()
    page.app.overview()
    page.locator(".account").get_by_role("button", name="Give its currency").click()
    page.keyboard.type("gbp\n")
    expect(page.locator("#verdict")).to_contain_text("GBP")
    save(page)
    choose(page, "this line", "Categorise")
    page.get_by_label("Category or account").click()
    page.keyboard.type("Expenses:Fittings\n")
    expect(page.locator("#rows .category").first).to_have_text("Expenses:Fittings")
    go_home(page)
    page.locator(".invoice", has_text="M-101").get_by_role("button").click()
    for box in page.locator("#ask input").all():
        box.uncheck()
    page.locator("#ask .primary").click()
    expect(page.locator(".invoice", has_text="M-101")).to_contain_text("Unpaid")
    expect(page.locator(".invoice", has_text="M-102")).to_contain_text("Paid 13 Mar 2025")
    assert json.loads((folder / "proofsum-decisions.json").read_text())["paid"][0]["number"] == "M-101"
    files = page.app.export()
    assert rows_of(files["55013377-GBP.csv"], "amount", "other_account") == [
        ("-120.00", "Expenses:Fittings"),
        ("5.00", ""),
    ]


def test_newer_rules_that_are_dropped_in_are_applied(visit, folder, tmp_path):
    shutil.copy(JANUARY, folder)
    (folder / "rules.csv").write_text("match,payee\ncorner books,Earlier")
    (tmp_path / "rules.csv").write_text("match,payee\ncorner books,Later")
    page = visit()
    page.set_input_files("#file-input", tmp_path / "rules.csv")
    open_file(page, JANUARY.name)
    expect(page.locator("#rows .category", has_text="Later").first).to_be_visible()


def test_a_reload_during_a_drop_says_what_was_not_copied(visit):
    page = visit()
    page.evaluate("() => { window.fetch = () => new Promise(() => {}); }")  # The disk is slow.
    page.set_input_files("#file-input", [JANUARY, MARCH])
    expect(page.locator("#progress")).to_contain_text("Copied 0 of 2")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(page.locator("#message")).to_contain_text("before 2 files had been copied")
    page.get_by_label("Close this message").click()
    expect(page.locator("#message")).to_be_hidden()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux limits another process.")
def test_a_full_disk_is_named(visit, folder):
    page = visit()
    resource.prlimit(page.app.process.pid, resource.RLIMIT_FSIZE, (1000, 1000))
    page.set_input_files("#file-input", JANUARY)
    expect(page.locator("#message")).to_contain_text("Is the disk full?")
    assert list(folder.glob("*.pdf")) == []


def test_an_account_is_called_by_its_currency_and_the_months_do_not_overprint(visit, folder):
    for year in (2019, 2025):
        text = month(ROWS.replace("2025", str(year))).replace("Quarrybank Mutual Bank", "All amounts in SGD")
        (folder / f"{year}.pdf").write_bytes(paper(text))
    page = visit()
    page.set_viewport_size({"width": 640, "height": 360})
    expect(page.locator(".account .bar.holds")).to_have_count(2)
    expect(page.locator(".account h3")).to_have_text("Account in SGD")
    edges = page.locator(".months span").evaluate_all(
        "names => names.map(each => each.getBoundingClientRect().toJSON())"
    )
    assert len(edges) > 3 and all(one["right"] <= other["left"] for one, other in pairwise(edges))


def test_a_misprinted_month_does_not_keep_another_bank_in_its_file_unlearned(visit, folder, tmp_path):
    (tmp_path / "other.pdf").write_bytes(paper(month(ROWS)))
    with pikepdf.open(SAMPLES / "does-not-add-up/2025-04.pdf") as merged, pikepdf.open(tmp_path / "other.pdf") as other:
        merged.pages.extend(other.pages)
        merged.save(folder / "merged.pdf")
    page = visit()
    page.click(".account .bar.holds")
    expect(cells(page, "date")).to_have_count(2)
    assert shown(page, "date") == ["2025-03-13", "2025-03-14"]


def test_a_document_that_needs_attention_gives_a_sample_to_share(visit, folder, cli, tmp_path):
    shutil.copy(SAMPLES / "does-not-add-up/2025-04.pdf", folder / "april.pdf")
    page = visit()
    choose(page, "april.pdf", "Make a sample to share")
    expect(page.locator("#kept")).to_contain_text("Thornfield")
    (tmp_path / "sample.pdf").write_bytes(download(page, "#ask .primary"))
    said = cli("check", "sample.pdf").stderr
    assert "row 1: running balance does not hold" in said and "AVERLEY" not in said
