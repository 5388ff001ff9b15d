"""Do what the user asks of the folder as a whole. Each action takes the request's texts."""

import re
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from ..batch.photos import as_one_pdf
from ..books.decisions import Decisions, Settlement
from ..books.rules import Rule
from ..errors import ProofsumError
from .folder import Folder

Said = Mapping[str, str]
_FORMULA = "=+-@"
"""A spreadsheet takes a cell that begins with one of these for a formula."""


def _lines(said: Said, key: str) -> tuple[str, ...]:
    return tuple(filter(None, said.get(key, "").split("\n")))


def _leave_out(folder: Folder, said: Said) -> None:
    folder.decide(Decisions(left_out=tuple(folder.item(id).name for id in _lines(said, "files"))))


def _put_back(folder: Folder, said: Said) -> None:
    name = PurePosixPath(said.get("name", ""))
    folder.forget(Decisions(left_out=tuple(map(str, (name, *name.parents)))))


def _remove(folder: Folder, said: Said) -> None:
    for item in [folder.item(id) for id in _lines(said, "files")]:
        folder.remove(item)


def _name_account(folder: Folder, said: Said) -> None:
    name, numbers = " ".join(said.get("name", "").split()), _lines(said, "numbers")
    names = Decisions(account_names=tuple((number, name) for number in numbers))
    folder.decide(names) if name else folder.forget(names)


def _join_accounts(folder: Folder, said: Said) -> None:
    folder.decide(Decisions(same_account=(_lines(said, "numbers"),)))


def _part_account(folder: Folder, said: Said) -> None:
    folder.decide(Decisions(apart=_lines(said, "numbers")))


def _settle(folder: Folder, said: Said) -> None:
    folder.decide(Decisions(paid=(Settlement(said.get("number", ""), said.get("supplier", ""), _lines(said, "rows")),)))


def _unsettle(folder: Folder, said: Said) -> None:
    folder.forget(
        Decisions(paid=tuple(Settlement(said.get("number", ""), each, ()) for each in (said.get("supplier", ""), "")))
    )


def _categorise(folder: Folder, said: Said) -> None:
    match, payee, account = (" ".join(said.get(key, "").split()) for key in ("match", "payee", "account"))
    if not (match := match.lstrip(f"{_FORMULA} ")):
        raise ProofsumError("the rule needs some of the row's words, by which it knows others like it.")
    if not (payee or account or said.get("needsNoInvoice")):
        raise ProofsumError("give these rows a category or a payee.")
    if any(text.startswith(tuple(_FORMULA)) for text in (payee, account)):
        raise ProofsumError("a payee or a category cannot begin with =, +, - or @, which a spreadsheet would compute.")
    folder.add_rule(Rule(match, payee, account, 0, needs_invoice=not said.get("needsNoInvoice")))


def _join_photos(folder: Folder, said: Said) -> None:
    """The photos stay in the folder, and are left out."""
    items = [folder.item(id) for id in _lines(said, "files")]
    if len(items) < 2:
        raise ProofsumError("choose at least two photos.")
    folder.add_bytes(re.sub(r"\.\w+$", "", items[0].name) + " joined.pdf", as_one_pdf(items))
    _leave_out(folder, said)


ACTIONS: dict[str, Callable[[Folder, Said], None]] = {
    "samples": lambda folder, said: folder.add_samples(),
    "leave-out": _leave_out,
    "put-back": _put_back,
    "remove": _remove,
    "name-account": _name_account,
    "join-accounts": _join_accounts,
    "part-account": _part_account,
    "settle": _settle,
    "unsettle": _unsettle,
    "categorise": _categorise,
    "join-photos": _join_photos,
}
