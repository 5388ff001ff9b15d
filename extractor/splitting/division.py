"""Divide a file into stretches of pages, each read by its own template or reported as unread."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from ..errors import InputError, NoTemplateError
from ..layout.lines import Line
from ..parsing.record import parse
from ..pipeline import Options, Reading, arrange_pages, choose_template, lines_of
from ..reading.page import Page
from ..reading.source import Source
from ..templating.library import Library
from ..templating.model import Template
from ..validators.proof import prove
from .starts import Start, find_starts, opens_table
from .unread import holds_document, unread_parts


@dataclass(frozen=True, slots=True)
class Unread:
    """This stretch holds a table of amounts that no template reads. It may begin or end within a page."""

    pages: Sequence[Page]
    """These hold only the stretch's own words."""
    cause: InputError

    @property
    def error(self) -> InputError:
        """Return the error to report, which names the pages and the remedy."""
        first, last = self.pages[0].number, self.pages[-1].number
        subject = f"page {first} holds" if first == last else f"pages {first} to {last} hold"
        opening = f"{subject} a table of amounts that was not read: "
        cause = self.cause
        return type(cause)(opening + str(cause), in_python=opening + (cause.in_python or str(cause)))


Stretch = Reading | Unread

_DECLARE = 'If the table is no part of the books, declare it in the template with "ignore".'
_NO_TEMPLATE = NoTemplateError(
    f"no template matches it. Learn one with `proofsum extract --learn`. {_DECLARE}",
    in_python=f"no template matches it. Make one from those pages with `proofsum.learn`. {_DECLARE}",
)
_NOT_NAMED = InputError(
    f"the template that -t names does not read it. Leave out -t to try the others. {_DECLARE}",
    in_python=f"the named template does not read it. Leave out `template` to try the others. {_DECLARE}",
)


def divide(
    source: Source,
    options: Options,
    library: Library,
    pages: Sequence[Page],
    improve: Callable[[Reading], Reading] = lambda reading: reading,
) -> list[Stretch]:
    """Return the file's stretches in printed order. `improve` may propose a better reading of each, as of a scan's.

    Raises InputError if no template reads any part of the file.
    """
    stretches: list[Stretch] = []
    for stretch in _Divider(source, options, library, pages).stretches():
        if isinstance(stretch, Unread):
            stretches.append(stretch)
            continue
        reading = improve(stretch)
        stretches += [reading, *other_documents(source, options, library, reading, improve)]
    return stretches


def other_documents(
    source: Source,
    options: Options,
    library: Library,
    reading: Reading,
    improve: Callable[[Reading], Reading] = lambda reading: reading,
) -> Iterator[Stretch]:
    """Yield the documents that stand on a reading's pages, outside its tables."""
    for part in unread_parts(reading):
        other = _Divider(source, options, library, part)
        found = other.document(0, len(part))
        is_new = found and found.template.name != reading.template.name
        yield improve(found) if found and is_new else other.unread(0, len(part))


def identify(
    options: Options, library: Library, lines: Sequence[Sequence[Line]], whole: bool = True
) -> Template | None:
    """Return the template for these pages, or None if there is not exactly one."""
    try:
        return choose_template(lines, options, library, whole)
    except InputError:
        return None


def pages_of(stretches: Sequence[Stretch]) -> list[Page]:
    """Return the file's pages in order. Where two stretches share a page, the first has all of its words."""
    pages = {page.number: page for stretch in reversed(stretches) for page in stretch.pages}
    return [pages[number] for number in sorted(pages)]


