"""The file that a template is learned from, cut into pieces, with the language that it is in."""

from collections.abc import Sequence

from ..judgement.questions import Answers, Question
from ..layout.lines import Line
from ..relations.labels import Caption, captions
from ..relations.pieces import Piece, amount_style, cut_lines
from ..vocabulary.meanings import Meaning, Vocabulary, language_of, languages, words_of
from .privacy import Privacy

File = Sequence[Sequence[Line]]
"""A file is held as each page's lines."""
LANGUAGE_SAMPLE = 600
"""So many lines are enough to tell a file's language."""
KNOWN_WORDS = 3
"""With fewer known words than this, a file is in a language that no vocabulary has."""


class Example:
    def __init__(self, pages: File, answers: Answers = Answers(), currency_decimals: int = 2) -> None:
        self.pages, self.answers, self.locale = pages, answers, answers.locale
        lines = [line for page in pages for line in page]
        local = self.locale.split("_")[0] if self.locale else None
        texts = [line.text for line in lines[:LANGUAGE_SAMPLE]]
        self.language = language_of(texts, local)
        words, meaning = set(words_of(" ".join(texts))), Vocabulary([self.language]).meaning
        self.knows_the_language = sum(meaning(word).exact for word in words if len(word) > 3) >= KNOWN_WORDS
        self.language = self.language if self.knows_the_language else local or "en"
        self.month_languages = tuple(dict.fromkeys([self.language, "en", *filter(None, [local])]))
        self.vocabulary = Vocabulary(language for language in self.month_languages if language in languages())
        self.meaning = self.vocabulary.meaning
        self.style = amount_style(lines, currency_decimals)
        self.lines = cut_lines(lines, self.style, self.month_languages)
        self.privacy = Privacy(self.lines, self.meaning)
        self.conclusions: dict[str, str] = {}
        """Each subject maps to a phrase that tells the user what was concluded, and from which evidence."""
        self.questions: list[Question] = []
        self._captions: dict[Piece, list[Caption]] = {}
        self._meanings: dict[Piece, Meaning] = {}

    def answer(self, question: Question) -> str:
        """Return the user's answer. Without one, the question is noted and its first answer stands in."""
        if (said := getattr(self.answers, question.topic)) is not None:
            return str(said)
        self.questions.append(question)
        return next(iter(question.answers))

    def captions(self, figure: Piece) -> list[Caption]:
        """Return the figure's possible labels. One that the vocabulary knows in full comes before the others."""
        if figure not in self._captions:
            found = captions(self.lines, figure)
            # An amount's own label does not give way to a word that stands lines away, or diagonally.
            close = [each for each in found[1:2] if each.direction != "left_of"]
            if figure.is_money:
                close = [each for each in close if each.direction != "near" and each.pieces[-1].at >= figure.at - 1]
            known = [each for each in (*found[:1], *close) if self.meaning(each.text).exact]
            self._captions[figure] = list(dict.fromkeys([*known, *found]))
        return self._captions[figure]

    def label_meaning(self, figure: Piece) -> Meaning:
        """Return what the figure's likeliest label means. A figure without a label means nothing."""
        if figure not in self._meanings:
            self._meanings[figure] = self.meaning(next((caption.text for caption in self.captions(figure)), ""))
        return self._meanings[figure]
