"""The user's decisions about a folder's books, which are kept in one file in that folder."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from .. import limits
from ..errors import InputError, ProofsumError

FILE_NAME = "proofsum-decisions.json"
FORMAT = 1


class Settlement(NamedTuple):
    """The user's word that these rows pay an invoice. With no rows, the invoice is unpaid."""

    number: str
    supplier: str
    """This is empty if the number alone tells the invoice."""
    rows: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Decisions:
    left_out: tuple[str, ...] = ()
    """These files are not read. Their paths lead from the folder, with slashes."""
    same_account: tuple[tuple[str, ...], ...] = ()
    own_names: tuple[str, ...] = ()
    """An invoice from one of these is the firm's own, and so is a sale."""
    paid: tuple[Settlement, ...] = ()
    apart: tuple[str, ...] = ()
    """No evidence joins the statements with one of these numbers, or of one of these templates, to others."""
    account_names: tuple[tuple[str, str], ...] = ()
    """Each account's number, or its template if it prints none, is paired with the user's name for it."""

    def without(self, said: "Decisions") -> "Decisions":
        """Return these decisions without those that are about the same things as the others."""
        invoices, accounts = {each[:2] for each in said.paid}, set(map(frozenset, said.same_account))
        return Decisions(
            tuple(each for each in self.left_out if each not in said.left_out),
            tuple(each for each in self.same_account if frozenset(each) not in accounts),
            tuple(each for each in self.own_names if each not in said.own_names),
            tuple(each for each in self.paid if each[:2] not in invoices),
            tuple(each for each in self.apart if each not in said.apart),
            tuple(each for each in self.account_names if each[0] not in dict(said.account_names)),
        )

    def including(self, said: "Decisions") -> "Decisions":
        """Return these decisions with the others, which replace any that they contradict."""
        parted = tuple(each for each in self.same_account if not set(each).isdisjoint(said.apart))
        rivals = Decisions(same_account=parted, apart=tuple(one for each in said.same_account for one in each))
        return joined([self.without(said).without(rivals), said])

    def as_json(self) -> bytes:
        data = {"format": FORMAT, **{each.name: getattr(self, each.name) for each in fields(self)}}
        data["paid"] = [each._asdict() for each in self.paid]
        data["account_names"] = dict(self.account_names)
        # A file's name may have bytes that are no text, which JSON writes as escapes.
        return json.dumps(data, ensure_ascii=False, indent=1).encode(errors="backslashreplace") + b"\n"


def joined(every: Iterable[Decisions]) -> Decisions:
    listed = list(every)
    return Decisions(*(tuple(one for each in listed for one in getattr(each, key.name)) for key in fields(Decisions)))


def read_decisions(path: Path) -> Decisions:
    remedy = "Mend it, or remove it and make the decisions again with `proofsum decide`."
    try:
        with path.open("rb") as file:
            data = json.loads(limits.JSON_SIZE.read(file))
        if data["format"] != FORMAT:
            raise ProofsumError(f"{path} has the format {data['format']!r}, not {FORMAT}. Upgrade proofsum.")
        if unknown := set(data) - {"format", *(each.name for each in fields(Decisions))}:
            raise ProofsumError(f"{path} has the unknown key {min(unknown)!r}. {remedy}")
        paid = (
            Settlement(_text(each["number"]), _text(each.get("supplier", "")), _texts(each["rows"]))
            for each in data.get("paid", [])
        )
        same = tuple(filter(None, map(_texts, data.get("same_account", []))))
        left_out, own_names, apart = (_texts(data.get(key, [])) for key in ("left_out", "own_names", "apart"))
        names = tuple((number, _text(name)) for number, name in data.get("account_names", {}).items())
        return Decisions(left_out, same, own_names, tuple(paid), apart, names)
    except InputError as error:
        raise ProofsumError(f"{path}: {error}") from error
    except OSError as error:
        raise ProofsumError(f"cannot read {path}: {error.strerror}. Check its permissions.") from error
    except json.JSONDecodeError as error:
        raise ProofsumError(f"{path}, line {error.lineno}: this is not JSON. {remedy}") from error
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise ProofsumError(f"{path} is not a file of decisions, as the manual describes it. {remedy}") from error


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(map(_text, list.copy(values)))  # Anything but a list raises here.


def _text(value: Any) -> str:
    return str.strip(value)  # Anything but text raises here.
