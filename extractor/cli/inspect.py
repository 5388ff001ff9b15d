"""`proofsum inspect`."""

from pathlib import Path
from typing import Annotated

import typer

from ..batch.inputs import expand
from ..errors import InputError, NoTemplateError, ProofsumError
from ..extraction import conclude_all, lay_out, parse_all, unread_document
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..inspection.inspected_file import InspectedFile
from ..layout.lines import group_lines
from ..pipeline import Options, lines_of, picture, read
from ..reading.source import Source
from ..splitting.division import Unread, pages_of
from ..templating.library import Library
from .options import asking_for_password, with_options
from .terminal import say


@with_options()
def inspect(
    options: Options,
    file: Annotated[str, typer.Argument(metavar="FILE", show_default=False)],
    page: Annotated[int | None, typer.Option("--page", "-p", metavar="N", min=1, help="Only this page.")] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="PATH", help="Write here. A name ending in .png gets a picture of the page."
        ),
    ] = None,
    lines: Annotated[bool, typer.Option("--lines", help="Show the lines alone, and use no template.")] = False,
) -> None:
    """Show what the template sees: each line, its x positions, and the cell that each word fell in.

    With --lines, or with no matching template, it shows the lines alone, which is what you need to write one.

    \b
    Examples:
      proofsum inspect march.pdf --lines
      proofsum inspect march.pdf -t my-bank.json --page 2 -o page.png
    """
    item, *others = expand([file])
    if others:
        raise ProofsumError(f"{file} is a folder of several files. Name one of them.")
    drawn = bool(output and output.suffix.lower() == ".png")
    writer, file_type = Writer([item.path, *options.files]), FileType.DRAWING if drawn else FileType.TEXT
    writer.check(output, file_type)
    try:
        source = item.load(passwords=options.passwords)
        shown = asking_for_password(item.name, options, lambda options: _show(source, options, page, drawn, lines))
        writer.write(output, shown, file_type)
    except InputError as error:
        raise InputError(f"{item.name}: {error}") from error


def _view(source: Source, options: Options, lines_alone: bool) -> InspectedFile:
    if lines_alone:
        pages = read(source, options)
        return InspectedFile(pages, [group_lines(page) for page in pages])
    try:
        stretches = lay_out(source, options, Library(options.folders))
    except NoTemplateError:
        say("No template matches, so these are the lines alone.")
        return _view(source, options, lines_alone=True)
    parsed, pages = parse_all(stretches), pages_of(stretches)
    unread = [unread_document(source, stretch) for stretch in stretches if isinstance(stretch, Unread)]
    return InspectedFile(pages, lines_of(pages), [one.layout for one in parsed], conclude_all(source, parsed) + unread)


def _show(source: Source, options: Options, number: int | None, drawn: bool, lines_alone: bool) -> bytes:
    from ..inspection import listing

    view = _view(source, options, lines_alone)
    chosen = [page for page in view.pages if number in (None, page.number)]
    if not chosen:
        raise ProofsumError(f"there is no page {number}: the file has {len(view.pages)}.")
    if not drawn:
        return "\n".join(listing.list_pages(view, chosen)).encode(errors="replace") + b"\n"
    if chosen[0].method == "cells":
        raise ProofsumError("a Word or Excel file has no page picture. Leave out -o to list its cells.")
    from ..inspection.picture import DPI, draw

    return draw(view, chosen[0], picture(source, options, chosen[0], DPI))
