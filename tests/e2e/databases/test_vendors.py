"""Oracle, SQL Server and Snowflake have no server here. A driver records what they would be sent,
and an independent parser reads that."""

import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from databases.link import Link, warned
from engines import expressions
from engines.comparing import live, to_table
from flows.building import ask, compute, flow, node
from support import ApiError, Server, free_port, require_module
from support.outputs import output_flow

sqlglot = require_module("sqlglot")

PARSERS = {"oracle": "oracle", "sqlserver": "tsql", "snowflake": "snowflake", "odbc": "oracle"}
DRIVERS = ["Oracle 23 ODBC driver", "ODBC Driver 18 for SQL Server", "SnowflakeDSIIDriver", "Other"]
COLUMNS = ["ID|4|10|0|int|1", "NAME|-1|0|0|text|a", "SEEN|93|26|6|timestamp|2026-01-01 08:00:00.5"]
ROWS = "SELECT 1 AS id, 'a' AS name, TIMESTAMP '2026-01-01' AS seen"

# sqlglot does not know these. They are as the vendors' references give them.
UNPARSED = (
    "LOCK TABLE",
    "ALTER SESSION SET",
    "SET QUOTED_IDENT",
    "SET ANSI_",
    "SET XACT_ABORT",
)


@pytest.fixture(scope="module")
def recording_server(tmp_path_factory):
    home = tmp_path_factory.mktemp("vendors")
    source = Path(__file__).with_name("recording_driver.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", home / "driver.so", source], check=True)
    (home / "odbcinst.ini").write_text(
        "".join(f"[{d}]\nDriver={home}/driver.so\n" for d in DRIVERS)
    )
    server = Server(home, ODBCSYSINI=home)
    yield server
    server.stop()


def connection(type, **fields):
    address = {"host": "127.0.0.1", "database": "erp", "user": "me", "password": "a;b}"}
    own = {"driver": "Other", "tls": "none"} if type == "odbc" else {}
    return {"kind": "connection", "path": "~/db", "type": type, **address, **own, **fields}


def stand_in(folder, document):
    def changed(**fields):
        return document | fields

    unused = dict.fromkeys(["server", "sql", "create", "insert"])
    return Link(folder, SimpleNamespace(document=changed, **unused))


@pytest.fixture
def vendor(recording_server, tmp_path):
    def link_to(type, columns=COLUMNS, answer=(), **fields):
        (tmp_path / "statements").write_text("")
        (tmp_path / "answer").write_text("\n".join(answer))
        (tmp_path / "columns").write_text("\n".join(columns))
        document = connection(type, options={"Notes": f"../{tmp_path.name}"}, **fields)
        link = stand_in(recording_server.new_folder(), document)
        link.sent = lambda: (tmp_path / "statements").read_text().split("\0")[:-1]
        return link

    return link_to


@pytest.mark.parametrize("type", PARSERS)
def test_every_statement_parses(vendor, type):
    link = vendor(type, schema="sales")
    link.test_connection()
    link.folder.client.get(f"/api/connections/{link.folder.item('db')['id']}/tables")
    link.refresh(query="SELECT * FROM t -- end", incremental={"column": "SEEN"}, order_by=["ID"])
    link.folder.run("data")
    link.write(ROWS, "append", table='"MISSING"', post_sql="DELETE FROM a; DELETE FROM b")
    link.write(ROWS, "recreate")
    link.write(ROWS, "replace", where="ID > 0 AND $today > SEEN")
    link.write(ROWS, "incremental", where="id >= max($target.id)", keys=["id", "name"])
    link.write("SELECT 1 AS id", "upsert", keys=["id"])
    kinds = "true, 1::UBIGINT, 1.5, 1::REAL, 1::DOUBLE, 'a'::BLOB, uuid(), current_date, now(), [1]"
    link.write_failure(f"SELECT {kinds}, TIME '10:00'", "recreate")

    statements = {s for s in link.sent() if not s.startswith(("Driver=", "?", *UNPARSED))}
    assert sum(text.startswith("MERGE") for text in statements) == 2
    for text in statements:
        trees = list(filter(None, sqlglot.parse(text, PARSERS[type])))
        assert len(trees) == 1 or (type, text) == ("sqlserver", "DELETE FROM a; DELETE FROM b;")
        assert not any(isinstance(tree, sqlglot.exp.Command) for tree in trees), text


