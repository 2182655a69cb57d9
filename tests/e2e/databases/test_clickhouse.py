"""ClickHouse's own types and ways."""

import pytest

from databases.conftest import CHDB
from databases.link import warned


@pytest.fixture(params=["clickhouse", CHDB])
def house(request, link_to):
    return link_to(request.param)


def test_dates_are_dates_and_other_types_the_databases_text(house):
    query = """
        SELECT toDate('2026-02-01') AS day, toDateTime('2026-02-01 09:00:00', 'Asia/Tokyo') AS seen,
            toFixedString('ab', 4) AS code, ['a', NULL] AS list, (1, 'x') AS pair, NULL AS nothing
    """

    assert house.texts(query=query) == [
        ["2026-02-01", "2026-02-01 00:00:00+00", "ab", "['a',NULL]", "(1,'x')", None]
    ]
    assert list(house.folder.types("data").values())[:2] == ["DATE", "TIMESTAMP WITH TIME ZONE"]


def test_bytes_that_are_no_text_are_counted_or_kept_as_a_blob(house):
    house.write("SELECT 1 AS id, '\\xFF\\x00'::BLOB AS bytes", "append")

    assert warned(house.refresh(table="t")) == {"bytes": 1}
    assert house.texts(table="t", column_types={"bytes": "BLOB"}) == [["1", "\\xFF\\x00"]]


def test_an_error_after_many_rows_fails_the_run(house):
    query = "SELECT number, throwIf(number = 1000000) AS never FROM numbers(2000000)"

    error = house.failure(query=query)
    assert error.startswith("ClickHouse: Value passed to 'throwIf'") and "Code" not in error


def test_what_clickhouse_would_change_in_silence_is_refused(house):
    columns = "id Int32, day Date, seen DateTime, code FixedString(2), kind Enum8('a' = 1)"
    house.create("t", columns)

    for value, words in [
        ("DATE '1969-12-31' AS day", "outside the range"),
        ("NULL::DATE AS day", '"day" has the value NULL'),
        ("TIMESTAMP '2026-01-01 00:00:00.5' AS seen", "more than the 0 digits"),
        ("'abc' AS code", '"code" has a value of 3 bytes'),
        ("'b' AS kind", "Unknown element 'b'"),
    ]:
        assert words in house.write_failure(f"SELECT 1 AS id, {value}", "append")
    house.write("SELECT 1 AS id, 'a' AS code, 'a' AS kind", "append")
    assert house.rows(columns="code, kind") == [["a\0", "a"]]


def test_a_list_must_fit_the_elements_of_an_array(house):
    house.create("t", "id Int32, small Array(UInt8), grid Array(Array(Nullable(Float32)))")

    for value, words in [
        ("[1, 300] AS small", '"small" has the value "300"'),
        ("[1, NULL] AS small", '"small" has the value NULL'),
        ("[[0.123456789]] AS grid", '"grid" has the value "0.123456789"'),
    ]:
        assert words in house.write_failure(f"SELECT 1 AS id, {value}", "append")
    house.write("SELECT 1 AS id, [1.0, 255] AS small, [[0.5], []] AS grid", "append")
    assert house.rows(columns="toString(small), toString(grid)") == [["[1,255]", "[[0.5],[]]"]]


def test_a_list_of_texts_or_dates_goes_into_an_array(house):
    columns = "tags Array(Nullable(String)), none Array(String), raw Array(String)"
    house.create("t", f"id Int32, {columns}, days Array(Date), ids Array(UUID)")
    uuid = "ffffffff-0000-0000-0000-000000000001"

    house.write(
        rf"""SELECT 1 AS id, ['a''b', '\n', NULL, 'NULL', '', 'é",'] AS tags, []::TEXT[] AS none,
        ['\xFF\x5C\x27'::BLOB] AS raw, [DATE '2026-03-01'] AS days, ['{uuid}'::UUID] AS ids""",
        "append",
    )
    read = "toString(tags), toString(none), hex(raw[1]), toString(days), toString(ids)"
    assert house.rows(columns=read) == [
        [
            r"""['a\'b','\\n',NULL,'NULL','','é",']""",
            "[]",
            "FF5C27",
            "['2026-03-01']",
            f"['{uuid}']",
        ]
    ]


def test_a_table_that_cannot_be_rebuilt_only_takes_appends(house):
    house.sql("CREATE TABLE t (id Int32) ENGINE = Null")

    assert "the engine Null" in house.write_failure("SELECT 1 AS id", "replace")
    assert house.write("SELECT 1 AS id", "append") == 1


def test_rows_that_a_kill_left_between_two_renames_come_back(house):
    house.create("t", "id INT", [1])
    house.sql("RENAME TABLE t TO millrace_e3b98a4d_00000000_old")

    house.write("SELECT 2 AS id", "append")
    assert house.rows() == [["1"], ["2"]] and list(house.tables()) == ["t"]


@pytest.mark.slow
def test_maps_and_types_that_may_be_null_arrive_as_text(link_to):
    house = link_to("chdb")
    columns = "id Int8, map Map(String, Int8), any Dynamic, sum SimpleAggregateFunction(sum, Int64)"
    house.create("t", columns)
    house.sql("INSERT INTO t VALUES (1, {'a': 1}, 'x', 5), (2, {}, NULL, 0)")

    assert house.read(table="t", order_by=["id"]) == [
        [1, "{'a':1}", "x", "5"],
        [2, "{}", None, "0"],
    ]


@pytest.mark.slow
def test_nanoseconds_are_cut_with_a_counted_warning(link_to):
    house = link_to("chdb")
    times = "['1969-12-31 23:59:59.999999999', '2026-01-01 00:00:00.000001']"

    run = house.refresh(query=f"SELECT toDateTime64(arrayJoin({times}), 9, 'UTC') AS v")
    assert warned(run) == {"v": 1}
    assert house.folder.rows("SELECT epoch_us(v) FROM data") == [[-1], [1767225600000001]]
