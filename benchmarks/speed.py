"""proofsum's CPU time and memory for the whole job, beside its peers on the same files.

    python -m benchmarks.speed [--quick]

camelot and monopoly are installed once into build/benchmarks/peers. monopoly needs a C++ compiler and Poppler's
headers (libpoppler-cpp-dev). --quick leaves out camelot, the 3,000 pages and the repeats of slow peers.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from proofsum.templating.files import SCHEMA, SHIPPED

from .inputs import CARD, FOLDER, SERIES_NAME, merged, page_count, statement
from .measure import PROOFSUM, Cost, measure, target

PEERS = FOLDER / "peers"
PEER_VERSIONS = ("monopoly-core==0.23.4", "camelot-py==2.1.0")
TEMPLATES = 500
SHORT_RUNS = 9

_PDFIUM = "import sys, pypdfium2\nfor page in pypdfium2.PdfDocument(sys.argv[1]): page.get_textpage().get_text_range()"
_PLUMBER = "import sys, pdfplumber\nfor page in pdfplumber.open(sys.argv[1]).pages: page.extract_words(); page.close()"
_CAMELOT = "import sys, camelot\ncamelot.read_pdf(sys.argv[1], pages='all', flavor='stream')"

Command = tuple[str | Path, ...]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed program has its bytecode, as the peers do.
    install_peers()
    results = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        measure(*extract(statement(3), scratch))
        for series in (SERIES_NAME, CARD):
            results += long_statement(series, scratch, quick) + short_statement(series, scratch)
        results += growth(scratch, quick) + identification(scratch)
    print()
    sys.exit(not all([target(*result) for result in results]))  # noqa: C419 (every target is printed)


def install_peers() -> None:
    stamp, wanted = PEERS / "installed", " ".join(PEER_VERSIONS)
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing {wanted}", file=sys.stderr)
    subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
    if subprocess.run([PEERS / "bin/python", "-m", "pip", "install", "--quiet", *PEER_VERSIONS]).returncode:
        sys.exit("The peers could not be installed. monopoly needs a C++ compiler and libpoppler-cpp-dev.")
    stamp.write_text(wanted)


def extract(path: Path, scratch: Path) -> Command:
    """It exits with 0 only if the statement is reconciled."""
    return (*PROOFSUM, "extract", path, "-o", scratch / "proofsum.csv")


def monopoly(path: Path, scratch: Path) -> Command:
    return (PEERS / "bin/monopoly", path, "--preserve-filename", "-o", scratch)


def compare(path: Path, commands: dict[str, tuple[Command, int]]) -> dict[str, Cost]:
    """Each command's cheapest run. They take turns, so that a busy spell of the machine falls on all."""
    runs: dict[str, list[Cost]] = {name: [] for name in commands}
    for turn in range(max(count for _, count in commands.values())):
        for name, (command, count) in commands.items():
            if turn < count:
                runs[name].append(measure(*command))
    costs = {name: min(found) for name, found in runs.items()}
    print(f"\n{path.name}, {page_count(path)} pages\n  {'':28}{'CPU s':>8}{'x proofsum':>12}{'peak MB':>9}")
    for name, cost in costs.items():
        print(f"  {name:28}{cost.cpu:8.2f}{cost.cpu / costs['proofsum'].cpu:12.2f}{cost.megabytes:9.0f}", flush=True)
    return costs


def monopoly_converted(path: Path, scratch: Path) -> bool:
    """It exits with 0 even when it refuses a file. A refusal is not the whole job, so it sets no target."""
    files = scratch / f"{path.stem}.csv", scratch / "proofsum.csv"
    theirs, ours = (len(file.read_bytes().splitlines()[1:]) if file.exists() else 0 for file in files)
    print(f"  monopoly wrote {theirs} of the {ours} rows" if theirs else "  monopoly refused the file: no target")
    return bool(theirs)


Result = tuple[str, str, bool]


