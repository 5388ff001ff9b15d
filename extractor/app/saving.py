"""Say which other files a screen's template would change, and save what the screen shows."""

import json
from collections.abc import Iterator
from typing import Any

from ..errors import ProofsumError
from ..learning.saving import ChangedMeanwhileError, place_of, save
from ..learning.teaching import Learned
from ..templating.library import Library
from .editing.outcome import Outcome, Request, work_out
from .survey import Survey
from .wording import name_in_words
from .workspace import Entry, Workspace

MOST_TRIED = 60
"""So many other files are read with a template before it is saved. Any further ones are only counted."""
_CHANGED_MEANWHILE = (
    "this document or its series was changed meanwhile, in another tab or program. The screen now shows that "
    "together with your changes. Look it over, and save again."
)


def effects_of(workspace: Workspace, entry: Entry, learned: Learned) -> dict[str, Any]:
    file = Library().including(learned.name, learned.template).files[learned.name]
    others = [
        each
        for each in sorted(workspace.entries.copy().values(), key=lambda each: (bool(each.scans), each.item.name))
        if each.id != entry.id and each.survey and (each.survey.is_read_by(file.name) or each.survey.may_be_for(file))
    ]
    tried = others[:MOST_TRIED]
    surveys = workspace.surveys_under((learned.name, json.dumps(learned.template)), tried)
    effects = ((each, _effect(each.survey, after)) for each, after in zip(tried, surveys, strict=True) if each.survey)
    changes = [{"name": each.item.name, "text": effect[0], "isLoss": effect[1]} for each, effect in effects if effect]
    return {"changes": changes, "same": len(tried) - len(changes), "untried": len(others) - len(tried)}


def _effect(before: Survey, after: Survey | None) -> tuple[str, bool] | None:
    """Return what would change, and whether that is a loss."""
    counts = [sum(each.entry.reconciled for each in survey.documents) if survey else 0 for survey in (before, after)]
    if counts[0] != counts[1]:
        return ("would no longer add up", True) if counts[0] > counts[1] else ("would now add up", False)
    names = list(dict.fromkeys(_differences(before, after))) if after and counts[0] else []
    return (f"would change: {', '.join(names)}", False) if names else None


def _differences(before: Survey, after: Survey) -> Iterator[str]:
    for earlier, later in zip(before.documents, after.documents, strict=False):
        one, other = earlier.document, later.document
        for name in {**one.fields, **other.fields}:
            if one.fields.get(name) != other.fields.get(name):
                yield name_in_words(name).lower()
        if len(one.rows) != len(other.rows):
            yield "the number of rows"
            continue
        for name in dict.fromkeys((*one.columns, *other.columns)):
            if [row.values.get(name) for row in one.rows] != [row.values.get(name) for row in other.rows]:
                yield f"the rows' {name_in_words(name).lower()}"


def save_screen(workspace: Workspace, entry: Entry, request: Request, seen: str) -> None:
    """Save the template and the corrections. `seen` is the revision that the user has been shown."""
    with workspace.saving:
        workspace.scan()
        outcome: Outcome = workspace.at_once(work_out, entry, request)
        if outcome.revision != seen:
            raise ProofsumError(_CHANGED_MEANWHILE)
        if outcome.obstacle:
            raise ProofsumError(outcome.obstacle)
        with workspace.lock:
            try:
                if learned := outcome.learned:
                    _save_template(workspace, learned)
                if outcome.corrections is not None:
                    workspace.folder.save_corrections(entry.item, outcome.corrections, outcome.loses_corrections)
            finally:
                workspace.scan()


def _save_template(workspace: Workspace, learned: Learned) -> None:
    """A template that loses its earlier layouts is kept under another name."""
    is_replaced = learned.origin is not None and "layouts" not in learned.template
    try:
        save(learned, place_of(learned, workspace.folder.templates_to_write()), replaces=is_replaced)
    except ChangedMeanwhileError as error:
        raise ProofsumError(_CHANGED_MEANWHILE) from error
