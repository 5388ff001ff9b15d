"""The `proofsum` command."""

import gc
import sys
from typing import Annotated

import typer

from ..errors import ProofsumError
from ..version import __version__
from . import check, dump, extract, inspect, join, learn, review, templates
from .terminal import say

OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""Words and rows form no cycles. At Python's usual pace, searching them for some takes a fifth of a long run."""

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    extract.extract,
    check.check,
    learn.learn,
    review.review,
    templates.templates,
    inspect.inspect,
    dump.dump,
    join.join,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"proofsum {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Extract the rows of bank statements and invoices, and prove them against the printed totals.

    \b
    Examples:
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


def main() -> None:
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        app(prog_name="proofsum")
    except ProofsumError as error:
        say(f"proofsum: {error}", "error")
        sys.exit(error.exit_status)
