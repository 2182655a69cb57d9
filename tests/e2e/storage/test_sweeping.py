"""What leaves the bucket, and what never does."""

import shutil
import sqlite3
import uuid
from contextlib import closing

import pytest

from servers.relay import Relay
from storage.objects import await_sweep, column_in, empty_cache, noise, numbers
from support import Folder, wait_until
from support.documents import flow, output, script

QUICK = {"MILLRACE_GRACE_PERIOD": 0, "MILLRACE_KEEP_SNAPSHOTS": 1}
FOREIGN = "belongs to another data folder, so this one writes and removes nothing there"


def two_outputs(second_sql, **second):
    """The first is uploaded before the second is computed."""
    return flow(
        "~/f",
        {"id": "small", "op": "sql", "sql": numbers(0, 2)},
        output("~/a", "a") | {"inputs": ["small"]},
        {"id": "other", "op": "sql", "sql": second_sql, "inputs": []},
        output("~/b", "b") | {"inputs": ["other"], **second},
    )


def rows_in(bucket, prefix="millrace"):
    return sorted(filter(None, (column_in(bucket, key) for key in bucket.snapshot_keys(prefix))))


def failed_sweep(server):
    return wait_until(lambda: server.admin.get("/api/store")["sweep_error"], "the sweep")


def test_dropped_files_and_those_of_a_failed_run_are_swept(start_stored, bucket):
    server = start_stored(**QUICK)
    folder = server.new_folder()
    others = ["millrace/notes.txt", "millrace/snapshots/mine/notes.txt", "millrace2/snapshots/x"]
    for key in others:
        bucket.put(key, "not Millrace's")
    bucket.put("millrace/millrace-owner.json", "")
    server.admin.cli("store", "claim")
    folder.table("t", numbers(0, 1))
    folder.table("t", numbers(5, 7))
    folder.save(two_outputs(numbers(8, 9), contract=[{"rule": "row_count", "min": 2}]))
    assert "contract" in folder.run("f", "FAILURE")["error"]
    job = f"millrace/snapshots/{uuid.uuid4()}"
    bucket.put(f"{job}/1/20270101_000000_00001_abcde", "no extension")
    bucket.put(f"{job}/2/", "")

    wait_until(lambda: len(bucket.snapshot_keys()) == 2, "the sweep")
    [kept] = bucket.snapshot_keys() - set(others)
    assert column_in(bucket, kept) == [5, 6]
    assert set(others) <= set(bucket.keys())
    wait_until(lambda: server.admin.get("/api/store")["dropped_objects"] == 0, "the sweep's end")
    assert server.admin.cli("doctor").stderr == ""


def test_a_job_s_folder_is_swept_after_a_crash_and_not_while_it_runs(start_stored, bucket):
    with Relay(bucket.server.port, limit=1 << 20, stall=True) as relay:
        server = start_stored(**QUICK, MILLRACE_STORE_ENDPOINT=f"http://127.0.0.1:{relay.port}")
        folder = server.new_folder()
        folder.save(two_outputs(noise(3)))
        run_id = folder.launch("f")
        wait_until(relay.reached_limit.is_set, "the second upload")
        [uploaded] = bucket.snapshot_keys()
        await_sweep(server, bucket)
        assert uploaded in bucket.snapshot_keys()
        server.kill()
    server.variables |= bucket.store_settings()
    server.start()
    folder.client.wait(run_id, "FAILURE")
    wait_until(lambda: uploaded not in bucket.snapshot_keys(), "the sweep")


@pytest.mark.slow
def test_commands_with_no_server_sweep_and_trim_too(local, bucket):
    settings = bucket.store_settings() | QUICK | {"MILLRACE_STORE_CACHE": 0}
    local.cli("apply", "-", stdin=str(script("s", numbers(0, 2), target="t")), env=settings)
    for _ in range(2):
        local.cli("run", "s", env=settings)
    assert list((local.address / "cache").iterdir()) == []
    wait_until(lambda: local.cli("ls", env=settings) and len(bucket.snapshot_keys()) == 1)


@pytest.mark.slow
def test_prefixes_within_each_other_keep_their_files(start_stored, bucket):
    prefixes = ["", "snapshots"]
    servers = [start_stored(**QUICK, **bucket.store_settings(prefix)) for prefix in prefixes]
    folders = [server.new_folder() for server in servers]
    for folder in folders:
        folder.table("t", numbers(0, 4))
    for server, prefix in zip(servers, prefixes, strict=True):
        await_sweep(server, bucket, prefix)
    for server, folder in zip(servers, folders, strict=True):
        empty_cache(server)
        assert folder.value("SELECT sum(n) FROM t") == 6


def test_another_installation_s_prefix_is_left_alone_even_without_its_mark(start_stored, bucket):
    start_stored().new_folder().table("t", numbers(0, 2))
    newcomer = start_stored(**QUICK)
    folder = newcomer.new_folder()
    folder.save(script("~/s", numbers(7, 8), target="~/t"))
    assert f"s3://{bucket.name}/millrace {FOREIGN}" in folder.run("s", "FAILURE")["error"]
    assert FOREIGN in failed_sweep(newcomer)
    assert FOREIGN in folder.cli("doctor", status=1).stdout
    bucket.call("DELETE", "millrace/millrace-owner.json")
    assert FOREIGN in folder.run("s", "FAILURE")["error"]
    assert rows_in(bucket) == [[0, 1]]


def test_a_copied_data_folder_reads_but_removes_nothing_until_it_claims(start_stored, bucket):
    original = start_stored(**QUICK)
    folder = original.new_folder()
    folder.table("t", numbers(0, 2))
    folder.table("u", numbers(2, 4))
    original.stop()
    copy = start_stored(**QUICK, **bucket.store_settings("unused"))
    copy.stop()
    shutil.rmtree(copy.data)
    shutil.copytree(original.data, copy.data, ignore=shutil.ignore_patterns("cache"))
    copy.variables, copy.admin.token = original.variables, original.admin.token
    copy.start()
    original.start()

    copied = Folder(copy.admin, folder.path)
    assert copied.rows("FROM t") == [[0], [1]]
    copied.cli("rm", "~/t")
    assert FOREIGN in failed_sweep(copy)
    assert rows_in(bucket) == [[0, 1], [2, 3]]

    assert "now belongs to this data folder" in copied.cli("store", "claim").stdout
    wait_until(lambda: len(bucket.snapshot_keys()) == 1, "the sweep")
    copied.table("v", numbers(4, 5))
    folder.save(script("~/s", numbers(7, 8), target="~/t"))
    assert FOREIGN in folder.run("s", "FAILURE")["error"]
    assert rows_in(bucket) == [[2, 3], [4]]


@pytest.mark.slow
def test_an_older_image_of_the_same_disk_removes_nothing(start_stored, bucket, tmp_path):
    server = start_stored(**QUICK)
    folder = server.new_folder()
    catalog, image = server.data / "catalog.db", tmp_path / "image.db"

    def copy(source, target):
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)

    await_sweep(server, bucket)
    server.stop()
    copy(catalog, image)
    server.start()
    await_sweep(server, bucket)
    folder.table("later", numbers(0, 2))
    await_sweep(server, bucket)
    server.stop()
    copy(image, catalog)
    server.start()

    folder.save(script("~/s", "SELECT error('a reason to sweep') AS n", target="~/t"))
    folder.run("s", "FAILURE")
    assert FOREIGN in failed_sweep(server)
    folder.save(script("~/s", numbers(7, 8), target="~/t"))
    assert FOREIGN in folder.run("s", "FAILURE")["error"]
    assert rows_in(bucket) == [[0, 1]]
