"""Find a statement's account number, and the label at which a file of several statements is split."""

import re
from collections.abc import Iterator, Sequence

from ..relations.accounts import Account
from ..relations.pieces import CutLine, Piece
from ..template.build import Json, label
from .example import Example
from .locators import FieldPlacer
from .privacy import closed

_NUMBER = re.compile(r"(?:[A-Z]{2} ?\d\d[A-Z\d ]{8,}[A-Z\d]|[\dXx*•][\dXx*• /.-]{2,}\d)")
MOST_WORDINGS = 40
"""So many texts before the second account are tried as the label that begins it."""
_PATTERN = r"[\dX*][\dX* -]+\d"


def account_place(example: Example, placer: FieldPlacer, prose: Sequence[CutLine]) -> Json | None:
    """Return the place of the first number that is labelled as an account's or a card's."""
    dates = {date.text for line in prose for date in line.dates if "YYYY" in date.formats[0]}
    for line in prose:
        for piece in line.texts:
            for wording in _account_labels(example, piece.text):
                for place in ({"right_of": wording}, {"below": wording}):
                    cells = placer.find("account", place)
                    number = _NUMBER.match(cells[0].text) if cells else None
                    if number and number[0] not in dates and sum(map(str.isdigit, number[0])) > 3:
                        # Where the label is repeated, words such as "continued" may follow the number.
                        whole = all(_NUMBER.fullmatch(cell.text) for cell in cells)
                        return place if whole else place | {"pattern": _PATTERN}
    return None


def _account_labels(example: Example, text: str) -> Iterator[str]:
    """Yield the longest end of the words before a number that speaks only of an account."""
    words = re.split(r"\S*\d", text)[0].split()
    for start in range(len(words)):
        wording = " ".join(words[start:]).rstrip(" :#")
        meaning = example.meaning(wording)
        if meaning.has("account") and meaning.within("account", "number", "card", "card_name"):
            yield wording
            return


def find_splits(example: Example, accounts: Sequence[Account]) -> Iterator[tuple[Json, list[int]]]:
    """Yield each `split` that parts the accounts, with the index of the line at which each of them begins.

    Its label is printed once before each account's opening balance and rows, and after the last one's.
    """
    lines = example.lines
    fronts = [min([account.sections[0].first, *(each.at for each in _figures(account))]) for account in accounts]
    backs = [-1, *(max([each.sections[-1].last, *(one.at for one in _figures(each))]) for each in accounts[:-1])]
    pieces = [piece for line in lines[backs[1] + 1 : fronts[1] + 1] for piece in line.texts][-MOST_WORDINGS:]
    named = [wording for piece in pieces for wording in _account_labels(example, piece.text)]
    quoted = [closed(quote) for piece in pieces if (quote := example.privacy.quote(piece.text))]
    tops = {line.page: line.at for line in reversed(lines)}
    on_own_pages = all(back < tops[lines[front].page] for back, front in zip(backs, fronts, strict=True))
    wordings = list(dict.fromkeys([*named, *quoted]))
    whole = {"whole_pages": True} if on_own_pages else {}
    openings = [account.opening and account.opening.piece.at for account in accounts]
    repeated = []
    for wording in wordings:
        for spec in (wording, f"{wording}:", {"regex": f"^{re.escape(wording)}".replace("\\ ", " ")}):
            wanted = label(spec)
            found = [line.at for line in lines if line.line.has(wanted)]
            windows = zip(backs, fronts, strict=True)
            firsts = [next((at for at in found if back < at <= front), -1) for back, front in windows]
            starts = [tops[lines[at].page] for at in firsts] if on_own_pages else firsts
            if -1 not in firsts and len(found) == len(accounts):
                yield {"at": spec} | whole, starts
            elif -1 not in firsts and spec == wording and (wording in named or firsts == openings):
                repeated.append(
                    ({"at": spec, "by": "account" if wording in named else "opening_balance"} | whole, starts)
                )
    yield from repeated


def _figures(account: Account) -> list[Piece]:
    """Return the balances that stand with the account's rows. A summary of all accounts is nobody's."""
    return [balance.piece for balance in (account.opening, account.closing) if balance]
