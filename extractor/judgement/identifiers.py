"""Find the runs of digits and letters that may be an account's or an invoice's number, with their features."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..layout.lines import Phrase, text_of
from .looks import FAR, tagged
from .names import Spot, label_of
from .pieces import Piece
from .sheet import Sheet
from .trees import Features

ROLES = ("other", "own")
_GROUP = (
    r"(?:[A-Za-z0-9*•]*[\d*•][A-Za-z0-9*•]*|[Xx]{2,}|(?:[A-Za-z]+_)+\d+|[A-Z]{1,8}(?=[-/_.][A-Z]*\d|[-/][A-Z]+[-/]\d))"
)
_IBAN = r"[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z]{0,2}\d[A-Z\d]{0,2})?\b"
_FURTHER_GROUP = rf"(?:[-/._]| / | - | )(?:{_GROUP}|(?<=[-/])[A-Z]{{1,5}}\b|(?<=\w[-_])[A-Za-z]+(?=[-_]\d))"
_IDENTIFIER = re.compile(rf"(?<![A-Za-z0-9_])(?:{_IBAN}|{_GROUP}(?:{_FURTHER_GROUP})*)")
_PREFIX = re.compile(r"(?<![^ #:])[A-Za-z]{1,4}[-/]$")
_SERIES = re.compile(r"(?:^|[ :#])((?:[A-Z]{1,4} )+)$")


def identifier_features(sheet: Sheet, lines: Sequence[int]) -> dict[Spot, Features]:
    spots = [spot for at in lines for phrase in sheet.lines[at].phrases for spot in _spots(sheet, at, phrase)]
    texts = Counter(spot.text for spot in spots)
    pages = Counter(text for text, _ in {(spot.text, sheet.lines[spot.at].page.number) for spot in spots})
    found = {spot: _features(sheet, spot) for spot in spots}
    labelled = Counter[str]()
    for spot, features in found.items():
        digits = re.sub(r"\D", "", spot.text)
        features |= {"repeats": texts[spot.text], "share of pages": pages[spot.text] / len(sheet.page_numbers)}
        features["is part of another"] = any(spot.text in other and spot.text != other for other in texts)
        features["ends like another"] = any(other.endswith(digits[-4:]) and spot.text != other for other in texts)
        for tag in ("account", "invoice", "number"):
            if features.get(f"before: {tag}") or features.get(f"above: {tag}"):
                features[f"earlier with {tag}"] = labelled[tag] + 1
                labelled[tag] += 1
    return found


def _spots(sheet: Sheet, at: int, phrase: Phrase) -> Iterator[Spot]:
    """Yield each identifier whole, and also without its last word and with the letters of a series before it."""
    text = text_of(phrase)
    taken = [
        piece.text
        for piece in sheet.pieces[at]
        if piece.formats and len(piece.text) > 7 and not is_labelled_as_number(sheet, piece)
    ]
    for date in taken:
        text = text.replace(date, "\0" * len(date))
    for found in _IDENTIFIER.finditer(text):
        start, end = found.span()
        start = prefix.start() if (prefix := _PREFIX.search(text, 0, start)) else start
        end += text[end:] == "-"
        if any(map(str.isdigit, found[0])) and not re.match(r"[,%]\d?", text[end : end + 2].replace(", ", "")):
            yield Spot(at, phrase, start, end)
            if series := _SERIES.search(text, 0, start):
                yield Spot(at, phrase, start - len(series[1].split()[-1]) - 1, end)


def is_labelled_as_number(sheet: Sheet, piece: Piece) -> bool:
    """Return whether what looks like a date, such as 2/11/2023, stands just after or under the label of a number."""
    line = sheet.pieces[piece.at]
    before = line[line.index(piece) - 1].text if piece is not line[0] else sheet.label_above(piece)
    meaning = sheet.meaning(before)
    return meaning.has("number") and meaning.within("number", "invoice", "tax") and not any(map(str.isdigit, before))


def is_like_iban(text: str) -> bool:
    return bool(re.match(r"[A-Z]{2}\d\d", text)) and len(text) > 14


def labels_of(sheet: Sheet, spot: Spot) -> tuple[str, str]:
    """Return the words that lead up to a spot, and those over it."""
    piece = next((each for each in sheet.pieces[spot.at] if each.x1 > spot.phrase[0].x0), None)
    has_own_label = any(map(str.isalpha, spot.before)) and len(spot.before) > 4
    return label_of(sheet, spot), sheet.label_above(piece) if piece and not has_own_label else ""


def _features(sheet: Sheet, spot: Spot) -> Features:
    text, line, whole = spot.text, sheet.lines[spot.at], text_of(spot.phrase)
    (label, above), word = labels_of(sheet, spot), spot.phrase[0]
    is_own_label = any(map(str.isalpha, spot.before))
    earlier = line.phrases[: line.phrases.index(spot.phrase)]
    first_word = text.split()[0]
    return {
        **tagged("before", sheet, label),
        **tagged("above", sheet, above),
        **tagged("first word", sheet, first_word if first_word.isalpha() else ""),
        "label is in phrase": is_own_label,
        "label has colon": label.endswith((":", "：")),
        "follows number sign": spot.before.endswith(("#", "№", "º", "°")) or label.endswith(("#", "№", "º", "°")),
        "follows capitals": bool(_SERIES.search(spot.before + " ")),
        "distance to label": (word.x0 - earlier[-1][-1].x1) / sheet.height if earlier and not is_own_label else -1,
        "digits": sum(map(str.isdigit, text)),
        "letters": sum(char.isalpha() and char not in "Xx" for char in text),
        "masks": sum(char in "Xx*•" for char in text),
        "groups": len(re.split(r"[-/._ ]+", text)),
        "spaces": text.count(" "),
        "dashes": text.count("-"),
        "slashes": text.count("/"),
        "points": text.count("."),
        "starts with letter": text[0].isalpha(),
        "starts with zero": text[0] == "0",
        "has year": bool(re.search(r"20[1-3]\d", text)),
        "is like iban": is_like_iban(text),
        "is like sort code": bool(re.fullmatch(r"\d\d-\d\d-\d\d", text)),
        "is like phone": bool(re.search(r"\d{3}[-. ]\d{3}[-. ]\d{4}$", text)) or spot.before.endswith(("+", ")")),
        "is like amount": bool(re.search(r"\.\d\d$", text)),
        "starts phrase": not spot.start,
        "words after": len(whole[spot.end :].split()),
        "words before": len(spot.before.split()),
        "type size": (word.bottom - word.top) / sheet.height,
        "across": word.x0 / line.page.width,
        "down": word.top / line.page.height,
        "page width": line.page.width,
        "line": min(spot.at, FAR),
        "is on first page": line.page.number == sheet.page_numbers[0],
        "dates on line": sum(bool(each.formats) for each in sheet.pieces[spot.at]),
        "phrases on line": len(line.phrases),
    }
