"""The cost of reading scans beside OCRmyPDF alone, and how many scanned statements come out right.

    python -m benchmarks.scans [cost] [memory] [corpus]

Without a name all three run. `corpus` needs ../shared, and takes over an hour of CPU.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from samples.drawing.scan import Scanner

from .inputs import CARD, FOLDER, SERIES_NAME, page_count, statement
from .measure import PROOFSUM, measure, target

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
SCANNER = Scanner(dpi=300, grain=5)
COST_PAGES, MEMORY_PAGES = 3, (5, 60)
MEMORY_SLACK = 1.15
"""The file itself and its words are held, which is little beside one page's pixels."""
AT_LEAST = {"office": 98, "poor": 95, "photo": 90}
SEEDS = (101, 102)


def scanned(pages: int, series: str = SERIES_NAME) -> Path:
    path = FOLDER / f"{series}-{pages}-scanned.pdf"
    if not path.exists():
        path.write_bytes(SCANNER.scan(statement(pages, series).read_bytes()))
    return path


def cost(scratch: Path) -> bool:
    met = []
    for series in (SERIES_NAME, CARD):
        path = scanned(COST_PAGES, series)
        ours = measure(*PROOFSUM, "extract", path, "-o", scratch / "rows.csv")
        # As plain PDF, which spares it Ghostscript and the conversion to PDF/A.
        options = "--skip-text", "--deskew", "--output-type", "pdf"
        peer = measure(sys.executable, "-m", "ocrmypdf", *options, path, scratch / "out.pdf")
        pages = page_count(path)
        figure = f"{ours.cpu / pages:.1f} s, OCRmyPDF alone {peer.cpu / pages:.1f} s"
        met.append(target(f"CPU a page, {series}, {pages} pages", figure, ours.cpu <= peer.cpu))
    return all(met)


def memory(scratch: Path) -> bool:
    paths = [scanned(pages) for pages in MEMORY_PAGES]
    peaks = [measure(*PROOFSUM, "extract", path, "--jobs", "2", "-o", scratch / "rows.csv").megabytes for path in paths]
    figure = ", ".join(f"{peak:.0f} MB for {page_count(path)} pages" for path, peak in zip(paths, peaks, strict=True))
    return target("memory", figure, peaks[-1] <= MEMORY_SLACK * peaks[0])


def corpus(scratch: Path) -> bool:
    if not SHARED.is_dir():
        sys.exit(f"{SHARED} is not there, so the corpus cannot be scored.")
    met = [_score("the corpus's own scans", SHARED / "corpus", 80, "--only", "scanned")]
    for grade, at_least in AT_LEAST.items():
        for seed in SEEDS:
            folder = scratch / f"{grade}-{seed}"
            scan = SHARED / "tools/scan", SHARED / "corpus/cases", folder, "--grade", grade, "--seed", str(seed)
            subprocess.run([sys.executable, *scan], check=True)
            met.append(_score(f"{grade} scans, seed {seed}", folder, at_least))
    return all(met)


def _score(name: str, folder: Path, at_least: int, *options: str) -> bool:
    score = SHARED / "tools/score", folder, "--templates", ROOT / "tests/corpus_templates", "--at-least", str(at_least)
    command = "--command", Path(sys.executable).with_name("proofsum")
    done = subprocess.run([sys.executable, *score, *command, *options], stdout=subprocess.PIPE, text=True)
    *misses, summary = done.stdout.splitlines()
    print(*misses, sep="\n", end="\n" if misses else "")
    return target(name, summary, done.returncode == 0)


def main() -> None:
    parts = {part.__name__: part for part in (cost, memory, corpus)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    names = parser.parse_args().parts or list(parts)
    if unknown := set(names) - set(parts):
        parser.error(f"{', '.join(unknown)}: choose from {', '.join(parts)}")
    with tempfile.TemporaryDirectory() as scratch:
        met = [parts[name](Path(scratch)) for name in names]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
