"""Snapshots that are written to a bucket, and read from it."""

from pathlib import Path, PurePosixPath

import pytest

from servers.certificates import make_certificates
from servers.minio import SECRET_KEY, Minio
from servers.relay import Relay
from storage.objects import cached, column_in, empty_cache, noise, numbers, push
from support import ApiError, wait_until
from support.documents import copying, script


def test_each_write_is_an_object_in_a_folder_of_its_own(stored, bucket):
    folder = stored.new_folder()
    folder.table("t", numbers(0, 3))
    push(folder, "t", 3, 4)
    keys = bucket.snapshot_keys()
    assert sorted(column_in(bucket, key) for key in keys) == [[0, 1, 2], [3, 4]]
    assert len({PurePosixPath(key).parent for key in keys}) == 2
    assert list((stored.data / "snapshots").iterdir()) == []
    assert {file.read_bytes() for file in cached(stored)} == {bucket.get(key) for key in keys}

    empty_cache(stored)
    assert folder.rows("FROM t") == [[0], [1], [2], [3], [4]]
    assert len(cached(stored)) == 2


def test_only_reading_rows_fetches_files(stored):
    folder = stored.new_folder()
    folder.table("t", numbers(0, 3))
    empty_cache(stored)
    nodes = [
        {"id": "t", "op": "source", "datasource": folder / "t"},
        {"id": "odd", "op": "filter", "where": "n % 2 = 1"},
    ]
    folder.save({"kind": "flow", "path": "~/Odd", "nodes": nodes})
    checked = stored.admin.post("/api/flows/check", {"nodes": nodes})
    assert checked["columns"]["odd"] == [{"name": "n", "type": "BIGINT"}]
    folder.table("t", numbers(0, 4))
    assert len(cached(stored)) == 1

    empty_cache(stored)
    push(folder, "t", 4)
    assert len(cached(stored)) == 1
    assert folder.value("SELECT sum(n) FROM t") == 10


@pytest.mark.slow
def test_a_file_may_be_larger_than_an_upload_or_a_part(start_stored, bucket):
    server = start_stored(MILLRACE_MAX_UPLOAD="1MB")
    folder = server.new_folder()
    folder.table("t", noise(9))
    empty_cache(server)
    [key] = bucket.snapshot_keys()
    assert folder.value("SELECT sum(n % 1000) FROM t") == sum(
        n % 1000 for n in column_in(bucket, key)
    )


def test_a_damaged_copy_is_fetched_again_and_a_damaged_object_is_named(stored, bucket):
    folder = stored.new_folder()
    folder.table("t", numbers(0, 4))
    [copy], [key] = cached(stored), bucket.snapshot_keys()
    copy.write_bytes(b"PAR1")
    assert folder.value("SELECT sum(n) FROM t") == 6

    empty_cache(stored)
    bucket.put(key, "PAR1")
    for fault in ["is not of the size that was written", "is missing"]:
        told = f"s3://{bucket.name}/{key} {fault}"
        with pytest.raises(ApiError, match=told):
            folder.rows("FROM t")
        assert cached(stored) == set()
        assert f"the current one: {told}" in folder.cli("doctor", status=1).stdout
        assert f"{key} {fault}" in stored.admin.refusal("GET", "/api/backup").detail
        bucket.call("DELETE", key)