def long_statement(series: str, scratch: Path, quick: bool) -> list[Result]:
    path, slow_runs = statement(300, series), 1 if quick else 2
    commands = {
        "proofsum": (extract(path, scratch), 3 if quick else 5),
        "PDFium, text alone": ((sys.executable, "-c", _PDFIUM, path), 3),
        "pdfplumber, words alone": ((sys.executable, "-c", _PLUMBER, path), slow_runs),
        "monopoly": (monopoly(path, scratch), slow_runs),
    }
    if not quick:
        commands["camelot stream, grids alone"] = ((PEERS / "bin/python", "-c", _CAMELOT, path), 1)
    costs = compare(path, commands)
    ours = costs["proofsum"]
    plumber, rival = (costs[name].cpu / ours.cpu for name in ("pdfplumber, words alone", "monopoly"))
    results = [
        (f"{series}, 300 pages: 13 times as fast as pdfplumber's words", f"{plumber:.1f} times", plumber >= 13),
        (f"{series}, 300 pages: under 200 MB", f"{ours.megabytes:.0f} MB", ours.megabytes < 200),
    ]
    if monopoly_converted(path, scratch) or series == CARD:
        results.append((f"{series}, 300 pages: 2.5 times as fast as monopoly", f"{rival:.1f} times", rival >= 2.5))
    return results


def short_statement(series: str, scratch: Path) -> list[Result]:
    path = statement(3, series)
    commands = {"proofsum": (extract(path, scratch), SHORT_RUNS), "monopoly": (monopoly(path, scratch), SHORT_RUNS)}
    costs = compare(path, commands)
    share = costs["proofsum"].cpu / costs["monopoly"].cpu
    if monopoly_converted(path, scratch) or series == CARD:
        return [(f"{series}, 3 pages: a quarter of monopoly's time", f"{share:.0%}", share <= 0.25)]
    return []


def growth(scratch: Path, quick: bool) -> list[Result]:
    """The shorter file is run before and after the longer one, and the middle times are compared."""
    short, long = (statement(pages) for pages in ((30, 300) if quick else (300, 3000)))
    costs: dict[Path, list[Cost]] = {short: [], long: []}
    for path in (short, short, long) * 3:
        costs[path].append(measure(*extract(path, scratch)))
    less, more = (statistics.median(cost.cpu for cost in found) for found in costs.values())
    times, peak = more / less * 10 * page_count(short) / page_count(long), costs[long][0].megabytes
    figure = f"{times:.1f} times ({less:.2f} s for {page_count(short)} pages, {more:.2f} s for {page_count(long)})"
    results = [("ten times the pages: at most 11 times the CPU", figure, times <= 11)]
    peaks = {} if quick else {SERIES_NAME: peak, "merged": measure(*extract(merged(3000), scratch)).megabytes}
    return results + [
        (f"{name}, 3,000 pages: under 200 MB", f"{each:.0f} MB", each < 200) for name, each in peaks.items()
    ]


def identification(scratch: Path) -> list[Result]:
    """Copies of the shipped templates, each for another publisher, against naming the right one."""
    folder, path = scratch / "templates", statement(3)
    folder.mkdir()
    shipped = [json.loads(file.read_bytes()) for file in sorted(SHIPPED.glob("*.json")) if file != SCHEMA]
    for number in range(TEMPLATES - len(shipped)):
        copy = shipped[number % len(shipped)] | {"identify": {"all": ["Balance", f"Publisher {number}"]}}
        (folder / f"publisher-{number}.json").write_text(json.dumps(copy, indent=2))
    among = f"among {TEMPLATES} templates"
    commands = {
        "proofsum": ((*extract(path, scratch), "-t", SERIES_NAME), 2 * SHORT_RUNS),
        among: ((*extract(path, scratch), "--templates", folder), 2 * SHORT_RUNS),
    }
    costs = compare(path, commands)
    added = costs[among].cpu / costs["proofsum"].cpu - 1
    return [(f"identifying {among} adds at most 20%", f"{added:.0%}", added <= 0.2)]


if __name__ == "__main__":
    main()
