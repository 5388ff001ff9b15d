"""From sheets to blocks: ruled tables, reading order, borderless tables, prose, and the joins between pages."""

from collections.abc import Iterator, Sequence
from typing import Literal

from ..layout.lines import Line
from ..reading.page import Word
from .borderless import find_borderless
from .joining import Part, join_tables
from .model import Block, LeftOut, Paragraph, Style, Token, usual_style
from .order import regions
from .outline import outline
from .passages import Passage, carried_on, find_passages
from .rows import Draft, finish
from .ruled import find_ruled
from .sheet import Sheet

Margins = tuple[Sequence[Line], Sequence[Line]]


def structure(sheets: Sequence[Sheet], margins: Sequence[Margins], keep_headers: bool) -> tuple[Style, list[Block]]:
    """The style of ordinary text, and the blocks in reading order."""
    parts: list[Part] = []
    asides: list[Paragraph] = []
    for sheet, margin in zip(sheets, margins, strict=True):
        if sheet.page.method == "scan":
            _add(parts, LeftOut((sheet.page.number,)))
        for part in _page_parts(sheet, margin, keep_headers):
            if isinstance(part, Paragraph) and part.role == "aside" and not keep_headers:
                asides += [] if any(part.lines == aside.lines for aside in asides) else [part]
            else:
                _add(parts, part)
    prose = [token for part in parts if isinstance(part, Passage) for token in part.text]
    everything = [Token(word.text, style) for sheet in sheets for word, style in sheet.styles.items()]
    body = _body_style(prose, everything)
    joined = [finish(part) if isinstance(part, Draft) else part for part in join_tables(parts, keep_headers)]
    return body, [*outline(joined, body), *asides]


def _body_style(prose: Sequence[Token], everything: Sequence[Token]) -> Style:
    """Small print may outweigh the prose, and so may a table. In a page of tables, the prose is all titles."""
    usual = usual_style(everything)
    ordinary = [token for token in prose if not token.style.bold]
    return (
        max(usual, usual_style(ordinary), key=lambda style: style.size)
        if 5 * len(ordinary) > len(everything)
        else usual
    )


def _add(parts: list[Part], part: Part) -> None:
    last = parts[-1] if parts else None
    if isinstance(last, LeftOut) and isinstance(part, LeftOut) and part.pages[0] == last.pages[-1] + 1:
        parts[-1] = LeftOut(last.pages + part.pages)
    elif (
        isinstance(last, Passage)
        and isinstance(part, Passage)
        and part.page - last.page < 2
        and (whole := carried_on(last, part))
    ):
        parts[-1] = whole
    else:
        parts.append(part)


def _page_parts(sheet: Sheet, margins: Margins, keep_headers: bool) -> Iterator[Part]:
    ruled = list(find_ruled(sheet))
    tabled = {word for table in ruled for word in table.words}
    running = [{word[:5] for line in lines for word in line.words} for lines in margins]
    free = [word for word in sheet.page.words if word not in tabled]
    head, foot = ([word for word in free if word[:5] in words] for words in running)
    body = [word for word in free if not any(word[:5] in words for words in running)]
    tables = {Word("", *table.box, baseline=table.box[1], size=0): table.draft for table in ruled}
    if keep_headers:
        yield from _margin(sheet, head, "header")
    for region in regions(sheet, [*body, *tables]):
        yield from _region_parts(sheet, region, tables)
    if keep_headers:
        yield from _margin(sheet, foot, "footer")
    if slanted := [text.text for text in sheet.slanted if not any(text in table.slanted for table in ruled)]:
        yield Paragraph(sheet.page.number, tuple(slanted), "aside")


def _margin(sheet: Sheet, words: Sequence[Word], role: Literal["header", "footer"]) -> Iterator[Paragraph]:
    if words:
        yield Paragraph(sheet.page.number, tuple(sheet.text(line.words) for line in sheet.lines(words)), role)


def _region_parts(sheet: Sheet, words: Sequence[Word], tables: dict[Word, Draft]) -> Iterator[Part]:
    lines = sheet.lines(word for word in words if word not in tables)
    left = min((word.x0 for word in words), default=0)
    for table in [*sorted((word for word in words if word in tables), key=lambda word: word.top), None]:
        count = sum(table is None or line.words[0].baseline < table.top for line in lines)
        for found in find_borderless(sheet, lines[:count]):
            yield from [found] if isinstance(found, Draft) else find_passages(sheet, found, left)
        lines = lines[count:]
        if table:
            yield tables[table]
