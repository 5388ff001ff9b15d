"""Tell which saved template is for the same series as a file, and name the template of a new series."""

import re
from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import chain, count

from ..errors import TemplateError
from ..templating.build import Json, as_list, label
from ..templating.labels import ELLIPSIS, Label, squeeze
from ..templating.library import DocumentText, Library, TemplateFile
from ..vocabulary.meanings import words_of

SHARE_WITH_NAME = 1 / 2
"""A file is of a template's series if it prints the publisher's name and this share of the template's labels."""
NAME_WORDS = 4
"""A template's name has at most this many words of its publisher's."""

_NOT_IN_NAMES = re.compile(r"\.(?:co\.|com\.)?[a-z]{2,7}$|\b(?:GmbH|AG|eG|Ltd|Limited|Inc|LLC|plc)\b", re.IGNORECASE)
_OF_THE_WHOLE = ("format", "version", "kind", "title")


def find_relatives(library: Library, text: DocumentText) -> list[TemplateFile]:
    """Return the templates that the file fits, or would fit but for some changed words. The closest comes first."""
    shares = {}
    for file in library.files.values():
        with suppress(TemplateError):  # A broken template stops only the files that it is for.
            if share := 1 + file.identifies(text) if file.identifies(text) else _likeness(file, text):
                shares[file] = share
    return sorted(shares, key=lambda file: -shares[file])


def _likeness(file: TemplateFile, text: DocumentText) -> float:
    """Return the share of the template's labels that the text has, or 0 if it does not name the same publisher."""
    if file.is_draft or not any(map(text.may_have, file.identifying_labels)):
        return 0
    template, identify = file.template, file.data["identify"]
    required = [Label([each for one in field.locators for each in one.label.wordings]) for field in template.fields]
    required = [each for each, field in zip(required, template.fields, strict=True) if not field.optional]
    required += [Label(column.headings) for table in template.tables for column in table.columns if not column.optional]
    labels = list({each.wordings: each for each in required if each}.values())
    own = {
        squeeze(wording.removesuffix(ELLIPSIS))
        for each in labels
        for wording in each.wordings
        if isinstance(wording, str)
    }
    # An identifying label that reads nothing names the publisher or the product, and so it must not change.
    names = [spec for spec in identify["all"] if own.isdisjoint(squeeze(str(each)) for each in as_list(spec))]
    if not names or not all(text.shows(label(spec)) for spec in names) or text.has(label(identify.get("none"))):
        return 0
    share = sum(map(text.shows, labels)) / len(labels) if labels else 1
    return share if share >= SHARE_WITH_NAME else 0


def with_layout(template: Json, new: Json) -> Json:
    """Return the template with a further layout. One that differs only in the years that it knows adds just those."""
    layout = {key: value for key, value in new.items() if key not in _OF_THE_WHOLE}
    if (
        "years" in template
        and template.get("identify") == new.get("identify")
        and template.get("columns") == new.get("columns")
    ):
        return template | {"years": template["years"] | new.get("years", {})}
    return template | {"layouts": [*template.get("layouts", ()), layout]}


def with_constants(template: Json, fields: Json) -> Json:
    """Return the template with these fields in each of its layouts, which no other supplier may then share."""
    named = template | {"fields": template.get("fields", {}) | fields}
    if "identify" in template:
        named["identify"] = {key: labels for key, labels in template["identify"].items() if key != "layout"}
    if "layouts" in template:
        named["layouts"] = [with_constants(layout, fields) for layout in template["layouts"]]
    return named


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
    labels = [_words(str(each)) for each in template.get("identify", {}).get("all", ()) if each != publisher]
    own = _words(_NOT_IN_NAMES.sub("", publisher or ""))
    stem = [word for word in own if word.removesuffix("s") != kind] or currency or next(iter(labels), ["unnamed"])
    for ending in chain([[], currency * (stem != currency), *labels], ([str(number)] for number in count(2))):
        yield "-".join([*stem, kind, *ending])


def _words(text: str) -> list[str]:
    """Return the first words of a text as they stand in a file's name, in plain letters if its script has them."""
    plain = words_of(text)
    return (plain if all(map(str.isascii, plain)) else re.sub(r"[\\/:*?\"<>|.,()]", " ", text.casefold()).split())[
        :NAME_WORDS
    ]
