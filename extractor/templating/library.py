"""Find a template by name or path, or by the text of a document."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import product
from pathlib import Path

from ..errors import NoTemplateError, SeveralTemplatesError, TemplateError
from ..notation.dates import DateFormat
from .build import Json, as_layout, as_list, build, suggest
from .files import SHIPPED, from_mapping, listing, peek, read_json, user_folder
from .labels import Label, Regex, squeeze
from .likeness import allowance, outline, slips
from .model import Template

NEAR_LENGTH = 7
"""A shorter label would come near to something on any page, so even a scan must have it exactly."""

MOST_PRINTS = 40
PRINT_PLACES, SCAN_PLACES = (2.5, 0.08), (6.0, 0.25)
"""A label may stand this many points from its place, on a page that is scaled by up to this share."""


class DocumentText:
    """This holds the text of a document's first pages, by which its template is identified."""

    def __init__(
        self, text: str, scanned: bool = False, places: Callable[[Label], list[float]] = lambda label: []
    ) -> None:
        """`places` gives the left edge of each print of a label."""
        self.text, self.squeezed, self.scanned, self.places = text, squeeze(text), scanned, places

    def has_in_place(self, lefts: Mapping[str, float]) -> bool:
        """Return whether the labels stand so far apart. A scan may be shifted and scaled, and lose a label or two."""
        found = sorted((left, places) for wording, left in lefts.items() if (places := self.places(Label([wording]))))
        if len(found) < (min(len(lefts), 2) if self.scanned else len(lefts)) or not found:
            return not lefts
        (first, starts), (last, ends) = found[0], found[-1]
        for start, end in product(*(list(dict.fromkeys(each))[:MOST_PRINTS] for each in (starts, ends))):
            scale = (end - start) / (last - first) if last > first else 1
            slack, stretch = SCAN_PLACES if self.scanned else PRINT_PLACES
            expected = ((start + (left - first) * scale, places) for left, places in found)
            if abs(scale - 1) <= stretch and all(
                any(abs(place - own) <= slack for place in places) for own, places in expected
            ):
                return True
        return False

    def may_have(self, wanted: Label) -> bool:
        return self.scanned or wanted.may_stand_in(self.squeezed)

    def has(self, wanted: Label) -> bool:
        return bool(wanted.spans(self.text, self.squeezed))

    def shows(self, wanted: Label) -> bool:
        return self.distance(wanted) is not None

    def distance(self, wanted: Label) -> int | None:
        """Return 0 if the label is in the text, more if a scan only comes near it, and None if it is not there."""
        if self.has(wanted):
            return 0
        outlines = [outline(wording) for wording in wanted.wordings if self.scanned and isinstance(wording, str)]
        counts = (slips(one, self._outline, allowance(one), within=True) for one in outlines if len(one) >= NEAR_LENGTH)
        return min((count + 1 for count in counts if count is not None), default=None)

    @cached_property
    def _outline(self) -> str:
        return outline(self.text)


