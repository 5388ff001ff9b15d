"""The files that a template is learned from, as tokens, with the language that they are in."""

from collections.abc import Sequence

from ..drafting.questions import Answers
from ..layout.lines import Line, gap_between
from ..vocabulary.meanings import Vocabulary, language_of, languages
from .tokens import Printed, Tokenizer

File = Sequence[Sequence[Line]]
"""Each page's lines."""


class Study:
    def __init__(self, files: Sequence[File], answers: Answers) -> None:
        self.files, self.answers = files, answers
        lines = [(index, line) for index, file in enumerate(files) for page in file for line in page]
        local = answers.language
        self.language = language_of((line.text for _, line in lines), local)
        spoken = [self.language, "en", *([local] if local else [])]
        self.vocabulary = Vocabulary(language for language in spoken if language in languages())
        self.meaning = self.vocabulary.meaning
        self.month_languages = tuple(dict.fromkeys(spoken))
        self.tokenizer = Tokenizer([line for _, line in lines], self.vocabulary, self.month_languages)
        self.lines = [Printed(line, self.tokenizer.tokens(line), file, at) for at, (file, line) in enumerate(lines)]
        self.conclusions: dict[str, str] = {}
        """What was taken on which evidence, in plain words, by subject."""

    def neighbour(self, printed: Printed, step: int, within: float) -> Printed | None:
        """The line above (-1) or below (1) on the same page, if it is within so many text heights."""
        at = printed.at + step
        if not 0 <= at < len(self.lines) or self.lines[at].line.page is not printed.line.page:
            return None
        upper, lower = (printed, self.lines[at])[::step]
        return self.lines[at] if gap_between(upper.line, lower.line) <= within else None
