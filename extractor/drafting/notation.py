"""Write a template's `numbers` from the amounts that a file prints."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ..notation.signs import side_of_mark
from ..relations.chains import sign_of_form
from ..relations.pieces import Piece
from ..template.build import Json
from .example import Example

_MINUS_FORMS = ["-1", "1-", "(1)"]
_DEFAULTS: Json = {"like": ["1,234.56"], "negative": ["-1"], "positive": ["1", "+1"]}
_LAKH = re.compile(r",\d\d,")


def numbers_key(
    example: Example,
    amounts: Sequence[Piece],
    credits_lower: bool = False,
    sign_words: Mapping[str, bool] | None = None,
) -> Json:
    """Return the keys that read these amounts, and the signs and thousands that only another month may print.

    With `credits_lower`, a credit's mark or a plus makes a number negative, as on a card. `sign_words` are those of a
    column of signs, each with whether it makes its amount negative.
    """
    forms = list(dict.fromkeys(["1", *(piece.form for piece in amounts)]))
    marked = {side: [form for form in forms if side_of_mark(form.partition(" ")[2]) == side] for side in (1, -1)}
    has_negative = any(sign_of_form(form, credits_lower) < 0 for form in forms)
    forms += ["-1"] if has_negative else _MINUS_FORMS
    for side, key in ((1, "credit_marks"), (-1, "debit_marks")):
        lowers = (side > 0) == credits_lower
        if not marked[side] and (marked[-side] or (lowers and not has_negative)):
            forms += [f"1 {mark}" for mark in example.vocabulary.expected(key)]
    forms += [] if credits_lower else ["+1"]
    forms = list({form.replace(" ", "").casefold(): form for form in forms}.values())
    is_negative = {form: sign_of_form(form, credits_lower) < 0 for form in forms}
    if words := {f"1 {word}": negative for word, negative in (sign_words or {}).items()}:
        said = [form.casefold() for form in words]
        is_negative = {form: negative for form, negative in is_negative.items() if form.casefold() not in said} | words
    keys = {
        "like": _examples(example, amounts),
        "negative": [form for form, negative in is_negative.items() if negative],
        "positive": [form for form, negative in is_negative.items() if not negative],
        "symbols": sorted({piece.number.symbol for piece in amounts if piece.number} - {"", "%"}),
    }
    return {key: value for key, value in keys.items() if value and value != _DEFAULTS.get(key)}


def _examples(example: Example, amounts: Sequence[Piece]) -> list[str]:
    mark = example.style.decimal_mark
    parts = [piece.number.digits.partition(mark) for piece in amounts if piece.number]
    groups = Counter(char for whole, _, _ in parts for char in set(whole) if not char.isdigit())
    styles = [f"1{group}234" for group in [group for group, _ in groups.most_common()] or _usual_groups(example)]
    if any(_LAKH.search(whole) for whole, _, _ in parts):
        styles = ["1,23,456"]
    elif mark == "." and (example.locale or "").endswith("_IN"):
        styles = ["1,23,456", "1,234"]
    places = {len(decimals) for _, _, decimals in parts} or {example.style.decimals}
    if min(places) < 2 and (
        2 in places or any(piece.number and piece.number.symbol in ("$", "€", "£") for piece in amounts)
    ):
        places |= {0, 1, 2}  # Whoever drops the zeros of 12.00 drops that of 12.50.
    return [
        style + (mark + ("7890" if "456" in style else "5678")[:count] if count else "")
        for count in sorted(places, reverse=True)
        for style in styles
    ]


def _usual_groups(example: Example) -> str:
    """Return the marks that may group thousands, for a file in which no amount reaches a thousand.

    Beside the decimal mark that the file shows, none of them could be read in another way.
    """
    return ". " if example.style.decimal_mark == "," else ",'"