class TemplateFile:
    """A template is validated and compiled only once it is needed, so a large library costs little."""

    def __init__(self, name: str, location: str) -> None:
        self.name, self._location = name, location

    @property
    def path(self) -> Path:
        return Path(self._location)

    @property
    def is_shipped(self) -> bool:
        return self.path.parent == SHIPPED

    @property
    def is_draft(self) -> bool:
        """Return whether the template has never reconciled a file. Such a one is used only where it is named."""
        return bool(self.data.get("draft"))

    @property
    def identifying_labels(self) -> list[Label]:
        """Return the labels of `identify.all`, or none if anything is amiss with them."""
        try:
            return [_label(spec) for spec in list.copy(self.data["identify"]["all"])]
        except (KeyError, TypeError):
            return []

    @cached_property
    def data(self) -> Json:
        with self._errors_naming_file():
            return read_json(self._location)

    @cached_property
    def template(self) -> Template:
        data = self.data
        with self._errors_naming_file():
            if not self.is_shipped:  # The tests validate those, which spares users jsonschema's start-up.
                from .schema import validate

                validate(data)
                for layout in data.get("layouts", ()):
                    validate(as_layout(data, layout))
            return build(self.name, data)

    def template_for(self, text: DocumentText) -> Template:
        """Return the first of the template's layouts that fits the text, followed by the others that fit."""
        layouts = (self.template, *self.template.other_layouts)
        if self.template.judgement != "never" and self.misfit(text):
            return _for_another_supplier(self.template)
        if self.has_layout_of(text) and self.misfit(text):
            return _without_its_supplier(self.template)
        if len(layouts) == 1:
            return self.template
        fitting = [each for each, data in zip(layouts, self._layouts, strict=True) if not self._misfit(data, text)]
        first, *others = fitting or layouts
        return replace(first, other_layouts=tuple(others))

    @property
    def _layouts(self) -> list[Json]:
        return [self.data, *as_list(self.data.get("layouts"))]

    def misfit(self, text: DocumentText) -> str | None:
        """Return the reason why the template is not for this text, or None if one of its layouts is."""
        reasons = [self._misfit(layout, text) for layout in self._layouts]
        return reasons[0] if all(reasons) else None

    def _misfit(self, layout: Json, text: DocumentText) -> str | None:
        try:
            identify = layout.get("identify", {})
            labels = [_label(spec) for spec in list.copy(identify.get("all", []))]  # Anything but a list raises here.
            # The quick test comes first for all of them, so that a template that is far off compiles no pattern.
            for holds in (text.may_have, text.shows):
                for wanted in labels:
                    if not holds(wanted):
                        return f"{wanted} is not in the text"
            for spec in as_list(identify.get("none")):
                if text.has(unwanted := _label(spec)):
                    return f"{unwanted} is in the text"
            if not text.has_in_place(identify.get("at", {})):
                return "its labels stand in other places"
        except (AttributeError, KeyError, TypeError, ValueError, IndexError) as error:
            _ = self.template  # The schema says best what is wrong.
            raise TemplateError(f"{self.path}: identify: {error}") from error
        return None

    def identifies(self, text: DocumentText) -> bool:
        """Return whether the template claims this text. Most are ruled out before their whole JSON is parsed."""
        if "data" not in self.__dict__ and not all(map(text.may_have, _peek_at_labels(self._location))):
            return False
        return not self.is_draft and any("identify" in each and not self._misfit(each, text) for each in self._layouts)

    def may_identify(self, text: DocumentText) -> bool:
        """Return whether the text has the labels of one of the layouts, wherever they stand."""
        try:
            wanted = (
                [_label(spec) for spec in each["identify"]["all"]] for each in self._layouts if "identify" in each
            )
            fits = any(all(text.may_have(one) and text.shows(one) for one in labels) for labels in wanted)
        except (KeyError, TypeError, ValueError, IndexError, TemplateError):
            return True  # Reading the file says what is wrong with the template.
        return fits or self.has_layout_of(text)

    def has_layout_of(self, text: DocumentText) -> bool:
        """Return whether the text has every label of `identify.layout`, whoever issued it."""
        try:
            identify = self.data["identify"]
            labels = [_label(spec) for spec in list.copy(identify["layout"])]
            unwanted = map(_label, as_list(identify.get("none")))
            return bool(labels) and all(map(text.has, labels)) and not (self.is_draft or any(map(text.has, unwanted)))
        except (KeyError, TypeError, TemplateError):
            return False

    def is_named_in(self, text: DocumentText) -> bool:
        """Return whether the text has the first label, which is the publisher's name."""
        return all(map(text.shows, self.identifying_labels[:1]))

    def distance(self, text: DocumentText) -> int:
        """Return how far a text that fits is from the template's exact words, in misread letters and labels."""
        return sum(text.distance(wanted) or 0 for wanted in self.identifying_labels)

    @contextmanager
    def _errors_naming_file(self) -> Iterator[None]:
        try:
            yield
        except TemplateError as error:
            raise TemplateError(f"{self.path}: {error}") from error


