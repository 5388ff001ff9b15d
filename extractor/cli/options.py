"""The options that several commands share."""

import getpass
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from ..errors import LockedError, ProofsumError
from ..formats.verdict import printable, shell_path
from ..pipeline import Options
from ..reading.pdf import Ocr, Reader
from .flags import Command, gathered
from .terminal import interactive

PASSWORD_VARIABLE = "PROOFSUM_PASSWORD"
PASSWORD_TRIES = 3
_T = TypeVar("_T")

FoldersOption = Annotated[
    list[Path] | None,
    typer.Option("--templates", metavar="DIR", help="A further folder of templates. May be repeated."),
]
Force = Annotated[
    bool,
    typer.Option("--force", help="In a folder, move aside files that you made or edited, or that are another input's."),
]


def _gather(
    template: Annotated[
        str | None,
        typer.Option(
            "--template", "-t", metavar="NAME|FILE", help="The template. Without it, one is identified from the text."
        ),
    ] = None,
    folders: FoldersOption = None,
    reader: Annotated[Reader, typer.Option(help="The library that reads a PDF's words.")] = "pdfium",
    ocr: Annotated[Ocr, typer.Option(help="Read by OCR the pages that need it, none, or all.")] = "auto",
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="The language of scans, such as de or de+fr. By default the template's."),
    ] = None,
    password_files: Annotated[
        list[Path] | None,
        typer.Option(
            "--password-file", metavar="FILE", help=f"Passwords to try, one a line. So does ${PASSWORD_VARIABLE}."
        ),
    ] = None,
) -> Options:
    # In an ASCII locale Python leaves a variable's other bytes undecoded.
    variable = os.environ.get(PASSWORD_VARIABLE, "").encode(errors="surrogateescape").decode(errors="replace")
    texts = [variable, *map(_read_passwords, password_files or ())]
    passwords = tuple(line for text in texts for line in text.splitlines() if line)
    options = Options(template, tuple(folders or ()), passwords, reader, ocr, language)
    return replace(options, progress=sys.stderr.isatty(), password_files=tuple(password_files or ()))


def with_options(*left_out: str) -> Callable[[Command], Command]:
    """Give a command the shared flags, except those named. It gets them gathered, as its argument `options`."""
    return gathered("options", _gather, left_out)


def as_arguments(options: Options) -> str:
    """Return the flags for the user's choice of template, reader and OCR, to repeat in a suggested command."""
    words = [f" -t {shell_path(os.fspath(options.template))}"] if options.template else []
    words += [f" --reader {options.reader}"] if options.reader != "pdfium" else []
    words += [f" --ocr {options.ocr}"] if options.ocr != "auto" else []
    words += [f" --language {shell_path(options.language)}"] if options.language else []
    return "".join(words + [f" --templates {shell_path(os.fspath(folder))}" for folder in options.folders])


def asking_for_password(name: str, options: Options, attempt: Callable[[Options], _T]) -> _T:
    """Run the attempt. On a terminal, ask for the password if the file turns out to be locked."""
    for tries in range(PASSWORD_TRIES if interactive() else 0):
        try:
            return attempt(options)
        except LockedError:
            password = ask_for_password(name, again=tries > 0)
            if not password:
                raise
            options = replace(options, passwords=(password,))
    return attempt(options)


def ask_for_password(name: str, again: bool) -> str:
    wrong = "That password does not open it.\n" if again else ""
    try:
        return getpass.getpass(f"{wrong}Password for {printable(name)} (Enter to skip): ")
    except EOFError:
        return ""


def _read_passwords(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ProofsumError(f"cannot read the password file {path}: {error.strerror}.") from error
    except UnicodeDecodeError:
        # Not chained: the error would quote the file's bytes.
        raise ProofsumError(f"the password file {path} is not UTF-8. Save it as UTF-8.") from None
