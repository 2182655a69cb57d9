"""Appends, upserts, wider types and compaction."""

import random

import pytest

from snapshots.files import new_files, read_parquet, snapshots_of
from support import ApiError
from support.outputs import output_flow, statuses, to_datasource, warnings, write

APPEND = to_datasource(mode="append")
UPSERT = to_datasource(mode="upsert", keys=["id"])


def values(*rows):
    listed = ", ".join(f"({key}, '{name}')" for key, name in rows)
    return f"FROM (VALUES {listed}) t(id, name)"


def test_an_append_adds_one_file_and_matches_columns_by_name(server, folder):
    write(folder, values((1, "a"), (2, "b")), APPEND)
    before = server.store.files()
    run = write(folder, "SELECT 'c' AS NAME, 2 AS id", APPEND)
    assert (run["outputs"][0]["rows"], run["warnings"]) == (1, [])
    assert folder.rows("FROM t") == [[1, "a"], [2, "b"], [2, "c"]]
    [added] = new_files(server, before)
    assert read_parquet(added).to_pylist() == [{"id": 2, "name": "c"}]


def test_a_wider_type_rewrites_the_held_rows(folder):
    write(folder, "SELECT 1 AS n, 1.3 AS d, DATE '2026-01-01' AS at, NULL AS t, 1 AS old", APPEND)
    wider = "SELECT 3000000000 AS n, 1.26 AS d, TIMESTAMP '2026-01-02 10:00' AS at, 'x' AS t"
    run = write(folder, wider + ", true AS new", APPEND)
    assert [column for column, _ in warnings(run)] == ["n", "d", "at", "t", "old", "new"]
    assert list(folder.types("t").values()) == [
        *("BIGINT", "DECIMAL(3,2)", "TIMESTAMP", "VARCHAR", "INTEGER", "BOOLEAN")
    ]
    assert folder.rows("FROM t") == [
        [1, "1.30", "2026-01-01T00:00:00", None, 1, None],
        [3000000000, "1.26", "2026-01-02T10:00:00", "x", None, True],
    ]


@pytest.mark.parametrize(
    ("added", "message"),
    [
        ("'one'", '"n" is BIGINT in the datasource and VARCHAR in the new rows'),
        ("0.5::DOUBLE", '"n" has the value "9007199254740993", which DOUBLE cannot hold'),
    ],
)
def test_no_value_is_changed_to_make_room(folder, added, message):
    write(folder, "SELECT 9007199254740993 AS n", APPEND)
    assert message in write(folder, f"SELECT {added} AS n", APPEND, status="FAILURE")["error"]
    assert folder.rows("FROM t") == [["9007199254740993"]]


def test_an_upsert_shows_a_bad_key(folder):
    for rows, message in [
        ([(1, "a"), ("NULL", "b")], 'has a NULL key: (id = NULL, name = "b")'),
        ([(1, "a"), (7, "b"), (7, "c")], "comes more than once in the rows to upsert: (id = 7)"),
    ]:
        assert message in write(folder, values(*rows), UPSERT, status="FAILURE")["error"]
    for keys, message in [([], "An upsert needs keys"), (["idd"], 'Did you mean "id"')]:
        with pytest.raises(ApiError, match=message):
            folder.save(output_flow(values((1, "a")), UPSERT | {"keys": keys}))


@pytest.mark.parametrize("order_by", [[], [{"column": "id", "descending": True}]])
def test_random_upserts_agree_with_a_dictionary(folder, order_by):
    chance = random.Random(3)
    held = {}
    for turn in range(6):
        batch = {key: f"turn {turn}" for key in chance.sample(range(12), chance.randint(1, 5))}
        write(folder, values(*batch.items()), UPSERT | {"order_by": order_by})
        held |= batch
        rows = folder.rows("FROM t" if order_by else "FROM t ORDER BY id DESC")
        assert rows == sorted(map(list, held.items()), reverse=True)
    assert snapshots_of(folder)[0]["rows"] == len(held)


def test_small_files_are_compacted_in_order(server, folder):
    folder.save(output_flow("SELECT $n AS n", APPEND, params={"n": {"default": 0}}))
    before = server.store.files()
    for number in range(9):
        folder.run("flow", params={"n": number})
    assert folder.rows("FROM t") == [[number] for number in range(9)]
    tables = [read_parquet(file)["n"].to_pylist() for file in new_files(server, before)]
    assert list(range(8)) in tables
    assert snapshots_of(folder)[0]["files"] == 2


def test_overlapping_appends_take_turns(folder):
    folder.save(
        *(output_flow(f"SELECT {n} AS n FROM range(1e5::INT)", APPEND, name=n) for n in "123")
    )
    for run_id in [folder.launch(name) for name in "123"]:
        folder.client.wait(run_id, "SUCCESS")
    counts = folder.rows("SELECT n, count(*) FROM t GROUP BY n ORDER BY n")
    assert counts == [[1, 100000], [2, 100000], [3, 100000]]


def test_if_empty(folder):
    nothing = values((1, "a")) + " WHERE false"
    write(folder, values((1, "a")), to_datasource())
    assert statuses(write(folder, nothing, to_datasource(if_empty="skip"))) == ["skipped"]
    run = write(folder, nothing, {"to": to_datasource(), "if_empty": "fail"}, status="FAILURE")
    assert 'if_empty is "fail"' in run["error"]
    assert len(snapshots_of(folder)) == 1
    assert statuses(write(folder, nothing, APPEND)) == ["written"]
    assert folder.rows("FROM t") == [[1, "a"]]
    assert statuses(write(folder, nothing, to_datasource())) == ["written"]
    assert (folder.rows("FROM t"), folder.types("t")) == ([], {"id": "INTEGER", "name": "VARCHAR"})
