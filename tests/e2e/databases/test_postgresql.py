"""PostgreSQL's own types and ways."""

import json
import subprocess

import pytest

from databases.link import Link, warned
from servers.database import PASSWORD, USER
from servers.postgresql import Postgresql
from support import ApiError, free_port, public_data

CHINOOK_ROWS = {
    "genre": 25,
    "media_type": 5,
    "artist": 275,
    "album": 347,
    "track": 3503,
    "employee": 8,
    "customer": 59,
    "invoice": 412,
    "invoice_line": 2240,
    "playlist": 18,
    "playlist_track": 8715,
}


def column(*values, type):
    """A query whose column `v` has these values."""
    rows = ", ".join("(NULL)" if value is None else f"('{value}')" for value in values)
    return f"SELECT v::{type} FROM (VALUES {rows}) AS t(v)"


def test_chinook_is_imported_and_joined_over_http(pg, server):
    script = public_data("chinook/Chinook_PostgreSql.sql").read_text(encoding="utf-8-sig")
    pg.sql(script.partition("\\c chinook;")[2])
    for table in CHINOOK_ROWS:
        pg.define(table, table=table)
    pg.folder.apply("""
        kind: flow
        path: ~/Total
        nodes:
          - {id: lines, op: source, datasource: ~/invoice_line}
          - {id: invoices, op: source, datasource: ~/invoice}
          - {id: joined, op: join, inputs: [lines, invoices], how: inner,
             keys: [{left: invoice_id, right: invoice_id}]}
          - {id: net, op: compute, columns: [{name: net, expr: unit_price * quantity}]}
          - {id: sum, op: group_by, aggregations: [{name: total, func: sum, column: net}]}
          - {id: out, op: output, to: {type: datasource, datasource: ~/total}}
    """)

    def curl(route, method="GET"):
        token = f"Authorization: Bearer {server.admin.token}"
        options = ["--silent", "--noproxy", "*", "--write-out", "\n%{http_code}", "--header", token]
        command = ["curl", *options, "--request", method, server.url + route]
        body, _, status = subprocess.check_output(command, text=True).rpartition("\n")
        return int(status), json.loads(body)

    for table, rows in CHINOOK_ROWS.items():
        status, run = curl(f"/api/datasources/{pg.folder.item(table)['id']}/refresh", "POST")
        assert status == 202
        assert server.admin.wait(run["id"], "SUCCESS")["outputs"][0]["rows"] == rows
    status, started = curl(f"/api/flows/{pg.folder.item('Total')['id']}/run-now", "POST")
    assert status == 202
    assert curl(f"/api/runs/{started['run_id']}?wait=60")[1]["status"] == "SUCCESS"
    assert pg.folder.rows("FROM total") == [["2328.60"]]


def test_numeric_without_a_scale_becomes_the_decimal_that_holds_it(pg):
    query = column("12345678901234567890.123456789", "0.1", None, type="numeric")

    assert pg.read(query=query) == [["12345678901234567890.123456789"], ["0.100000000"], [None]]
    assert pg.folder.types("data") == {"v": "DECIMAL(38,9)"}


@pytest.mark.parametrize("extra", ["1" + "0" * 45, "NaN", "-Infinity"])
def test_numeric_that_no_decimal_holds_is_exact_text_with_a_warning(pg, extra):
    values = ["12345678901234567890.123456789", "0.1", extra]

    [warning] = pg.refresh(query=column(*values, type="numeric"))["warnings"]
    assert warning["column"] == "v" and "exact text" in warning["message"]
    assert pg.folder.rows("FROM data") == [[value] for value in values]
    assert pg.folder.types("data") == {"v": "VARCHAR"}


def test_numeric_keeps_the_previous_type_while_that_fits(pg):
    pg.sql("CREATE TABLE t (v numeric)")
    pg.define(table="t")
    for value, scale in [("1.250", 3), ("7", 3), ("0.5000000", 3), ("0.0001", 4)]:
        pg.sql(f"DELETE FROM t; INSERT INTO t VALUES ({value})")
        pg.folder.run("data")
        assert pg.folder.types("data") == {"v": f"DECIMAL(38,{scale})"}
        assert pg.folder.value(f"SELECT v = {value} FROM data")