class _Divider:
    """Stretches are given here by the index of their first page, and of the page after their last."""

    def __init__(self, source: Source, options: Options, library: Library, pages: Sequence[Page]) -> None:
        self._source, self._options, self._library = source, options, library
        self._pages, self._lines = pages, lines_of(pages)
        self._identify = partial(identify, options, library)
        self._readings: dict[tuple[int, int], Reading | None] = {}

    def stretches(self) -> list[Stretch]:
        count = len(self._pages)
        starts = list(find_starts(self._lines, self._identify)) if any(self._lines) else []
        parts = list(self._parts([Start(0), *starts])) if starts else []
        if len(parts) > 1 and any(isinstance(part, Reading) for part in parts) and not self._is_whole(parts):
            return parts
        return [self._arrange(0, count, choose_template(self._lines, self._options, self._library))]

    def document(self, first: int, end: int) -> Reading | None:
        """Return the reading of these pages, if a template identifies them and finds a document in them."""
        reading = self._read(first, end)
        return reading if reading and _is_document(reading) else None

    def unread(self, first: int, end: int) -> Unread:
        cause: InputError = _NO_TEMPLATE if self._options.template is None else _NOT_NAMED
        try:
            choose_template(self._lines[first:end], self._options, self._library)
        except NoTemplateError:
            pass
        except InputError as error:
            cause = error
        return Unread(self._pages[first:end], cause)

    def _parts(self, starts: Sequence[Start]) -> Iterator[Stretch]:
        """Yield the stretches. Pages that are no document, such as small print, stay with the one before them."""
        first, own, found = 0, 0, False
        current: Reading | None = None
        for start, following in pairwise([*starts, Start(len(self._pages))]):
            at, end = start.at, following.at
            reading = self.document(at, end)
            if not reading and current and self._goes_on(current, start):
                continue
            if not reading and (incomplete := self._read(at, end)) and _has_rows(incomplete):
                reading = incomplete
            if not reading and not holds_document([line for page in self._lines[at:end] for line in page], current):
                continue
            if found:
                yield self._stretch(first, own, at, current)
                first = at
            own, current, found = at, reading, True
        if found:
            yield self._stretch(first, own, len(self._pages), current)

    def _stretch(self, first: int, own: int, end: int, reading: Reading | None) -> Stretch:
        if reading is None:
            return self.unread(first, end)
        if len(reading.pages) == end - first:
            return reading
        return self._arrange(first, end, self._template(own, own + len(reading.pages)))

    def _goes_on(self, reading: Reading, start: Start) -> bool:
        """Return whether pages that are no document by themselves continue the one before them."""
        if start.changed:
            return False
        if reading.template.judgement == "never" and opens_table(self._lines[start.at], reading.template):
            return not (start.renumbered and reconciles(reading))
        return not (start.renumbered or start.renamed or reconciles(reading))

    def _is_whole(self, parts: Sequence[Stretch]) -> bool:
        """Return whether the signs misled: the parts do not all reconcile, and the file does as one."""
        if all(isinstance(part, Reading) and part.template.judgement == "never" and reconciles(part) for part in parts):
            return False
        whole = self._read(0, len(self._pages))
        if whole and whole.template.judgement != "never":
            return self._is_judged_whole(whole, parts)
        if whole is None or (len(whole.layouts) > 1 and not whole.template.split):
            return False
        if all(isinstance(part, Reading) and reconciles(part) for part in parts):
            return False
        read = {entry.line.page.number for layout in whole.layouts for entry in layout.entries}
        idle = [part for part in parts if read.isdisjoint(page.number for page in part.pages)]
        return all(isinstance(part, Reading) and part.template.name == whole.template.name for part in idle) and (
            reconciles(whole)
        )

    def _is_judged_whole(self, whole: Reading, parts: Sequence[Stretch]) -> bool:
        """The reader parts a series' accounts by itself. So the pages' signs count only if they find more documents."""
        readings = [part for part in parts if isinstance(part, Reading) and part.template.name == whole.template.name]
        if len(readings) < len(parts) or not reconciles(whole):
            return False
        return sum(len(each.layouts) for each in readings) <= len(whole.layouts) or not all(map(reconciles, readings))

    def _template(self, first: int, end: int) -> Template:
        return choose_template(self._lines[first:end], self._options, self._library)

    def _read(self, first: int, end: int) -> Reading | None:
        if (first, end) not in self._readings:
            template = self._identify(self._lines[first:end])
            self._readings[first, end] = self._arrange(first, end, template) if template else None
        return self._readings[first, end]

    def _arrange(self, first: int, end: int, template: Template) -> Reading:
        pages = self._pages[first:end]
        template = _counting_from(pages[0].number, template)
        return arrange_pages(self._source, self._options, pages, self._lines[first:end], template)


def _counting_from(first: int, template: Template) -> Template:
    """Return the template as it applies to a document that begins on this page of a file."""
    if first == 1:
        return template

    def moved(page: int) -> int:
        return page + first - 1 if page > 0 else page

    fields = tuple(
        replace(field, locators=tuple(replace(one, page=one.page and moved(one.page)) for one in field.locators))
        for field in template.fields
    )
    tables = tuple(replace(table, pages=tuple(map(moved, table.pages))) for table in template.tables)
    return replace(template, fields=fields, tables=tables)


def _has_rows(reading: Reading) -> bool:
    return any(layout.items for layout in reading.layouts)


def _is_document(reading: Reading) -> bool:
    """Return whether the template found every field that it needs, and rows or else a figure."""
    needed = [
        field
        for field in reading.template.fields
        if not field.optional and not any(locator.balance or locator.constant for locator in field.locators)
    ]
    has_figure = any(field.type == "amount" for field in needed)
    return all(reading.layouts[0].fields[field.name] for field in needed) and (_has_rows(reading) or has_figure)


def reconciles(reading: Reading) -> bool:
    return all(prove(parse(layout, reading.template))[0] == "reconciled" for layout in reading.layouts)
