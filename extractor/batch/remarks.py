"""Gather what a run should say of its output beside the verdicts: documents left out, and rules that did nothing."""

from collections.abc import Iterable

from ..document import Document
from ..formats.registry import is_written, omission
from ..formats.rules import rules_used
from ..formats.settings import Settings

MOST_RULES_NAMED = 10
"""One file of rules may serve many clients, and then most of them are unused in any run."""


class Remarks:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._unused = settings, set(settings.rules or ())
        self._left_out: list[str] = []

    def add(self, documents: Iterable[Document]) -> None:
        for document in documents:
            if reason := omission(document, self._settings):
                number = f" ({document.number})" if document.number else ""
                self._left_out.append(f"{document.file}{number} was left out: {reason}.")
            if self._settings.rules and self._unused and is_written(document, self._settings):
                self._unused.difference_update(rules_used(document, self._settings.rules))

    def notes(self, has_seen_all: bool) -> list[str]:
        """Rules are judged only if every input was read in this run."""
        return [*self._left_out, self._about_rules()] if self._unused and has_seen_all else self._left_out

    def _about_rules(self) -> str:
        unused = sorted(self._unused, key=lambda rule: rule.line)
        named = ", ".join(f"{rule.match!r} (line {rule.line})" for rule in unused[:MOST_RULES_NAMED])
        more = f", and {len(unused) - MOST_RULES_NAMED:,} more" if len(unused) > MOST_RULES_NAMED else ""
        return f"These rules matched nothing, or only rows that an earlier rule took: {named}{more}."
