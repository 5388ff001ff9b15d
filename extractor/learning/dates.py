"""How the documents write dates, and whether the day or the month comes first."""

import re
from collections.abc import Sequence

from ..drafting.questions import Question
from ..notation.dates import DateFormat, PrintedDate
from ..template.build import Json
from .study import Study
from .tokens import Token

_ORDERS = {"day-first": "the day comes first", "month-first": "the month comes first"}


class Calendar:
    """`evidence` holds the dates of the rows and of labelled fields. Those within descriptions prove nothing."""

    def __init__(self, study: Study, evidence: Sequence[Token]) -> None:
        self._study, self._evidence = study, evidence
        self._numeric = [token for token in evidence if token.part("first")]
        self._day_first: bool | None = None

    def read(self, token: Token) -> PrintedDate | None:
        readings = DateFormat([self.format(token)], self._study.month_languages).readings(token.text)
        return readings[0] if readings else None

    def keys(self, tokens: Sequence[Token]) -> Json:
        """The template's `dates` and `language`."""
        formats = list(dict.fromkeys(map(self.format, tokens)))
        names = {token.part("name") for token in tokens} - {""}
        languages = [self._study.language]
        for language in self._study.month_languages:
            if not all(DateFormat(["D MMM"], languages).is_month(name) for name in names):
                languages.append(language)
        languages = list(dict.fromkeys(languages))
        return {"language": None if languages == ["en"] else languages, "dates": formats}

    def siblings(self, period: Sequence[Token], known: Sequence[str]) -> list[str]:
        """A period that spans a year's end may print the first date's year, and one within a year may not."""
        if len(period) != 2 or not period[0].part("name") or period[0].part("year") == period[1].part("year") != "":
            return []
        forms = (self.format(period[1]), re.sub(r",? ?(de )?Y+$", "", self.format(period[1])).strip())
        return [form for form in forms if form not in known]

    def format(self, token: Token) -> str:
        assert token.parts
        symbols = {"day": "D", "ordinal": "o", "month": "M", "name": "MMM", "weekday": "WEEKDAY ", "time": " TIME"}
        symbols["year"] = "Y" * len(token.part("year"))
        if token.part("first") and len(token.part("year")) == 2 and self._is_year_first():
            symbols |= {"first": "YY", "second": "M", "year": "D"}
        elif token.part("first"):
            symbols |= dict(zip(("first", "second"), "DM" if self._is_day_first(token) else "MD", strict=True))
        if "," in token.part("weekday") + token.part("time"):
            symbols |= {
                "weekday": "WEEKDAY, " if "," in token.part("weekday") else "WEEKDAY ",
                "time": ", TIME" if "," in token.part("time") else " TIME",
            }
        form, start = "", token.parts.start()
        for span, symbol in sorted(
            (token.parts.span(name), symbol) for name, symbol in symbols.items() if token.part(name)
        ):
            form, start = form + token.parts.string[start : span[0]] + symbol, span[1]
        return (form + token.parts.string[start : token.parts.end()]).replace("MMM.", "MMM").replace(" ,", ",")

    def _is_year_first(self) -> bool:
        """In 25/03/02 and 25/03/14 it is the last part that moves. No statement spans years so."""
        short = [token for token in self._numeric if len(token.part("year")) == 2]
        firsts, lasts = ([int(token.part(part)) for token in short] for part in ("first", "year"))
        year_first = bool(short) and max(firsts) - min(firsts) <= 1 < max(lasts) - min(lasts)
        if year_first:
            self._study.conclusions["Order of dates"] = (
                "the year comes first, since the last part changes from row to row"
            )
        return year_first

    def _is_day_first(self, token: Token) -> bool:
        if own := _proves(token):
            order = "day-first" if own > 0 else "month-first"
            self._study.conclusions.setdefault("Order of dates", f"{_ORDERS[order]}, as {token.text} shows")
            return own > 0
        alike = {_proves(other) for other in self._numeric if other.part("mark") == token.part("mark")} - {0}
        if len(alike) == 1 and "--dates" not in self._study.answers.given:
            return self._is_day_first(next(other for other in self._numeric if _proves(other) in alike))
        if self._day_first is None:
            order, why = self._settle(token)
            self._day_first = order == "day-first"
            self._study.conclusions["Order of dates"] = f"{_ORDERS[order]}, {why}"
        return self._day_first

    def _settle(self, token: Token) -> tuple[str, str]:
        answers = self._study.answers
        if "--dates" in answers.given:
            return answers.given["--dates"], "as you said"
        if len(proofs := {_proves(other) for other in self._numeric} - {0}) == 1:
            return "day-first" if proofs == {1} else "month-first", "as a day above 12 shows"
        # The months that are spelled out, as in the period, must be those of the rows.
        spelled = {self._study.tokenizer.month(other.part("name")) for other in self._evidence if other.part("name")}
        fitting = [
            order
            for order, part in (("day-first", "second"), ("month-first", "first"))
            if {int(other.part(part)) for other in self._numeric} <= spelled
        ]
        if len(fitting) == 1:
            return fitting[0], "as the months that are spelled out show"
        if answers.locale:
            from babel.dates import get_date_format

            pattern = get_date_format("short", answers.locale).pattern
            if not pattern.startswith("y"):
                return "day-first" if pattern.index("d") < pattern.index(
                    "M"
                ) else "month-first", f"as in {answers.locale}"
        doubt = f"no printed date shows whether {token.text} has the day or the month first."
        return answers.to(Question("--dates", doubt, _ORDERS)), "as you said"


def _proves(token: Token) -> int:
    """1 if the day must come first, -1 if the month must, and 0 if either may."""
    return (int(token.part("first")) > 12) - (int(token.part("second")) > 12)


def shape(token: Token, year_optional: bool = False) -> str:
    """A regular expression for dates that are written like this one."""
    assert token.parts
    text, year = token.text, token.part("year")
    dated = year_optional and year and text.endswith(year) and token.part("name")
    stem = text.removesuffix(year).rstrip(" ,") if dated or (year_optional and not year) else text
    pieces = re.findall(r"\d+(?:st|nd|rd|th|er)?|[^\W\d_]{3,}\.?|.", stem)
    pattern = "".join(
        (r"\d+" if piece.isdigit() else r"\d\w+")
        if piece[0].isdigit()
        else r"\w+\.?"
        if len(piece) > 2
        else r"\."
        if piece == "."
        else piece
        for piece in pieces
    )
    return pattern + (r"(,? \d{4})?" if year_optional and token.part("name") and (dated or not year) else "")
