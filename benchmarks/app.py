"""How soon the app has a folder's statements and scans on its first page, at its first start and at its second.

python -m benchmarks.app [--files 1000]
"""

import argparse
import json
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from samples.drawing.scan import Scanner

from .batch import statements
from .measure import PROOFSUM, target

SCANS = 5
RESTART_SECONDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--files", type=int, default=1000)
    count = parser.parse_args().files
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(statements(count), Path(name, "client")))
        for path in sorted(folder.glob("*.pdf"))[:SCANS]:
            path.write_bytes(Scanner().scan(path.read_bytes()))
        first, second = seconds_until_read(folder, count), seconds_until_read(folder, count)
    print(f"{count} statements, {SCANS} of them scanned: {first:.1f} s at the first start")
    sys.exit(not target(f"back within {RESTART_SECONDS} s of a restart", f"{second:.1f} s", second <= RESTART_SECONDS))


def seconds_until_read(folder: Path, count: int) -> float:
    """Return the wall time from the command to a first page on which no file is still being read."""
    start, opener = time.perf_counter(), build_opener(ProxyHandler({}))
    with subprocess.Popen([*PROOFSUM, "app", folder, "--no-browser"], stdout=subprocess.PIPE, text=True) as app:
        address = re.search(r"http\S+", app.stdout.readline())[0]
        while (overview := json.load(opener.open(f"{address}overview")))["busy"]:
            time.sleep((time.perf_counter() - start) / 20)
        seconds = time.perf_counter() - start
        app.send_signal(signal.SIGINT)
    if len(overview["files"]) != count or overview["attention"]:
        sys.exit(f"Not every file was read: {overview['attention'][:1]}")
    return seconds


if __name__ == "__main__":
    main()
