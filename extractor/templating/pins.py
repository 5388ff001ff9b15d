"""A pin is what a template keeps of something that the user has pointed at."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from ..validators.records import Kind

PinRole = Literal[
    "opening_balance", "closing_balance", "period_start", "period_end", "statement_date", "account",
    "total", "net", "tax", "adjustment", "paid", "amount_due", "number", "date", "due_date", "supplier_tax_id", "iban",
    "row", "money_in", "money_out", "balance", "row_date", "no_row", "no_rows",
]  # fmt: skip
ROW_ROLES: tuple[PinRole, ...] = ("row", "money_in", "money_out")
COLUMN_ROLES: tuple[PinRole, ...] = (*ROW_ROLES, "balance", "row_date", "no_rows")
PERIOD_ROLES: tuple[PinRole, ...] = ("period_start", "period_end", "statement_date")
DATE_ROLES: tuple[PinRole, ...] = (*PERIOD_ROLES, "date", "due_date", "row_date")
TEXT_ROLES: tuple[PinRole, ...] = ("account", "number", "supplier_tax_id", "iban")
REPEATED_ROLES: tuple[PinRole, ...] = (*ROW_ROLES, "no_row", "no_rows", "tax", "adjustment", "paid")
"""A template may have several pins with one of these roles, and only one with any other."""
ROLES_OF_KIND: dict[Kind, tuple[PinRole, ...]] = {
    "statement": (
        "opening_balance", "closing_balance", "period_start", "period_end", "statement_date", "account",
        "money_in", "money_out", "balance", "row_date",
    ),
    "invoice": (
        "total", "net", "tax", "adjustment", "paid", "amount_due", "number", "date", "due_date", "supplier_tax_id",
        "iban",
    ),
}  # fmt: skip
"""These roles show the kind of a document. Any kind has the others."""


@dataclass(frozen=True, slots=True)
class Pin:
    """templates/schema.json describes each key."""

    role: PinRole
    right_of: str = ""
    below: str = ""
    x: tuple[float, float] = (0, 0)
    occurrence: int = 1
    page: int = 1
    y: float = 0
    begins: float = 0
    dated: bool = False
    sign: str = "bare"
    title: str = ""

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Pin":
        whole = {key: int(data[key]) for key in ("occurrence", "page") if key in data}
        return cls(**{**data, **whole, "x": tuple(data.get("x", (0, 0)))})

    def as_json(self) -> dict[str, Any]:
        """Return the keys that differ from their defaults."""
        usual = asdict(Pin(self.role))
        own = {key: value for key, value in asdict(self).items() if key == "role" or value != usual[key]}
        return own | ({"x": list(self.x)} if "x" in own else {})

    @property
    def kind(self) -> Kind | None:
        return next((kind for kind, roles in ROLES_OF_KIND.items() if self.role in roles), None)
