"""What surrounds the tables: letterhead, address, summary box and small print."""

from collections.abc import Sequence

from .flow import Flow
from .marks import GREY, PALE, WHITE, Box, Role

PITCH = 14  # points from one labelled value to the next
Labelled = tuple[str, str, Role | None]


def letterhead(flow: Flow, title: str, radius: float = 0) -> None:
    house = flow.house
    flow.add(Box(flow.left, 38, 30, 30, house.colour, radius=radius))
    flow.add(Box(flow.left + 8, 46, 14, 14, WHITE, radius=7 - radius / 3))
    flow.text(flow.left + 38, 59, house.name, size=17, bold=True, colour=house.colour)
    flow.text(flow.right, 59, title, size=13, align="right", colour=GREY)
    flow.y = 80
    flow.rule(1.2, house.colour)
    flow.y = 96


def addressed(flow: Flow, address: Sequence[str], details: Sequence[tuple[str, str]], width: float = 230) -> None:
    """The recipient on the left, and labelled details on the right."""
    for index, line in enumerate(address):
        flow.text(flow.left + 20, flow.y + 18 + index * 12, line, size=10)
    labelled(flow, flow.right - width, width, [(label, value, None) for label, value in details])
    flow.y += max(len(address) * 12 + 6, len(details) * PITCH) + 26


def labelled(flow: Flow, x: float, width: float, lines: Sequence[Labelled], bold_last: bool = False) -> None:
    """Labels with their values to the right. The flow does not move."""
    for index, (label, value, role) in enumerate(lines, 1):
        y, bold = flow.y + index * PITCH - 3, bold_last and index == len(lines)
        flow.text(x, y, label, bold=bold)
        flow.text(x + width, y, value, bold=bold, align="right", role=role)


def summary_box(flow: Flow, x: float, width: float, title: str, lines: Sequence[Labelled]) -> float:
    """Labelled values in a frame. The flow does not move; the height comes back."""
    top, height = flow.y, (len(lines) + 1) * PITCH + 9
    flow.add(Box(x, top, width, PITCH + 3, PALE))
    flow.add(Box(x, top, width, height, stroke=flow.house.colour))
    flow.text(x + 8, top + 12, title, bold=True, colour=flow.house.colour)
    flow.y += PITCH + 5
    labelled(flow, x + 8, width - 16, lines)
    flow.y = top
    return height


def heading(flow: Flow, title: str) -> None:
    flow.text(flow.left, flow.y + 11, title, size=flow.house.size + 2, bold=True, colour=flow.house.colour)
    flow.y += 18


def note(flow: Flow, text: str) -> None:
    flow.text(flow.left + 4, flow.y + 11, text)
    flow.y += 16


def small_print(flow: Flow, text: str) -> None:
    lines = flow.wrap(text, flow.width, 7)
    flow.y += 22
    flow.need(len(lines) * 9)
    for line in lines:
        flow.y += 9
        flow.text(flow.left, flow.y, line, size=7, colour=GREY)
