"""`proofsum templates`."""

from typing import Annotated

import typer

from ..errors import TemplateError
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..formats.verdict import printable
from ..template.files import SCHEMA, SHIPPED, user_folder
from ..template.library import Library
from .options import FoldersOption
from .terminal import say


def templates(
    name: Annotated[str | None, typer.Argument(metavar="[NAME|FILE]", help="Validate and show this one.")] = None,
    folders: FoldersOption = None,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the JSON Schema of templates, for an editor.")
    ] = False,
) -> None:
    """List and validate the templates, or validate and show one.

    \b
    Examples:
      proofsum templates
      proofsum templates thornfield-current > my-bank.json
      proofsum templates my-bank.json
    """
    library = Library(folders or ())
    if schema:
        Writer().write(None, SCHEMA.read_bytes(), FileType.JSON)
    elif name:
        file = library.find(name)
        say(f"{file.path}: a valid {file.template.kind} template, version {file.template.version}", "reconciled")
        Writer().write(None, file.path.read_bytes(), FileType.TEMPLATE)
    else:
        _list(library)


def _list(library: Library) -> None:
    rows, faults = [("NAME", "KIND", "FROM", "TITLE")], []
    for name, file in sorted(library.files.items()):
        try:
            origin = "shipped" if file.path.parent == SHIPPED else str(file.path.parent)
            rows.append((name, file.template.kind, origin, file.data.get("title", "")))
        except TemplateError as error:
            faults.append(str(error))
    widths = [max(len(row[at]) for row in rows) for at in range(4)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    Writer().write(None, printable("\n".join(lines) + "\n").encode(), FileType.TEXT)
    say(f"Your own templates go in {user_folder()}")
    if faults:
        raise TemplateError("\n".join(faults))
