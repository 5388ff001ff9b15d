"""The fixed words by which a series is known."""

import re
import statistics
from collections.abc import Iterator, Sequence

from ..drafting.example import Example
from ..drafting.privacy import closed
from ..drafting.trial import Trial
from ..pipeline import IDENTIFYING_PAGES
from ..relations.pieces import CutLine, Piece, gap
from ..template.build import Json, as_list, label
from ..template.library import DocumentText

FOOT = 0.88
"""The foot of a page begins below this share of its height."""
HEAD = 0.25
_DOMAIN = re.compile(
    r"(?<![\w@.-])(?:www\.)?([a-z][\w-]{2,}\.(?:co\.|com\.)?(?:com|org|net|example|bank|[a-z]{2}))(?![\w@]|\.\w)",
    re.IGNORECASE,
)
_COMPANY = re.compile(
    r"\b(?:GmbH|AG|Ltd|Limited|Inc|LLC|plc|B\.?V\.?|N\.?V\.?|S\.?A\.?S?|SARL|S\.?r\.?l\.?|S\.?p\.?A\.?)(?!\w)"
)


def publisher(example: Example, trial: Trial) -> str | None:
    """A name that is surely not the customer's: a bank's, one that both head and foot print, or a web address."""
    early = _around_rows(example, trial)
    is_bank = trial.draft["kind"] == "statement"
    heads = [piece for line in early if _place(line) < HEAD for piece in line.texts]
    feet = [piece for line in early if _place(line) > FOOT for piece in line.texts]
    foot_text = " ".join(piece.text for piece in feet).casefold()
    names = {piece: name for piece in (*heads, *feet) if (name := _name(example, piece))}
    twice = [piece for piece in heads if piece in names and names[piece].casefold() in foot_text]
    free = [piece for piece in names if piece not in example.privacy.addressed]
    banks = [piece for piece in names if is_bank and _is_bank(example, names[piece])]
    ranked = [
        *(names[piece] for piece in twice if piece in banks),
        *(names[piece] for piece in banks if piece in free or names[piece].casefold().endswith("bank")),
        *(names[piece] for piece in twice if piece in free),
        *_web_addresses(early),
        *(names[piece] for piece in free if piece in feet and _COMPANY.search(names[piece])),
        *(names[piece] for piece in free if piece in _letterhead(example, early)),
    ]
    return next(iter(ranked), None)


def _around_rows(example: Example, trial: Trial) -> list[CutLine]:
    """Return the lines of the first two pages that stand above their page's rows, or at its foot and clear of them."""
    boxes = [(row.page, row.box) for record in trial.records for row in record.rows[:200]]
    found = []
    for line in (line for line in example.lines[:400] if line.page <= 2 and not line.money):
        above = [box for page, box in boxes if page == line.page and box[1] <= line.line.top + 1]
        clear = all(box[3] < line.line.top for box in above) and gap(example.lines[line.at - 1], line) > 0
        if not above or (clear and _place(line) > FOOT):
            found.append(line)
    return found


def _web_addresses(lines: Sequence[CutLine]) -> Iterator[str]:
    for line in lines:
        for match in _DOMAIN.finditer(line.line.text) if line.line.page.number == 1 or _place(line) > FOOT else ():
            if "www." in match[0] or len(match[1].rsplit(".", 1)[1]) > 2:
                yield match[1]


def _letterhead(example: Example, lines: Sequence[CutLine]) -> list[Piece]:
    """The top of the first page, where it is in large type, or says what the document or its issuer is."""
    usual = statistics.median(line.line.height for line in example.lines)
    top = [line for line in lines if line.at < len(example.pages[0]) and _place(line) < HEAD / 2]
    large = [piece for line in top if line.line.height > 1.3 * usual for piece in line.texts]
    first = [piece for line in top[:1] for piece in line.texts]
    return large + [
        piece
        for piece in first
        if _COMPANY.search(piece.text) or example.meaning(piece.text).has("statement", "account", "card")
    ]


def _name(example: Example, piece: Piece) -> str | None:
    """Capitalised words, one of them at least in no vocabulary."""
    name = re.split(r" [-–·|•] |, |: | ?\S*\d", piece.text)[0].strip(" :(")
    words = name.split()
    proper = sum(word[0].isupper() for word in words) * 2 > len(words)
    own = any(not example.meaning(word).entries and len(word) > 2 for word in words)
    return name if proper and own and len(words) <= 5 and len(name) > 3 else None


def _is_bank(example: Example, name: str) -> bool:
    meaning = example.meaning(name)
    return (meaning.has("bank") or "bank" in name.casefold()) and not meaning.has("account", "statement", "description")


def _place(line: CutLine) -> float:
    return line.line.top / line.line.page.height


def identify(example: Example, name: str | None, trial: Trial) -> list[str]:
    """Return the publisher's name and some of the template's own labels, which tell its series apart.

    A label must be printed before the rows: what follows them may be many pages on in another month.
    """
    lines = [line.line for line in example.lines if line.page < IDENTIFYING_PAGES]
    if trial.draft["kind"] == "statement" and (rows := trial.records[0].rows):
        lines = [line for line in lines if (line.page.number, line.top) < (rows[0].page, rows[0].box[1] - 1)]
    else:
        lines = [line for line in lines if line.page is lines[0].page]
    front = DocumentText("\n".join(line.text for line in lines))
    labels = [closed(each) for each in _labels(trial.draft) if isinstance(each, str) and len(each) > 3]
    labels = [each for each in dict.fromkeys(labels) if front.has(label(each))]
    # Without a name, any bank may print a few of these labels, and its signs may go the other way.
    return [name, *labels[:2]] if name else labels


def _labels(draft: Json) -> Iterator[str]:
    fields = draft.get("fields", {})
    for name in ("opening_balance", "closing_balance", "number", "date", "total", *fields):
        places = fields.get(name, {})
        place = as_list(places)[0]
        if not place.get("optional"):
            yield place.get("right_of") or place.get("below") or ""
    for column in draft["columns"].values():
        yield from as_list(column.get("heading"))[:1] if not column.get("optional") else ()
