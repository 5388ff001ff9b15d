"""Find the numbers and dates in a text, before any template says how they are written.

A token keeps every reading that its text allows: 1.234 under either decimal mark, and 03/04 in either order. It
names each reading in a template's terms, so that `NumberFormat` and `DateFormat` read the same text strictly later.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from .currencies import SIGN, is_code
from .dates import FOOTNOTE_MARKS, fold, month_names
from .signs import CREDIT_MARKS, DEBIT_MARKS

PLAIN = str.maketrans("−–‒‐‑’\xa0\u202f\u2009", "-----'   ")
"""Turns typographic minus signs, apostrophes and spaces into plain ones, one character for one."""

MAX_DIGITS = 18
"""A longer run of digits is a reference. Decimal arithmetic stays exact below it."""


class Number(NamedTuple):
    start: int
    end: int
    digits: str
    """The number without its sign or currency, such as 1,234.56."""
    form: str
    """The sign as a template writes it, with 1 for the number: 1, -1, (1) or 1 CR."""
    symbol: str
    """The currency sign or code beside it, or % for a percentage."""

    def size(self, decimal_mark: str) -> Decimal | None:
        """Return the number without its sign, or None if it cannot be written with this decimal mark."""
        match = _UNDER_MARK[decimal_mark].fullmatch(self.digits)
        return match and Decimal(f"{re.sub(r'[^0-9]', '', match[1]) or 0}.{match[2] or ''}")

    @property
    def has_minus(self) -> bool:
        return any(sign in self.form.partition(" ")[0] for sign in "-(")

    @property
    def mark(self) -> str:
        """The letters of the sign, such as CR."""
        return self.form.partition(" ")[2]


class Date(NamedTuple):
    start: int
    end: int
    formats: tuple[str, ...]
    """The template formats that can read it, such as D/M/YYYY and M/D/YYYY."""


Token = Number | Date

_UNDER_MARK = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d\d)*(?:[{group}' ]\d{{3}})+)(?:[{mark}](\d+))?")
    for mark, group in (".,", ",.")
}
_SYMBOL = rf"(?:{SIGN}|[A-Z]{{3}})"
_MARK = "|".join(sorted(CREDIT_MARKS | DEBIT_MARKS, key=len, reverse=True))
NO_CENTS = re.compile(r"(?<=\d[.,])--?(?![\d-]| \d\d?\.)")
"""A dash may stand for the decimals of a round amount, as in 250,- or 80.--."""
_RUN = rf"\d+(?:[.,']\d+)*(?:[.,]{NO_CENTS.pattern})?|(?<![a-z])[.,]\d+"
_DIGITS, _SPACED_DIGITS = (
    re.compile(rf"(?:(?<![\d.,/'])|(?<=[a-z]\.))(?:{run})(?![\d/]|[.,:'-]\d)")
    for run in (_RUN, rf"[1-9]\d{{0,2}}(?: \d{{3}})+(?:[.,](?:\d+|{NO_CENTS.pattern}))?|{_RUN}")
)
# Some fonts give a letter in place of their currency sign. It becomes part of the form, since it may be a sign too.
_BEFORE = re.compile(
    rf"(?<![^\s:=])(?:(?P<outer>[-+(]) ?)?(?:(?:(?P<symbol>{_SYMBOL})|(?P<letter>[A-Z])) ?(?:(?P<inner>[-+(]) ?)?)?$"
)
# A T after an amount says that it is taxable. It becomes part of the form.
_AFTER = re.compile(
    rf"(?:(?P<inner>[-+)]| [-+](?=$| {_SYMBOL}$)))?(?: ?(?P<symbol>{_SYMBOL}(?! ?\d)|%))?(?P<outer> ?[-+)]$)?"
    rf"(?: ?(?P<mark>(?i:{_MARK})\.?|\((?i:{_MARK})\.?\))$|(?<=[.,]\d\d)(?P<code>T)$)?(?=$|\s|[,;.](?:$|\s))"
)

_YEAR = r"(?P<year>(?:19|20|25)\d\d|\d\d(?![.,:]\d))"
_NAME = r"(?P<name>[^\W\d_]{3,12}\.?)"
_DAY = r"(?P<day>[0-3]?\d)(?P<ordinal>st|nd|rd|th|er)?"
_WEEKDAY = r"(?:(?P<weekday>(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*),? )?"
_TIME = r"(?:(?: ?[,|/] ?| |T|-)(?P<time>\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?))?"
_DATES = [
    rf"(?<![\d.,/])(?:(?<![A-Z])|(?=\d\d?\.\d\d?\.\d{{4}})){form}{_TIME}(?![\w/%]|[.,-]\d\d?(?![\d./]))"
    for form in (
        r"(?P<year>(?:19|20|25)\d\d)(?P<mark>[./-])(?P<month>[01]?\d)(?P=mark)(?P<day>[0-3]?\d)",
        r"(?:(?:(?P<year>\d{4})|(?P<era>(?:令和|平成) ?(?:\d\d?|元))) ?[年년] ?)?"
        r"(?P<month>[01]?\d) ?[月월] ?(?P<day>[0-3]?\d) ?[日일]",
        rf"(?<!\w){_WEEKDAY}{_DAY}(?:\.? ?|[-/]| (?i:de|of) ){_NAME}(?:(?:,? ?|[-/]| (?i:de) | '){_YEAR})?",
        rf"(?<!\w){_WEEKDAY}{_NAME}[ -]?{_DAY}(?:(?: ?, ?| |-|/)(?P<year>(?:19|20)\d\d|(?<=[/-])\d\d))?",
        rf"(?<!\w){_DAY}, {_NAME},? (?P<year>(?:19|20)\d\d)",
        r"(?P<year>(?:19|20)\d\d)\. (?P<month>[01]?\d)\. (?P<day>[0-3]?\d)",
        r"(?P<first>[0-3]?\d)\. (?P<second>[01]?\d)\. (?P<year>(?:19|20)\d\d)",
        r"(?P<first>[0-3]?\d)(?P<mark>[./-])(?P<second>[0-3]?\d)(?:(?P=mark)(?P<year>(?:19|20|25)?\d\d)|\.(?!\d))?",
    )
]
"""These patterns are slow to compile, so that waits until they are used. A template's reading needs none."""
_HIGHEST = {"D": 31, "M": 12}
_FORMAT_OF_PART = {
    "day": "D",
    "ordinal": "o",
    "month": "M",
    "name": "MMM",
    "weekday": "WEEKDAY",
    "time": "TIME",
    "era": "ERA",
}
_compiled = cache(re.compile)


