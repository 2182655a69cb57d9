"""Values on their way through Python, with the standard library alone."""

import pytest

# A column's SQL, and what Python sees.
VALUES = {
    "1234567890123456789012345678.0123456789::DECIMAL(38,10)": (
        "Decimal('1234567890123456789012345678.0123456789')"
    ),
    "-0.10::DECIMAL(8,2)": "Decimal('-0.10')",
    "9007199254740993::BIGINT": "9007199254740993",
    "(-9223372036854775808)::BIGINT": "-9223372036854775808",
    "18446744073709551615::UBIGINT": "18446744073709551615",
    "10000000000000000000000000000000000001::HUGEINT": "10000000000000000000000000000000000001",
    "7::SMALLINT": "7",
    "0.1::DOUBLE + 0.2::DOUBLE": "0.30000000000000004",
    "1e300::DOUBLE": "1e+300",
    "'nan'::DOUBLE": "nan",
    "'-inf'::DOUBLE": "-inf",
    "true": "True",
    "''": "''",
    "' 007 '": "' 007 '",
    "'NULL'": "'NULL'",
    "'a\"b\\' || chr(10) || chr(0) || 'é😀'": "'a\"b\\\\\\n\\x00é😀'",
    "'\\x00a\\x5Cx41\\xFF'::BLOB": "b'\\x00a\\\\x41\\xff'",
    "DATE '0001-01-01'": "datetime.date(1, 1, 1)",
    "DATE '12000-02-29'": "'12000-02-29'",
    "'infinity'::DATE": "'infinity'",
    "TIME '23:59:59.5'": "datetime.time(23, 59, 59, 500000)",
    "TIMESTAMP '1969-12-31 23:59:59.000001'": "datetime.datetime(1969, 12, 31, 23, 59, 59, 1)",
    "TIMESTAMP_NS '2026-01-02 03:04:05.123456789'": "'2026-01-02T03:04:05.123456789'",
    "TIMESTAMPTZ '2026-10-25 02:30:00+01'": (
        "datetime.datetime(2026, 10, 25, 1, 30, tzinfo=datetime.timezone.utc)"
    ),
    "INTERVAL '1 month -2 days 3 microseconds'": "'1 month -2 days 00:00:00.000003'",
    "'6ba7b810-9dad-11d1-80b4-00c04fd430c8'::UUID": "UUID('6ba7b810-9dad-11d1-80b4-00c04fd430c8')",
    "'{\"a\":1.10}'::JSON": "'{\"a\":1.10}'",
    "[1.50, NULL]::DECIMAL(4,2)[]": "[Decimal('1.50'), None]",
    "['a, b', 'x\"' || chr(10), 'NULL', '']": "['a, b', 'x\"\\n', 'NULL', '']",
    "{'on': DATE '2026-01-02', 'n': 9007199254740993}": (
        "{'on': datetime.date(2026, 1, 2), 'n': 9007199254740993}"
    ),
    "['\\x00'::BLOB]": "[b'\\x00']",
    "{'j': '[1]'::JSON}": "{'j': '[1]'}",
    "MAP {5::BIGINT: 'five'}": "{5: 'five'}",
    "NULL::DECIMAL(10,3)": "None",
    "NULL::DATE": "None",
}

COPY = """
    import millrace
    rows = millrace.query("FROM {{ ref('given') }}").rows()
    for value in rows[0].values():
        print(repr(value))
    millrace.write("{{ write('copy') }}", rows)
"""


def test_values_and_types_survive_the_trip(folder, scripts):
    columns = ", ".join(f"{sql} AS c{index}" for index, sql in enumerate(VALUES))
    folder.table("given", f"SELECT {columns} UNION ALL SELECT {', '.join(['NULL'] * len(VALUES))}")
    run = scripts.run(COPY)
    assert run["log"].splitlines() == list(VALUES.values())
    assert run["warnings"] == []
    assert folder.types("copy") == folder.types("given")
    for copied, given in zip(folder.rows("FROM copy"), folder.rows("FROM given"), strict=True):
        assert dict(zip(VALUES, copied, strict=True)) == dict(zip(VALUES, given, strict=True))


def test_random_values_survive_the_trip(folder, scripts):
    folder.table(
        "given",
        """SELECT hash(range, 9) AS big,
            (big::HUGEINT - 9e18::HUGEINT)::DECIMAL(30,0) * 0.00001 AS amount,
            pow(1.7, big % 1200 - 600.0) AS ratio,
            DATE '0001-01-01' + (big % 3000000)::INTEGER AS day,
            make_timestamp((big % 4e15::BIGINT)::BIGINT) AS moment,
            chr((1 + big % 50000)::INTEGER) || chr((1 + big % 127)::INTEGER) AS word
            FROM range(3000)""",
    )
    scripts.run(COPY)
    assert folder.types("copy") == folder.types("given")
    assert folder.rows("FROM copy") == folder.rows("FROM given")


