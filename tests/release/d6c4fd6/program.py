"""A user's program, written against the documented Python API of the first release. Run it in this folder."""

import datetime
import io
import pickle
from decimal import Decimal
from pathlib import Path

import pikepdf

import proofsum
from proofsum import Document, Finding, InputError, NotReconciledError, ProofsumError, Row, TemplateError

TEMPLATE = "hand-written/thornfield-current.json"
STATEMENT = Path("inputs/statement.pdf")


def raised(kind, *arguments, **options):
    try:
        proofsum.extract(*arguments, **options)
    except kind as error:
        assert isinstance(error, ProofsumError) and str(error)
        return error
    raise AssertionError(f"{kind.__name__} was not raised")


assert isinstance(proofsum.__version__, str)
names = {"Document", "Finding", "InputError", "NotReconciledError", "ProofsumError", "Row", "TemplateError", "extract"}
assert names <= set(proofsum.__all__)

# Every way to give a file, a template and a password.
documents = proofsum.extract(str(STATEMENT), TEMPLATE)
assert isinstance(documents, list)
(statement,) = documents
locked = io.BytesIO()
with pikepdf.open(STATEMENT) as pdf:
    pdf.save(locked, encryption=pikepdf.Encryption(user="open", owner="other"))
with STATEMENT.open("rb") as file:
    others = [
        proofsum.extract(file, Path(TEMPLATE)),
        proofsum.extract(source=STATEMENT, template="thornfield-current", templates="hand-written"),
        proofsum.extract(STATEMENT.read_bytes(), templates=[Path("hand-written")]),
        proofsum.extract(STATEMENT, TEMPLATE, reader="pdfplumber", ocr="never", language="en"),
        proofsum.extract(locked.getvalue(), TEMPLATE, passwords="open", reader="pdfium", ocr="auto"),
        proofsum.extract(locked.getvalue(), TEMPLATE, passwords=["wrong", "open"]),
    ]
for (other,) in others:
    assert [(row.id, dict(row.values)) for row in other.rows] == [(row.id, dict(row.values)) for row in statement.rows]

# Document
assert isinstance(statement, Document)
assert (statement.status, statement.reconciled, statement.kind) == ("reconciled", True, "statement")
assert (Path(statement.file).name, len(statement.sha256)) == ("statement.pdf", 64)
assert (statement.template, statement.template_version) == ("thornfield-current", 1)
assert (statement.newest_first, statement.card, list(statement.corrections)) == (False, False, [])
assert statement.fields["closing_balance"] == Decimal("1762.05")
assert statement.fields["period_end"] == datetime.date(2025, 1, 31)
assert statement.fields["account"] == "41002207"
assert list(statement.columns)[:4] == ["date", "description", "amount", "balance"]
assert (len(statement.rows), statement.pages[1]) == (43, "text")
assert pickle.loads(pickle.dumps(statement)) == statement
assert Document(file="made.pdf", status="reconciled", rows=statement.rows).reconciled
assert proofsum.extract("inputs/card.pdf", templates="hand-written")[0].card
assert len(proofsum.extract("inputs/two-accounts.pdf", templates="hand-written")) == 2
frame = statement.to_dataframe()
columns = Path("books/statement.csv").read_text(encoding="utf-8").splitlines()[0].split(",")
assert list(frame.columns)[: len(columns)] == columns
assert statement.fields["opening_balance"] + frame["amount"].sum() == Decimal("1762.05")
assert (type(frame["amount"][0]), type(frame["date"][0])) == (Decimal, datetime.date)

# Row
row = statement.rows[0]
assert isinstance(row, Row)
assert (row.date, row.description, row.amount, row.balance) == tuple(row[name] for name in columns[:4])
assert (type(row.date), type(row.description), row.values["amount"]) == (datetime.date, str, row.amount)
assert any(one["balance"] is None for one in statement.rows)
assert (len(row.id), row.table, row.page) == (20, "rows", 1)
left, top, right, bottom = row.box
cell = row.cells["debit"]
assert (cell.text, cell.page, cell.method) == (f"{abs(row.amount):,}", 1, "text")
assert left <= cell.box[0] < cell.box[2] <= right and top <= cell.box[1] < cell.box[3] <= bottom
assert Row(row.values, row.cells, row.table, row.id) == row
assert Row(values=row.values, cells=row.cells, table=row.table, id=row.id) == row
assert Row(row.values, row.cells).amount == row.amount

# Finding
error = raised(NotReconciledError, "inputs/misprinted.pdf", TEMPLATE)
(failed,) = error.documents
assert (error.exit_status, failed.status, failed.reconciled) == (1, "failed", False)
assert proofsum.extract("inputs/misprinted.pdf", TEMPLATE, allow_unreconciled=True) == [failed]
assert NotReconciledError("held", [failed]).documents == [failed]
finding = next(finding for finding in failed.findings if finding.fails)
assert isinstance(finding, Finding)
assert (finding.name, finding.passed, finding.warning) == ("running balance", False, False)
assert f"{finding.name}" == str(finding.name) == "running balance"
assert finding.difference == finding.printed - finding.computed == Decimal("27.00")
assert (finding.tolerance, finding.cell.page, finding.cell.text) == (0, 1, f"{finding.printed:,}")
assert failed.rows[finding.row].balance == finding.printed
assert isinstance(finding.message, str) and isinstance(finding.cause, str)
assert {"closing balance", "running balance"} <= {finding.name for finding in statement.findings if finding.passed}
parts = {
    "name": "my own check",
    "passed": False,
    "message": "It differs.",
    "printed": Decimal(3),
    "computed": Decimal(1),
    "cell": cell,
    "row": 0,
    "covers": (0,),
    "tolerance": Decimal("0.01"),
    "cause": "A slip.",
    "warning": True,
}
for made in (Finding(*parts.values()), Finding(**parts)):
    assert {name: getattr(made, name) for name in parts} == parts
    assert (made.fails, made.difference) == (False, 2)
assert Finding("closing balance", False).fails and Finding(name="closing balance", passed=True).difference is None

# Corrections
(beside,) = proofsum.extract("inputs/illegible.pdf", TEMPLATE)
data = Path("inputs/illegible.pdf").read_bytes()
(named,) = proofsum.extract(data, TEMPLATE, corrections="inputs/illegible.corrections.json")
for corrected in (beside, named):
    assert (corrected.rows[5].amount, corrected.rows[5].cells["debit"].method) == (Decimal("-142.00"), "corrected")
    change = next(change for change in corrected.corrections if change.kind == "cell")
    assert (change.name, change.row, change.was, change.now) == ("amount", 6, "l42.O0", "-142.00")

# Errors
assert raised(InputError, b"not a document").exit_status == 3
assert raised(InputError, "inputs/missing.pdf").exit_status == 3
assert raised(InputError, locked.getvalue(), TEMPLATE).exit_status == 3
assert raised(InputError, STATEMENT, TEMPLATE, corrections="inputs/illegible.corrections.json").exit_status == 3
assert raised(TemplateError, STATEMENT, "no-such-template").exit_status == 2
