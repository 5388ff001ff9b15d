"""Tell what an invoice's labels suggest. The suggestions rank readings and name fields, and prove nothing."""

from ..relations.pieces import Piece
from .example import Example


def figure_name(example: Example, figure: Piece) -> str:
    """Return the field that the figure's likeliest label suggests."""
    line = example.lines[figure.at]
    text = line.remark_around(figure) or next((caption.text for caption in example.captions(figure)), "")
    return name_of_label(example, text, "%" in line.line.text)


def name_of_label(example: Example, text: str, has_rate: bool = False) -> str:
    """Return the field that a label suggests, "aside" if its figure is no part of the sums, or an empty string."""
    meaning = example.meaning(text)
    if meaning.unknown > len(meaning.entries) + 1:
        return ""
    taxed = meaning.has("tax")
    whole = meaning.has("total", "amount", "subtotal", "invoice", "price")
    rules = {
        "aside": meaning.has("aside") and not meaning.has("total"),
        "carried": meaning.has("carried", "page"),
        "rounding": meaning.has("rounding"),
        "previous_balance": meaning.has("start") and meaning.has("balance", "due"),
        "amount_due": meaning.has("due", "balance")
        and not meaning.has("discount")
        and not meaning.within("tax", "due"),
        "paid": meaning.has("paid", "payment", "in") and not meaning.has("total"),
        "freight": meaning.has("freight") and not taxed,
        "net": meaning.has("net") and not (taxed and has_rate),
        "total": meaning.has("gross") and (whole or not taxed) and not meaning.has("subtotal"),
        "subtotal": meaning.has("subtotal"),
        "tax": taxed,
        "discount": meaning.has("discount"),
    }
    plain_total = meaning.has("total") or (meaning.has("invoice") and meaning.has("amount"))
    return next((name for name, holds in rules.items() if holds), "total" if plain_total else "")