@pytest.mark.parametrize(
    ("type", "table", "address", "query"),
    [
        (
            "oracle",
            'sales."orders 2024"',
            "DBQ=tcps://127.0.0.1:1521/erp?connect_timeout=20&ssl_server_dn_match=on;",
            'SELECT * FROM "SALES"."orders 2024"',
        ),
        ("snowflake", 'erp.sales."o"', "Server=127.0.0.1;", 'SELECT * FROM "ERP"."SALES"."o"'),
        (
            "sqlserver",
            "dbo.[a]]b]",
            "Encrypt=yes;TrustServerCertificate=no;",
            'SELECT * FROM "dbo"."a]b"',
        ),
    ],
)
def test_names_and_addresses_are_spelled_the_vendors_way(vendor, type, table, address, query):
    link = vendor(type)

    link.refresh(table=table)
    assert address in link.sent()[0] and "PWD={a;b}}};" in link.sent()[0]
    assert query in link.sent()


@pytest.mark.parametrize(
    ("type", "column", "arrives_as", "text"),
    [
        ("oracle", "6|38|0|FLOAT|-.125", "DECIMAL(38,3)", "-0.125"),
        (
            "oracle",
            "93|26|6|TIMESTAMP WITH TIME ZONE|2026-02-01 09:00:00.000000 +09:00",
            "TIMESTAMP WITH TIME ZONE",
            "2026-02-01 00:00:00+00",
        ),
        (
            "sqlserver",
            "-155|34|7|datetimeoffset|2026-02-01 09:00:00.0000010 -00:30",
            "TIMESTAMP WITH TIME ZONE",
            "2026-02-01 09:30:00.000001+00",
        ),
        ("snowflake", "3|38|0|NUMBER|" + "9" * 38, "DECIMAL(38,0)", "9" * 38),
        (
            "snowflake",
            "2001|35|9|TIMESTAMP_TZ|2026-02-01 09:00:00.5",
            "TIMESTAMP WITH TIME ZONE",
            "2026-02-01 09:00:00.5+00",
        ),
        (
            "snowflake",
            "2002|35|9|TIMESTAMP_NTZ|2026-02-01 09:00:00",
            "TIMESTAMP",
            "2026-02-01 09:00:00",
        ),
        ("oracle", "3|38|0|DECIMAL|1.5", "DECIMAL(38,1)", "1.5"),
    ],
)
def test_the_vendors_types_arrive_exactly(vendor, type, column, arrives_as, text):
    link = vendor(type, [f"V|{column}", COLUMNS[1]])

    assert link.texts(table="t") == [[text, "a"]]
    assert link.folder.types("data")["V"] == arrives_as


def test_what_a_vendor_would_change_is_counted_or_refused(vendor):
    link = vendor("sqlserver", ["V|93|23|3|datetime|2026-01-01 00:00:00.0000001", COLUMNS[1]])
    assert warned(link.refresh(table="t")) == {"V": 1}
    assert "300th" in link.write_failure(
        "SELECT TIMESTAMP '2026-01-01 00:00:00.001' AS v", "append"
    )
    assert "store as NULL" in vendor("oracle").write_failure("SELECT '' AS name", "append")


@pytest.mark.parametrize(
    ("type", "column", "fitting", "changed", "refusal"),
    [
        ("oracle", "3|38|0|DECIMAL", "10.0", "1.5", "0 digits after the point"),
        ("oracle", "-4|0|0|BLOB", "'a'::BLOB", "''::BLOB", "store as NULL"),
        ("sqlserver", "-9|2|0|nvarchar", "'a '", "'ab '", "longer than the 2 characters"),
    ],
)
def test_a_value_that_would_be_rounded_or_cut_is_refused(
    vendor, type, column, fitting, changed, refusal
):
    link = vendor(type, [f"V|{column}|1"])

    assert link.write(f"SELECT {fitting} AS v", "append") == 1
    assert refusal in link.write_failure(f"SELECT {changed} AS v", "append")


