"""`proofsum review`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..batch.corrections_lookup import CorrectionsLookup
from ..batch.inputs import MAX_DOWNLOAD, expand
from ..errors import InputError, NoTemplateError, OpenQuestionError, ProofsumError
from ..extraction import lay_out, process
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..formats.verdict import describe, headline, shell_path
from ..pipeline import Options, error_document
from ..reading.source import Source
from ..reading.xml_root import is_invoice_xml
from ..splitting.division import Stretch
from ..templating.library import Library
from .input_options import Inputs, MaxDownload
from .learn import LocaleOption, lesson_from
from .options import as_arguments, asking_for_password, with_options
from .progress import ProgressBar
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
    learn: Annotated[bool, typer.Option("--learn", help="Learn a template for each input that has none.")] = False,
    locale: LocaleOption = None,
    max_download: MaxDownload = MAX_DOWNLOAD,
) -> None:
    """Write a page on which to see what failed, correct it, and save the corrections.

    The page is one file that works offline. It holds the documents, so keep it as private as they are.
    `proofsum app` saves each correction beside its file, and can teach a template too.

    \b
    Examples:
      proofsum review march.pdf -o review.html
      proofsum review statements/ --skip-reconciled -o review.html
    """
    from ..app.review.page import render
    from ..app.review.view_model import FileViewModel, as_download, unread

    items = expand(inputs)
    if output.suffix.lower() not in (".html", ".htm"):
        raise ProofsumError(f"a browser would not open {output} as a page. Give -o a name that ends in .html.")
    writer = Writer([*(item.on_disk for item in items), *options.files, *(corrections or ())])
    writer.check(output, FileType.HTML)
    lookup = CorrectionsLookup(corrections or (), len(items))
    files, errors = [], 0
    for item in items:
        try:
            source = item.load(max_download, options.passwords)
            if is_invoice_xml(source.data):
                _tell_of_xml(source, options)
                continue
            unlocked, stretches = asking_for_password(item.name, options, partial(_read, source, learn, locale))
            view_model = FileViewModel(source, unlocked, stretches, partial(lookup.of, item, source))
            if view_model.refusal or not (skip_reconciled and all(one.reconciled for one in view_model.documents)):
                command = f"proofsum extract {shell_path(item.name)}{as_arguments(unlocked)}"
                files.append(view_model.data(as_download(item.name, item.namesake, command)))
        except InputError as error:
            say(headline(error_document(item.name, error)), "error")
            files.append(unread(item.name, error))
            errors += 1
            continue
        if view_model.refusal:
            say(f"{item.name}: {view_model.refusal} The page keeps those that still fit.", "unchecked")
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


def _tell_of_xml(source: Source, options: Options) -> None:
    for document in process(source, options):
        say("\n".join(describe(document)), document.status)
    say(f"{source.name} is left out: an XML invoice has no page to review.")


def _read(source: Source, learn: bool, locale: str | None, options: Options) -> tuple[Options, list[Stretch]]:
    """Return the reading with the options that opened the file, since the pictures need the same password."""
    try:
        return options, lay_out(source, options, Library(options.folders))
    except NoTemplateError as error:
        if not learn:
            raise NoTemplateError(
                "no template matches. Add --learn, or teach it by pointing in `proofsum app`."
            ) from error
    from ..learning.saving import place_of, save
    from ..learning.teaching import teach

    try:
        learned = teach([(source, options)], lesson_from(locale, {}, ProgressBar(1)), Library(options.folders))
    except OpenQuestionError as error:
        raise InputError(f"{error} Run: proofsum learn {shell_path(source.name)}") from error
    save(learned, path := place_of(learned))
    say(
        f"{source.name}: learned {path}"
        + f". It is a draft, so later commands need -t {shell_path(str(path))}" * learned.is_draft
    )
    options = replace(options, template=path) if learned.is_draft else options
    return options, lay_out(source, options, Library(options.folders))
