"""Tell an invoice's own number and date from those of another that it quotes, as a credit note does."""

from collections.abc import Sequence

from ..templating.labels import Label
from ..templating.model import Field, Locator
from ..vocabulary.phrases import has_phrase, is_phrase, phrases_of
from .lines import Line, Match, text_of

TITLE_LINES = 40
"""A title stands within this many lines of the document's start. Addresses and a summary may come first."""
OWN_FIELDS = ("number", "date")


def is_quoted(match: Match) -> bool:
    """Return whether the words that run into a label make it another document's, as in "Original invoice date"."""
    words = [word for word in (*match.head, *match.tail[:2]) if not any(map(str.isdigit, word.text))]
    return has_phrase(text_of(words), "quotation")


def credit_note_locators(field: Field, lines: Sequence[Line]) -> list[Locator]:
    """Return the places of a credit note's own number or date, which an invoice's template does not name.

    There are none unless the title is a credit note's.
    """
    titles = (text_of(phrase) for line in lines[:TITLE_LINES] for phrase in line.phrases)
    if field.name not in OWN_FIELDS or not any(map(_is_credit_notes_title, titles)):
        return []
    label = Label(phrases_of(f"credit_note_{field.name}"))
    directions = [locator.direction for locator in field.locators if locator.direction in ("right_of", "below", "near")]
    return [Locator(direction, label, occurrence=1) for direction in directions[:1]]


def _is_credit_notes_title(text: str) -> bool:
    """The title may end in the note's number."""
    return is_phrase(" ".join(word for word in text.split() if not any(map(str.isdigit, word))), "credit_note_title")
