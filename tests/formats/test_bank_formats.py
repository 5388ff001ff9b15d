"""QBO and camt.053, read back by other people's libraries."""

from decimal import Decimal
from importlib.metadata import distribution

import pytest
from lxml import etree
from pycamt.parser import Camt053Parser

import proofsum
from tests.paper import SAMPLES, expected_rows

from .documents import described, exported, march
from .importers import ofx


@pytest.mark.parametrize("name", ["rheintal-giro", "thornfield-current", "meridian-card", "lakeshore-combined"])
def test_camt_is_valid_and_has_the_rows_and_balances(name):
    path = sorted((SAMPLES / name).glob("*.pdf"))[0]
    *others, document = proofsum.extract(path)
    if others:
        with pytest.raises(proofsum.ProofsumError, match="--per account"):
            exported("camt053", *others, document)
    file = exported("camt053", document)
    expected = expected_rows(path)[-len(document.rows) :]
    schema = etree.parse(distribution("camt053").locate_file("camt053/xsd/camt.053.001.02.xsd"))
    etree.XMLSchema(schema).assertValid(root := etree.fromstring(file))
    read = [
        (each["BookingDate"], "-" * (each["CreditDebitIndicator"] == "DBIT") + each["Amount"])
        for each in Camt053Parser(file).get_transactions()
    ]
    assert sorted(read) == sorted((row["date"], row["amount"]) for row in expected)
    balances = [
        Decimal(each.findtext("{*}Amt")) * (-1 if each.findtext("{*}CdtDbtInd") == "DBIT" else 1)
        for each in root.iter("{*}Bal")
    ]
    assert sum(balances[1::2]) - sum(balances[::2]) == sum(Decimal(row["amount"]) for row in expected)


def test_qbo_names_the_bank_and_numbers_checks():
    file = exported("qbo", described(march(), "Check 1042 Café"), intuit_id="12345")
    assert b"<INTU.BID>12345\r\n" in file
    first, second, _ = ofx(file)[0].transactions
    assert (first.trntype, first.checknum, first.name, first.trnamt) == (
        "CHECK",
        "1042",
        "Check 1042 Café",
        Decimal(-40),
    )
    assert second.checknum is None
    with pytest.raises(proofsum.ProofsumError, match="--intuit-id"):
        exported("qbo", march())