@lru_cache(maxsize=1 << 14)
def lex(text: str, languages: tuple[str, ...] | None = None, spaced: bool = True) -> tuple[Token, ...]:
    """Return the text's numbers and dates from left to right. Text such as 02.10, which can be either, gives both.

    A month's name must be of one of the `languages`; with None, any word will do. Without `spaced`, a space never
    groups thousands, so that 2 100.00 is two numbers.
    """
    if not any(map(str.isdigit, text)):
        return ()
    text = text.translate(PLAIN)
    dates: list[Date] = []
    for date in sorted(
        _dates(text, languages), key=lambda date: (not re.search("YY|ERA", date.formats[0]), date.start)
    ):
        if not any(_overlap(date, other) for other in dates):
            dates.append(date)
    # A date's digits are no part of a number, unless they are all of a number's digits.
    twins = [date for date in dates if re.fullmatch(r"\d+\.\d+", text[date.start : date.end])]
    for date in dates:
        if date not in twins:
            text = f"{text[: date.start]}{' ' * (date.end - date.start)}{text[date.end :]}"
    numbers = list(_numbers(text, spaced))
    dates = [date for date in dates if all(one[:2] == date[:2] or not _overlap(date, one) for one in numbers)]
    return tuple(sorted([*numbers, *dates], key=lambda token: token.start))


def as_number(text: str) -> Number | None:
    """Return the number that the whole text is, if it is one."""
    found = (token for token in lex(text, ()) if isinstance(token, Number))
    return next((token for token in found if token[:2] == (0, len(text))), None)


def as_date(text: str, languages: tuple[str, ...] | None = None) -> Date | None:
    """Return the date that the whole text is, if it is one."""
    found = (token for token in lex(text, languages) if isinstance(token, Date))
    return next((token for token in found if token[:2] == (0, len(text))), None)


def is_number(text: str) -> bool:
    """A footnote's star may follow the number."""
    return as_number(text.removesuffix("*")) is not None


def is_amount(text: str) -> bool:
    """Return whether the text is a number with one or two decimals, under either decimal mark."""
    return is_number(text) and bool(re.search(r"[.,]\d\d?(?!\d)", text))


def is_year(text: str) -> bool:
    return len(text) == 4 and text.isdigit() and text.startswith(("19", "20"))


def is_figure(text: str) -> bool:
    """Return whether the text is a number or a date."""
    date = as_date(text)
    # With no language to go by, "Service 1" would pass for a month and a day.
    return is_number(text) or (date is not None and not (date.formats == ("MMM D",) and len(text) > len("Sept. 30")))


