"""Photos of a sheet: on a desk, as HEIC, of several pages, blurred and cut off."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter

import proofsum
from proofsum.pipeline import Options, read, read_without_ocr
from proofsum.pipeline import picture as page_picture
from proofsum.reading.source import Source
from proofsum.scans.ocr.levelling import WHOLE, find_sheet
from samples.drawing.scan import photograph
from tests.scans import slip
from tests.scans.slip import LINES, ROWS, outcome, picture, saved
from tests.statements import TEMPLATE

CORNERS = (0.12, 0.08), (0.93, 0.15), (0.88, 0.9), (0.06, 0.84)


def warnings(document):
    return [finding.message for finding in document.findings if finding.warning]


@pytest.mark.parametrize("desk", [40, 160])
def test_the_sheet_is_found_on_the_desk(desk):
    assert np.allclose(find_sheet(np.asarray(photograph(picture(), CORNERS, desk))), CORNERS, atol=0.015)


def test_nothing_is_cut_from_a_page_that_has_a_dark_frame_inside_it():
    shades = np.array(picture())
    shades[150:500, 150:900], shades[180:470, 180:870] = 60, 240
    assert np.array_equal(find_sheet(shades), WHOLE)


def test_a_photo_taken_at_a_slant_and_sideways_reads_as_its_original():
    document = slip.read(saved(photograph(picture(), CORNERS).rotate(90, expand=True), "JPEG"))
    assert (outcome(document), warnings(document)) == (("reconciled", ROWS), [])


def test_the_words_of_a_photo_lie_on_the_picture_that_review_shows():
    source = Source("photo", saved(photograph(picture(), CORNERS), "JPEG"))
    (page,) = read(source, Options())
    ink = np.asarray(page_picture(source, Options(), page, 72).convert("L"))[5:-5, 5:-5] < 120
    assert ink.any()
    for word in page.words:
        ink[round(word.top) - 5 : round(word.bottom) - 4, round(word.x0) - 6 : round(word.x1) - 4] = False
    assert not ink.any()


def test_a_photo_that_is_mostly_a_dark_desk_is_not_taken_for_a_blank_page():
    small = (0.2, 0.2), (0.8, 0.22), (0.8, 0.8), (0.2, 0.78)
    desk = photograph(picture(), small, 40).point(lambda shade: 30 if shade < 45 else shade)
    (page,) = read_without_ocr(Source("photo", saved(desk, "PDF")), Options())
    assert page.method == "scan"


def test_a_heic_photo():
    """The file is `picture()`, saved as HEIC."""
    data = (Path(__file__).parent / "slip.heic").read_bytes()
    assert outcome(slip.read(data)) == ("reconciled", ROWS)
    with pytest.raises(proofsum.InputError, match="cut off or damaged"):
        slip.read(data[: len(data) // 2])


def test_photos_are_joined_as_the_pages_of_one_document(cli, tmp_path):
    photograph(picture(lines=LINES[:7]), CORNERS).save(tmp_path / "b.jpg")
    picture(lines=(LINES[4], *LINES[7:])).save(tmp_path / "a.png")
    assert cli("join", "b.jpg", "a.png", "-o", "march.pdf").returncode == 0
    joined = (tmp_path / "march.pdf").read_bytes()
    assert outcome(slip.read(joined)) == ("reconciled", ROWS)
    assert (cli("join", "a.png", "-o", "march.pdf").returncode, (tmp_path / "march.pdf").read_bytes()) == (2, joined)
    refused = cli("join", "a.png", "march.pdf", "-o", "other.pdf")
    assert (refused.returncode, "march.pdf: this is not a picture" in refused.stderr) == (3, True)


def test_a_blurred_photo_says_how_to_take_it_again(tmp_path):
    (tmp_path / "slip.json").write_text(json.dumps({"format": 1} | TEMPLATE | {"identify": {"all": ["New balance"]}}))
    blurred = saved(picture().filter(ImageFilter.GaussianBlur(6)), "JPEG")
    with pytest.raises(proofsum.InputError, match=r"too blurred to read\. Take it again"):
        proofsum.extract(blurred, tmp_path / "slip.json")


def test_a_photo_that_is_cut_off_says_so_and_its_dates_are_not_trusted():
    whole = picture()
    document = slip.read(saved(whole.crop((84, 0, whole.width, whole.height)), "JPEG"))
    assert document.status == "failed"
    assert warnings(document) == ["page 1 is cut off. Take it again with all four corners of the sheet in the picture."]


def test_a_tiny_picture_is_an_error():
    with pytest.raises(proofsum.InputError, match="no text"):
        slip.read(saved(Image.linear_gradient("L").resize((3, 2)), "PNG"))
