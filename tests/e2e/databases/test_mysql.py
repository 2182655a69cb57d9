"""MySQL's and MariaDB's own types and ways."""

import re

import pytest

from databases.link import Link, warned
from servers.mysql import Mariadb
from support import public_data


@pytest.fixture(params=["mariadb", "mysql"])
def my(request, link_to):
    return link_to(request.param)


def test_chinook_is_the_same_as_from_postgresql(link_to, server):
    maria = link_to("mariadb")
    pg = Link(server.new_folder(), link_to("postgres").database)
    script = public_data("chinook/Chinook_MySql.sql").read_text(encoding="utf-8-sig")
    literal_backslashes = "SET sql_mode = 'NO_BACKSLASH_ESCAPES';"
    maria.sql(literal_backslashes + script.partition("USE `Chinook`;")[2])
    script = public_data("chinook/Chinook_PostgreSql.sql").read_text(encoding="utf-8-sig")
    # PostgreSQL reads N'…' as a char, which loses the spaces at its end.
    pg.sql(re.sub(r"(?<=\(|,)( ?)N'", r"\1'", script.partition("\\c chinook;")[2]))

    assert len(maria.tables()) == 11
    for table in maria.tables():
        maria.refresh(table=table)
        pg.refresh(table=re.sub("(?<=.)([A-Z])", r"_\1", table).lower())
        rows = maria.folder.rows("FROM data ORDER BY ALL")
        assert rows and rows == pg.folder.rows("FROM data ORDER BY ALL")


def test_two_minus_signs_start_a_comment_only_before_a_space(my):
    assert my.read(query="SELECT 5--3; -- eight") == [[8]]


def test_dates_that_the_calendar_lacks_are_null_and_counted(my):
    my.sql("""
        SET sql_mode = 'ALLOW_INVALID_DATES'; CREATE TABLE t (day DATE, at DATETIME);
        INSERT INTO t VALUES ('0000-00-00', '0000-00-00'), ('2025-00-10', NULL),
            ('2025-02-30', NULL), ('2024-02-29', '2024-02-29')
    """)

    assert warned(my.refresh(table="t")) == {"day": 3, "at": 1}
    assert my.folder.rows('SELECT count(*), count(day), count("at") FROM data') == [[4, 1, 1]]


def test_durations_and_small_and_unsigned_integers_are_kept(my):
    rows = [["100:30:00", 2**64 - 1, 0], ["-00:15:00", 0, 1], [None, 1, 5], [None, 2, -3]]
    my.create("t", "span TIME, big BIGINT UNSIGNED, flag TINYINT(1)", *rows)

    assert my.texts(table="t") == [[None if v is None else str(v) for v in row] for row in rows]


def test_a_server_in_another_zone_without_tls(start_server):
    tokyo = Mariadb(**{"default-time-zone": "+09:00", "ssl": "off"})
    try:
        link = Link(
            start_server(MILLRACE_TIMEZONE="America/Lima").new_folder(), tokyo.new_database()
        )
        link.create(
            "t", "id INT, zoned TIMESTAMP NULL, plain DATETIME", [1] + ["2026-02-01 09:00"] * 2
        )
        link.refresh(table="t")
        in_utc = "SELECT timezone('UTC', zoned)::VARCHAR, plain::VARCHAR FROM data"
        assert link.folder.rows(in_utc) == [["2026-02-01 00:00:00", "2026-02-01 09:00:00"]]

        link.write("SELECT 2 AS id, TIMESTAMPTZ '2026-02-01 00:00:00Z' AS zoned", "append")
        assert link.rows(columns="zoned") == [["2026-02-01 09:00:00"]] * 2
        for tls in ["trust", "verify"]:
            assert "set the connection's `tls` to `none`" in link.test_connection(tls=tls)
    finally:
        tokyo.stop()


def test_what_the_server_would_only_warn_of_fails_the_write(my):
    columns = "id INT PRIMARY KEY, name VARCHAR(3) CHARACTER SET latin1, at DATETIME, year YEAR"
    my.create("t", columns, [1, "old", None, None])

    for value, words in [
        ("UNION ALL SELECT 2", "Duplicate entry '2'"),
        (", 'abcd' AS name", "column 'name'"),
        (", '売' AS name", "name"),
        (", TIMESTAMP '2026-01-01 00:00:00.5' AS at", "more than the 0 digits"),
        (", 26 AS year", "four digits"),
    ]:
        assert words in my.write_failure(f"SELECT 2 AS id {value}", "replace")
    assert my.rows(columns="name") == [["old"]]


def test_what_the_server_would_change_with_no_warning_is_refused(my):
    odd = ["it's", "a\\0", "{value}", "(.)", "x\ny", "é😀", "?", "7", ""]
    members = ", ".join(map(my.server.literal, ["a", "b", *odd]))
    columns = f"id INT, e ENUM({members}), s SET('a', 'b', 'c.'), c CHAR(3), y YEAR"
    my.create("t", f"{columns}, twice INT AS (2 * id) VIRTUAL")

    for value, words in [
        ("2 AS e", """"e" has the value "2", which the table's enum('a','b',"""),
        ("'A' AS e", "Spell it as the table does"),
        ("'a ' AS e", "Spell it as the table does"),
        ("3 AS s", '"s" has the value "3"'),
        ("'b,a' AS s", "in that order"),
        ("'a,a' AS s", "in that order"),
        ("'a ' AS c", "CHAR column would drop"),
        ("5 AS twice", '"twice" has the value "5", which the table would replace'),
    ]:
        assert words in my.write_failure(f"SELECT 1 AS id, {value}", "append")

    sets = ["", "a", "a,c.", "a,b,c.", "b"]
    rows = [[str(i), e, sets[i % 5], " a", "0000"] for i, e in enumerate(odd)]
    quoted = [(i, e.replace("'", "''"), s) for i, e, s, _, _ in rows]
    listed = ", ".join(f"({i}, '{e}', '{s}', ' a', 0)" for i, e, s in quoted)
    my.write(f"FROM (VALUES {listed}, (9, NULL, NULL, NULL, NULL)) t(id, e, s, c, y)", "append")
    assert my.rows(columns="id, e, s, c, y") == [*rows, ["9", None, None, None, None]]


def test_keys_that_the_collation_takes_for_one_are_refused(my):
    my.create("t", "id TEXT COLLATE utf8mb4_general_ci, n INT", ["a", 0])

    error = my.write_failure("FROM (VALUES ('a', 1), ('A', 2)) AS t(id, n)", "upsert", keys=["id"])
    assert 'the key "a" comes more than once' in error.lower()
    assert my.rows() == [["a", "0"]]


def test_a_zero_stays_zero_and_a_nul_byte_is_kept(my):
    my.create("t", "id INT AUTO_INCREMENT PRIMARY KEY, name TEXT")

    my.write("SELECT 0 AS id, 'a' || chr(0) || 'b' AS name", "append")
    assert my.rows(columns="id, hex(name)") == [["0", "610062"]]
    assert my.read(query="SELECT name FROM t # ;") == [["a\0b"]]


def test_the_server_gets_no_file_and_no_password_of_the_machine(link_to, start_server, tmp_path):
    database = link_to("mariadb").database
    own = start_server(MYSQL_PWD=database.document()["password"])
    link = Link(own.new_folder(), database)
    (tmp_path / "private").write_text("7\n")

    load = f"LOAD DATA LOCAL INFILE '{tmp_path}/private' INTO TABLE t"
    assert "was given none" in link.write_failure("SELECT 1 AS id", "append", post_sql=load)
    assert link.rows() == [["1"]]
    assert "Access denied" in link.test_connection(password=None)
