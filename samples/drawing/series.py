"""The PDF series, by name."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from importlib import import_module
from typing import Literal

from .marks import Drawing


@dataclass(frozen=True)
class Series:
    name: str
    kind: Literal["statement", "invoice", "table"]

    def draw(self, seed: int, month: date, rows: int | None = None, opening: Decimal | None = None) -> Drawing:
        """A document dated in `month`. `opening` has the holder's sign; only statements use it."""
        # Folders are named after their series, and an import statement cannot spell a hyphen.
        drawing: Drawing = import_module(f"samples.{self.name}.draw").draw(seed, month, rows, opening)
        return drawing


SERIES = {
    series.name: series
    for series in (
        Series("prairie-checking", "statement"),
        Series("thornfield-current", "statement"),
        Series("rheintal-giro", "statement"),
        Series("godavari-savings", "statement"),
        Series("meridian-card", "statement"),
        Series("lakeshore-combined", "statement"),
        Series("nordlicht-rechnung", "invoice"),
        Series("copperleaf-invoice", "invoice"),
        Series("harbor-schedule", "table"),
    )
}
