"""Make up words and numbers that have the shape of others: their length, their case, their script and their vowels."""

import random
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import groupby

from ..notation.lexer import Number

MOST_TRIES = 40
SCRIPT_BLOCK = 64
"""A letter of another script is replaced by one from the same run of this many code points."""
_LARGE_SCRIPTS = (range(0x4E00, 0x9FA6), range(0xAC00, 0xD7A4))
"""Among Chinese characters and Korean syllables, a neighbour would give the original away."""
_VOWELS, _CONSONANTS = "aeiou", "bcdfghjklmnprstvwz"


class Disguise:
    """One word always gets the same stand-in, which is none of the `printed` words and has no known meaning."""

    def __init__(self, printed: Iterable[str], is_known: Callable[[str], bool], chance: random.Random) -> None:
        self._printed, self._is_known, self._chance = set(map(str.casefold, printed)), is_known, chance
        self._stand_ins: dict[str, str] = {}

    def of(self, run: str) -> str:
        """Return the stand-in for a run of letters or of digits."""
        key = "".join(each.lower()[0] for each in run)
        if key not in self._stand_ins:
            tries = [self._invented(key) for _ in range(MOST_TRIES)]
            fresh = (each for each in tries if each not in self._printed and not self._is_known(each))
            self._stand_ins[key] = next(fresh, None) or next((each for each in tries if each != key), "x" * len(key))
        pairs = zip(run, self._stand_ins[key], strict=True)
        return "".join(new.upper()[0] if old.isupper() else new for old, new in pairs)

    def _invented(self, run: str) -> str:
        if run.isdigit():
            first = "0" if run[0] == "0" and len(run) > 1 else self._chance.choice("123456789")
            return first + "".join(self._chance.choices("0123456789", k=len(run) - 1))
        return "".join(map(self._letter_like, run))

    def _letter_like(self, letter: str) -> str:
        plain = unicodedata.normalize("NFKD", letter)[0]
        if plain.isascii() or unicodedata.name(letter, "").startswith("LATIN"):
            return self._chance.choice(_VOWELS if plain in _VOWELS else _CONSONANTS)
        if script := next((each for each in _LARGE_SCRIPTS if ord(letter) in each), None):
            return chr(self._chance.choice(script))
        start, category = ord(letter) // SCRIPT_BLOCK * SCRIPT_BLOCK, unicodedata.category(letter)
        near = (chr(code) for code in range(start, start + SCRIPT_BLOCK))
        return self._chance.choice([each for each in near if unicodedata.category(each) == category])


def runs_of(text: str) -> list[tuple[str, str]]:
    """Return the text's runs, each after its kind: "letters", "digits", or an empty text for all else."""

    def kind(character: str) -> str:
        return "digits" if character.isnumeric() else "letters" if unicodedata.category(character)[0] in "LM" else ""

    return [(name, "".join(run)) for name, run in groupby(text, kind)]


def written_like(number: Number, size: Decimal, decimal_mark: str, usual_grouping: str) -> str:
    """Return the digits of a size, with the number's decimals and its grouping."""
    whole, mark, decimals = number.digits.partition(decimal_mark)
    places = len(decimals) if decimals.isdigit() else 0
    new_whole, _, new_decimals = f"{size:.{places}f}".partition(".")
    own = next((each for each in whole if not each.isdigit()), "")
    grouping = own or (usual_grouping if len(whole) < 4 else "")
    width = 2 if own and len(whole.split(own)) > 2 and len(whole.split(own)[-2]) == 2 else 3  # As in India.
    head, groups = new_whole[:-3], [new_whole[-3:]]
    while head:
        head, groups = head[:-width], [head[-width:], *groups]
    return grouping.join(groups) + mark + (new_decimals or decimals)
