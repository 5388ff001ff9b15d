"""How long `learn` takes beside `extract`, and how many random layouts it learns from one document.

python -m benchmarks.learn [FIRST_SEED]
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tests.learning.layouts import LOCALES, grade, grade_invoice

from .inputs import CARD, SERIES_NAME, statement
from .measure import PROOFSUM, measure, target

LAYOUTS = 100
FRESH_SEED = 50_000
"""The tests and the work on the learner used seeds below this one."""
PAGES = (3, 30, 300)
MOST_TIMES = 3


def is_quick(series: str, pages: int) -> bool:
    pdf = statement(pages, series)
    with tempfile.TemporaryDirectory() as folder:
        template, rows = Path(folder, "learned.json"), Path(folder, "rows.csv")
        learning = measure(*PROOFSUM, "learn", pdf, "--locale", LOCALES[series], "-o", template, "--force", runs=3).cpu
        reading = measure(*PROOFSUM, "extract", pdf, "-t", template, "-o", rows, runs=3).cpu
    figure = f"{learning:.2f} s and {reading:.2f} s of CPU, {learning / reading:.1f} times"
    name = f"{pages} pages of {series} are learned in at most {MOST_TIMES} times their extraction"
    return target(name, figure, learning <= MOST_TIMES * reading)


def is_sound(what: str, grade_of: Callable[[int], str], first_seed: int, percent: int) -> bool:
    grades = Counter(map(grade_of, range(first_seed, first_seed + LAYOUTS)))
    figure = ", ".join(f"{grades[name]} {name}" for name in ("right", "text", "refused", "WRONG", "LEAK"))
    met = 100 * grades["right"] >= percent * LAYOUTS and not grades["WRONG"] and not grades["LEAK"]
    return target(f"{percent}% of {LAYOUTS} random {what} read a second document right", figure, met)


def main(first_seed: int) -> bool:
    met = [
        is_sound("statement layouts", grade, first_seed, 90),
        is_sound("invoice layouts", grade_invoice, first_seed, 90),
        is_sound("invoice layouts in unknown words", partial(grade_invoice, disguised=True), first_seed, 70),
        *(is_quick(series, pages) for series in (SERIES_NAME, CARD) for pages in PAGES),
    ]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else FRESH_SEED))
