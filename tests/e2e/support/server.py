"""A `millrace serve` that a test starts and stops."""

import itertools
import os
import re
import signal
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from support.client import Client
from support.command import assert_no_fault, environment
from support.folder import Folder
from support.store import Store
from support.tools import MILLRACE
from support.waiting import PATIENCE_SECONDS, wait_until


def _is_dead(pid: int) -> bool:
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True
    return "\nState:\tZ" in status and "\nThreads:\t1\n" in status


class Server:
    """Serves `home`/data on a free port. `variables` are settings, such as MILLRACE_WORKERS=1.

    `admin` is the administrator's client. It stays good across `stop` and `start`.
    `launcher` is a command that becomes the server, such as `nice`.
    """

    def __init__(self, home: Path, *launcher: str, **variables: object):
        self.launcher = launcher
        self.data = home / "data"
        self.store = Store(self.data)
        self.variables = self.store.settings() | variables
        self._log_file = home / "server.log"
        self._numbers = itertools.count(1)
        self.url = "http://127.0.0.1:0"
        self.start()
        token = Client(self.data).post("/api/tokens", {"name": "tests"})["token"]
        self.admin = Client(self.url, token)

    @property
    def log(self) -> str:
        """What the server and its workers have printed since the last start."""
        return self._log_file.read_text(errors="replace")

    def start(self) -> None:
        """Starts serving; after a stop, the same folder on the same port."""
        listen = self.url.removeprefix("http://")
        with self._log_file.open("wb") as log:
            self.process = subprocess.Popen(
                [*self.launcher, MILLRACE, "serve", "--data", self.data, "--listen", listen],
                env=environment({"MILLRACE_DRAIN_TIME": 0} | self.variables),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.url = wait_until(self._printed_url, "the server")

    def _printed_url(self) -> str | None:
        assert self.process.poll() is None, f"The server did not start: {self.log}"
        printed = re.search(r"is serving at (\S+)\n", self.log)
        return printed[1] if printed else None

    def stop(self) -> None:
        """Stops the server, if the test has not, and checks that it ended cleanly."""
        if self.process.returncode is None:
            self.process.send_signal(signal.SIGTERM)
            try:
                assert self.process.wait(PATIENCE_SECONDS) == 0, self.log
            finally:
                self.kill()
        assert_no_fault(self.log)

    def kill(self) -> None:
        """Ends the server as a crash would."""
        self.process.kill()
        self.process.wait()

    def kill_workers(self) -> None:
        """Returns once they are dead, so that the next job is not given to a dying spare."""
        for pid in self.worker_pids():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
            wait_until(partial(_is_dead, pid), "the worker's death")

    def worker_pids(self) -> list[int]:
        """The server's child processes: the spare worker, and those with a job."""
        pids = []
        for status in Path("/proc").glob("[0-9]*/status"):
            try:
                if f"\nPPid:\t{self.process.pid}\n" in status.read_text():
                    pids.append(int(status.parent.name))
            except OSError:
                continue
        return pids

    def new_folder(self) -> Folder:
        """A catalog folder that no other test uses, as the administrator sees it."""
        path = f"Test{next(self._numbers)}"
        self.admin.post("/api/folders", {"path": path})
        return Folder(self.admin, path)

    def new_user(self, grants: dict[str, str] | None = None, **fields: Any) -> Client:
        """A client of a new user, whose `grants` are such as {"Sales": "run connect"}."""
        user = self.admin.post("/api/users", {"name": f"user{next(self._numbers)}", **fields})
        for folder, rights in (grants or {}).items():
            for right in rights.split():
                grant = {"folder": folder, "name": user["name"], "right": right}
                self.admin.post("/api/grants", grant)
        token = self.admin.post("/api/tokens", {"user": user["name"]})["token"]
        return Client(self.url, token, user)
