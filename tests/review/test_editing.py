"""In Chromium: what is typed is never lost or misread, and the page shows what the command will write."""

import shutil
from random import Random

import pytest
from playwright.sync_api import expect

import proofsum
from tests.paper import SAMPLES
from tests.review.test_correcting import ROWS, extracted


@pytest.fixture
def sample(review, tmp_path):
    def open_sample(name):
        return review(shutil.copy(SAMPLES / name, tmp_path / "sample.pdf").name)

    return open_sample


@pytest.fixture
def may(sample):
    return sample("illegible-amount/2025-05.pdf")


def column(page, index):
    return page.page.locator(f'#rows tr:is(.row, .added):not(.struck) td[data-column="{index}"]')


@pytest.mark.parametrize("seed", range(3))
def test_the_page_shows_the_dates_that_the_command_gives_after_any_edits(may, tmp_path, seed):
    rng = Random(seed)
    for _ in range(8):
        dates, day = column(may, 0), f"2025-05-{rng.randint(1, 28):02}"
        dates.nth(rng.randrange(dates.count())).dispatch_event("click")
        match rng.choice(["date", "date", "add", "strike", "undo"]):
            case "date":
                may.type(f"{day}\n")
            case "add":
                may.press("Alt+a")
                may.type(f"{day}\tFare\t2.50\n")
            case "strike":
                may.press("Alt+x")
            case "undo":
                may.press("Control+z")
    may.save()
    (document,) = proofsum.extract(tmp_path / "sample.pdf", allow_unreconciled=True)
    days, outs = (column(may, index).locator(".text").all_inner_texts() for index in (0, 2))
    ins = column(may, 3).locator(".text").all_inner_texts()
    finished = [day for day, *amounts in zip(days, outs, ins, strict=True) if any(amounts)]
    assert finished == [str(row.date) for row in document.rows]


def test_the_headline_shows_the_sum_that_fails(sample):
    page = sample("copperleaf-invoice/2025-02.pdf")
    page.press("Alt+f")
    total = page.page.locator('#fields tr[data-key="field/total"] td').nth(2)
    total.click()
    page.type(f"{proofsum.extract(page.folder / 'sample.pdf')[0].total + 100}\n")
    assert page.difference.lstrip("+−") == "100.00"


@pytest.mark.parametrize("text", ["Ref 4471", "Exeter", "BRAKE BLEEDING"])
def test_letters_edit_the_chosen_cell(may, text):
    column(may, 1).first.click()
    may.type(f"{text}\n")
    saved = may.save()
    assert (list(saved), [cell["now"] for cell in saved["cells"]]) == (["format", "sha256", "cells"], [text])


def test_a_bad_value_stays_with_its_message_on_a_click_elsewhere_and_on_save(may):
    column(may, 0).first.click()
    may.type("2025-02-30")
    for act in (column(may, 1).nth(3).click, lambda: may.press("Control+s")):
        act()
        assert "February 2025 has 28 days" in may.text("#remark.problem")
        expect(may.page.locator("#rows input")).to_have_value("2025-02-30")


def test_numbers_and_dates_are_typed_as_the_document_prints_them(sample):
    page = sample("rheintal-giro/2025-01.pdf")
    page.page.locator("#rows tr.row td.number").first.click()
    page.type("1.100\n")
    column(page, 0).first.click()
    page.type("03.01.2025\n")
    assert sorted(cell["now"].lstrip("-") for cell in page.save()["cells"]) == ["1100.00", "2025-01-03"]


def test_an_amount_is_moved_from_out_to_in(may, tmp_path):
    before = proofsum.extract(tmp_path / "sample.pdf", allow_unreconciled=True)[0].rows[0].amount
    column(may, 3).first.click()
    may.type(f"{-before}\n")
    may.save()
    assert proofsum.extract(tmp_path / "sample.pdf", allow_unreconciled=True)[0].rows[0].amount == -before > 0


def test_no_step_loses_another_steps_work(review, cli, statement):
    arguments = statement("97.50", ROWS.replace("Rent", "Rant").replace("Books", "Boots"))
    page = review(*arguments)
    page.cell(1, "Rant").click()
    page.type("Rent\n")
    page.press("Alt+x", "Alt+u")
    page.page.fill("#note", "see the lease")
    page.cell(2, "Boots").click()
    page.type("Books\n")
    page.page.click("#undo")
    expect(page.cell(2, "Boots")).to_be_visible()
    page.page.click("#redo")
    page.press("Alt+a", "Escape")
    saved = [(cell["now"], cell.get("note")) for cell in page.save()["cells"]]
    assert saved == [("Rent", "see the lease"), ("Books", None)]
    assert [row["description"] for row in extracted(cli, *arguments)] == ["Rent", "Books", "Salary"]


@pytest.mark.parametrize(("width", "height"), [(800, 600), (640, 400)])
def test_the_rows_are_in_reach_in_a_small_window(sample, width, height):
    page = sample(min((SAMPLES / "harbor-schedule").glob("*.pdf")))
    page.page.set_viewport_size({"width": width, "height": height})
    grid = page.page.locator("#rows").bounding_box()
    assert (grid["width"] > width * 0.6, grid["height"] > 150) == (True, True)
    last = page.page.locator("#rows tr.row").first.locator("td.number").last
    last.scroll_into_view_if_needed()
    expect(last).to_be_in_viewport(ratio=0.9)


def test_a_corrected_invoice_number_is_marked_in_the_csv(sample, cli):
    page = sample("copperleaf-invoice/2025-02.pdf")
    page.press("Alt+f")
    page.page.locator('#fields tr[data-key="field/number"] td').nth(2).click()
    page.type("CL-9\n")
    page.save()
    assert {(row["number"], row["corrected"]) for row in extracted(cli, "sample.pdf")} == {("CL-9", "number")}
