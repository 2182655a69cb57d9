"""Imports that read only what is new."""

import pytest

from databases.link import warned


def held(link):
    return link.folder.rows("SELECT id, name FROM data ORDER BY id, name")


def test_only_the_rows_from_the_highest_value_on_are_read(link):
    coarse = link.server.name == "clickhouse"
    kind, tick = ("TIMESTAMP(0)", "0") if coarse else (link.server.timestamp, "00.00045")
    at = [f"2026-01-01 08:00:{tick}{n}" for n in range(4)]
    link.create("t", f"id INT, name VARCHAR(9), seen {kind}", [1, "a", at[0]], [2, "a", at[1]])
    link.refresh(table="t", incremental={"column": "SEEN"})

    link.insert("t", [3, "too late", at[0]], [4, "a tie", at[1]], [5, "a", at[2]])
    for _ in range(2):
        link.folder.run("data")
        assert held(link) == [[1, "a"], [2, "a"], [4, "a tie"], [5, "a"]]
    link.folder.run("data", full=True)
    assert len(held(link)) == 5


def test_keys_merge_changed_rows_and_deletes_are_not_seen(pg):
    pg.create("t", "id INT, name TEXT, version INT", [1, "a", 1], [2, "a", 2], [3, "a", 3])
    pg.refresh(query="TABLE t", incremental={"column": "version", "keys": "id"}, order_by=["id"])

    pg.sql("UPDATE t SET name = 'b', version = 4 WHERE id = 1; DELETE FROM t WHERE id = 2")
    pg.folder.run("data")
    assert pg.folder.rows("SELECT id, name FROM data") == [[1, "b"], [2, "a"], [3, "a"]]
    pg.insert("t", [3, "again", 5])
    pg.insert("t", [3, "and again", 6])
    assert "(id = 3)" in pg.folder.run("data", "FAILURE")["error"]


@pytest.mark.parametrize(
    ("kind", "lookback", "highest", "inside", "outside"),
    [
        ("INT", 10, "100", "90", "89"),
        ("NUMERIC", 0.5, "1.25", "0.75", "0.74"),
        ("DATE", 2, "2026-03-10", "2026-03-08", "2026-03-07"),
        ("TIMESTAMPTZ", "2h", "2026-03-10 12:00+05", "2026-03-10 05:00Z", "2026-03-10 04:59Z"),
    ],
)
def test_lookback_catches_late_commits(pg, kind, lookback, highest, inside, outside):
    pg.create("t", f"id INT, name TEXT, v {kind}", [1, "first", highest])
    pg.refresh(table="t", incremental={"column": "v", "lookback": lookback})

    pg.insert("t", [2, "inside", inside], [3, "outside", outside])
    pg.folder.run("data")
    assert held(pg) == [[1, "first"], [2, "inside"]]


def test_null_values_get_a_warning_and_are_not_doubled(pg):
    pg.create("t", "id INT, name TEXT, v DATE", [1, "a", None], [2, "a", "infinity"])
    pg.insert("t", [3, "a", "2026-01-01"])
    assert warned(pg.refresh(table="t", incremental={"column": "v"})) == {"v": 1}

    pg.insert("t", [4, "a", None], [5, "a", "2026-01-02"])
    assert warned(pg.folder.run("data")) == {"v": 2}
    assert [row[0] for row in held(pg)] == [1, 2, 3, 4, 5]


def test_an_edited_source_is_read_in_full(pg):
    pg.create("t", "id INT, name TEXT", [1, "a"], [2, "a"])
    pg.refresh(query="TABLE t", incremental={"column": "id"})

    pg.refresh(query="SELECT id, 'b' AS name FROM t", incremental={"column": "id"})
    assert held(pg) == [[1, "b"], [2, "b"]]


def test_a_column_or_a_lookback_that_cannot_serve_is_named(pg):
    pg.create("t", "id INT, name TEXT", [1, "a"])

    assert 'Did you mean "id"' in pg.failure(table="t", incremental={"column": "idd"})
    assert '"name" is a VARCHAR' in pg.failure(table="t", incremental={"column": "name"})
    assert '"2 days"' in pg.failure(table="t", incremental={"column": "id", "lookback": "2 days"})


@pytest.mark.parametrize("keys", [["id"], None])
def test_rows_that_are_read_again_unchanged_leave_their_file_alone(pg, keys):
    def files():
        return pg.folder.item("data")["state"]["snapshot"]["files"]

    def values():
        return pg.folder.rows("SELECT id, x::VARCHAR, span::VARCHAR FROM data WHERE id > 1")

    columns = "id INT, v INT, x FLOAT8, span INTERVAL"
    pg.create("t", columns, [1, 1, None, None], [2, 2, 0, "1 month"])
    pg.refresh(table="t", incremental={"column": "v", "keys": keys})
    pg.folder.run("data")
    assert (files(), values()) == (1, [[2, "0.0", "1 month"]])

    for change, row in [
        ("x = '-0'", [2, "-0.0", "1 month"]),
        ("span = '30 days'", [2, "-0.0", "30 days"]),
    ]:
        pg.sql(f"UPDATE t SET {change} WHERE id = 2")
        pg.folder.run("data")
        assert (files(), values()) == (2, [row])

    pg.insert("t", [4, 3, "NaN", None], [3, 2, None, None])
    for _ in range(2):
        pg.folder.run("data")
        assert (files(), values()) == (3, [row, [4, "nan", None], [3, None, None]])


def test_a_row_that_now_comes_twice_or_no_more_is_held_as_often(pg):
    pg.create("t", "id INT, name TEXT", [1, "a"], [2, "a"], [2, "a"], [2, "b"])
    pg.refresh(table="t", incremental={"column": "id"})

    for names in "abb", "abbb", "b":
        pg.sql("DELETE FROM t WHERE id = 2")
        pg.insert("t", *([2, name] for name in names))
        pg.folder.run("data")
        assert sorted(held(pg)) == [[1, "a"], *([2, name] for name in names)]
