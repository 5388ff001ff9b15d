"""One reading of an invoice's figures, with the meanings that EN 16931 gives them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from ..judgement.pieces import Piece
from ..validators.records import ZERO
from .figures import value_of
from .taxes import Tax
from .terms import Terms


@dataclass(frozen=True, slots=True)
class Invoice:
    items: Mapping[Piece, Decimal]
    total: Piece | None = None
    terms: Terms = field(default_factory=Terms)
    """These lead from the items to the total."""
    tax: Tax = field(default_factory=Tax)
    due: Piece | None = None
    settlements: Terms = field(default_factory=Terms)
    """These lead from the total to the amount due."""
    tolerance: Decimal = ZERO
    """A tax may be this far from its base times its rate."""
    is_tax_possible: bool = True
    cost: float = math.inf
    """This is infinite if the figures do not hold."""
    rival: Piece | None = None
    """Another reading holds just as well, and differs from this one at this figure."""

    @property
    def is_proved(self) -> bool:
        return self.cost < math.inf

    @property
    def amount(self) -> Decimal:
        """Return the total."""
        return value_of(self.total) if self.total else ZERO

    @property
    def subtotal(self) -> Decimal:
        return sum(self.items.values(), ZERO)

    @property
    def signed_tax(self) -> Decimal:
        return self.tax.size.copy_sign(self.amount)

    @property
    def net(self) -> Decimal:
        """Return the total without tax, and without what is withheld or rounded after the tax."""
        late = ("after_tax",) if self.tax.is_included else ("after_tax", "rounding")
        return self.amount - self.signed_tax - self.terms.total(*late)