def test_zeros_at_the_end_give_way_to_digits_in_front(pg):
    query = column("1" + "0" * 35, "0.2500000000", type="numeric")

    assert pg.read(query=query) == [["1" + "0" * 35 + ".00"], ["0.25"]]


def test_a_value_with_no_counterpart_is_null_and_counted(pg):
    run = pg.refresh(
        query="SELECT v::numeric(6,1), t::timestamp FROM (VALUES ('NaN', '294276-01-01'), "
        "('7.5', '2000-01-01'), ('NaN', NULL)) AS t(v, t)"
    )

    assert warned(run) == {"v": 2, "t": 1}
    assert pg.folder.rows("SELECT v, year(t) FROM data") == [
        [None, None],
        ["7.5", 2000],
        [None] * 2,
    ]


EXACT = [
    ("0::numeric(5,0)", "DECIMAL(5,0)", "0"),
    ("0.00007::numeric(12,5)", "DECIMAL(12,5)", "0.00007"),
    ("(-0.5)::numeric(9,7)", "DECIMAL(9,7)", "-0.5000000"),
    ("1234500::numeric(5,-2)", "DECIMAL(7,0)", "1234500"),
    ("0.00123::numeric(3,5)", "DECIMAL(5,5)", ".00123"),
    (f"{'9' * 38}::numeric(38,0)", "DECIMAL(38,0)", "9" * 38),
    ("1.5::numeric(60,4)", "DECIMAL(38,4)", "1.5000"),
    ("'-92233720368547758.08'::money", "DECIMAL(19,2)", "-92233720368547758.08"),
    ("4294967295::oid", "UINTEGER", "4294967295"),
    ("'NaN'::real", "FLOAT", "nan"),
    ("'-Infinity'::float8", "DOUBLE", "-inf"),
    ("'infinity'::date", "DATE", "infinity"),
    ("'-infinity'::date", "DATE", "-infinity"),
    ("'0044-03-15 BC'::date", "DATE", "0044-03-15 (BC)"),
    ("'5874897-12-31'::date", "DATE", "5874897-12-31"),
    ("'-infinity'::timestamp", "TIMESTAMP", "-infinity"),
    ("'4713-01-01 00:00:01.5 BC'::timestamp", "TIMESTAMP", "4713-01-01 (BC) 00:00:01.5"),
    ("'infinity'::timestamptz", "TIMESTAMP WITH TIME ZONE", "infinity"),
    ("'2026-02-01 09:00+09'::timestamptz", "TIMESTAMP WITH TIME ZONE", "2026-02-01 00:00:00+00"),
    ("'24:00'::time", "TIME", "24:00:00"),
    ("'10:00:00.5-03:30'::timetz", "TIME WITH TIME ZONE", "10:00:00.5-03:30"),
    ("'1200 hours'::interval", "INTERVAL", "1200:00:00"),
    ("'1 mon -2 days 1 us'::interval", "INTERVAL", "1 month -2 days 00:00:00.000001"),
    ("'a'::char(3)", "VARCHAR", "a  "),
    ("'5'::price", "DECIMAL(6,2)", "5.00"),
    ("'sad'::mood", "VARCHAR", "sad"),
    ("'10.0.0.1'::inet", "VARCHAR", "10.0.0.1"),
    ("ROW(NULL, NULL)", "VARCHAR", "(,)"),
]


def test_edge_values_arrive_exactly(pg):
    pg.sql("CREATE DOMAIN price AS numeric(6,2); CREATE TYPE mood AS ENUM ('sad')")
    query = "SELECT " + ", ".join(f"{case[0]} AS c{i}" for i, case in enumerate(EXACT))

    [texts] = pg.texts(query=query)
    types = pg.folder.types("data").values()
    assert list(zip([case[0] for case in EXACT], types, texts, strict=True)) == EXACT


