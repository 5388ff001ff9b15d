"""The figures under an invoice's items: which is the net, the tax and the total."""

import re
from collections.abc import Iterator, Sequence

from ..template.build import Json
from .labels import Labelled, Wording, closed, distinct, quotable
from .privacy import Privacy
from .study import Study
from .tokens import SYMBOL

NEAR_TOTAL = 6
"""In lines."""
_PERCENT = re.compile(r"\d ?%")


def readings(study: Study, privacy: Privacy, amounts: Sequence[Labelled], last_row: int) -> Iterator[Json]:
    """Ways to fill `fields` and `taxes`, the likeliest first. The labels alone choose the net and the total."""
    named: dict[str, list[Labelled]] = {}
    for each in amounts:
        kind = _kind(each)
        if kind and (each.printed.at > last_row or kind in ("total", "gross", "due")) and privacy.allows(each.label):
            named.setdefault(kind, []).append(each)
    taxes = named.get("tax", [])
    plain = [each for each in named.get("total", []) if each.printed.at > last_row] or named.get("total", [])
    after_tax = [each for each in plain if not taxes or each.printed.at >= taxes[-1].printed.at]
    total = next(iter(named.get("gross", [])[-1:] or after_tax[-1:] or named.get("due", [])[-1:] or plain[-1:]), None)
    if total is None:
        return
    if total.direction == "right_of":  # Then what stands under headings is a table of tax rates.
        named = {
            kind: beside
            for kind, found in named.items()
            if (beside := [each for each in found if each.direction == "right_of"])
        }
        plain = [each for each in plain if each.direction == "right_of"]
    earlier = sorted(
        (
            each
            for each in (*plain, *named.get("subtotal", []))
            if each.printed.at < total.printed.at and each.label != total.label
        ),
        key=lambda each: each.printed.at,
    )
    changes = [
        each
        for kind in ("freight", "discount", "other")
        for each in named.get(kind, [])
        if each.printed.at <= total.printed.at
    ]
    nets = (
        named.get("net", [])[-1:]
        or [
            each
            for each in earlier
            if all(other.printed.at < each.printed.at or _kind(other) == "other" for other in changes)
        ][-1:]
    )
    subtotals = [
        each
        for each in earlier
        if each not in nets and (not nets or (each.printed.at <= nets[0].printed.at and each.label != nets[0].label))
    ][:1]
    fields = {
        name: _place(found[0], amounts)
        for name, found in (("subtotal", subtotals), ("net", nets), ("total", [total]))
        if found
    }
    fields |= _settlement(named, total, amounts)
    fields = _blanks(study, amounts, total, last_row, taxed=bool(taxes)) | fields
    if "right_of" in fields.get("tax", {}) and re.search(SYMBOL, total.value.text):
        # Where amounts carry their currency, a rate in the tax's place cannot be taken for one.
        yield {
            "fields": {name: place for name, place in fields.items() if name != "tax"},
            "taxes": {"at": fields["tax"]["right_of"], "values": ["rate", "amount"]},
        }
    for tax in _taxes(taxes, amounts):
        for adjusted in _changes(changes, amounts):
            chosen = fields | adjusted | tax.get("fields", {})
            yield tax | {"fields": chosen}
            if taxes:  # Where the rows include tax, what is printed as their sum is the total, and no net.
                gross = {name: place for name, place in chosen.items() if name != "net" or "net" in named}
                yield tax | {"fields": gross, "gross": True}


def _kind(each: Labelled) -> str | None:
    meaning = each.meaning
    summed = meaning.has("total", "subtotal", "amount", "invoice")
    if meaning.has("aside", "card", "carried", "price") or meaning.unknown > 2:
        return None
    if meaning.has("tax") and (_has_rate(each) or not (meaning.has("net") or (meaning.has("gross") and summed))):
        return "tax"
    for kind in ("paid", "freight", "discount", "rounding", "due", "net", "gross", "subtotal"):
        if meaning.has(kind) and (kind != "gross" or summed or meaning.exact):
            return kind
    return "due" if meaning.has("balance") else "total" if summed and meaning.unknown <= 1 else "other"