def test_new_values_get_a_type_that_holds_them(folder, scripts):
    scripts.run("""
        import datetime, millrace
        from decimal import Decimal
        rows = [
            {"n": 1, "d": 2, "f": 1, "t": datetime.timedelta(days=-1, seconds=5), "given": "1.5"},
            {"n": 2**70, "d": Decimal("1E-3"), "f": 0.5, "late": [1], "none": None},
        ]
        millrace.write("{{ write('made') }}", iter(rows), columns={"given": "DECIMAL(4,2)"})
    """)
    assert folder.types("made") == {
        "n": "HUGEINT",
        "d": "DECIMAL(18,3)",
        "f": "DOUBLE",
        "t": "INTERVAL",
        "given": "DECIMAL(4,2)",
        "late": "BIGINT[]",
        "none": "VARCHAR",
    }
    assert folder.rows("FROM made") == [
        [1, "2.000", 1.0, "-23:59:55", "1.50", None, None],
        [str(2**70), "0.001", 0.5, None, None, [1], None],
    ]


REFUSALS = {
    'write(out, [{"a": 1}, {"a": "x"}])': "The column \"a\" mixes types: 1 and 'x'.",
    'write(out, [{"a": 2**53 + 1}, {"a": 0.5}])': "9007199254740993",
    'write(out, [{"a": 10**38}])': "over 38 digits",
    'write(out, [{"a": Decimal("1E-39")}])': "needs 39 digits",
    'write(out, [{"a": Decimal("NaN")}])': "which no DECIMAL holds",
    'write(out, [{"a": {1}}])': "of the type set",
    'write(out, [{"a": "1.005"}], columns={"a": "DECIMAL(4,2)"})': '"1.005"',
    'write(out, [{"a": 1}], columns={"a": "INT); DROP"})': "type",
    'write(out, [{"a": 1, "A": 2}])': "'A' cannot name a column",
    "write(out, [(1, 2)])": "must be a list of dicts",
    "write(out, [{}])": "is an empty dict",
    'write(out, [{"a": 1}], mode="merge")': 'There is no mode "merge"',
    'write(out, [{"a": 1}], mode="app" + "end")': "must be spelled out in the code",
    'write(out, [{"a": 1}], keys="a")': "takes keys",
    'write("elsewhere", [{"a": 1}])': 'The script has no output "elsewhere"',
    'query("SELECT 1").to_pandas()': "has no working pandas",
    'query("SELECT $missing")': "There is no param $missing",
    "wait(8 * 86400)": "7 days",
    'wait(1, "x" * 2**21)': "larger than 1 MB",
}


def test_what_cannot_be_done_is_raised_in_the_script(scripts, tmp_path):
    run = scripts.run(f"""
        import sys
        from decimal import Decimal
        from millrace import *
        sys.modules["pandas"] = None
        out = "{{{{ write('out') }}}}"
        for attempt in {list(REFUSALS)!r}:
            try:
                eval(attempt)
                print("It passed.")
            except Error as refusal:
                print(str(refusal).replace("\\n", " "))
    """)
    for said, words in zip(run["log"].splitlines(), REFUSALS.values(), strict=True):
        assert words in said
    assert [output["status"] for output in run["outputs"]] == ["skipped"]


def test_params_are_values(folder, scripts):
    scripts.save(
        """
        import datetime, millrace
        print(millrace.params, millrace.today, millrace.dry_run)
        given = {"text": "'; --", "day": datetime.date(2026, 1, 2), "flag": True, "none": None}
        sql = "SELECT $text AS a, $day + $top AS b, $flag AS c, $none AS d"
        print(millrace.query(sql, given).rows())
        """,
        params={"top": {"default": 3}, "rate": {"default": "1.10"}},
    )
    run = scripts.finish(folder.launch("s", params={"top": 5}, as_of="2025-03-31"))
    assert run["log"].splitlines() == [
        "{'top': 5, 'rate': Decimal('1.10')} 2025-03-31 False",
        "[{'a': \"'; --\", 'b': datetime.date(2026, 1, 7), 'c': True, 'd': None}]",
    ]


EXACT = """
    SELECT 12345678901234567890.12::DECIMAL(22,2) AS amount, 9007199254740993 AS big,
        DATE '1500-01-31' AS day, TIMESTAMP '2026-01-02 03:04:05.000006' AS moment, 'é' AS word,
        'nan'::DOUBLE AS ratio
    UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, NULL
"""


@pytest.mark.slow
@pytest.mark.parametrize("form", ["to_arrow()", "to_pandas()", "to_polars()", "to_polars().lazy()"])
def test_frames_keep_every_value(folder, scripts, frames_prefix, form):
    folder.table("given", EXACT)
    code = f"""
        import millrace
        frame = millrace.query("FROM {{{{ ref('given') }}}}").{form}
        millrace.write("{{{{ write('copy') }}}}", frame)
    """
    scripts.run(code, environment=scripts.environment(frames_prefix))
    assert folder.types("copy") == folder.types("given")
    assert folder.rows("FROM copy") == folder.rows("FROM given")


@pytest.mark.slow
def test_pandas_reads_and_writes_by_file_and_keeps_a_named_index(folder, scripts, frames_prefix):
    folder.table("given", "SELECT range % 2 AS k, range AS n FROM range(5)")
    code = """
        import os, millrace, pandas
        frame = pandas.read_parquet(os.environ["MILLRACE_INPUT_GIVEN"])
        frame.head(1).to_parquet(os.environ["MILLRACE_OUTPUT"])
        millrace.write("{{ write('sums') }}", frame.groupby("k").sum())
    """
    environment = scripts.environment(frames_prefix)
    scripts.run(code, environment=environment, inputs={"given": "~/given"}, target="~/first")
    assert folder.rows("FROM first") == [[0, 0]]
    assert folder.rows("FROM sums") == [[0, 6], [1, 4]]
