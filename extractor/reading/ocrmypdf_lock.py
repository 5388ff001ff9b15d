"""This OCRmyPDF plugin makes OCRmyPDF hold our PDFium lock while it draws a page.

OCRmyPDF has a lock of its own, which does not keep it out of PDFium while another thread reads a PDF here. It draws
in worker threads, so it must not be called from inside `open_pdf`: they would wait for the caller for ever.
"""

from collections.abc import Iterator

from ocrmypdf import hookimpl

from .pdf import PDFIUM_LOCK


@hookimpl(hookwrapper=True)
def rasterize_pdf_page() -> Iterator[None]:
    with PDFIUM_LOCK:
        yield
