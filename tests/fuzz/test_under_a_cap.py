"""XML, mails, decisions and periods end in a result or in one of our own errors, within a cap on memory and time."""

import datetime
import io
import json
import re
import resource
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import proofsum
from proofsum.batch.mails import Mail
from proofsum.books.decisions import Decisions, Settlement, read_decisions
from proofsum.books.period import read_period
from tests.batch.outlook import attachment, forwarded, msg
from tests.batch.test_mails import mail
from tests.fuzz import examples, report
from tests.fuzz.test_other_inputs import CONTENT, EDITS, ODD, edited
from tests.invoices.xml_invoices import CII, FATTURAPA, KSEF, UBL

MOST_BYTES, MOST_CPU_SECONDS = 1 << 30, 300
DECISIONS = Decisions(
    ("a.pdf",), (("1", "2"),), ("Ash",), (Settlement("7", "Elm", ("f" * 20,)),), ("3",), (("1", "Main"),)
)
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from([*ODD, "\ud800", "../a", "\0"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["number", "supplier", "rows"]), inner),
    max_leaves=6,
)
LAUGHS = b'<!DOCTYPE a [<!ENTITY b "bbbbbbbbbb">' + b"".join(
    b'<!ENTITY b%s "%s">' % (b"b" * n, b"&b%s;" % (b"b" * (n - 1)) * 10) for n in range(1, 10)
)


def read_xml(data):
    with suppress(proofsum.InputError):
        documents = proofsum.extract(data, allow_unreconciled=True)
        report(documents)
        for format in ("purchases", "xero-bills", "hledger"):
            with suppress(proofsum.ProofsumError):
                proofsum.export(documents, io.BytesIO(), format=format)


@examples(300)
@given(st.sampled_from([UBL, CII, FATTURAPA, KSEF]), st.integers(0, 999), st.sampled_from(ODD), EDITS | st.just([]))
def invoices(xml, at, text, edits):
    parts = re.split(rb"(?<=>)([^<>\s][^<>]*)(?=</)", xml)
    parts[2 * (at % (len(parts) // 2)) + 1] = text.encode()
    read_xml(edited(b"".join(parts), edits))


def hostile_invoices():
    start = UBL.index(b"<", UBL.index(b"?>") if UBL.startswith(b"<?") else 0)
    with pytest.raises(proofsum.InputError):
        proofsum.extract(LAUGHS + b"]>" + UBL[start:].replace(b"FH-204", b"&bbbbbbbbbb;"))
    read_xml(UBL.replace(b"FH-204", b"<a>" * 100_000 + b"</a>" * 100_000))
    read_xml(UBL.replace(b"148.70", b"1e999999999"))
    read_xml(UBL.replace(b"148.70", b"9" * 1_000_000))


@examples(300)
@given(st.booleans(), EDITS)
def mails(is_outlook, edits):
    written = mail(("a.pdf", CONTENT, "application/pdf"))
    written.set_boundary("boundary")
    data = msg(attachment("a.pdf", CONTENT), forwarded(attachment("b.pdf", CONTENT))) if is_outlook else bytes(written)
    with suppress(proofsum.InputError):
        opened = Mail(edited(data, edits))
        for at, (name, size) in enumerate(opened.entries()):
            assert ("/" in name, len(opened.take(at))) == (False, size)


def hostile_mails():
    for data in (b"Content-Type: message/rfc822\n\n" * 50_000, b"Content-Type: text/plain; " + b"(" * 50_000 + b"\n\n"):
        with suppress(proofsum.InputError):
            assert Mail(data).entries() == []


@examples(300)
@given(st.sampled_from(sorted(json.loads(DECISIONS.as_json()))), JSON, EDITS | st.just([]))
@example("own_names", ["\ud800"], [])
def decisions(key, value, edits):
    data = edited(json.dumps(json.loads(DECISIONS.as_json()) | {key: value}).encode(), edits)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "decisions.json")).write_bytes(data)
        try:
            read = read_decisions(path)
        except proofsum.ProofsumError:
            return
        path.write_bytes(read.as_json())
        assert read_decisions(path) == read


@examples(300)
@given(
    st.text("0123456789-.Qq… ٣", max_size=24)
    | st.from_regex(r"\d{4}(-Q?\d\d?(-\d\d\.\.\d{4}-\d\d-\d\d)?)?", fullmatch=True)
)
def periods(text):
    with suppress(proofsum.ProofsumError):
        start, end = read_period(text)
        assert datetime.date(1900, 1, 1) <= start <= end
        assert text.strip().startswith(str(start.year))


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))


@pytest.mark.parametrize(
    "fuzzers", ["invoices(); hostile_invoices()", "mails(); hostile_mails()", "decisions(); periods()"]
)
def test_no_input_crashes_a_parser_or_exhausts_it(fuzzers):
    code = f"from {__name__} import *; cap(); {fuzzers}"
    done = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
