"""The real programs that take our files."""

import csv
import io
import json
import os
import subprocess
import sys
import warnings
from decimal import Decimal

import openpyxl
from beancount import loader
from beancount.core import data
from ofxtools.Parser import OFXTree


def run_hledger(journal, *arguments):
    # hledger decodes by the locale.
    environment = os.environ | {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}
    return subprocess.run(["hledger", "-f", "-", *arguments], input=journal, capture_output=True, env=environment)


def hledger(journal, *arguments):
    """The transactions that hledger prints. It checks the assertions as it reads."""
    done = run_hledger(journal, "print", "-O", "json", *arguments)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


def hledger_number(amount):
    return Decimal(amount["aquantity"]["decimalMantissa"]).scaleb(-amount["aquantity"]["decimalPlaces"])


def hledger_rows(journal, *arguments):
    return hledger(journal, "tag:page", *arguments)


def bean_check(path):
    command = [sys.executable, "-c", "from beancount.scripts.check import main; main()", "--no-cache", path]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def beancount(ledger):
    """The rows' transactions, the balance directives and the errors."""
    entries, errors, _ = loader.load_string(ledger.decode())
    rows = [entry for entry in entries if isinstance(entry, data.Transaction) and "id" in entry.meta]
    return rows, [entry for entry in entries if isinstance(entry, data.Balance)], [error.message for error in errors]


def ofx(file):
    """The statements. ofxtools only warns of a text that is too long."""
    with warnings.catch_warnings(action="error"):
        warnings.filterwarnings("ignore", "Encountered private extension tag <INTU")
        tree = OFXTree()
        tree.parse(io.BytesIO(file))
        return tree.convert().statements


def workbook(file):
    return openpyxl.load_workbook(io.BytesIO(file))


def sheet_rows(file, title="Rows"):
    header, *rows = workbook(file)[title].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def csv_rows(file, **dialect):
    return list(csv.DictReader(io.StringIO(file.decode("utf-8-sig"), newline=""), **dialect))
