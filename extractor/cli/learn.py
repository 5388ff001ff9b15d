"""`proofsum learn`, and the learning that `extract --learn` does on its way."""

from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..batch.inputs import MAX_DOWNLOAD, InputFile, expand
from ..document import NotReconciledError
from ..errors import InputError, ProofsumError
from ..formats.destination import Writer, make_folder
from ..formats.file_types import FileType
from ..formats.verdict import shell_path
from ..pipeline import Options, read_without_ocr
from ..reading.source import Source
from ..template.files import SHIPPED, user_folder
from ..template.library import Library
from .input_options import Inputs, MaxDownload
from .options import asking_for_password, with_options
from .run import Learner
from .terminal import interactive, print_verdict, say

if TYPE_CHECKING:
    from ..drafting.questions import Answers, Question
    from ..learning.teaching import Taught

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
    force: Annotated[bool, typer.Option("--force", help="Replace a template that is there already.")] = False,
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
    max_download: MaxDownload = MAX_DOWNLOAD,
) -> None:
    """Make a template from one or more statements or invoices of one series, and prove it on them.

    \b
    Examples:
      proofsum learn march.pdf
      proofsum learn march.pdf april.pdf --locale en_GB -o my-bank.json
    """
    from ..learning.teaching import identified, teach

    answers = _answers(
        locale,
        {
            "--kind": kind,
            "--dates": dates,
            "--signs": signs,
            "--booking-date": booking_date,
            "--currency": currency,
            "--calendar": calendar,
        },
    )
    items = expand(inputs)
    if output:
        if output.suffix.lower() != ".json":
            raise ProofsumError(f"a template's file must end in .json. Use -o {shell_path(f'{output}.json')}.")
        Writer(item.path for item in items).check(output, FileType.TEMPLATE)
        _require_force_to_replace(output, force)
    sources = [_unlocked(item, options, max_download) for item in items]
    try:
        taught = teach(sources, answers, output.stem if output else None)
    except InputError as error:
        raise InputError(f"{', '.join(item.name for item in items)}: {error}") from error
    path = output or user_folder() / f"{taught.name}.json"
    _require_force_to_replace(path, force)
    hides = not output and (SHIPPED / path.name).exists()
    if hides and not taught.proved:
        path = Path(f"{taught.name}-draft.json")  # A draft must not take the place of a shipped template.
        _require_force_to_replace(path, force)
    _save(taught, path, into_library=not output)
    if hides and taught.proved:
        say(f"It takes the place of the shipped template {taught.name}. Delete it to have that one back.")
    found = path.parent == user_folder() and identified(taught.first_file, options) == taught.name
    _report(taught, path, "" if found else f" -t {shell_path(str(path))}", items[0])


def _answers(locale: str | None, by_option: dict[str, str | None]) -> "Answers":
    from ..drafting.questions import Answers, checked_currency, checked_locale, stop

    said = {option: value for option, value in by_option.items() if value}
    if "--currency" in said:
        said["--currency"] = checked_currency(said["--currency"])
    return Answers(said, checked_locale(locale) if locale else None, _ask if interactive() else stop)


def learner(locale: str | None) -> Learner:
    return partial(_learn_on_the_way, locale=_answers(locale, {}).locale)


def _learn_on_the_way(source: Source, options: Options, locale: str | None) -> None:
    """Save a template under a free name, but only a proved one: a draft would block the later months."""
    from ..learning.teaching import teach

    remedy = f"Run: proofsum learn {shell_path(source.name)}"
    try:
        taught = teach([(source, options)], _answers(locale, {}))
    except ProofsumError as error:
        raise InputError(f"no template matches, and none was learned: {error} {remedy}") from error
    if not taught.proved:
        raise InputError(f"no template matches, and the one that was learned does not reconcile. {remedy}")
    names = (f"{taught.name}-{number}" if number > 1 else taught.name for number in count(1))
    taken = Library(options.folders).files
    path = user_folder() / f"{next(name for name in names if name not in taken)}.json"
    _save(taught, path, into_library=True)
    signs = taught.lesson.conclusions.get("Signs")
    say(f"{source.name}: learned {path}{f'. Signs: {signs}.' if signs else ''}")


def _ask(question: "Question") -> str:
    say(question.doubt[0].upper() + question.doubt[1:])
    values = {str(number): str(value) for number, value in enumerate(question.answers, 1)}
    for number, meaning in enumerate(question.answers.values(), 1):
        say(f"  {number}  {meaning}")
    choices = f"1-{len(values)}" + ", or another code" * bool(question.check_other)
    while (typed := typer.prompt(f"Which ({choices})", err=True).strip()) not in (*values, *values.values()):
        if question.check_other:
            with suppress(ProofsumError):
                return question.check_other(typed)
        say(f"Type a number from 1 to {len(values)}{', or a known code' * bool(question.check_other)}.")
    return values.get(typed, str(typed))


def _unlocked(item: InputFile, options: Options, max_download: int) -> tuple[Source, Options]:
    def opened(source: Source, tried: Options) -> tuple[Source, Options]:
        read_without_ocr(source, tried)
        return source, tried

    try:
        return asking_for_password(item.name, options, partial(opened, item.load(max_download)))
    except InputError as error:
        raise InputError(f"{item.name}: {error}") from error


def _require_force_to_replace(path: Path, force: bool) -> None:
    if path.exists() and not force:
        raise ProofsumError(f"{path} exists. Replace it with --force, or choose another file with -o.")


def _save(taught: "Taught", path: Path, into_library: bool) -> None:
    if into_library:
        make_folder(path.parent)
    Writer().write(path, taught.text.encode(), FileType.TEMPLATE)


def _report(taught: "Taught", path: Path, choice: str, first: InputFile) -> None:
    from ..learning import summary

    for line in (*summary.conclusions(taught.lesson), "", *summary.first_rows(taught.documents[0]), ""):
        say(line and f"  {line}")
    for document in taught.documents:
        print_verdict(document, f" -t {shell_path(str(path))}", every_check=True)
    say("")
    if taught.proved:
        say(f"Saved {path}", "reconciled")
        say(f"Next: proofsum extract {shell_path(first.name)}{choice} -o rows.csv")
        return
    say(f"Nothing reconciled. The best draft is saved as {path}", "failed")
    for advice in summary.what_to_edit(taught.documents):
        say(f"  {advice}")
    raise typer.Exit(NotReconciledError.exit_status)
