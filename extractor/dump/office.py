"""Turn the pages of Word and Excel files, whose words are whole cells, into blocks."""

from collections.abc import Iterator, Sequence

from ..layout.lines import Line, group_lines
from ..reading.page import Page
from .model import Block, Paragraph, Style, StyledWord, Text, TextRow
from .rows import TableDraft, finish, has_figures, is_header, stacked

STYLE = Style(11)
"""All of the text has this style, because the readers keep no fonts."""


def cell_blocks(page: Page) -> Iterator[Block]:
    """Yield the page's blocks. A table is a run of rows, from the first with several cells to the last such row."""
    runs: list[list[Line]] = []
    for line in group_lines(page):
        if not runs or line.top > runs[-1][-1].bottom:
            runs.append([])
        runs[-1].append(line)
    for run in runs:
        wide = [at for at, line in enumerate(run) if len(line.words) > 1]
        start, end = (wide[0], wide[-1] + 1) if len(wide) > 1 else (0, 0)
        yield from (Paragraph(page.number, (_text(line.text),)) for line in run[:start])
        if end:
            yield finish(_draft(page, run[start:end]))
        yield from (Paragraph(page.number, (_text(line.text),)) for line in run[end:])


def _text(text: str) -> Text:
    return tuple(StyledWord(word, STYLE) for word in text.split())


def _draft(page: Page, lines: Sequence[Line]) -> TableDraft:
    columns = sorted({word.x0 for line in lines for word in line.words})
    cells = [{word.x0: word.text for word in line.words} for line in lines]
    rows: list[TextRow] = [tuple(_text(row.get(x, "")) for x in columns) for row in cells]
    merged = any(word.x1 - word.x0 > 1 for word in lines[0].words)
    if merged and len(rows) > 2 and not has_figures(rows[0]) and not has_figures(rows[1]) and not all(rows[1]):
        rows[:2] = [stacked(rows[:2])]
    return TableDraft((page.number,), [(x, x + 1) for x in columns], rows, is_header(rows[0], rows[1:]))
