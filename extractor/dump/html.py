"""Write a dump as one HTML file, styled with the document's own sizes and colours."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from ..formats.verdict import printable
from .model import (
    Block,
    Dump,
    GroupHeading,
    HeadingBlock,
    ItemList,
    ListItem,
    SkippedPages,
    Style,
    TableBlock,
    Text,
    TextRow,
    plain,
    usual_style,
)

SCREEN_SCALE = 1.15
"""Type is enlarged by this factor, because print is set smaller than is pleasant on a screen."""
MIN_SCREEN_POINTS = 10.0
TOO_LIGHT = 170
"""Text lighter than this, out of 255, was printed on a dark ground. The dump has none, so it is shown in black."""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_BASE = """\
body { box-sizing: border-box; width: fit-content; min-width: min(62rem, 100%); max-width: 100%; margin: 2rem auto;
  padding: 0 1rem; background: #fff; color: #000; line-height: 1.45 }
h1, h2, h3, h4, h5, h6 { line-height: 1.2; margin: 1.2em 0 .4em }
p, li { max-width: 46em; overflow-wrap: break-word }
ol { list-style: none; padding-left: 2.5em }
.label { display: inline-block; min-width: 1.8em; margin-left: -2.1em }
figure { margin: 1em 0; overflow-x: auto }
table { border-collapse: collapse }
th, td { border: 1px solid #ccc; padding: .2em .5em; text-align: left; vertical-align: top }
th { background: #f2f2f2; vertical-align: bottom }
th[colspan] { text-align: center }
.number { text-align: right; font-variant-numeric: tabular-nums }
td.number { white-space: nowrap }
header, footer, aside { color: #555; font-size: .85em }
.left-out { border-left: 4px solid #c60; padding: .5em 1em; background: #fff6e8 }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 0 1em; margin: 3em 0; padding-top: 1em;
  border-top: 1px solid #ccc; color: #555; font: .8rem/1.5 sans-serif }
dd { margin: 0; overflow-wrap: anywhere }"""


def write_html(dumps: Sequence[Dump]) -> str:
    title = ", ".join(str(dump.metadata["title"] or dump.file) for dump in dumps)
    lines = [
        "<!DOCTYPE html>",
        '<html>\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{_escape(title)}</title>",
        f"<style>\n{_BASE}",
        *(rule for number, dump in enumerate(dumps, 1) for rule in _rules(f"#file-{number}", dump)),
        "</style>\n</head>\n<body>\n<main>",
        *(line for number, dump in enumerate(dumps, 1) for line in _article(f"file-{number}", dump)),
        "</main>\n</body>\n</html>\n",
    ]
    return "\n".join(lines)


def _rules(scope: str, dump: Dump) -> Iterator[str]:
    body = dump.body
    size = max(SCREEN_SCALE * body.size, MIN_SCREEN_POINTS)
    yield f"{scope} {{ font: {size:.1f}pt/1.45 {body.family}; color: {_colour(body)} }}"
    headings = [block for block in dump.blocks if isinstance(block, HeadingBlock)]
    for level in sorted({heading.level for heading in headings}):
        style = usual_style(word for heading in headings if heading.level == level for word in heading.text)
        face = f"{'italic ' * style.italic}{'bold ' * style.bold}{style.size / (body.size or 1):.2f}em/1.2"
        yield f"{scope} h{level} {{ font: {face} {style.family}; color: {_colour(style)} }}"


def _colour(style: Style) -> str:
    red, green, blue = style.colour
    return "#000000" if 0.3 * red + 0.59 * green + 0.11 * blue > TOO_LIGHT else f"#{red:02x}{green:02x}{blue:02x}"


def _article(name: str, dump: Dump) -> Iterator[str]:
    yield f'<article id="{name}">'
    yield from (_block(block, dump.body) for block in dump.blocks)
    yield "</article>\n<dl>"
    for key, value in {"file": dump.file, **dump.metadata}.items():
        if value is not None:
            yield f"<dt>{key}</dt><dd>{('no', 'yes')[value] if isinstance(value, bool) else _escape(str(value))}</dd>"
    yield "</dl>"


def _block(block: Block, body: Style) -> str:
    if isinstance(block, HeadingBlock):
        return f"<h{block.level}>{_escape(plain(block.text))}</h{block.level}>"
    if isinstance(block, ItemList):
        return _list(block.items, body)
    if isinstance(block, TableBlock):
        tiers = "".join(_tier(tier, body) for tier in block.tiers[:-1])
        names = tuple(heading.text for heading in block.tiers[-1]) if block.tiers else block.header
        head = f"<thead>\n{tiers}{_row('th', names, block, body)}</thead>\n" if names else ""
        rows = "".join(_row("td", row, block, body) for row in block.rows)
        return f"<figure><table>\n{head}<tbody>\n{rows}</tbody>\n</table></figure>"
    if isinstance(block, SkippedPages):
        return f'<p class="left-out" role="note">{block.notice}</p>'
    tag = "p" if block.role == "paragraph" else block.role
    return f"<{tag}>" + "<br>\n".join(_inline(line, body) for line in block.lines) + f"</{tag}>"


def _row(tag: str, row: TextRow, table: TableBlock, body: Style) -> str:
    openings = [tag + ' scope="col"' * (tag == "th") + ' class="number"' * numeric for numeric in table.numeric]
    cells = (f"<{opening}>{_inline(cell, body)}</{tag}>" for opening, cell in zip(openings, row, strict=True))
    return f"<tr>{' '.join(cells)}</tr>\n"


def _tier(tier: Sequence[GroupHeading], body: Style) -> str:
    cells = (f'<th scope="colgroup" colspan="{width}">{_inline(text, body)}</th>' for text, width in tier)
    return f"<tr>{' '.join(cells)}</tr>\n"


def _list(items: Sequence[ListItem], body: Style) -> str:
    """Return the items as HTML lists. Labels are written as text, so that they stay the printed ones."""
    lines = []
    for labelled, run in groupby(items, lambda item: item.labelled):
        lines.append("<ol>" if labelled else "<ul>")
        for item in run:
            label = f'<span class="label">{_escape(item.marker)}</span> ' if labelled else ""
            inner = f"\n{_list(item.items, body)}" if item.items else ""
            lines.append(f"<li>{label}{_inline(item.text, body)}{inner}</li>")
        lines.append("</ol>" if labelled else "</ul>")
    return "\n".join(lines)


def _inline(text: Text, body: Style) -> str:
    runs = []
    for (bold, italic, colour), run in groupby(text, lambda word: (*word.style[1:3], _colour(word.style))):
        html = _escape(plain(tuple(run)))
        html = f"<em>{html}</em>" if italic else html
        html = f"<strong>{html}</strong>" if bold else html
        runs.append(html if colour == _colour(body) else f'<span style="color: {colour}">{html}</span>')
    return " ".join(runs)


def _escape(text: str) -> str:
    return escape(printable(text))
