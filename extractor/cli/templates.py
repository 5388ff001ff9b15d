"""`proofsum templates`."""

from typing import Annotated

import typer

from ..errors import TemplateError
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..formats.verdict import printable
from ..templating.files import SCHEMA, user_folder
from ..templating.library import Library
from .options import FoldersOption
from .terminal import say

_HEADINGS = ("NAME", "KIND", "FROM", "TITLE")
_OWN, _SHIPPED, _FICTIONAL = "Your templates:", "Real publishers:", "Fictional publishers, for the samples:"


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
    groups: dict[str, list[tuple[str, ...]]] = {_OWN: [], _SHIPPED: [], _FICTIONAL: []}
    faults = []
    for name, file in sorted(library.files.items()):
        try:
            origin = "shipped" if file.is_shipped else str(file.path.parent)
            group = _OWN if not file.is_shipped else _FICTIONAL if file.data.get("fictional") else _SHIPPED
            title = file.data.get("title", "") + " (a draft, used only if it is named)" * file.is_draft
            groups[group].append((name, file.template.kind, origin, title))
        except TemplateError as error:
            faults.append(str(error))
    every = [_HEADINGS, *(row for rows in groups.values() for row in rows)]
    widths = [max(len(row[at]) for row in every) for at in range(4)]

    def line(row: tuple[str, ...]) -> str:
        return "  ".join(map(str.ljust, row, widths)).rstrip() + "\n"

    text = line(_HEADINGS) + "".join(f"\n{title}\n{''.join(map(line, rows))}" for title, rows in groups.items() if rows)
    Writer().write(None, printable(text).encode(), FileType.TEXT)
    say(f"Your own templates go in {user_folder()}")
    if faults:
        raise TemplateError("\n".join(faults))
