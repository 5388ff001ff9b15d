"""How a bank writes money and dates."""

from dataclasses import dataclass

from babel.dates import format_date

from samples.drawing.figures import english, indian


@dataclass(frozen=True)
class Country:
    weight: int
    currency: str
    symbol: str  # with {} for the number
    numbers: tuple[str, ...]
    dates: tuple[str, ...]  # "with the year~without it"
    long_date: str


POINT, COMMA, SPACE = ("1,234.56",) * 5 + ("1234.56",), ("1.234,56",) * 5 + ("1234,56",), ("1 234,56",) * 3
SLASHED = ("dd/MM/yyyy~dd/MM", "dd/MM/yyyy~dd/MM", "dd/MM/yy~dd/MM")
DOTTED = ("dd.MM.yyyy~dd.MM.", "dd.MM.yyyy~dd.MM.", "dd.MM.yy~dd.MM")
DASHED = ("dd-MM-yyyy~dd-MM",)
NAMED = ("dd MMM yyyy~dd MMM", "d MMM yy~d MMM")
AMERICAN = ("MM/dd/yyyy~MM/dd", "MM/dd/yy~MM/dd", "M/d/yyyy~M/d", "MMM d, yyyy~MMM d", "MM-dd-yyyy~MM-dd")
ISO = ("yyyy-MM-dd~dd MMM",)
OF = "d 'de' MMMM 'de' yyyy"
COUNTRIES = {
    "en_US": Country(12, "USD", "${}", POINT, AMERICAN, "MMMM d, yyyy"),
    "en_GB": Country(10, "GBP", "£{}", POINT, SLASHED + NAMED * 2, "d MMMM yyyy"),
    "en_AU": Country(3, "AUD", "${}", POINT, SLASHED + NAMED, "d MMMM yyyy"),
    "en_CA": Country(2, "CAD", "${}", POINT, ("MMM dd, yyyy~MMM dd", *ISO, *NAMED), "MMMM d, yyyy"),
    "en_IN": Country(3, "INR", "INR {}", ("1,23,456.78",), (*SLASHED, *DASHED, "dd-MMM-yyyy~dd-MMM"), "dd MMM yyyy"),
    "de_DE": Country(12, "EUR", "{} €", COMMA, DOTTED, "d. MMMM yyyy"),
    "de_CH": Country(3, "CHF", "CHF {}", ("1'234.56", "1’234.56", "1 234.56"), DOTTED, "d. MMMM yyyy"),
    "fr_FR": Country(10, "EUR", "{} €", SPACE * 3 + COMMA, SLASHED + DOTTED[2:], "d MMMM yyyy"),
    "fr_CA": Country(2, "CAD", "{} $", SPACE, ISO + NAMED, "d MMMM yyyy"),
    "es_ES": Country(7, "EUR", "{} €", COMMA, SLASHED + DASHED, OF),
    "es_MX": Country(4, "MXN", "${}", POINT, (*SLASHED, "dd/MMM/yyyy~dd/MMM", *NAMED), OF),
    "nl_NL": Country(10, "EUR", "€ {}", COMMA, DASHED * 3 + NAMED, "d MMMM yyyy"),
    "it_IT": Country(10, "EUR", "€ {}", COMMA, SLASHED + DOTTED[2:], "d MMMM yyyy"),
    "pt_PT": Country(5, "EUR", "{} EUR", COMMA + SPACE, (*SLASHED, *DASHED, "yyyy-MM-dd~dd/MM"), OF),
    "pt_BR": Country(5, "BRL", "R$ {}", COMMA, SLASHED + NAMED[:1], OF),
}


@dataclass(frozen=True)
class Notation:
    locale: str
    like: str
    symbol: str
    capital_months: bool

    def money(self, value, signs=("{}", "{}"), symbol=False):
        """`signs` are the forms of a negative number and of any other."""
        if self.like == "1,23,456.78":
            number = indian(abs(value))
        else:
            group = "" if self.like[1].isdigit() else self.like[1]
            number = english(abs(value)).translate({ord(","): group, ord("."): self.like[-3]})
        form = signs[value >= 0]
        if not symbol:
            return form.format(number)
        if self.symbol.startswith("{}") and form.endswith(("-", "+")):
            return self.symbol.format(form.format(number))
        return form.format(self.symbol.format(number))

    def date(self, day, pattern):
        language = self.locale[:2]
        text = format_date(day, pattern, locale=language)
        if self.capital_months and "MMM" in pattern and "MMMM" not in pattern:
            return text.upper().replace(".", "")
        return text
