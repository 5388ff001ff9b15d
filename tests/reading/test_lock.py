"""PDFium is not thread-safe, and OCRmyPDF calls it too."""

from concurrent.futures import ThreadPoolExecutor

import pypdfium2 as pdfium
from PIL import Image, ImageDraw

from proofsum.ocr import tesseract
from proofsum.reading.pdf import PDFIUM_LOCK


def lock_is_free():
    if free := PDFIUM_LOCK.acquire(blocking=False):
        PDFIUM_LOCK.release()
    return free


def test_no_other_thread_can_enter_pdfium_while_ocrmypdf_draws_a_page(tmp_path, monkeypatch):
    picture = Image.new("L", (600, 200), "white")
    ImageDraw.Draw(picture).text((40, 60), "Balance", font_size=60)
    picture.save(tmp_path / "page.png", dpi=(300, 300))
    render, free_while_drawing = pdfium.PdfPage.render, []

    def watched_render(*arguments, **options):
        with ThreadPoolExecutor(1) as other_thread:
            free_while_drawing.append(other_thread.submit(lock_is_free).result())
        return render(*arguments, **options)

    monkeypatch.setattr(pdfium.PdfPage, "render", watched_render)
    (lines,) = tesseract.read_pages([tmp_path / "page.png"], ["eng"], jobs=1)
    assert [token.text for line in lines for token in line.tokens] == ["Balance"]
    assert set(free_while_drawing) == {False}
    assert lock_is_free()
