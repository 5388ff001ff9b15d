"""The argument and the option of every command that reads files, folders, standard input or URLs."""

from typing import Annotated

import typer

Inputs = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT...", help="Files, folders, ZIPs, mails, URLs, or - for standard input.", show_default=False
    ),
]
MaxDownload = Annotated[
    int, typer.Option("--max-download", metavar="MB", min=1, help="The largest file to fetch from a URL.")
]
"""Its default is `batch.inputs.MAX_DOWNLOAD`."""
