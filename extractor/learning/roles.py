"""Name the columns of a statement's table, from their headings and from what stands under them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..drafting.questions import Question
from ..template.names import COLUMNS, RESERVED_COLUMNS
from ..validators.records import Kind
from ..vocabulary.meanings import Meaning, words_of
from .headers import Header
from .study import Study
from .tokens import Printed, Token

SAMPLE = 40
"""How many lines under each header are looked at."""
TABLE_GAP = 4.0
"""In text heights. A line further from the one before is not looked at."""
SIDES = ("debit", "credit")
MOVES = ("amount", *SIDES)
DATES = ("date", "value_date", "other_date")


@dataclass
class Content:
    """What stands in a column."""

    dates: int = 0
    amounts: set[int] = field(default_factory=set)
    """The lines that have one."""
    signed: int = 0
    marked: int = 0
    """How many of the amounts have letters such as CR after them."""
    texts: Counter[str] = field(default_factory=Counter)

    @property
    def letters(self) -> int:
        return sum(len(text) * count for text, count in self.texts.items())


def contents(study: Study, headers: Sequence[tuple[Header, int]]) -> list[Content]:
    """Of the columns under headers that are alike. Each comes with the end of the lines that follow it."""
    found = [Content() for _ in headers[0][0].headings]
    for header, end in headers:
        for printed in _run(study, header.end, min(end, header.end + SAMPLE)):
            for token in (
                printed.tokens if printed.amounts or printed.tokens[0].kind == "date" or len(printed.tokens) > 2 else ()
            ):
                at = header.column(token)
                dated = at == 0 or study.meaning(header.headings[at].text).has("date", "booking")
                if token.kind == "date" or (dated and study.tokenizer.as_date(token)):
                    found[at].dates += 1
                elif token.kind == "money" and stands_in(header, printed, token):
                    found[at].amounts.add(printed.at)
                    found[at].signed += token.form != "1"
                    found[at].marked += token.part("mark").startswith(" ")
                elif len(printed.tokens) > 2 or printed.dates:
                    found[at].texts[token.text] += 1
    return found


def stands_in(header: Header, printed: Printed, amount: Token) -> bool:
    """Is the amount a cell, and not a figure within a description? A cell may touch the text beside it."""
    heading, at = header.headings[header.column(amount)], printed.tokens.index(amount)
    inside = 0 < at < len(printed.tokens) - 1 and printed.tokens[at - 1].kind == printed.tokens[at + 1].kind == "text"
    return amount.alone or (not inside and abs(amount.x1 - heading.x1) < heading.x1 - heading.x0)


def _run(study: Study, first: int, end: int) -> list[Printed]:
    lines = study.lines[first:end]
    gaps = (at for at, printed in enumerate(lines) if at and not study.neighbour(printed, -1, TABLE_GAP))
    return lines[: next(gaps, len(lines))]


def statement_roles(study: Study, texts: Sequence[str], held: Sequence[Content]) -> list[str]:
    meanings = [study.meaning(text) for text in texts]
    kinds = [_kind(study, meaning, content) for meaning, content in zip(meanings, held, strict=True)]
    for at in range(1, len(kinds)):
        # Marks that stand close to their amounts were taken for a part of them.
        if (
            held[at - 1].marked
            and not held[at].amounts
            and held[at].letters <= 2 * held[at].texts.total()
            and not meanings[at].has("balance")
        ):
            kinds[at] = "sign" if kinds[at] == "text" else kinds[at]
    if any(
        content.signed > content.marked
        for content, meaning in zip(held, meanings, strict=True)
        if meaning.has("amount")
    ):
        kinds = ["text" if kind == "sign" else kind for kind in kinds]  # The amounts have signs of their own.
    dates, money, words = ([at for at, kind in enumerate(kinds) if kind == each] for each in ("date", "money", "text"))
    roles = _money_roles(money, meanings, held)
    if "amount" in roles.values() and "sign" in kinds:
        roles[kinds.index("sign")] = "sign"
    if dates and set(roles.values()) & set(MOVES):
        roles |= _date_roles(
            study, dates, texts, ask=all(2 * held[at].dates > max(2, held[dates[0]].dates) for at in dates)
        )
    if words:
        named = [at for at in words if meanings[at].has("description")]
        plain = [at for at in words if not meanings[at].has("reference", "number")]
        if named or plain:
            roles[max(named or plain, key=lambda at: held[at].letters)] = "description"
    return with_other_names(roles, texts, "statement")


def with_other_names(roles: dict[int, str], texts: Sequence[str], kind: Kind) -> list[str]:
    """A column with no role is text, named after its heading."""
    names: list[str] = []
    for at, text in enumerate(texts):
        name = roles.get(at) or "_".join(words_of(text)[:3]) or "column"
        while at not in roles and name in (*names, *COLUMNS[kind], *DATES, *RESERVED_COLUMNS[kind]):
            name = f"printed_{name}"
        names.append(name)
    return names


def _kind(study: Study, meaning: Meaning, content: Content) -> str:
    texts, amounts = content.texts.total(), len(content.amounts)
    marks = study.vocabulary.marks("debit") | study.vocabulary.marks("credit") | {"+", "-"}
    signs = texts and all(text.upper() in marks or study.meaning(text).within("in", "out") for text in content.texts)
    if meaning.has("aside", "due", "card") or (meaning.has("description") and not meaning.has("date", "amount")):
        return "text"
    named = meaning.has("amount", "balance", "in", "out") and not meaning.has("date")
    if amounts > (0 if named else max(content.dates, texts / 2)) and not meaning.within("reference", "number"):
        return "money"
    if (content.dates > texts / 2 and not named) or (meaning.has("date") and content.dates >= texts):
        return "date"
    if (signs and set(content.texts) != {"-"} and not meaning.has("amount", "balance")) and (
        meaning.has("sign") or meaning.has("in") == meaning.has("out")
    ):
        return "sign"
    empty = not any(map(str.isalpha, "".join(content.texts)))
    if empty and meaning.has("amount", "balance", "in", "out", "payment") and not meaning.has("number", "reference"):
        return "money"
    return "date" if empty and not texts and meaning.within("value", "booking") else "text"


def _money_roles(columns: Sequence[int], meanings: Sequence[Meaning], held: Sequence[Content]) -> dict[int, str]:
    by_role: dict[str, int] = {}
    unknown = []
    for at in columns:
        meaning = meanings[at]
        if meaning.has("balance"):
            by_role["balance"] = at
        elif meaning.has("in") != meaning.has("out"):
            by_role.setdefault("credit" if meaning.has("in") else "debit", at)
        elif meaning.has("amount", "value", "deal", "in", "sign"):
            by_role["amount"] = at
        else:
            unknown.append(at)
    sides = [side for side in SIDES if side in by_role]
    if len(sides) == 1 and not unknown and held[by_role[sides[0]]].signed:
        by_role.setdefault("amount", by_role.pop(sides[0]))  # Alone and signed, it holds both sides.
    elif len(sides) == 1 and unknown:
        by_role[SIDES[sides[0] == "debit"]] = unknown.pop(0)
    elif not sides and "amount" not in by_role and unknown:
        # Of two sides, each row fills one. Which is which is left to arithmetic.
        apart = len(unknown) > 1 and not held[unknown[0]].amounts & held[unknown[1]].amounts
        by_role |= {role: unknown.pop(0) for role in (SIDES if apart else ("amount",))}
    if unknown and "balance" not in by_role and unknown[-1] > max(by_role.values()):
        by_role["balance"] = unknown.pop()
    if "amount" in by_role:
        for role in ["amount"] if set(SIDES) <= set(by_role) else SIDES:
            by_role.pop(role, None)
    return {at: role for role, at in by_role.items()}


def _date_roles(study: Study, columns: Sequence[int], texts: Sequence[str], ask: bool) -> dict[int, str]:
    """The booking date is the one headed so, or else the one that is not headed as another."""

    def rank(at: int) -> int:
        meaning = study.meaning(texts[at])
        return 3 if meaning.has("value") else 0 if meaning.has("booking") else 2 if meaning.has("deal") else 1

    booking, *others = sorted(columns, key=rank)
    if others and ((ask and rank(booking) == rank(others[0])) or "--booking-date" in study.answers.given):
        pair = sorted((booking, others[0]))
        answers = {
            place: f"the {place} ({texts[at] or 'no heading'})"
            for place, at in zip(("first", "second"), pair, strict=True)
        }
        doubt = "the table has two dates, and their headings do not say which is the booking date."
        booking = pair[study.answers.to(Question("--booking-date", doubt, answers)) == "second"]
    roles = {booking: "date"}
    for at in columns:
        role = "value_date" if rank(at) == 3 and "value_date" not in roles.values() else "other_date"
        if at != booking and role not in roles.values():
            roles[at] = role
    return roles
