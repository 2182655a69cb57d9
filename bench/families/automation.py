"""How soon a change sets off what depends on it, and what waiting for schedules costs."""

import json
import os
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from bench.harness import Contender, Contest, Sample
from bench.stage import Stage, bench
from support import BUILD, wait_until
from support.command import environment
from support.documents import datasource, script

TRIALS = 15
IDLE_SECONDS = 65  # more than one turn of each of the server's periodic chores


def start_a_worker(folder: Path) -> float:
    """The seconds until a new worker has answered a job that asks for nothing."""
    ours, theirs = socket.socketpair()
    command = ["sh", "-c", 'exec "$0" 3<&0', str(BUILD / "millrace-worker")]
    start = time.perf_counter()
    with theirs:
        worker = subprocess.Popen(command, stdin=theirs.fileno(), env=environment({}))
    with worker, ours, ours.makefile("rw") as channel:
        request = {"job": "parse", "folder": str(folder), "queries": []}
        print(json.dumps(request), file=channel, flush=True)
        assert json.loads(channel.readline())["event"] == "done"
        return time.perf_counter() - start


def seconds_between(earlier: str, later: str) -> float:
    return (datetime.fromisoformat(later) - datetime.fromisoformat(earlier)).total_seconds()


@bench
def dependent_run(stage: Stage) -> Iterator[Contest]:
    folder = stage.cleanup.enter_context(stage.serving("dependent")).new_folder()
    derived = datasource("~/below", source={"type": "derived", "sql": "FROM above"})
    folder.save(datasource("~/above"), derived)
    route = f"/api/datasources/{folder.item('above')['id']}"

    def delay() -> float:
        push: Any = folder.client.post(f"{route}/rows", {"mode": "replace", "rows": [{"n": 1}]})
        [rebuild] = folder.client.get(f"/api/runs/{push['id']}/effects", wait=60)["runs"]
        assert rebuild["status"] == "SUCCESS"
        committed = folder.client.get(route)["state"]["snapshot"]["created_at"]
        return seconds_between(committed, rebuild["started_at"])

    ours = Contender("Millrace", lambda: Sample(statistics.median(delay() for _ in range(TRIALS))))
    peer = Contender(
        "A worker's start",
        lambda: Sample(statistics.median(start_a_worker(stage.folder) for _ in range(TRIALS))),
        target=2,
    )
    yield Contest("From a commit to the start of the dependent run", ours, [peer])


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@bench
def idle_schedules(stage: Stage) -> Iterator[Contest]:
    server = stage.cleanup.enter_context(stage.serving("idle"))
    month = (datetime.now().month + 5) % 12 + 1
    scheduled = [
        script(
            f"~/s{n}", "SELECT 1", target=f"~/t{n}", schedule={"cron": f"{n % 60} 6 * {month} *"}
        )
        for n in range(1000)
    ]
    server.new_folder().save(*scheduled)

    # It is watched once, however many turns are asked for, since that takes so long.
    wait_until(lambda: len(server.worker_pids()) == 1, "the spare worker alone")
    time.sleep(1)
    processes = [server.process.pid, *server.worker_pids()]
    seconds = IDLE_SECONDS * min(stage.scale, 1)
    before = sum(map(cpu_seconds, processes))
    time.sleep(seconds)
    used = sum(map(cpu_seconds, processes)) - before
    yield Contest(
        "The processor time of an idle server with 1,000 schedules",
        Contender("Millrace", lambda: Sample(used, used)),
        [Contender("One core, for as long", lambda: Sample(seconds, seconds), target=0.01)],
        notes=lambda: f"{100 * used / seconds:.2f}% of a core",
    )
