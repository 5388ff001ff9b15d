"""The reader gives a document's lines and figures their roles: first as its template pins them, then by judgement.

This is the only place where the proof chooses among readings. It tries a template's layouts in their order, each as it
is pinned and then, if the template allows that, with what is left unsaid judged. The first that reconciles stands.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .evidence.claims import gather_claims
from .layout.arrange import Layout, arrange
from .layout.lines import Line
from .parsing.record import parse
from .parsing.unbooked import without_unbooked
from .parsing.variants import variants_of
from .reading.page import Page
from .templating.model import Template
from .validators.proof import prove
from .validators.records import OCR_METHODS, Box

LONGEST_PLAIN_SPAN = 180
"""In days. Over a longer time, a row that prints no year gets it from the order of the rows."""
Pages = Sequence[Sequence[Line]]
RulesOn = Callable[[Page], Sequence[Box]]


class Roles(NamedTuple):
    template: Template
    """This is the template by which the layouts are parsed, with whatever the reader has added to it."""
    layouts: Sequence[Layout]
    as_written: "Roles | None" = None
    """If a variant of the template had to be taken, this is what the template itself read."""


def read_roles(pages: Pages, template: Template, rules_on: RulesOn = lambda page: ()) -> Roles:
    """Return the first reading that reconciles, or else the one that fails the fewest checks."""
    if template.judgement == "never" and template.kind != "invoice" and not template.other_layouts:
        return pinned(pages, template)
    tried = []
    for layout in (template, *template.other_layouts):
        for roles in _readings(pages, layout, rules_on):
            if not (failures := _failures(roles)):
                return roles
            tried += [(failures, roles)] if roles.as_written is None else []
    return min(tried, key=lambda pair: pair[0])[1]


def pinned(pages: Pages, template: Template) -> Roles:
    """Return what the template reads by its own keys alone."""
    return Roles(template, [without_unbooked(layout, template) for layout in arrange(pages, template)])


def _readings(pages: Pages, template: Template, rules_on: RulesOn) -> Iterator[Roles]:
    if template.judgement == "never":
        yield (written := pinned(pages, template))
        failed = [each for each in written.layouts if prove(parse(each, template))[0] != "reconciled"]
        for variant in variants_of(template, failed[0]) if template.kind == "invoice" and failed else ():
            yield pinned(pages, variant)._replace(as_written=written)
        return
    is_scan = any(page[0].page.method in OCR_METHODS for page in pages if page)
    if template.judgement == "where_needed" and not is_scan and is_plain(written := pinned(pages, template)):
        yield written
    from .judging import judge

    judged = judge(pages, template, rules_on)
    yield Roles(judged.template, judged.layouts)


def is_plain(roles: Roles) -> bool:
    """Return whether the template's own keys leave nothing to judge: one account, every field, and only rows."""
    if len(roles.layouts) != 1:
        return False
    (layout,) = roles.layouts
    has_leftovers = layout.unexplained or layout.strays or layout.notices or layout.page_gaps or layout.open_gaps
    if roles.template.rules.span_days > LONGEST_PLAIN_SPAN:
        return False
    return bool(layout.items) and all(layout.fields.values()) and not has_leftovers


def _failures(roles: Roles) -> int:
    """Count the checks that fail and the claims that the page contradicts. Lack of any check counts as one."""
    count = 0
    for layout in roles.layouts:
        record = parse(layout, roles.template)
        status, findings = prove(record)
        count += max(sum(each.fails for each in findings), status != "reconciled")
        if roles.template.judgement != "never" or roles.template.other_layouts:
            count += sum(claim.objection is not None for claim in gather_claims(layout, record, roles.template))
    return count
