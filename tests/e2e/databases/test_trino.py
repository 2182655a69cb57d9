"""Trino's own types and ways."""

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def trino(link_to):
    return link_to("trino")


def test_the_repeated_hour_and_nested_values_are_exact(trino):
    query = """
        SELECT at_timezone(CAST(v AS timestamp with time zone), 'Europe/Rome') AS seen,
            ARRAY[0.1e0, NULL] AS list, MAP(ARRAY['a"'], ARRAY[9007199254740993]) AS map
        FROM (VALUES '2026-10-25 00:30:00 UTC', '2026-10-25 01:30:00 UTC') AS t(v)
    """

    assert trino.texts(query=query, order_by=[{"column": "seen", "descending": True}]) == [
        [f"2026-10-25 0{hour}:30:00+00", "[0.1,null]", '{"a\\"":9007199254740993}'] for hour in "10"
    ]


def test_a_connector_that_cannot_delete_gets_a_rebuilt_table(trino):
    table = f"memory.default.{trino.database.name}"
    trino.sql(f"CREATE TABLE {table} (id tinyint, name varchar(3), list array(integer))")

    trino.write(
        "FROM (VALUES (1, 'a', [1]), (2, 'a', [])) t(id, name, list)", "replace", table=table
    )
    trino.write("FROM (VALUES (2, 'b'), (3, 'b')) t(id, name)", "upsert", table=table, keys=["id"])
    trino.write("SELECT 4 AS id, 'c' AS name", "replace", table=table, where="id > 2")
    assert trino.read(table=table, order_by=["id"]) == [
        [1, "a", "[1]"],
        [2, "b", None],
        [4, "c", None],
    ]
    assert 'value "1.5"' in trino.write_failure("SELECT [1.5] AS list", "append", table=table)
    assert "3 characters" in trino.write_failure("SELECT 'abcd' AS name", "append", table=table)
