"""An output error fails a run even for a reconciled document: the format cannot hold it, or other rows are expected."""

from dataclasses import replace

from ..formats.registry import is_written, refusal
from ..formats.settings import Settings
from .job import JobResult

OutputErrors = dict[int, dict[str, list[str]]]
"""This maps a document's position in its file to its errors, each a short label for the table with its messages."""


def with_output_errors(result: JobResult, errors: OutputErrors) -> JobResult:
    """Return the result with each error added to its document's audit."""
    audits = [replace(one, output_errors=errors[at]) if at in errors else one for at, one in enumerate(result.audits)]
    return replace(result, audits=audits)


def refusals(result: JobResult, settings: Settings, of_the_rest: str | None = None) -> OutputErrors:
    """Return an error for each document that the output format cannot hold.

    `of_the_rest` says why the other documents, which the format accepts one by one, cannot be written together.
    """
    reasons = (of_the_rest if is_written(one, settings) else refusal(one, settings) for one in result.documents)
    return {position: {"not written": [reason]} for position, reason in enumerate(reasons) if reason}
