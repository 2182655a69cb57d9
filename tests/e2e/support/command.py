"""Runs the `millrace` program."""

import json
import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.tools import MILLRACE
from support.waiting import PATIENCE_SECONDS

FAULT = re.compile(r"runtime error:|ERROR: \w+Sanitizer|-CRITICAL \*\*|GLib-WARNING \*\*")


@dataclass
class Command:
    """A finished command."""

    status: int
    stdout: str
    stderr: str

    @property
    def json(self) -> Any:
        return json.loads(self.stdout)


def environment(variables: Mapping[str, object]) -> dict[str, str]:
    """This process's variables and the given ones, without the developer's own settings."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("MILLRACE_")}
    return inherited | {name: str(value) for name, value in variables.items()}


def assert_no_fault(log: str) -> None:
    """Fails on a sanitizer's report or a broken precondition of GLib."""
    assert not FAULT.search(log), log


def run_millrace(
    *arguments: object,
    status: int | None = 0,
    stdin: str | bytes = "",
    env: Mapping[str, object] | None = None,
    cwd: Path | None = None,
) -> Command:
    """Runs a command to its end, and asserts its exit status unless `status` is None."""
    process = subprocess.run(
        [MILLRACE, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        env=environment(env or {}),
        cwd=cwd,
        capture_output=True,
        timeout=5 * PATIENCE_SECONDS,
    )
    command = Command(process.returncode, process.stdout.decode(), process.stderr.decode())
    assert_no_fault(command.stderr)
    assert status in (None, command.status), f"Exit status {command.status}: {command.stderr}"
    return command


def start_millrace(
    *arguments: object, env: Mapping[str, object] | None = None, stderr: int = subprocess.PIPE
) -> "subprocess.Popen[str]":
    """Starts a command that the test signals or waits for. A shell's background job, as the tests
    may be, would hand on that it ignores Ctrl-C."""
    return subprocess.Popen(
        ["env", "--default-signal=INT", MILLRACE, *map(str, arguments)],
        env=environment(env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
    )
