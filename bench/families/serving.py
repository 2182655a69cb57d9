"""The server's rate of answers, and its memory at rest."""

import re
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.harness import Contender, Contest, Sample
from bench.stage import Stage, bench
from support import Server, wait_until
from support.documents import script

REQUESTS = 100_000
CONNECTIONS = 32
SECONDS = 3
ENDLESS = "SELECT sum(hash(i)) AS n FROM range(1000000000000) AS numbers(i)"


def asking(server: Server, route: str) -> Callable[[], Sample]:
    """A turn whose seconds are those that REQUESTS take, at the rate that wrk finds."""
    load = ["--threads=1", f"--connections={CONNECTIONS}", f"--duration={SECONDS}s"]
    header = f"--header=Authorization: Bearer {server.admin.token}"

    def turn() -> Sample:
        report = subprocess.check_output(["wrk", *load, header, server.url + route], text=True)
        rate = re.search(r"Requests/sec: *(\S+)", report)
        assert rate and "Non-2xx" not in report and "Socket errors" not in report, report
        return Sample(REQUESTS / float(rate[1]))

    return turn


@bench
def http_rate(stage: Stage) -> Iterator[Contest]:
    with stage.serving("rate") as server:
        folder = server.new_folder()
        folder.save(script("~/short", "SELECT 1 AS n", target="~/one"))
        folder.save(*(script(f"~/long{n}", ENDLESS, target=f"~/sum{n}") for n in range(2)))
        health = Contender("`GET /api/health`", asking(server, "/api/health"), target=2)

        def contest(title: str, run: int) -> Contest:
            ours = Contender("`GET /api/runs/ID` with a token", asking(server, f"/api/runs/{run}"))
            return Contest(title, ours, [health])

        title = f"{REQUESTS:,} requests over {CONNECTIONS} connections"
        yield contest(title, folder.run("short")["id"])

        runs = [folder.launch(f"long{n}") for n in range(2)]

        def are_computing() -> bool:
            return all(server.admin.get(f"/api/runs/{run}")["progress"] for run in runs)

        wait_until(are_computing, "the runs to start")
        yield contest(f"{title}, while two runs compute", runs[0])
        assert are_computing()


def resident_megabytes(*pids: int) -> float:
    """What the processes hold in memory. The pages of a library that several use count once."""
    private = 0
    shared: dict[tuple[str, str], int] = {}
    mapping = r"^\w+-\w+ \S+ (\w+) \S+ (\d+).*?^Rss: +(\d+).*?^Anonymous: +(\d+)"
    for pid in pids:
        maps = Path(f"/proc/{pid}/smaps").read_text()
        for offset, inode, resident, own in re.findall(mapping, maps, re.M | re.S):
            private += int(own)
            shared[inode, offset] = max(shared.get((inode, offset), 0), int(resident) - int(own))
    return (private + sum(shared.values())) / 1024


def is_asleep(pid: int) -> bool:
    return "poll" in Path(f"/proc/{pid}/wchan").read_text()


@bench
def idle_memory(stage: Stage) -> Iterator[Contest]:
    with stage.serving("memory") as server:
        server.new_folder().table("numbers", "FROM range(1000)")
        wait_until(lambda: [*map(is_asleep, server.worker_pids())] == [True], "the spare worker")
        own = resident_megabytes(server.process.pid)
        both = resident_megabytes(server.process.pid, *server.worker_pids())

    def contest(title: str, megabytes: float, target: float) -> Contest:
        ours = Contender("Millrace", lambda: Sample(megabytes=megabytes))
        return Contest(title, ours, most_megabytes=target)

    yield contest("An idle server", own, 25)
    yield contest("An idle server with its spare worker", both, 60)
