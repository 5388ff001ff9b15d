"""`proofsum app`."""

from pathlib import Path
from typing import Annotated

import typer

from ..pipeline import Options
from .learn import LocaleOption
from .options import with_options


@with_options("template")
def app(
    options: Options,
    folder: Annotated[
        Path, typer.Argument(metavar="[FOLDER]", help="Where the documents are. It is made if it is missing.")
    ] = Path(),
    port: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=65535, help="The port. By default it is chosen for you.", show_default=False
        ),
    ] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    locale: LocaleOption = None,
) -> None:
    """Open a folder of statements and invoices in the browser: read, teach, correct and export them.

    The app runs on this computer alone, and sends nothing anywhere. Stop it with Ctrl-C.

    \b
    Examples:
      proofsum app
      proofsum app clients/ash/
    """
    from ..app.serving import serve
    from ..learning.answers import checked_locale

    serve(folder, options, checked_locale(locale) if locale else None, port, not no_browser)
