"""Read an invoice's XML by the syntax that its root names, whether it lies in a PDF or is a file of its own."""

import re

from .. import limits
from ..errors import InputError
from ..reading.attachments import Attachment
from ..reading.xml_root import CII_ROOTS, UBL_ROOTS, root_name
from .en16931 import read_en16931
from .fatturapa import read_fatturapa
from .ksef import read_ksef
from .model import Item, TaxLine, XmlInvoice
from .nodes import parse_root

__all__ = ["Item", "TaxLine", "XmlInvoice", "read_invoice", "read_invoices"]

_STANDARD_NAME = re.compile(r"factur-x|zugferd|xrechnung", re.IGNORECASE)
_EUROPEAN_ROOTS = (*CII_ROOTS, *UBL_ROOTS)


def read_invoice(attachment: Attachment) -> XmlInvoice | None:
    """Return a PDF's invoice, or None if the file is about something else. Raises InputError if it cannot be read."""
    name, data, is_damaged = attachment
    if not (_STANDARD_NAME.search(name) or (data and root_name(data) in _EUROPEAN_ROOTS)):
        return None
    if data is None:
        raise InputError(limits.XML_SIZE.refusal("it holds"))
    if is_damaged:
        raise InputError("it is damaged: its checksum does not hold.")
    root, element = parse_root(data)
    return read_en16931(root, element) if root in _EUROPEAN_ROOTS else None


def read_invoices(data: bytes) -> list[XmlInvoice]:
    """Return the invoices of an XML file, or raise InputError."""
    limits.XML_SIZE.check(len(data), "the XML holds")
    try:
        root, element = parse_root(data)
        if root in _EUROPEAN_ROOTS:
            return [read_en16931(root, element)]
        if root == "FatturaElettronica":
            return read_fatturapa(element)
        if root == "Faktura":
            return [read_ksef(element)]
    except InputError as error:
        raise InputError(f"the XML cannot be read: {error} Get the invoice again, or as a PDF.") from error
    except ArithmeticError as error:
        raise InputError("the XML has figures that are too large to be true. Get the invoice again.") from error
    raise InputError(f"XML of the form {root} is not read. Get the invoice as a PDF.")
