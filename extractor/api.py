"""These are the public functions. Each checks its arguments, and calls what the command of the same job calls."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO, Literal, get_args

from .books.books import Books, register_of
from .books.period import Period, read_period
from .books.rules import read_rules
from .corrections.file import find
from .document import Document, NotReconciledError
from .errors import ProofsumError
from .extraction import process
from .formats.settings import Columns, Settings, delimiter_of
from .formats.verdict import describe
from .notation.dates import Calendar
from .pipeline import Options
from .reading.pdf import Ocr, Reader
from .reading.source import Input, load
from .templating.library import Library

FilePath = str | os.PathLike[str]
Figure = str | Decimal | int
LearnedKind = Literal["statement", "invoice"]
InvoiceType = Literal["invoice", "credit_note", "receipt", "other"]
DateOrder = Literal["day-first", "month-first"]
Signs = Literal["holder", "card"]
BookingDate = Literal["first", "second"]
DecimalMark = Literal[".", ","]
AccountType = Literal["checking", "savings"]

_ARGUMENTS = {f"--{name.replace('_', '-')}": name for name in (field.name for field in fields(Settings))}
_ARGUMENTS |= {"-f": "format", "-o": "target", "--language": "language", "--templates": "templates"}
_ARGUMENTS |= {"--opening": "opening", "--closing": "closing", "--total": "total", "--supplier": "supplier"}
"""For each flag that a message may name, this gives the argument that does the same job."""


def extract(
    source: Input,
    template: FilePath | Mapping[str, Any] | None = None,
    *,
    name: str | None = None,
    templates: FilePath | Sequence[FilePath] = (),
    passwords: str | Sequence[str] = (),
    reader: Reader = "pdfium",
    ocr: Ocr = "auto",
    language: str | None = None,
    corrections: FilePath | None = None,
    allow_unreconciled: bool = False,
) -> list[Document]:
    """Read a file, given as a path, bytes or a binary file object, and prove each document in it.

    `template` is a name, the path of a .json file or a mapping; without it the template is identified from the text.
    `name` is what the results call the file. `templates` are further folders to look in.
    Scanned pages are read by OCR in `language`, or else the template's. `ocr` may be "never" or "force".
    `corrections` is the path of a corrections file. Without it, NAME.corrections.json beside NAME.pdf is applied.

    Raises NotReconciledError if a document is failed or unchecked, unless `allow_unreconciled` is set;
    InputError if the file cannot be read, no template fits or the corrections do not fit;
    TemplateError if a template is invalid.
    """
    with _worded_for_python():
        options = _reading_options(passwords, reader, ocr, language)
        loaded = load(source) if name is None else replace(load(source), name=name)
        found = find(source if isinstance(source, str | os.PathLike) else None, corrections)
        folders = _folders(templates)
        library = Library(folders)
        chosen = library.add(template) if isinstance(template, Mapping) else template
        documents = process(loaded, replace(options, template=chosen, folders=folders), library, found)
    if not allow_unreconciled:
        _require_reconciled(documents)
    return documents


def learn(
    source: Input | Iterable[Input],
    *,
    locale: str | None = None,
    kind: LearnedKind | None = None,
    dates: DateOrder | None = None,
    signs: Signs | None = None,
    booking_date: BookingDate | None = None,
    currency: str | None = None,
    calendar: Calendar | None = None,
    opening: Figure | None = None,
    closing: Figure | None = None,
    total: Figure | None = None,
    supplier: str | None = None,
    year: int | None = None,
    type: InvoiceType | None = None,
    passwords: str | Sequence[str] = (),
    reader: Reader = "pdfium",
    ocr: Ocr = "auto",
    language: str | None = None,
    allow_unreconciled: bool = False,
) -> dict[str, Any]:
    """Return a template that reconciles a file, or several of one series. Nothing is saved.

    `extract` takes the template as it is, and `json.dump` makes a template's file of it.
    `opening`, `closing` and `total` are hints: figures as the first file prints them, such as "1.234,56 €".

    Raises OpenQuestionError if the files leave something open that one of the arguments must settle;
    NotReconciledError if the best draft does not reconcile them, unless `allow_unreconciled` asks for that draft;
    InputError if a file cannot be read or has no table.
    """
    from .judgement.questions import Answers, Topic
    from .learning.answers import TypedHints, checked_locale, with_answers
    from .learning.teaching import Lesson, teach

    said: dict[Topic, str | int | None] = {
        "kind": _choice("kind", kind, LearnedKind),
        "dates": _choice("dates", dates, DateOrder),
        "signs": _choice("signs", signs, Signs),
        "booking_date": _choice("booking_date", booking_date, BookingDate),
        "currency": currency,
        "calendar": _choice("calendar", calendar, Calendar),
        "year": year,
        "supplier": supplier,
        "type": _choice("type", type, InvoiceType),
    }
    opening, closing, total = (None if figure is None else str(figure) for figure in (opening, closing, total))
    hints = TypedHints(opening, closing, total)
    with _worded_for_python():
        options = _reading_options(passwords, reader, ocr, language)
        lesson = Lesson(with_answers(Answers(checked_locale(locale)), said), hints)
        if not (sources := [(load(one), options) for one in _each_source(source)]):
            raise ProofsumError("there is no file to learn from. Give at least one.")
        learned = teach(sources, lesson)
    if not (learned.proved or allow_unreconciled):
        _require_reconciled(learned.documents)
        cause = "the best draft reads no rows, or not the figures that were given."
        raise NotReconciledError(f"{cause} Check them, or learn from another file.", learned.documents)
    return learned.template


def read_books(
    paths: FilePath | Iterable[FilePath],
    *,
    period: str | None = None,
    rules: FilePath | None = None,
    learn: bool = False,
    locale: str | None = None,
    templates: FilePath | Sequence[FilePath] = (),
    passwords: str | Sequence[str] = (),
    ocr: Ocr = "auto",
    language: str | None = None,
    jobs: int | None = None,
) -> Books:
    """Read folders or files as `proofsum extract` does, and return their books.

    A file that cannot be read or does not reconcile raises nothing. It is among the books' `held_back`.
    With `learn`, a template is learned and saved for each file that needs one.
    """
    from .batch.folders import read_folders

    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not listed:
        raise ProofsumError("there is nothing to read. Give at least one folder or file.")
    with _worded_for_python():
        options = replace(_reading_options(passwords, "pdfium", ocr, language), folders=_folders(templates))
        days, ruled = _period(period), None if rules is None else read_rules(Path(rules))
        return read_folders([os.fspath(each) for each in listed], options, days, ruled, jobs, learn, locale)


def export(
    documents: Books | Document | Iterable[Document],
    target: FilePath | BinaryIO,
    *,
    format: str | None = None,
    allow_unreconciled: bool = False,
    columns: Sequence[str] | Mapping[str, str] | None = None,
    delimiter: str | None = None,
    decimal_mark: DecimalMark | None = None,
    date_format: str | None = None,
    ledger_account: str | Mapping[str, str] | None = None,
    expense_account: str | None = None,
    income_account: str | None = None,
    no_opening: bool = False,
    bank_id: str | None = None,
    account_type: AccountType | None = None,
    intuit_id: str | int | None = None,
    rules: FilePath | None = None,
    period: str | None = None,
) -> None:
    """Write the documents or the books, each row once, to a path or a binary file. On an error nothing is written.

    `format` is by default the path's extension, or else CSV. The other arguments are those of `proofsum extract`.

    Raises NotReconciledError if a document is failed or unchecked, unless `allow_unreconciled` is set;
    ProofsumError if the format cannot hold a document or the path cannot be written.
    """
    from .formats import destination, registry

    given = documents if isinstance(documents, Books) else None
    listed = _listed(documents)
    accounts = {"": ledger_account} if isinstance(ledger_account, str) else ledger_account
    settings = Settings(
        format=format,
        allow_unreconciled=allow_unreconciled,
        columns=None if columns is None else _columns(columns),
        delimiter=None if delimiter is None else delimiter_of(delimiter),
        decimal_mark=_choice("decimal_mark", decimal_mark, DecimalMark),
        date_format=date_format,
        ledger_account=tuple(accounts.items()) if accounts else None,
        expense_account=expense_account,
        income_account=income_account,
        no_opening=no_opening or None,
        bank_id=bank_id,
        account_type=_choice("account_type", account_type, AccountType),
        intuit_id=None if intuit_id is None else str(intuit_id),
        rules=None if rules is None else read_rules(Path(rules)),
        period=_period(period),
        is_for_folders=given is not None,
    )
    if not allow_unreconciled:
        _require_reconciled(given.held_back if given else listed)
    with _worded_for_python():
        settings = registry.resolve_settings(settings, Path(target) if isinstance(target, str | os.PathLike) else None)
        if given and rules is None and "rules" in registry.format_of(settings).flags:
            settings = replace(settings, rules=given.rules)
        register = given.register if given else None
        if register and period:
            register = register_of(listed, register.decisions, settings.period)
        books = registry.books_of(listed, settings, register)
        if not allow_unreconciled:
            _require_no_contradiction(books)
        for document in books.documents:
            if reason := registry.refusal(document, settings):
                raise ProofsumError(f"{document.file}: {reason}")
        prepared = registry.prepare(books, settings)
        pieces = registry.render(books, prepared, settings)
        if isinstance(target, str | os.PathLike):
            writer = destination.Writer(
                [None if settings.rules is None else settings.rules.path, *(each.file for each in listed)]
            )
            keys = registry.keys_of_rows(prepared, settings)
            writer.write(Path(target), pieces, registry.format_of(settings).file_type, rows=keys)
        else:
            _write_to_file_object(target, b"".join(pieces))


def _listed(documents: Books | Document | Iterable[Document]) -> Sequence[Document]:
    if isinstance(documents, Books):
        return documents.read
    listed = [documents] if isinstance(documents, Document) else list(documents)
    if not listed:
        raise ProofsumError("there are no documents to write. Give at least one.")
    if not all(isinstance(document, Document) for document in listed):
        raise ProofsumError("`documents` takes documents. Join the lists that `extract` gives into one.")
    return listed


def _require_no_contradiction(books: Books) -> None:
    if books.register.held_back:
        held = [books.read[number] for number in sorted(books.register.held_back)]
        files = {document.file for document in held}
        messages = [str(notice) for notice in books.register.notices() if files.issuperset(notice.files)]
        raise NotReconciledError("\n".join(messages), held)


def _write_to_file_object(file: BinaryIO, data: bytes) -> None:
    try:
        file.write(b"")
    except (AttributeError, TypeError) as error:
        raise ProofsumError("`target` takes a path, or a file object in binary mode ('wb').") from error
    file.write(data)


def _period(text: str | None) -> Period | None:
    with _worded_for_python():
        return None if text is None else read_period(text)


def _folders(templates: FilePath | Sequence[FilePath]) -> tuple[FilePath, ...]:
    return (templates,) if isinstance(templates, str | os.PathLike) else tuple(templates)


def _columns(columns: Sequence[str] | Mapping[str, str]) -> Columns:
    if isinstance(columns, str) or not columns:
        raise ProofsumError("`columns` takes a list of names, or a mapping of names to headings.")
    return tuple(columns.items()) if isinstance(columns, Mapping) else tuple((name, name) for name in columns)


def _each_source(source: Any) -> list[Input]:
    """Return the sources as a list. Text, bytes and file objects can be iterated too, and yet each is one source."""
    is_one = isinstance(source, str | bytes | bytearray | memoryview) or hasattr(source, "read")
    return list(source) if isinstance(source, Iterable) and not is_one else [source]


def _reading_options(passwords: str | Sequence[str], reader: Reader, ocr: Ocr, language: str | None) -> Options:
    _choice("reader", reader, Reader)
    _choice("ocr", ocr, Ocr)
    tried = (passwords,) if isinstance(passwords, str) else tuple(passwords)
    return Options(passwords=tried, reader=reader, ocr=ocr, language=language)


def _choice(argument: str, value: str | None, literal: object) -> str | None:
    """Return the value if it is None or one of those that the Literal type lists."""
    if value is not None and value not in get_args(literal):
        raise ProofsumError(f"`{argument}` cannot be {value!r}. Use one of: {', '.join(map(repr, get_args(literal)))}.")
    return value


def _require_reconciled(documents: Sequence[Document]) -> None:
    if held := [document for document in documents if not document.reconciled]:
        raise NotReconciledError("\n".join(line for document in held for line in describe(document)), documents)


@contextmanager
def _worded_for_python() -> Iterator[None]:
    """Let an error name the function's arguments, where the command's message names flags."""
    try:
        yield
    except ProofsumError as error:
        flags = rf"(?<!\S)(?:{'|'.join(_ARGUMENTS)})(?![\w-])"
        error.args = (error.in_python or re.sub(flags, lambda flag: f"`{_ARGUMENTS[flag[0]]}`", str(error)),)
        raise
