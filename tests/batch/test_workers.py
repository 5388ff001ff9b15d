"""Real processes that crash, hang and are interrupted."""

import contextlib
import json
import os
import shutil
import signal
import socket
import threading

import psutil
import pytest

from tests.batch.month_end import (
    FEBRUARY,
    JANUARY,
    MARCH,
    PLAIN_TEMPLATE,
    amounts,
    expected_amounts,
    is_gone,
    lay_out,
    plain,
    start,
    tree,
    wait_for,
    workers_of,
)
from tests.paper import SAMPLES


@pytest.mark.parametrize(
    ("mishap", "flags", "message"),
    [(signal.SIGKILL, [], "the process that read it died"), (signal.SIGSTOP, ["--timeout", 6], "more than 6 seconds")],
    ids=["crashed", "hung"],
)
def test_a_lost_worker_costs_only_its_own_file(tmp_path, mishap, flags, message):
    with start(tmp_path, "extract", JANUARY, FEBRUARY, MARCH, "--jobs", 1, *flags) as run:
        (worker,) = workers_of(run.pid)
        worker.send_signal(mishap)
        rows, said = run.communicate()
    assert (run.returncode, amounts(rows)) == (3, expected_amounts(FEBRUARY, MARCH))
    assert f"{JANUARY}: error: " in said
    assert message in said
    assert is_gone(worker)


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_tesseract_is_ended_with_the_worker_that_started_it(tmp_path):
    def suspend_tesseract():
        for child in worker.children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                if child.name() == "tesseract" and "-l" in child.cmdline():
                    child.suspend()  # It can then not end by finishing its page.
                    return child
        return None

    with start(tmp_path, "check", SAMPLES / "scanned/2025-04.pdf", "--timeout", 600, "--jobs", 1) as run:
        (worker,) = workers_of(run.pid)
        tesseract = wait_for(suspend_tesseract)
        worker.kill()
        run.communicate()
    assert run.returncode == 3
    wait_for(lambda: is_gone(tesseract))


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_stopped_run_leaves_the_earlier_output_and_no_worker_or_temporary_file(cli, tmp_path, server, stop, status):
    asked, released = threading.Event(), threading.Event()
    server.pages["/slow.pdf"] = lambda handler: (asked.set(), released.wait(60))
    lay_out(tmp_path, {"out.csv": b"earlier"})
    arguments = ["extract", JANUARY, f"http://{server.host}/slow.pdf", "-o", "out.csv", "--report", "audit.json"]
    with start(tmp_path, *arguments, env=os.environ | {"TMPDIR": str(tmp_path)}) as run:
        assert asked.wait(60)
        workers = workers_of(run.pid)
        run.send_signal(stop)
        _, said = run.communicate()
        released.set()
    wait_for(lambda: all(map(is_gone, workers)))
    assert (run.returncode, "Traceback" in said) == (status, False)
    if stop == signal.SIGKILL:  # Only the next run can remove the killed one's empty folder.
        cli("check", JANUARY, env=os.environ | {"TMPDIR": str(tmp_path)})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"out.csv": b"earlier"}


def test_a_run_that_was_interrupted_is_resumed_to_the_same_bytes(cli, tmp_path):
    inputs = sorted(SAMPLES.glob("[m-t]*"))
    with start(tmp_path, "extract", *inputs, "-o", "out/", "--jobs", 1) as run:
        wait_for(lambda: list(tmp_path.glob("out/.proofsum/*.json")))
        run.send_signal(signal.SIGINT)
        assert "interrupted" in run.communicate()[1]
    cli("extract", *inputs, "-o", "whole/")
    part, whole = tree(tmp_path / "out"), tree(tmp_path / "whole")
    assert part.items() < whole.items()
    assert "unchanged since the last run" in cli("extract", *inputs, "-o", "out/").stderr
    assert tree(tmp_path / "out") == whole


def test_a_cluster_that_loses_a_worker_gives_the_bytes_of_one_job(cli, tmp_path):
    distributed = pytest.importorskip("distributed")
    samples = {f"in/{path.parent.name}/{path.name}": path for path in SAMPLES.glob("[c-t]*/2025-0[1-4].pdf")}
    # The workers have another folder than the command, so they can open none of these relative paths.
    lay_out(tmp_path, samples | {"in/own.pdf": plain(), "t/plain.json": PLAIN_TEMPLATE})
    command = ["extract", "in", "--templates", "t", "-f", "json"]
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        address, pid = min(client.run(os.getpid).items())
        with start(tmp_path, *command, "-o", "cluster.json", "--scheduler", cluster.scheduler_address) as run:
            workers_of(pid)
            assert client.processing()[address]
            os.kill(pid, signal.SIGKILL)
            _, said = run.communicate()
        assert address not in client.nthreads()
    alone = cli(*command, "-o", "alone.json", "--jobs", 1)
    assert (tmp_path / "cluster.json").read_bytes() == (tmp_path / "alone.json").read_bytes()
    assert (run.returncode, said) == (alone.returncode, alone.stderr)
    documents = json.loads((tmp_path / "cluster.json").read_bytes())["documents"]
    assert {document["file"] for document in documents if document["status"] != "error"} == {*samples, "in/own.pdf"}


def test_a_scheduler_that_does_not_answer_is_a_clear_error(monkeypatch):
    pytest.importorskip("distributed")
    from proofsum.batch import cluster
    from proofsum.errors import ProofsumError

    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(ProofsumError, match="cannot reach the Dask scheduler"):
            cluster.DaskExecutor(f"tcp://127.0.0.1:{unheard.getsockname()[1]}")
