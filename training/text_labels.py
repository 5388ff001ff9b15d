"""Say of each line between the rows whose text it is, as the truth file has it."""

from proofsum.templating.labels import squeeze


class UnlabelledError(Exception):
    """A row of the truth file is not among the page's figures."""


def texts_of(row):
    return [text for text in (row.get("description") or row.get("text"), *row.get("also", ())) if text]


def label_lines(sheet, truth, table, rows):
    """Return the features and the owner of each line. `rows` pairs each movement with its row of the truth."""
    unclaimed = {movement: _without(list(map(squeeze, texts_of(row))), table.own[movement]) for movement, row in rows}
    things, owners = table.features(), [owner for gap in table.gaps for owner in _claimed(gap, unclaimed)]
    strays = [squeeze(text) for text in truth.get("not_in_rows", ())]
    pairs = []
    for line, features, owner in zip((line for gap in table.gaps for line in gap), things, owners, strict=True):
        is_stray = any(stray in sheet.lines[line.at].squeezed for stray in strays) or features["is closed"]
        # A drawn layout's truth leaves out codes and times, so a line that clings to a row may be its own all the same.
        clings = (
            min(features["widest above"], features["widest below"]) < 0.5
            and features["pieces"] + features["are in one section"] > 1
        )
        if owner or is_stray or not clings or "description" in rows[0][1]:
            pairs.append((features, owner or "none"))
    return [features for features, _ in pairs], [owner for _, owner in pairs]


def _phrases(pieces):
    phrases = []
    for piece in pieces:
        if piece.starts_phrase or not phrases:
            phrases.append("")
        phrases[-1] += squeeze(piece.text)
    return sorted((phrase.rstrip(".") for phrase in phrases), key=len, reverse=True)


def _without(texts, pieces):
    """Return a row's texts without what these pieces print of them."""
    whole = "".join(squeeze(piece.text) for piece in pieces)
    left = list(texts)
    for text in dict.fromkeys(texts):
        if text in whole and (len(text) > 3 or text in _phrases(pieces)):
            left.remove(text)
            whole = whole.replace(text, "\0", 1)
    for phrase in _phrases(pieces):
        at = next((at for at, text in enumerate(left) if len(phrase) > 2 and phrase in whole and phrase in text), None)
        if at is not None and (len(phrase) > 3 or left[at].startswith(phrase) or left[at].endswith(phrase)):
            left[at : at + 1] = filter(None, left[at].split(phrase, 1))
    return left


def _claimed(gap, unclaimed):
    """Return the side whose row claims each line. A row claims each part of its text once, from its nearest line on."""
    owners = [None] * len(gap)
    for side, indexes in (("above", range(len(gap))), ("below", reversed(range(len(gap))))):
        misses = 0
        for index in indexes:
            line, row = gap[index], getattr(gap[index], side)
            if row is None or owners[index]:
                continue
            left = _without(unclaimed[row], line.pieces)
            claimed = sum(map(len, unclaimed[row])) - sum(map(len, left))
            is_whole = len(left) < len(unclaimed[row]) or 2.5 * claimed > sum(map(len, _phrases(line.pieces)))
            if claimed and is_whole and (misses < 2 or line.pieces[0].page != row.figure.page):
                unclaimed[row], owners[index], misses = left, side, 0
            else:
                misses += 1
    return owners
