"""Find running headers and footers. They are page numbers, and lines at a page's edge that other pages repeat."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from statistics import median

from ..layout.furniture import PAGE_NUMBER
from ..layout.lines import Line, gap_between, text_of
from ..notation.lexer import is_figure

MARGIN = 0.15
"""Headers and footers lie within this share of a page's height from its top or bottom."""
EDGE_LINES = 6
"""A header or a footer has at most this many lines."""
DRIFT = 4.0
"""A running line is within this many points of its place on other pages."""
SET_OFF = 0.5
"""A running line is at least this many text heights from the body."""
LARGE = 1.3
"""A line whose type is this many times the usual size is a title where it first appears."""
ENOUGH_PAGES = 3
"""A line that is repeated on this many pages is running. In a shorter file, two will do."""
_FOLIO = re.compile(r"[-–—\[ ]*(\d{1,3}|[ivx]{1,5})(?: ?(?:/|of) ?\d{1,3})?[-–—\] ]*")

LinesByKey = Mapping[Hashable, Sequence[Line]]


def find_margins(pages: Sequence[Sequence[Line]]) -> list[tuple[Sequence[Line], Sequence[Line]]]:
    """Return each page's header and footer."""
    seen: dict[Hashable, list[Line]] = defaultdict(list)
    for lines in pages:
        for line in filter(
            _in_margin, {id(line): line for line in (*lines[:EDGE_LINES], *lines[-EDGE_LINES:])}.values()
        ):
            for key in _keys(line):
                seen[key].append(line)
    usual = median([line.height for lines in pages for line in lines] or [0])
    needed = ENOUGH_PAGES if sum(map(bool, pages)) > ENOUGH_PAGES + 1 else 2
    margins: list[tuple[Sequence[Line], Sequence[Line]]] = []
    for lines in pages:
        upper = [line for line in lines if line.top < line.page.height / 2]
        head = _depth(lines, len(upper), seen, usual, needed)
        foot = _depth(lines[::-1], len(lines) - len(upper), seen, usual, needed)
        margins.append((lines[:head], lines[len(lines) - foot :]))
    return margins


def _depth(inwards: Sequence[Line], most: int, seen: LinesByKey, usual: float, needed: int) -> int:
    """Return how many lines are running, counted from the page's edge."""
    depth = 0
    for at, line in enumerate(inwards[: min(most, EDGE_LINES)]):
        following = inwards[at + 1] if at + 1 < len(inwards) else None
        if not _in_margin(line) or (following and _heads_table(line, following)):
            break
        if not ((at == 0 and _is_page_number(line, usual)) or _repeats(line, seen, usual, needed)):
            break
        numbered = at == 0 and PAGE_NUMBER.search(line.text)
        if numbered or not following or max(gap_between(line, following), gap_between(following, line)) > SET_OFF:
            depth = at + 1
    return depth


def _in_margin(line: Line) -> bool:
    return line.top < MARGIN * line.page.height or line.bottom > (1 - MARGIN) * line.page.height


def _is_page_number(line: Line, usual: float) -> bool:
    return line.height < LARGE * usual and bool(_FOLIO.fullmatch(line.text) or PAGE_NUMBER.fullmatch(line.text))


def _repeats(line: Line, seen: LinesByKey, usual: float, needed: int) -> bool:
    for key in _keys(line):
        pages = {other.page.number for other in seen[key] if abs(other.top - line.top) < DRIFT}
        title = line.height > LARGE * usual and (key != line.squeezed or line.page.number == min(pages))
        if len(pages) >= needed and not title:
            return True
    return False


def _keys(line: Line) -> Iterator[Hashable]:
    """Yield keys that a running line shares with its copies. Only a number that counts the pages may differ."""
    yield line.squeezed
    if PAGE_NUMBER.search(line.text):
        yield PAGE_NUMBER.sub("", line.text), "numbered"
    for number in re.finditer(r"(?<![\d.,/])\d{1,4}(?![\d.,])", line.text):
        yield line.text[: number.start()], line.text[number.end() :], int(number[0]) - line.page.number
    if len(line.phrases) == 2:  # The title of the present chapter, and the page number.
        for text, other in (map(text_of, line.phrases), map(text_of, line.phrases[::-1])):
            if re.fullmatch(r"\d{1,4}", text) and not is_figure(other):
                yield "chapter", int(text) - line.page.number


def _heads_table(line: Line, following: Line) -> bool:
    """Return whether the line is a table's header. That repeats too, but is dropped only where the table is joined."""
    if following.top < line.top or len(line.phrases) < 2 or any(map(str.isdigit, line.text)):
        return False
    return len(line.phrases) > 2 or any(is_figure(text_of(phrase)) for phrase in following.phrases[1:])
