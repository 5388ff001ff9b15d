import pytest

from tests.paper import paper, values

from .teacher import learned, read_with


def invoice(sums, extra=""):
    return f"""Fernhollow Joinery Ltd

Invoice number   F-2041
Order number     7731
Invoice date     14 March 2025
Due date         13 April 2025

Description            Qty    Unit price      Amount
Oak shelf                2         40.00       80.00
{extra}Bracket                  4          5.00       20.00

""" + "\n".join(f"{label:>40}{amount:>12}" for label, amount in sums)


TAXED = [("Subtotal", "100.00"), ("VAT 20%", "20.00"), ("Total", "120.00")]


@pytest.mark.parametrize(
    ("sums", "expected"),
    [
        (TAXED, {"net": "100.00", "tax": "20.00", "total": "120.00"}),
        ([("Total", "100.00")], {"total": "100.00"}),
        ([("Total", "100.00"), ("VAT included", "16.67")], {"tax": "16.67", "total": "100.00"}),
        (
            [("Subtotal", "100.00"), ("Shipping", "10.00"), ("Tax", "11.00"), ("Total", "121.00")],
            {"freight": "10.00", "total": "121.00"},
        ),
        (
            [
                ("Subtotal", "100.00"),
                ("Discount", "-10.00"),
                ("Net", "90.00"),
                ("VAT 10%", "9.00"),
                ("Total due", "99.00"),
            ],
            {"net": "90.00", "total": "99.00"},
        ),
        ([*TAXED, ("Paid", "50.00"), ("Balance due", "70.00")], {"total": "120.00", "amount_due": "70.00"}),
    ],
)
def test_the_sums_are_told_apart(sums, expected):
    taught = learned(invoice(sums))
    (document,) = taught.documents
    assert (document.status, values(document, "amount")) == ("reconciled", ["80.00", "20.00"])
    wanted = expected | {"number": "F-2041", "date": "2025-03-14", "due_date": "2025-04-13"}
    assert {name: str(document.fields.get(name)) for name in wanted} == wanted


@pytest.mark.parametrize("line", range(3))
def test_a_sum_that_is_off_is_not_left_out(line):
    sums = [(label, amount.replace(".00", ".10") if at == line else amount) for at, (label, amount) in enumerate(TAXED)]
    assert not learned(invoice(sums)).proved


def test_a_line_that_is_included_in_an_item_is_no_row():
    taught = learned(invoice(TAXED, "  Incl. recycling levy   1                      1.50\n"))
    assert (taught.proved, values(taught.documents[0], "amount")) == (True, ["80.00", "20.00"])


def test_a_number_may_have_spaces_in_it():
    assert learned(invoice(TAXED).replace("F-2041", "2025 / 17")).documents[0].fields["number"] == "2025 / 17"


def test_a_debit_mark_on_a_later_invoice_is_no_minus():
    later = invoice([("Total", "100.00 DR")])
    assert str(read_with(learned(invoice([("Total", "100.00")])), later)[0].fields["total"]) == "100.00"


def test_a_form_may_print_the_labels_of_its_totals_on_every_page():
    head = invoice([]).partition("Oak")[0]
    rows = (
        "Oak shelf                2         40.00       80.00\nBracket                  4          5.00       20.00\n"
    )
    blank = f"\n\n{'Subtotal':>40}\n{'Total':>40} continued"
    sums = f"\n\n{'Subtotal':>40}{'200.00':>12}\n{'Freight':>40}{'9.00':>12}\n{'Total':>40}{'209.00':>12}"
    taught = learned(paper(head + rows + blank, head + rows + sums))
    assert (taught.proved, values(taught.documents[0], "amount")) == (True, ["80.00", "20.00"] * 2)


def test_a_label_may_be_a_compound_with_a_hyphen():
    page = invoice([("Summe", "100.00"), ("Umsatzsteuer 20%", "20.00"), ("Gesamtbetrag", "120.00")])
    page = page.replace("Invoice number", "Rechnungs-Nr.:").replace("Order number  ", "Kunden-Nr.:   ")
    german = {"Invoice date": "Belegdatum  ", "Due date": "Zahlbar ", "Description": "Bezeichnung", "Amount": "Betrag"}
    for english, label in german.items():
        page = page.replace(english, label)
    assert learned(page.replace("7731", "77310"), locale="de_DE").documents[0].number == "F-2041"


