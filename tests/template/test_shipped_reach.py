"""A shipped template for software that many countries use must not claim the dates and dollars of them all."""

import pytest

import proofsum
from tests.paper import paper

ODOO = """{country}

Invoice INV/2025/00007

Invoice Date:          Due Date:
03/04/2025             03/05/2025

Description        Quantity     Unit Price     Taxes       Amount
Nails                  2.00          10.00                $ 20.00

                                    Total                 $ 20.00
"""


def test_an_odoo_invoice_is_read_month_first_only_in_the_united_states():
    (invoice,) = proofsum.extract(paper(ODOO.format(country="United States")))
    assert str(invoice.fields["date"]) == "2025-03-04"
    with pytest.raises(proofsum.InputError, match="no template matches"):
        proofsum.extract(paper(ODOO.format(country="Australia")))
