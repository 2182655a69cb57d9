"""Dry runs, and querying, comparing and restoring snapshots."""

import pytest

from snapshots.files import snapshots_of
from support import ApiError
from support.outputs import to_datasource, write

BEFORE = "FROM (VALUES (1, 1.5, 'x'), (2, 2.5, 'x'), (3, NULL, 'x'), (4, 4.5, 'x')) t(id, v, old)"
AFTER = (
    "FROM (VALUES (1, 1.50, 0), (2, 2.75, 0), (3, NULL, 0), (5, 5.00, 0), (6, 6, 0)) t(id, v, new)"
)


def counts(difference):
    return [difference[f"rows_{kind}"] for kind in ("added", "removed", "changed")]


def compare(folder, **query):
    return folder.client.get(f"/api/datasources/{folder.item('t')['id']}/diff", **query)


def roll_back(folder, **body):
    return folder.client.post(f"/api/datasources/{folder.item('t')['id']}/rollback", body)


def test_a_comparison_tells_columns_and_rows(folder):
    write(folder, BEFORE, to_datasource())
    write(folder, AFTER, to_datasource())
    plain = compare(folder)
    assert plain["columns_added"] == [{"name": "new", "type": "INTEGER"}]
    assert plain["columns_dropped"] == [{"name": "old", "type": "VARCHAR"}]
    assert plain["columns_retyped"] == [
        {"name": "v", "from": "DECIMAL(2,1)", "to": "DECIMAL(12,2)"}
    ]
    assert (plain["rows_before"], plain["rows_after"], counts(plain)) == (4, 5, [3, 2, None])

    keyed = compare(folder, keys="id")
    assert counts(keyed) == [2, 1, 1]
    assert keyed["examples"]["changed"]["rows"] == [["2", "v", "2.50", "2.75"]]
    assert keyed["examples"]["removed"]["rows"] == [["4", "4.50"]]
    new, old = (snapshot["id"] for snapshot in snapshots_of(folder))
    assert counts(compare(folder, keys="id", **{"from": new, "to": old})) == [1, 2, 1]
    with pytest.raises(ApiError, match="A key must be in both snapshots"):
        compare(folder, keys="new")


def test_changed_cells_are_listed_by_key_and_then_in_the_order_of_the_columns(folder):
    for n in (1, 2):
        rows = f"SELECT range AS id, {n} AS z, {n} AS a, {n} AS m FROM range(3)"
        write(folder, rows, to_datasource())
    cells = compare(folder, keys="id")["examples"]["changed"]["rows"]
    assert [key + name for key, name, *_ in cells] == ["0z", "0a", "0m", "1z", "1a"]


def test_a_repeated_row_counts_each_time(folder):
    write(folder, "SELECT unnest([1, 1, 1, NULL, 2]) AS n", to_datasource())
    write(folder, "SELECT unnest([2, 1, NULL, NULL]) AS n", to_datasource())
    assert counts(compare(folder)) == [1, 2, None]


def test_a_dry_run_tells_the_difference_and_writes_nothing(server, folder):
    write(folder, BEFORE, to_datasource())
    files = server.store.files()
    outputs = to_datasource(), to_datasource("first")
    replaced, first = write(folder, AFTER, *outputs, dry_run=True)["outputs"]
    assert (replaced["status"], replaced["rows"]) == ("dry_run", 5)
    assert counts(replaced["difference"]) == [3, 2, None]
    assert counts(first["difference"]) == [5, 0, None]

    upsert = to_datasource(mode="upsert", keys=["id"])
    batch = "FROM (VALUES (1, 1.5, 'x'), (2, 9.5, 'x'), (9, 9.5, 'x')) t(id, v, old)"
    [merged] = write(folder, batch, upsert, dry_run=True)["outputs"]
    assert counts(merged["difference"]) == [1, 0, 1]
    assert (server.store.files() - files, len(snapshots_of(folder))) == (set(), 1)
    assert folder.client.get("/api/items", path=folder / "first")["items"] == []


def test_the_last_snapshots_can_be_queried_and_restored(folder):
    runs = [write(folder, f"SELECT {n} AS n", to_datasource()) for n in range(1, 5)]
    kept = snapshots_of(folder)
    assert [snapshot["run_id"] for snapshot in kept] == [run["id"] for run in runs[:0:-1]]
    held = [folder.value("FROM t", snapshots={folder / "t": each["id"]}) for each in kept]
    assert held == [4, 3, 2]

    roll_back(folder)
    assert folder.value("FROM t") == 3
    roll_back(folder, snapshot=kept[0]["id"])
    assert folder.value("FROM t") == 4
    roll_back(folder, snapshot=kept[2]["id"])
    write(folder, "SELECT 9 AS n", to_datasource(mode="append"))
    assert folder.rows("FROM t") == [[2], [9]]


def test_only_a_datasources_own_snapshots_are_reached(folder):
    write(folder, "SELECT 1 AS n", to_datasource(), to_datasource("other"))
    [foreign] = snapshots_of(folder, "other")
    for attempt in [
        lambda: roll_back(folder),
        lambda: compare(folder),
        lambda: roll_back(folder, snapshot=foreign["id"]),
        lambda: compare(folder, **{"from": foreign["id"]}),
        lambda: folder.rows("FROM t", snapshots={folder / "t": foreign["id"]}),
    ]:
        with pytest.raises(ApiError, match="snapshot"):
            attempt()
