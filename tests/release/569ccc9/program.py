"""A user's program, written against what the second release added to the Python API. Run it in this folder."""

import datetime
import io
import json
from decimal import Decimal
from pathlib import Path

import proofsum

template = proofsum.learn("inputs/rheintal-giro.pdf", locale="de_DE", kind="statement", signs="holder", currency="EUR")
(statement,) = proofsum.extract("inputs/rheintal-giro-next.pdf", json.loads(json.dumps(template)), name="February")
assert (statement.file, statement.reconciled, statement.currency) == ("February", True, "EUR")
assert statement.opening_balance + sum(row.amount for row in statement.rows) == statement.closing_balance
assert {claim.name for claim in statement.claims} >= {"signs", "currency"}
assert proofsum.Check.CLOSING_BALANCE in {finding.check for finding in statement.findings if finding.passed}
assert str(statement.to_dataframe(datetimes=True)["date"].dtype).startswith("datetime64")

(invoice,) = proofsum.extract("inputs/credit-note-next.pdf", templates="learned")
assert (invoice.type, invoice.total) == ("credit_note", Decimal("184.80"))
assert isinstance(invoice.date, datetime.date)

proofsum.export(statement, file := io.BytesIO(), format="csv", columns={"date": "Day", "amount": "Sum"}, delimiter=";")
assert file.getvalue().splitlines()[0] == b"Day;Sum"
for _ in range(2):
    proofsum.export([statement], "out.journal", ledger_account="Assets:Giro", no_opening=True)
assert "Assets:Giro" in Path("out.journal").read_text(encoding="utf-8")

try:
    proofsum.extract("inputs/glenavoy-bank.pdf")
except proofsum.NoTemplateError as error:
    assert isinstance(error, proofsum.InputError) and error.exit_status == 3
else:
    raise AssertionError("a file with no template was read")

assert set(json.loads(Path("made/names.json").read_bytes())) <= set(proofsum.__all__)
