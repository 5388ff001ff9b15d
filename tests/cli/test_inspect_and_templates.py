import json

import pytest
from PIL import Image

from proofsum.inspection.picture import FAULT
from tests.paper import SAMPLES, paper

GOOD, BAD = SAMPLES / "thornfield-current/2025-01.pdf", SAMPLES / "does-not-add-up/2025-04.pdf"


def test_inspect_shows_positions_cells_and_fields(cli):
    listing = cli("inspect", GOOD, "--page", "1").stdout
    assert "[109-183 description] CORNER BOOKS  [365-388 debit] 12.91" in listing
    assert "= opening_balance: £1,112.38" in listing


def test_inspect_shows_the_lines_of_a_file_with_no_template(cli, tmp_path):
    (tmp_path / "new.pdf").write_bytes(paper("Date      Amount"))
    assert "[30-52] Date  [84-116] Amount" in cli("inspect", "new.pdf").stdout


def test_inspect_can_leave_out_a_template_that_matches(cli):
    assert "[109-183] CORNER BOOKS  [365-388] 12.91" in cli("inspect", GOOD, "--lines").stdout


def test_inspect_draws_a_fault_on_the_page(cli, tmp_path):
    def fault_pixels(sample):
        assert cli("inspect", sample, "-o", "page.png").returncode == 0
        with Image.open(tmp_path / "page.png") as picture:
            return {colour: count for count, colour in picture.getcolors(1 << 24)}.get(FAULT, 0)

    assert fault_pixels(GOOD) == 0 < fault_pixels(BAD)


def test_templates_lists_shows_and_validates(cli, tmp_path):
    assert "wells-fargo" in cli("templates").stdout
    shown = cli("templates", "rheintal-giro").stdout
    assert json.loads(shown)["currency"] == "EUR"
    (tmp_path / "copy.json").write_text(shown.replace('"columns"', '"colums"'), encoding="utf-8")
    for done in (cli("templates", "copy.json"), cli("templates", "--templates", ".")):
        assert (done.returncode, "Did you mean 'columns'?" in done.stderr) == (2, True)


@pytest.mark.parametrize("command", ["extract", "check", "templates", "inspect"])
def test_help_has_examples(cli, command):
    assert f"  proofsum {command} " in cli(command, "--help").stdout.partition("Examples:")[2]
