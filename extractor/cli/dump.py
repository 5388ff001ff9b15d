"""`proofsum dump`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..batch.inputs import MAX_DOWNLOAD, expand
from ..errors import InputError, ProofsumError
from ..formats.destination import refuse_to_overwrite, write
from ..pipeline import Options
from ..reading.pdf import Ocr
from .input_options import Inputs, MaxDownload
from .options import asking_for_password, with_options
from .terminal import say

if TYPE_CHECKING:
    from ..dump.model import Dump

DumpFormat = Literal["markdown", "json", "html", "csv"]
_EXTENSIONS: dict[str, DumpFormat] = {".json": "json", ".html": "html", ".htm": "html", ".csv": "csv"}
_PAGES = re.compile(r"\s*([1-9]\d{0,8})\s*(?:([-–])\s*([1-9]\d{0,8})?\s*)?")


@with_options("template", "folders", "ocr")
def dump(
    options: Options,
    inputs: Inputs,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="PATH", help="Write here. With -f csv, a folder gets one file for each table."
        ),
    ] = None,
    format: Annotated[
        DumpFormat | None, typer.Option("--format", "-f", help="By default the output's extension, or markdown.")
    ] = None,
    pages: Annotated[
        str | None, typer.Option("--pages", "-p", metavar="LIST", help="Only these pages, such as 1,3-5,9-.")
    ] = None,
    tables_only: Annotated[bool, typer.Option("--tables-only", help="Leave out the prose. CSV always does.")] = False,
    keep_headers: Annotated[
        bool, typer.Option("--keep-headers", help="Keep running headers, page numbers and repeated table headers.")
    ] = False,
    ocr: Annotated[Ocr, typer.Option(help="Read by OCR the pages that need it, none, or all.")] = "never",
    max_download: MaxDownload = MAX_DOWNLOAD,
) -> None:
    """Write any document's text and tables as Markdown, JSON or HTML. It needs no template, and checks nothing.

    \b
    Examples:
      proofsum dump report.pdf
      proofsum dump report.pdf --pages 2-4 --ocr auto -o report.html
      proofsum dump report.pdf --tables-only -f csv -o tables.csv
    """
    from ..dump.model import SkippedPages, TableBlock
    from ..dump.read import read_dump

    chosen = format or _EXTENSIONS.get(output.suffix.lower() if output else "", "markdown")
    read = partial(read_dump, wanted=_page_ranges(pages), keep_headers=keep_headers)
    items = expand(inputs)
    refuse_to_overwrite(output, [item.path for item in items if item.path])
    dumps = []
    for item in items:
        try:
            found = asking_for_password(item.name, replace(options, ocr=ocr), partial(read, item.load(max_download)))
        except InputError as error:
            say(f"{item.name}: {error}", "error")
            continue
        if tables_only or chosen == "csv":
            found = replace(
                found, blocks=[block for block in found.blocks if isinstance(block, TableBlock | SkippedPages)]
            )
        for block in found.blocks:
            if isinstance(block, SkippedPages):
                say(f"{item.name}: {block.notice}")
        if not found.blocks:
            say(f"{item.name}: no {'table' if tables_only or chosen == 'csv' else 'text'} was found.")
        dumps.append(found)
    if dumps:
        _write(dumps, chosen, output)
    if len(dumps) < len(items):
        raise typer.Exit(InputError.exit_status)


def _page_ranges(text: str | None) -> list[slice]:
    ranges = []
    for part in [] if text is None else text.split(","):
        match = _PAGES.fullmatch(part)
        if not match or int(match[3] or match[1]) < int(match[1]):
            raise ProofsumError(f"--pages cannot use {part!r}. Give pages from 1 and rising ranges, such as 1,3-5,9-.")
        ranges.append(slice(int(match[1]), int(match[3]) if match[3] else None if match[2] else int(match[1])))
    return ranges


def _write(dumps: Sequence["Dump"], chosen: DumpFormat, output: Path | None) -> None:
    from ..dump import html, json_and_csv, markdown
    from ..dump.model import TableBlock

    if chosen == "csv" and output and output.is_dir():
        tables = [block for found in dumps for block in found.blocks if isinstance(block, TableBlock)]
        files: dict[Path | None, str] = {
            output / f"table-{number:0{len(str(len(tables)))}}.csv": json_and_csv.table_csv(table)
            for number, table in enumerate(tables, 1)
        }
    else:
        writers = {"markdown": markdown.write_markdown, "html": html.write_html, "json": json_and_csv.write_json}
        files = {output: writers.get(chosen, json_and_csv.write_csv)(dumps)}
    for path, text in files.items():
        if text:
            write(path, text.encode(errors="replace"))