def test_arrays_can_be_told_apart(pg):
    values = ["{}", "{1,NULL}", "{{1,2},{3,4}}", "[0:1]={5,6}", None]

    assert pg.read(query=column(*values, type="int[]")) == [[value] for value in values]


TEXT_TYPES = {
    "jsonb": '{"b": 1e30, "a": [null]}',
    "json": '{ "a":1, "a":2 }',
    "jsonpath": "$.a[*]",
    "xml": "<a>é</a>",
    "cidr": "10.1/16",
    "macaddr": "08:00:2b:01:02:03",
    "macaddr8": "08:00:2b:01:02:03:04:05",
    "bit(3)": "101",
    "varbit": "0001",
    '"char"': "x",
    "name": "n",
    "point": "(0.1,1e-300)",
    "line": "{1,2,3}",
    "lseg": "(0,0),(1,1)",
    "box": "(0,0),(1,1)",
    "path": "[(0,0),(1,1)]",
    "polygon": "(0,0),(1,1),(2,0)",
    "circle": "<(0,0),2>",
    "tsvector": "a fat cat",
    "tsquery": "fat & rat",
    "int4range": "[1,5]",
    "tstzrange": "[2026-01-01 00:00+02,)",
    "nummultirange": "{[1.5,2)}",
    "pg_lsn": "16/B374D848",
    "pg_snapshot": "10:20:14",
    "xid8": "42",
    "tid": "(0,1)",
    "regclass": "pg_class",
    "text[]": '{"a,b",NULL,"NULL"}',
}


def test_other_types_arrive_as_the_databases_own_text(pg):
    values = [f"'{text}'::{type} AS c{i}" for i, (type, text) in enumerate(TEXT_TYPES.items())]
    query = "SELECT " + ", ".join(values)

    assert pg.read(query=query) == pg.sql(query)


def test_every_built_in_type_can_be_read(pg):
    types = pg.sql(
        "SELECT format_type(oid, NULL) FROM pg_type WHERE typtype IN ('b', 'r', 'm', 'd')"
    )
    query = "SELECT " + ", ".join(f"NULL::{type} AS c{i}" for i, [type] in enumerate(types))

    assert len(types) > 200
    assert pg.read(query=query) == [[None] * len(types)]


def test_a_large_value_and_another_encoding(pg):
    name = pg.database.name + "_latin"
    pg.sql(f"CREATE DATABASE {name} ENCODING 'WIN1252' LOCALE 'C' TEMPLATE template0")
    pg.connect(database=name)

    pg.refresh(query="SELECT repeat('città €', 1000000) AS v FROM generate_series(1, 3)")
    assert pg.folder.value("SELECT count(*) FROM data WHERE v = repeat('città €', 1000000)") == 3


def test_a_name_without_a_schema_takes_the_connections(pg):
    pg.sql('CREATE SCHEMA "Sales"; CREATE TABLE "Sales"."Orders.24" AS SELECT 1 AS a')
    assert pg.read(table='Sales."Orders.24"') == [[1]]
    assert pg.failure(table="Sales.order").startswith(
        'PostgreSQL: relation "Sales.order" does not exist. '
    )
    assert "is no name of a table" in pg.failure(table='a."b')

    pg.connect(schema="Sales")
    assert pg.read(table='"Orders.24"') == pg.read(query='TABLE "Orders.24"') == [[1]]


def test_a_query_cannot_write(pg):
    pg.sql("CREATE SEQUENCE counter")

    assert "read-only transaction" in pg.failure(query="SELECT nextval('counter')")
    assert "PostgreSQL: " in pg.failure(query="SELECT 1) AS a; COMMIT; SELECT (nextval('counter')")
    assert pg.database.value("SELECT is_called FROM counter") == "f"


def test_an_error_after_many_rows_fails_the_run(pg):
    query = "SELECT 1 / (50000 - n) AS v FROM generate_series(1, 50000) AS n"

    assert pg.failure(query=query) == "PostgreSQL: division by zero."


