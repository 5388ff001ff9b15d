"""Write an invoice's template from the best reading of a file, and let the real pipeline judge it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache, partial
from itertools import product

from ..errors import TemplateError
from ..layout.alignment import overlap
from ..layout.fields import find_taxes
from ..relations.invoices import InvoiceReading, find_invoice
from ..relations.pieces import Piece
from ..template.build import Json, build
from ..template.names import FIELDS, MAGNITUDES
from ..validators.records import OCR_METHODS
from .columns import anchors_for
from .dates import DateReader
from .example import Example
from .figure_names import figure_name, name_of_label
from .invoice_identity import date_fields, find_dates, number_field
from .item_table import ItemTable
from .locators import FieldPlacer
from .no_rows import no_rows, with_skips
from .notation import numbers_key
from .trial import Trial, judge, without_blanks

_TERMS = ("discount", "freight", "adjustment", "tax", "after_tax", "rounding", "paid", "previous_balance")
_ORDER = ("subtotal", *_TERMS[:3], "net", *_TERMS[3:6], "total", *_TERMS[6:], "amount_due")


def read_as_invoice(example: Example) -> InvoiceReading | None:
    """Return the file's best reading as an invoice that agrees with the user's hints."""
    total, rows = example.answers.hints.total, set(example.answers.hints.rows)
    return find_invoice(example.lines, cache(partial(figure_name, example)), total, rows, no_rows(example))


def draft_invoice(example: Example, reading: InvoiceReading) -> Trial | None:
    """Return the trial of the best draft, or None if no template reads these rows.

    A reading that does not add up is written with the figures that disagree, so that its trial fails and shows them.
    """
    amounts = [row.value for row in reading.run.rows]
    fallback = None
    for draft in _drafts(example, reading):
        try:
            trial = judge(example.pages, with_skips(draft, example))
        except TemplateError:
            continue
        has_rows = [row.amount for record in trial.records for row in record.rows] == amounts
        totals = [record.number("total") for record in trial.records]
        if has_rows and trial.proved == reading.adds_up and (not trial.proved or totals == [reading.total]):
            return trial
        if not trial.proved and (fallback is None or (has_rows and not fallback[0])):
            fallback = has_rows, trial
    return fallback and fallback[1]


def _drafts(example: Example, reading: InvoiceReading) -> Iterator[Json]:
    """Yield drafts, beginning with the one that would take the most in another month."""
    run, table = reading.run, ItemTable(example, reading.run)
    roles = reading.roles if reading.adds_up else _disagreeing_roles(reading)
    figures = [figure for each in roles.values() for figure in each]
    first = run.cells.main_line(run.rows[0]).at
    apart = {piece.at for piece in (*run.sums, *run.asides)}
    prose = [line for line in example.lines if not first <= line.at <= run.end or line.at in apart]
    dates = find_dates(example, prose, first)
    evidence = [date for line in prose for date in line.dates if "Y" in date.formats[0]]
    under_rows = [figure for figure in reading.totals.after[:2] if figure.value == run.total]
    numbers = _numbers(example, [*run.rows, *run.sums, *under_rows, *figures], table.figures)
    head = {"format": 1, "kind": "invoice", "gross": reading.gross, "numbers": numbers}
    head = without_blanks(head | DateReader(example, evidence).keys(filter(None, dates)))
    placer = FieldPlacer(example, head, [line.line for line in prose])
    fields = number_field(example, placer, prose) | date_fields(example, placer, dates)
    sums = _sum_fields(example, placer, reading, roles)
    sums.setdefault("total", {"right_of": "Total"})  # No invoice is proved without one.
    checks = _balance_check(sums)
    notation = build("draft", head | {"columns": {"amount": {"heading": "amount"}}}).notation
    tables = list(table.table_drafts(notation, [*figures, *under_rows, *(step.result for step in reading.chain[:1])]))
    taxes = _tax_lines(example, head, reading)
    extras = [(_expected_fields(example, placer, reading, sums), taxes), ({}, {})]
    for columns, rows, (expected, tax_lines) in product(list(table.column_drafts()), tables, extras):
        every = sums | expected
        ordered = {name: every[name] for name in sorted(every, key=lambda name: (*_ORDER, name).index(name))}
        yield head | without_blanks(
            {
                "page": without_blanks({"anchors": anchors_for(example, columns, [run.header] if run.header else [])}),
                "fields": fields | ordered,
                "taxes": tax_lines,
                "rounding": tax_lines and {"tax_tolerance": str(Decimal(2).scaleb(-example.style.decimals))},
                "columns": columns,
                "tables": {"rows": rows},
                "checks": checks + _product_check(example, reading, columns) * bool(expected or tax_lines),
            }
        )


def _numbers(example: Example, amounts: Sequence[Piece], cells: Sequence[Piece]) -> Json:
    """On an invoice a credit's mark lowers what is owed, and a debit's mark or a plus changes nothing."""
    keys = numbers_key(example, amounts, credits_lower=True)
    forms = dict.fromkeys([*keys.get("negative", ["-1"]), *(cell.form for cell in cells if cell.value < 0)])
    debits = [f"1 {mark}" for mark in example.vocabulary.expected("debit_marks")[:1]]
    plus = [form for form in forms if "+" in form]
    symbols = {*keys.get("symbols", ()), *(cell.number.symbol for cell in cells if cell.number)} - {"", "%"}
    return without_blanks(
        {
            "like": keys.get("like"),
            "negative": [form for form in forms if form not in plus],
            "positive": list(
                dict.fromkeys([*keys.get("positive", ["1"]), "+1", *plus, *debits, *_tax_codes(example, amounts)])
            ),
            "symbols": sorted(symbols),
        }
    )


def _tax_codes(example: Example, amounts: Sequence[Piece]) -> list[str]:
    """Return a form for each lone capital after an amount, with which a receipt names the rate of tax."""
    ends = (example.lines[amount.at].pieces[-2:] for amount in amounts if not amount.last)
    return sorted({f"1 {last.text}" for before, last in ends if before.is_money and re.fullmatch("[A-Z]", last.text)})


def _disagreeing_roles(reading: InvoiceReading) -> dict[str, list[Piece]]:
    """Give the figures that nothing explains the roles that their labels say, or else make the last one the total."""
    name, roles = reading.totals.name, dict(reading.roles)
    loose = [figure for figure in reading.unexplained if figure in reading.totals.figures]
    loose += [] if reading.chain else [f for f in reading.totals.after if name(f) in _ORDER and f not in loose]
    if "total" in roles and not reading.has_additions and any(f.at > roles["total"][0].at for f in loose):
        roles["subtotal"] = roles.pop("total")
    for figure in reversed(loose):
        if figure in roles.get("total", ()):
            roles["subtotal"] = roles.pop("total")
            continue
        free = [role for role in (name(figure), "total", "adjustment") if role in _ORDER]
        role = next(role for role in free if role not in roles or role in _TERMS)
        roles[role] = [figure, *roles.get(role, ())]
    if "total" not in roles and "amount_due" in roles:
        roles["total"] = roles.pop("amount_due")
    return roles


def _sum_fields(example: Example, placer: FieldPlacer, reading: InvoiceReading, roles: dict[str, list[Piece]]) -> Json:
    negated = {term.figure for step in reading.chain for term in step.terms if term.value != term.figure.value}
    passed = [piece.size for piece in (*reading.run.sums, *reading.run.asides, *reading.explained)]
    passed += [figure.size for figures in roles.values() for figure in figures]
    if roles.get("net") and roles.get("net") == roles.get("subtotal"):
        # A subtotal is the net only until a discount or freight comes between them.
        spare = "subtotal" if reading.totals.name(roles["net"][0]) == "net" else "net"
        roles = {name: figures for name, figures in roles.items() if name != spare}
    fields = {}
    for name, figures in roles.items():
        keys = {} if name in FIELDS["invoice"] else {"type": "amount"}
        places = []
        for figure in figures:
            echoes = [each for each in reading.totals.figures if each.value == figure.value and name not in _TERMS]
            found = (placer.place(name, each, passed, **keys) for each in dict.fromkeys([figure, *echoes]))
            if place := next(filter(None, found), None):
                place = _at_the_foot(example, placer, name, place, figure)
                places.append(place | ({"negate": True} if figure in negated and name not in MAGNITUDES else {}))
        if places:
            places = _added_up(placer, name, places) if name in _TERMS else places
            places[-1] |= {} if name == "total" else {"optional": True}
            fields[name] = places[0] if len(places) == 1 else places
    return fields


def _at_the_foot(example: Example, placer: FieldPlacer, name: str, place: Json, figure: Piece) -> Json:
    """Count the last figure of a grid from the end, since another invoice may have more rates above it or fewer."""
    last = place | {"nth": -1}
    in_grid = len(example.lines[figure.at].money) > 1 and "nth" in place
    return last if in_grid and placer.find(name, last) == placer.find(name, place) else place


def _added_up(placer: FieldPlacer, name: str, places: list[Json]) -> list[Json]:
    """Add up every line with these labels if they are just the figures, so that another rate or charge is read too."""
    whole = [{key: value for key, value in place.items() if key != "occurrence"} for place in places]
    whole = [place for at, place in enumerate(whole) if place not in whole[:at]]
    if sum(len(placer.find(name, place)) for place in whole) == len(places):
        return [*whole[:-1], whole[-1] | {"sum": True}]
    if len(places) == 1:
        return places
    counted = [place if "occurrence" in place else place | {"occurrence": places[:at].count(place) + 1}
               for at, place in enumerate(places)]  # fmt: skip
    return [*counted[:-1], counted[-1] | {"sum": True}]


def _balance_check(fields: Json) -> list[Json]:
    """An amount due that includes an earlier balance gets a name and a check of its own."""
    if "previous_balance" not in fields or "amount_due" not in fields:
        return []
    fields["balance_due"] = fields.pop("amount_due") | {"type": "amount"}
    return [{"sum": ["total", *["-paid"] * ("paid" in fields), "previous_balance"], "equals": "balance_due"}]


def _expected_fields(example: Example, placer: FieldPlacer, reading: InvoiceReading, fields: Json) -> Json:
    """Return optional fields for the lines of the totals that are nothing in this file, and for the usual charges."""
    found: Json = {}
    results = [step.result for step in reading.chain if step.result.at > reading.run.end]
    for line in (
        example.lines[max(results[0].at - 2, reading.run.end) + 1 : results[-1].at]
        if results and reading.adds_up
        else ()
    ):
        blank = line.texts and not any(piece.size for piece in line.money)
        if blank and (quote := example.privacy.quote(line.texts[-1].text)):
            has_zero = any(overlap(piece.span, results[-1].span) > 0 for piece in line.money)
            name = name_of_label(example, line.texts[-1].text)
            name = name or ("adjustment" if has_zero and line.at < reading.roles["total"][0].at else "")
            if name in _TERMS and name in FIELDS["invoice"] and name not in fields:
                found.setdefault(name, {"right_of": [], "optional": True})["right_of"].append(quote)
    grid = [each.pieces[0].at for figure in results[-1:] for each in example.captions(figure)[:1] if len(results) > 1]
    for heading in (piece for at in grid if at != results[-1].at for piece in example.lines[at].texts):
        name, place = name_of_label(example, heading.text), {"below": heading.text, "nth": -1, "optional": True}
        if name in ("discount", "freight") and name not in fields and not placer.find(name, place):
            found.setdefault(name, place)
    for name in ("discount", "freight"):
        place = {"right_of": example.vocabulary.expected(name), "optional": True}
        if place["right_of"] and name not in (*fields, *found) and not placer.find(name, place):
            found[name] = place
    return {name: place | ({"sum": True} if name == "adjustment" else {}) for name, place in found.items()}


def _tax_lines(example: Example, head: Json, reading: InvoiceReading) -> Json:
    """Return the `taxes` that read the lines with a rate, a base and a tax, if all begin with one label."""
    totals = reading.totals
    taxes = [line for tax in reading.roles.get("tax", ()) for line in totals.lines_of_tax(tax) or [tax]]
    line = example.lines[taxes[0].at] if taxes else None
    rated = totals.rated(taxes[0]) if taxes else None
    if not (line and rated and line.texts and (quote := example.privacy.quote(line.texts[0].text))):
        return {}
    rates = [piece for piece in line.pieces if piece.number and piece.size == rated.rate]
    order = sorted(
        zip((*rates[:1], rated.base, taxes[0]), ("rate", "base", "amount"), strict=False), key=lambda p: p[0].x0
    )
    spec = {"at": quote, "values": [name for _, name in order]}
    template = build("draft", head | {"taxes": spec, "columns": {"amount": {"heading": "amount"}}})
    found = (
        list(find_taxes(template.taxes, [each.line for each in example.lines], template.notation))
        if template.taxes
        else []
    )
    return spec if rates and [len(cells) for _, cells in found] == [3] * len(taxes) else {}


def _product_check(example: Example, reading: InvoiceReading, columns: Json) -> list[Json]:
    """Check quantity x price only on a scan, where nothing else guards those cells.

    In print they are as printed, and a price for a hundred pieces or a rounded price would fail a sound invoice.
    """
    scanned = example.lines[reading.run.rows[0].at].line.page.method in OCR_METHODS
    if not scanned or reading.run.product[1] < 1 or not {"quantity", "unit_price"} <= columns.keys():
        return []
    factors = ["quantity", "unit_price", *["-discount"] * ("discount" in columns)]
    return [{"product": factors, "equals": "amount", "tolerance": str(Decimal(1).scaleb(-example.style.decimals))}]
