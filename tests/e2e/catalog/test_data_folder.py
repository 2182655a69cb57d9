"""The data folder: its format, its lock, and who can reach it."""

import fcntl
import socket
import sqlite3
import threading

import pytest

from support import run_millrace


def test_a_data_folder_of_a_newer_format_is_refused_untouched(local):
    local.cli("ls")
    catalog = sqlite3.connect(local.address / "catalog.db")
    catalog.execute("PRAGMA user_version = 999")
    catalog.close()
    for area in ("jobs", "snapshots", "spool"):
        (local.address / area / "unknown").write_text("A start would sweep this away.")

    def contents():
        files = [path for path in local.address.rglob("*") if path.is_file()]
        return {path: path.read_bytes() for path in files if path.name != "millrace.lock"}

    before = contents()
    for command in (["ls"], ["doctor"], ["serve", "--listen", "127.0.0.1:0"]):
        assert "newer Millrace" in local.cli(*command, status=1).stderr
        assert contents() == before


def test_one_server_owns_a_data_folder(server):
    second = run_millrace("serve", "--data", server.data, "--listen", "127.0.0.1:0", status=1)
    assert "Another millrace has the data folder" in second.stderr
    assert server.admin.get("/api/health")["status"] == "ok"


@pytest.mark.parametrize("kept", ["lock", "port"])
def test_a_start_outwaits_what_a_killed_servers_child_still_holds(start_server, kept):
    server = start_server()
    server.stop()
    if kept == "lock":
        held = (server.data / "millrace.lock").open()
        fcntl.flock(held, fcntl.LOCK_EX)
    else:
        held = socket.create_server(("127.0.0.1", int(server.url.rpartition(":")[2])))
    threading.Timer(0.3, held.close).start()
    server.start()
    assert server.admin.get("/api/health")["status"] == "ok"


def test_only_its_owner_can_reach_the_socket_or_the_key(server):
    for path in (server.data, server.data / "millrace.sock", server.data / "secrets.key"):
        assert path.stat().st_mode & 0o077 == 0, path
