"""Turn styled pages into blocks: find tables, reading order and prose, and then join them across pages."""

from collections.abc import Iterator, Sequence
from typing import Literal

from ..layout.lines import Line
from ..reading.page import Word
from .borderless import find_borderless
from .joining import DraftBlock, join_tables
from .model import Block, Paragraph, SkippedPages, Style, StyledWord, usual_style
from .order import regions
from .outline import outline
from .passages import Passage, find_passages, join_continued
from .rows import TableDraft, finish
from .ruled import find_ruled
from .styled_page import StyledPage

Margins = tuple[Sequence[Line], Sequence[Line]]


def structure(
    styled_pages: Sequence[StyledPage], margins: Sequence[Margins], keep_headers: bool
) -> tuple[Style, list[Block]]:
    """Return the style of ordinary text, and the blocks in reading order."""
    parts: list[DraftBlock] = []
    asides: list[Paragraph] = []
    for styled, margin in zip(styled_pages, margins, strict=True):
        if styled.page.method == "scan":
            _add(parts, SkippedPages((styled.page.number,)))
        for part in _page_parts(styled, margin, keep_headers):
            if isinstance(part, Paragraph) and part.role == "aside" and not keep_headers:
                asides += [] if any(part.lines == aside.lines for aside in asides) else [part]
            else:
                _add(parts, part)
    prose = [word for part in parts if isinstance(part, Passage) for word in part.text]
    everything = [StyledWord(word.text, style) for styled in styled_pages for word, style in styled.styles.items()]
    body = _body_style(prose, everything)
    joined = [finish(part) if isinstance(part, TableDraft) else part for part in join_tables(parts, keep_headers)]
    return body, [*outline(joined, body), *asides]


def _body_style(prose: Sequence[StyledWord], everything: Sequence[StyledWord]) -> Style:
    """Return the style of ordinary text.

    Small print or a table may outweigh the prose, so the prose's style wins if it is larger. Where there is little
    prose, it is all titles and does not count.
    """
    usual = usual_style(everything)
    ordinary = [word for word in prose if not word.style.bold]
    return (
        max(usual, usual_style(ordinary), key=lambda style: style.size)
        if 5 * len(ordinary) > len(everything)
        else usual
    )


def _add(parts: list[DraftBlock], part: DraftBlock) -> None:
    last = parts[-1] if parts else None
    if isinstance(last, SkippedPages) and isinstance(part, SkippedPages) and part.pages[0] == last.pages[-1] + 1:
        parts[-1] = SkippedPages(last.pages + part.pages)
    elif (
        isinstance(last, Passage)
        and isinstance(part, Passage)
        and part.page - last.page < 2
        and (whole := join_continued(last, part))
    ):
        parts[-1] = whole
    else:
        parts.append(part)


def _page_parts(styled: StyledPage, margins: Margins, keep_headers: bool) -> Iterator[DraftBlock]:
    ruled = list(find_ruled(styled))
    tabled = {word for table in ruled for word in table.words}
    running = [{word[:5] for line in lines for word in line.words} for lines in margins]
    free = [word for word in styled.page.words if word not in tabled]
    head, foot = ([word for word in free if word[:5] in words] for words in running)
    body = [word for word in free if not any(word[:5] in words for words in running)]
    tables = {Word("", *table.box, baseline=table.box[1], size=0): table.draft for table in ruled}
    if keep_headers:
        yield from _margin(styled, head, "header")
    for region in regions(styled, [*body, *tables]):
        yield from _region_parts(styled, region, tables)
    if keep_headers:
        yield from _margin(styled, foot, "footer")
    if slanted := [text.text for text in styled.slanted if not any(text in table.slanted for table in ruled)]:
        yield Paragraph(styled.page.number, tuple(slanted), "aside")


def _margin(styled: StyledPage, words: Sequence[Word], role: Literal["header", "footer"]) -> Iterator[Paragraph]:
    if words:
        yield Paragraph(styled.page.number, tuple(styled.text(line.words) for line in styled.lines(words)), role)


def _region_parts(styled: StyledPage, words: Sequence[Word], tables: dict[Word, TableDraft]) -> Iterator[DraftBlock]:
    lines = styled.lines(word for word in words if word not in tables)
    left = min((word.x0 for word in words), default=0)
    for table in [*sorted((word for word in words if word in tables), key=lambda word: word.top), None]:
        count = sum(table is None or line.words[0].baseline < table.top for line in lines)
        for found in find_borderless(styled, lines[:count]):
            yield from [found] if isinstance(found, TableDraft) else find_passages(styled, found, left)
        lines = lines[count:]
        if table:
            yield tables[table]
