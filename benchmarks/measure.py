"""Run a command in a process of its own, and measure it."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

PROOFSUM = (sys.executable, "-m", "proofsum")
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024

# A child's peak memory starts at its parent's, so a small Python stands between the benchmark and the command.
_LAUNCHER = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[2:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
with open(sys.argv[1], "w") as report:
    print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=report)
"""


class Cost(NamedTuple):
    cpu: float
    """Seconds, user and system, with those of the command's children."""
    wall: float
    megabytes: float
    """The peak resident memory of the largest process."""


def measure(*command: str | os.PathLike[str], runs: int = 1, statuses: tuple[int, ...] = (0,)) -> Cost:
    """The cheapest of several runs. Any other exit status stops the benchmark, since a failure is no measurement."""
    costs = []
    for _ in range(runs):
        with tempfile.NamedTemporaryFile("r") as report:
            start = time.perf_counter()
            done = subprocess.run([sys.executable, "-S", "-c", _LAUNCHER, report.name, *command], capture_output=True)
            wall = time.perf_counter() - start
            status, cpu, peak = report.read().split() or ("-1", "0", "0")
        if int(status) not in statuses:
            sys.exit(f"{' '.join(map(str, command))} exited with {status}:\n{done.stderr.decode()[-2000:]}")
        costs.append(Cost(float(cpu), wall, int(peak) * _RSS_UNIT / 1e6))
    return min(costs)


def target(name: str, figure: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'}  {name}: {figure}")
    return met
