"""Parse an invoice's XML within the guards, and read typed values from it by tables of paths."""

import datetime
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from lxml import etree

from ..errors import InputError
from ..reading.xml_root import ENVELOPE, INVOICE_ROOTS
from ..validators.records import ZERO

Paths = Mapping[str, str]
"""Each value's name maps to its paths, parted by spaces. They have no namespaces, which change with each version."""

CENT = Decimal("0.01")
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:\.\d{0,20})?|\.\d{1,20})", re.ASCII)
_IBAN = re.compile(r"[A-Z]{2}\d\d[A-Z\d]{11,30}")


class Node(NamedTuple):
    element: Any
    paths: Paths

    def nodes(self, name: str) -> list["Node"]:
        steps = (path.split("/") for path in self.paths[name].split())
        paths = ("/".join(step if step == "*" else f"{{*}}{step}" for step in path) for path in steps)
        return [Node(element, self.paths) for path in paths for element in self.element.findall(path)]

    def texts(self, name: str, currency: str | None = None) -> list[str]:
        """Return the texts that are not blank. With a `currency`, those marked as in another are left out."""
        elements = (node.element for node in self.nodes(name))
        own = (each for each in elements if not currency or each.get("currencyID", currency) == currency)
        return list(filter(None, (" ".join((each.text or "").split()) for each in own)))

    def text(self, name: str, currency: str | None = None) -> str:
        return next(iter(self.texts(name, currency)), "")

    def number(self, name: str, currency: str | None = None) -> Decimal | None:
        if (text := self.text(name, currency)) and not _NUMBER.fullmatch(text):
            raise InputError(f"its {name.replace('_', ' ')} {text[:40]!r} is no number.")
        return Decimal(text) if text else None

    def money(self, name: str, currency: str | None = None) -> Decimal | None:
        """Return an amount without the zeros that some writers add after the cents."""
        value = self.number(name, currency)
        if value is None or value != value.quantize(CENT):
            return value
        return min(value, value.quantize(CENT), key=lambda each: len(str(each)))

    def date(self, name: str) -> datetime.date | None:
        try:
            return datetime.date.fromisoformat(text[:10].removesuffix("T")) if (text := self.text(name)) else None
        except ValueError as error:
            raise InputError(f"its {name.replace('_', ' ')} {text[:40]!r} is no date.") from error

    def identity(self) -> tuple[str, datetime.date, str]:
        """Return the invoice's number, date and currency, or raise InputError if it lacks one."""
        number, date, currency = self.text("number"), self.date("date"), self.text("currency")
        if not (number and date and re.fullmatch("[A-Z]{3}", currency)):
            raise InputError("it lacks the invoice's number, date or currency.")
        return number, date, currency


def parse_root(data: bytes) -> tuple[str, Any]:
    """Return the name and the element of the root, or of the invoice in an envelope. Raises InputError."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"it is damaged at line {error.lineno}.") from error
    if root.getroottree().docinfo.doctype:
        raise InputError("it declares a document type or entities, which no invoice does.")
    if _name_of(root) == ENVELOPE:
        root = next((child for child in root if _name_of(child) in INVOICE_ROOTS), root)
    return _name_of(root), root


def ibans_among(accounts: Iterable[str]) -> list[str]:
    """Return the accounts that have an IBAN's form, without their spaces. Others are national account numbers."""
    bare = (account.replace(" ", "").upper() for account in accounts)
    return list(dict.fromkeys(filter(_IBAN.fullmatch, bare)))


def sum_of(values: Iterable[Decimal | None]) -> Decimal:
    return sum(filter(None, values), ZERO)


def _name_of(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
