"""A change is one step that the user has taken on a document's screen and has not saved yet.

The screen keeps only the list of its changes. They are applied afresh to what is saved, so undoing drops the last one,
and neither a second tab nor a restart can make them overwrite anything.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, get_args

from ...errors import ProofsumError

Action = Literal["point", "unpoint", "answer", "type", "add", "strike", "revert", "note"]
OF_THE_SERIES: tuple[Action, ...] = ("point", "unpoint", "answer")
"""These go into the template, and the others into the file's corrections."""


class Change(NamedTuple):
    action: Action
    key: str = ""
    """This names the value, the line, the pin or the question. For pointing it is the role."""
    text: str = ""
    values: Mapping[str, str] = {}
    """These are an added row's texts, by the screen's columns."""
    place: tuple[int, float, float] = (0, 0, 0)
    """This is the page and the point that the user clicked."""


def read_changes(data: Any) -> list[Change]:
    try:
        return [_change(**each) for each in data]
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise ProofsumError("the page sent changes that make no sense. Reload it.") from error


def _change(action: Any, key: Any = "", text: Any = "", values: Any = None, place: Any = (0, 0, 0)) -> Change:
    page, x, y = place
    if action not in get_args(Action):
        raise ValueError(action)
    for each in (key, text, *(values or {}).values()):
        each.encode()  # Only whole text can be written to a file.
    return Change(action, key, text, dict(values or {}), (int(page), float(x), float(y)))
