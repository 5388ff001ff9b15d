"""Find whole phrases, such as "credit card", that say something about a document.

They are listed under `[phrases]` in words/. Unlike a single word, a phrase is rarely a false friend in another
language, so those of all languages are looked for at once.
"""

import re
from functools import cache, lru_cache

from .meanings import languages_for, read_language, words_of

_ANY_LETTERS, _NOTHING = "[^ ]*", "(?!)"
LEGAL_FORM = re.compile(
    r"\b(?:(?:GmbH|GMBH|AG|UG)(?: ?[&+] ?C[oO]\.? ?KG(?:aA)?)?|eG|KG|Ltda?|LTDA?|Limited|Inc\.?|INC\.?|LLC|LLP|Corp"
    r"|plc|PLC|Pty(?: Ltd| Limited)?|B\.?V\.?|N\.?V\.?|S\.?A\.?S?|SARL"
    r"|S\.?r\.?l\.?|S\.?p\.?A\.?|S\.L\.|Lda|s\.r\.o\.|z o\.o\.|ApS|A/S|AB|Oy)(?!\w)"
)


def has_phrase(text: str, topic: str) -> bool:
    plain = _plain(text)
    return _pattern(topic, plain).search(plain) is not None


def is_phrase(text: str, topic: str) -> bool:
    """Return whether the text is one of the topic's phrases and nothing more."""
    plain = _plain(text)
    return _pattern(topic, plain).fullmatch(plain) is not None


def topics_in(text: str) -> frozenset[str]:
    """Return every topic of which the text has a phrase."""
    plain = _plain(text)
    wholes, parts = _index(languages_for(plain))
    words = plain.split()
    runs = (" ".join(words[at:end]) for at in range(len(words)) for end in range(at + 1, len(words) + 1))
    topics = {topic for run in runs for topic in wholes.get(run, ())}
    return frozenset(topics.union(topic for key, form, topic in parts if key in plain and re.search(form, plain)))


def without_phrases(text: str, *topics: str) -> list[str]:
    """Return the text's other words, without case or accents."""
    plain = _plain(text)
    for topic in topics:
        plain = _pattern(topic, plain).sub(" ", plain)
    return plain.split()


def phrases_of(topic: str, languages: tuple[str, ...] = ()) -> list[str]:
    """Return the topic's phrases as they are written, by default in every language that has Latin letters."""
    listed = (read_language(each).get("phrases", {}).get(topic, "") for each in languages or languages_for(""))
    return sorted({phrase.strip() for one in listed for phrase in one.split(",")} - {""})


@lru_cache(maxsize=1 << 12)
def _plain(text: str) -> str:
    return " ".join(words_of(text))


@lru_cache(maxsize=1 << 14)
def _pattern(topic: str, plain: str) -> re.Pattern[str]:
    """Return an expression for those of the topic's phrases that may be in the text. All would be slow to compile."""
    forms = [form for key, form in _forms(topic, languages_for(plain)) if key in plain]
    return re.compile(_whole_words("|".join(forms) or _NOTHING))


@cache
def _forms(topic: str, languages: tuple[str, ...]) -> list[tuple[str, str]]:
    """Return the longest part and the expression of each of the topic's phrases, with the longest phrase first."""
    forms = sorted(map(_form, phrases_of(topic, languages)), key=lambda form: (-len(form), form))
    return [(max(form.split(_ANY_LETTERS), key=len), form) for form in forms]


@cache
def _index(languages: tuple[str, ...]) -> tuple[dict[str, set[str]], list[tuple[str, str, str]]]:
    """Return the topics of each phrase, and for those with a star their longest part, their expression and a topic."""
    wholes: dict[str, set[str]] = {}
    parts = []
    for topic in read_language("en")["phrases"]:
        for key, form in _forms(topic, languages):
            if _ANY_LETTERS in form:
                parts.append((key, _whole_words(form), topic))
            else:
                wholes.setdefault(form, set()).add(topic)
    return wholes, parts


def _form(phrase: str) -> str:
    """Return an expression for a phrase. A star stands for the other part of a word."""
    return _ANY_LETTERS.join(" ".join(words_of(part)) for part in phrase.split("*"))


def _whole_words(form: str) -> str:
    return f"(?<![^ ])(?:{form})(?![^ ])"
