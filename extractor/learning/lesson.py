"""Learn a template from one or more files of a series."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..drafting.choice import draft_file
from ..drafting.example import File
from ..drafting.questions import Answers
from ..drafting.trial import judge
from ..template.build import Json
from . import identity


@dataclass(frozen=True)
class Lesson:
    draft: Json
    publisher: str | None
    conclusions: Mapping[str, str]


def learn(files: Sequence[File], answers: Answers) -> Lesson:
    """Return the draft that proves the most files.

    Raises InputError if there is no table to learn from, and OpenQuestionError for a question that is not answered.
    """
    drafts = [draft_file(file, answers) for file in files]
    example, trial = drafts[0]
    if len(files) > 1:
        example, trial = max(drafts, key=lambda each: sum(judge(file, each[1].draft).proved for file in files))
    name = identity.publisher(example, trial)
    known_by = identity.identify(example, name, trial)
    draft = trial.draft | {"title": f"{name or 'Learned'} {trial.draft['kind']}"}
    return Lesson(draft | ({"identify": {"all": known_by}} if known_by else {}), name, example.conclusions)
