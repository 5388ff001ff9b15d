"""Find the fixed words by which a series of invoices is known: its supplier's name, and some of its labels."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from ..evidence.supplier import LEGAL_FORM
from ..layout.payees import around_rows
from ..relations.pieces import CutLine, Piece
from ..template.build import Json, as_list, label
from ..template.library import DocumentText
from .example import Example, File
from .privacy import closed

PAGES = 2
"""A publisher names itself on this many first pages."""
HEAD, FOOT = 0.25, 0.88
"""The head of a page ends, and its foot begins, at these shares of its height."""
LARGE = 1.3
"""A letterhead's type is this many times as high as the page's usual type."""
LONGEST_NAME = 5
"""A phrase of more words than this is a sentence, and no name."""
LABELS_WITH_NAME = 2
"""This many labels tell a series from its publisher's other documents."""
LAYOUT_LABELS = 7
"""With this many labels and headings in common, two invoices come from one program."""
_SHARED_SIGNS = ("$", "kr", "kr.", "¥")
_WEB_ADDRESS = re.compile(
    r"(?<![\w@.-])(www\.)?([a-z][\w-]{2,}\.(?:co\.|com\.)?(?:com|org|net|example|bank|[a-z]{2}))(?![\w@]|\.\w)",
    re.IGNORECASE,
)
_END_OF_NAME = re.compile(r" [-–·|•](?: |$)|, |: | ?\S*\d")


def find_supplier(pages: File) -> str | None:
    """Return the publisher's name or web address, or None if nothing is printed that cannot be the customer's.

    Most of the evidence is a name's place and size, so it holds in any language.
    """
    example = Example([page for page in pages if page][:PAGES])
    outside = {id(line) for page in example.pages for line in around_rows(page)}
    lines = [line for line in example.lines if id(line.line) in outside and not line.money]
    head = {piece: name for line in lines if _depth(line) < HEAD for piece, name in _names(example, line)}
    foot = {piece: name for line in lines if _depth(line) > FOOT for piece, name in _names(example, line)}
    names = head | foot
    foot_text = " ".join(line.line.text for line in lines if _depth(line) > FOOT).casefold()
    twice = [piece for piece, name in head.items() if name.casefold() in foot_text]
    public = [piece for piece in names if piece not in example.privacy.addressed]
    ranked = [
        *(names[piece] for piece in twice if piece in public),
        *(names[piece] for piece in public if piece in foot and LEGAL_FORM.search(names[piece])),
        *_web_addresses(lines),
        *(names[piece] for piece in public if _is_letterhead(example, piece)),
    ]
    return next(iter(ranked), None)


def _depth(line: CutLine) -> float:
    return line.line.top / line.line.page.height


def _names(example: Example, line: CutLine) -> Iterator[tuple[Piece, str]]:
    """Yield each piece that begins with a proper name, and that name. A word with a number after it is a label."""
    for piece in line.texts:
        name = _END_OF_NAME.split(piece.text)[0].strip(" :(")
        words = name.split()
        following = line.pieces[line.pieces.index(piece) + 1 :][:1]
        is_label = piece.text.endswith(":") or (len(words) == 1 and any(not each.is_text for each in following))
        is_proper = sum(word[0].isalpha() and not word[0].islower() for word in words) * 2 > len(words)
        is_own = any(len(word) > 2 and not example.meaning(word).entries for word in words)
        if is_proper and is_own and piece.first and not is_label and len(words) <= LONGEST_NAME and len(name) > 3:
            yield piece, name


def _web_addresses(lines: Sequence[CutLine]) -> list[str]:
    """Return the web addresses, the most often printed first. Only an invoice's head and foot are surely its own."""
    own = (line for line in lines if not HEAD / 2 < _depth(line) < FOOT)
    matches = (match for line in own for match in _WEB_ADDRESS.finditer(line.line.text))
    found = Counter(match[2] for match in matches if match[1] or len(match[2].rsplit(".", 1)[1]) > 2)
    return [address for address, _ in found.most_common()]


def _is_letterhead(example: Example, piece: Piece) -> bool:
    """Return whether the piece heads the first page in large type, or as a company's name or a title."""
    line = example.lines[piece.at]
    if line.page != example.lines[0].page or _depth(line) > HEAD / 2:
        return False
    if line.line.height > LARGE * statistics.median(each.line.height for each in example.lines):
        return True
    is_title = example.meaning(piece.text).has("statement", "account", "card")
    return line.at == 0 and (is_title or LEGAL_FORM.search(piece.text) is not None)


def identifying_labels(example: Example, draft: Json, publisher: str | None, text: DocumentText) -> list[str]:
    """Return the labels for `identify`. Each is in `text`, by which the teacher itself will be identified."""
    first_page = [line for line in example.lines if line.page == example.lines[0].page]
    front = DocumentText("\n".join(line.line.text for line in first_page))
    quoted = dict.fromkeys(closed(each) for each in _steady_labels(draft) if len(each) > 3)
    printed = [each for each in quoted if text.shows(label(each))]
    # What follows the rows may be many pages on in another month.
    labels = [each for each in printed if front.has(label(each))] or printed
    if publisher and text.shows(label(publisher)):
        return [publisher, *labels[:LABELS_WITH_NAME]]
    # Without a name, any publisher may print a few of the labels, so all of them are asked for.
    return labels or [each for each in _fixed_phrases(example, first_page) if text.shows(label(each))][:LONGEST_NAME]


def layout_labels(example: Example, draft: Json, text: DocumentText) -> list[str]:
    """Return the labels by which the same invoicing program is known on another supplier's invoice, if it is safe to.

    It is not where the template settles what may differ between suppliers: which dollar, or the order of a date.
    """
    signs = as_list(draft.get("numbers", {}).get("symbols"))
    is_numeric = any("MMM" not in each and each[0] != "Y" for each in as_list(draft.get("dates")))
    if is_numeric and example.language == "en":
        return []
    if any(sign in _SHARED_SIGNS for sign in signs):
        return []
    quoted = dict.fromkeys(map(closed, _steady_labels(draft)))
    labels = [each for each in quoted if len(each) > 2 and text.shows(label(each))]
    return labels if len(labels) >= LAYOUT_LABELS else []


def _steady_labels(draft: Json) -> list[str]:
    """Return the labels that every document prints. Those of a number and a date change on a credit note."""
    by_role = _labels_by_role(draft)
    steady = [each for role, each in by_role.items() if role not in ("field number", "field date")]
    return steady or list(by_role.values())


def _fixed_phrases(example: Example, page: Sequence[CutLine]) -> Iterator[str]:
    """Yield the phrases that a figure or date follows, above any rows. These are labels, even if nothing reads them."""
    outside = {id(line) for line in around_rows([line.line for line in page])}
    for line in page:
        if id(line.line) in outside and len(line.pieces) > 1 and line.pieces[0].is_text and not line.pieces[1].is_text:
            yield from map(closed, filter(None, [example.privacy.quote(line.pieces[0].text)]))


def _labels_by_role(template: Json) -> dict[str, str]:
    """Return the label of each field and the heading of each column that every document must print."""
    fields, found = template.get("fields", {}), {}
    for name in ("number", "date", "total", *fields):
        for place in as_list(fields.get(name))[:1]:
            found[f"field {name}"] = None if place.get("optional") else place.get("right_of") or place.get("below")
    for name, column in template.get("columns", {}).items():
        found[f"column {name}"] = None if column.get("optional") else column.get("heading")
    return {role: first for role, spec in found.items() for first in as_list(spec)[:1] if isinstance(first, str)}