@pytest.mark.parametrize(
    ("type", "sent"),
    [("oracle", "2026-01-01 09:00:00"), ("snowflake", "2026-01-01 09:00:00 +00:00")],
)
def test_an_instant_that_the_driver_calls_a_timestamp_is_written_in_utc(vendor, type, sent):
    zoned = ["SELECT column_name", "N|-1|0|0|text|SEEN"]
    link = vendor(type, answer=[*zoned, "max(t.", COLUMNS[2]])
    rows = "SELECT unnest([TIMESTAMPTZ '2026-01-01 07:00:00Z', '2026-01-01 09:00:00Z']) AS seen"
    to = {"type": "table", "connection": "~/db", "table": "t", "mode": "incremental"}
    flow = output_flow(rows, to | {"where": "seen > max($target.seen)"})
    link.folder.save(flow | {"zone": "Asia/Tokyo"})

    assert link.write_again() == 1
    assert f"?-9|{len(sent) + 1}|{sent}" in link.sent()

    link.write(ROWS, "recreate")
    assert "table_name = 'millrace_" in [s for s in link.sent() if zoned[0] in s][-1]


@pytest.mark.parametrize(
    ("type", "statements"),
    [
        ("oracle", ["UPDATE a SET b = q'[it's; $x]'", "UPDATE a SET b = Nq'é';é'"]),
        ("snowflake", ["UPDATE a SET b = $$it's; $x$$", "DELETE FROM b"]),
        ("sqlserver", ["DELETE a; MERGE a USING b ON 1 = 1 WHEN MATCHED THEN DELETE;"]),
    ],
)
def test_post_sql_is_divided_as_the_vendor_reads_it(vendor, type, statements):
    link = vendor(type)

    link.write(ROWS, "append", post_sql=";".join(statements))
    assert set(statements) <= set(link.sent())


def test_sessions_are_set_up_for_what_is_read_and_created(vendor):
    for type, setting in [
        ("snowflake", "ALTER SESSION SET ODBC_USE_CUSTOM_SQL_DATA_TYPES = TRUE"),
        ("sqlserver", "SET ANSI_NULL_DFLT_ON ON"),
    ]:
        link = vendor(type)
        link.test_connection()
        assert setting in link.sent()


def test_oracle_gets_an_address_that_it_can_read(vendor):
    link = vendor("oracle")

    link.test_connection(host="::1", tls="none")
    assert "DBQ=//[::1]:1521/erp?connect_timeout=20;" in link.sent()[0]
    assert "no name of an Oracle service" in link.test_connection(database="erp?sdu=512")


def test_sql_server_gets_texts_as_nvarchar(vendor):
    link = vendor("sqlserver")

    link.write("SELECT repeat('a', 5000) AS name", "replace", where="name <> '東京'")
    assert f"?-9|0|{'a' * 40}" in link.sent()
    assert any(s.startswith("DELETE") and "<> N'東京'" in s for s in link.sent())


def test_sql_server_keeps_a_table_that_a_view_depends_on(vendor):
    link = vendor("sqlserver", answer=["""OBJECT_ID(N'"t"')""", "N|-1|0|0|text|the view v"])

    assert "the view v depends on it" in link.write_failure(ROWS, "recreate")
    assert not any(s.startswith("DROP") for s in link.sent())


def test_sql_server_gets_one_select_as_it_is_written(vendor):
    link = vendor("sqlserver")
    query = "WITH a AS (SELECT 1 AS [into]) SELECT * FROM a UNION ALL SELECT 'drop' ORDER BY 1"

    link.refresh(query=f"{query};")
    assert query in link.sent()
    for wrong in ["SELECT 1 INTO t", "SELECT 1 DROP TABLE t", "SELECT 1 SELECT 2", "sp_who"]:
        assert "must be one SELECT" in link.failure(query=wrong)
        assert wrong not in link.sent()


