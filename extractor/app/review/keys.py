"""Build the keys by which the page knows what can be corrected. Each key takes one correction at most."""

from ...corrections.model import Request
from ...corrections.targets import TextOnPage


def row_key(number: int) -> str:
    return f"row/{number}"


def cell_key(number: int, column: str) -> str:
    return f"cell/{number}/{column}"


def field_key(name: str) -> str:
    return f"field/{name}"


def figure_key(printed: TextOnPage) -> str:
    return "figure/{}/{}/{}".format(*printed)


def line_key(printed: TextOnPage) -> str:
    return "line/{}/{}/{}".format(*printed)


def request_key(request: Request) -> str:
    entry = request.entry
    if request.list == "cells":
        return cell_key(int(entry["row"]), entry["column"])
    if request.list == "fields":
        return field_key(entry["field"])
    if request.list == "struck_rows":
        return row_key(int(entry["row"]))
    if "was" not in entry:
        return f"added/{request.at}"
    printed = TextOnPage(int(entry["page"]), entry["was"], int(entry.get("occurrence", 1)))
    return figure_key(printed) if request.list == "figures" else line_key(printed)
