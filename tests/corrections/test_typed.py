"""A value may be typed as the document prints it."""

import pytest

from proofsum.app.editing.typing_over import value_typed
from proofsum.errors import InputError
from proofsum.templating.build import build

JUDGED = {"format": 1, "judgement": "always"}
BRITISH = build("british", JUDGED | {"kind": "statement", "dates": "DD MMM YY"})
CARD = build("card", JUDGED | {"kind": "statement", "card": True, "dates": "MM/DD/YY"})
GERMAN = build("german", JUDGED | {"kind": "invoice", "numbers": {"like": "1.234,56"}, "dates": "DD.MM.YYYY"})


@pytest.mark.parametrize(
    ("template", "name", "type", "text", "value"),
    [
        (BRITISH, "balance", "amount", "18.16 D", "-18.16"),
        (BRITISH, "balance", "amount", " £1,204.10 ", "1204.10"),
        (BRITISH, "balance", "amount", "(18.16)", "-18.16"),
        (BRITISH, "balance", "amount", "−18.16", "-18.16"),
        (BRITISH, "money_out", "amount", "18.16", "-18.16"),
        (BRITISH, "money_out", "amount", "18.16 CR", "18.16"),
        (CARD, "closing_balance", "amount", "250.00", "-250.00"),
        (CARD, "closing_balance", "amount", "250.00 CR", "250.00"),
        (CARD, "date", "date", "3/4/2025", "2025-03-04"),
        (GERMAN, "tax_rate", "percent", "7%", "7"),
        (GERMAN, "amount", "amount", "1.100", "1100"),
        (GERMAN, "amount", "amount", "1\u00a0234,50 €", "1234.50"),
        (GERMAN, "amount", "amount", "12.50", "12.50"),
        (GERMAN, "date", "date", "3.4.25", "2025-04-03"),
        (GERMAN, "date", "date", "2025-04-03", "2025-04-03"),
    ],
)
def test_a_value_is_read_in_the_documents_notation(template, name, type, text, value):
    assert value_typed(text, name, type, template, {}, None) == value


@pytest.mark.parametrize(
    ("type", "text"),
    [("amount", "12.345"), ("amount", "1 2"), ("amount", "7%"), ("date", "3/4/2025"), ("date", "3 Apr")],
)
def test_what_could_mean_two_things_is_refused(type, text):
    with pytest.raises(InputError):
        value_typed(text, "value", type, BRITISH, {}, None)
