"""The Python way in."""

import os
from collections.abc import Sequence

from .corrections.file import find
from .document import Document, NotReconciledError
from .extraction import process
from .formats.verdict import describe
from .pipeline import Options
from .reading.pdf import Ocr, Reader
from .reading.source import Input, load


def extract(
    source: Input,
    template: str | os.PathLike[str] | None = None,
    *,
    templates: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] = (),
    passwords: str | Sequence[str] = (),
    reader: Reader = "pdfium",
    ocr: Ocr = "auto",
    language: str | None = None,
    corrections: str | os.PathLike[str] | None = None,
    allow_unreconciled: bool = False,
) -> list[Document]:
    """Read a file, given as a path, bytes or a binary file object, and prove each document in it.

    `template` is a name or the path of a .json file; without it the template is identified from the text.
    `templates` are further folders to look in.
    Scanned pages are read by OCR in `language`, or else the template's. `ocr` may be "never" or "force".
    `corrections` is the path of a corrections file. Without it, NAME.corrections.json beside NAME.pdf is applied.

    Raises NotReconciledError if a document is failed or unchecked, unless `allow_unreconciled` is set;
    InputError if the file cannot be read, no template fits or the corrections do not fit;
    TemplateError if a template is invalid.
    """
    folders = (templates,) if isinstance(templates, str | os.PathLike) else tuple(templates)
    passwords = (passwords,) if isinstance(passwords, str) else tuple(passwords)
    options = Options(template, folders, passwords, reader, ocr, language)
    path = source if isinstance(source, str | os.PathLike) else None
    documents = process(load(source), options, corrections=find(path, corrections))
    held = [document for document in documents if not document.reconciled]
    if held and not allow_unreconciled:
        raise NotReconciledError("\n".join(line for document in held for line in describe(document)), documents)
    return documents