def test_dollar_quotes_hide_params(pg):
    sql = "SELECT $a$ $today; $a$ AS a, E'\\' $today' AS b, $today > DATE '2000-01-01' AS c"
    script = {"kind": "sql_script", "path": "~/script", "connection": "~/db", "target": "~/out"}
    pg.folder.save(script | {"sql": sql})

    pg.folder.run("script")
    assert pg.folder.rows("FROM out") == [[" $today; ", "' $today", True]]


def test_the_servers_own_credentials_are_never_used(postgres, start_server, tmp_path):
    passwords = tmp_path / ".pgpass"
    passwords.write_text(f"*:*:*:*:{PASSWORD}\n")
    passwords.chmod(0o600)
    (tmp_path / ".pg_service.conf").write_text(f"[own]\npassword={PASSWORD}\n")
    variables = {
        "PGPASSWORD": PASSWORD,
        "PGPASSFILE": passwords,
        "PGSERVICE": "own",
        "PGUSER": USER,
    }
    link = Link(start_server(HOME=tmp_path, **variables).new_folder(), postgres)

    assert "Connected to PostgreSQL" in link.test_connection()
    assert "no password supplied" in link.test_connection(password=None)
    assert "needs a `user`" in link.test_connection(user=None)
    assert "is no name or address" in link.test_connection(host=str(tmp_path))
    assert "does not exist" in link.test_connection(database="dbname=postgres")


def test_a_closed_port_and_a_server_without_tls_say_what_to_do(folder):
    plain = Postgresql(ssl="off")
    try:
        link = Link(folder, plain.new_database())
        assert "set the connection's `tls` to `none`" in link.test_connection(tls="trust")
        assert "host and port" in link.test_connection(port=free_port())
    finally:
        plain.stop()


def test_a_nul_byte_and_a_long_name_are_refused_before_anything_is_cut(pg):
    pg.create(
        "t", "id INT, name VARCHAR(3), at TIMESTAMP(0), wide NUMERIC(50,2)", [1, "old"] + [None] * 2
    )

    for value, words in [
        ("'a' || chr(0) || 'b' AS name", '"name" has the value "a\\0b", which holds a NUL byte'),
        ("'abc ' AS name", "longer than the 3 characters"),
        ("TIMESTAMP '2026-01-01 00:00:00.5' AS at", "more than the 0 digits"),
        ("1.005 AS wide", "more than the 2 digits"),
    ]:
        assert words in pg.write_failure(f"SELECT 2 AS id, {value}", "replace")
    with pytest.raises(ApiError, match="longer than the 63 bytes"):
        pg.define_write(f"SELECT 1 AS {'n' * 63}a, 2 AS {'n' * 63}b", "recreate")
    assert pg.rows(columns="name") == [["old"]]


def test_every_scale_prints_the_same_digits(pg):
    digits = "12345678900000000001234567890000100009"
    texts = [
        f"-{digits[: 38 - scale] or 0}.{digits[38 - scale :]}".rstrip(".") for scale in range(39)
    ]
    columns = [f"'{text}'::DECIMAL(38,{scale}) AS c{scale}" for scale, text in enumerate(texts)]

    pg.write(f"SELECT 1 AS id, {', '.join(columns)}", "append")
    assert pg.rows() == [["1", *texts]]


def test_replace_keeps_grants_and_indexes_and_upsert_keeps_other_columns(pg):
    pg.sql("""
        CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, name text, note text DEFAULT 'none');
        CREATE UNIQUE INDEX by_name ON t (name); GRANT SELECT ON t TO pg_monitor
    """)

    pg.write("SELECT 1 AS id, 'a' AS name, 'kept' AS note", "replace")
    pg.write("FROM (VALUES (1, 'b'), (2, 'c')) AS t(id, name)", "upsert", keys=["id"])
    assert pg.rows() == [["1", "b", "kept"], ["2", "c", "none"]]
    assert pg.database.value("SELECT has_table_privilege('pg_monitor', 't', 'SELECT')") == "t"
    assert '"by_name"' in pg.write_failure("SELECT 3 AS id, 'c' AS name", "append")


