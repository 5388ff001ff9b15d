"""Find where a document says which currency it is in, because no sum shows that a template's currency is wrong."""

import re
from collections.abc import Iterator, Sequence

from ..notation.currencies import SIGN
from ..validators.records import Cell
from .entries import Entry
from .lines import Line, text_of

_LABEL = (
    r"(?:(?:account|invoice|statement|billing) )?currency|(?:konto|rechnungs)?währung"
    r"|devise|moneda|divisa|valuta|moeda|munteenheid"
)
_SENTENCE = (
    r"(?:(?:all|alle|tous les) )?(?:amounts|prices|beträge|preise|montants|importes|importi|bedragen|valores)"
    r"(?: are| shown| sind| sont| zijn)* (?:in|en|em)"
)
# The words fill whole phrases, so "Foreign currency USD" and "Currency USD 12.00" say nothing of the document.
_DECLARED = re.compile(rf"(?:^|\t)(?i:{_LABEL}|{_SENTENCE})[ \t:]+([A-Z]{{3}})\.?(?:$|\t(?![-\d.,]+(?:$|\t)))")
_IN_HEADING = re.compile(rf"(?:\w \(|\w |^\()([A-Z]{{3}}|{SIGN})\)?$")


def declared_currencies(prose: Sequence[Line], entries: Sequence[Entry]) -> Iterator[Cell]:
    """Yield each code or sign that follows a label such as Currency, or that ends the heading of the amounts.

    Any three capitals are yielded, so the caller must check that they are a currency's code.
    """
    for line in prose:
        if found := _DECLARED.search("\t".join(map(text_of, line.phrases))):
            yield line.cell()._replace(text=found[1])
    for entry in entries:
        for phrase in entry.line.phrases if entry.role == "header" else ():
            found = _IN_HEADING.search(text_of(phrase))
            if found and not entry.bands.leading.isdisjoint(entry.bands.cells([phrase])):
                yield entry.line.cell(phrase)._replace(text=found[1])
