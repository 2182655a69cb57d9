"""What every database must do as a source."""

import os

import pytest

from databases.link import Link
from servers.relay import Relay
from support import wait_until

PEOPLE = [[1, "Ada"], [2, None], [3, "Zoë 売上"]]


def create_people(link, table="people"):
    link.create(table, "id INT, name VARCHAR(20)", *PEOPLE)


def test_a_connection_is_tested_and_lists_its_tables(link):
    create_people(link, "people 2.0")
    quoted = link.server.quote("people 2.0")
    link.sql(f"CREATE VIEW adults AS SELECT * FROM {quoted}")
    route = f"/api/connections/{link.folder.item('db')['id']}"

    assert link.folder.client.post(f"{route}/test")["detail"].startswith("Connected to ")
    own = link.tables()
    assert {name: t["type"] for name, t in own.items()} == {"adults": "view", "people 2.0": "table"}
    for table in own.values():
        assert link.read(table=table["table"], order_by=["id"]) == PEOPLE


def test_awkward_names_are_quoted(link):
    names = ['a"b', "select", "x.y", "größe", "it's", "back`tick"]
    columns = ", ".join(f"{link.server.quote(name)} INT" for name in names)
    link.create("order; --", columns, [1, 2, 3, 4, 5, 6])

    assert link.read(table="order; --", order_by=['a"b', "back`tick"]) == [[1, 2, 3, 4, 5, 6]]
    assert list(link.folder.types("data")) == names


def test_order_by_sorts_with_nulls_last_and_gives_the_sort_keys(link):
    create_people(link)

    rows = link.read(table="people", order_by=[{"column": "name", "descending": True}])
    assert [row[0] for row in rows] == [3, 1, 2]
    assert [row[0] for row in link.read(table="people", order_by=["name"])] == [1, 3, 2]
    keys = link.folder.item("data")["state"]["snapshot"]["sort_keys"]
    assert keys in (["name"], [{"column": "name", "descending": False}])


@pytest.mark.parametrize(
    ("query", "value"),
    [("SELECT ';' AS a ; ", ";"), ("SELECT 1 AS a -- end", 1), ("SELECT 2 AS a; /* ; */ ;\n", 2)],
)
def test_a_query_may_end_in_a_semicolon_or_a_comment(link, query, value):
    assert link.read(query=query) == [[value]]


def test_an_empty_result_has_its_types(link):
    link.create("empty", "id BIGINT, price DECIMAL(12,2), day DATE")

    assert link.read(table="empty") == []
    assert link.folder.types("data") == {"id": "BIGINT", "price": "DECIMAL(12,2)", "day": "DATE"}


def test_two_columns_of_one_name_are_refused(link):
    assert "twice" in link.failure(query="SELECT 1 AS twice, 2 AS twice")


def test_column_types_override_exactly(link):
    link.create("codes", "code VARCHAR(9), price DECIMAL(5,2)", ["12", 1.5])

    assert link.read(table="codes", column_types={"code": "int", "price": "double"}) == [[12, 1.5]]
    assert '"price" has the value "1.50"' in link.failure(
        table="codes", column_types={"price": "INTEGER"}
    )
    assert 'Did you mean "price"' in link.failure(table="codes", column_types={"prise": "DOUBLE"})


def test_a_failure_keeps_the_old_snapshot_and_the_databases_words(link):
    create_people(link)
    link.read(table="people")

    error = link.failure(table="peeple")
    assert error.startswith(f"{link.server.title}: ")
    assert "peeple" in error and "Check the table's name" in error
    assert link.folder.value("SELECT count(*) FROM data") == 3


def test_a_wrong_password_is_named_and_never_shown(served):
    if served.server.name == "trino":
        pytest.skip("The Trino of the tests asks for no password.")
    create_people(served)
    served.read(table="people")
    served.connect(password="not-the-password")

    error = served.failure(table="people")
    assert error.startswith(f"{served.server.title}: ") and "user and password" in error
    assert "not-the-password" not in error
    assert served.folder.value("SELECT count(*) FROM data") == 3


