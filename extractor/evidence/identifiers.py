"""Find the supplier's tax ID and IBAN on an invoice, and test their check digits."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import zip_longest

from ..layout.lines import Line, text_of
from ..validators.records import Cell
from ..vocabulary.phrases import has_phrase, phrases_of

_TAX_ID = r"[\s.:#°º-]*((?:[A-Z]{2,3}[ -]?)?(?=[A-Z]{0,2}\d)[A-Z\d]+(?:[ ./-]\d[A-Z\d]*)*)(?![\w,%])"
_IBAN = re.compile(r"(?<![A-Za-z\d])[A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}")
_SHORTEST_IBAN = 15
_FEWEST_DIGITS = 7
"""A tax ID has at least this many digits, which tells it from a rate or an amount of tax."""
_SUFFIXES = {"CH": "MWST", "NO": "MVA"}
"""These countries' VAT numbers end in a word, which invoices leave out or translate, and which stdnum demands."""


def find_tax_id(lines: Sequence[Line], customers: Collection[Cell]) -> Cell | None:
    """Return the first tax ID that is not the customer's. A VAT number comes before a national one."""
    found = []
    for line in lines:
        for at, phrase in enumerate(line.phrases):
            text, own = text_of(word for each in line.phrases[at : at + 2] for word in each), len(text_of(phrase))
            for match in _labelled_tax_id().finditer(text):
                is_theirs = line.cell(phrase) in customers or has_phrase(text[: match.start()][-20:], "buyer")
                is_amount = re.search(r"\d\.\d\d$", match[1]) and match[1].count(".") == 1
                if match.start() < own and not (is_theirs or is_amount):
                    value = line.phrases[at + (match.start(1) > own)]
                    found += [line.cell(value)._replace(text=match[1])] * (_digits(match[1]) >= _FEWEST_DIGITS)
    return min(found, key=lambda cell: not cell.text[:2].isalpha(), default=None)


def is_wrong_vat_number(text: str) -> bool:
    """Return whether this has a country's prefix, and is no number that the country could have given out."""
    from stdnum import vatin
    from stdnum.exceptions import InvalidComponent, ValidationError

    if suffix := _SUFFIXES.get(text[:2]):
        text = re.sub(r"(?<=\d)\D*$", suffix, text)
    try:
        return re.match(r"[A-Z]{2}", text) is not None and not vatin.validate(text)
    except ValidationError as error:
        return not isinstance(error, InvalidComponent)  # That is raised for a prefix which is no country's.


def find_ibans(lines: Sequence[Line]) -> Iterator[tuple[Cell, bool]]:
    """Yield each IBAN without its spaces, and whether it is valid.

    It may run on to the next line. One that is not valid must have its label.
    """
    for line, following in zip_longest(lines, lines[1:]):
        for phrase in line.phrases:
            own = text_of(phrase)
            wrapped = following.text if following and phrase is line.phrases[-1] else ""
            for match in _IBAN.finditer(f"{own} {wrapped}"):
                if match.start() > len(own):
                    break
                ends = [end.end() for end in re.finditer(r"\S+", match[0])]
                texts = [text for end in ends if len(text := match[0][:end].replace(" ", "")) >= _SHORTEST_IBAN]
                valid = next(filter(is_valid_iban, texts), None)
                on_line = own[match.start() : match.end()].replace(" ", "")
                if valid or ("iban" in line.squeezed and len(on_line) >= _SHORTEST_IBAN):
                    yield line.cell(phrase)._replace(text=valid or on_line), bool(valid)


def is_valid_iban(text: str) -> bool:
    from stdnum import iban

    return iban.is_valid(text, check_country=False)


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))


@cache
def _labelled_tax_id() -> re.Pattern[str]:
    """Return an expression for any label and the ID after it. Publishers punctuate the labels as they like."""
    labels = (r"[\s.°º-]*".join(re.findall(r"[^\W_º]+", label)) for label in phrases_of("tax_id_label"))
    return re.compile(rf"(?<!\w)(?i:{'|'.join(sorted(labels, key=len, reverse=True))}){_TAX_ID}")
