"""A large table of PostgreSQL is read over several connections."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from databases.link import Link, warned
from servers.database import PASSWORD
from servers.relay import Relay
from support import wait_until

ROWS = 70_000
IN_ORDER = "SELECT count(*), bool_and(id = place AND amount = id) FROM " + (
    "(SELECT *, row_number() OVER () AS place FROM data)"
)


@pytest.fixture
def large(pg):
    """The table `large` has few rows in five ranges of pages, which are nine tenths empty."""
    pg.sql(f"""
        CREATE TABLE large (id int, amount numeric(12,2), free numeric) WITH (fillfactor = 10);
        INSERT INTO large SELECT n, n, n FROM generate_series(1, {ROWS}) AS n;
        ALTER DATABASE {pg.database.name} SET log_statement = 'all'
    """)
    assert 4 < int(pg.database.value("SELECT pg_relation_size('large')")) / 2**23 < 5
    pg.log_start = (pg.server.home / "log").stat().st_size
    return pg


def copying_connections(link):
    """How many have been sent a COPY of the table, by the server's log."""
    log = (link.server.home / "log").read_bytes()[link.log_start :].decode()
    return len(set(re.findall(r"\[(\d+)\] LOG:  execute <unnamed>: COPY .*large", log)))


def launch_through(link, relay):
    link.connect(port=relay.port)
    link.define(table="large")
    run = link.folder.launch("data")
    wait_until(relay.reached_limit.is_set, "the relay's limit")
    return run


@pytest.mark.parametrize("most, used", [(1, 1), (3, 3), (64, 5)])
def test_the_setting_bounds_the_connections_and_the_order_is_kept(large, start_server, most, used):
    own = Link(start_server(MILLRACE_IMPORT_CONNECTIONS=most).new_folder(), large.database)

    assert own.refresh(table="large")["warnings"] == []
    assert own.folder.rows(IN_ORDER) == [[ROWS, True]]
    assert copying_connections(large) == used


def test_a_table_that_is_being_changed_is_one_picture(large):
    with Relay(large.server.port, limit=0, stall=True, spared=1) as relay:
        run = launch_through(large, relay)
        large.sql("""
            UPDATE large SET amount = -1 WHERE id % 3 = 0;
            DELETE FROM large WHERE id % 3 = 1;
            VACUUM large;
            INSERT INTO large SELECT -n, 0 FROM generate_series(1, 5000) AS n
        """)
        relay.resume()
        large.folder.client.wait(run, "SUCCESS")

    assert large.folder.rows(IN_ORDER) == [[ROWS, True]]
    assert copying_connections(large) == 2


def test_a_connection_does_not_queue_behind_one_who_waits_for_the_first(large):
    with ThreadPoolExecutor() as pool, Relay(large.server.port, 0, stall=True, spared=1) as relay:
        run = launch_through(large, relay)
        emptying = pool.submit(large.sql, "TRUNCATE large")
        wait_until(lambda: large.sql("SELECT 1 FROM pg_locks WHERE NOT granted"), "the TRUNCATE")
        relay.resume()
        large.folder.client.wait(run, "SUCCESS")
        emptying.result()

    assert large.folder.rows(IN_ORDER) == [[ROWS, True]]
    assert copying_connections(large) == 1


def test_values_are_measured_and_counted_across_ranges_some_of_them_empty(large):
    large.sql(f"""
        UPDATE large SET amount = 'NaN' WHERE id % 10000 = 0;
        UPDATE large SET free = 0.125 WHERE id = {ROWS};
        DELETE FROM large WHERE id BETWEEN 10001 AND 45000
    """)

    assert warned(large.refresh(table="large")) == {"amount": 4}
    assert large.folder.rows("SELECT count(*), min(free) FROM data") == [[35_000, "0.125"]]
    assert copying_connections(large) == 2


def test_the_second_connection_dropping_fails_the_run(large):
    large.refresh(table="large")
    with Relay(large.server.port, limit=700_000, spared=1) as relay:
        error = large.folder.client.wait(launch_through(large, relay), "FAILURE")["error"]

    assert error.startswith("PostgreSQL: ") and "connection was lost" in error
    assert large.folder.rows(IN_ORDER) == [[ROWS, True]]


def test_progress_counts_the_rows_of_both_and_a_cancel_ends_the_wait(large):
    large.sql("ALTER TABLE large DROP free")
    with Relay(large.server.port, limit=700_000, stall=True, spared=1) as relay:
        run = launch_through(large, relay)

        def rows():
            return (large.folder.client.get(f"/api/runs/{run}")["progress"] or {}).get("rows", 0)

        wait_until(lambda: rows() > ROWS * 0.6, "the rows of three ranges")
        large.folder.client.post(f"/api/runs/{run}/cancel")
        large.folder.client.wait(run, "CANCELLED")

    others = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() OFFSET 1"
    wait_until(lambda: not large.sql(others), "both connections to end")


@pytest.mark.parametrize(
    "limitation",
    [
        "GRANT SELECT ON large TO {user}; ALTER ROLE {user} CONNECTION LIMIT 1",
        "GRANT SELECT (id, amount, free) ON large TO {user}",
        "GRANT SELECT ON large TO {user}; REVOKE ALL ON FUNCTION pg_export_snapshot FROM public",
        "GRANT SELECT ON large TO {user}; CREATE TABLE heir () INHERITS (large)",
        "ALTER TABLE large RENAME TO t; CREATE VIEW large AS TABLE t; GRANT ALL ON large TO {user}",
    ],
    ids=["connection limit", "column rights", "no snapshot", "parent", "view"],
)
def test_what_cannot_be_shared_is_read_over_one_connection(large, limitation):
    user = f"{large.database.name}_reader"
    large.sql(f"CREATE ROLE {user} LOGIN PASSWORD {large.server.literal(PASSWORD)}")
    large.sql(limitation.format(user=user))
    large.connect(user=user)

    assert large.refresh(table="large")["warnings"] == []
    assert large.folder.rows(IN_ORDER) == [[ROWS, True]]
    assert copying_connections(large) == 1
