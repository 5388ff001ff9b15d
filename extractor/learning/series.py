"""Tell which saved template is for the same series as a file, and name the template of a new series."""

import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count

from ..document import Document
from ..drafting.example import File
from ..drafting.privacy import closed
from ..errors import TemplateError
from ..pipeline import identifying_text
from ..template.build import Json, as_list, label
from ..template.labels import Label, squeeze
from ..template.library import DocumentText, Library, TemplateFile
from ..vocabulary.meanings import words_of
from .identity import find_publisher, labels_by_role

SHARE_WITH_NAME = 1 / 2
"""A file is of a template's series if it prints the publisher's name and this share of the template's labels."""
SHARE_WITHOUT_NAME = 2 / 3
"""It must print this share where neither the template nor the file names a publisher."""
NAME_WORDS = 4
"""A template's name has at most this many words of its publisher's."""
_NOT_IN_NAMES = re.compile(r"\.(?:co\.|com\.)?[a-z]{2,7}$|\b(?:GmbH|AG|eG|Ltd|Limited|Inc|LLC|plc)\b", re.IGNORECASE)
_NUMERIC_DATE = re.compile(r"(?:(D)D?\W*MM?|MM?\W*DD?)(?![Mo])")


def find_relatives(library: Library, pages: File) -> list[TemplateFile]:
    """Return the templates that the file fits, or would fit but for some changed words. The closest comes first."""
    text, shares = identifying_text(pages), {}
    for file in library.files.values():
        with suppress(TemplateError):  # A broken template stops only the files that it is for.
            if share := _likeness(file, text, pages):
                shares[file] = share
    return sorted(shares, key=lambda file: -shares[file])


def _likeness(file: TemplateFile, text: DocumentText, pages: File) -> float:
    """Return the share of the template's labels that the text has, or 0 if it is for another series."""
    if file.is_draft or not any(map(text.may_have, file.identifying_labels)):
        return 0
    template, identify = file.template, file.data["identify"]
    required = [Label([each for one in field.locators for each in one.label.wordings]) for field in template.fields]
    required = [each for each, field in zip(required, template.fields, strict=True) if not field.optional]
    required += [Label(column.headings) for table in template.tables for column in table.columns if not column.optional]
    labels = list({each.wordings: each for each in required if each}.values())
    own = {squeeze(closed(wording)) for each in labels for wording in each.wordings if isinstance(wording, str)}
    # An identifying label that reads nothing names the publisher or the product, and so it must not change.
    names = [spec for spec in identify["all"] if own.isdisjoint(squeeze(str(each)) for each in as_list(spec))]
    if not all(text.shows(label(spec)) for spec in names) or text.has(label(identify.get("none"))):
        return 0
    share = sum(map(text.shows, labels)) / len(labels) if labels else 1
    if names:
        return share * (share >= SHARE_WITH_NAME)
    return share * (share >= SHARE_WITHOUT_NAME and not find_publisher(pages, template.kind))


def lacks_account(documents: Sequence[Document], file: TemplateFile | None) -> bool:
    """Return whether a user's template found no account number, though it has a place for one.

    If the label was renamed, the rows still reconcile, but would be booked to a second account.
    """
    has_place = file is not None and not file.is_shipped and "account" in file.data.get("fields", {})
    return has_place and not all(document.account for document in documents)


def answers_in(template: Json) -> dict[str, str]:
    """Return the answers that a template gives to the learner's questions, by option."""
    dates = [name for name in template.get("columns", {}) if name.endswith("date")]
    answers = {
        "--kind": template["kind"],
        "--signs": template["kind"] == "statement" and ("card" if template.get("card") else "holder"),
        "--currency": template.get("currency"),
        "--calendar": template.get("calendar", "gregorian"),
        "--dates": next(filter(None, map(date_order, as_list(template.get("dates")))), None),
        "--booking-date": len(dates) > 1 and ("first" if dates[0] == "date" else "second"),
    }
    return {option: answer for option, answer in answers.items() if answer}


def date_order(date_format: str) -> str | None:
    """Return the order of day and month in a format that could be read the other way round too."""
    match = _NUMERIC_DATE.match(date_format)
    return match and ("day-first" if match[1] else "month-first")


def difference(one: Json, other: Json) -> str | None:
    """Return what makes two templates of one publisher two series, or None if one template can serve for both."""
    if one["kind"] == other["kind"] and one.get("card", False) != other.get("card", False):
        return "opposite signs"
    return "another currency" if len({one.get("currency"), other.get("currency")} - {None}) > 1 else None


def name_for(template: Json, publisher: str | None, taken: Container[str]) -> str:
    """Return a free name: the publisher's with the kind, and then whatever else it takes to tell it apart."""
    return next(name for name in _names(template, publisher) if name not in taken)


def _names(template: Json, publisher: str | None) -> Iterator[str]:
    kind = "card" if template.get("card") else template["kind"]
    currency = _words(template.get("currency", ""))
    labels = [_words(each) for each in labels_by_role(template).values()]
    own = _words(_NOT_IN_NAMES.sub("", publisher or ""))
    stem = [word for word in own if word.removesuffix("s") != kind] or currency or next(iter(labels), ["unnamed"])
    for ending in chain([[], currency * (stem != currency), *labels], ([str(number)] for number in count(2))):
        yield "-".join([*stem, kind, *ending])


def _words(text: str) -> list[str]:
    """Return the first words of a text as they stand in a file's name, in plain letters if its script has them."""
    return (words_of(text) or re.findall(r"[^\W\d_]+", text.casefold()))[:NAME_WORDS]
