"""Form fields and text boxes are read as they show, and other annotations are not."""

import pytest
from pikepdf import Dictionary, Name

from tests.paper import SIZE, faults, paper
from tests.reading.test_visibility import AMOUNT, BAKERY, DATE, FIRST, ROWS, edited, place, read, rows

pytestmark = pytest.mark.parametrize("reader", ["pdfium", "pdfplumber"])


def annotated(data, cell, subtype, shows=None, line=7, **keys):
    """The file with an annotation over the cell. `shows` is the text of its appearance, on white."""
    left, bottom, width, height = place(cell, line)

    def add(pdf, page):
        annotation = Dictionary(Subtype=Name(subtype), Rect=[left, bottom, left + width, bottom + height], **keys)
        if shows is not None:
            font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Courier)
            content = f"1 g 0 0 {width} {height} re f 0 g BT /C {SIZE} Tf 0 2.5 Td ({shows}) Tj ET".encode()
            resources = Dictionary(Font=Dictionary(C=font))
            form = pdf.make_stream(content, Subtype=Name.Form, BBox=[0, 0, width, height], Resources=resources)
            annotation.AP = Dictionary(N=form)
        page.Annots = [pdf.make_indirect(annotation)]
        if subtype == "/Widget":
            pdf.Root.AcroForm = Dictionary(Fields=page.Annots)

    return edited(data, add)


@pytest.mark.parametrize(
    ("printed", "subtype", "keys"),
    [
        ("-1.00", "/FreeText", {"shows": "-7.00"}),
        ("-1.00", "/FreeText", {"Contents": "-7.00", "C": [1, 1, 0.8], "DA": "/Helv 9 Tf"}),
        ("     ", "/Widget", {"shows": "-7.00", "FT": Name.Tx, "V": "-7"}),
        ("     ", "/Widget", {"FT": Name.Tx, "V": "-7.00", "Q": 2}),
    ],
    ids=["a text box", "a text box left to the viewer", "a field", "a field left to the viewer"],
)
def test_a_text_box_or_a_form_field_is_read_as_it_shows(printed, subtype, keys, reader):
    data = paper(f"{FIRST}\n{BAKERY.replace('-7.00', printed)}")
    assert rows(annotated(data, AMOUNT, subtype, **keys), reader) == ROWS


def test_a_highlight_a_hidden_box_and_a_remark_change_nothing(reader):
    data = paper(f"{FIRST}\n{BAKERY}")
    left, bottom, width, height = place(AMOUNT)
    corners = [left, bottom + height, left + width, bottom + height, left, bottom, left + width, bottom]
    for changed in (
        annotated(data, AMOUNT, "/Highlight", C=[1, 1, 0], QuadPoints=corners),
        annotated(data, AMOUNT, "/FreeText", "-9.00", F=2),
        annotated(data, (22, 30), "/FreeText", "checked", Contents="checked"),
        annotated(data, (22, 30), "/Stamp", "PAID"),
    ):
        assert rows(changed, reader) == ROWS


@pytest.mark.parametrize(("subtype", "keys"), [("/Stamp", {"shows": "03/09"}), ("/Square", {"IC": [0, 0, 0]})])
def test_an_annotation_that_is_not_read_fails_the_figure_under_it(subtype, keys, reader):
    document = read(annotated(paper(f"{FIRST}\n{BAKERY}"), DATE, subtype, **keys), reader)
    assert "covered text" in [finding.name for finding in faults(document)]
