"""Snapshots that are written to a bucket, and read from it."""

from pathlib import PurePosixPath

from storage.objects import cached, column_in, empty_cache, numbers, push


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
