"""OFX 1.0.2, the SGML kind that most banks hand out."""

import datetime
from collections.abc import Iterator, Sequence
from html import escape

from ..document import Document
from ..errors import ProofsumError
from .accounts import DAY, BankAccount, Period, Transaction, balances, by_account, period_of, transactions
from .row_text import marked_description
from .settings import Settings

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
_SUCCESS = ("<STATUS>", "<CODE>0", "<SEVERITY>INFO", "</STATUS>")


def check_bank(settings: Settings) -> None:
    code = settings.bank_id
    if code is not None and not (code.isascii() and code.isalnum() and len(code) <= BANK_ID_LENGTH):
        raise ProofsumError(f"--bank-id {code!r} must be at most {BANK_ID_LENGTH} letters and digits, as in 401276.")


def write_ofx(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    accounts = by_account(documents)
    # The clock would make every run's bytes differ.
    made = max((_span(statement).end for statement in documents), default=datetime.date(1970, 1, 1)) + DAY
    sign_on = ("<SONRS>", *_SUCCESS, f"<DTSERVER>{_noon(made)}", "<LANGUAGE>ENG", "</SONRS>")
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
        yield b"".join(_transaction(statement, transaction) for transaction in transactions(statement))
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


def _transaction(statement: Document, transaction: Transaction) -> bytes:
    date, amount, row = transaction
    text = marked_description(statement, row)
    return _lines(
        "<STMTTRN>",
        f"<TRNTYPE>{'DEBIT' if amount < 0 else 'CREDIT'}",
        f"<DTPOSTED>{_noon(date)}",
        f"<TRNAMT>{amount:f}",
        f"<FITID>{row.id}",
        *([_element("NAME", text[:NAME_LENGTH])] if text else []),
        *([_element("MEMO", text[:MEMO_LENGTH])] if len(text) > NAME_LENGTH else []),
        "</STMTTRN>",
    )


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text.strip(), quote=False)}"


def _noon(date: datetime.date) -> str:
    """Return noon of that day. A bare date means midnight GMT, which an importer in America shows as the day before."""
    return f"{date:%Y%m%d}120000"


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\r\n" for line in lines).encode(errors="replace")