class Library:
    """A library holds the templates of the named folders, the user's folder and the shipped ones.

    Where several have the same name, the first in that order wins.
    """

    def __init__(self, folders: Sequence[str | os.PathLike[str]] = ()) -> None:
        self._folders = [Path(folder) for folder in folders]
        self._by_path: dict[Path, TemplateFile] = {}
        self._added: dict[str, TemplateFile] = {}
        for folder in self._folders:
            if not folder.is_dir():
                raise TemplateError(f"{folder}: no such folder of templates. Check --templates.")

    @cached_property
    def files(self) -> dict[str, TemplateFile]:
        found: dict[str, TemplateFile] = {}
        for folder in (*self._folders, user_folder(), SHIPPED):
            for name, location in listing(folder):
                found.setdefault(name, TemplateFile(name, location))
        return found

    def add(self, template: Mapping[str, object], name: str | None = None) -> str:
        """Add a template that is in no file, and return the name to `find` it by. The default name is its title."""
        name = name or "-".join(re.findall(r"\w+", str(template.get("title", "")).lower())) or "template"
        self._added[name] = TemplateFile(name, name)
        self._added[name].data = from_mapping(template)
        return name

    def including(self, name: str, template: Mapping[str, object]) -> "Library":
        """Return the library as it will be once this template is saved in it."""
        library = Library(self._folders)
        library.files = self.files | {name: library.find(library.add(template, name))}
        return library

    def find(self, name: str | os.PathLike[str]) -> TemplateFile:
        """Return the template of this name. A name that ends in .json is a path, and no other name is."""
        if isinstance(name, str) and name in self._added:
            return self._added[name]
        if not isinstance(name, str) or name.lower().endswith(".json"):
            return self._by_path.setdefault(Path(name), TemplateFile(Path(name).stem, os.fspath(name)))
        if name not in self.files:
            remedy = suggest(name, self.files) or " A path must end in .json."
            raise TemplateError(f"there is no template called {name!r}.{remedy} `proofsum templates` lists them.")
        return self.files[name]

    def identify(
        self,
        text: DocumentText,
        without_rows: Callable[[], DocumentText] | None = None,
        count_misfits: Callable[[Template], int] | None = None,
    ) -> TemplateFile:
        """Return the one template for the text. The two functions are called only to choose among several."""
        fitting = [file for file in self.files.values() if file.identifies(text)]
        # Suppliers that use one program give several templates of one layout, and any of them will do.
        fitting = fitting or [file for file in self.files.values() if file.has_layout_of(text)][:1]
        if not fitting:
            raise NoTemplateError(
                "no template matches. Make one with `proofsum learn FILE`, or name one with -t.",
                in_python="no template matches. Make one with `proofsum.learn`, or name one with `template`.",
            )
        if len(fitting) > 1 and without_rows:
            prose = without_rows()
            fitting = [file for file in fitting if file.is_named_in(prose)] or fitting
        if text.scanned:
            nearest = min(file.distance(text) for file in fitting)
            fitting = [file for file in fitting if file.distance(text) == nearest]
        if len(fitting) > 1 and count_misfits:
            counts = {file: count_misfits(file.template) for file in fitting}
            fitting = [file for file in fitting if counts[file] == min(counts.values())]
        if len(fitting) > 1:
            names = " and ".join(file.name for file in fitting)
            raise SeveralTemplatesError(
                f'the templates {names} all match. Name one with -t, or narrow their "identify".',
                in_python=f'the templates {names} all match. Name one with `template`, or narrow their "identify".',
            )
        return fitting[0]


def _for_another_supplier(template: Template) -> Template:
    """Return what a layout shows without what is its first supplier's own: the name, the currency and the dates."""
    fields = tuple(field for field in template.fields if not any(locator.constant for locator in field.locators))
    notation = replace(template.notation, dates=DateFormat(languages=template.languages))
    return replace(template, fields=fields, currency=None, notation=notation, confirmed=frozenset(), other_layouts=())


def _without_its_supplier(template: Template) -> Template:
    """Return a template that is lent as it is written. The name that it keeps is not this invoice's supplier's."""
    fields = (
        each for each in template.fields if each.name != "supplier" or not any(one.constant for one in each.locators)
    )
    return replace(template, fields=tuple(fields))


def _label(spec: object) -> Label:
    """Return the label that a template's JSON states. A regular expression is compiled only once it is tried."""
    return Label([wording if isinstance(wording, str) else Regex(wording["regex"]) for wording in as_list(spec)])


def _peek_at_labels(location: str) -> list[Label]:
    """Return the labels of `identify.all`, or none if anything is amiss. Reading the whole file then says what."""
    try:
        return [_label(spec) for spec in list.copy(peek(location, "identify")["all"])]
    except (OSError, KeyError, TypeError, ValueError, RecursionError):
        return []
