"""Find whole phrases, such as "credit card", that say something about a document.

They are listed under `[phrases]` in words/. Unlike a single word, a phrase is rarely a false friend in another
language, so those of all languages are looked for at once.
"""

import re
from functools import cache, lru_cache

from .meanings import languages_for, read_language, words_of


def has_phrase(text: str, topic: str) -> bool:
    plain = _plain(text)
    return _pattern(topic, languages_for(plain)).search(plain) is not None


def is_phrase(text: str, topic: str) -> bool:
    """Return whether the text is one of the topic's phrases and nothing more."""
    plain = _plain(text)
    return _pattern(topic, languages_for(plain)).fullmatch(plain) is not None


def without_phrases(text: str, *topics: str) -> list[str]:
    """Return the text's other words, without case or accents."""
    plain = _plain(text)
    for topic in topics:
        plain = _pattern(topic, languages_for(plain)).sub(" ", plain)
    return plain.split()


def phrases_of(topic: str, languages: tuple[str, ...] = ()) -> list[str]:
    """Return the topic's phrases as they are written, by default in every language that has Latin letters."""
    listed = (read_language(each).get("phrases", {}).get(topic, "") for each in languages or languages_for(""))
    return sorted({phrase.strip() for one in listed for phrase in one.split(",")} - {""})


@lru_cache(maxsize=1 << 12)
def _plain(text: str) -> str:
    return " ".join(words_of(text))


@cache
def _pattern(topic: str, languages: tuple[str, ...]) -> re.Pattern[str]:
    """Return an expression for the topic's phrases. A star stands for the other part of a word."""
    phrases = phrases_of(topic, languages)
    forms = ("[^ ]*".join(" ".join(words_of(part)) for part in phrase.split("*")) for phrase in phrases)
    return re.compile(rf"(?<![^ ])(?:{'|'.join(sorted(forms, key=lambda form: (-len(form), form)))})(?![^ ])")
