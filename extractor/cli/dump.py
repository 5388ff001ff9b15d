"""`proofsum dump`."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..batch.inputs import MAX_DOWNLOAD, expand
from ..batch.manifest import InputIdentity, ManifestEntry
from ..batch.output_folder import OutputFolder
from ..errors import InputError, ProofsumError
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..pipeline import Options
from ..reading.pdf import Ocr
from .input_options import Inputs, MaxDownload
from .options import Force, asking_for_password, with_options
from .terminal import say

if TYPE_CHECKING:
    from ..dump.model import Dump

DumpFormat = Literal["markdown", "json", "html", "csv"]
_EXTENSIONS: dict[str, DumpFormat] = {".json": "json", ".html": "html", ".htm": "html", ".csv": "csv"}
_FILE_TYPES = {"markdown": FileType.TEXT, "json": FileType.JSON, "html": FileType.HTML, "csv": FileType.CSV}
_TABLE_FILES = "table"
"""The manifest lists a dump's tables under this in place of an extension, apart from the CSV files of `extract`."""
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
    force: Force = False,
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
    writer, folder = Writer([*(item.on_disk for item in items), *options.files]), None
    if chosen == "csv" and output and os.path.isdir(output):  # noqa: PTH112 (Path can raise)
        folder = OutputFolder(output, _TABLE_FILES, FileType.CSV, writer, force)
    else:
        writer.check(output, _FILE_TYPES[chosen])
    dumps, hashes = [], []
    for item in items:
        try:
            source = item.load(max_download, options.passwords)
            found = asking_for_password(item.name, replace(options, ocr=ocr), partial(read, source))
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
        hashes.append(source.sha256)
    complete = True
    if folder:
        # A dump knows no accounts, so only the bytes can tell whether a file at the same path is the same input.
        complete = _write_tables(dumps, folder, InputIdentity("", " ".join(hashes)))
    elif dumps:
        _write_file(dumps, chosen, output, writer)
    if len(dumps) < len(items):
        raise typer.Exit(InputError.exit_status)
    if not complete:
        raise typer.Exit(ProofsumError.exit_status)


def _page_ranges(text: str | None) -> list[slice]:
    ranges = []
    for part in [] if text is None else text.split(","):
        match = _PAGES.fullmatch(part)
        if not match or int(match[3] or match[1]) < int(match[1]):
            raise ProofsumError(f"--pages cannot use {part!r}. Give pages from 1 and rising ranges, such as 1,3-5,9-.")
        ranges.append(slice(int(match[1]), int(match[3]) if match[3] else None if match[2] else int(match[1])))
    return ranges


def _write_file(dumps: Sequence["Dump"], chosen: DumpFormat, output: Path | None, writer: Writer) -> None:
    from ..dump import html, json_and_csv, markdown

    renderers = {"markdown": markdown.write_markdown, "html": html.write_html, "json": json_and_csv.write_json}
    if text := renderers.get(chosen, json_and_csv.write_csv)(dumps):
        writer.write(output, text.encode(errors="replace"), _FILE_TYPES[chosen])


def _write_tables(dumps: Sequence["Dump"], folder: OutputFolder, identity: InputIdentity) -> bool:
    """Write a CSV file for each table, and return whether the folder now has them all."""
    from ..dump.json_and_csv import table_csv
    from ..dump.model import TableBlock

    tables = [block for found in dumps for block in found.blocks if isinstance(block, TableBlock)]
    files = {
        f"table-{number:0{len(str(len(tables)))}}.csv": table_csv(table).encode(errors="replace")
        for number, table in enumerate(tables, 1)
    }
    # Each table has an entry of its own, so that one which the user has edited holds up no other.
    entries = {name: ManifestEntry(identity, name, _TABLE_FILES) for name in files}
    kept = [file for name, data in files.items() for file in folder.write(entries[name], {name: data})]
    for file in kept:
        say(file.message, "unchecked")
    return all(file.up_to_date for file in kept)
