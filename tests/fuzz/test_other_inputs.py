"""Whatever a ZIP, an invoice's XML, a rules file or a hint holds, the end is a result or one of our own errors."""

import io
import re
import tempfile
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import proofsum
from proofsum.batch.inputs import find_inputs
from proofsum.books.rules import read_rules
from tests.fuzz import examples
from tests.invoices.hybrids import INVOICE, draw
from tests.learning.teacher import learned
from tests.learning.test_statements import ROWS, month
from tests.paper import values

CONTENT = b"%PDF-1.4 " + bytes(range(64))
ODD = ["", " ", "0", "-0", "1e400", "NaN", "Infinity", "9" * 40, "0.00000001", "99999999", "20250230", "٣", "XXX", "-1"]
EDITS = st.lists(st.tuples(st.integers(0, 10**6), st.binary(min_size=1, max_size=2)), min_size=1, max_size=4)


def edited(data, edits):
    for at, new in edits:
        at %= len(data)
        data = data[:at] + new + data[at + len(new) :]
    return data


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED if name.endswith("pdf") else None)
    return out.getvalue()


@examples(300)
@given(EDITS)
def test_a_damaged_zip_gives_its_files_whole_or_an_error(edits):
    archive = zipped({"a/märz.pdf": CONTENT, "more.zip": zipped({"april.pdf": CONTENT})})
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.zip").write_bytes(edited(archive, edits))
        for item in find_inputs([f"{folder}/in.zip"]).items:
            with suppress(proofsum.InputError):
                assert item.load().data == CONTENT or not item.member
        assert [path.name for path in Path(folder).iterdir()] == ["in.zip"]


@cache
def printed_invoice():
    return draw.page(INVOICE)


@examples(60)
@given(st.lists(st.tuples(st.integers(0, 999), st.sampled_from(ODD)), min_size=1, max_size=2))
def test_an_invoice_with_odd_values_in_its_xml_is_reconciled_only_as_it_is_printed(changes):
    parts = re.split(rb"(?<=>)([^<>\s][^<>]*)(?=</)", draw.xml(INVOICE))
    for at, text in changes:
        parts[2 * (at % (len(parts) // 2)) + 1] = text.encode()
    with suppress(proofsum.InputError, proofsum.NotReconciledError):
        (invoice,) = proofsum.extract(draw.attached(printed_invoice(), b"".join(parts)))
        assert [row.amount for row in invoice.rows] == [item.amount for item in INVOICE.items]
        assert (invoice.total, invoice.date, invoice.currency) == (INVOICE.net + INVOICE.tax, INVOICE.issued, "EUR")
        with suppress(proofsum.ProofsumError):
            proofsum.export(invoice, io.BytesIO(), format="xero-bills")


@examples(300)
@given(EDITS)
def test_a_damaged_rules_file_gives_rules_that_have_a_match_or_an_error(edits):
    with tempfile.TemporaryDirectory() as folder, suppress(proofsum.ProofsumError):
        path = Path(folder, "rules.csv")
        path.write_bytes(edited(b'match,payee,account\r\nrent,"Ash, Ltd",Expenses:Rent\r\nbus,,Travel\r\n', edits))
        assert all(rule.match for rule in read_rules(path))


@examples(60)
@given(
    st.dictionaries(
        st.sampled_from(["opening", "closing", "total", "rows", "no_rows", "money_out"]),
        st.sampled_from([*ODD, "100.00", "85.00", "80.00", "20.00", "5.00", "Bakery", "Date", "(", "5.00\n20.00"]),
        max_size=3,
    )
)
def test_no_hint_proves_other_rows_than_the_printed_ones(hints):
    typed = {name: text if name in ("opening", "closing", "total") else [text] for name, text in hints.items()}
    with suppress(proofsum.ProofsumError):
        taught = learned(month(ROWS), **typed)
        if taught.proved and "total" not in hints:
            assert [amount.lstrip("-") for amount in values(taught.documents[0], "amount")] == ["20.00", "5.00"]
