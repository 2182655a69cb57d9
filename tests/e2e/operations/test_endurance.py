"""What the server holds does not grow with the work that it has done."""

import itertools
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support import wait_until
from support.documents import datasource, numbering, script

ROUNDS = 10

# SQLite's caches fill as the catalog grows, and the allocator keeps some of what was freed.
SLACK_BYTES = 4 << 20

# The pools of readers and of threads keep a few that are idle.
SLACK_COUNT = 4


def holdings(server):
    """Its own memory in bytes, its descriptors and its threads, once it is at rest."""
    process = Path(f"/proc/{server.process.pid}")
    wait_until(lambda: not any((server.data / "jobs").iterdir()), "the jobs' folders to go")
    wait_until(lambda: len(server.worker_pids()) == 1, "the workers to go, but the spare")
    status = dict(re.findall(r"(\w+):\s+(\d+)", (process / "status").read_text()))
    return int(status["RssAnon"]) << 10, len(list(process.glob("fd/*"))), int(status["Threads"])


@pytest.mark.slow
@pytest.mark.release_only
def test_memory_and_descriptors_are_flat_over_10000_runs(start_server):
    server = start_server(MILLRACE_GRACE_PERIOD=0)
    folder = server.new_folder()
    folder.save(
        numbering("~/flow", "~/numbers", overwrite=True),
        datasource("~/pushed"),
        script("~/failing", "SELECT error('On purpose') AS n", target="~/never"),
    )
    rows = f"/api/datasources/{folder.item('pushed')['id']}/rows"
    kinds_of_run = [
        lambda n: folder.run("flow", params={"n": n}),
        lambda n: server.admin.post(rows, {"mode": "replace", "rows": [{"n": n}]}),
        lambda n: folder.upload("uploaded", f"n\n{n}\n"),
        lambda n: folder.run("failing", "FAILURE"),
    ]
    folder.upload("uploaded", "n\n0\n")
    numbers = itertools.count()

    def repeat(run):
        for _ in range(10_000 // ROUNDS // len(kinds_of_run)):
            run(next(numbers))

    held = []
    for _ in range(ROUNDS):
        with ThreadPoolExecutor(len(kinds_of_run)) as clients:
            list(clients.map(repeat, kinds_of_run))
        held.append(holdings(server))
        print(*held[-1], flush=True)

    assert server.admin.get("/api/runs", limit=0)["total"] > 10_000
    memory, descriptors, threads = zip(*held, strict=True)
    half = ROUNDS // 2
    assert min(memory[-2:]) <= max(memory[:half]) + SLACK_BYTES, memory
    assert min(descriptors[-2:]) <= max(descriptors[:half]) + SLACK_COUNT, descriptors
    assert min(threads[-2:]) <= max(threads[:half]) + SLACK_COUNT, threads
