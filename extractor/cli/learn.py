"""`proofsum learn`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..batch.inputs import MAX_DOWNLOAD, InputFile, expand
from ..document import NotReconciledError
from ..errors import InputError, ProofsumError
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..formats.verdict import shell_path
from ..pipeline import Options, identifying_text, lines_of, read
from ..reading.pdf import open_pdf
from ..reading.source import Source, file_type
from ..templating.library import Library, TemplateFile
from .input_options import Inputs, MaxDownload
from .options import as_arguments, asking_for_password, with_options
from .progress import ProgressBar
from .terminal import interactive, print_verdict, say

if TYPE_CHECKING:
    from ..judgement.questions import Question, Topic
    from ..learning.answers import TypedHints
    from ..learning.teaching import Learned, Lesson

LocaleOption = Annotated[
    str | None,
    typer.Option(
        "--locale", metavar="CODE", help="Where the documents are from, such as en_GB, for what they leave open."
    ),
]


@with_options("template")
def learn(
    options: Options,
    inputs: Inputs,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not into your template folder.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Learn anew, and move the series' template aside.")] = False,
    locale: LocaleOption = None,
    kind: Annotated[Literal["statement", "invoice"] | None, typer.Option(help="What the documents are.")] = None,
    dates: Annotated[Literal["day-first", "month-first"] | None, typer.Option(help="How to read 03/04.")] = None,
    signs: Annotated[
        Literal["holder", "card"] | None, typer.Option(help="Whether a positive amount is money in, or a purchase.")
    ] = None,
    booking_date: Annotated[
        Literal["first", "second"] | None, typer.Option(help="Which of two date columns is the booking date.")
    ] = None,
    currency: Annotated[
        str | None, typer.Option(metavar="CODE", help="The currency, such as USD, where the page does not settle it.")
    ] = None,
    calendar: Annotated[
        Literal["gregorian", "buddhist", "japanese"] | None, typer.Option(help="The calendar of the printed years.")
    ] = None,
    year: Annotated[
        int | None, typer.Option(metavar="YYYY", help="The year of the newest row, where no year is printed.")
    ] = None,
    type: Annotated[
        Literal["invoice", "credit_note", "receipt", "other"] | None,
        typer.Option(help="What the document is, where no title says so."),
    ] = None,
    supplier: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who issues these invoices, where the page has only a logo.")
    ] = None,
    opening: Annotated[str | None, typer.Option(metavar="AMOUNT", help="A hint: the printed opening balance.")] = None,
    closing: Annotated[str | None, typer.Option(metavar="AMOUNT", help="A hint: the printed closing balance.")] = None,
    total: Annotated[str | None, typer.Option(metavar="AMOUNT", help="A hint: the invoice's printed total.")] = None,
    rows: Annotated[
        list[str] | None, typer.Option("--row", metavar="AMOUNT", help="A hint: a row's amount. May be repeated.")
    ] = None,
    no_rows: Annotated[
        list[str] | None,
        typer.Option("--no-row", metavar="TEXT", help="A hint: a line with this text is no row. May be repeated."),
    ] = None,
    money_out: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="A hint: an amount in the column of money out.")
    ] = None,
    points: Annotated[
        list[str] | None,
        typer.Option("--point", metavar="ROLE=TEXT", help="What a printed text is, for the series. May be repeated."),
    ] = None,
    max_download: MaxDownload = MAX_DOWNLOAD,
) -> None:
    """Make a template from one or more statements or invoices of one series, and prove it on them.

    If the series has a template already, it is extended so that it reads these files too.

    \b
    Examples:
      proofsum learn march.pdf
      proofsum learn march.pdf april.pdf --locale en_GB -o my-bank.json
    """
    from ..learning.answers import TypedHints
    from ..learning.saving import until_saved
    from ..learning.teaching import STEPS, teach

    said: dict[Topic, str | int | None] = {
        "kind": kind,
        "dates": dates,
        "signs": signs,
        "booking_date": booking_date,
        "currency": currency,
        "calendar": calendar,
        "year": year,
        "supplier": supplier,
        "type": type,
    }
    hints = TypedHints(
        opening, closing, total, rows or (), [money_out] if money_out else (), no_rows or (), points or ()
    )
    items = expand(inputs)
    bar = ProgressBar(len(STEPS) * len(items))
    lesson = replace(lesson_from(locale, said, bar, hints), asks_for_blanks=True)
    if output:
        if output.suffix.lower() != ".json":
            raise ProofsumError(f"a template's file must end in .json. Use -o {shell_path(f'{output}.json')}.")
        Writer([*(item.on_disk for item in items), *options.files]).check(output, FileType.TEMPLATE)
    sources = _with_pages([_unlocked(item, options, max_download) for item in items])

    def learn_and_save() -> None:
        library = None if output else Library(options.folders)
        extending = _to_extend(output, *sources[0]) if output and output.exists() and not force else None
        with bar.shown():
            name = output.stem if output else None
            learned = teach(sources, lesson, library, name=name, extending=extending, afresh=force, progress=bar.begin)
        if output and extending and learned.is_unchanged and learned.proved:
            raise _exists(output)
        if learned.proved:
            _conclude(learned, output, force, options, items[0])
        else:
            _conclude_with_failure(learned, output, force)

    until_saved(learn_and_save)


def _with_pages(sources: list[tuple[Source, Options]]) -> list[tuple[Source, Options]]:
    """Return the files that are no XML invoices. If all are, they are kept, so that the learner says why it stops."""
    return [(source, options) for source, options in sources if file_type(source.data) != "xml"] or sources


def _to_extend(output: Path, source: Source, options: Options) -> TemplateFile:
    """Return the template at `output`, if it names the file's publisher, so that it may gain the file's layout."""
    file = TemplateFile(output.stem, str(output))
    with suppress(ProofsumError):
        if (
            file.identifying_labels
            and file.is_named_in(identifying_text(lines_of(read(source, options))))
            and not file.is_draft
        ):
            return file
    raise _exists(output)


def _exists(output: Path) -> ProofsumError:
    return ProofsumError(f"{output} exists. Replace it with --force, or choose another file with -o.")


def lesson_from(
    locale: str | None, said: Mapping["Topic", str | int | None], bar: ProgressBar, hints: "TypedHints | None" = None
) -> "Lesson":
    """Return what the options say. On a terminal the user is asked for the rest, with the bar out of the way."""
    from ..judgement.questions import Answers
    from ..learning.answers import TypedHints, checked_locale, stop, with_answers
    from ..learning.teaching import Lesson

    def ask(question: "Question") -> str:
        with bar.hidden():
            return _ask(question)

    answers = with_answers(Answers(checked_locale(locale)), said)
    return Lesson(answers, hints or TypedHints(), ask if interactive() else stop)


def _ask(question: "Question") -> str:
    from ..judgement.questions import Answers
    from ..learning.answers import with_answers

    say(question.doubt[0].upper() + question.doubt[1:])
    if question.topic == "supplier":
        return str(typer.prompt("Who issued it", err=True))
    values = {str(number): value for number, value in enumerate(question.answers, 1)}
    for number, meaning in enumerate(question.answers.values(), 1):
        say(f"  {number}  {meaning}")
    other = f", or another {question.topic}" if question.is_open_ended else ""
    while (typed := typer.prompt(f"Which (1-{len(values)}{other})", err=True).strip()) not in (
        *values,
        *values.values(),
    ):
        if question.is_open_ended:
            with suppress(ProofsumError):
                with_answers(Answers(), {question.topic: typed})
                return str(typed)
        say(f"Type a number from 1 to {len(values)}{other}.")
    return values.get(typed, str(typed))


def _unlocked(item: InputFile, options: Options, max_download: int) -> tuple[Source, Options]:
    def opened(source: Source, tried: Options) -> tuple[Source, Options]:
        if file_type(source.data) == "pdf":
            with open_pdf(source.data, tried.passwords):
                pass
        return source, tried

    try:
        return asking_for_password(item.name, options, partial(opened, item.load(max_download, options.passwords)))
    except InputError as error:
        raise InputError(f"{item.name}: {error}") from error


def _describe(learned: "Learned") -> None:
    from ..learning import summary

    said = summary.conclusions(learned) if learned.added else []
    for line in (*said, "", *summary.first_rows(learned.documents[0]), ""):
        say(line and f"  {line}")


def _conclude(learned: "Learned", output: Path | None, force: bool, options: Options, first: InputFile) -> None:
    from ..learning.saving import place_of, save

    path = output or place_of(learned)
    choice = f" -t {shell_path(str(path))}" if output else as_arguments(options)
    is_shipped = learned.origin is not None and learned.origin.is_shipped
    if is_shipped or not learned.is_unchanged:
        save(learned, path, replaces=force)
    _describe(learned)
    _print_verdicts(learned, choice)
    if learned.is_unchanged and not is_shipped:
        say(f"{path} reads this already, and was not changed. To learn it anew, add --force.", "reconciled")
    else:
        say(f"{'Extended' if learned.origin and learned.added and not force else 'Saved'} {path}", "reconciled")
    if is_shipped:
        say(f"It takes the place of the shipped template {learned.name}. Delete it to have that one back.")
    say(f"Next: proofsum extract {shell_path(first.name)}{choice} -o rows.csv")


def _conclude_with_failure(learned: "Learned", output: Path | None, force: bool) -> None:
    """Save what there is. A draft gets a file of its own, and is never used unless it is named."""
    from ..learning import summary
    from ..learning.saving import place_of, save

    path = output or place_of(learned)
    is_kept = learned.is_draft and not force and path.exists() and path.read_bytes() != learned.text.encode()
    if not (is_kept or learned.is_unchanged):
        save(learned, path, replaces=force)
    _describe(learned)
    _print_verdicts(learned, "" if is_kept or learned.is_unchanged else f" -t {shell_path(str(path))}")
    if is_kept:
        say(f"Nothing reconciled. An earlier draft, {path}, was kept: --force replaces it.", "failed")
    elif learned.is_draft:
        say(f"Nothing reconciled. The best draft is saved as {path}, and is used only where -t names it.", "failed")
    else:
        say(f"Not every file reconciled. The template {learned.name} reads the others.", "failed")
    failed = [document for document in learned.documents if not document.reconciled] or learned.documents
    for advice in (summary.what_was_found(failed[0]), *summary.what_would_help(failed)):
        say(f"  {advice}")
    raise typer.Exit(NotReconciledError.exit_status)


def _print_verdicts(learned: "Learned", choice: str) -> None:
    for document in learned.documents:
        print_verdict(document, choice, every_check=True)
    say("")
