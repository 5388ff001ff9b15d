"""Check what a user has typed, and ask for what the documents leave open."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple, get_args

from ..document import Document
from ..errors import OpenQuestionError, ProofsumError
from ..judgement.pointing import pin_at
from ..judgement.questions import Answers, Hints, Question, Topic
from ..judgement.sheet import Sheet
from ..layout.lines import Match
from ..notation.currencies import is_code
from ..notation.lexer import Number, lex
from ..notation.locales import normal_locale
from ..templating.labels import ELLIPSIS, Label, squeeze
from ..templating.pins import Pin, PinRole

YEARS = range(1985, 2056)
WHICH_SUPPLIER = Question("supplier", "no name on the page is surely the supplier's.", {"NAME": ""}, is_open_ended=True)
WHICH_TYPE = Question(
    "type",
    "no title, number or tax shows what this document is.",
    {
        "invoice": "an invoice, whose total is owed",
        "credit_note": "a credit note, whose total is given back",
        "receipt": "a receipt for a purchase",
        "other": "no purchase, such as a quote or an order",
    },
)

Ask = Callable[[Question], str]


class TypedHints(NamedTuple):
    """These are the hints as the user typed them, in any notation."""

    opening: str | None = None
    closing: str | None = None
    total: str | None = None
    rows: Sequence[str] = ()
    money_out: Sequence[str] = ()
    no_rows: Sequence[str] = ()
    points: Sequence[str] = ()
    """Each is a role and a printed text, as in due_date=14/03/2025."""


def stop(question: Question) -> str:
    """Raise the question as an error, where there is nobody to ask."""
    more = (
        " These are the likeliest answers, and others are allowed."
        if question.is_open_ended and len(question.answers) > 1
        else ""
    )
    raise OpenQuestionError(question.doubt + more, question.topic, question.answers)


def with_answers(answers: Answers, said: Mapping[Topic, str | int | None]) -> Answers:
    """Return the answers with these further ones. Raises ProofsumError for a currency or a year that cannot be."""
    checks: dict[Topic, Callable[[str], object]] = {
        "currency": checked_currency,
        "year": checked_year,
        "supplier": str.strip,
    }
    checked = {topic: checks.get(topic, str)(str(value)) for topic, value in said.items() if value not in (None, "")}
    return replace(answers, **checked)  # type: ignore[arg-type]


def checked_currency(code: str) -> str:
    """Return the ISO 4217 code in capitals."""
    if not is_code(code.upper()):
        raise ProofsumError(f"{code!r} is no known currency. Use a code such as USD, EUR or CHF.")
    return code.upper()


def checked_year(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) in YEARS):
        raise ProofsumError(f"{text!r} is no year of a statement. Give all four digits, as in 2025.")
    return int(text)


def checked_locale(code: str | None) -> str | None:
    if code and not normal_locale(code):
        raise ProofsumError(f"{code!r} is no known locale. Use a code such as en_GB, de_CH or pt_BR.")
    return normal_locale(code) if code else None


def checked_hints(typed: TypedHints, sheet: Sheet, file_name: str) -> Hints:
    """Return the hints as figures. Raises ProofsumError if one is no number, or is not printed."""
    if typed.total and (typed.opening or typed.closing):
        raise ProofsumError("--total is for an invoice, and a balance is for a statement. Give only one kind.")
    printed = {figure.size for figure in sheet.figures}

    def size_of(option: str, text: str) -> Decimal:
        numbers = [token for token in lex(" ".join(text.split()), ()) if isinstance(token, Number)]
        if len(numbers) != 1:
            raise ProofsumError(f"{option} takes one amount, and {text!r} is none. Type it as printed, like 1,234.56.")
        sizes = (numbers[0].size(mark) for mark in (sheet.style.decimal_mark, ".", ","))
        if (size := next((each for each in sizes if each is not None and each in printed), None)) is None:
            raise ProofsumError(
                f"{option} is {text}, but {file_name} prints no such figure. Check it against the page."
            )
        return size

    for text in typed.no_rows:
        if not any(squeeze(text) in line.squeezed for line in sheet.lines):
            raise ProofsumError(
                f"--no-row is {text!r}, but no line of {file_name} has that. Check it against the page."
            )
    return Hints(
        size_of("--opening", typed.opening) if typed.opening else None,
        size_of("--closing", typed.closing) if typed.closing else None,
        size_of("--total", typed.total) if typed.total else None,
        frozenset(size_of("--row", text) for text in typed.rows),
        frozenset(size_of("--money-out", text) for text in typed.money_out),
        tuple(typed.no_rows),
    )


def checked_pins(points: Sequence[str], sheet: Sheet) -> tuple[Pin, ...]:
    """Return the pins for the first print of each text. Raises ProofsumError if one has no role, or is not printed."""
    pins = []
    for role, _, text in (map(str.strip, point.partition("=")) for point in points):
        known = next((each for each in get_args(PinRole) if each == role.replace("-", "_")), None)
        if not (known and text):
            raise ProofsumError(f"--point takes ROLE=TEXT, with one of these roles: {', '.join(get_args(PinRole))}.")
        matches = (match for line in sheet.lines for match in line.find(Label([text + ELLIPSIS])) if match.words)
        if (match := next(filter(_begins_a_value, matches), None)) is None:
            raise ProofsumError(f"--point names {text!r}, which is not printed. Type it as the page has it.")
        word = match.words[-1]
        pins.append(pin_at(sheet, known, match.line.page.number, word.x1 - 1, (word.top + word.bottom) / 2))
    return tuple(pins)


def _begins_a_value(match: Match) -> bool:
    """Return whether no digit runs into the text. So 139.04 is found in "$139.04", and not in "1,139.04"."""
    joined = (word.text for word in match.head if word.x1 >= match.words[0].x0)
    return not any(map(str.isdigit, "".join(joined)))


def fit_hints(documents: Sequence[Document], hints: Hints) -> bool:
    """Return whether each of the user's figures was read as what the user says that it is."""

    def sizes(*names: str) -> set[Decimal | None]:
        values = (each.fields.get(name) for each in documents for name in names)
        return {None, *(abs(value) for value in values if isinstance(value, Decimal))}

    amounts = [row.amount for each in documents for row in each.rows if row.amount is not None]
    return (
        hints.opening in sizes("opening_balance")
        and hints.closing in sizes("closing_balance")
        and hints.total in sizes("total", "amount_due")
        and hints.rows <= set(map(abs, amounts))
        and hints.money_out <= {-amount for amount in amounts}
    )
