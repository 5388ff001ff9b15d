"""Put a document's verdict and findings into words."""

import os
import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path

from ..document import Correction, Document
from ..evidence.clues import Claim
from ..validators.checks import Check
from ..validators.records import Finding, Row, Value

MAX_FINDINGS = 8
"""Only this many findings are shown, since more mostly share one cause. The JSON output has them all."""
_WORD_OF = {"user": "as the user said", "template": "as the template says"}
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def describe(document: Document, every_check: bool = False) -> list[str]:
    """Return the verdict's line, and then the findings that need attention."""
    lines = [headline(document)]
    faults = sorted((finding for finding in document.findings if not finding.passed), key=lambda f: f.warning)
    if every_check:
        lines += [f"  {_corrected(correction)}" for correction in document.corrections]
        lines += [f"  ok  {_passed(finding)}" for finding in document.findings if finding.passed]
        lines += [f"  ok  {_upheld(claim)}" for claim in document.claims if not claim.objection]
    for finding in faults[:MAX_FINDINGS]:
        lines += [f"  {line}" for line in _fault(document, finding)]
    if len(faults) > MAX_FINDINGS:
        lines.append(f"  and {len(faults) - MAX_FINDINGS} more; `proofsum extract` lists them all with -f json")
    return [printable(line) for line in lines]


def headline(document: Document) -> str:
    if document.status == "error":
        return f"{document.file}: error: {document.error}"
    fields = document.fields
    name = fields.get("number") or fields.get("account")
    count = len(document.rows)
    facts = [f"{count} row{'s' * (count != 1)}"]
    if "opening_balance" in fields and "closing_balance" in fields and document.reconciled:
        facts.append(f"{shown(fields['opening_balance'])} to {shown(fields['closing_balance'])}")
    elif "total" in fields and document.reconciled:
        facts.append(f"total {shown(fields['total'])}")
    if document.currency and document.reconciled:
        facts[-1] += f" {document.currency}" if len(facts) > 1 else f" in {document.currency}"
    status = status_in_words(document)
    return f"{document.file}{f' ({name})' if name else ''}: {status}, {', '.join(facts)} [{document.template}]"


def status_in_words(document: Document) -> str:
    """Return the status with the number of corrections. A document that needed any is never plain "reconciled"."""
    count = len(document.corrections)
    return f"{document.status} with {count} correction{'s' * (count != 1)}" if count else document.status


def inspect_command(document: Document, options: str = "") -> str | None:
    """Return the command that shows the page of the first fault, or None if there is none to show."""
    page = next((finding.cell.page for finding in document.findings if finding.fails and finding.cell), None)
    if document.reconciled or document.status == "error" or document.is_xml:
        return None
    picture = page and document.pages.get(page) != "cells"
    where = f"{f' --page {page}' if page else ''}{' -o page.png' if picture else ''}"
    return printable(f"proofsum inspect {shell_path(document.file)}{options}{where}")


def review_command(inputs: Iterable[str], options: str = "", corrections: Iterable[Path] = ()) -> str:
    """Return the command that writes the page on which these inputs can be corrected."""
    flags = "".join(f" --corrections {shell_path(str(path))}" for path in corrections)
    return printable(f"proofsum review {' '.join(map(shell_path, inputs))}{options}{flags} -o review.html")


def shell_path(path: str) -> str:
    """Return the path as one word of a command. On Windows, both cmd.exe and PowerShell take double quotes."""
    path = os.path.join(os.curdir, path) if path.startswith("-") and path != "-" else path  # noqa: PTH118
    if sys.platform != "win32":
        return shlex.quote(path)
    # A backslash before the closing quote would escape it.
    return path if re.fullmatch(r"[\w.:/\\-]+", path) else '"' + re.sub(r"\\+$", "/", path) + '"'


def printable(text: str) -> str:
    """Return the text with its control characters replaced, so that it cannot steer the terminal."""
    return _CONTROLS.sub("\ufffd", text)


def shown(value: Value | None) -> str:
    return f"{value:,f}" if isinstance(value, Decimal) else str(value)


def _passed(finding: Finding) -> str:
    within = f" (computed {shown(finding.computed)}, within {finding.tolerance})" if finding.difference else ""
    return f"{finding.name}: {finding.message or shown(finding.printed)}{within}"


def _upheld(claim: Claim) -> str:
    """Return the claim with what it rests on: the first printed words that support it, or someone's word."""
    support = next((clue for clue in claim.clues if clue.weight > 0), None)
    reason = f"since {support}" if claim.source == "page" else _WORD_OF[claim.source]
    return f"{claim.name}: {claim.value}, {reason}"


def _corrected(correction: Correction) -> str:
    place = [f"{name} {number}" for name, number in (("page", correction.page), ("row", correction.row)) if number]
    subject = ", ".join([*place, correction.name or correction.kind])
    return f"corrected  {subject}: {correction.was!r} to {correction.now!r}"


def _fault(document: Document, finding: Finding) -> Iterator[str]:
    place = [f"page {finding.cell.page}"] if finding.cell and finding.cell.page else []
    place += [f"row {finding.row + 1}"] if finding.row is not None else []
    opening = f"{'warning: ' if finding.warning else ''}{', '.join(place)}{': ' if place else ''}"
    yield opening + (finding.message or f"{finding.name} does not hold")
    if finding.row is not None and finding.row < len(document.rows) and finding.check is not Check.COVERAGE:
        yield f"    {_as_printed(document.rows[finding.row])}"
    if finding.difference and finding.is_arithmetic:
        allowed = f" ({finding.tolerance} is allowed)" if finding.tolerance else ""
        figures = f"printed {shown(finding.printed)}, computed {shown(finding.computed)}"
        yield f"    {figures}: off by {shown(abs(finding.difference))}{allowed}. {finding.cause}".rstrip()


def _as_printed(row: Row) -> str:
    return "   ".join(cell.text[:60] for cell in sorted(row.cells.values(), key=lambda cell: cell.box[0]))
