"""Judge what a template leaves unsaid, or a whole document that has no template yet. This loads the models."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from .judgement.currency import likely_decimals
from .judgement.habits import answers_of, style_of
from .judgement.judged import Judged
from .judgement.pieces import find_style
from .judgement.questions import Answers, Hints
from .judgement.sheet import LINES_FOR_LANGUAGE, Sheet
from .layout.furniture import page_number
from .layout.lines import Line
from .notation.locales import month_language
from .reading.page import Page
from .statements.reading import StatementReader
from .template.build import empty_template
from .template.model import Template
from .validators.checks import Check
from .validators.records import Box, Finding

Pages = Sequence[Sequence[Line]]
RulesOn = Callable[[Page], Sequence[Box]]


def judge(pages: Pages, template: Template, rules_on: RulesOn, hints: Hints) -> Judged:
    """Return the reading under a stored template. A question that it cannot answer fails the document."""
    sheet = Sheet(_in_order(pages), template.languages, style_of(template.notation.numbers), rules_on)
    judged = StatementReader(sheet, template, replace(answers_of(template), hints=hints)).under_template()
    doubts = [
        Finding.of(Check.DATES, False, f"{each.doubt} Run `proofsum learn` on this file, which asks")
        for each in judged.questions
        if each.topic != "booking_date"
    ]
    return judged._replace(layouts=[replace(each, disputes=[*each.disputes, *doubts]) for each in judged.layouts])


def sheet_of(pages: Pages, answers: Answers, rules_on: RulesOn = lambda page: ()) -> Sheet:
    """Return the sheet of a document that has no template."""
    first = [line for page in pages for line in page][:LINES_FOR_LANGUAGE]
    style = find_style(first, likely_decimals(first, answers))
    return Sheet(_in_order(pages), [month_language(answers.locale)] if answers.locale else [], style, rules_on)


def judge_afresh(sheet: Sheet, answers: Answers) -> Judged:
    """Return the reading of a document that has no template, with the questions that it leaves open."""
    return StatementReader(sheet, empty_template("statement"), answers).afresh()


def _in_order(pages: Pages) -> Pages:
    """Return the pages from first to last. A stack that was scanned face up has them the other way round."""
    numbers = [number.printed for page in pages if (number := page_number(page))]
    is_reversed = len(numbers) > 1 and all(one == other + 1 for one, other in pairwise(numbers))
    return pages[::-1] if is_reversed else pages
