"""In Chromium: from a fault, by way of the page and its corrections file, to the command's verdict."""

import csv
import io
import json
import shlex
import shutil
from importlib import import_module

import pdfplumber
import pytest
from playwright.sync_api import expect

from tests.paper import SAMPLES
from tests.statements import changed

ILLEGIBLE = import_module("samples.illegible-amount.draw")
ROWS = """
03/02     Rent                         -40.00        60.00
03/05     Books                        -12.50        47.50
03/09     Salary                        50.00        97.50"""


def extracted(cli, *arguments):
    done = cli("extract", *arguments)
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))


def test_an_illegible_amount_is_found_typed_saved_and_proved(review, cli, tmp_path):
    shutil.copy(SAMPLES / "illegible-amount" / "2025-05.pdf", tmp_path / "may.pdf")
    failed = cli("extract", "may.pdf")
    assert failed.returncode == 1
    assert failed.stderr.endswith(": proofsum review may.pdf -o review.html\n")

    page = review("may.pdf")
    with pdfplumber.open(tmp_path / "may.pdf") as pdf:
        (word,) = pdf.pages[0].search(ILLEGIBLE.GARBLED)
    number, (left, top, right, bottom) = page.on_paper(".lit")
    assert number == 1
    assert left < word["x0"] < word["x1"] < right
    assert top < word["top"] < word["bottom"] < bottom < top + 30
    assert page.on_paper(".spot")[1] == pytest.approx([word[key] for key in ("x0", "top", "x1", "bottom")], abs=5)
    expect(page.page.locator(".lit")).to_be_in_viewport(ratio=1)
    assert page.page.evaluate("document.querySelector('.sheet img').decode().then(() => true)")

    assert page.difference == "−142.00"
    page.type("14")
    assert page.difference == "−128.00"
    page.type("2.00\n")
    assert (page.difference, page.faults) == ("0.00", [])
    assert "reconciled" not in page.text("#verdict").lower()
    page.save()

    command = shlex.split(page.text("#notice code"))[1:]
    done = cli(*command)
    assert (command, done.returncode) == (["extract", "may.pdf"], 0)
    assert "reconciled with 1 correction," in done.stderr
    rows, drawing = list(csv.DictReader(io.StringIO(done.stdout))), ILLEGIBLE.drawing()
    assert [(row["date"], row["amount"]) for row in rows] == [(row["date"], row["amount"]) for row in drawing.rows]
    assert [(row["amount"], row["corrected"]) for row in rows if row["corrected"]] == [("-142.00", "debit")]
    (document,) = json.loads(cli(*command, "-f", "json").stdout)["documents"]
    assert (document["status"], document["corrections"]) == ("reconciled", 1)
    assert [(made["was"], made["now"]) for made in document["corrected"]] == [(ILLEGIBLE.GARBLED, "-142.00")]


def test_a_row_is_struck_another_added_and_a_field_corrected(review, cli, statement):
    arguments = statement("59.00", ROWS.replace("97.50", "95.00") + "\n03/10     Pending                       -9.00")
    page = review(*arguments)
    page.cell(4, "Pending").click()
    page.press("Alt+x", "ArrowUp", "Alt+Shift+A")
    page.type("2025-03-06")
    assert "Blank value" in page.faults
    page.type("\tFare\t-2,5\n")
    assert (page.difference, page.faults) == ("−36.00", ["Closing balance"])
    page.press("Alt+n")
    page.type("95\n")
    assert (page.difference, page.faults) == ("0.00", [])
    page.save()
    assert [(row["description"], row["amount"]) for row in extracted(cli, *arguments)] == [
        ("Rent", "-40.00"),
        ("Books", "-12.50"),
        ("Fare", "-2.50"),
        ("Salary", "50.00"),
    ]


def test_one_unread_line_is_made_a_row_and_another_struck(review, cli, statement):
    rows = ROWS.replace("\n03/09", "\n03/06     Fare\n03/07     Fee waived\n03/09").replace("97.50", "95.00")
    arguments = statement("95.00", rows)
    page = review(*arguments)
    assert page.page.locator("#rows").get_by_role("img", name="unread").count() == 2
    page.press("Alt+a")
    page.type("-2.50\n")
    page.press("Alt+n", "Alt+x")
    assert (page.difference, page.faults) == ("0.00", [])
    page.save()
    fare = extracted(cli, *arguments)[2]
    assert (fare["date"], fare["description"], fare["amount"]) == ("2025-03-06", "Fare", "-2.50")


