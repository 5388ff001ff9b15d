"""`proofsum extract` and `proofsum check`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..document import EXIT_STATUS, Document
from ..errors import InputError
from ..export.destination import refuse_to_overwrite, write
from ..export.formats import FORMATS, choose_format, export
from ..pipeline import Options, error_document, process
from ..reading.source import load
from ..template.library import Library
from .options import as_arguments, asking_for_password, with_options
from .terminal import announce, say

Inputs = Annotated[list[str], typer.Argument(metavar="INPUT...", help="PDF, Word or Excel files.", show_default=False)]


@with_options()
def extract(
    options: Options,
    inputs: Inputs,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="PATH", help="Write here, not to standard output.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format", "-f", metavar="FORMAT", help=f"{', '.join(FORMATS)}. By default the output's extension, or csv."
        ),
    ] = None,
    allow_unreconciled: Annotated[
        bool, typer.Option("--allow-unreconciled", help="Write the rows of failed and unchecked documents too, marked.")
    ] = False,
) -> None:
    """Write the rows of every document that reconciles.

    \b
    Examples:
      proofsum extract march.pdf -o march.csv
      proofsum extract march.pdf april.pdf -t my-bank.json -f json
    """
    chosen = choose_format(format, output)
    refuse_to_overwrite(output, [*inputs, options.template or ""])
    documents = _run(inputs, options, every_check=False)
    data = export(documents, chosen, allow_unreconciled)
    written = any(document.reconciled or (allow_unreconciled and document.status != "error") for document in documents)
    if data is not None and (written or output is None or not output.exists()):
        write(output, data)
    if not allow_unreconciled and any(document.status in ("failed", "unchecked") for document in documents):
        say("Rows that are not reconciled were held back. --allow-unreconciled writes them, marked.")
    raise typer.Exit(max(EXIT_STATUS[document.status] for document in documents))


@with_options()
def check(
    options: Options,
    inputs: Inputs,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List the checks that hold, too.")] = False,
) -> None:
    """Run the checks and write no rows. For CI.

    \b
    Examples:
      proofsum check statements/*.pdf --templates templates/
      proofsum check march.pdf --verbose
    """
    documents = _run(inputs, options, verbose)
    raise typer.Exit(max(EXIT_STATUS[document.status] for document in documents))


def _run(inputs: Sequence[str], options: Options, every_check: bool) -> list[Document]:
    library = Library(options.folders)
    if options.template:
        _ = library.find(options.template).template  # An invalid template is reported before any file is read.
    documents = []
    for name in inputs:
        source = None
        try:
            source = load(name)
            found = asking_for_password(name, options, partial(process, source, library=library))
        except InputError as error:
            found = [error_document(name, error, source)]
        for document in found:
            announce(document, as_arguments(options), every_check)
        documents += found
    return documents
