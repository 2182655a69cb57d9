"""From the data folder to the bucket and back, and backups of either."""

import io
import signal
import zipfile

import pytest

from servers.relay import Relay
from storage.objects import cached, column_in, empty_cache, noise, numbers, push
from support import Folder, run_millrace, wait_until
from support.command import start_millrace
from support.documents import flow, output, script
from support.gate import Gate


def restart(server, **variables):
    server.stop()
    server.variables |= variables
    server.start()


def places(server):
    store = server.admin.get("/api/store")
    return store["writes_to"], store["folder_files"], store["bucket_files"]


def test_to_the_bucket_and_back(start_server, bucket):
    server = start_server(MILLRACE_GRACE_PERIOD=0)
    folder = server.new_folder()
    folder.table("t", numbers(0, 2))
    push(folder, "t", 2)
    assert "No bucket is set" in folder.cli("store", "move", "bucket", status=1).stderr
    assert "Say bucket or folder" in folder.cli("store", "move", "s3", status=2).stderr

    restart(server, **bucket.store_settings())
    advice = "but snapshots are written to the data folder. `millrace store move bucket`"
    assert advice in server.log and advice in folder.cli("doctor").stderr
    push(folder, "t", 3)
    assert (places(server), bucket.keys()) == (("folder", 3, 0), [])
    assert server.new_user().refusal("POST", "/api/store/move", {"to": "bucket"}).status == 403

    told = folder.cli("store", "move", "bucket").stdout
    assert f"New snapshots go to s3://{bucket.name}/millrace.\nIn the data folder: 0 files" in told
    assert sorted(column_in(bucket, key) for key in bucket.snapshot_keys()) == [[0, 1], [2], [3]]
    wait_until(lambda: not server.store.files(), "the sweep")
    push(folder, "t", 4)
    assert places(server) == ("bucket", 0, 4)
    assert folder.cli("doctor").stderr == ""
    assert folder.client.get("/api/audit", action="store.move")["total"] == 1

    empty_cache(server)
    folder.cli("store", "move", "folder")
    assert places(server) == ("folder", 4, 0)
    wait_until(lambda: not bucket.snapshot_keys() and not cached(server), "the sweep")
    restart(server, MILLRACE_STORE_URL="")
    assert folder.rows("FROM t") == [[n] for n in range(5)]
    folder.cli("rollback", "~/t")
    assert folder.value("SELECT count(*) FROM t") == 4
    assert folder.cli("doctor").stderr == ""


@pytest.mark.slow
def test_straight_back_within_the_grace_period_loses_nothing(start_server, bucket):
    server = start_server()
    folder = server.new_folder()
    folder.table("t", numbers(0, 4))
    restart(server, **bucket.store_settings())
    for place in ("bucket", "folder"):
        folder.cli("store", "move", place)
    restart(server, MILLRACE_GRACE_PERIOD=0)
    wait_until(lambda: not bucket.snapshot_keys(), "the sweep")
    assert folder.value("SELECT sum(n) FROM t") == 6


def test_the_move_waits_for_a_run_that_began_before_it(start_server, bucket):
    server = start_server(MILLRACE_GRACE_PERIOD=0)
    folder = server.new_folder()
    folder.table("t", numbers(0, 2))
    rows = {"id": "rows", "op": "sql", "sql": numbers(2, 4)}
    folder.save(flow("~/f", rows, output("~/t", mode="append")))
    restart(server, **bucket.store_settings())
    gate = Gate(server)
    held = gate.hold(lambda: folder.launch("f"))
    move = start_millrace("store", "move", "bucket", env=server.admin.variables)
    wait_until(lambda: places(server) == ("bucket", 0, 1), "the first batch")
    assert folder.rows("FROM t") == [[0], [1]]
    assert move.poll() is None and server.admin.get("/api/store")["earlier_runs"] >= 1
    gate.release(held)
    move.communicate()
    assert (move.returncode, places(server)) == (0, ("bucket", 0, 2))
    wait_until(lambda: not server.store.files(), "the sweep")
    empty_cache(server)
    assert folder.rows("FROM t") == [[0], [1], [2], [3]]


@pytest.mark.parametrize("end", ["interrupt", pytest.param("crash", marks=pytest.mark.slow)])
def test_a_move_that_is_cut_short_can_be_repeated(start_server, bucket, end):
    server = start_server(MILLRACE_GRACE_PERIOD=0)
    folder = server.new_folder()
    folder.table("t", noise(0.1))
    folder.table("u", noise(2))
    query = "SELECT sum(n % 1000) FROM (FROM t UNION ALL FROM u)"
    total = folder.value(query)
    with Relay(bucket.server.port, limit=1 << 20, stall=True) as relay:
        through = {"MILLRACE_STORE_ENDPOINT": f"http://127.0.0.1:{relay.port}"}
        restart(server, **bucket.store_settings() | through)
        move = start_millrace("store", "move", "bucket", env=server.admin.variables)
        wait_until(relay.reached_limit.is_set, "the upload")
        if end == "crash":
            server.kill()
            server.start()
        else:
            move.send_signal(signal.SIGINT)
        move.communicate()
        assert move.returncode != 0 and folder.value(query) == total
        assert "some snapshots are still in the data folder" in folder.cli("doctor").stderr

    restart(server, **bucket.store_settings())
    folder.cli("store", "move", "bucket")
    empty_cache(server)
    assert (places(server), folder.value(query)) == (("bucket", 0, 2), total)


def test_settings_that_do_not_name_the_snapshots_bucket_are_refused(stored, bucket):
    stored.new_folder().table("t", numbers(0, 2))
    stored.stop()
    said = f"has snapshots in s3://{bucket.name}/millrace, but MILLRACE_STORE_URL is"
    for settings, told in [
        ({}, "not set."),
        (bucket.store_settings("x"), f"s3://{bucket.name}/x."),
    ]:
        refused = run_millrace("ls", "--data", stored.data, env=settings, status=1)
        assert f"{said} {told} Set it to that address." in refused.stderr
    stored.start()
    assert stored.admin.cli("doctor").stdout == "No problems in 1 item, 1 snapshot and 1 file.\n"


def test_a_backup_is_complete_and_its_copy_leaves_the_bucket_alone(stored, bucket, local):
    folder = stored.new_folder()
    folder.table("t", numbers(0, 2))
    empty_cache(stored)
    push(folder, "t", 2)
    backup = stored.admin.request("GET", "/api/backup").body
    archive = zipfile.ZipFile(io.BytesIO(backup))
    keys = bucket.snapshot_keys()
    assert {archive.read(name) for name in archive.namelist()[1:]} == set(map(bucket.get, keys))
    assert len(cached(stored)) == 1

    local.cli("restore", "-", stdin=backup)
    assert local.cli("sql", "FROM t", "--json").json["rows"] == [[0], [1], [2]]
    beside = bucket.store_settings() | {"MILLRACE_GRACE_PERIOD": 0, "MILLRACE_KEEP_SNAPSHOTS": 1}
    copy = Folder(local, folder.path)
    copy.apply(str(script("~/s", numbers(8, 9), target="~/t")), env=beside)
    copy.cli("run", "~/s", env=beside)
    refused = copy.cli("store", "move", "bucket", env=beside, status=1)
    assert "belongs to another data folder" in refused.stderr
    assert bucket.snapshot_keys() == keys

    copy.cli("store", "move", "bucket", env=bucket.store_settings("copy"))
    assert [column_in(bucket, key) for key in bucket.snapshot_keys("copy")] == [[8]]