def test_a_first_balance_and_the_opening_balance_are_corrected_as_one(review, cli, statement):
    template = changed(fields={"opening_balance": {"from": "first_balance"}}, tables={"rows": {"carried": "Carried"}})
    arguments = statement(
        "97.50", "\n          Carried                                   1O0.00" + ROWS, template=template
    )
    page = review(*arguments)
    page.type("100\n")
    assert (page.difference, page.faults) == ("0.00", [])
    assert list(page.save()) == ["format", "sha256", "figures"]
    assert len(extracted(cli, *arguments)) == 3


def test_saved_corrections_are_taken_up_again_with_their_notes(review, cli, statement):
    arguments = statement("97.50", ROWS.replace("-12", "-l2").replace("Rent", "Rant"))
    page = review(*arguments)
    page.type("-12.50\n")
    page.page.fill("#note", "see the receipt")
    page.save()

    page = review(*arguments)
    assert (page.text("#verdict"), page.faults) == ("✓ Reconciled with 1 correction", [])
    page.cell(2, "12.50").click()
    page.press("Alt+u")
    assert page.faults[0] == "Unreadable cell"
    page.press("Control+z")
    page.cell(1, "Rant").dblclick()
    page.type("Rent\n")
    assert [(cell["now"], cell.get("note")) for cell in page.save()["cells"]] == [
        ("-12.50", "see the receipt"),
        ("Rent", None),
    ]
    assert [row["corrected"] for row in extracted(cli, *arguments)] == ["description", "amount", ""]


def test_corrections_of_another_file_are_set_aside_and_can_be_replaced(review, cli, statement, tmp_path):
    arguments = statement("97.50", ROWS)
    (tmp_path / "march.corrections.json").write_text(json.dumps({"format": 1, "sha256": "0" * 64}))
    page = review(*arguments)
    assert "belong to another file" in page.text("#notice")
    page.save()
    assert len(extracted(cli, *arguments)) == 3


def test_a_value_is_read_as_the_document_prints_it_or_not_taken(review, statement):
    page = review(*statement("97.50", ROWS))
    for typed, shown in [("1,204", "1,204.00"), ("1.204", None), ("1e3", None), ("1,2,3.00", None), ("-", None)] + [
        (typed, "1,204.10") for typed in ("1,204.10", "1.204,10", "1 204,1", "+1204.1")
    ]:
        page.type(f"{typed}\n")
        if shown is None:
            assert page.text("#remark.problem").startswith("Write")
            page.press("Escape")
        assert page.text("#rows td[aria-selected] .text") == (shown or "1,204.00")
    page.press("ArrowLeft", "ArrowLeft")
    page.type("2025-02-30\n")
    assert "February 2025 has 28 days" in page.text("#remark.problem")


def test_the_arithmetic_is_exact_beyond_what_a_float_holds(review, statement):
    rows = "\n03/02     Interest                       0.10\n03/03     Interest                       0.21"
    page = review(*statement("9007199254740993.30", rows, opening="9007199254740993.00"))
    assert page.difference == "−0.01"
    page.press("Alt+r")
    page.cell(2, "0.21").click()
    page.type(".2\n")
    assert page.difference == "0.00"


def test_typing_what_was_read_or_undoing_leaves_no_correction(review, statement):
    page = review(*statement("97.50", ROWS))
    page.type("-40\n")
    expect(page.page.locator("#save")).to_be_disabled()
    page.type("-41\n")
    page.press("ArrowDown", "Alt+x", "Enter", "Escape")
    assert page.difference == "−11.50"
    page.press("Control+z", "Control+z")
    assert (page.difference, page.text("#verdict")) == ("0.00", "✓ Reconciled")
    expect(page.page.locator("#save")).to_be_disabled()


def test_a_row_is_added_where_none_was_read(review, cli, statement):
    arguments = statement("97.50", "")
    page = review(*arguments)
    page.press("Alt+r", "Alt+a")
    page.type("2025-03-06\tFare\t-2.50\n")
    assert (page.difference, page.faults) == ("0.00", [])
    page.save()
    assert [row["amount"] for row in extracted(cli, *arguments)] == ["-2.50"]


def test_a_field_that_was_not_found_is_where_the_page_opens(review, cli, statement):
    arguments = statement("", ROWS)
    page = review(*arguments)
    assert (page.chosen, page.difference) == ("Closing balance", "—")
    page.type("97.50\n")
    assert (page.difference, page.faults) == ("0.00", [])
    page.save()
    assert len(extracted(cli, *arguments)) == 3


def test_a_field_that_is_printed_twice_is_confirmed(review, cli, statement):
    arguments = statement(
        "97.50", ROWS, "New balance  91.50", template=changed(tables={"rows": {"end": "New balance"}})
    )
    page = review(*arguments)
    assert (page.faults, page.on_paper(".spot")[0]) == (["Field printed twice"], 2)
    page.press("Enter", "Enter")
    assert page.faults == []
    page.save()
    assert "reconciled with 1 correction," in cli("check", *arguments).stderr
