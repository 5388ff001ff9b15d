"""`proofsum review`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..batch.corrections_lookup import CorrectionsLookup
from ..batch.inputs import MAX_DOWNLOAD, expand
from ..errors import InputError, ProofsumError
from ..extraction import lay_out
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..formats.verdict import headline, shell_path
from ..pipeline import Options, error_document
from ..reading.source import Source
from ..stretches.division import Stretch
from ..template.library import Library
from .input_options import Inputs, MaxDownload
from .options import as_arguments, asking_for_password, with_options
from .terminal import say


@with_options()
def review(
    options: Options,
    inputs: Inputs,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.html", help="The page to write.", show_default=False)
    ],
    corrections: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Go on from this, not NAME.corrections.json. May be repeated."),
    ] = None,
    skip_reconciled: Annotated[
        bool, typer.Option("--skip-reconciled", help="Leave out the files in which everything reconciles.")
    ] = False,
    max_download: MaxDownload = MAX_DOWNLOAD,
) -> None:
    """Write a page on which to see what failed, correct it, and save the corrections.

    The page is one file that works offline. It holds the documents, so keep it as private as they are.

    \b
    Examples:
      proofsum review march.pdf -o review.html
      proofsum review statements/ --skip-reconciled -o review.html
    """
    from ..review.page import render
    from ..review.view_model import FileViewModel, unread

    items = expand(inputs)
    if output.suffix.lower() not in (".html", ".htm"):
        raise ProofsumError(f"a browser would not open {output} as a page. Give -o a name that ends in .html.")
    writer = Writer([*(item.on_disk for item in items), options.template, *(corrections or ())])
    writer.check(output, FileType.HTML)
    lookup = CorrectionsLookup(corrections or (), len(items))
    library = Library(options.folders)
    files, errors = [], 0
    for item in items:
        try:
            source = item.load(max_download)
            unlocked, stretches = asking_for_password(item.name, options, partial(_read, source, library))
            view_model = FileViewModel(source, unlocked, stretches, partial(lookup.of, item, source))
            if view_model.refusal or not (skip_reconciled and all(one.reconciled for one in view_model.documents)):
                command = f"proofsum extract {shell_path(item.name)}{as_arguments(options)}"
                files.append(view_model.data(command, has_folder=item.path is not None))
        except InputError as error:
            say(headline(error_document(item.name, error)), "error")
            files.append(unread(item.name, error))
            errors += 1
            continue
        if view_model.refusal:
            say(f"{item.name}: {view_model.refusal} The page starts without them.", "unchecked")
        for document in view_model.documents:
            say(headline(document), document.status)
    for name in lookup.unused:
        say(f"{name} was not applied: no input has its SHA-256. Check that it is the right file.", "unchecked")
    if len(files) > errors:
        writer.write(output, render(files), FileType.HTML)
        say(f"Open {output.resolve().as_uri()} in a browser. It holds the documents: keep it as private as they are.")
    else:
        say(f"There is nothing to review, so {output} was not written.")
    raise typer.Exit(InputError.exit_status if errors else 0)


def _read(source: Source, library: Library, options: Options) -> tuple[Options, list[Stretch]]:
    """Return the reading with the options that opened the file, since the pictures need the same password."""
    return options, lay_out(source, options, library)