def test_a_connection_that_drops_half_way_fails_the_run(link):
    # Debian's ODBC driver for PostgreSQL crashes instead, which costs this run alone.
    crashes = link.server.name == "odbc_postgres"
    if crashes and "ASAN_OPTIONS" in os.environ:
        pytest.skip("The sanitizer would report the crash of Debian's driver.")
    query = link.server.numbers(200_000)
    link.refresh(query=query)
    with Relay(link.server.port, limit=700_000) as relay:
        link.connect(port=relay.port)
        error = link.failure(query=query)

    assert relay.reached_limit.is_set()
    if not crashes:
        assert error.startswith(f"{link.server.title}: ") and "connection was lost" in error
    assert link.folder.rows("SELECT count(*), max(n) FROM data") == [[200_000, 200_000]]


def test_cancel_ends_the_query_on_the_server(served):
    served.define(query=served.server.endless_query("cancelled_here"))
    run = served.folder.launch("data")
    served.wait_until_running("cancelled_here")

    def progress():
        return (served.folder.client.get(f"/api/runs/{run}")["progress"] or {}).get("message")

    wait_until(lambda: progress() == "the database is preparing the data")
    served.folder.client.post(f"/api/runs/{run}/cancel")
    served.folder.client.wait(run, "CANCELLED")
    served.wait_until_gone("cancelled_here")


def test_a_silent_server_meets_the_read_timeout(served, start_server):
    impatient = Link(start_server(MILLRACE_READ_TIMEOUT=1).new_folder(), served.database)

    error = impatient.failure(query=served.server.endless_query("silent_here"))
    assert "silent for 1 second" in error and "MILLRACE_READ_TIMEOUT" in error
    served.wait_until_gone("silent_here")


def test_tls_is_verified_trusted_or_off(served):
    authority = served.server.certificates.authority.read_text()
    secure = {"port": served.server.tls_port, "tls": "verify"}

    assert "Connected" in served.test_connection(**secure, host="localhost", ca_cert=authority)
    assert "Connected" in served.test_connection(**secure | {"tls": "trust"})
    assert "`ca_cert`" in served.test_connection(**secure, host="localhost")
    assert "`ca_cert`" in served.test_connection(**secure, host="127.0.0.1", ca_cert=authority)
    assert "holds no certificate" in served.test_connection(**secure, ca_cert="ca.pem")


def test_a_script_on_a_connection_takes_params_as_values(link):
    create_people(link)
    awkward = "x' OR '1'='1 \\' -- $other"
    sql = "SELECT $word AS word, '$word' AS text, name FROM people WHERE id = 0-$id -- $none"
    script = {"kind": "sql_script", "path": "~/script", "connection": "~/db", "target": "~/out"}
    link.folder.save(script | {"sql": sql, "params": {"word": "", "id": -3}})

    link.folder.run("script", params={"word": awkward, "id": -1})
    assert link.folder.rows("FROM out") == [[awkward, "$word", "Ada"]]


def test_a_query_on_a_connection_keeps_its_own_order(link):
    link.create("t", "id INT", [2], [3], [1])

    for query in ("SELECT id FROM t ORDER BY id DESC -- end", "SELECT id FROM t ORDER BY -id;"):
        assert link.folder.rows(query, connection=link.folder / "db") == [[3], [2], [1]]


def test_looking_at_a_query_stops_after_the_first_page(served):
    if served.server.name == "odbc_mariadb":
        pytest.skip("Debian's driver reads all rows before it gives the first.")
    number = "n::numeric" if served.server.family == "postgresql" else "n"
    query = f"SELECT {number} AS stops_early FROM ({served.server.numbers(10**11)}) AS endless"

    answer = served.folder.query(query, connection=served.folder / "db", limit=5)
    assert len(answer["rows"]) == 5 and answer["truncated"]
    served.wait_until_gone("stops_early")


def test_progress_counts_rows_and_a_killed_worker_changes_nothing(pg, start_server):
    server = start_server()
    own = Link(server.new_folder(), pg.database)
    own.refresh(query=pg.server.numbers(3))
    with Relay(pg.server.port, limit=500_000, stall=True) as relay:
        own.connect(port=relay.port)
        own.define(query=pg.server.numbers(10**6))
        run = own.folder.launch("data")

        def progress():
            return (server.admin.get(f"/api/runs/{run}")["progress"] or {}).get("message", "")

        wait_until(lambda: progress().endswith(" rows received"))
        server.kill_workers()
        assert "worker" in server.admin.wait(run, "FAILURE")["error"]

    assert own.folder.value("SELECT count(*) FROM data") == 3
