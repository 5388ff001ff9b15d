"""Find whole phrases, such as "credit card", that say something about a document.

They are listed under `[phrases]` in words/. Unlike a single word, a phrase is rarely a false friend in another
language, so those of all languages are looked for at once.
"""

import re
from functools import cache, lru_cache

from .meanings import languages, read_language, words_of


def has_phrase(text: str, topic: str) -> bool:
    return _pattern(topic).search(_plain(text)) is not None


def is_phrase(text: str, topic: str) -> bool:
    """Return whether the text is one of the topic's phrases and nothing more."""
    return _pattern(topic).fullmatch(_plain(text)) is not None


def without_phrases(text: str, *topics: str) -> list[str]:
    """Return the text's other words, without case or accents."""
    plain = _plain(text)
    for topic in topics:
        plain = _pattern(topic).sub(" ", plain)
    return plain.split()


def phrases_of(topic: str) -> list[str]:
    """Return the topic's phrases in every language, as they are written."""
    listed = (read_language(language).get("phrases", {}).get(topic, "") for language in languages())
    return sorted({phrase.strip() for one in listed for phrase in one.split(",")} - {""})


@lru_cache(maxsize=1 << 12)
def _plain(text: str) -> str:
    return " ".join(words_of(text))


@cache
def _pattern(topic: str) -> re.Pattern[str]:
    """Return an expression for the topic's phrases. A star stands for the other part of a compound word."""
    forms = ("[a-z]*".join(" ".join(words_of(part)) for part in phrase.split("*")) for phrase in phrases_of(topic))
    return re.compile(rf"\b(?:{'|'.join(sorted(forms, key=lambda form: (-len(form), form)))})\b")
