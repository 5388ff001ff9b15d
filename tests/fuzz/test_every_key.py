"""One odd value in a template that uses nearly every key, of the key's own type so as to get past the schema."""

import copy

from hypothesis import example, given
from hypothesis import strategies as st

from tests.fuzz import examples
from tests.fuzz.test_documents import DATES, NUMBERS, REGEXES, TERMS, WORDS, nodes, run
from tests.paper import paper
from tests.statements import HEADER, changed, summary

TEMPLATE = changed(
    {"balance": {"x": [300, 360]}, "date": {"heading": {"regex": "Date"}, "inherit": True}},
    {
        "account": {"match": r"No \d+", "pattern": r"(\d+)", "page": 1, "occurrence": 1},
        "fees": {"below": "Fees", "type": "amount", "nth": 1, "sum": True},
        "row_count": {"left_of": "entries", "shared": True},
    },
    format=1,
    version=1,
    currency="EUR",
    language="de",
    identify={"all": ["Bank"], "none": ["Draft"]},
    numbers={"like": "1,234.56", "negative": "-1", "positive": "1", "symbols": "€"},
    dating={"days_before": 1, "days_after": 1, "span_days": 31},
    page={"header": "Bank", "footer": "Imprint", "erase": {"regex": "COPY"}, "anchors": {"Bank": 30}},
    split={"at": "Bank", "by": "account", "whole_pages": True},
    tables={
        "rows": {"carried": "Forward", "total": "Total", "skip": "Note", "pages": [1], "zones": [[0, 0, 1, 1]]},
        "daily": {"start": "Daily", "end": "Imprint", "ignore": True},
    },
    checks=[
        {"sum": ["rows.amount", "100"], "equals": "closing_balance", "tolerance": "0.01"},
        {"product": ["rows.count", "1.25"], "equals": "fees"},
    ],
)
PDF = paper(f"""Bank   No 77   COPY
Fees    2 entries
2.50
{summary("47.50")}{HEADER}
          Forward                                   100.00
03/02     Rent                         -40.00        60.00
          Note
          Books                        -12.50        47.50
          Total                        -52.50
Daily
Imprint""")
ODD = {
    str: [
        *NUMBERS,
        *DATES,
        *WORDS,
        *TERMS,
        *REGEXES,
        "\ud800",
        "\0",
        "1\n",
        "-",
        "--fees",
        "9" * 5000,
        "0." + "1" * 40,
    ],
    int: [0, -1, -9, 2, 1.0, 2.0, 0.5, 10**7, 10**30, 1e308, float("inf"), float("nan")],
    bool: [False],
}
CHANGES = [(path, odd) for path, value in nodes(TEMPLATE) for odd in ODD.get(type(value), [type(value)()]) if path]


def test_the_unchanged_template_reads_the_page():
    assert [document.status for document in run(PDF, None, template=TEMPLATE)] == ["reconciled"]


@examples(200)
@given(st.sampled_from(CHANGES))
@example((("fields", "fees", "nth"), 1.0))
@example((("fields", "account", "occurrence"), 1.0))
def test_one_odd_value(change):
    (*path, key), odd = change
    template = copy.deepcopy(TEMPLATE)
    dict(nodes(template))[tuple(path)][key] = odd
    run(PDF, None, template=template)
