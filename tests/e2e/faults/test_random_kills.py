"""Kills the server or a worker at seeded moments, while others write and read."""

import http.client
import io
import itertools
import os
import random
import signal
import sqlite3
import threading
import time
from contextlib import closing, suppress

import pytest

from support import ApiError, require_module
from support.documents import datasource, flow, output

ROWS = 5000
GONE = (OSError, http.client.HTTPException)


class Crowd:
    """Clients that go on through every crash, and note what the server told them."""

    def __init__(self, folder):
        self.folder = folder
        self.log_route = f"/api/datasources/{folder.item('log')['id']}/rows"
        self.acknowledged = []
        self.replaced = 0
        self.faults = []
        self.stopping = threading.Event()
        self.numbers = itertools.count(1)

    def push(self):
        n = next(self.numbers)
        body, key = {"rows": [{"n": n}]}, {"Idempotency-Key": str(n)}
        while not self.stopping.is_set():
            with suppress(*GONE):
                if self.folder.client.request("POST", self.log_route, body, key).status == 200:
                    self.acknowledged.append(n)
                    return
            time.sleep(0.02)

    def replace(self):
        n = next(self.numbers)
        if self.folder.run("f", None, params={"n": n})["status"] == "SUCCESS":
            self.replaced = n

    def read(self):
        least = self.replaced
        both = "SELECT count(*), min(n), max(n) FROM (FROM a UNION ALL FROM b)"
        [[count, low, high]] = self.folder.rows(both)
        assert count == 2 * ROWS and low == high >= least

    def repeat(self, action):
        while not self.stopping.is_set():
            try:
                action()
            except GONE:
                time.sleep(0.02)
            except Exception as error:
                if not (isinstance(error, ApiError) and error.code == "interrupted"):
                    self.faults.append(error)


@pytest.mark.release_only
@pytest.mark.parametrize("kills", [20, pytest.param(500, marks=pytest.mark.slow)])
def test_no_acknowledged_write_is_lost_and_every_snapshot_is_whole(start_server, kills):
    parquet = require_module("pyarrow.parquet")
    server = start_server(MILLRACE_GRACE_PERIOD=0)
    folder = server.new_folder()
    rows = {"id": "rows", "op": "sql", "sql": f"SELECT $n AS n FROM range({ROWS})"}
    outputs = [output(f"~/{name}", name, overwrite=True) for name in "ab"]
    folder.save(datasource("~/log"), flow("~/f", rows, *outputs, params={"n": 0}))
    folder.run("f")

    crowd = Crowd(folder)
    actions = (crowd.push, crowd.push, crowd.replace, crowd.read)
    threads = [threading.Thread(target=crowd.repeat, args=[each]) for each in actions]
    for thread in threads:
        thread.start()
    chance = random.Random(kills)
    try:
        for _ in range(kills):
            time.sleep(chance.uniform(0, 0.6))
            if chance.random() < 0.5:
                server.kill()
                server.start()
            elif workers := server.worker_pids():
                with suppress(ProcessLookupError):
                    os.kill(chance.choice(workers), signal.SIGKILL)
    finally:
        crowd.stopping.set()
        for thread in threads:
            thread.join()

    assert crowd.faults == []
    folder.client.post(crowd.log_route, {"rows": [{"n": 0}]})
    logged = [n for [n] in folder.rows("FROM log", limit=10000)]
    assert len(logged) == len(set(logged)) and set(crowd.acknowledged) <= set(logged)
    crowd.read()
    assert server.admin.cli("doctor").stderr == ""
    server.stop()
    with closing(sqlite3.connect(server.data / "catalog.db")) as catalog:
        assert catalog.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        files = catalog.execute("SELECT coalesce(key, name), rows FROM snapshot_files").fetchall()
    for file, count in files:
        assert parquet.read_table(io.BytesIO(server.store.read(file))).num_rows == count
