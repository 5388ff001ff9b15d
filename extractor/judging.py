"""Judge what a template leaves unsaid, or a whole document that has no template yet. This loads the models."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import groupby, islice, pairwise

from .invoices.identity import find_names, find_supplier
from .invoices.reading import InvoiceReader
from .judgement.currency import likely_decimals
from .judgement.habits import answers_of, style_of
from .judgement.judged import Judged
from .judgement.names import front_lines
from .judgement.pieces import CURRENCY_DECIMALS, Style, find_style
from .judgement.questions import Answers, Hints
from .judgement.sheet import LINES_FOR_LANGUAGE, Sheet, leading_words
from .judgement.trees import model
from .layout.arrange import field_cells
from .layout.furniture import page_number
from .layout.lines import Line
from .notation.currencies import decimals_of
from .notation.locales import month_language
from .reading.page import Page
from .statements.reading import StatementReader
from .templating.build import empty_template
from .templating.labels import ELLIPSIS, Label, squeeze
from .templating.model import Template
from .validators.checks import Check
from .validators.records import Box, Cell, Finding, Kind

Pages = Sequence[Sequence[Line]]
RulesOn = Callable[[Page], Sequence[Box]]


def judge(pages: Pages, template: Template, rules_on: RulesOn) -> Judged:
    """Return the reading under a stored template. A question that it cannot answer fails the document."""
    skip = Label([wording for table in template.tables for wording in table.skip.wordings])
    sheet = Sheet(_in_order(pages), template.languages, _style_under(template, pages), rules_on, skip, template.pins)
    size_of = partial(_labelled_size, sheet, template)
    hints = Hints(size_of("opening_balance"), size_of("closing_balance"), size_of("total"))
    reader = InvoiceReader if template.kind == "invoice" else StatementReader
    judged = reader(sheet, template, replace(answers_of(template), hints=hints)).under_template()
    doubts = [
        Finding.of(Check.DATES, False, f"{each.doubt} Run `proofsum learn` on this file, which asks")
        for each in judged.questions
        if each.topic != "booking_date"
    ]
    return judged._replace(layouts=[replace(each, disputes=[*each.disputes, *doubts]) for each in judged.layouts])


def _style_under(template: Template, pages: Pages) -> Style:
    """Return how the pages write money. The teacher may have had no thousands, and a supplier's invoice no cents."""
    kept = style_of(template.notation.numbers)
    own = find_style(_first_lines(pages), decimals_of(template.currency) if template.currency else kept.decimals)
    if template.kind == "invoice" and own.decimals == CURRENCY_DECIMALS:
        return own._replace(spaced=own.spaced or kept.spaced)
    return kept._replace(spaced=own.spaced or kept.spaced)


def _labelled_size(sheet: Sheet, template: Template, name: str) -> Decimal | None:
    """Return the size of a balance or a total, if the template's label finds just one."""
    fields = (field for field in template.fields if field.name == name)
    places = [place for field in fields for place in field_cells(field, sheet.lines, template, max(sheet.page_numbers))]
    sizes = {abs(size) for _, cell in places if (size := template.notation.numbers.amount(cell.text)) is not None}
    is_sure = len(sizes) == 1 and all(locator.occurrence is None for locator, _ in places)
    return sizes.pop() if is_sure and sizes <= {figure.size for figure in sheet.figures} else None


def sheet_of(
    pages: Pages, answers: Answers, rules_on: RulesOn = lambda page: (), languages: Sequence[str] = ()
) -> Sheet:
    """Return the sheet of a document that has no template."""
    first = _first_lines(pages)
    style = find_style(first, likely_decimals(first, answers))
    languages = [month_language(answers.locale)] if answers.locale else languages
    skip = _label_of_lines(pages, answers.hints.no_rows)
    return Sheet(_in_order(pages), languages, style, rules_on, skip, answers.pins)


def _label_of_lines(pages: Pages, texts: Sequence[str]) -> Label:
    """Return a label for the lines with these texts: the words of each, as far as they have no digit."""
    lines = (line for page in pages for line in page if any(squeeze(text) in line.squeezed for text in texts))
    return Label(list(dict.fromkeys(leading_words(line) + ELLIPSIS for line in lines)))


def judge_afresh(sheet: Sheet, kind: Kind, answers: Answers) -> Judged:
    """Return the reading of a document that has no template, with the questions that it leaves open."""
    reader = InvoiceReader if kind == "invoice" else StatementReader
    return reader(sheet, empty_template(kind), answers).afresh()


def judge_supplier(prose: Sequence[Line]) -> Cell | None:
    """Return the supplier's name among an invoice's lines that are no rows, unless it is in doubt."""
    sheet = sheet_of([list(lines) for _, lines in groupby(prose, lambda line: line.page.number)], Answers())
    name = find_supplier(sheet, find_names(sheet, front_lines(sheet, ()), model), may_ask=False)
    return name and name.cell(sheet)


def _first_lines(pages: Pages) -> list[Line]:
    return list(islice((line for page in pages for line in page), LINES_FOR_LANGUAGE))


def _in_order(pages: Pages) -> Pages:
    """Return the pages from first to last. A stack that was scanned face up has them the other way round."""
    numbers = [number.printed for page in pages if (number := page_number(page))]
    is_reversed = len(numbers) > 1 and all(one == other + 1 for one, other in pairwise(numbers))
    return pages[::-1] if is_reversed else pages
