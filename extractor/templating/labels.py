"""A label is quoted text, which matches whatever its case and spacing, or a regular expression."""

import math
import re
import time
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from .. import limits
from ..errors import TemplateError

if TYPE_CHECKING:
    import regex

SECONDS_A_LINE = 0.002
"""A regular expression may take this long on each line without penalty. A sound one takes microseconds."""
ELLIPSIS = "..."
_ALIKE = {char: f"[{group}]" for group in ("'’‘", '"“”', "-–—−‐") for char in group}
_COUNTED = re.compile(r"(\)?)\{(\d{1,18})")
_overruns: dict[str, float] = {}


class Regex(NamedTuple):
    source: str

    def finditer(self, text: str) -> "list[regex.Match[str]]":
        """Return every match in the text, or raise TemplateError if the expression runs past its time limit.

        Time beyond a line's allowance is carried over, so an expression that is slow on every line reaches the limit
        too.
        """
        pattern, overrun = compile_regex(self.source), _overruns.pop(self.source, 0.0)
        start = time.thread_time()
        try:
            found = list(pattern.finditer(text, timeout=max(limits.REGEX_TIME.value - overrun, 0)))
        except (TimeoutError, MemoryError) as error:
            subject = f"the regular expression {self.source!r}, probably for its nested repetition, ran for"
            raise TemplateError(limits.REGEX_TIME.refusal(subject)) from error
        _overruns[self.source] = max(overrun + time.thread_time() - start - SECONDS_A_LINE, 0)
        return found


class LabelSpan(NamedTuple):
    start: int
    end: int
    open: bool
    """This is true if other words may run on from the label: it ends in an ellipsis, or is a regular expression."""


class Label:
    """A label matches any one of several wordings. With no wordings it is false, and matches nothing."""

    def __init__(self, wordings: Sequence[str | Regex] = ()) -> None:
        self.wordings = tuple(wordings)
        self._regexes = [wording for wording in wordings if isinstance(wording, Regex)]
        self._quoted = sorted((wording for wording in wordings if isinstance(wording, str)), key=len, reverse=True)
        self._keys = [squeeze(wording.removesuffix(ELLIPSIS)) for wording in self._quoted]

    def __bool__(self) -> bool:
        return bool(self.wordings)

    def __str__(self) -> str:
        return " or ".join(f'"{w}"' if isinstance(w, str) else f"/{w.source}/" for w in self.wordings)

    def may_stand_in(self, squeezed: str) -> bool:
        """Return False if the label cannot be in the squeezed text. This is much quicker than `spans`."""
        for key in self._keys:
            if key in squeezed:
                return True
        return bool(self._regexes)

    def indexes_in(self, squeezed: Sequence[str]) -> Iterable[int]:
        """Return the index of each of the squeezed texts that the label may be in, in order."""
        if self._regexes:
            return range(len(squeezed))
        return sorted({at for key in self._keys for at, text in enumerate(squeezed) if key in text})

    def stands_in(self, text: str, squeezed: str) -> bool:
        """Return whether `spans` would find anything."""
        if self._regexes:
            return bool(self.spans(text, squeezed))
        return self.may_stand_in(squeezed) and self._pattern.search(text) is not None

    def spans(self, text: str, squeezed: str) -> list[LabelSpan]:
        """Return each place where the label stands in a text. `squeezed` must be `squeeze(text)`."""
        spans = []
        for key in self._keys:
            if key in squeezed:
                for match in self._pattern.finditer(text):
                    spans.append(LabelSpan(*match.span(), self._quoted[(match.lastindex or 1) - 1].endswith(ELLIPSIS)))
                break
        for wording in self._regexes:
            spans += [LabelSpan(*found.span(), True) for found in wording.finditer(text)]
        return spans

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(f"({_pattern(wording)})" for wording in self._quoted), re.IGNORECASE)


NO_LABEL = Label()


def any_of(labels: Iterable[Label]) -> Label:
    return Label(list(dict.fromkeys(wording for label in labels for wording in label.wordings)))


@cache
def quoted(wording: str) -> Label:
    return Label([wording])


@cache
def compile_regex(source: str) -> "regex.Pattern[str]":
    import regex  # Unlike re, it can time out.

    # Compiling spells out each counted repeat, and has no time limit. Any group might hold all the others.
    counts = [(bool(group), int(count) or 1) for group, count in _COUNTED.findall(source)]
    single = max((count for group, count in counts if not group), default=1)
    if single * math.prod(count for group, count in counts if group) > limits.REGEX_REPEATS.value:
        raise ValueError(limits.REGEX_REPEATS.refusal(f"{source!r} asks for"))
    try:
        return regex.compile(source, regex.IGNORECASE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"{source!r} is no valid regular expression: {error}") from error


_PLAIN_MARKS = str.maketrans({char: group[1] for char, group in _ALIKE.items()})


def squeeze(text: str) -> str:
    """Return the text without case or spaces, and with plain quotes and dashes for typographic ones."""
    if text.isascii() and text.isprintable():
        return text.replace(" ", "").lower()
    text = "".join(text.split()).casefold()
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN_MARKS)


def _pattern(wording: str) -> str:
    """Return a regular expression that matches the wording as whole words, so Total is not found in Subtotal.

    Scripts that are written without spaces have no word edges, and match anywhere.
    """
    chars = "".join(unicodedata.normalize("NFC", wording.removesuffix(ELLIPSIS)).split())
    body = r"\s*".join(_ALIKE.get(char, re.escape(char)) for char in chars)
    edges = [
        r"\d" if char.isdigit() else r"[^\W\d_]" if char.lower() != char.upper() else ""
        for char in (chars[0], chars[-1])
    ]
    return (edges[0] and f"(?<!{edges[0]})") + body + (edges[1] and f"(?!{edges[1]})")
