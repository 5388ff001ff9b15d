"""`proofsum decide`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from ..books.decisions import FILE_NAME, Decisions, Settlement, read_decisions
from ..errors import ProofsumError
from ..formats.atomic import replace_file
from .terminal import say


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, show_default=False)


def decide(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", show_default=False)],
    leave_out: Annotated[list[Path] | None, _option("--leave-out", "FILE", "This file does not count.")] = None,
    same_account: Annotated[
        list[str] | None, _option("--same-account", "NUMBER=NUMBER", "These two numbers are one account's.")
    ] = None,
    apart: Annotated[list[str] | None, _option("--apart", "NUMBER", "This number is an account of its own.")] = None,
    name: Annotated[list[str] | None, _option("--name", "NUMBER=NAME", "Call this account so.")] = None,
    paid: Annotated[list[str] | None, _option("--paid", "NUMBER=ID,...", "These rows pay that invoice.")] = None,
    unpaid: Annotated[list[str] | None, _option("--unpaid", "NUMBER", "No row pays this invoice.")] = None,
    supplier: Annotated[str, _option("--supplier", "NAME", "Whose invoice it is, if two have its number.")] = "",
    own_name: Annotated[list[str] | None, _option("--own-name", "NAME", "Invoices from this name are sales.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Take these decisions back.")] = False,
) -> None:
    """Settle what a folder's documents leave open, or list what is settled.

    The decisions are kept in the folder. Every command that is given the folder honours them.

    \b
    Examples:
      proofsum decide shoebox/ --leave-out shoebox/bank/april.pdf
      proofsum decide shoebox/ --paid AT-4452=3f1c09a7d2b84e60c5aa
    """
    if not os.path.isdir(folder):  # noqa: PTH112 (Path raises for a long name)
        raise ProofsumError(f"{folder} is no folder. Give the folder that you give to `proofsum extract`.")
    path = folder / FILE_NAME
    known = read_decisions(path) if path.exists() else Decisions()
    if supplier and not (paid or unpaid):
        raise ProofsumError("--supplier says whose invoice is meant. Give it with --paid or --unpaid.")
    if forget:  # Whichever rows were said to pay an invoice, the decision is taken back.
        paid, unpaid = [], [*(unpaid or ()), *(text.rpartition("=")[0] or text for text in paid or ())]
    settlements = [Settlement(number, supplier, _ids(rows)) for number, rows in _pairs(paid, "--paid", "ID,ID")]
    said = Decisions(
        tuple(_path_from(folder, file, must_exist=not forget) for file in leave_out or ()),
        tuple(_pairs(same_account, "--same-account", "NUMBER")),
        tuple(each.strip() for each in own_name or ()),
        (*settlements, *(Settlement(number.strip(), supplier, ()) for number in unpaid or ())),
        tuple(number.strip() for number in apart or ()),
        tuple(_pairs(name, "--name", "NAME")),
    )
    decisions = known.without(said) if forget else known.including(said)
    if forget and decisions == known:
        raise ProofsumError(f"there is no such decision. `proofsum decide {folder}` lists those there are.")
    if decisions != known:
        try:
            replace_file(path, [decisions.as_json()])
        except OSError as error:
            raise ProofsumError(f"cannot write {path}: {error.strerror}. Check the folder's permissions.") from error
    for line in list(_described(decisions)) or ["Nothing has been decided for this folder."]:
        say(line)
    if decisions != known and not forget:
        say("The next run checks this against the documents, and warns if it cannot hold.")


def _pairs(texts: list[str] | None, flag: str, form: str) -> Iterator[tuple[str, str]]:
    for text in texts or ():
        first, _, second = (part.strip() for part in text.rpartition("="))
        if not (first and second):
            raise ProofsumError(f"{flag} {text!r} lacks a part. Write it as NUMBER={form}.")
        yield first, second


def _ids(text: str) -> tuple[str, ...]:
    ids = tuple(text.replace(",", " ").casefold().split())
    if flawed := [id for id in ids or [text] if not re.fullmatch("[0-9a-f]{20}", id)]:
        raise ProofsumError(f"{flawed[0]!r} is no row's id. Copy its 20 characters from row_ids in `-f matches`.")
    return ids


def _path_from(folder: Path, file: Path, must_exist: bool) -> str:
    """Return a file's path from the folder. The user may give it from there, or from where the command runs."""
    root = Path(os.path.abspath(folder))  # noqa: PTH100 (links are not followed)
    for path in (Path(os.path.abspath(each)) for each in (file, folder / file)):  # noqa: PTH100
        # A member of a ZIP or a mail has the path that it would have in a folder of that name.
        exists = os.path.lexists(path) or any(map(os.path.isfile, path.parents))
        if root in path.parents and (exists or not must_exist):
            return path.relative_to(root).as_posix()
    raise ProofsumError(f"{file} is no file in {folder}. Give its path as the warning shows it.")


def _described(decisions: Decisions) -> Iterator[str]:
    yield from (f"{name} is left out." for name in decisions.left_out)
    yield from (f"{' and '.join(numbers)} are one account." for numbers in decisions.same_account)
    yield from (f"{number} is an account of its own." for number in decisions.apart)
    yield from (f"{number} is called {name}." for number, name in decisions.account_names)
    yield from (f"Invoices from {name} are sales." for name in decisions.own_names)
    for number, supplier, rows in decisions.paid:
        invoice = f"{number} from {supplier}" if supplier else number
        yield f"{invoice} is paid by {', '.join(rows)}." if rows else f"{invoice} is unpaid."
