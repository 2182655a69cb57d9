"""The line to the script's worker: a JSON object out on descriptor 3, and its reply in on 4."""

from __future__ import annotations

import json
import os
import threading
from typing import Any


class Error(Exception):
    """Millrace refused a query or a write. The script may catch this and go on."""

    __module__ = "millrace"


if "MILLRACE_KIT" not in os.environ:
    raise ImportError("The millrace module works only in a script that Millrace runs.")

KIT = os.environ["MILLRACE_KIT"]
OUTBOX = os.environ["MILLRACE_OUTBOX"]

# Held also while the one result file is read, or the one outbox is filled.
lock = threading.RLock()


def is_own_process() -> bool:
    """Whether this is the script's process, and not one that it started."""
    return os.environ.get("MILLRACE_PROCESS") == str(os.getpid())


if is_own_process():
    _calls = os.fdopen(3, "wb", closefd=False)
    _replies = os.fdopen(4, "rb", closefd=False)


def call(name: str, **arguments: object) -> Any:
    if not is_own_process():
        raise Error("Only the script's own process can call Millrace, not one that it started.")
    line = json.dumps({"call": name, **arguments}, ensure_ascii=False, allow_nan=False).encode()
    with lock:
        _calls.write(line + b"\n")
        _calls.flush()
        reply = json.loads(_replies.readline())
    if "error" in reply:
        raise Error(reply["error"])
    return reply