def begins_number(head: str, rest: str) -> bool:
    """Return whether `head` is the thousands of the number that `rest` goes on with, as 1 is of 1 234.56."""
    return bool(re.fullmatch(r"[^\w\s]{0,2}[0-9]{1,3}(?: [0-9]{3})*", head) and re.match(r"[0-9]{3}(?![0-9])", rest))


def _overlap(one: Token, other: Token) -> bool:
    return one.start < other.end and other.start < one.end


def _numbers(text: str, spaced: bool) -> Iterator[Number]:
    taken = 0
    for digits in (_SPACED_DIGITS if spaced else _DIGITS).finditer(text):
        before = _before(text, taken, digits)
        after = _after(text, digits)
        if before is None or after is None or sum(map(str.isdigit, digits[0])) > MAX_DIGITS:
            continue
        prefix = "".join(before[part] or "" for part in ("outer", "letter", "inner"))
        suffix = f"{after['inner'] or ''}{after['outer'] or ''}{after['code'] or ''}".replace(" ", "")
        start, end = before.start(), after.end()
        if ("(" in prefix) != (")" in suffix):  # The bracket encloses more than the number, so it is no sign.
            start, end = start + text.startswith("(", start), end - text.endswith(")", 0, end)
            prefix, suffix = prefix.replace("(", ""), suffix.replace(")", "")
        form = f"{prefix}1{suffix} {after['mark'] or ''}".rstrip()
        taken = end
        yield Number(start, end, NO_CENTS.sub("00", digits[0]), form, after["symbol"] or before["symbol"] or "")


def _before(text: str, start: int, digits: re.Match[str]) -> re.Match[str] | None:
    """Return the signs before the digits. There is no match if the digits are the end of a word."""
    start = max(start, digits.start() - len("- XXX - "))
    while match := _BEFORE.search(text, start, digits.start()):
        stands_for_sign = match.start() == 0 and re.search(r"[.,]\d\d$", digits[0])
        if _is_symbol(match["symbol"]) and (stands_for_sign or not match["letter"]):
            return match
        start = match.start() + 1
    return None


def _after(text: str, digits: re.Match[str]) -> re.Match[str] | None:
    """Return the signs after the digits. There is no match if the digits are the start of a word."""
    match = _AFTER.match(text, digits.end())
    if match and not _is_symbol(match["symbol"]):
        cut = match.start("symbol") - 1
        return _AFTER.match(text, digits.end(), cut) if text[cut] == " " else None
    return match


def _is_symbol(text: str | None) -> bool:
    """Three capitals are a currency only if they are its code."""
    return not (text and len(text) == 3 and text.isalpha() and text.isupper()) or is_code(text)


def _dates(text: str, languages: tuple[str, ...] | None) -> Iterator[Date]:
    for pattern in map(_compiled, _DATES):
        start = 0
        while match := pattern.search(text, start):
            parts = match.groupdict()
            if "name" in parts and not _is_month(parts["name"], languages):
                start = match.start() + 1
                continue
            following = text[match.end() :].split()[:1]
            if "name" in parts and len(parts["year"] or "") == 2 and following and _is_month(following[0], languages):
                # In "15 Nov 16 Nov" the 16 is the next date's day.
                match = pattern.match(text, match.start(), match.start("year")) or match
            start = match.end()
            if formats := _formats(match):
                is_marked = text.startswith(tuple(FOOTNOTE_MARKS), match.end())
                yield Date(match.start(), match.end() + is_marked, formats)


def _is_month(word: str, languages: tuple[str, ...] | None) -> bool:
    return word.rstrip(".").isalpha() if languages is None else fold(word).rstrip(".") in month_names(languages)


def _formats(match: re.Match[str]) -> tuple[str, ...]:
    """Return a format for each order of the parts that gives a possible day and month."""
    parts = {name: text for name, text in match.groupdict().items() if text and name != "mark"}
    usual = _FORMAT_OF_PART | {"year": "Y" * len(parts.get("year", ""))}
    orders = [usual]
    if "first" in parts:
        orders = [usual | {"first": "D", "second": "M"}, usual | {"first": "M", "second": "D"}]
        if len(parts.get("year", "")) == len(parts["first"]) == 2:
            orders.append(usual | {"first": "YY", "second": "M", "year": "D"})
    formats = []
    for order in orders:
        if all(0 < int(text) <= _HIGHEST[order[name]] for name, text in parts.items() if order[name] in _HIGHEST):
            form, at = "", match.start()
            for name in sorted(parts, key=match.start):
                form, at = f"{form}{match.string[at : match.start(name)].lower()}{order[name]}", match.end(name)
            formats.append(form + match.string[at : match.end()])
    return tuple(formats)
