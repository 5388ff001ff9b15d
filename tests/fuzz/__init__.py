"""Seeded fuzzing of the parsers. `FUZZ_TIMES=100 pytest tests/fuzz` tries a hundred times as many inputs."""

import os

from hypothesis import HealthCheck, settings

from proofsum.formats.json_file import write_json
from proofsum.formats.verdict import describe


def examples(count):
    times = int(os.environ.get("FUZZ_TIMES", "1"))
    return settings(
        max_examples=count * times, derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
    )


def report(documents):
    """Whatever was read must also be fit to show."""
    assert all(describe(document) for document in documents)
    assert b"".join(write_json(documents))
