"""`backup`, `restore` and `doctor`."""

import http.client
import io
import itertools
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest

from support import Client, Folder, Server, wait_until
from support.documents import connection, datasource, flow, numbering, output, script

ENDLESS = "SELECT max(hash(n)) AS most FROM range(1000000000000) AS numbers(n)"
NOISE = "SELECT hash(n) AS noise FROM range(3000000) AS numbers(n)"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A server with a little of everything, and its backup."""
    home = tmp_path_factory.mktemp("original")
    server = Server(home)
    folder = server.new_folder()
    folder.table("t", "SELECT 1 AS n")
    folder.table("t", "SELECT 2 AS n")
    folder.save(connection("~/erp", password="hunter2"))
    server.admin.cli("backup", home / "backup.zip")
    yield server, home / "backup.zip"
    server.stop()


def test_a_backup_under_load_restores_the_same_rows_items_and_grants(start_server, local, tmp_path):
    server = start_server(MILLRACE_GRACE_PERIOD=0, MILLRACE_KEEP_SNAPSHOTS=1)
    folder = server.new_folder()
    rows = {"id": "rows", "op": "sql", "sql": "SELECT $n AS n FROM range(1000)"}
    outputs = [output(f"~/{name}", name, overwrite=True) for name in "ab"]
    folder.save(datasource("~/log"), flow("~/f", rows, *outputs, params={"n": 0}))
    reader = server.new_user({folder.path: "view"})
    route = f"/api/datasources/{folder.item('log')['id']}/rows"
    done, stopping = {}, threading.Event()

    def repeat(name, write):
        for n in itertools.takewhile(lambda _: not stopping.is_set(), itertools.count(1)):
            write(n)
            done[name] = n

    writers = {
        "flow": lambda n: folder.run("f", params={"n": n}),
        "push": lambda n: server.admin.post(route, {"rows": [{"n": n}]}),
    }
    threads = [threading.Thread(target=repeat, args=writer) for writer in writers.items()]
    for thread in threads:
        thread.start()
    try:
        wait_until(lambda: len(done) == 2 and min(done.values()) >= 2)
        before = dict(done)
        server.admin.cli("backup", tmp_path / "backup.zip")
    finally:
        stopping.set()
        for thread in threads:
            thread.join()

    assert "Restored 4 items, 3 snapshots" in local.cli("restore", tmp_path / "backup.zip").stdout
    copy = Server(tmp_path)
    try:
        restored = folder.seen_by(Client(copy.url, reader.token))
        [[count, low, high]] = restored.rows(
            "SELECT count(*), min(n), max(n) FROM (FROM a UNION ALL FROM b)"
        )
        assert count == 2000 and low == high >= before["flow"]
        [[count, high]] = restored.rows("SELECT count(DISTINCT n), max(n) FROM log")
        assert count == high >= before["push"]
        for route in ("/api/export", "/api/grants", "/api/users"):
            assert copy.admin.get(route) == server.admin.get(route)
        copy.admin.settle_restored()
        assert copy.admin.cli("doctor").stderr == ""
    finally:
        copy.stop()


def test_files_outlast_a_slow_download_and_no_longer(start_server):
    server = start_server(MILLRACE_GRACE_PERIOD=0)
    folder = server.new_folder()
    tables = [folder.table("big", NOISE), folder.table("bigger", NOISE)]
    with closing(http.client.HTTPConnection(server.url.removeprefix("http://"))) as link:
        link.request(
            "GET", "/api/backup", headers={"Authorization": f"Bearer {server.admin.token}"}
        )
        download = link.getresponse()
        for table in tables:
            server.admin.delete(f"/api/datasources/{table['id']}")
        folder.table("after a sweep", "SELECT 1 AS n")
        archive = zipfile.ZipFile(io.BytesIO(download.read()))
    assert archive.testzip() is None
    assert [each.file_size > 20_000_000 for each in archive.infolist()] == [False, True, True]
    wait_until(lambda: len(server.store.files()) == 1, "the sweep")


def test_unfinished_runs_are_not_taken_up_by_the_copy(start_server, local, tmp_path):
    server = start_server(MILLRACE_WORKERS=1)
    folder = server.new_folder()
    folder.save(script("~/s", ENDLESS, target="~/t"), numbering("~/f", "~/x"))
    folder.launch("s"), folder.launch("f")
    local.cli("restore", "-", stdin=server.admin.request("GET", "/api/backup").body)
    runs = local.cli("runs", "--json").json["items"]
    assert [run["status"] for run in runs] == ["FAILURE", "FAILURE"]
    assert all("had not ended when the backup was taken" in run["error"] for run in runs)


def test_the_key_is_there_only_if_asked_for_on_the_socket(original, tmp_path):
    server, backup = original
    assert backup.stat().st_mode & 0o077 == 0
    assert "secrets.key" not in zipfile.ZipFile(backup).namelist()
    assert b"hunter2" not in backup.read_bytes()
    keyless = Client(tmp_path / "keyless")
    assert "has no key" in keyless.cli("restore", backup).stderr
    assert 'The password of "Test1/erp" was stored with another' in keyless.cli("doctor").stderr
    shutil.copy(server.data / "secrets.key", keyless.address)
    keyless.settle_restored()
    assert keyless.cli("doctor").stderr == ""

    arguments = ["backup", tmp_path / "all.zip", "--with-key"]
    assert "No token gets" in server.admin.cli(*arguments, status=1).stderr
    assert not (tmp_path / "all.zip").exists()
    Client(server.data).cli(*arguments)
    whole = Client(tmp_path / "whole")
    assert whole.cli("restore", tmp_path / "all.zip").stderr == ""
    assert whole.cli("audit", "--json").json["items"][0]["action"] == "backup.restore"
    whole.settle_restored()
    assert whole.cli("doctor").stderr == ""


def test_only_an_administrator_may(original):
    manager = original[0].new_user({"/": "manage connect"})
    for route in ("/api/backup", "/api/doctor"):
        assert manager.refusal("GET", route).status == 403


def repacked(backup, change):
    with zipfile.ZipFile(backup) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    change(entries)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_a_damaged_backup_restores_nothing(original, local, tmp_path):
    backup = original[1]
    whole = backup.read_bytes()
    middle = whole.index(b"PAR1") + 10

    def make_newer(entries):
        entries["catalog.db"] = (
            entries["catalog.db"][:60] + b"\0\0\3\0" + entries["catalog.db"][64:]
        )

    for content, message in [
        (b"", "not a whole backup"),
        (b"some text", "not a whole backup"),
        (whole[:middle], "not a whole backup"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], "CRC"),
        (repacked(backup, dict.popitem), "do not agree"),
        (repacked(backup, lambda entries: entries.pop("catalog.db")), "holds no catalog"),
        (repacked(backup, lambda entries: entries.update({"../x": b""})), "holds other files"),
        (repacked(backup, make_newer), "newer Millrace"),
    ]:
        (tmp_path / "bad.zip").write_bytes(content)
        assert message in local.cli("restore", tmp_path / "bad.zip", status=1).stderr
        assert [path.name for path in local.address.iterdir()] == ["millrace.lock"]

    local.cli("restore", "-", stdin=repacked(backup, len))
    assert "overwrites nothing" in local.cli("restore", backup, status=1).stderr
    assert "Another millrace" in Client(original[0].data).cli("restore", backup, status=1).stderr
    Folder(local, "Test1").cli("rollback", "~/t")
    assert local.cli("sql", "FROM t", "--json").json["rows"] == [[1]]


def test_the_doctor_names_what_is_damaged(original, local, tmp_path):
    local.cli("restore", original[1])
    assert local.cli("doctor").stdout == "No problems in 2 items, 2 snapshots and 2 files.\n"
    with closing(sqlite3.connect(local.address / "catalog.db")) as catalog:
        names = catalog.execute("SELECT name FROM snapshot_files ORDER BY snapshot_id").fetchall()
        catalog.execute("UPDATE snapshots SET rows = 1000 WHERE id = 1")
        catalog.execute("INSERT INTO members VALUES (7, 7)")
        catalog.commit()
    earlier, current = (local.address / "snapshots" / name for [name] in names)
    earlier.unlink()
    for content, fault in [
        (bytes(current.stat().st_size), "is not Parquet"),
        (b"PAR1PAR1", "is not of the size"),
    ]:
        current.write_bytes(content)
        found = local.cli("doctor", status=1).stdout
        assert f'"Test1/t", the current one: snapshots/{current.name} {fault}' in found
    assert f"an earlier one: snapshots/{earlier.name} is missing" in found
    assert "has 1,000 rows, but its files have 1." in found
    assert "members refer to users that are gone" in found
    assert "No backup was made" in local.cli("backup", tmp_path / "new.zip", status=1).stderr

    (local.address / "catalog.db").unlink()
    assert "has lost its catalog.db" in local.cli("doctor", status=1).stderr
    assert current.exists()