def test_a_bucket_that_dies_in_mid_run_fails_it_and_nothing_else(start_server, own_minio):
    bucket = own_minio.new_bucket()
    with Relay(own_minio.port, limit=1 << 20, stall=True) as relay:
        through = {"MILLRACE_STORE_ENDPOINT": f"http://127.0.0.1:{relay.port}"}
        server = start_server(**bucket.store_settings() | through)
        folder = server.new_folder()
        before = folder.table("t", numbers(0, 4))["state"]["snapshot"]
        folder.save(script("~/s", noise(3), target="~/t"), copying("~/f", "~/t", "~/u"))
        run_id = folder.launch("s")
        wait_until(relay.reached_limit.is_set, "the upload")
        own_minio.stop()
    error = folder.client.wait(run_id, "FAILURE")["error"]
    assert "The bucket of the snapshots cannot be used" in error
    assert f"S3: no whole answer from http://127.0.0.1:{relay.port}" in error
    assert folder.item("t")["state"]["snapshot"] == before
    assert folder.value("SELECT sum(n) FROM t") == 6, "from the cache"

    server.stop()
    server.variables |= bucket.store_settings()
    empty_cache(server)
    server.start()
    folder.save(copying("~/g", "~/t", "~/v"))
    assert "The bucket of the snapshots cannot be used" in folder.run("g", "FAILURE")["error"]
    assert "cannot be used" in folder.cli("doctor", status=1).stdout

    own_minio.start()
    folder.run("f")
    assert folder.value("SELECT sum(n) FROM u") == 6


@pytest.mark.slow
def test_a_certificate_is_verified_against_the_authority_that_is_set(start_server, tmp_path):
    tls = make_certificates(tmp_path / "tls")
    minio = Minio(tmp_path, tls)
    try:
        bucket = minio.new_bucket()
        secure = {"MILLRACE_STORE_ENDPOINT": f"https://localhost:{minio.port}"}
        settings = bucket.store_settings() | secure
        doubting = start_server(**settings).new_folder()
        doubting.save(script("~/s", numbers(0, 2), target="~/t"))
        assert "give that as MILLRACE_STORE_CA_FILE" in doubting.run("s", "FAILURE")["error"]
        trusting = start_server(**settings, MILLRACE_STORE_CA_FILE=tls.authority).new_folder()
        trusting.table("t", numbers(0, 2))
        assert [column_in(bucket, key) for key in bucket.snapshot_keys()] == [[0, 1]]
    finally:
        minio.stop()


def test_the_secret_key_is_shown_nowhere(start_stored):
    wrong = "not-" + SECRET_KEY
    server = start_stored(MILLRACE_STORE_SECRET_KEY=wrong, MILLRACE_LOG_LEVEL="debug")
    folder = server.new_folder()
    folder.save(script("~/s", numbers(0, 1), target="~/t"))
    run = folder.run("s", "FAILURE")
    assert "403 SignatureDoesNotMatch" in run["error"]
    wait_until(lambda: '"event":"store.sweep"' in server.log, "the failed sweep")
    assert b"\nmillrace_store_sweep_failed 1\n" in server.admin.request("GET", "/metrics").body

    code = "import os; print(os.environ)"
    folder.save({"kind": "script", "path": "~/p", "code": code})
    printed = server.admin.get(f"/api/runs/{folder.run('p')['id']}/log")["text"]
    assert "PATH" in printed
    answers = [server.admin.get(f"/api/{route}") for route in ("store", "doctor", "audit", "runs")]
    spare = wait_until(lambda: len(pids := server.worker_pids()) == 1 and pids[0], "the spare")
    process = [Path(f"/proc/{spare}/{part}").read_bytes() for part in ("environ", "cmdline")]
    catalog = [file.read_bytes() for file in server.data.glob("catalog.db*")]
    assert SECRET_KEY not in str([printed, answers, process, catalog, server.log])


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"MILLRACE_STORE_URL": "bucket/x"}, "Write MILLRACE_STORE_URL in the form s3://"),
        ({"MILLRACE_STORE_URL": "s3://b/../x"}, "Write MILLRACE_STORE_URL in the form s3://"),
        ({"MILLRACE_STORE_ENDPOINT": "http://me:hunter2@127.0.0.1"}, "form https://host:port."),
        ({"MILLRACE_STORE_SECRET_KEY": ""}, "needs MILLRACE_STORE_ACCESS_KEY and"),
        ({"MILLRACE_STORE_CA_FILE": "missing.pem"}, "MILLRACE_STORE_CA_FILE: "),
    ],
)
def test_a_wrong_setting_is_named(local, bucket, variables, message):
    refused = local.cli("ls", env=bucket.store_settings() | variables, status=None)
    assert refused.status != 0 and message in refused.stderr and "hunter2" not in refused.stderr
