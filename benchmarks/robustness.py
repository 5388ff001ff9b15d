"""Damaged files end in the right rows or a refusal, and no tampered document is reconciled.

python -m benchmarks.robustness [--damaged 1000] [--tampered 10000] [--learned 1000] [--scans 100]
                                [--seed 0] [--keep DIR]
"""

import argparse
import csv
import datetime
import sys
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple

from proofsum import Document, InputError, ProofsumError, extract, learn
from proofsum.document import flat_rows
from proofsum.extraction import process
from proofsum.formats.verdict import describe
from proofsum.notation.plain import plain
from proofsum.pipeline import Options
from proofsum.reading.source import Source
from proofsum.templating.library import Library
from samples.drawing import SERIES, render, tamper
from samples.drawing.scan import Scanner
from tests.learning.layouts import LOCALES

from .damage import DAMAGES
from .measure import target
from .scan_damage import DPI, SCAN_DAMAGES

SAMPLES = Path(__file__).parent.parent / "samples"
TAMPERINGS = {
    tamper.change_digit: 10,
    tamper.swap_digits: 2,
    tamper.flip_sign: 2,
    tamper.drop_row: 2,
    tamper.double_row: 2,
    tamper.drop_cancelling_pair: 1,
    tamper.drop_page: 1,
}
"""How many copies of one drawing each spoils."""
SCAN_COLUMNS = ("account", "number", "date", "value_date", "amount", "balance", "quantity", "unit_price")
"""A scan is judged by these columns, because nothing proves a description."""
LONG_SHARE = 0.15
"""Of the drawings, so many run over several pages. The rest are short, which costs a third as much."""

Outcome = Literal["right", "held back", "refused", "WRONG", "CRASH"]
OUTCOMES: tuple[Outcome, ...] = ("right", "held back", "refused", "WRONG", "CRASH")
Rows = Sequence[Mapping[str, str]]


class Case(NamedTuple):
    kind: str
    source: Source
    rows: Rows
    """What the generator printed, before any harm was done."""
    tampered: bool = False
    locale: str | None = None
    """With a locale, the file is read by a template that is learned from itself."""


def damaged(seed: int) -> Iterator[Case]:
    samples = []
    for path in sorted(SAMPLES.glob("*/*")):
        scanned = "scan" in path.parent.name + path.name
        if path.suffix in (".pdf", ".docx", ".xlsx") and not scanned and path.with_suffix(".csv").exists():
            with path.with_suffix(".csv").open(encoding="utf-8", newline="") as file:
                samples.append((path, path.read_bytes(), list(csv.DictReader(file))))
    for number in count():
        rng = Random(f"damaged {seed} {number}")
        (path, data, rows), damage = rng.choice(samples), rng.choice(DAMAGES)
        yield Case(
            damage.__name__, Source(f"damaged-{number}-{path.parent.name}{path.suffix}", damage(data, rng)), rows
        )


def tampered(seed: int, library: Library, learned: bool = False) -> Iterator[Case]:
    """Each drawing is first read as it is, since spoiling one that is refused anyway would prove nothing."""
    names = [name for name, series in SERIES.items() if series.kind != "table"]
    for number in count():
        rng, name = Random(f"tampered {seed} {number}"), names[number % len(names)]
        month = datetime.date(rng.randint(2020, 2030), rng.randint(1, 12), 1)
        rows = rng.randint(40, 80) if rng.random() < LONG_SHARE else rng.randint(1, 12)
        drawing = SERIES[name].draw(rng.getrandbits(32), month, rows=rows)
        locale = LOCALES.get(name) if learned else None
        if learned and not (locale and _learns(Source(name, render(drawing)), locale)):
            continue
        if judge(Case("", Source(name, render(drawing)), drawing.rows), library) != "right":
            sys.exit(f"drawing {number} of {name} is not read right even before it is tampered with")
        for copy, spoil in enumerate(Counter(TAMPERINGS).elements()):
            try:
                spoiled = spoil(tamper.without_counts(drawing) if learned else drawing, rng)
            except ValueError:
                continue
            source = Source(f"tampered-{number}-{copy}-{name}.pdf", render(spoiled))
            yield Case(spoil.__name__, source, drawing.rows, tampered=True, locale=locale)


