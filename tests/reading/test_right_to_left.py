"""Hebrew and Arabic come out in reading order, with their numbers as printed."""

import io

import pikepdf
import pytest

from tests.paper import paper, read_all, values
from tests.statements import HEADER, TEMPLATE, summary


def with_letters(page):
    """Draw the page from left to right as it is given. Its foreign letters take the codes of accented ones."""
    codes = {letter: 0xC0 + at for at, letter in enumerate(sorted({one for one in page if not one.isascii()}))}
    pairs = "".join(f"<{code:02X}> <{ord(letter):04X}>\n" for letter, code in codes.items())
    table = f"1 begincodespacerange <00> <FF> endcodespacerange {len(codes)} beginbfchar\n{pairs}endbfchar"
    with pikepdf.open(io.BytesIO(paper(page.translate(str.maketrans(codes))))) as pdf:
        for font in pdf.pages[0].Resources.Font.values():
            font.BaseFont, font.FirstChar, font.LastChar, font.Widths = pikepdf.Name.Mono, 0, 255, [600] * 256
            font.ToUnicode = pdf.make_stream(f"begincmap {table} endcmap".encode())
        pdf.save(out := io.BytesIO())
    return out.getvalue()


SHOP, BRANCH, BANK = "חנות", "סניף", "مصرف"


@pytest.mark.parametrize("reader", ["pdfium", "pdfplumber"])
@pytest.mark.parametrize(
    ("from_the_left", "meant"),
    [
        (f"{BRANCH[::-1]} {SHOP[::-1]}", f"{SHOP} {BRANCH}"),
        (f"{BRANCH[::-1]} 24 {SHOP[::-1]}", f"{SHOP} 24 {BRANCH}"),
        (f"-1,204.50 {SHOP[::-1]}", f"{SHOP} -1,204.50"),
        (f"03/02/2025 :{SHOP[::-1]}", f"{SHOP}: 03/02/2025"),
        (f"15-{SHOP[::-1]}", f"{SHOP}-15"),
        (f"(12 {BRANCH[::-1]}) {SHOP[::-1]}", f"{SHOP} ({BRANCH} 12)"),
        (f"{BRANCH[::-1]} Blue Cafe {SHOP[::-1]}", f"{SHOP} Blue Cafe {BRANCH}"),
        (f"Card 12 {BRANCH[::-1]} {SHOP[::-1]}", f"Card 12 {SHOP} {BRANCH}"),
        (f"\u0661\u0662\u0663 {BANK[::-1]}", f"{BANK} \u0661\u0662\u0663"),
        ("\ufee1\ufefc\ufeb3", "سلام"),
    ],
    ids=["words", "number", "minus", "date", "hyphen", "brackets", "Latin within", "Latin first", "Arabic", "shaped"],
)
def test_a_description_is_read_from_the_right(from_the_left, meant, reader):
    page = f"{summary('95.00')}{HEADER}\n03/04     {from_the_left:30}-5.00        95.00"
    (document,) = read_all(with_letters(page), TEMPLATE, reader=reader)
    assert document.reconciled
    assert values(document, "date", "description", "amount") == [("2025-03-04", meant, "-5.00")]
