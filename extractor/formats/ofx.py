"""OFX 1.0.2, the SGML kind that most banks hand out, and the dialect of it that QuickBooks Desktop takes."""

import datetime
import re
import unicodedata
from collections.abc import Iterator, Sequence
from html import escape

from ..books.entries import DAY
from ..books.period import Period
from ..books.rules import check_number_of, payee_of
from ..books.statements import Transaction, balances, by_account, period_of, transactions
from ..document import BankAccount, Document
from ..errors import ProofsumError
from .accounts import labelled_accounts
from .row_text import marked_description, one_line
from .settings import Settings, needs_several_files

# The lengths that the specification allows, in characters.
NAME_LENGTH, MEMO_LENGTH, ACCOUNT_LENGTH, BANK_ID_LENGTH = 32, 255, 22, 9
_NO_BANK_ID = "0" * BANK_ID_LENGTH
_HEADER = (
    "OFXHEADER:100",
    "DATA:OFXSGML",
    "VERSION:102",
    "SECURITY:NONE",
    "ENCODING:UNICODE",  # This version's name for UTF-8.
    "CHARSET:NONE",
    "COMPRESSION:NONE",
    "OLDFILEUID:NONE",
    "NEWFILEUID:NONE",
    "",
)
_WINDOWS_ENCODING = ("ENCODING:UNICODE\r\nCHARSET:NONE", "ENCODING:USASCII\r\nCHARSET:1252")
"""QuickBooks Desktop reads no UTF-8, so its header says this instead."""
_SUCCESS = ("<STATUS>", "<CODE>0", "<SEVERITY>INFO", "</STATUS>")


def check_bank(settings: Settings) -> None:
    code = settings.bank_id
    if code is not None and not (code.isascii() and code.isalnum() and len(code) <= BANK_ID_LENGTH):
        raise ProofsumError(f"--bank-id {code!r} must be at most {BANK_ID_LENGTH} letters and digits, as in 401276.")


def check_intuit_id(settings: Settings) -> None:
    check_bank(settings)
    if not re.fullmatch("[0-9]{1,9}", settings.intuit_id or ""):
        raise ProofsumError(
            "QuickBooks Desktop takes a file only with the bank's number in Intuit's list. Give it with --intuit-id N. "
            "It follows <INTU.BID> in any .qbo file from that bank."
        )


def write_qbo(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    if len(accounts := by_account(documents)) > 1:
        raise needs_several_files(
            f"QuickBooks Desktop takes one account a file, not {' and '.join(map(str, accounts))}."
        )
    text = b"".join(write_ofx(documents, settings)).decode().replace(*_WINDOWS_ENCODING, 1)
    yield unicodedata.normalize("NFC", text).encode("cp1252", errors="replace")


def qbo_files(documents: Sequence[Document], settings: Settings) -> Iterator[tuple[str, bytes]]:
    return ((label, b"".join(write_qbo(statements, settings))) for label, statements in labelled_accounts(documents))


def write_ofx(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    accounts = by_account(documents)
    # The clock would make every run's bytes differ.
    made = max((_span(statement).end for statement in documents), default=datetime.date(1970, 1, 1)) + DAY
    code = settings.intuit_id
    bank = ("<FI>", "<ORG>Bank", f"<FID>{code}", "</FI>", f"<INTU.BID>{code}") if code else ()
    sign_on = ("<SONRS>", *_SUCCESS, f"<DTSERVER>{_noon(made)}", "<LANGUAGE>ENG", *bank, "</SONRS>")
    yield _lines(*_HEADER, "<OFX>", "<SIGNONMSGSRSV1>", *sign_on, "</SIGNONMSGSRSV1>")
    for card, tag in ((False, "BANKMSGSRSV1"), (True, "CREDITCARDMSGSRSV1")):
        if own := [(number, account) for number, account in enumerate(accounts, 1) if account.card == card]:
            yield _lines(f"<{tag}>")
            for number, account in own:
                yield from _response(number, account, accounts[account], settings)
            yield _lines(f"</{tag}>")
    yield _lines("</OFX>")


def _response(number: int, account: BankAccount, statements: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    """Yield all of an account's months as one list, since importers take each list for an account of its own."""
    prefix = "CC" if account.card else ""
    starts, ends = zip(*map(_span, statements), strict=True)
    start, end, last = min(starts), max(ends), balances(statements[-1])
    assert last, "a statement without a balance is refused"
    yield _lines(f"<{prefix}STMTTRNRS>", f"<TRNUID>{number}", *_SUCCESS, f"<{prefix}STMTRS>")
    yield _lines(f"<CURDEF>{account.currency}", *_account(account, settings))
    # DTEND is exclusive: it is where the next statement starts.
    yield _lines("<BANKTRANLIST>", f"<DTSTART>{_noon(start)}", f"<DTEND>{_noon(end + DAY)}")
    for statement in statements:
        yield b"".join(_transaction(statement, transaction, settings) for transaction in transactions(statement))
    yield _lines("</BANKTRANLIST>", "<LEDGERBAL>", f"<BALAMT>{last[1]:f}", f"<DTASOF>{_noon(end)}", "</LEDGERBAL>")
    yield _lines(f"</{prefix}STMTRS>", f"</{prefix}STMTTRNRS>")


def _span(statement: Document) -> Period:
    """Return the period, widened to take in every transaction. A card's purchases may be older than the period."""
    dates = [*period_of(statement), *(transaction.date for transaction in transactions(statement))]
    return Period(min(dates), max(dates))


def _account(account: BankAccount, settings: Settings) -> tuple[str, ...]:
    # A long IBAN loses its start, which all of a bank's accounts share.
    number = _element("ACCTID", (account.number or account.template)[-ACCOUNT_LENGTH:])
    if account.card:
        return "<CCACCTFROM>", number, "</CCACCTFROM>"
    bank, kind = _element("BANKID", settings.bank_id or _NO_BANK_ID), (settings.account_type or "checking").upper()
    return "<BANKACCTFROM>", bank, number, f"<ACCTTYPE>{kind}", "</BANKACCTFROM>"


def _transaction(statement: Document, transaction: Transaction, settings: Settings) -> bytes:
    date, amount, row = transaction
    text, payee = marked_description(statement, row), one_line(payee_of(row))
    check = check_number_of(row) if amount < 0 and settings.intuit_id else ""
    return _lines(
        "<STMTTRN>",
        f"<TRNTYPE>{'CHECK' if check else 'DEBIT' if amount < 0 else 'CREDIT'}",
        f"<DTPOSTED>{_noon(date)}",
        f"<TRNAMT>{amount:f}",
        f"<FITID>{row.id}",
        *([f"<CHECKNUM>{check}"] if check else []),
        *([_element("NAME", (payee or text)[:NAME_LENGTH])] if payee or text else []),
        *([_element("MEMO", text[:MEMO_LENGTH])] if len(text) > (0 if payee else NAME_LENGTH) else []),
        "</STMTTRN>",
    )


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text.strip(), quote=False)}"


def _noon(date: datetime.date) -> str:
    """Return noon of that day. A bare date means midnight GMT, which an importer in America shows as the day before."""
    return f"{date:%Y%m%d}120000"


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\r\n" for line in lines).encode(errors="replace")