def scans(seed: int, library: Library) -> Iterator[Case]:
    """Yield scans that are marked on a row's date or last cell, or that had a digit changed before the scan."""
    scanner, names = Scanner(DPI), [name for name, series in SERIES.items() if series.kind != "table"]
    for number in count():
        rng = Random(f"scan {seed} {number}")
        name, damage = rng.choice(names), (*SCAN_DAMAGES, None)[number % (len(SCAN_DAMAGES) + 1)]
        drawing = SERIES[name].draw(rng.getrandbits(32), datetime.date(2025, rng.randint(1, 12), 1), rows=8)
        pdf = render(drawing if damage else tamper.change_digit(drawing, rng))
        sheets = list(scanner.sheets(pdf))
        if damage:
            row = rng.choice(process(Source(name, pdf), Options(), library)[0].rows)
            cell = row.cells.get("date") or next(reversed(row.cells.values()))
            left, top, right, bottom = (edge * DPI / 72 for edge in cell.box)
            damage(sheets[cell.page - 1], (rng.uniform(left, (left + right) / 2), (top + bottom) / 2), rng)
        proved = [{column: row[column] for column in SCAN_COLUMNS if column in row} for row in drawing.rows]
        source = Source(f"scan-{number}-{name}.pdf", scanner.bind(scanner.copies(sheets)))
        yield Case(damage.__name__ if damage else "change_digit", source, proved, tampered=not damage)


def judge(case: Case, library: Library) -> Outcome:
    """Where a file holds several documents, those that are reconciled beside one held back must be right too."""
    try:
        if case.locale:
            return "WRONG" if _learns(case.source, case.locale) else "held back"
        documents = process(case.source, Options(), library)
        for document in documents:
            describe(document)
    except InputError:
        return "refused"
    except Exception:
        traceback.print_exc()
        return "CRASH"
    passed = [_rows(document, case.rows[0]) for document in documents if document.reconciled]
    if len(passed) == len(documents):
        return "right" if not case.tampered and [row for rows in passed for row in rows] == list(case.rows) else "WRONG"
    return "held back" if all(_is_one_document(rows, case.rows) for rows in passed) else "WRONG"


def _learns(source: Source, locale: str) -> bool:
    try:
        documents = extract(source.data, learn(source.data, locale=locale))
    except ProofsumError:
        return False
    return all(document.reconciled for document in documents)


def _rows(document: Document, columns: Mapping[str, str]) -> Rows:
    return [{name: plain(row.get(name)) or "" for name in columns} for row in flat_rows(document)]


def _is_one_document(rows: Rows, expected: Rows) -> bool:
    return not rows or rows == [row for row in expected if tamper.document_of(row) == tamper.document_of(rows[0])]


def run(title: str, cases: Iterator[Case], library: Library, keep: Path | None) -> bool:
    start = time.process_time()
    counts: dict[str, Counter[Outcome]] = defaultdict(Counter)
    for case in cases:
        outcome = judge(case, library)
        counts[case.kind][outcome] += 1
        if outcome in ("WRONG", "CRASH"):
            print(f"{outcome}: {case.source.name} ({case.kind})", file=sys.stderr)
            if keep:
                keep.mkdir(parents=True, exist_ok=True)
                (keep / case.source.name).write_bytes(case.source.data)
    total: Counter[Outcome] = sum(counts.values(), Counter())
    print(f"\n{title:18}" + "".join(f"{outcome:>11}" for outcome in OUTCOMES))
    for kind, found in [*sorted(counts.items()), ("all", total)]:
        print(f"{kind.replace('_', ' '):18}" + "".join(f"{found[outcome]:11,}" for outcome in OUTCOMES))
    figure = f"{total['CRASH']} crashes, {total['WRONG']} wrongly reconciled ({time.process_time() - start:.0f} CPU s)"
    return target(f"{total.total():,} {title}", figure, not total["CRASH"] and not total["WRONG"])


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.robustness", description=__doc__.splitlines()[0])
    parser.add_argument("--damaged", type=int, default=1000, metavar="N", help="damaged copies of the samples")
    parser.add_argument("--tampered", type=int, default=10_000, metavar="N", help="documents with a fault drawn in")
    parser.add_argument("--learned", type=int, default=1000, metavar="N", help="such documents, given to `learn`")
    parser.add_argument("--scans", type=int, default=100, metavar="N", help="scans with a mark or a changed digit")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save each file that crashes or is wrong here")
    given, library = parser.parse_args(arguments), Library()
    runs = (
        ("damaged files", damaged(given.seed), given.damaged),
        ("tampered files", tampered(given.seed, library), given.tampered),
        ("tampered teachers", tampered(given.seed, library, learned=True), given.learned),
        ("spoiled scans", scans(given.seed, library), given.scans),
    )
    met = [run(title, islice(cases, size), library, given.keep) for title, cases, size in runs if size]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
