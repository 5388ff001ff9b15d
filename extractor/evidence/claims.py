"""Gather all of a document's claims. The pipeline and the learner both judge a reading by them."""

from ..layout.arrange import Layout
from ..templating.model import Template
from ..validators.records import Record
from .clues import Claim
from .currency import currency_claim
from .dates import dates_claim
from .kind import kind_claim
from .places import Places
from .scale import scale_claim
from .signs import signs_claim

_CLAIMS = (kind_claim, signs_claim, currency_claim, scale_claim, dates_claim)


def gather_claims(layout: Layout, record: Record, template: Template) -> tuple[Claim, ...]:
    """Return each claim that the document's output makes, with its evidence."""
    places = Places(layout, record)
    return tuple(filter(None, (make(places, record, template) for make in _CLAIMS)))
