"""Find the suppliers and the invoice numbers that a bank's row names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from ..validators.records import Row
from ..vocabulary.phrases import LEGAL_FORM
from .rules import OTHER_ACCOUNT

Name = tuple[str, ...]
"""A name is its words, without case, accents or a legal form."""
TELLING_LETTERS = 4
"""A name's first word stands for all of it if it has this many letters."""
NUMBER_PARTS = 4
"""A bank may print a number such as 2025 / 0388 in up to this many words."""
_WORD = re.compile(r"[^\W\d_]+|\d+")
_DIGIT = re.compile(r"\d")
_ARTICLES = frozenset({"the", "and", "der", "die", "das", "und", "le", "la", "les", "el", "il", "de", "het"})


def words_in(text: str) -> list[str]:
    """Return the runs of letters and of digits, without case or accents."""
    plain = text if text.isascii() else unicodedata.normalize("NFKD", text)
    return _WORD.findall("".join(each for each in plain if not unicodedata.combining(each)).casefold())


@lru_cache(maxsize=1 << 12)
def name_words(name: str) -> Name:
    words = words_in(LEGAL_FORM.sub(" ", name)) or words_in(name)
    return tuple(word for word in words if word not in _ARTICLES)


def text_of(row: Row) -> str:
    """Return all the text of a row. A reference or a counterparty may have a column of its own."""
    return " ".join(value for name, value in row.values.items() if isinstance(value, str) and name != OTHER_ACCOUNT)


def numbers_in(words: Sequence[str]) -> Iterator[str]:
    """Yield each run of words that may be an invoice's number, joined as `number_key` joins one."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + NUMBER_PARTS, len(words)) + 1):
            if not (joined := "".join(words[start:end])).isalpha():
                yield joined


def number_key(number: str) -> str:
    return "".join(words_in(number))


class Suppliers:
    """These are the suppliers' names, indexed by the ways in which a bank shortens them."""

    def __init__(self, names: Iterable[Name]) -> None:
        self._by_pair: dict[str, set[Name]] = defaultdict(set)
        self._by_word: dict[str, set[Name]] = defaultdict(set)
        for name in filter(None, names):
            if len(name) > 1:
                initial, surname = name[0][0], name[1]
                pairs = [name[0] + surname, *[initial + surname, surname + initial] * (len(surname) >= TELLING_LETTERS)]
                for pair in pairs:
                    self._by_pair[pair].add(name)
            if len(name[0]) >= TELLING_LETTERS or len(name) == 1:
                self._by_word[name[0]].add(name)

    def named_in(self, words: Sequence[str]) -> set[Name]:
        """Return the suppliers that the words name. Two words of a name count for more than its first alone."""
        plain = [word for word in words if word not in _ARTICLES]
        pairs = [*plain, *map(str.__add__, plain, plain[1:])]
        found = {name for pair in pairs for name in self._by_pair.get(pair, ())}
        # A first word that several suppliers share names none of them.
        return found or {name for word in plain if len(own := self._by_word.get(word, ())) == 1 for name in own}


def is_another_name(name: Name, words: Sequence[str]) -> bool:
    """Return whether the words go on from a name's first word with a word that it lacks, as a namesake's would."""
    plain = [word for word in words if word not in _ARTICLES]
    following = [after for word, after in pairwise(plain) if word == name[0]]
    others = [word for word in following if word.isalpha() and len(word) >= TELLING_LETTERS]
    return len(name) > 1 and bool(others) and not any(own.startswith(word) for word in others for own in name[1:])


def shape_of(number: str) -> str:
    """Return what a supplier's numbers have in common: their letters, and the places of their digits."""
    return _DIGIT.sub("0", number)
