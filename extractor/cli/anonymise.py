"""`proofsum anonymise`."""

import textwrap
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..batch.inputs import expand
from ..document import NotReconciledError
from ..errors import InputError, ProofsumError
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..formats.verdict import headline
from ..pipeline import Options
from ..templating.library import Library
from .options import asking_for_password, with_options
from .terminal import say

WIDTH = 100


@with_options()
def anonymise(
    options: Options,
    file: Annotated[str, typer.Argument(metavar="FILE", show_default=False)],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="SAMPLE.pdf", help="The new PDF.", show_default=False)
    ],
) -> None:
    """Draw a copy of a document that may be shared: other names, numbers and amounts, and the same verdict.

    It lists every word that it kept. Look those over before you share the copy.

    \b
    Examples:
      proofsum anonymise march.pdf -o sample.pdf
      proofsum anonymise march.pdf -t my-bank.json -o samples/my-bank.pdf
    """
    from ..anonymising import samples

    if output.suffix.lower() != ".pdf":
        raise ProofsumError(f"the copy is a PDF. Give -o a name that ends in .pdf, such as {output.stem}.pdf.")
    item, *others = expand([file])
    if others:
        raise ProofsumError(f"{file} holds several files. Name one of them.")
    writer, library = Writer([item.on_disk, *options.files]), Library(options.folders)
    writer.check(output, FileType.PDF)
    try:
        source = item.load(passwords=options.passwords)
        sample = asking_for_password(item.name, options, lambda options: samples.anonymise(source, options, library))
    except InputError as error:
        raise InputError(f"{item.name}: {error}") from error
    writer.write(output, sample.pdf, FileType.PDF)
    for heading, kept in (
        ("Words that were kept:", sample.kept_words),
        ("Dates and numbers that were kept:", sample.kept_numbers),
    ):
        say(
            "\n".join(
                [heading, *textwrap.wrap(", ".join(kept) or "none", WIDTH, initial_indent="  ", subsequent_indent="  ")]
            )
        )
    if sample.had_xml:
        say("The embedded XML was left out, so these are the verdicts of the pages alone.")
    for document in (*sample.original, *(replace(each, file=str(output)) for each in sample.copy)):
        say(headline(document), document.status)
    if not sample.has_same_verdict:
        say(
            f"Wrote {output}, but it does not get the original's verdict, so it may not show what you want to show.",
            "failed",
        )
        raise typer.Exit(NotReconciledError.exit_status)
    if lost := sample.lost_checks:
        say(f"warning: the copy is read without these checks, so compare its fields: {', '.join(lost)}", "unchecked")
    say(f"Wrote {output}. It gets the same verdict. Look over what was kept before you share it.", "reconciled")
