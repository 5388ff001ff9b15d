"""What arithmetic cannot settle, and how the user settles it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ..errors import OpenQuestionError, ProofsumError
from ..notation.currencies import is_code


class Question(NamedTuple):
    option: str
    doubt: str
    answers: Mapping[str, str]
    """The option's values, and what each one says."""
    check_other: Callable[[str], str] | None = None
    """If other values may be given too, this returns one in its proper form, or raises ProofsumError."""


def stop(question: Question) -> str:
    doubt = question.doubt + " These are the likeliest answers, and others are allowed." * bool(question.check_other)
    raise OpenQuestionError(doubt, question.option.removeprefix("--").replace("-", "_"), question.answers)


def checked_currency(code: str) -> str:
    """Return the ISO 4217 code in capitals."""
    if not is_code(code.upper()):
        raise ProofsumError(f"{code!r} is no known currency. Use a code such as USD, EUR or CHF.")
    return code.upper()


def checked_locale(code: str) -> str:
    """As language_TERRITORY, from any of en_GB, en-gb and en_GB.UTF-8."""
    from babel import Locale, UnknownLocaleError

    try:
        return str(Locale.parse(code.replace("-", "_")))
    except (UnknownLocaleError, ValueError) as error:
        raise ProofsumError(f"{code!r} is no known locale. Use a code such as en_GB, de_CH or pt_BR.") from error


@dataclass
class Answers:
    """What the user has said, by option. `ask` is called for the rest."""

    given: dict[str, str] = field(default_factory=dict)
    locale: str | None = None
    ask: Callable[[Question], str] = stop

    @property
    def language(self) -> str | None:
        return self.locale and self.locale.split("_")[0]

    def figures(self, option: str) -> list[Decimal]:
        """Return the figures of a hint that may be given several times, once they have been checked."""
        return [Decimal(text) for text in self.given.get(option, "").split()]

    def to(self, question: Question) -> str:
        if question.option not in self.given:
            self.given[question.option] = self.ask(question)
        return self.given[question.option]
