"""Learn from some PDFs and read others, as the two commands do."""

from proofsum.judgement.questions import Answers
from proofsum.learning.answers import TypedHints
from proofsum.learning.teaching import Lesson, teach
from proofsum.pipeline import Options
from proofsum.reading.source import Source
from tests.paper import paper, read_all


def learned(*files, locale=None, **said):
    """Text is drawn as one page. `said` holds options, such as dates="day-first"."""
    sources = [(Source("file.pdf", paper(file) if isinstance(file, str) else file), Options()) for file in files]
    hints = TypedHints(**{name: said.pop(name) for name in TypedHints._fields if name in said})
    return teach(sources, Lesson(Answers(locale, **said), hints))


def read_with(taught, file):
    return read_all(paper(file) if isinstance(file, str) else file, taught.template)
