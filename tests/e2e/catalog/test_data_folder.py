"""The data folder: its format, its lock, and who can reach it."""

import sqlite3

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


def test_only_its_owner_can_reach_the_socket_or_the_key(server):
    for path in (server.data, server.data / "millrace.sock", server.data / "secrets.key"):
        assert path.stat().st_mode & 0o077 == 0, path
