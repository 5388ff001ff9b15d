"""Folders of statements, and a view of the command's processes."""

import csv
import io
import json
import shutil
import subprocess
import sys
import time

import psutil

from tests.paper import SAMPLES, expected_rows, paper
from tests.statements import HEADER, TEMPLATE, summary

JANUARY, FEBRUARY, MARCH = (SAMPLES / f"thornfield-current/2025-0{month}.pdf" for month in (1, 2, 3))
CARD, INVOICE = SAMPLES / "meridian-card/2025-01.pdf", SAMPLES / "copperleaf-invoice/2025-01.pdf"
MISPRINT = SAMPLES / "does-not-add-up/2025-04.pdf"
PLAIN_TEMPLATE = json.dumps(
    {"format": 1, "identify": {"all": ["New balance", "Opening balance", "Books"]}} | TEMPLATE
).encode()


def plain(amount="-5.00", **options):
    """A statement of one row, for PLAIN_TEMPLATE. It reconciles if the amount is -5.00."""
    return paper(f"{summary('95.00')}{HEADER}\n03/04     {'Books':29}{amount}", **options)


def lay_out(folder, files):
    """Each file is given as a sample's path or as bytes."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            (folder / name).write_bytes(content)
        else:
            shutil.copy(content, folder / name)


def tree(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".proofsum" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def amounts(data):
    text = data.decode() if isinstance(data, bytes) else data
    return [row["amount"] for row in csv.DictReader(io.StringIO(text))]


def expected_amounts(*samples):
    return [row["amount"] for sample in samples for row in expected_rows(sample)]


def start(folder, *arguments, **options):
    command = [sys.executable, "-m", "proofsum", *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes | options)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return found


def workers_of(pid):
    """Waits for the first. A child that has not yet become a worker still has its parent's command line."""
    parent = psutil.Process(pid)
    return wait_for(lambda: [child for child in parent.children() if "proofsum.batch.worker" in child.cmdline()])


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
