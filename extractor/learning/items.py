"""An invoice's table of items: its columns, its rows, and the line that ends it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..vocabulary.meanings import Meaning
from .headers import Header, find_headers
from .labels import Labelled, label_of
from .roles import Content, contents, with_other_names
from .study import Study
from .tokens import Printed, Token


@dataclass
class Items:
    headers: list[tuple[Header, Sequence[str]]] = field(default_factory=list)
    rows: list[Printed] = field(default_factory=list)
    amounts: list[Token] = field(default_factory=list)
    """All the rows' amounts of money."""
    whole_numbers: bool = False
    """Some row's amount has no decimals."""
    sums: list[Labelled] = field(default_factory=list)
    """The labelled sums under the first header, up to the first that no row follows."""


def find_items(study: Study) -> Items | None:
    headers, items = find_headers(study), Items()
    for header, end in zip(headers, [*(each.first for each in headers[1:]), len(study.lines)], strict=False):
        texts = [heading.text for heading in header.headings]
        roles = _roles(study, texts, contents(study, [(header, end)]))
        is_ledger = any(meaning.has("balance") or meaning.within("in", "out") for meaning in map(study.meaning, texts))
        has_items = (
            "amount" in roles
            and any(study.meaning(text).has("description", "quantity", "price") for text in texts)
            and not is_ledger
        )
        if has_items and (not items.rows or len(set(roles) & set(items.headers[0][1])) >= len(roles) - 1):
            before = len(items.rows)
            _read(study, header, roles, study.lines[header.end : end], items)
            items.headers += [(header, roles)] * (len(items.rows) > before)
    return items if items.rows else None


def is_sum(meaning: Meaning) -> bool:
    """Does the label belong to the figures under the items?"""
    named = meaning.has("total", "subtotal", "net", "gross", "due", "carried", "tax") or meaning.within(
        "amount", "invoice"
    )
    return named and meaning.unknown <= 1


def _read(study: Study, header: Header, roles: Sequence[str], lines: Sequence[Printed], items: Items) -> None:
    ended = False
    for printed in lines:
        cells = {roles[header.column(token)]: token for token in printed.tokens}
        amount = cells.get("amount")
        label = label_of(study, printed, printed.amounts[0]) if printed.amounts else None
        full = {"quantity", "unit_price"} & set(roles) and all(
            role in cells for role in roles if role in ("quantity", "unit_price")
        )
        if label and is_sum(label.meaning) and not (full and label.meaning.unknown):
            items.sums.append(label)
            ended = not label.meaning.has("carried")
        elif (
            amount
            and (amount.kind == "money" or (full and amount.text.isdigit()))
            and (not ended or (full and len(cells) > 3))
        ):
            items.rows.append(printed)
            items.amounts += [token for token in printed.amounts if token.alone]
            items.whole_numbers |= not amount.part("cents")
            ended = False


def _roles(study: Study, texts: Sequence[str], held: Sequence[Content]) -> list[str]:
    meanings = [study.meaning(text) for text in texts]
    roles: dict[int, str] = {}

    def give(role: str, columns: Sequence[int]) -> None:
        if free := [at for at in columns if at not in roles]:
            roles[free[0]] = role

    def having(*concepts: str) -> list[int]:
        return [at for at, meaning in enumerate(meanings) if meaning.has(*concepts)]

    money = [at for at in reversed(range(len(texts))) if held[at].amounts and "%" not in texts[at]]
    taxes = [at for at in having("tax") if not meanings[at].has("net", "gross")]
    sums = [
        at for at in money if at in having("amount", "total", "subtotal", "net", "gross", "value") and at not in taxes
    ]
    sums.sort(key=lambda at: meanings[at].has("price") and not meanings[at].has("total"))
    give("amount", sums or [at for at in money if at not in (*taxes, *having("discount", "quantity"))])
    give("quantity", having("quantity"))
    give("tax_rate", [at for at in taxes if "%" in texts[at] + "".join(held[at].texts) or not held[at].amounts])
    give("discount", [at for at in having("discount") if "%" in texts[at] + "".join(held[at].texts)])
    give("unit_price", [at for at in having("price") if at not in taxes])
    give("unit", having("unit"))
    words = sorted((at for at in range(len(texts)) if at not in money), key=lambda at: -held[at].letters)
    give("description", [at for at in words if at in having("description")] or [at for at in words if held[at].letters])
    return with_other_names(roles, texts, "invoice")