def test_a_missing_driver_is_named_and_a_library_is_no_driver(odbc_drivers, folder, tmp_path):
    link = stand_in(folder, connection("oracle", port=free_port()))

    for fields, name in [
        ({}, "Oracle ODBC driver"),
        ({"type": "sqlserver"}, "ODBC Driver 18 for SQL Server"),
        ({"type": "snowflake"}, "SnowflakeDSIIDriver"),
        ({"type": "odbc", "driver": f"{tmp_path}/own.so"}, "own.so"),
    ]:
        answer = link.test_connection(**fields)
        assert f'{name}" is not installed' in answer and "docs/databases.md" in answer
    free_tds = {"type": "sqlserver", "driver": "FreeTDS"}
    assert "Choose `trust`" in link.test_connection(**free_tds)
    assert "host and port" in link.test_connection(**free_tds, tls="none")
    saving = {"SaveFile": f"{tmp_path}/saved"}
    assert 'cannot set "SaveFile"' in link.test_connection(**free_tds, tls="none", options=saving)


ENGINE_COLUMNS = [
    *(f"{name}|3|18|0|DECIMAL|1" for name in ("ID", "I", "J")),
    *(f"{name}|12|99|0|VARCHAR|a" for name in "SUG"),
    *("N|3|12|3|DECIMAL|1", "F|8|53|0|DOUBLE|1", "O|-7|1|0|BOOLEAN|1", "D|91|10|0|DATE|2026-01-01"),
    "TS|93|26|6|TIMESTAMP_NTZ|2026-01-01 00:00:00",
    "Z|2001|35|6|TIMESTAMP_TZ|2026-01-01 00:00:00 +00:00",
]


def assert_is_snowflakes(text):
    [tree] = sqlglot.parse(text, "snowflake")
    assert not isinstance(tree, sqlglot.exp.Command), text
    unknown = {function.name for function in tree.find_all(sqlglot.exp.Anonymous)}
    assert unknown <= {"trunc", "TO_TIMESTAMP_TZ", "SPLIT_TO_TABLE"}  # Snowflake documents these


def test_snowflake_is_given_every_portable_function_in_its_own_words(vendor):
    link = vendor("snowflake", ENGINE_COLUMNS)
    whole = node("cast", columns=[{"name": name, "type": "INTEGER"} for name in ("ID", "I", "J")])
    aggregates = expressions.listed(expressions.AGGREGATES)
    steps = [
        *(
            compute(**{each: each for each in family if not each.startswith("last_value")})
            for family in expressions.SCALARS.values()
        ),
        node("sql", sql=f"SELECT {', '.join(aggregates)} FROM whole GROUP BY g"),
        node("split", column="S", separator=",", to_rows=True),
        node("unique", columns=["G"]),
    ]
    for step in steps:
        nodes = [live("t"), whole | {"id": "whole"}, step]
        answer = ask(link.folder, "compile", *nodes, engine="~/db", params={"least": 5})
        assert_is_snowflakes(answer["statements"][0]["sql"])
    with pytest.raises(ApiError, match="Snowflake cannot give DuckDB's answer for.*last_value"):
        last = compute(x="last_value(s) OVER (ORDER BY id)")
        ask(link.folder, "compile", live("t"), last, engine="~/db")


def test_snowflake_keeps_every_digit_of_a_product(vendor):
    link = vendor("snowflake", ["N|3|12|7|DECIMAL|1"])

    answer = ask(link.folder, "compile", live("t"), compute(square="n * n"), engine="~/db")
    assert re.search(r"AS NUMBER\(38,14\)\) \* ", answer["statements"][0]["sql"])


def test_snowflake_writes_a_table_and_a_view_from_its_own_tables(vendor):
    link = vendor("snowflake", COLUMNS[:2], answer=["count(*)", "c1|-5|19|0|bigint|1"])
    view = {"type": "view", "connection": "~/db", "view": "report"}
    outputs = [node("output", to=to) for to in (to_table("replace", "t"), view)]
    link.folder.save(flow(live("t"), node("filter", where="id > 0"), *outputs))
    link.folder.run("Flow")
    written = [text for text in link.sent() if text.startswith(("CREATE", "INSERT"))]
    assert [" ".join(text.split()[:3]) for text in written] == [
        "CREATE TEMPORARY TABLE",
        'INSERT INTO "T"',
        "CREATE OR REPLACE",
    ]
    assert '"REPORT" COPY GRANTS AS' in written[2]
    assert "millrace_until" in written[1] and "millrace_until" not in written[2]
    for text in written:
        assert_is_snowflakes(text)
