"""A survey is what the app keeps of a file that it has read."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..batch.serialise import pack, pack_document
from ..books.entries import Entry, Posting, entry_of, postings_of
from ..document import Document
from ..templating.library import DocumentText, TemplateFile
from .wording import finding_in_words, plainly, verdict_in_words


@dataclass(frozen=True, slots=True)
class Surveyed:
    """The first page needs none of a document's rows and findings, so those stay packed."""

    document: Document
    entry: Entry
    postings: Sequence[Posting]
    verdict: str
    reason: str
    """This says why the document is held back, if it is."""
    has_warnings: bool


@dataclass(frozen=True, slots=True)
class Survey:
    documents: Sequence[Surveyed]
    """There are none if no template reads any part of the file."""
    texts: Sequence[tuple[str, bool]]
    """Templates are chosen by these texts. Each comes with whether it was scanned."""
    scans: bytes
    is_locked: bool
    parts: Sequence[int] = ()
    """These are the indexes of the documents' stretches."""

    @property
    def is_settled(self) -> bool:
        return bool(self.documents) and all(each.entry.reconciled for each in self.documents)

    def is_read_by(self, template: str) -> bool:
        return any(each.entry.template == template for each in self.documents)

    def may_be_for(self, template: TemplateFile) -> bool:
        return any(template.may_identify(DocumentText(*each)) for each in self.texts)


def survey_of(documents: Sequence[Document], texts: Sequence[DocumentText], scans: bytes, is_locked: bool) -> Survey:
    surveyed = [_surveyed(document, position) for position, document in enumerate(documents)]
    return Survey(surveyed, [(each.text, each.scanned) for each in texts], scans, is_locked)


def _surveyed(document: Document, position: int) -> Surveyed:
    entry = entry_of(document, position)
    postings = pack(postings_of(document) if entry.is_of_an_account else ())
    has_warnings = any(each.warning for each in document.findings)
    return Surveyed(
        pack_document(document), entry, postings, verdict_in_words(document), _reason(document), has_warnings
    )


def _reason(document: Document) -> str:
    if document.error and document.kind:
        return "Its saved corrections no longer fit it. Open it to see which are kept."
    if document.error:
        return plainly(document.error.partition(": ")[0] if document.pages else document.error)
    faults = (each for each in document.findings if each.fails)
    return next(
        (finding_in_words(each, "the XML states" if document.is_xml else "the page prints") for each in faults), ""
    )
