"""Write the audit report, as JSON or as JUnit XML. Both are written one document at a time."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..books.entries import Entry, Notice
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..notation.plain import plain
from ..validators.records import Finding
from ..version import __version__
from .audit import Audit
from .tally import Tally

FORMAT = 1
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def report_type(path: Path) -> FileType:
    return FileType.JUNIT if path.suffix.lower() == ".xml" else FileType.JSON


def write_report(path: Path, tally: Tally, writer: Writer, unread: Mapping[str, str]) -> None:
    """`unread` are the files that were passed over, each with the reason."""
    pieces = _junit(tally, unread) if report_type(path) is FileType.JUNIT else _json(tally, unread)
    writer.write(path, (piece.encode(errors="replace") for piece in pieces), report_type(path), "--report")


def _json(tally: Tally, unread: Mapping[str, str]) -> Iterator[str]:
    head = {
        "format": FORMAT,
        "proofsum": __version__,
        "exit_status": tally.exit_status,
        "statuses": dict(sorted(tally.statuses.items())),
        "series": [_notice(notice) for notice in tally.notices],
        "passed_over": [{"file": file, "reason": reason} for file, reason in unread.items()],
    }
    yield _dumps(head).removesuffix("\n}") + ',\n "documents": ['
    for number, (audit, original) in enumerate(tally):
        yield ("," if number else "") + "\n" + textwrap.indent(_dumps(_document(audit, original)), "  ")
    yield "\n ]\n}\n"


def _dumps(data: object) -> str:
    return json.dumps(data, indent=1)


def _document(audit: Audit, original: Entry | None) -> dict[str, Any]:
    return audit.as_json() | {"duplicate_of": original and original.file}


def _notice(notice: Notice) -> dict[str, Any]:
    stated = {name: value for name, value in asdict(notice).items() if name != "is_gap"}
    return stated | {name: plain(getattr(notice, name)) for name in ("start", "end", "amount")}


def _junit(tally: Tally, unread: Mapping[str, str]) -> Iterator[str]:
    """Yield a test for each document, and one for each series warning, which fails only with --strict."""
    errors = tally.statuses["error"]
    failures = sum(audit.status != "error" and bool(_failure_reasons(audit)) for audit in tally.audits)
    failures += len(tally.notices) if tally.strict else 0
    tests = len(tally.audits) + len(tally.notices) + len(unread)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n'
    counts = f'tests="{tests}" failures="{failures}" errors="{errors}" skipped="{len(unread)}"'
    yield f'<testsuite name="proofsum" {counts}>\n'
    yield f'<properties><property name="proofsum" value="{__version__}"/>'
    yield f'<property name="format" value="{FORMAT}"/></properties>\n'
    for audit, original in tally:
        entry = audit.entry
        name = f"{entry.file} #{entry.position + 1}" if entry.position else entry.file
        fault = "error" if audit.status == "error" else "failure"
        details = _dumps(_document(audit, original))
        yield _case(entry.template or "unread", name, fault, _failure_reasons(audit), details)
    for notice in tally.notices:
        name = f"{notice.name}: {' and '.join(notice.files)}"
        yield _case("series", name, "failure", [notice.message] if tally.strict else [], notice.message)
    yield from (_case("passed over", file, "skipped", [reason], reason) for file, reason in unread.items())
    yield "</testsuite>\n</testsuites>\n"


def _case(group: str, name: str, fault: str, reasons: list[str], details: str) -> str:
    case = ElementTree.Element("testcase", classname=group, name=name)
    if reasons:
        ElementTree.SubElement(case, fault, message=reasons[0]).text = "\n".join(reasons)
    ElementTree.SubElement(case, "system-out").text = details
    return _NOT_XML.sub("\ufffd", ElementTree.tostring(case, "unicode")) + "\n"


def _failure_reasons(audit: Audit) -> list[str]:
    """Return the lines that say why a document's test fails, or none if it passes."""
    if audit.status == "reconciled":
        return audit.output_messages
    return (list(map(_describe, audit.failed_findings)) or [audit.error or audit.status]) + audit.output_messages


def _describe(finding: Finding) -> str:
    page = f", page {finding.cell.page}" if finding.cell and finding.cell.page else ""
    row = "" if finding.row is None else f", row {finding.row + 1}"
    text = finding.message or f"printed {plain(finding.printed)}, computed {plain(finding.computed)}. {finding.cause}"
    return f"{finding.name}{page}{row}: {text.rstrip()}"
