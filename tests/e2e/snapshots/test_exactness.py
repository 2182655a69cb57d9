"""What is published comes back the same, to Millrace and to pyarrow."""

import datetime as dt
import io
from decimal import Decimal

import pytest

from snapshots.files import new_files, read_parquet
from support import ApiError, require_module
from support.outputs import output_flow, to_datasource, write

# A value's SQL, and what pyarrow reads. With `...` only Millrace's own reading is checked.
VALUES = [
    ("(SELECT sum(unnest) FROM unnest([9007199254740992, 1]))", Decimal(9007199254740993)),
    (f"{10**38 - 1}::HUGEINT", Decimal(10**38 - 1)),
    (f"{10**37}::UHUGEINT", Decimal(10**37)),
    ("18446744073709551615::UBIGINT", 2**64 - 1),
    ("'-9223372036854775808'::BIGINT", -(2**63)),
    ("12345678901234567890.123456789", Decimal("12345678901234567890.123456789")),
    ("0.00007::DECIMAL(12,5)", Decimal("0.00007")),
    ("0.1::DOUBLE + 0.2::DOUBLE", 0.30000000000000004),
    ("'-inf'::FLOAT", float("-inf")),
    ("'nan'::DOUBLE", ...),
    ("INTERVAL 1200 HOURS", "1200:00:00"),
    ("-INTERVAL 1 HOUR", "-01:00:00"),
    ("INTERVAL 1 MICROSECOND", "00:00:00.000001"),
    ("INTERVAL 14 MONTHS - INTERVAL 3 DAYS", "1 year 2 months -3 days"),
    ("TIMETZ '10:00:00+05:30'", "10:00:00+05:30"),
    ("TIME '23:59:59.999999'", dt.time(23, 59, 59, 999999)),
    ("TIME '24:00:00'", ...),
    ("'10:00:00.123456789'::TIME_NS", ...),
    ("DATE '0001-01-01'", dt.date(1, 1, 1)),
    ("DATE 'infinity'", ...),
    ("TIMESTAMP '1969-12-31 23:59:59.000450'", dt.datetime(1969, 12, 31, 23, 59, 59, 450)),
    ("TIMESTAMP '-infinity'", ...),
    ("TIMESTAMP_S '2026-01-02 03:04:05'", dt.datetime(2026, 1, 2, 3, 4, 5)),
    ("TIMESTAMP_MS '2026-01-02 03:04:05.678'", dt.datetime(2026, 1, 2, 3, 4, 5, 678000)),
    ("TIMESTAMP_NS '2026-01-02 03:04:05.123456789'", ...),
    ("TIMESTAMPTZ '2026-02-01 09:00:00+09'", dt.datetime(2026, 2, 1, tzinfo=dt.UTC)),
    ("'a' || chr(0) || '😀'", "a\0😀"),
    ("''", ""),
    ("NULL::VARCHAR", None),
    (r"'\x00\xFF'::BLOB", b"\x00\xff"),
    ("'b'::ENUM('a', 'b')", "b"),
    ("'0101'::BIT", "0101"),
    (f"'{10**50 + 1}'::BIGNUM", str(10**50 + 1)),
    ("'6ccd780c-baba-1026-9564-5b8c656024db'::UUID", ...),
    ("""'{"a": 1.10}'::JSON""", '{"a": 1.10}'),
    ("[1, 2]::INTEGER[2]", [1, 2]),
    ("[[9007199254740993::HUGEINT, NULL], []]", [[Decimal(9007199254740993), None], []]),
    ("""{'a"b': -INTERVAL 1 HOUR}""", {'a"b': "-01:00:00"}),
    ("MAP {'k': 9007199254740993::HUGEINT}", [("k", Decimal(9007199254740993))]),
    ("union_value(n := 2)::UNION(n INTEGER, t VARCHAR)", ...),
]


def test_every_type_is_stored_exactly(server, folder):
    sql = "SELECT " + ", ".join(f"{value} AS c{i}" for i, (value, _) in enumerate(VALUES))
    before = server.store.files()
    write(folder, sql, to_datasource())
    [file] = new_files(server, before)
    for column, (value, expected) in zip(read_parquet(file).columns, VALUES, strict=True):
        assert expected is ... or column[0].as_py() == expected, value
    assert folder.query("FROM t") == folder.query(sql)


def test_what_cannot_be_stored_is_refused_by_column(folder):
    run = write(folder, f"SELECT {10**38}::HUGEINT AS huge", to_datasource(), status="FAILURE")
    assert f'The column "huge" has the value {10**38}' in run["error"]
    with pytest.raises(ApiError, match='The column "pair" .* have no names'):
        folder.save(output_flow("SELECT (1, 2) AS pair", to_datasource()))


def test_awkward_names_sort_and_merge(server, folder):
    names = ['a"b', "select", "x.y", "größe"]
    sql = """FROM (VALUES (1, 'a', 0.5, {}), (2, 'b', 1.5, 0)) t("a""b", "select", "x.y", größe)"""
    order = [{"column": 'a"b', "descending": True}, "größe"]
    target = to_datasource(mode="upsert", keys=names[:3], order_by=order)
    write(folder, sql.format(7), target)
    before = server.store.files()
    write(folder, sql.format(8), target)
    assert folder.rows("FROM t") == [[2, "b", "1.5", 0], [1, "a", "0.5", 8]]
    assert [read_parquet(file).column_names for file in new_files(server, before)] == [names]


def test_encodings_are_those_that_every_reader_knows(server, folder):
    before = server.store.files()
    write(folder, "SELECT i, i / 3 AS f, md5(i::TEXT) FROM range(50000) t(i)", to_datasource())
    [file] = new_files(server, before)
    group = require_module("pyarrow.parquet").read_metadata(io.BytesIO(file)).row_group(0)
    encodings = {name for i in range(3) for name in group.column(i).encodings}
    assert encodings <= {"PLAIN", "PLAIN_DICTIONARY", "RLE", "RLE_DICTIONARY"}
