"""Which of a statement's sections hold its transactions, and which only look so."""

from collections.abc import Iterator, Sequence
from itertools import islice

from .sections import Section
from .signs import title_of
from .study import Study

MOST_LEFT_OUT = 3
"""How many sections with unknown titles are left out in turn."""


def selections(study: Study, sections: Sequence[Section]) -> Iterator[list[Section]]:
    """The likeliest first. A section with no rows this month is still a part of the table whose header it shares."""
    for chosen in _with_rows(study, [section for section in sections if section.rows]):
        headers = {section.header for section in chosen}
        empty = [
            each for each in sections if each.header in headers and not each.rows and (each.is_inner or each.figures)
        ]
        yield [each for each in sections if each in chosen or (each in empty and not each.meaning.has("lookalike"))]


def _with_rows(study: Study, filled: Sequence[Section]) -> Iterator[Sequence[Section]]:
    """One that is titled as money in or out is never left out: the rest might add up by luck."""
    if not filled:
        return
    likely = [section for section in filled if not section.meaning.has("lookalike")] or filled
    yield likely
    if len(likely) < len(filled):
        yield [section for section in filled if section in likely or section.meaning.has("deal", "in", "out")]
    main = title_of(study, max(likely, key=lambda section: len(section.rows)))
    titles = dict.fromkeys(
        title_of(study, section) for section in likely if not section.meaning.has("in", "out", "payment")
    )
    for title in islice((title for title in titles if title not in ("", main)), MOST_LEFT_OUT):
        yield [section for section in likely if title_of(study, section) != title]
