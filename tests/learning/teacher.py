"""Learn from some PDFs and read others, as the two commands do."""

from proofsum.drafting.questions import Answers
from proofsum.learning.teaching import teach
from proofsum.pipeline import Options
from proofsum.reading.source import Source
from tests.paper import paper, read_all


def learned(*files, locale=None, **said):
    """Text is drawn as one page. `said` holds options, such as dates="day-first"."""
    sources = [(Source("file.pdf", paper(file) if isinstance(file, str) else file), Options()) for file in files]
    return teach(sources, Answers({f"--{name.replace('_', '-')}": value for name, value in said.items()}, locale))


def read_with(taught, file):
    return read_all(paper(file) if isinstance(file, str) else file, taught.template)
