"""The generator of the hybrid sample, whose folder's name no import statement can spell."""

import datetime
from importlib import import_module

draw = import_module("samples.tidewater-hybrid.draw")
INVOICE = draw.invent(5, datetime.date(2025, 5, 1))


def hybrid(invoice=INVOICE, xml=None):
    return draw.attached(draw.page(invoice), xml or draw.xml(invoice))
