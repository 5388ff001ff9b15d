"""Strict numbers: only the grouping, decimals and sign forms that a template names."""

import re
from collections.abc import Sequence
from decimal import Decimal

from .lexer import MAX_DIGITS, NO_CENTS, PLAIN

BLANKS = frozenset({"-", "--", "---", "–", "—", "−"})
"""What publishers print in a cell that has no number."""
_PARTS = re.compile(r"([^0-9]*?)([.,]?[0-9](?:[0-9.,' ]*[0-9])?)([^0-9]*)")
_QUANTITY = re.compile(r"(.*?[0-9]) ?([^\W\d_¼-¾⅐-⅞]\S*(?: [^0-9 ]\S*)*)")
_EXAMPLE = re.compile(r"(?:1([.,' ])234|1([.,' ])23\2(?:456)|1234)(?:([.,])([0-9]+))?")


class NumberFormat:
    """`like` holds examples such as 1,234.56. In the sign forms, such as (1) or 1 DR, the 1 is the number."""

    def __init__(
        self,
        like: Sequence[str] = ("1,234.56",),
        negative: Sequence[str] = ("-1",),
        positive: Sequence[str] = ("1", "+1"),
        symbols: Sequence[str] = (),
    ) -> None:
        self.like, self.negative, self.positive = tuple(like), tuple(negative), tuple(positive)
        self.printed_symbols = tuple(symbols)
        examples = [_example(example) for example in like]
        marks = {example[3] for example in examples if example[3]}
        groups = {example[1] or example[2] for example in examples} - {None}
        if len(marks) > 1 or marks & groups:
            raise ValueError("the examples use more than one decimal mark. Make a template for each mark.")
        self.decimal_mark = marks.pop() if marks else "," if "." in groups else "."
        self._places = {len(example[4] or "") for example in examples}
        self.unit = Decimal(1).scaleb(-max(self._places, default=0))
        wholes = {"[0-9]*"}
        for example in examples:
            if group := re.escape(example[1] or ""):
                wholes.add(f"[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+")
            elif group := re.escape(example[2] or ""):
                wholes.add(f"[1-9][0-9]?(?:{group}[0-9]{{2}})*{group}[0-9]{{3}}")
        self._digits = re.compile(f"({'|'.join(sorted(wholes))})(?:{re.escape(self.decimal_mark)}([0-9]+))?")
        self._signs = {_form(form): "" for form in positive} | {_form(form): "-" for form in negative}
        if both := {_form(form) for form in positive} & {_form(form) for form in negative}:
            raise ValueError(f"the form {both.pop()!r} is both negative and positive. Remove it from one list.")
        self._groups = tuple(groups)
        self._bare = None
        """This matches the commonest amounts, which have no sign or symbol and so need no closer look."""
        if self._signs.get("1") == "" and (places := max(self._places, default=0)):
            whole = f"(?=.{{1,{MAX_DIGITS}}}$)(?:{'|'.join(sorted(wholes))})"
            self._bare = re.compile(f"{whole}{re.escape(self.decimal_mark)}[0-9]{{{places}}}")
        by_length = sorted(symbols, key=len, reverse=True)
        self._symbols = re.compile("|".join(map(re.escape, by_length)), re.IGNORECASE) if symbols else None
        self.symbols = frozenset(symbol.casefold() for symbol in symbols)
        self.words = frozenset(re.findall(r"[^\W\d_]+", " ".join([*negative, *positive, *symbols]).casefold()))

    def names(self, form: str) -> bool:
        """Return whether a sign form such as 1 CR is among the negative or the positive ones."""
        return _form(form) in self._signs

    def amount(self, text: str) -> Decimal | None:
        """Money: as many decimals as one of the examples has."""
        if self._bare and self._bare.fullmatch(text):
            for group in self._groups:  # This is quicker than str.translate.
                text = text.replace(group, "")
            return Decimal(text.replace(self.decimal_mark, "."))
        parts = self._read(text, signed=True)
        if parts is None or len(parts[2]) not in self._places:
            return None
        return _decimal(*parts).quantize(self.unit)

    def number(self, text: str) -> Decimal | None:
        """A price, rate or measure: any number of decimals."""
        parts = self._read(text)
        return None if parts is None else _decimal(*parts)

    def integer(self, text: str) -> Decimal | None:
        parts = self._read(text)
        return None if parts is None or parts[2] else _decimal(*parts)

    def percent(self, text: str) -> Decimal | None:
        return None if self._symbols and self._symbols.search(text) else self.number(text.removesuffix("%").rstrip())

    def discount(self, text: str) -> Decimal | None:
        """Read a percentage or money. Only the percent sign tells them apart."""
        return self.percent(text) if text.endswith("%") else self.number(text)

    def quantity(self, text: str) -> Decimal | None:
        number = self.number(text)
        return self.number(split_unit(text)[0]) if number is None else number

    def _read(self, text: str, signed: bool = False) -> tuple[str, str, str] | None:
        """Sign, whole digits and decimals. Where every amount carries a mark, only zero may go without."""
        if not text.isascii():
            text = text.translate(PLAIN)
        if f"{self.decimal_mark}-" in text:
            text = NO_CENTS.sub("00", text)
        parts = _PARTS.fullmatch(self._symbols.sub("\0", text) if self._symbols else text)
        digits = parts and self._digits.fullmatch(parts[2])
        if not parts or not digits or len(parts[2]) > MAX_DIGITS + 6:
            return None
        whole, decimals = digits[1], digits[2] or ""
        if not whole.isdigit():
            whole = "".join(filter(str.isdigit, whole))
        form = _form(f"{parts[1]}1{parts[3]}") if parts[1] or parts[3] else "1"
        sign = self._signs.get(form)
        if sign is None and form == "1" and not (signed and (whole + decimals).strip("0")):
            sign = ""
        return None if sign is None or len(whole + decimals) > MAX_DIGITS else (sign, whole, decimals)


def split_unit(text: str) -> tuple[str, str]:
    """`12 EA` is a number and a unit. Text with no digit, such as `lump sum`, is all unit."""
    match = _QUANTITY.fullmatch(text)
    if match:
        return match[1], match[2]
    return (text, "") if any(char.isdigit() or "¼" <= char <= "¾" for char in text) else ("", text)


def _example(example: str) -> re.Match[str]:
    match = _EXAMPLE.fullmatch(example.translate(PLAIN))
    if not match:
        raise ValueError(f"{example!r} is no example of a number. Write 1,234.56, 1.234,56, 1 234 or 1,23,456.78.")
    return match


def _form(text: str) -> str:
    return text.translate(PLAIN).replace(" ", "").replace("\0", "").casefold()


def _decimal(sign: str, whole: str, decimals: str) -> Decimal:
    number = Decimal(f"{sign}{whole or 0}.{decimals}")
    return number if number else abs(number)