def _has_rate(each: Labelled) -> bool:
    return each.direction == "right_of" and bool(_PERCENT.search(each.printed.line.text))


def _place(each: Labelled, amounts: Sequence[Labelled]) -> Json:
    """A sum is the last figure beside or under its label, and the last of several with one label."""
    place = each.place
    if each.direction == "below" or (
        each.value is not each.printed.amounts[-1]
        and all(other.printed is not each.printed for other in amounts if other is not each)
    ):
        place["nth"] = -1
    if any(other.label == each.label and other.value.size != each.value.size for other in amounts):
        place["occurrence"] = -1
    return place


def _settlement(named: dict[str, list[Labelled]], total: Labelled, amounts: Sequence[Labelled]) -> Json:
    due = [each for each in named.get("due", []) if each.label != total.label][-1:]
    between = [
        each for each in named.get("other", []) if due and total.printed.at < each.printed.at < due[0].printed.at
    ]
    found = {"rounding": named.get("rounding", []), "paid": named.get("paid", between), "amount_due": due}
    return {name: _place(each[-1], amounts) | {"optional": True} for name, each in found.items() if each}


def _blanks(study: Study, amounts: Sequence[Labelled], total: Labelled, last_row: int, taxed: bool) -> Json:
    """Tax, freight or a discount whose label is printed without a figure. Another invoice may have one."""
    used, blanks = {closed(each.label) for each in amounts}, {}
    for printed in study.lines[max(last_row + 1, total.printed.at - NEAR_TOTAL) : total.printed.at]:
        for token in printed.texts if not printed.amounts else ():
            meaning, label = study.meaning(token.text), quotable(token.text)
            name = next((name for name in ("freight", "discount", "tax") if meaning.has(name)), None)
            if (
                name
                and label
                and label not in used
                and meaning.unknown < len(meaning.entries) + 2
                and len(label.split()) <= 3
                and not (name == "tax" and taxed)
            ):
                blanks[name] = (
                    {total.direction: label} | ({"nth": -1} if total.direction == "below" else {}) | {"optional": True}
                )
    return blanks


def _changes(changes: Sequence[Labelled], amounts: Sequence[Labelled]) -> Iterator[Json]:
    """Freight, discounts and other lines between the rows and the net. They may repeat what the rows hold."""
    last = {_kind(each): each for each in changes}
    fields = {
        ("adjustment" if kind == "other" else kind or ""): _place(each, amounts) | {"optional": True}
        for kind, each in last.items()
    }
    known = {name: place for name, place in fields.items() if name != "adjustment"}
    # A line for surcharges and discounts alike prints its own sign.
    signed = [{"adjustment": place} for place in known.values()]
    options = [known, fields, *signed, {}]
    yield from (option for at, option in enumerate(options) if option not in options[:at])


def _taxes(taxes: Sequence[Labelled], amounts: Sequence[Labelled]) -> Iterator[Json]:
    rated = [each for each in taxes if _has_rate(each)]
    summed = [each for each in taxes if each not in rated]
    total = {"tax": _place(summed[-1], amounts)} if summed else {}
    if rated:
        line = rated[0].printed
        rate = _PERCENT.search(line.line.text)
        before = sum(line.line.text.find(token.text) < rate.start() for token in line.amounts) if rate else 0
        values = ["base", "amount"][-len(line.amounts) :]
        values.insert(min(before, len(values)), "rate")
        labels: list[Wording] = [closed(each.label) for each in rated]
        if re.match(
            r"[\d.,]+ ?%", line.line.text
        ):  # The values are read after the label, so it must end before the rate.
            labels = [{"regex": rf"^(?=[\d.,]+ ?% {re.escape(closed(each.label).split()[0])})"} for each in rated]
        yield {
            "fields": total,
            "taxes": {"at": distinct(labels), "values": values},
        }
    if summed:
        yield {"fields": total}
    if taxes:
        beside = distinct([closed(each.label) for each in rated or summed if each.direction == "right_of"])
        if beside:
            yield {"fields": {"tax": {"right_of": beside, "nth": -1, "sum": True}}}
    if not any(each.value.size for each in taxes):
        yield {}
