"""The fixed words by which a series is known, and those that begin its pages' feet."""

import re
import statistics
from collections.abc import Iterator, Sequence

from ..layout.furniture import PAGE_NUMBER
from ..layout.lines import gap_between
from ..pipeline import IDENTIFYING_PAGES
from ..template.build import Json, label
from ..template.library import DocumentText
from .labels import closed, quotable
from .privacy import Privacy
from .study import Study
from .tokens import Printed, Token
from .trial import Trial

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


def publisher(study: Study, privacy: Privacy, prose: Sequence[Printed], is_bank: bool) -> str | None:
    """A name that is surely not the customer's: a bank's, one that both head and foot print, or a web address."""
    early = _around_rows(study, prose)
    heads = [token for printed in early if _place(printed) < HEAD for token in printed.texts]
    feet = [token for printed in early if _place(printed) > FOOT for token in printed.texts]
    foot_text = " ".join(token.text for token in feet).casefold()
    names = {token: name for token in (*heads, *feet) if (name := _name(study, token))}
    twice = [token for token in heads if token in names and names[token].casefold() in foot_text]
    free = [token for token in names if token not in privacy.addressed]
    banks = [token for token in names if is_bank and _is_bank(study, names[token])]
    ranked = [
        *(names[token] for token in twice if token in banks),
        *(names[token] for token in banks if token in free or names[token].casefold().endswith("bank")),
        *(names[token] for token in twice if token in free),
        *_web_addresses(early),
        *(names[token] for token in free if token in feet and _COMPANY.search(names[token])),
        *(names[token] for token in free if token in _letterhead(study, early)),
    ]
    return next(iter(ranked), None)


def _around_rows(study: Study, prose: Sequence[Printed]) -> list[Printed]:
    """The lines of the first two pages that stand above their page's rows, or well below them."""
    plain = {printed.at for printed in prose}
    early = [printed for printed in study.lines if printed.file == 0 and printed.line.page.number <= 2]
    rows = [printed for printed in early if printed.at not in plain]
    return [
        printed
        for printed in early
        if not any(token.alone for token in printed.amounts)
        and printed.at in plain
        and not (
            any(row.line.page is printed.line.page and row.at < printed.at for row in rows)
            and (
                _place(printed) < FOOT
                or (any(0 < printed.at - row.at <= 2 for row in rows) and study.neighbour(printed, -1, 1))
            )
        )
    ]


def _web_addresses(lines: Sequence[Printed]) -> Iterator[str]:
    for printed in lines:
        for match in (
            _DOMAIN.finditer(printed.line.text) if printed.line.page.number == 1 or _place(printed) > FOOT else ()
        ):
            if "www." in match[0] or len(match[1].rsplit(".", 1)[1]) > 2:
                yield match[1]


def _letterhead(study: Study, lines: Sequence[Printed]) -> list[Token]:
    """The top of the first page, where it is in large type, or says what the document or its issuer is."""
    usual = statistics.median(printed.line.height for printed in study.lines)
    top = [printed for printed in lines if printed.at < len(study.files[0][0]) and _place(printed) < HEAD / 2]
    large = [token for printed in top if printed.line.height > 1.3 * usual for token in printed.texts]
    first = [token for printed in top[:1] for token in printed.texts]
    return large + [
        token
        for token in first
        if _COMPANY.search(token.text) or study.meaning(token.text).has("statement", "account", "card")
    ]


def _name(study: Study, token: Token) -> str | None:
    """Capitalised words, one of them at least in no vocabulary."""
    name = closed(quotable(re.split(r" [-–·|•] |, |: ", token.text)[0]))
    words = name.split()
    proper = sum(word[0].isupper() for word in words) * 2 > len(words)
    own = any(not study.meaning(word).entries and len(word) > 2 for word in words)
    return name if proper and own and len(words) <= 5 and len(name) > 3 else None


def _is_bank(study: Study, name: str) -> bool:
    meaning = study.meaning(name)
    return (meaning.has("bank") or "bank" in name.casefold()) and not meaning.has("account", "statement", "description")


def _place(printed: Printed) -> float:
    return printed.line.top / printed.line.page.height


def identify(study: Study, name: str | None, trial: Trial) -> Json:
    """The publisher's name and some of the template's own labels, which tell its series apart.

    A label must be printed before the rows: what follows them may be many pages on in another month.
    """
    draft, fronts = trial.draft, [_front(study, file, trial) for file in range(len(study.files))]
    labels = [closed(each) for each in _labels(draft) if isinstance(each, str) and len(each) > 3]
    labels = [each for each in dict.fromkeys(labels) if all(DocumentText(front).has(label(each)) for front in fronts)]
    # Without a name, any bank may print a few of these labels, and its signs may go the other way.
    return {"all": [name, *labels[:2]] if name else labels}


def _front(study: Study, file: int, trial: Trial) -> str:
    """The text of a file's first pages. That of the first file stops at a statement's first row."""
    lines = [
        printed.line for printed in study.lines if printed.file == file and printed.line.page.number < IDENTIFYING_PAGES
    ]
    rows = trial.records[0].rows if file == 0 and trial.draft["kind"] == "statement" else ()
    if rows:
        lines = [line for line in lines if (line.page.number, line.bottom) <= (rows[0].page, rows[0].box[1])]
    return "\n".join(line.text for line in lines if rows or line.page.number == 1 or trial.draft["kind"] == "statement")


def _labels(draft: Json) -> Iterator[str]:
    for name in ("opening_balance", "closing_balance", "number", "date", "total", *draft["fields"]):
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