def test_a_day_may_be_followed_by_a_comma():
    taught = learned(invoice(TAXED).replace("14 March", "14, March"))
    assert str(taught.documents[0].date) == "2025-03-14"


def test_a_letters_date_follows_a_town_that_the_template_does_not_quote():
    page = invoice(TAXED).replace("Invoice date     ", "4 Mill Lane\nOrvel 40213\n\nOrvel, ")
    taught = learned(page)
    assert (str(taught.documents[0].date), "Orvel" in taught.text) == ("2025-03-14", False)


def test_a_later_invoice_may_be_the_first_to_group_thousands():
    taught = learned(invoice(TAXED), locale="en_GB")
    sums = [("Subtotal", "1'100.00"), ("VAT 20%", "220.00"), ("Total", "1'320.00")]
    (later,) = read_with(taught, paper(invoice(sums, "Staircase                1      1'000.00    1'000.00\n")))
    assert later.reconciled
    assert values(later, "amount") == ["80.00", "1000.00", "20.00"]


def test_the_amount_is_the_net_column_even_where_no_word_is_known():
    page = """Zmfujlaalr Blgumfk Asv

Gsmx                     Qxldus          Sqc        Pflnn
Nquvgup vgnh            15.00 €       3.00 €      18.00 €
Rqaa efqhwms            90.00 €      18.00 €     108.00 €

                         Ndeslsqa                105.00 €
                         Slsqa IQS                21.00 €
                         SLSQA                   126.00 €"""
    assert values(learned(page, locale="en_GB", kind="invoice").documents[0], "amount") == ["15.00", "90.00"]


@pytest.mark.parametrize(("brought", "is_proved"), [("100.00", True), ("700.00", False)])
def test_a_carried_figure_that_disagrees_is_not_skipped(brought, is_proved):
    def carried(amount):
        return f"{'Carried over':40}{amount:>12}"

    first = f"{invoice([]).rstrip()}\n{carried('100.00')}"
    header, row = first.split("\n")[7], "Hinge                    2         15.00       30.00"
    sums = "\n".join(f"{label:>40}{amount:>12}" for label, amount in [("Subtotal", "130.00"), ("Total", "130.00")])
    second = f"{header}\n{carried(brought)}\n{row}\n\n{sums}"
    assert learned(paper(first, second), locale="en_GB").proved == is_proved


def test_a_billed_period_is_not_taken_for_the_date():
    head = """1 February 2025 - 28 February 2025

Issued to            Invoice number        Issued on
Quenby Textiles      FEE-3184-2502         3 March 2025
"""
    text = invoice(TAXED)
    text = text[: text.index("Invoice number")] + head + text[text.index("\nDescription") :]
    assert str(learned(text).documents[0].date) in ("2025-03-03", "None")


def test_a_voucher_is_no_tax_that_the_prices_include():
    sums = [("SUBTOTAL", "100.00"), ("VOUCHER £2 OFF £25", "-2.00"), ("TOTAL", "98.00"), ("CARD", "98.00")]
    (document,) = learned(invoice(sums)).documents
    assert (str(document.total), document.tax) == ("98.00", None)


def test_an_instalment_after_the_invoices_total_is_no_item():
    sums = [*TAXED[:2], ("Invoice total", "120.00"), ("Handset instalment", "15.00"), ("Total to pay", "135.00")]
    (document,) = learned(invoice(sums)).documents
    assert (values(document, "amount"), str(document.total)) == (["80.00", "20.00"], "120.00")


def test_untaxed_items_do_not_make_the_column_with_tax_the_amounts():
    page = """Fernhollow Hosting Inc.

Invoice number   F-2041
Invoice date     14 March 2025

Product Name             Price        Tax   Total Charges
Nightly backup          $40.00      $4.00          $44.00
Domain                  $60.00      $0.00          $60.00
Registry fee             $1.00      $0.00           $1.00
Mailbox                 $10.00      $1.00          $11.00

                                 Subtotal         $111.00
                                      Tax           $5.00
                              Grand Total         $116.00"""
    taught = learned(page, currency="USD")
    assert taught.template["columns"]["amount"] == {"heading": "Price"}
    assert values(read_with(taught, page)[0], "amount") == ["40.00", "60.00", "1.00", "10.00"]
