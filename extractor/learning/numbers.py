"""How the documents write amounts, and in which currency."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ..template.build import Json
from ..vocabulary.meanings import CURRENCY_CODES
from .study import Study
from .tokens import SYMBOL, Token

MINUS_FORMS = ("-1", "1-", "(1)")
_CURRENCIES = {
    "€": "EUR", "£": "GBP", "₹": "INR", "₦": "NGN", "₱": "PHP", "₩": "KRW", "₪": "ILS", "₺": "TRY", "zł": "PLN",
    "R$": "BRL", "S$": "SGD", "HK$": "HKD", "US$": "USD", "NZ$": "NZD", "A$": "AUD", "C$": "CAD", "RM": "MYR",
}  # fmt: skip


def side_of(study: Study, mark: str) -> int:
    """1 for a credit's mark, -1 for a debit's, and 0 for anything else."""
    mark, meaning = mark.strip(" .").upper(), study.meaning(mark)
    if mark in study.vocabulary.marks("credit") or mark == "+" or meaning.within("in"):
        return 1
    return -(mark in study.vocabulary.marks("debit") or mark == "-" or meaning.within("out"))


def has_minus(token: Token) -> bool:
    return "-" in token.form or "(" in token.form


def number_format(
    study: Study,
    amounts: Sequence[Token],
    marks: Iterable[str] = (),
    credits_negative: bool = False,
    whole_numbers: bool = False,
) -> Json:
    """`marks` are those of a sign column. Forms that the documents lack are added, for the month with an overdraft."""
    forms = list(dict.fromkeys(token.form for token in amounts if token.form.count("(") == token.form.count(")")))
    minus = [form for form in forms if "-" in form or "(" in form]
    seen = [*(token.part("mark").strip() for token in amounts), *marks]
    sides = {
        side: [f"1 {mark}" for mark in {mark.upper(): mark for mark in seen if side_of(study, mark) == side}.values()]
        for side in (1, -1)
    }
    if not minus and not sides[-1]:
        minus = list(MINUS_FORMS)
    for side, key in ((1, "credit_marks"), (-1, "debit_marks")):
        wanted = credits_negative if side > 0 else minus == list(MINUS_FORMS)
        if not sides[side] and (wanted or sides[-side]):
            sides[side] = [f"1 {mark}" for mark in study.vocabulary.expected(key)]
    plus = ["1", *(form for form in ("+1", "1+") if form in forms)]
    positive, negative = (sides[-1], sides[1]) if credits_negative else (sides[1], sides[-1])
    numbers: Json = {"like": _examples(study, amounts, whole_numbers), "negative": _distinct([*minus, *negative, "-1"])}
    numbers["positive"] = _distinct([*plus, *positive]) if positive or "1+" in plus else None
    numbers["symbols"] = sorted({symbol for token in amounts for symbol in re.findall(SYMBOL, token.text)})
    defaults: Json = {"like": ["1,234.56"], "negative": ["-1"]}
    return {key: value for key, value in numbers.items() if value and value != defaults.get(key)}


def _distinct(forms: Sequence[str]) -> list[str]:
    return list({form.replace(" ", "").casefold(): form for form in forms}.values())


def _examples(study: Study, amounts: Sequence[Token], whole_numbers: bool) -> list[str]:
    mark = study.tokenizer.decimal_mark
    wholes = [token.part("whole") for token in amounts]
    groups = Counter(char for whole in wholes for char in set(whole) if not char.isdigit())
    if not groups:
        groups = Counter(_local_group(study, mark))
    styles = [f"1{group}234" for group, _ in groups.most_common()]
    if any(re.search(r",\d\d,", whole) for whole in wholes) or (study.answers.locale or "").endswith("_IN"):
        styles = ["1,23,456", *(["1,234"] if not any(re.search(r",\d\d,", whole) for whole in wholes) else [])]
    places = sorted({len(token.part("cents")) for token in amounts if token.alone} or {2}, reverse=True)
    if whole_numbers and (
        study.tokenizer.has_cents
        or any("$" in token.text or "€" in token.text or "£" in token.text for token in amounts)
    ):
        places = [2, 1, 0]  # Whoever drops the zeros of 12.00 drops that of 12.50.
    return [
        style + (mark + ("78" if "456" in style else "56")[:count] if count else "")
        for count in places
        for style in styles
    ]


def _local_group(study: Study, mark: str) -> str:
    """Where no amount reaches a thousand."""
    if mark == ",":
        return ". " if study.language in ("fr", "pt") else "."
    return ",'" if (study.answers.locale or "").endswith("_CH") else ","


def currency_of(study: Study, amounts: Sequence[Token], outside_rows: Iterable[str]) -> str | None:
    """From the amounts' own signs, or a code that is printed outside the rows, or the user's locale."""
    symbols = Counter(symbol for token in amounts for symbol in re.findall(SYMBOL, token.text))
    named = Counter(
        symbol for text in outside_rows if len(text) < 60 for symbol in re.findall(rf"(?<!\w){SYMBOL}(?![^\W\d])", text)
    )
    for symbol, _ in symbols.most_common() + named.most_common():
        if symbol in CURRENCY_CODES or symbol in _CURRENCIES:
            return _CURRENCIES.get(symbol, symbol)
    if study.answers.locale and "_" in study.answers.locale:
        from babel.numbers import get_currency_symbol, get_territory_currencies

        for code in get_territory_currencies(study.answers.locale.rsplit("_", 1)[1]):
            if not symbols or any(symbol in get_currency_symbol(code, study.answers.locale) for symbol in symbols):
                return code
    return None
