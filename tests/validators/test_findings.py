"""Findings are typed, and their words are only ever shown or stored."""

import ast
import re
from pathlib import Path

import pytest

import proofsum
from proofsum import Check, Finding
from tests.paper import SAMPLES

ROOT = Path(__file__).parents[2]
HOLDS_FINDINGS = re.compile(r"finding|fault|failing|failed|warnings|notices", re.IGNORECASE)
LOOKS_UP = re.compile(r"\b(search|match|fullmatch|findall|get|add|index|count|startswith|endswith|Check)$")
READ_BY_A_SCRIPT = re.compile(
    r"\b(finding|fault|result|sum|equation|one|other)\??\.(name|detail)\b"
    r"(\s*[!=]==?|\??\.(startsWith|endsWith|includes|match|split)\b)"
)
SHOWS = (ast.FormattedValue, ast.Dict, ast.ListComp, ast.Yield, ast.Return, ast.keyword, ast.Call)


def wording_that_is_read(source):
    """Return the lines on which a finding's name or message is used for more than showing or storing it."""
    tree = ast.parse(source)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    findings = {"finding", "fault", "notice"}
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.comprehension) and HOLDS_FINDINGS.search(ast.unparse(node.iter)):
            findings.add(ast.unparse(node.target))
        elif isinstance(node, ast.arg) and node.annotation and "Finding" in ast.unparse(node.annotation):
            findings.add(node.arg)

    def is_shown(node):
        parent = parents[node]
        if isinstance(parent, ast.BoolOp) and isinstance(parent.values[-1], ast.JoinedStr):
            return True  # The message is shown, or else other words are.
        if isinstance(parent, ast.BoolOp | ast.BinOp | ast.Tuple | ast.List) or (
            isinstance(parent, ast.IfExp) and node is not parent.test
        ):
            return is_shown(parent)
        if isinstance(parent, ast.Call) and LOOKS_UP.search(ast.unparse(parent.func)):
            return False
        return isinstance(parent, SHOWS)

    return [
        node.lineno
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and node.attr in ("name", "message")
        and ast.unparse(node.value) in findings
        and not is_shown(node)
    ]


def test_no_code_reads_a_findings_name_or_message():
    paths = [path for folder in ("extractor", "validators") for path in (ROOT / folder).rglob("*.py")]
    assert len(paths) > 100
    assert [(path, line) for path in paths for line in wording_that_is_read(path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    "source",
    [
        "field = finding.message.split()[0]",
        "unread = [one for one in trial.faults if one.name.startswith('un')]",
        "names = {one.name for one in document.findings}",
        "if not finding.message: pass",
        "def live(it: Finding): return it.name in LIVE",
        "re.match('the row', fault.message)",
        "seen.add(finding.name)",
        "copies = [one for one in tally.notices if one.name == 'duplicate']",
    ],
)
def test_the_guard_sees_each_way_of_reading(source):
    assert wording_that_is_read(source) == [1]


def test_no_script_of_the_review_page_reads_a_findings_name_or_detail():
    assert READ_BY_A_SCRIPT.search("one.name === other?.name")
    assert READ_BY_A_SCRIPT.search('finding.detail.startsWith("Off")')
    scripts = list((ROOT / "extractor").rglob("*.js"))
    assert len(scripts) > 10
    assert [(path, read[0]) for path in scripts if (read := READ_BY_A_SCRIPT.search(path.read_text("utf-8")))] == []


def test_a_finding_says_which_check_column_and_field_it_is_about():
    [document] = proofsum.extract(SAMPLES / "illegible-amount/2025-05.pdf", allow_unreconciled=True)
    failed = {(one.check, one.name, one.field, one.column) for one in document.findings if one.fails}
    assert (Check.UNREADABLE_CELL, "unreadable cell", None, "debit") in failed
    assert (Check.CLOSING_BALANCE, "closing balance", "closing_balance", None) in failed


def test_a_finding_can_be_built_without_a_check():
    finding = Finding("my own", False, "it is wrong")
    assert (finding.name, finding.fails, finding.check, finding.field) == ("my own", True, Check.OTHER, None)
