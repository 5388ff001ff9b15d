"""Weigh a label into the likelihood of a value that no sum proves, and take the value only if it clearly leads."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

SURE_ENOUGH, LEAD = 0.35, 5
"""A value is taken if it is this likely, and its odds are this many times any other's."""
NAMED, BARE = 12, 4
"""A label such as "invoice date", or just "date", makes a value this many times as likely."""
TYPE_CODE = re.compile(r" \(\d{3}\) ")
"""An electronic invoice's printout has the code of its type between its title and its number."""
_T = TypeVar("_T")


def clear_winner(
    likelihoods: Mapping[_T, float], is_same: Callable[[_T, _T], bool], least: float = SURE_ENOUGH
) -> _T | None:
    best = max(likelihoods, key=likelihoods.__getitem__, default=None)
    if best is None:
        return None
    rival = max((each for other, each in likelihoods.items() if not is_same(best, other)), default=0)
    return best if likelihoods[best] >= max(least, weighed(rival, LEAD)) else None


def weighed(likelihood: float, factor: float) -> float:
    """Return the likelihood with its odds multiplied by the factor."""
    return likelihood * factor / (likelihood * factor + 1 - likelihood)
