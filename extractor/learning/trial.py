"""Let the real engine and its checks judge a draft."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..layout.arrange import Layout, arrange
from ..layout.fields import find_field
from ..parsing.record import parse
from ..template.build import Json, build
from ..validators.checks import UNREADABLE_CELLS, Check
from ..validators.proof import prove
from ..validators.records import Finding, Record, Status
from .study import Study
from .tokens import Printed

NOT_READ = (*UNREADABLE_CELLS, Check.UNEXPLAINED_LINE, Check.UNKNOWN_COLUMN)
"""These checks fail when a draft cannot read a part of the table."""


@dataclass(frozen=True)
class Trial:
    draft: Json
    layouts: Sequence[Layout]
    records: Sequence[Record]
    verdicts: Sequence[tuple[Status, tuple[Finding, ...]]]
    rows_wanted: int
    """How many rows were seen without a template. A draft that reads fewer has lost some."""

    @cached_property
    def faults(self) -> list[Finding]:
        return [finding for _, findings in self.verdicts for finding in findings if finding.fails]

    @property
    def rows(self) -> int:
        return sum(len(record.rows) for record in self.records)

    @property
    def proved(self) -> bool:
        return self.rows > 0 and all(status == "reconciled" for status, _ in self.verdicts)

    @property
    def badness(self) -> tuple[bool, bool, int]:
        return not self.proved, 2 * self.rows < self.rows_wanted or not self.rows, len(self.faults)

    def failing(self, *checks: Check) -> list[Finding]:
        return [finding for finding in self.faults if finding.check in checks]


def judge(study: Study, draft: Json, rows_wanted: int) -> Trial:
    template = build("draft", draft)
    layouts = [layout for file in study.files for layout in arrange(file, template)]
    records = [parse(layout, template) for layout in layouts]
    return Trial(draft, layouts, records, [prove(record) for record in records], rows_wanted)


def reads(draft: Json, name: str, place: Json, lines: Sequence[Printed]) -> list[list[str]]:
    """What the engine would find by this place, as printed. A period gives two lists."""
    template = build(
        "draft",
        {key: value for key, value in draft.items() if key not in ("split", "checks")} | {"fields": {name: place}},
    )
    plain = [printed.line for printed in lines]
    pages = max((line.page.number for line in plain), default=0)
    return [
        [
            cell.text
            for locator in field.locators
            for cell in find_field(field, locator, plain, template.notation, pages)
        ]
        for field in template.fields
    ]


def same_text(one: str, other: str) -> bool:
    return [char for char in one if char.isalnum()] == [char for char in other if char.isalnum()]
