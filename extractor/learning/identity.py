"""The fixed words by which a series is known, and those that begin its pages' feet."""

import re
import statistics
from collections.abc import Iterator, Sequence

from ..layout.furniture import PAGE_NUMBER
from ..layout.lines import gap_between
from ..pipeline import IDENTIFYING_PAGES
from ..template.build import Json, label
from ..template.library import Text
from .labels import closed, quotable
from .privacy import Privacy
from .study import Study
from .tokens import Printed, Token

FOOT = 0.88
"""The foot of a page begins below this share of its height."""
HEAD = 0.25
_DOMAIN = re.compile(
    r"(?<![\w@.-])(?:www\.)?([a-z][\w-]{2,}\.(?:co\.|com\.)?(?:com|org|net|example|bank|[a-z]{2}))(?![\w@]|\.\w)",
    re.IGNORECASE,
)
_COMPANY = re.compile(
    r"\b(?:GmbH|AG|Ltd|Limited|Inc|LLC|plc|B\.?V\.?|N\.?V\.?|S\.?A\.?S?|SARL|S\.?r\.?l\.?|S\.?p\.?A\.?)(?!\w)"
)


def publisher(study: Study, privacy: Privacy, prose: Sequence[Printed]) -> str | None:
    """A name that is surely not the customer's: a bank's, one that both head and foot print, or a web address."""
    early = [
        printed for printed in prose if printed.file == 0 and printed.line.page.number <= 2 and not printed.amounts
    ]
    heads = [token for printed in early if _place(printed) < HEAD for token in printed.texts]
    feet = [printed for printed in early if _place(printed) > FOOT]
    foot_text = " ".join(printed.line.text for printed in feet).casefold()
    names = [
        (token, name)
        for token in (*heads, *(token for printed in feet for token in printed.texts))
        if (name := _name(study, token))
    ]
    usual = statistics.median(printed.line.height for printed in study.lines)
    tallest = max(
        (
            printed
            for printed in early
            if printed.line.height > 1.3 * usual and printed.at < len(study.files[0][0]) and _place(printed) < HEAD / 2
        ),
        key=lambda printed: printed.line.height,
        default=None,
    )
    ranked = [
        *(name for token, name in names if _is_bank(study, name) and token in heads and name.casefold() in foot_text),
        *(
            name
            for token, name in names
            if _is_bank(study, name)
            and (token not in privacy.addressed or study.meaning(name).entries[-1:] == ("bank",))
        ),
        *(
            name
            for token, name in names
            if token in heads and token not in privacy.addressed and name.casefold() in foot_text
        ),
        *(
            match[1]
            for printed in early
            if printed.line.page.number == 1 or _place(printed) > FOOT
            for match in _DOMAIN.finditer(printed.line.text)
            if "." in match[1] and ("www." in match[0] or len(match[1].rsplit(".", 1)[1]) > 2)
        ),
        *(
            name
            for token, name in names
            if token not in privacy.addressed
            and ((tallest and token in tallest.tokens) or (token not in heads and _COMPANY.search(name)))
        ),
    ]
    return next(iter(ranked), None)


def _name(study: Study, token: Token) -> str | None:
    name = closed(quotable(re.split(r" [-–·|•] |, |: ", token.text)[0]))
    words = name.split()
    proper = words and sum(word[0].isupper() for word in words) * 2 > len(words)
    return (
        name
        if proper
        and len(words) <= 5
        and study.meaning(name).unknown
        and not study.meaning(name).has("invoice", "statement")
        and len(name) > 3
        else None
    )


def _is_bank(study: Study, name: str) -> bool:
    meaning = study.meaning(name)
    return (meaning.has("bank") or "bank" in name.casefold()) and not meaning.has("account", "statement", "description")


def _place(printed: Printed) -> float:
    return printed.line.top / printed.line.page.height


def identify(study: Study, name: str | None, draft: Json) -> Json:
    """The publisher's name and some of the template's own labels, which tell its series apart.

    A label must be printed before the rows: what follows them may be many pages on in another month.
    """
    fronts = [_front(study, file) for file in range(len(study.files))]
    labels = [closed(each) for each in _labels(draft) if isinstance(each, str) and len(each) > 3]
    labels = [each for each in dict.fromkeys(labels) if all(Text(front).has(label(each)) for front in fronts)]
    return {"all": [name, *labels[:2]] if name else labels[:5]}


def _front(study: Study, file: int) -> str:
    """The first page's text down to the first dated row, and the pages before it if that row comes later."""
    lines = [printed for printed in study.lines if printed.file == file]
    rows = (at for at, printed in enumerate(lines) if printed.amounts and printed.tokens[0].kind == "date")
    front = lines[: next(rows, len(lines))]
    return "\n".join(printed.line.text for printed in front if printed.line.page.number < IDENTIFYING_PAGES).casefold()


def _labels(draft: Json) -> Iterator[str]:
    for name in ("opening_balance", "closing_balance", "money_in", "money_out", "number", "date", "total"):
        places = draft["fields"].get(name, {})
        place = places[0] if isinstance(places, list) else places
        if not place.get("optional"):
            yield place.get("right_of") or place.get("below") or ""
    for column in draft["columns"].values():
        yield from column.get("heading", ())[:1] if not column.get("optional") else ()


def footer(study: Study, privacy: Privacy, name: str | None, in_table: set[int]) -> str | Json | None:
    """A label for the first line of the foot, if it is found nowhere higher on any page."""
    last = max(in_table, default=0)
    page = [printed for printed in study.lines if printed.line.page is study.lines[min(in_table, default=0)].line.page]
    floor = max(printed.at for printed in page if printed.at in in_table) if last else 0
    for printed in page:
        upper = study.lines[printed.at - 1]
        if (
            printed.at > floor
            and _place(printed) > FOOT
            and not any(token.alone for token in printed.amounts)
            and gap_between(upper.line, printed.line) > -0.5
        ):
            for spec in _foot_labels(printed, privacy, name):
                found = [other for other in study.lines if any(other.line.find(label(spec)))]
                pages = {id(study.lines[at].line.page) for at in in_table}
                if (
                    all(_place(other) > FOOT for other in found)
                    and pages <= {id(other.line.page) for other in found}
                    and not any(
                        other.line.page is study.lines[at].line.page and at > other.at
                        for other in found
                        for at in in_table
                    )
                ):
                    return spec
    return None


def _foot_labels(printed: Printed, privacy: Privacy, name: str | None) -> Iterator[str | Json]:
    if number := PAGE_NUMBER.search(printed.line.text):
        yield {"regex": re.sub(r"\d+", r"\\d+", number[0].replace(".", r"\."))}
    yield from (match[1] for match in _DOMAIN.finditer(printed.line.text))
    for token in printed.texts:
        if (quote := privacy.quote(token.text, fixed=bool(name and token.text.startswith(name)))) and " " in quote:
            yield closed(quote)
