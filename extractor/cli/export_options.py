"""The options that shape the output."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ..books.rules import read_rules
from ..errors import ProofsumError
from ..formats.registry import FORMATS
from ..formats.settings import Settings, delimiter_of
from .flags import gathered


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, show_default=False)


def _gather(
    format: Annotated[
        str | None,
        typer.Option(
            "--format", "-f", metavar="FORMAT", help=f"{', '.join(FORMATS)}. By default the output's extension, or csv."
        ),
    ] = None,
    allow_unreconciled: Annotated[
        bool, typer.Option("--allow-unreconciled", help="Write the rows of failed and unchecked documents too, marked.")
    ] = False,
    columns: Annotated[
        str | None, _option("--columns", "NAME[=HEADING],...", "CSV and XLSX: write these columns, in this order.")
    ] = None,
    delimiter: Annotated[str | None, _option("--delimiter", "CHARACTER", "CSV: such as ';', or the word tab.")] = None,
    decimal_mark: Annotated[Literal[".", ","] | None, _option("--decimal-mark", ".|,", "CSV: point or comma.")] = None,
    date_format: Annotated[str | None, _option("--date-format", "PATTERN", "CSV and XLSX: such as DD/MM/YYYY.")] = None,
    ledger_accounts: Annotated[
        list[str] | None,
        _option("--ledger-account", "[DIGITS=]NAME", "Ledgers: name the account that ends in DIGITS. May be repeated."),
    ] = None,
    expense_account: Annotated[
        str | None, _option("--expense-account", "NAME", "Ledgers: the other side of money out.")
    ] = None,
    income_account: Annotated[
        str | None, _option("--income-account", "NAME", "Ledgers: the other side of money in.")
    ] = None,
    no_opening: Annotated[
        bool, typer.Option("--no-opening", help="Ledgers: continue books that hold the account and its balance.")
    ] = False,
    bank_id: Annotated[str | None, _option("--bank-id", "CODE", "OFX: the routing number or sort code.")] = None,
    account_type: Annotated[
        Literal["checking", "savings"] | None, _option("--account-type", "checking|savings", "OFX: for bank accounts.")
    ] = None,
    intuit_id: Annotated[str | None, _option("--intuit-id", "N", "QBO: the bank's number in Intuit's list.")] = None,
    rules: Annotated[
        Path | None, _option("--rules", "FILE", "Set payees and accounts by this CSV file of match,payee,account.")
    ] = None,
) -> Settings:
    return Settings(
        format=format,
        allow_unreconciled=allow_unreconciled,
        columns=None if columns is None else tuple(map(_column, columns.split(","))),
        delimiter=None if delimiter is None else delimiter_of(delimiter),
        decimal_mark=decimal_mark,
        date_format=date_format,
        ledger_account=tuple(map(_ledger_account, ledger_accounts or ())) or None,
        expense_account=expense_account,
        income_account=income_account,
        no_opening=no_opening or None,
        bank_id=bank_id,
        account_type=account_type,
        intuit_id=intuit_id,
        rules=None if rules is None else read_rules(rules),
    )


with_export_options = gathered("settings", _gather)


def _column(text: str) -> tuple[str, str]:
    name, _, heading = (part.strip() for part in text.partition("="))
    if not name:
        raise ProofsumError("--columns has an empty name. Write it like date,description,amount=Total.")
    return name, heading or name


def _ledger_account(text: str) -> tuple[str, str]:
    ending, _, name = text.rpartition("=")
    return ending.strip(), name.strip()
