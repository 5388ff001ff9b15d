"""How long `learn` takes beside `extract`, and how many random layouts it learns from one month.

python -m benchmarks.learn [FIRST_SEED]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.learning.layouts import grade

from .inputs import statement
from .measure import PROOFSUM, measure, target

LAYOUTS = 100
FRESH_SEED = 10_000
"""The tests use the seeds below."""


def main(first_seed: int) -> bool:
    pdf = statement(5)
    with tempfile.TemporaryDirectory() as folder:
        template = Path(folder, "learned.json")
        learning = measure(*PROOFSUM, "learn", pdf, "-o", template, "--force", runs=5).cpu
        reading = measure(*PROOFSUM, "extract", pdf, "-o", Path(folder, "rows.csv"), runs=5).cpu
    figure = f"{learning:.2f} s and {reading:.2f} s of CPU, {learning / reading:.1f} times"
    quick = target("five pages are learned in under 10 times their extraction", figure, learning < 10 * reading)
    grades = Counter(map(grade, range(first_seed, first_seed + LAYOUTS)))
    figure = ", ".join(f"{grades[name]} {name}" for name in ("right", "text", "refused", "WRONG", "LEAK"))
    sound = grades["right"] >= 0.9 * LAYOUTS and not grades["WRONG"] and not grades["LEAK"]
    return target(f"90% of {LAYOUTS} random layouts read a second month right", figure, sound) and quick


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else FRESH_SEED))
