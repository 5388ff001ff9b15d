"""ISO 20022 camt.053.001.02, the bank statement that European accounting programs take."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from html import escape

from ..books.rules import payee_of
from ..books.statements import Transaction, balances, by_account, period_of, transactions
from ..document import BankAccount, Document
from ..evidence.identifiers import is_valid_iban
from .accounts import labelled_accounts
from .row_text import marked_description, one_line
from .settings import Settings, needs_several_files

NAMESPACE = "urn:iso:std:iso:20022:tech:xsd:camt.053.001.02"
# The lengths that the schema allows, in characters.
ACCOUNT_LENGTH, TEXT_LENGTH, INFORMATION_LENGTH = 34, 140, 500


def write_camt(documents: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    if len(accounts := by_account(documents)) > 1:
        names = " and ".join(map(str, accounts))
        raise needs_several_files(
            f"an importer may give one account all of a camt.053 file, and this would have {names}."
        )
    # The clock would make every run's bytes differ.
    made = f"{max((period_of(each).end for each in documents), default='1970-01-01')}T23:59:59"
    header = _element("MsgId", _id(documents[0]) if documents else "empty") + _element("CreDtTm", made)
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<Document xmlns="{NAMESPACE}">\n<BkToCstmrStmt>\n'.encode()
    yield f"<GrpHdr>{header}</GrpHdr>\n".encode()
    for account, statements in accounts.items():
        for statement in statements:
            yield "".join(f"{line}\n" for line in _statement(account, statement)).encode()
    yield b"</BkToCstmrStmt>\n</Document>\n"


def camt_files(documents: Sequence[Document], settings: Settings) -> Iterator[tuple[str, bytes]]:
    return ((label, b"".join(write_camt(statements, settings))) for label, statements in labelled_accounts(documents))


def _statement(account: BankAccount, statement: Document) -> Iterator[str]:
    (start, end), both = period_of(statement), balances(statement)
    assert both, "a statement without a balance is refused"
    number = (account.number or account.template)[-ACCOUNT_LENGTH:]
    yield "<Stmt>" + _element("Id", _id(statement)) + _element("CreDtTm", f"{end}T23:59:59")
    yield _nested("FrToDt", _element("FrDtTm", f"{start}T00:00:00"), _element("ToDtTm", f"{end}T23:59:59"))
    identity = _element("Id/IBAN" if is_valid_iban(number) else "Id/Othr/Id", number)
    yield _nested("Acct", identity, _element("Ccy", account.currency))
    for code, balance, date in (("OPBD", both[0], start), ("CLBD", both[1], end)):
        yield _nested("Bal", _element("Tp/CdOrPrtry/Cd", code), _money(balance, account), _element("Dt/Dt", str(date)))
    yield from (_entry(account, statement, transaction) for transaction in transactions(statement))
    yield "</Stmt>"


def _entry(account: BankAccount, statement: Document, transaction: Transaction) -> str:
    date, amount, row = transaction
    text, payee = marked_description(statement, row), one_line(payee_of(row))
    parts = (text[at : at + TEXT_LENGTH] for at in range(0, len(text), TEXT_LENGTH))
    return _nested(
        "Ntry",
        _element("NtryRef", row.id),
        _money(amount, account),
        _element("Sts", "BOOK"),
        _element("BookgDt/Dt", str(date)),
        _element("ValDt/Dt", str(row.values.get("value_date") or date)),
        _element("AcctSvcrRef", row.id),
        _element("BkTxCd/Prtry/Cd", "NMSC"),  # The code for a transaction of no known kind.
        _nested(
            "NtryDtls/TxDtls",
            _element("Refs/AcctSvcrRef", row.id),
            _element(f"RltdPties/{'Cdtr' if amount < 0 else 'Dbtr'}/Nm", payee[:TEXT_LENGTH]),
            _nested("RmtInf", *(_element("Ustrd", part) for part in parts)),
        ),
        _element("AddtlNtryInf", text[:INFORMATION_LENGTH]),
    )


def _id(statement: Document) -> str:
    """Return an id that is the same at every export, and differs between the statements of one file."""
    number = statement.booking.account.number[-8:] if statement.booking else ""
    return (
        f"{period_of(statement).end:%Y%m%d}-{(statement.sha256 or '')[:8]}-{min(statement.pages, default=1)}-{number}"
    )


def _money(amount: Decimal, account: BankAccount) -> str:
    return f'<Amt Ccy="{account.currency}">{abs(amount):f}</Amt>' + _element(
        "CdtDbtInd", "DBIT" if amount < 0 else "CRDT"
    )


def _element(path: str, text: str) -> str:
    return _nested(path, escape(text, quote=False))


def _nested(path: str, *content: str) -> str:
    """Return the content inside each element of the path, or nothing if it is empty, which the schema forbids."""
    xml = "".join(content)
    for tag in reversed(path.split("/")) if xml else ():
        xml = f"<{tag}>{xml}</{tag}>"
    return xml
