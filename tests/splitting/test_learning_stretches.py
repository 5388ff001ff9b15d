"""`extract --learn` learns a template for each stretch that has none."""

import json

import pytest

from tests.paper import paper
from tests.splitting.test_division import BANK, MARCH

BIRCH = """Birch Mutual Bank
Current account statement
Period 1 Mar 2025 to 31 Mar 2025
Currency  GBP
Balance at start   500.00
Balance at end     707.45

Day            Payee           Paid out   Paid in    Balance
3 Mar 2025     Florist            12.40               487.60
9 Mar 2025     Wages                       300.00     787.60
20 Mar 2025    Garage             80.15               707.45"""


@pytest.mark.parametrize("pages", [(MARCH, BIRCH), (f"{MARCH}\nNew balance  95.00\n\n\n{BIRCH}",)])
def test_an_unread_stretch_is_learned(tmp_path, cli, pages):
    (folder := tmp_path / "templates").mkdir()
    (folder / "alder.json").write_text(json.dumps({"format": 1, "tables": {"rows": {"end": "New balance"}}} | BANK))
    (file := tmp_path / "merged.pdf").write_bytes(paper(*pages))
    assert cli("check", file, "--templates", folder).returncode == 3
    result = cli("extract", file, "--templates", folder, "-f", "json", "--learn", "--locale", "en_GB")
    assert result.returncode == 0, result.stderr
    amounts = [[row["amount"] for row in document["rows"]] for document in json.loads(result.stdout)["documents"]]
    assert amounts == [["-5.00"], ["-12.40", "300.00", "-80.15"]]
