"""The `proofsum` command."""

import gc
import glob
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from ..errors import ProofsumError
from ..scratch import temporary_files_in_scratch
from ..version import __version__
from .help import SectionedCommand
from .terminal import say

OBJECTS_BETWEEN_COLLECTIONS = 500_000
"""Words and rows form no cycles. At Python's usual pace, searching them for some takes a fifth of a long run."""

COMMANDS = ("app", "extract", "check", "learn", "decide", "review", "templates", "inspect", "dump", "join", "anonymise")
"""Each command is the function of this name in the module of this name."""


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"proofsum {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Extract the rows of bank statements and invoices, and prove them against the printed totals.

    \b
    Examples:
      proofsum app statements/
      proofsum learn march.pdf
      proofsum extract march.pdf -o march.csv
      proofsum check statements/

    \b
    Exit status:
      0  every document is reconciled
      1  a document is failed or unchecked
      2  a wrong call or an invalid template
      3  an input cannot be read, or no template matches
    """


def program(commands: Sequence[str] = COMMANDS) -> typer.Typer:
    """Return the program with these commands. Loading only the one that is called makes it start sooner."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_root)
    for name in commands:
        command = getattr(import_module(f".{name}", __package__), name)
        app.command(cls=SectionedCommand if name in ("extract", "check") else None)(command)
    return app


def _with_patterns_expanded(arguments: list[str]) -> list[str]:
    """Expand * and ?, which no Windows shell does. Brackets are left alone, since file names have them."""

    def matches(argument: str) -> list[str]:
        is_pattern = "*" in argument or "?" in argument
        return sorted(glob.glob(argument.replace("[", "[[]"), recursive=True)) if is_pattern else []  # noqa: PTH207

    return [each for argument in arguments for each in matches(argument) or [argument]]


def main() -> None:
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    app = program([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # So that every clean-up runs.
    try:
        with temporary_files_in_scratch():
            app(_with_patterns_expanded(sys.argv[1:]) if sys.platform == "win32" else None, prog_name="proofsum")
    except ProofsumError as error:
        say(f"proofsum: {error}", "error")
        sys.exit(error.exit_status)
    finally:
        gc.freeze()  # Python would search everything for cycles once more as it ends.
