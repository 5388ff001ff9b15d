"""In Chromium: what the page shows, how the user gets about in it, and that printed text stays text."""

import datetime
import hashlib
import json
import shutil

from playwright.sync_api import expect

from samples.drawing import SERIES, render
from tests.paper import CHAR, LEADING, LEFT, SAMPLES, TOP, expected_rows

ROWS = """
03/02     Rent                         -40.00        60.00
03/05     Books                        -12.50        47.50"""
HOSTILE = "</script><img src=x onerror=document.title=1>"


def position(line, column):
    """Of a character on a page that tests.paper sets, in points."""
    return LEFT + CHAR * (column + 0.5), 842 - TOP + LEADING * line - 3


def test_markup_in_a_description_or_a_file_name_is_only_text(review, statement):
    header = f"Date      {'Details':50}Amount      Balance"
    rows = f"\n03/02     {HOSTILE:50}-40.00        60.00\n03/03     {'Shop':45}<!--<script>$data1"
    name = "<img src=x onerror=document.title=1>.pdf"
    page = review(*statement("60.00", rows, header=header, name=name))
    assert "<!--<script>$data" in page.text("#findings")
    page.cell(1, HOSTILE).click()
    assert HOSTILE in page.text("#remark")
    page.press("Enter", "End")
    page.type("<b>\n")
    page.press("Alt+c")
    assert f"{HOSTILE} → {HOSTILE}<b>" in page.text("#corrections")
    assert page.save()["cells"][0]["now"] == f"{HOSTILE}<b>"
    assert page.page.title() == f"{name} · proofsum review"
    assert page.page.locator("img:not(.sheet > img), b, [onerror]").count() == 0
    assert page.page.locator("script").count() == 2
    assert [url for url in page.requests if not url.startswith("data:")] == [page.page.url]
    assert "This file holds your documents" in page.text(".privacy")


def test_markup_that_got_into_the_page_could_not_run(review, statement):
    page = review(*statement("47.50", ROWS))
    page.page.evaluate("document.body.insertAdjacentHTML('beforeend', '<button id=got onclick=this.remove()>in')")
    page.page.dispatch_event("#got", "click")
    expect(page.page.locator("#got")).to_be_attached()
    assert "Content Security Policy" in page.complaints.pop()
    assert page.page.get_attribute("meta[http-equiv]", "content").startswith("default-src 'none'; img-src data:;")


def test_choosing_works_from_the_rows_to_the_picture_and_back(review, statement):
    page = review(*statement("47.50", ROWS))
    page.click_paper(1, *position(7, 11))
    assert page.chosen == "Row 2, description"
    page.click_paper(1, *position(2, 14))
    assert page.chosen == "Closing balance"
    page.press("ArrowUp")
    (left, top, right, bottom), (x, y) = page.on_paper(".spot")[1], position(1, 19)
    assert page.chosen == "Opening balance"
    assert left < x < right
    assert top < y < bottom


def test_documents_that_need_attention_come_first(review, tmp_path):
    names = "quarry-stock/2025-03.xlsx", "lakeshore-combined/2025-01.pdf", "does-not-add-up/2025-04.pdf"
    (tmp_path / "in").mkdir()
    for letter, name in zip("abd", names, strict=True):
        shutil.copy(SAMPLES / name, tmp_path / "in" / f"{letter}.{name.split('.')[1]}")
    (tmp_path / "in" / "c.pdf").write_text("no PDF")
    page = review("in", status=3)
    assert page.page.locator("#documents .title").all_inner_texts() == ["d.pdf", "c.pdf", "a.xlsx", "b.pdf", "b.pdf"]
    assert (page.chosen, page.difference) == ("Row 1, balance", "27.00")
    page.press("Alt+PageDown", "Alt+n", "Alt+a", "Alt+x", "Alt+f", "Control+z", "Control+s")
    assert "not a PDF" in page.text("#error")
    page.press("Alt+PageDown")
    expect(page.page.locator("#picture-pane")).to_be_hidden()
    assert page.page.locator("#rows tr.row").count() == len(expected_rows(SAMPLES / names[0]))
    page.press("Alt+PageUp", "Alt+PageUp", "Alt+PageUp")
    page.cell(1, "20").first.click()
    page.type("2025-01-15\n")
    assert page.save()["cells"][0]["document"] == 2


def test_a_fault_on_page_fifty_is_in_view_at_once(review, tmp_path):
    drawing = SERIES["thornfield-current"].draw(1, datetime.date(2025, 1, 1), rows=1440)
    last = max(number for number, sheet in enumerate(drawing.pages, 1) for mark in sheet.marks if mark.row == 1435)
    assert last >= 50
    (tmp_path / "long.pdf").write_bytes(render(drawing))
    amount = drawing.rows[1435]["amount"]
    wrong = {"row": 1436, "column": "amount", "was": amount, "now": "-0.01"}
    header = {"format": 1, "sha256": hashlib.sha256((tmp_path / "long.pdf").read_bytes()).hexdigest()}
    (tmp_path / "long.corrections.json").write_text(json.dumps(header | {"cells": [wrong]}))
    page = review("long.pdf")
    assert page.on_paper(".lit")[0] == last
    for selector in (".lit", "#rows td[aria-selected]", "#difference", "#save", "#strike"):
        expect(page.page.locator(selector)).to_be_in_viewport(ratio=0.95)
    page.cell(1436, "0.01").click()
    page.press("Alt+u")
    assert (page.difference, page.faults) == ("0.00", [])
    page.press("Home")
    assert page.on_paper(".lit")[0] == 1


def test_every_part_is_reached_by_a_key(review, statement):
    page = review(*statement("47.50", ROWS))
    for key, part in {
        "Alt+s": "#sums",
        "Alt+c": "#corrections",
        "Alt+f": "#fields",
        "Alt+r": "#rows",
        "F1": "#help",
    }.items():
        expect(page.page.locator(part)).to_be_hidden()
        page.press(key)
        expect(page.page.locator(part)).to_be_visible()
