"""The parsing stage as a whole: a layout to the record that the checks prove."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ..layout.arrange import Layout
from ..layout.lines import Line, text_of
from ..notation.lexer import is_amount, is_figure, is_number
from ..templating.model import Template
from ..validators.balances import printed_balances
from ..validators.checks import Check
from ..validators.records import Finding, Record, Row
from .cells import CellReader
from .fields import read_fields, read_taxes
from .rows import read_items
from .years import with_years


def parse(layout: Layout, template: Template) -> Record:
    reader, layout = CellReader(template.notation), _with_rate_for_tax(layout, template)
    fields, cells = read_fields(layout, template, reader)
    rows, figures = read_items(with_years(layout.items, reader, template.rules.newest_first), template, fields, reader)
    taxes = read_taxes(layout, reader)
    faults = [
        *reader.faults,
        *_doubts(layout, rows),
        *_covered_text(layout, rows),
        *_layout_faults(layout, template, bool(rows)),
        *layout.disputes,
    ]
    record = Record(template.rules, fields, cells, rows, figures, taxes, faults)
    return _with_tax_fields(_with_table_balances(record, template))


def _with_rate_for_tax(layout: Layout, template: Template) -> Layout:
    """Some invoices print only the rate where the tax belongs. The total must then prove the tax at that rate."""
    cells = [cell for _, cell in layout.fields.get("tax", ())]
    if len(cells) != 1 or layout.taxes or "%" not in cells[0].text:
        return layout
    if template.kind != "invoice" or not template.notation.accepts("percent", cells[0].text, cells[0].stored):
        return layout
    return replace(layout, fields={**layout.fields, "tax": ()}, taxes=[(cells[0], {"rate": cells[0]})])


def _doubts(layout: Layout, rows: Sequence[Row]) -> Iterator[Finding]:
    """The scanned cells whose readings do not settle what is printed."""
    cells = [(name, cell, {"field": name}) for name, places in layout.fields.items() for _, cell in places]
    cells += [(name, cell, {}) for _, parts in layout.taxes for name, cell in parts.items()]
    cells += [
        (name, cell, {"column": name}) for item in layout.items for name, cell in item.cells.items() if cell.doubt
    ]
    for name, cell, subject in cells:
        if cell.doubt:
            row = next((index for index, row in enumerate(rows) if row.cells.get(name) is cell), None)
            message = f"the {name.replace('_', ' ')} {cell.text!r} {cell.doubt}"
            yield Finding.of(Check.DOUBTFUL_READING, False, message, cell=cell, row=row, **subject)


def _covered_text(layout: Layout, rows: Sequence[Row]) -> Iterator[Finding]:
    """Yield a failure for each covered amount or date, and a warning for other covered text.

    The text is not quoted, because someone may have blacked it out on purpose.
    """
    for cell in layout.covered:
        figure = any(map(is_amount, cell.text.split())) or (is_figure(cell.text) and not is_number(cell.text))
        message = (
            f"{'a figure' if figure else 'some text'} is covered by a picture, an annotation or a dark shape, and was "
            "not read. Use a copy without the cover, or read the page as it looks with --ocr force"
        )
        middle = (cell.box[1] + cell.box[3]) / 2
        level = (at for at, row in enumerate(rows) if row.page == cell.page and row.box[1] < middle < row.box[3])
        place = cell._replace(text="")
        yield Finding.of(Check.COVERED_TEXT, False, message, cell=place, row=next(level, None), warning=not figure)


def _layout_faults(layout: Layout, template: Template, has_rows: bool) -> Iterator[Finding]:
    for cell in layout.unnamed[:1]:
        names = ", ".join(dict.fromkeys(repr(other.text) for other in layout.unnamed))
        message = f'the template has no column for {names}. Add one, with "ignore": true if it is not wanted'
        yield Finding.of(Check.UNKNOWN_COLUMN, False, message, cell=cell)
    if layout.missed_header:
        line, lacking = layout.missed_header
        flaw = f"lacks {', '.join(map(str, lacking))}" if lacking else "has overlapping headings, or follows no start"
        message = f"no table was found: the header that begins {line.text!r} {flaw}. Compare it with the template"
        yield Finding.of(Check.MISSED_HEADER, False, message, cell=line.cell(), warning=True)
    for line in layout.unexplained:
        message = f"{line.text!r} is in a table, and is no row, figure or declared skip"
        yield Finding.of(Check.UNEXPLAINED_LINE, False, message, printed=_last_amount(line, template), cell=line.cell())
    # With no rows at all, such lines show that the table was missed, not that nothing moved.
    harmless = has_rows and not layout.strays_cancel
    for line in layout.strays:
        message = f"{line.text!r} looks like a row, and lies outside every table"
        yield Finding.of(
            Check.LINE_OUTSIDE_THE_TABLES,
            False,
            message,
            printed=_last_amount(line, template),
            cell=line.cell(),
            warning=harmless,
        )
    for gap in layout.page_gaps:
        yield Finding.of(Check.PAGE_NUMBERS, False, gap, warning=True)
    for gap in layout.open_gaps:
        yield Finding.of(Check.OPEN_TABLE, False, gap, name=Check.PAGE_NUMBERS.label, warning=True)


def _last_amount(line: Line, template: Template) -> Decimal | None:
    amounts = (template.notation.number("amount", text_of(phrase)) for phrase in reversed(line.phrases))
    return next((amount for amount in amounts if amount is not None), None)


def _with_table_balances(record: Record, template: Template) -> Record:
    """Fill the fields that are the table's first or last balance. It must stand before, or after, every row."""
    wanted = [(field, locator) for field in template.fields for locator in field.locators if locator.balance]
    if not wanted:
        return record
    steps = printed_balances(record)
    fields, cells, faults = dict(record.fields), dict(record.field_cells), list(record.faults)
    unlabelled = set()
    for field, locator in wanted:
        first = locator.balance == "first_balance"
        index, value, cell = (steps[0] if first else steps[-1]) if steps else (None, None, None)
        if value is not None and cell and (index is None or not first):
            if field.name not in fields:
                fields[field.name], cells[field.name] = value, cell
                unlabelled.add(field.name)
        elif field.name not in fields and not field.optional:
            message = f"{field.name} was not found: the table does not {'begin' if first else 'end'} with a balance"
            faults.append(Finding.of(Check.MISSING_FIELD, False, message, field=field.name))
    return replace(record, fields=fields, field_cells=cells, faults=faults, unlabelled=frozenset(unlabelled))


def _with_tax_fields(record: Record) -> Record:
    """Each rate's tax and base become fields such as tax_19 and tax_base_19."""
    if not record.taxes:
        return record
    fields = dict(record.fields)
    for tax in record.taxes:
        for name, value in (("tax", tax.amount), ("tax_base", tax.base)):
            if tax.rate is not None and value is not None:
                key = f"{name}_{tax.rate.normalize():f}"
                fields[key] = value + (earlier if isinstance(earlier := fields.get(key), Decimal) else 0)
    return replace(record, fields=fields)
