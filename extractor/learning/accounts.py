"""A statement's account number, and where a file with several accounts is split."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ..template.build import Json
from .labels import Labelled, above, closed, left_of, period_side, quotable
from .sections import Section
from .study import Study
from .tokens import Printed, Token

_NUMBER = r"(?:[A-Z]{2} ?\d\d[A-Z\d ]{8,}[A-Z\d]|[\dXx*•][\dXx*• /-]{2,}\d)"


class Account(NamedTuple):
    place: Json
    label: str
    number: str
    at: int


def find_accounts(study: Study, prose: Sequence[Printed]) -> list[Account]:
    """In printed order."""
    return [
        account for printed in prose for at in range(len(printed.tokens)) for account in _account(study, printed, at)
    ]


def _account(study: Study, printed: Printed, at: int) -> Iterator[Account]:
    token = printed.tokens[at]
    number = re.search(_NUMBER, token.text) if token.kind == "text" else None
    if not number:
        return
    own = token.text[: number.start()].strip()
    beside = own or "".join(each.text for each in left_of(study, printed, token)[-1:])
    words = beside.split()
    whole = token.text[number.end() :].strip() == ""
    pattern = {} if whole else {"pattern": r"[\dX*][\dX* -]+\d"}
    for start in range(len(words)):
        label = " ".join(words[start:])
        if _names_account(study, label) and not any(map(str.isdigit, label)):
            yield Account({"right_of": label.rstrip(" :")} | pattern, label.rstrip(" :"), number[0], printed.at)
            return
    if not own:
        for labelled in above(study, printed, token):
            if _names_account(study, labelled.label):
                yield Account(labelled.place | pattern, labelled.label, number[0], printed.at)


def _names_account(study: Study, label: str) -> bool:
    meaning = study.meaning(label)
    return meaning.has("account") and meaning.within("account", "number", "card", "card_name")


def find_split(
    study: Study, amounts: Sequence[Labelled], accounts: Sequence[Account], sections: Sequence[Section]
) -> tuple[Json, range] | None:
    """The template's `split` and the first document's lines, if opening balances or account numbers differ."""
    for file in range(len(study.files)):
        rows = [row.printed.at for section in sections for row in section.rows if row.printed.file == file]
        openings = [
            each
            for each in amounts
            if each.printed.file == file
            and each.direction == "right_of"
            and each.meaning.exact
            and period_side(each.meaning) == "start"
        ]
        starts = [next(group).printed.at for _, group in groupby(openings, key=lambda each: each.value.size)]
        # Between two documents stands a closing balance. Without one, an opening that differs is a fault.
        closings = [each.printed.at for each in amounts if period_side(each.meaning) == "end"]
        parted = all(any(one < at < other for at in closings) for one, other in pairwise(starts))
        if len(starts) > 1 and parted and any(starts[0] < row < starts[-1] for row in rows):
            return _at_openings(study, starts, rows, closings, accounts, openings[0])
        own = [account for account in accounts if study.lines[account.at].file == file]
        for label, _ in Counter(account.label for account in own).most_common():
            firsts = [
                next(group).at
                for _, group in groupby((each for each in own if each.label == label), key=lambda each: each.number)
            ]
            if len(firsts) > 1 and all(any(one < row < other for row in rows) for one, other in pairwise(firsts)):
                return {"at": label, "by": "account"}, range(firsts[0], firsts[1])
    return None


def _at_openings(
    study: Study,
    starts: Sequence[int],
    rows: Sequence[int],
    closings: Sequence[int],
    accounts: Sequence[Account],
    opening: Labelled,
) -> tuple[Json, range]:
    """Split at the earliest label that is printed once before each opening balance, and nowhere else."""
    floors = [max((at for at in (*rows, *closings) if at < start), default=-1) for start in starts]
    lines = [printed for printed in study.lines if printed.file == opening.printed.file]

    def places(label: str) -> list[int]:
        return [printed.at for printed in lines if any(_begins(token, label) for token in printed.tokens)]

    named = {account.label for account in accounts}
    labels = [
        closed(quotable(token.text))
        for printed in study.lines[floors[1] + 1 : starts[1] + 1]
        for token in printed.texts
    ]
    for label in sorted(filter(None, labels), key=lambda label: label not in named):
        found = places(label)
        if (
            study.meaning(label).exact
            and len(found) == len(starts)
            and all(floor < at <= start for floor, at, start in zip(floors, found, starts, strict=True))
        ):
            return {
                "at": {"regex": f"^{re.escape(label)}".replace("\\ ", " ")}
                if _also_in_prose(lines, label, found)
                else label
            }, range(found[0], found[1])
    pages = [study.lines[start].line.page for start in starts]
    if all(
        floor < 0 or study.lines[floor].line.page is not page for floor, page in zip(floors[1:], pages[1:], strict=True)
    ):
        first, second = (next(printed.at for printed in lines if printed.line.page is page) for page in pages[:2])
        return {"at": opening.label, "whole_pages": True, "by": "opening_balance"}, range(first, second)
    return {"at": opening.label, "by": "opening_balance"}, range(starts[0], starts[1])


def _begins(token: Token, label: str) -> bool:
    return token.text.casefold().startswith(label.casefold())


def _also_in_prose(lines: Sequence[Printed], label: str, found: Sequence[int]) -> bool:
    return any(label.casefold() in printed.line.text.casefold() for printed in lines if printed.at not in found)
