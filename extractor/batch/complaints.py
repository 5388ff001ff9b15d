"""What fails a run even for a reconciled document: the format cannot hold it, or other rows are expected."""

from dataclasses import replace

from ..formats.registry import is_written, refusal
from ..formats.settings import Settings
from .audit import Audit
from .job import Result

Complaints = dict[int, dict[str, list[str]]]
"""By a document's position in its file: a few words for the table, and the messages."""


def complaints(audit: Audit) -> dict[str, list[str]]:
    return dict(audit.get("complaints", {}))


def messages(audit: Audit) -> list[str]:
    return [message for group in complaints(audit).values() for message in group]


def with_complaints(result: Result, found: Complaints) -> Result:
    audits = [audit | {"complaints": found[at]} if at in found else audit for at, audit in enumerate(result.audits)]
    return replace(result, audits=audits)


def refusals(result: Result, settings: Settings, of_the_rest: str | None = None) -> Complaints:
    """`of_the_rest` is why the documents that the format takes one by one cannot be written together."""
    reasons = (of_the_rest if is_written(one, settings) else refusal(one, settings) for one in result.documents)
    return {position: {"not written": [reason]} for position, reason in enumerate(reasons) if reason}
