"""A batch of statements: how it scales with processes, and how its memory scales with the files.

python -m benchmarks.batch [--files 1000] [--runs 3]
"""

import argparse
import datetime
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from samples.drawing import SERIES, render

from .inputs import FOLDER
from .measure import PROOFSUM, Cost, measure, target

STATEMENTS = [series for series in SERIES.values() if series.kind == "statement"]
MONTHS = 600
"""Dates start again after fifty years, so that a year printed in two digits keeps its century."""
SPEED_UP, MEMORY_GROWTH = 1.7, 1.5

# The peer: the files dealt out to separate Pythons that only call the API. It shows what this machine's cores give.
_LOOP = "import proofsum, sys\nfor path in sys.argv[1:]: proofsum.extract(path)"
_DEALER = f"""
import pathlib, subprocess, sys
paths, count = sorted(pathlib.Path(sys.argv[1]).iterdir()), int(sys.argv[2])
loops = [subprocess.Popen([sys.executable, "-c", {_LOOP!r}, *paths[at::count]]) for at in range(count)]
sys.exit(any([loop.wait() for loop in loops]))
"""


def statements(count: int) -> Path:
    """Return a folder of different statements, drawn for every sample bank in turn."""
    folder = FOLDER / f"batch-{count}"
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        path = folder / f"{number:05}.pdf"
        if not path.exists():
            turn, bank = divmod(number, len(STATEMENTS))
            year, month = divmod(turn % MONTHS, 12)
            first = datetime.date(2001 + year, month + 1, 1)
            path.write_bytes(render(STATEMENTS[bank].draw(number, first, opening=Decimal(1000 + number))))
    return folder


def cost(folder: Path, jobs: int, output: str) -> Cost:
    """Measure one run. Its output is removed first, so that it does not resume an earlier run."""
    shutil.rmtree(output, ignore_errors=True)
    return measure(*PROOFSUM, "extract", folder, "--jobs", str(jobs), "-o", output)


def peer(folder: Path, processes: int) -> Cost:
    """Measure plain Python processes that share out the files and only call the API."""
    return measure(sys.executable, "-c", _DEALER, folder, str(processes))


def quickest(runs: int, *trials: Callable[[], Cost]) -> list[Cost]:
    """Return each trial's quickest run. The trials take turns, so that a busy machine slows them all alike."""
    turns = [[trial() for trial in trials] for _ in range(runs)]
    return [min(costs, key=lambda cost: cost.wall) for costs in zip(*turns, strict=True)]


def show(name: str, files: int, cost: Cost) -> None:
    print(f"{name:28}{files:6}{cost.wall:9.2f}{cost.cpu:9.2f}{files / cost.wall:9.1f}{cost.megabytes:9.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    files, tenth, runs = arguments.files, max(2, arguments.files // 10), arguments.runs
    many, few = statements(files), statements(tenth)
    with tempfile.TemporaryDirectory() as scratch:
        one, two, loop, loops, small, mirrored = quickest(
            runs,
            lambda: cost(many, 1, f"{scratch}/one.csv"),
            lambda: cost(many, 2, f"{scratch}/two.csv"),
            lambda: peer(many, 1),
            lambda: peer(many, 2),
            lambda: cost(few, 2, f"{scratch}/few.csv"),
            lambda: cost(many, 2, f"{scratch}/out/"),
        )
        again = measure(*PROOFSUM, "extract", many, "-o", f"{scratch}/out/")
        same = Path(scratch, "one.csv").read_bytes() == Path(scratch, "two.csv").read_bytes()
    print(f"{os.cpu_count()} cores. Memory is the peak of the largest process.")
    print(f"{'':28}{'files':>6}{'wall s':>9}{'CPU s':>9}{'files/s':>9}{'MB':>9}")
    show("--jobs 1 -o FILE", files, one)
    show("--jobs 2 -o FILE", files, two)
    show("--jobs 2 -o FILE", tenth, small)
    show("--jobs 2 -o DIR/", files, mirrored)
    show("the same again, unchanged", files, again)
    show("peer: 1 x API, no output", files, loop)
    show("peer: 2 x API, no output", files, loops)
    print(f"The peer's two processes are {loop.wall / loops.wall:.2f} times as fast as its one.")
    speed_up, growth = one.wall / two.wall, two.megabytes / small.megabytes
    met = [
        target("one process and two write the same bytes", "yes" if same else "no", same),
        target(f"two processes at least {SPEED_UP} times as fast as one", f"{speed_up:.2f}", speed_up >= SPEED_UP),
        target(f"memory within {MEMORY_GROWTH} times that of a tenth", f"{growth:.2f}", growth <= MEMORY_GROWTH),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
