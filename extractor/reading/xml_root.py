"""Tell an invoice's XML from any other file by its root element, without parsing it."""

import codecs
import re

CII_ROOTS = ("CrossIndustryInvoice", "CrossIndustryDocument")
UBL_ROOTS = ("Invoice", "CreditNote")
INVOICE_ROOTS = (*CII_ROOTS, *UBL_ROOTS, "FatturaElettronica", "FatturaElettronicaSemplificata", "Faktura")
ENVELOPE = "StandardBusinessDocument"
"""A Peppol access point may deliver an invoice inside this element."""
_PREFIX = rb"(?:[\w.-]++:)?"
_FIRST_TAG = re.compile(rb"(?:\xef\xbb\xbf|\s++|<\?.*?\?>|<!--.*?-->)*+<" + _PREFIX + rb"(!?[\w.-]++)", re.DOTALL)
_INVOICE_TAG = re.compile(rb"<%b(%b)[\s>]" % (_PREFIX, "|".join(INVOICE_ROOTS).encode()))


def is_invoice_xml(data: bytes) -> bool:
    return root_name(data) in INVOICE_ROOTS


def root_name(data: bytes) -> str | None:
    """Return the name of the root element, or that of the invoice in an envelope. It is None if this is no XML.

    Comments and instructions of any length may stand before the root.
    """
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", errors="replace").encode()
    tag = _FIRST_TAG.match(data)
    if tag and tag[1].decode() in (ENVELOPE, "!DOCTYPE"):
        tag = _INVOICE_TAG.search(data, tag.end()) or tag
    return tag[1].decode() if tag else None
