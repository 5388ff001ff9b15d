"""Take the figures that a user has read off the page: the opening balance, the closing balance or the total."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from ..document import Document
from ..drafting.example import File
from ..errors import ProofsumError
from ..layout.lines import Phrase, text_of
from ..notation.lexer import Number, lex
from ..relations.pieces import AmountStyle, amount_style

FIELDS = {"--opening": ("opening_balance",), "--closing": ("closing_balance",), "--total": ("total", "amount_due")}
"""Each option gives a figure that one of these fields must read."""


def checked_hints(given: Mapping[str, str], pages: File, file_name: str) -> dict[str, str]:
    """Return the figures among the options as plain decimals, without their signs.

    A figure may be typed with either decimal mark. Raises ProofsumError if it is no number, or is not printed.
    """
    typed = {option: given[option] for option in FIELDS if option in given}
    if "--total" in typed and len(typed) > 1:
        raise ProofsumError("--total is for an invoice, and a balance is for a statement. Give only one kind.")
    lines = [line for page in pages for line in page] if typed else []
    style = amount_style(lines)
    printed = {size for line in lines for each in line.phrases for size in _sizes(each, style)}
    hints = {}
    for option, text in typed.items():
        numbers = _numbers(" ".join(text.split()))
        if len(numbers) != 1:
            raise ProofsumError(f"{option} takes one amount, and {text!r} is none. Type it as printed, like 1,234.56.")
        sizes = (numbers[0].size(mark) for mark in (style.decimal_mark, ".", ","))
        if (size := next((each for each in sizes if each is not None and each in printed), None)) is None:
            raise ProofsumError(
                f"{option} is {text}, but {file_name} prints no such figure. Check it against the page."
            )
        hints[option] = f"{size:f}"
    return hints


def _sizes(phrase: Phrase, style: AmountStyle) -> list[Decimal | None]:
    return [number.size(style.decimal_mark) for number in _numbers(text_of(phrase), style.spaced)]


def _numbers(text: str, spaced: bool = True) -> list[Number]:
    return [token for token in lex(text, (), spaced) if isinstance(token, Number)]


def fit_hints(documents: Sequence[Document], hints: Mapping[str, str]) -> bool:
    """Return whether each of the user's figures was read as what the user says that it is."""
    return all(
        any(
            document.fields.get(name) in (Decimal(size), -Decimal(size))
            for document in documents
            for name in FIELDS[option]
        )
        for option, size in hints.items()
    )
