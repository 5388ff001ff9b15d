"""What the words of a heading or label mean, in any of the languages in words/."""

import math
import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..notation.currencies import is_code

LONGEST_ENTRY = 5
"""In words."""
SHORTEST_PART = 3
"""In letters. A compound such as Anfangssaldo is made of entries at least this long."""
SHORTEST_END = 8
"""In letters. An entry this long counts at the end of a word whose start is unknown."""
LONGEST_UNSPACED_ENTRY = 24
"""In letters, for scripts that put no spaces between words."""
SHORTEST_STEM = 3
"""In letters. An entry that ends in a star stands for every word that begins with it."""
OWN_SCRIPT_WEIGHT = 10
"""A known word in another script counts as this many in Latin letters."""
SCRIPTS = {
    "[\u0370-\u03ff]": ("el",),
    "[\u0400-\u04ff]": ("ru", "uk"),
    "[\u0590-\u05ff]": ("he",),
    "[\u0600-\u06ff]": ("ar",),
    "[\u0900-\u097f]": ("hi",),
    "[\u0e00-\u0e7f]": ("th",),
    "[\u3040-\u30ff\u4e00-\u9fff]": ("ja", "zh"),
    "[\uac00-\ud7af]": ("ko",),
}
"""The words of these languages are loaded only for a text that has letters of their script."""
_UNSPACED = "\u0e01-\u0e2e\u0e30-\u0e3a\u0e40-\u0e4e\u3040-\u30fa\u30fc\u4e00-\u9fff\uac00-\ud7af"
_ASCII_WORD = re.compile(r"[a-z]+")
_WORD = f"[{_UNSPACED}]|[a-z]+|[\u0370-\u04ff\u05d0-\u05ea\u0621-\u064a\u0671-\u06d3\u0900-\u0963]+"
"""In a script without spaces, each letter counts as a word. The pattern is compiled only once it is needed."""
_PLAIN_LETTERS = {"ł": "l", "ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}
"""Unicode does not take these letters apart into a plain letter and an accent."""
_ACCENTED = re.compile(f"[\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u065f{''.join(_PLAIN_LETTERS)}]")
_FILLER = frozenset({"filler"})


class Meaning(NamedTuple):
    concepts: frozenset[str]
    unknown: int
    """How many of the words are in no vocabulary."""
    entries: tuple[str, ...]

    @property
    def exact(self) -> bool:
        return bool(self.concepts) and not self.unknown

    def has(self, *concepts: str) -> bool:
        """Return whether the text has any of these concepts."""
        return not self.concepts.isdisjoint(concepts)

    def within(self, *concepts: str) -> bool:
        """Return whether the text says nothing but these concepts."""
        return self.exact and self.concepts.issubset(concepts)


class Vocabulary:
    """The words of some languages. Documents mix their own with English, and few mix more."""

    def __init__(self, languages: Iterable[str]) -> None:
        self.languages = tuple(dict.fromkeys(languages))
        self._entries: dict[str, frozenset[str]] = {}
        for language in self.languages:
            for key, concepts in _entries(language).items():
                self._entries[key] = self._entries.get(key, frozenset()) | concepts
        self.meaning = lru_cache(maxsize=None)(self._meaning)

    def _meaning(self, text: str) -> Meaning:
        words, at, unknown = words_of(text), 0, 0.0
        longest = LONGEST_ENTRY if all(len(word) > 1 or word.isascii() for word in words) else LONGEST_UNSPACED_ENTRY
        entries: list[str] = []
        while at < len(words):
            for end in range(min(at + longest, len(words)), at, -1):
                if (key := "".join(words[at:end])) in self._entries:
                    entries.append(key)
                    at = end
                    break
            else:
                parts = self._parts(words[at]) or self._stem(words[at])
                # A compound means what its last part does.
                ends = (words[at][cut:] for cut in range(SHORTEST_PART, len(words[at]) - SHORTEST_END + 1))
                entries += parts or [end for end in ends if end in self._entries][:1]
                unknown += 0 if parts else _share_of_a_word(words[at], text)
                at += 1
        # The "in" of "Amount in EUR" is no direction.
        meant = [
            key
            for at, key in enumerate(entries)
            if key != "in" or not at or (at == len(entries) - 1 and text.casefold().rstrip(" :").endswith("in"))
        ]
        concepts = frozenset().union(*(self._entries[key] for key in meant)) - _FILLER
        return Meaning(concepts, math.ceil(unknown), tuple(entries))

    def _stem(self, word: str) -> list[str]:
        stems = (f"{word[:end]}*" for end in range(len(word), SHORTEST_STEM - 1, -1))
        return [stem for stem in stems if stem in self._entries][:1]

    def _parts(self, word: str) -> list[str]:
        if word in self._entries:
            return [word]
        if len(word) >= SHORTEST_END and word.endswith("s") and word[:-1] in self._entries:
            return [word[:-1]]  # The s links it to the next word, as in Rechnungs-Nr.
        for cut in range(len(word) - (2 if word.endswith("nr") else SHORTEST_PART), SHORTEST_PART - 1, -1):
            head, tail = word[:cut], word[cut:]
            if head in self._entries and (
                rest := self._parts(tail)
                or (tail[0] == "s" and (len(tail) > SHORTEST_PART or tail == "snr") and self._parts(tail[1:]))
            ):
                return [head, *rest]
        return []


def _share_of_a_word(word: str, text: str) -> float:
    """Return how much an unknown word counts. An initial or a currency's code is none, and a lone character half."""
    if len(word) == 1:
        return 0 if word.isascii() else 0.5
    return not (word.upper() in text and is_code(word.upper()))


def words_of(text: str) -> list[str]:
    plain = _without_accents(text)
    return _ASCII_WORD.findall(plain) if plain.isascii() else re.findall(_WORD, plain)


def _without_accents(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).casefold().replace("’", "'").replace("'s", "s")
    if plain.isascii():
        return plain
    return unicodedata.normalize("NFC", _ACCENTED.sub(lambda found: _PLAIN_LETTERS.get(found[0], ""), plain))


def language_of(texts: Iterable[str], preferred: str | None) -> str:
    """Return the language that knows most of the words. The preferred one wins where it knows nearly as many.

    A language with a script of its own needs only a few, since English often stands beside it.
    """
    texts = list(dict.fromkeys(texts))
    words = {word for text in texts for word in words_of(text) if len(word) > 2}
    votes = Counter({language: float(len(words & _entries(language).keys())) for language in languages_for("")})
    for language in set(languages_for(" ".join(words_of(" ".join(texts))))) - set(votes):
        meaning = Vocabulary([language]).meaning
        known = {entry for text in texts if not text.isascii() for entry in meaning(text).entries}
        votes[language] = OWN_SCRIPT_WEIGHT * sum(not entry.isascii() and len(entry) > 1 for entry in known)
    return max(sorted(votes), key=lambda one: (votes[one] * (1.25 if one == preferred else 1), one == "en"))


def languages_for(text: str) -> tuple[str, ...]:
    """Return the languages that are written in Latin letters, and those of the other scripts in the text."""
    others = () if text.isascii() else (each for script, each in SCRIPTS.items() if re.search(script, text))
    return (*_latin_languages(), *(language for each in others for language in each if language in languages()))


@cache
def _latin_languages() -> list[str]:
    return [language for language in languages() if not any(language in each for each in SCRIPTS.values())]


@cache
def languages() -> list[str]:
    return sorted(path.stem for path in Path(__file__).with_name("words").glob("*.toml"))


@cache
def read_language(language: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).with_name("words") / f"{language}.toml").read_text(encoding="utf-8"))


@cache
def _entries(language: str) -> dict[str, frozenset[str]]:
    entries: dict[str, frozenset[str]] = {}
    for concept, listed in read_language(language)["meanings"].items():
        for entry in _without_accents(listed).split(","):
            key = "".join(re.findall(_WORD, entry) if not entry.isascii() else _ASCII_WORD.findall(entry))
            key += "*" if entry.endswith("*") else ""
            entries[key] = entries.get(key, frozenset()) | {concept}
    return entries
