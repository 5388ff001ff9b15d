"""Let the real pipeline and its checks judge a draft."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..layout.arrange import Layout, arrange
from ..parsing.record import parse
from ..template.build import Json, build
from ..template.model import Template
from ..validators.proof import prove
from ..validators.records import Finding, Record, Status
from .example import File


@dataclass(frozen=True)
class Trial:
    """A trial is a draft of a template, with what it makes of each document in a file."""

    draft: Json
    template: Template
    layouts: Sequence[Layout]
    records: Sequence[Record]
    verdicts: Sequence[tuple[Status, tuple[Finding, ...]]]

    @cached_property
    def faults(self) -> list[Finding]:
        return [finding for _, findings in self.verdicts for finding in findings if finding.fails]

    @property
    def rows(self) -> int:
        return sum(len(record.rows) for record in self.records)

    @property
    def proved(self) -> bool:
        return self.rows > 0 and all(status == "reconciled" for status, _ in self.verdicts)


def judge(pages: File, draft: Json) -> Trial:
    template = build("draft", draft)
    layouts = arrange(pages, template)
    records = [parse(layout, template) for layout in layouts]
    return Trial(draft, template, layouts, records, [prove(record) for record in records])


def without_blanks(keys: Json) -> Json:
    """Return the keys of a draft that have a value. A template leaves the others to their defaults."""
    return {key: value for key, value in keys.items() if value}