@pytest.mark.parametrize("extra", ["", ", '10.0.0.1' AS address"], ids=["binary", "text"])
def test_edge_values_are_written_in_both_forms_of_copy(pg, extra):
    cases = [
        ("date", "'0044-03-15 (BC)'::DATE", "0044-03-15 BC"),
        ("date", "'-infinity'::DATE", "-infinity"),
        ("timestamptz", "'infinity'::TIMESTAMPTZ", "infinity"),
        ("timestamp", "'4713-01-01 (BC) 00:00:01.5'::TIMESTAMP", "4713-01-01 00:00:01.5 BC"),
        ("interval", "INTERVAL '1 month -2 days 1 us'", "1 mon -2 days +00:00:00.000001"),
        ("float8", "'-inf'::DOUBLE", "-Infinity"),
        ("jsonb", "{'a': [1, NULL]}", '{"a": [1, null]}'),
        ("bytea", "'\\x00\\x5C'::BLOB", "\\x005c"),
    ]
    pg.create("t", ", ".join(f"c{i} {case[0]}" for i, case in enumerate(cases)) + ", address inet")

    pg.write(
        "SELECT " + ", ".join(f"{c[1]} AS c{i}" for i, c in enumerate(cases)) + extra, "append"
    )
    assert pg.sql("TABLE t")[0][:-1] == [case[2] for case in cases]


def test_a_negative_scale_rounds_nothing(pg):
    pg.create("t", "id NUMERIC(5,-2)")

    assert '"id" has the value "1234"' in pg.write_failure("SELECT 1234 AS id", "append")
    pg.write("FROM (VALUES (-1200), (0), (NULL)) AS t(id)", "append")
    assert pg.rows() == [["-1200"], ["0"], [None]]


def test_a_list_goes_into_an_array(pg):
    pg.create("t", "id INT, words TEXT[], numbers INT[]")

    pg.write("SELECT 1 AS id, ['a\"b\\', NULL, 'NULL'] AS words, []::INT[] AS numbers", "append")
    assert pg.rows() == [["1", '{"a\\"b\\\\",NULL,"NULL"}', "{}"]]


def test_what_the_server_would_round_or_cut_in_an_array_or_an_interval_is_refused(pg):
    cases = [  # a type, a value that it would change, one that it holds, and the text of that
        ("numeric(8,2)[]", "[1.005]", "[1.500, NULL]", "{1.50,NULL}"),
        ("real[]", "[0.123456789]", "[0.1]", "{0.1}"),
        ("date[]", "[TIMESTAMP '2026-01-01 10:00']", "['2026-01-01']", "{2026-01-01}"),
        ("time(0)[]", "[TIME '10:00:00.5']", "[TIME '10:00']", "{10:00:00}"),
        ("varchar(2)[]", "['a   ']", "['a']", "{a}"),
        ("interval day", "INTERVAL '1 day 5 hours'", "INTERVAL 2 DAY", "2 days"),
        ("interval year", "INTERVAL 14 MONTH", "INTERVAL 12 MONTH", "1 year"),
        ("interval hour to minute", "INTERVAL 61 SECOND", "INTERVAL 61 MINUTE", "01:01:00"),
        ('"char"', "'abc'", "'a'", "a"),
        ("name", "repeat('x', 64)", "'x'", "x"),
    ]
    pg.create("t", ", ".join(["id INT", *(f"c{i} {case[0]}" for i, case in enumerate(cases))]))

    for i, case in enumerate(cases):
        assert f'"c{i}" has the value' in pg.write_failure(f"SELECT {case[1]} AS c{i}", "append")
    pg.write(f"SELECT {', '.join(f'{case[2]} AS c{i}' for i, case in enumerate(cases))}", "append")
    assert pg.rows() == [[None, *(case[3] for case in cases)]]
