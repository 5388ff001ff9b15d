"""Take what a user has read off the page: a balance, the total, a row's amount, or a line that is no row."""

from collections.abc import Mapping, Sequence, Set
from decimal import Decimal

from ..document import Document
from ..drafting.example import File
from ..errors import ProofsumError
from ..layout.lines import Phrase, text_of
from ..notation.lexer import Number, lex
from ..relations.pieces import AmountStyle, amount_style
from ..template.labels import squeeze

FIELDS = {"--opening": ("opening_balance",), "--closing": ("closing_balance",), "--total": ("total", "amount_due")}
"""Each option gives a figure that one of these fields must read."""
ROW_HINTS = ("--row", "--money-out")
"""Each of these gives the amounts of some rows, one a line."""
OPTIONS = (*FIELDS, *ROW_HINTS, "--no-row")


def checked_hints(given: Mapping[str, str], pages: File, file_name: str) -> dict[str, str]:
    """Return the figures among the options as plain decimals, without their signs.

    A figure may be typed with either decimal mark. Raises ProofsumError if it is no number, or is not printed.
    """
    typed = {option: given[option] for option in FIELDS if option in given}
    if "--total" in typed and len(typed) > 1:
        raise ProofsumError("--total is for an invoice, and a balance is for a statement. Give only one kind.")
    typed |= {option: given[option] for option in ROW_HINTS if option in given}
    lines = [line for page in pages for line in page] if typed or "--no-row" in given else []
    style = amount_style(lines)
    printed = {size for line in lines for each in line.phrases for size in _sizes(each, style)}

    def size_of(option: str, text: str) -> str:
        numbers = _numbers(" ".join(text.split()))
        if len(numbers) != 1:
            raise ProofsumError(f"{option} takes one amount, and {text!r} is none. Type it as printed, like 1,234.56.")
        sizes = (numbers[0].size(mark) for mark in (style.decimal_mark, ".", ","))
        if (size := next((each for each in sizes if each is not None and each in printed), None)) is None:
            raise ProofsumError(
                f"{option} is {text}, but {file_name} prints no such figure. Check it against the page."
            )
        return f"{size:f}"

    amounts = {option: text.split("\n") if option in ROW_HINTS else [text] for option, text in typed.items()}
    hints = {option: "\n".join(size_of(option, text) for text in texts) for option, texts in amounts.items()}
    for text in given.get("--no-row", "").splitlines():
        if not any(squeeze(text) in line.squeezed for line in lines):
            raise ProofsumError(
                f"--no-row is {text!r}, but no line of {file_name} has that. Check it against the page."
            )
        hints["--no-row"] = given["--no-row"]
    return hints


def _sizes(phrase: Phrase, style: AmountStyle) -> list[Decimal | None]:
    return [number.size(style.decimal_mark) for number in _numbers(text_of(phrase), style.spaced)]


def _numbers(text: str, spaced: bool = True) -> list[Number]:
    return [token for token in lex(text, (), spaced) if isinstance(token, Number)]


def fit_hints(documents: Sequence[Document], hints: Mapping[str, str]) -> bool:
    """Return whether each of the user's figures was read as what the user says that it is."""
    amounts = {row.amount for document in documents for row in document.rows} if hints else set()
    read: dict[str, Set[object]] = {
        option: {each.fields.get(name) for each in documents for name in FIELDS[option]} for option in FIELDS
    }
    read |= {"--row": amounts, "--money-out": {amount for amount in amounts if amount and amount < 0}}
    sizes = ((option, Decimal(size)) for option in read.keys() & hints.keys() for size in hints[option].split())
    return all(not read[option].isdisjoint((size, -size)) for option, size in sizes)
