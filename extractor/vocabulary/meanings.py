"""What the words of a heading or label mean, in any of the languages in words/."""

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
_WORD = re.compile(r"[a-z]+")
_PLAIN_LETTERS = {"ł": "l", "ø": "o", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}
"""Unicode does not take these letters apart into a plain letter and an accent."""
_ACCENTED = re.compile(f"[\u0300-\u036f{''.join(_PLAIN_LETTERS)}]")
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
        """Any of them."""
        return not self.concepts.isdisjoint(concepts)

    def within(self, *concepts: str) -> bool:
        """Does the text say nothing but these?"""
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

    def expected(self, key: str) -> list[str]:
        """Wordings that another month may print, in the first language."""
        return list(read_language(self.languages[0])["expected"].get(key, ()))

    def marks(self, side: str) -> set[str]:
        """The letters that stand beside an amount for `debit` or `credit`, in capitals."""
        return {
            mark.upper() for language in self.languages for mark in read_language(language)["expected"][f"{side}_marks"]
        }

    def _meaning(self, text: str) -> Meaning:
        words, at, unknown = words_of(text), 0, 0
        entries: list[str] = []
        while at < len(words):
            for end in range(min(at + LONGEST_ENTRY, len(words)), at, -1):
                if (key := "".join(words[at:end])) in self._entries:
                    entries.append(key)
                    at = end
                    break
            else:
                parts = self._parts(words[at])
                is_currency = words[at].upper() in text and is_code(words[at].upper())
                # A compound means what its last part does.
                ends = (words[at][cut:] for cut in range(SHORTEST_PART, len(words[at]) - SHORTEST_END + 1))
                entries += parts or [end for end in ends if end in self._entries][:1]
                unknown += not parts and not is_currency and len(words[at]) > 1
                at += 1
        # The "in" of "Amount in EUR" is no direction.
        meant = [
            key
            for at, key in enumerate(entries)
            if key != "in" or not at or (at == len(entries) - 1 and text.casefold().rstrip(" :").endswith("in"))
        ]
        concepts = frozenset().union(*(self._entries[key] for key in meant)) - _FILLER
        return Meaning(concepts, unknown, tuple(entries))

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


def words_of(text: str) -> list[str]:
    return _WORD.findall(_without_accents(text))


def _without_accents(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text.casefold().replace("’", "'").replace("'s", "s"))
    return plain if plain.isascii() else _ACCENTED.sub(lambda found: _PLAIN_LETTERS.get(found[0], ""), plain)


def language_of(texts: Iterable[str], preferred: str | None) -> str:
    """The language that knows most of the words. The preferred one wins where it knows nearly as many."""
    words = {word for text in texts for word in words_of(text) if len(word) > 2}
    votes = Counter({language: float(len(words & _entries(language).keys())) for language in languages()})
    return max(votes, key=lambda language: (votes[language] * (1.25 if language == preferred else 1), language == "en"))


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
            key = "".join(_WORD.findall(entry))
            entries[key] = entries.get(key, frozenset()) | {concept}
    return entries
