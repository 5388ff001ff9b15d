"""Messages to the user. They go to standard error, which leaves standard output to the rows."""

import os
import sys

import typer

from ..document import Document
from ..formats.verdict import describe, inspect_command, printable

_COLOURS = {"reconciled": "green", "unchecked": "yellow", "failed": "red", "error": "red"}


def say(text: str, status: str | None = None) -> None:
    typer.secho(printable(text), err=True, fg=None if os.environ.get("NO_COLOR") else _COLOURS.get(status or ""))


def interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def print_verdict(document: Document, options: str = "", every_check: bool = False) -> None:
    """Print a document's verdict and findings. `options` are the flags to repeat in the suggested command."""
    verdict, *details = describe(document, every_check)
    say(verdict, document.status)
    for line in details:
        say(line)
    if command := inspect_command(document, options):
        say(f"  See it: {command}")
