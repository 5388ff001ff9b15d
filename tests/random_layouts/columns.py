"""Which columns a design's table has, and how wide they are."""

from datetime import date
from decimal import Decimal

from samples.drawing.table import Column

WIDEST_DAY, WIDEST_FIGURE = date(2024, 9, 28), Decimal("-888888.88")
SHIFT = 14  # points that a table may move on later pages


def columns_of(flow, design):
    """By name, in printed order. The description takes the width that the others leave."""
    words, notation = design.words, design.notation
    day = notation.date(WIDEST_DAY, design.row_date)

    def column(heading, sample, align="left", role=None, hang=0):
        heading = heading.upper() if design.capitals else heading
        if design.stacked_headings and sample:
            heading = "|".join(heading.rsplit(" ", 1))
        width = max(flow.measure(sample, True), *(flow.measure(line, True) + hang for line in heading.split("|")))
        return Column(heading, width + design.gutter, align, role, hang)

    def figures(heading, role, signs):
        if design.heading_currency:
            heading += f" ({design.country.currency})" if design.titled else f" {design.country.currency}"
        hang = max(flow.measure(form.partition("{}")[2], bold=True) for form in signs)
        hang *= design.hanging and not design.row_symbol
        return column(heading, notation.money(WIDEST_FIGURE, design.signs, design.row_symbol), design.align, role, hang)

    extras = [
        ("second date", design.second_date, column(words["dates"][1], day)),
        ("reference", design.reference, column(words["reference"], "88888888")),
    ]
    if design.amounts == "two columns":
        pairs = list(zip(("debit", "credit"), words["out_in"], strict=True))[:: -1 if design.credit_first else 1]
        amounts = {name: figures(heading, "amount", design.row_signs) for name, heading in pairs}
    else:
        amounts = {"amount": figures(words["amount"], "amount", design.row_signs)}
    if design.amounts == "sign column":
        amounts["sign"] = column(words["sign"][0], words["sign"][2])

    columns = {"date": column(words["dates"][0], day)}
    columns |= {name: each for name, place, each in extras if place in ("beside", "before description")}
    if design.amount_first:
        columns |= amounts
    columns["description"] = column(words["description"], "")
    columns |= {name: each for name, place, each in extras if place == "after description"}
    columns |= amounts
    if design.running != "none":
        columns["balance"] = figures(words["balance"], "balance", design.signs)
    others = sum(each.width for name, each in columns.items() if name != "description")
    columns["description"] = Column(columns["description"].heading, flow.width - others - SHIFT * design.shift)
    return columns
