"""Warn of what is amiss among one supplier's invoices."""

import datetime
from collections.abc import Hashable, Iterator, Mapping, Sequence

from .entries import HELD_BACK, Entry, Notice, bare


def repeated_numbers(invoices: Mapping[int, Entry]) -> Iterator[tuple[Notice, tuple[int, ...]]]:
    """Yield each number that is on two invoices which differ, with the documents to hold back.

    Two of one day are an invoice and its revision. On other days, the supplier may have begun to count again.
    """
    seen: dict[tuple[str, str, str], list[int]] = {}
    for number, entry in invoices.items():
        earlier = seen.setdefault((bare(entry.issuer), bare(entry.number), entry.type), [])
        if entry.number and earlier:
            revised = next((at for at in earlier if _is_revision(invoices[at], entry)), None)
            first = invoices[earlier[0] if revised is None else revised]
            message = f"{entry.number} from {entry.issuer} is in both {first.file} and {entry.file}, which differ"
            message += "" if revised is None else f". {HELD_BACK}"
            notice = Notice("repeated invoice number", message, (first.file, entry.file))
            yield notice, () if revised is None else (revised, number)
        earlier.append(number)


def _is_revision(one: Entry, other: Entry) -> bool:
    return one.reconciled and other.reconciled and one.end is not None and one.end == other.end


def changed_ibans(invoices: Sequence[Entry]) -> Iterator[Notice]:
    """A forged invoice is a true one with another bank account."""
    last: dict[Hashable, Entry] = {}
    for entry in sorted(invoices, key=lambda entry: entry.end or datetime.date.max):
        before = last.get(key := (bare(entry.issuer), entry.currency))
        if before and bare(before.iban) != bare(entry.iban):
            message = (
                f"{entry.issuer} is paid to {before.iban} in {before.file}, and to {entry.iban} in {entry.file}. "
                "Ask the supplier, by a telephone number that you already know, before you pay"
            )
            yield Notice("changed IBAN", message, (before.file, entry.file))
        last[key] = entry
