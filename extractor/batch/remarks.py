"""Gather what a run should say of its output beside the verdicts: documents left out, and rules that did nothing."""

from collections.abc import Iterable

from ..document import Document
from ..formats.registry import is_written, omission
from ..formats.rules import rules_used
from ..formats.settings import Settings


class Remarks:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._unused = settings, set(settings.rules or ())
        self._left_out: list[str] = []

    def add(self, documents: Iterable[Document]) -> None:
        for document in documents:
            if reason := omission(document, self._settings):
                number = f" ({document.number})" if document.number else ""
                self._left_out.append(f"{document.file}{number} was left out: {reason}.")
            if self._unused and is_written(document, self._settings):
                self._unused.difference_update(rules_used(document, self._settings.rules or ()))

    def notes(self, has_seen_all: bool) -> list[str]:
        """Rules are judged only if every input was read in this run."""
        unused = ", ".join(f"{rule.match!r} (line {rule.line})" for rule in sorted(self._unused, key=lambda r: r.line))
        about_rules = f"These rules matched nothing, or only rows that an earlier rule took: {unused}."
        return [*self._left_out, *[about_rules] * bool(unused and has_seen_all)]
