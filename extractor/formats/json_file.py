"""JSON: every document with its fields, rows and checks. Numbers are decimal strings."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from ..document import CORRECTED, Document, corrected_columns
from ..evidence.clues import Claim
from ..notation.plain import plain
from ..validators.records import Box, Finding, Row

FORMAT = 1


def write_json(documents: Sequence[Document]) -> Iterator[bytes]:
    yield f'{{\n "format": {FORMAT},\n "documents": ['.encode()
    for index, document in enumerate(documents):
        text = "\n" + json.dumps(document_json(document), ensure_ascii=False, indent=1)
        yield (("," if index else "") + text.replace("\n", "\n  ")).encode(errors="replace")
    yield b"\n ]\n}\n"


def document_json(document: Document) -> dict[str, Any]:
    return {
        "file": document.file,
        "sha256": document.sha256,
        "template": {"name": document.template, "version": document.template_version} if document.template else None,
        "kind": document.kind,
        "status": document.status,
        "corrections": len(document.corrections),
        "error": document.error,
        "fields": {name: plain(value) for name, value in document.fields.items()},
        "rows": [_row(row, document.columns) for row in document.rows],
        "set_aside": [{"text": cell.text, "page": cell.page, "box": _box(cell.box)} for cell in document.set_aside],
        "checks": [finding_json(finding) for finding in document.findings],
        "claims": [_claim(claim) for claim in document.claims],
        "corrected": [correction.as_json() for correction in document.corrections],
    }


def finding_json(finding: Finding) -> dict[str, Any]:
    always = {
        "name": finding.name,
        "passed": finding.passed,
        "printed": plain(finding.printed),
        "computed": plain(finding.computed),
    }
    if_any = {
        "difference": plain(finding.difference or None),
        "tolerance": plain(finding.tolerance or None),
        "warning": finding.warning,
        "message": finding.message,
        "cause": finding.cause,
        "page": finding.cell and finding.cell.page,
        "box": finding.cell and finding.cell.page and _box(finding.cell.box),
        "row": finding.row is not None and finding.row + 1,
    }
    return always | {key: value for key, value in if_any.items() if value}


def _claim(claim: Claim) -> dict[str, Any]:
    evidence = [
        {
            "text": clue.cell.text,
            "says": clue.says,
            "supports": clue.weight > 0,
            "page": clue.cell.page,
            "box": _box(clue.cell.box),
        }
        for clue in claim.clues
    ]
    return {
        "name": claim.name,
        "value": claim.value,
        "source": claim.source,
        "contradicted": claim.objection is not None,
        "evidence": evidence,
    }


def _row(row: Row, columns: Sequence[str]) -> dict[str, Any]:
    methods = {cell.method for cell in row.cells.values()}
    origin = {
        **({"page": row.page, "box": _box(row.box)} if row.page else {}),
        "method": max(methods, key=lambda method: (method != "text", method)),
        "table": row.table,
        "raw": {name: cell.text for name, cell in row.cells.items() if cell.text != row.values.get(name)},
    }
    if engines := sorted({engine for cell in row.cells.values() for engine in cell.engines}):
        origin["engines"] = engines
    reread = {
        name: {"first": cell.first_reading, "second": cell.text, "confidence": cell.confidence}
        for name, cell in row.cells.items()
        if cell.first_reading is not None
    }
    origin |= {"reread": reread} if reread else {}
    if corrected := corrected_columns(row):
        origin |= {"method": CORRECTED, "corrected": corrected}
    return {"id": row.id, **{name: plain(row.values.get(name)) for name in columns}, "origin": origin}


def _box(box: Box) -> list[float]:
    return [round(edge, 1) for edge in box]
