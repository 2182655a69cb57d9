"""Seeded random values of each database's types, extremes included."""

import struct
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

TRICKY_TEXTS = ["", " ", "NULL", "\\N", "\\", "'", '"', "a\tb", "a\nb\r\n", "%s {0}", "trailing "]
LETTERS = "abcXYZ 09\\'\"\t\n,;é売😀"


@dataclass
class Kind:
    """A column type. `make` gives a random value as the text of a literal. The database's text
    of `theirs`, and DuckDB's text of `ours`, must `parse` to the same."""

    column: str
    arrives_as: str
    make: Callable[..., str]
    parse: Callable[[str], Any] = str
    theirs: str = "{}"
    ours: str = "{}"
    literal: str = "{}"
    is_quoted: bool = True


def integers(bits, signed=True):
    low, high = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if signed else (0, 2**bits - 1)

    def make(random):
        inside = random.randint(low, high) >> random.randrange(bits)
        return str(random.choice([inside] * 7 + [low, high, 0]))

    return make


def decimals(precision, scale):
    def make(random):
        length = random.randint(1, precision)
        digits = "".join(random.choice("0000123456789") for _ in range(length))
        digits = random.choice([digits] * 8 + ["9" * precision, "0"])
        sign = random.choice(["", "-"]) if int(digits) else ""
        return f"{Decimal(f'{sign}{digits}E{-scale}'):f}"

    return make


def single(text):
    """A text as a 32-bit float. A NaN equals nothing, so it is given by its name."""
    return repr(struct.unpack("f", struct.pack("f", float(text)))[0])


def double(text):
    return repr(float(text))


def floats(code, *extremes):
    def make(random):
        [value] = struct.unpack(code, random.randbytes(struct.calcsize(code)))
        ordinary = repr(value) if 1e-37 < abs(value) < float("inf") else "0.1"
        return random.choice([ordinary] * 8 + ["0", *extremes])

    return make


def texts(random):
    letters = "".join(random.choices(LETTERS, k=random.randrange(30)))
    return random.choice([letters, letters, random.choice(TRICKY_TEXTS)])


def hexes(random):
    return random.randbytes(random.randrange(30)).hex()


def uuids(random):
    return str(uuid.UUID(int=random.getrandbits(128)))


def moments(first, last, digits=6, part=slice(None)):
    """Times between two ISO ones, with that many digits of a second; or a part of their text."""
    low, high = datetime.fromisoformat(first), datetime.fromisoformat(last)

    def make(random):
        span = (high - low) // timedelta(microseconds=1)
        inside = low + timedelta(microseconds=random.randrange(span))
        moment = random.choice([inside] * 8 + [low, high]).isoformat(" ", "microseconds")
        return moment[: 20 + digits].rstrip(".")[part]

    return make


def clock(text):
    """A date or time without the zeros that end its fraction."""
    text = text.removesuffix("+00").removesuffix(" UTC")
    return text.rstrip("0").rstrip(".") if "." in text else text


def intervals(random):
    months, days = random.randint(-9999, 9999), random.randint(-9999, 9999)
    return f"{months} months {days} days {random.randint(-(10**14), 10**14)} microseconds"


DAY, TIME = slice(10), slice(11, None)
ALL_YEARS = ("0001-01-01", "9999-12-31 23:59:59.999999")
INSTANT = "TIMESTAMP WITH TIME ZONE"
SIZES = [(4, 2), (9, 0), (9, 7), (12, 5), (18, 18), (19, 1), (38, 0), (38, 13), (38, 29)]
DECIMALS = [
    Kind(f"DECIMAL({p},{s})", f"DECIMAL({p},{s})", decimals(p, s), Decimal) for p, s in SIZES
]
INTEGERS = [
    Kind(name, name, integers(bits))
    for name, bits in [("SMALLINT", 16), ("INTEGER", 32), ("BIGINT", 64)]
]
INTERVAL_PARTS = (
    "concat_ws(' ', (extract(year FROM {0}) * 12 + extract(month FROM {0}))::bigint, "
    "extract(day FROM {0})::bigint, (extract(hour FROM {0}) * 60 + extract(minute FROM {0}))"
    "::bigint, extract(microseconds FROM {0})::bigint)"
)

POSTGRESQL = [
    *INTEGERS,
    *DECIMALS,
    Kind("numeric(7,-3)", "DECIMAL(10,0)", decimals(7, -3), Decimal),
    Kind("numeric", "DECIMAL(38,10)", decimals(30, 10), Decimal),
    Kind("money", "DECIMAL(19,2)", decimals(18, 2), Decimal, "{}::numeric"),
    Kind("boolean", "BOOLEAN", lambda random: random.choice("tf"), theirs="{}::text"),
    Kind("real", "FLOAT", floats("f", "NaN", "-Infinity", "1e-45"), single),
    Kind("float8", "DOUBLE", floats("d", "NaN", "Infinity", "5e-324", "-0"), double),
    Kind("text", "VARCHAR", texts),
    Kind("bytea", "BLOB", hexes, str.lower, "encode({}, 'hex')", "hex({})", "decode({}, 'hex')"),
    Kind("uuid", "UUID", uuids),
    Kind("date", "DATE", moments(*ALL_YEARS, part=DAY)),
    Kind("time", "TIME", moments(*ALL_YEARS, part=TIME), clock),
    Kind("timetz", "TIME WITH TIME ZONE", lambda r: moments(*ALL_YEARS, part=TIME)(r) + "-09:30"),
    Kind("timestamp", "TIMESTAMP", moments(*ALL_YEARS), clock),
    Kind("timestamptz(3)", INSTANT, moments(*ALL_YEARS, digits=3), clock),
    Kind("interval", "INTERVAL", intervals, theirs=INTERVAL_PARTS, ours=INTERVAL_PARTS),
    Kind("text[]", "VARCHAR", texts, literal="ARRAY[{}, NULL]"),
]

UNSIGNED = [("UTINYINT", 8), ("USMALLINT", 16), ("UINTEGER", 32), ("UBIGINT", 64)]
SINCE_1970 = ("1970-01-02", "2038-01-18")
SINCE_1900 = ("1900-01-01", "2299-12-31 23:59:59.999999")


def one_of(*texts):
    return lambda random: random.choice(texts)


def durations(random):
    sign, hours = random.choice(["", "-"]), random.randint(1, 837)
    return f"{sign}{hours:02}:{moments(*ALL_YEARS, part=slice(14, None))(random)}"


MYSQL = [
    *INTEGERS,
    *DECIMALS,
    *(Kind(f"{name[1:]} UNSIGNED", name, integers(bits, False)) for name, bits in UNSIGNED),
    Kind("TINYINT", "TINYINT", integers(8)),
    Kind("MEDIUMINT", "INTEGER", integers(24)),
    Kind("DECIMAL(65,10)", "DECIMAL(38,10)", decimals(30, 10), Decimal),
    Kind("FLOAT", "FLOAT", floats("f", "16777216", "3.4e38"), single, "{} + 0e0"),
    Kind("DOUBLE", "DOUBLE", floats("d", "5e-324", "1.7976931348623157e308"), double),
    Kind("TEXT", "VARCHAR", texts),
    Kind("BLOB", "BLOB", hexes, str.lower, "hex({})", "hex({})", "unhex({})"),
    Kind("DATE", "DATE", moments(*ALL_YEARS, part=DAY)),
    Kind("DATETIME(6)", "TIMESTAMP", moments(*ALL_YEARS), clock),
    Kind("TIMESTAMP(3) NULL", INSTANT, moments(*SINCE_1970, digits=3), clock),
    Kind("ENUM('a', 'b c')", "VARCHAR", one_of("a", "b c")),
    Kind("JSON", "VARCHAR", one_of('{"a": [1, null]}', '"é"')),
]
MYSQL_ALONE = [
    Kind(
        "BIT(64)", "UBIGINT", integers(64, False), theirs="{} + 0", literal="CAST({} AS UNSIGNED)"
    ),
    Kind("YEAR", "SMALLINT", one_of("1901", "2155")),
    Kind("TIME(6)", "INTERVAL", durations, clock),
]


def clickhouse(column, *arguments):
    is_number = column.startswith(("Int", "UInt", "Decimal", "Float", "Bool"))
    return Kind(f"Nullable({column})", *arguments, is_quoted=not is_number)


OLD_CLICKHOUSE = [
    *(clickhouse(f"Int{bits}", name[1:], integers(bits)) for name, bits in UNSIGNED),
    *(clickhouse(f"UInt{bits}", name, integers(bits, False)) for name, bits in UNSIGNED),
    *(clickhouse(k.column.title(), k.arrives_as, k.make, Decimal) for k in DECIMALS),
    clickhouse("Float32", "FLOAT", floats("f", "nan", "-inf"), single),
    clickhouse("Float64", "DOUBLE", floats("d", "nan", "inf"), double),
    clickhouse("String", "VARCHAR", texts),
    clickhouse("UUID", "UUID", uuids),
    clickhouse("Date", "DATE", moments("1970-01-02", "2105-12-31", part=DAY)),
    clickhouse("DateTime", INSTANT, moments("1970-01-02", "2105-12-31", digits=0), clock),
]
CLICKHOUSE = [
    *OLD_CLICKHOUSE,
    clickhouse("Bool", "BOOLEAN", one_of("true", "false")),
    clickhouse("Date32", "DATE", moments(*SINCE_1900, part=DAY)),
    clickhouse("DateTime64(3)", INSTANT, moments(*SINCE_1900, digits=3), clock),
    clickhouse("DateTime64(6, 'UTC')", INSTANT, moments(*SINCE_1900), clock),
    clickhouse("Int128", "DECIMAL(38,0)", decimals(38, 0)),
    clickhouse("Decimal(60, 10)", "DECIMAL(38,10)", decimals(30, 10), Decimal),
    clickhouse("Enum8('a' = 1, 'b c' = -2)", "VARCHAR", one_of("a", "b c")),
    clickhouse("IPv4", "VARCHAR", one_of("10.0.0.1", "255.255.255.255")),
    Kind("LowCardinality(Nullable(String))", "VARCHAR", texts),
    Kind("Array(Nullable(String))", "VARCHAR", texts, theirs="toString({})", literal="[{}, NULL]"),
]


def trino(column, *arguments, **options):
    return Kind(column, *arguments, **{"literal": f"CAST({{}} AS {column})"} | options)


TRINO = [
    *(trino(k.column, k.arrives_as, k.make, k.parse) for k in INTEGERS[1:] + DECIMALS),
    trino("boolean", "BOOLEAN", one_of("true", "false"), theirs="CAST({} AS varchar)"),
    trino("real", "FLOAT", floats("f", "NaN", "-Infinity"), single),
    trino("double", "DOUBLE", floats("d", "NaN", "Infinity", "5e-324"), double),
    trino("varchar", "VARCHAR", texts),
    Kind("varbinary", "BLOB", hexes, str.lower, "to_hex({})", "hex({})", "from_hex({})"),
    trino("uuid", "UUID", uuids),
    trino("date", "DATE", moments(*ALL_YEARS, part=DAY)),
    trino("time(6)", "TIME", moments(*ALL_YEARS, part=TIME), clock),
    trino("timestamp(6)", "TIMESTAMP", moments(*ALL_YEARS), clock),
    trino("timestamp(6) with time zone", INSTANT, moments(*ALL_YEARS), clock),
]

# PostgreSQL's ODBC driver reports these as something else.
NOT_BY_ODBC = ("numeric(7,-3)", "money", "timetz", "interval")

KINDS = {
    "postgres": POSTGRESQL,
    "odbc_postgres": [kind for kind in POSTGRESQL if kind.column not in NOT_BY_ODBC],
    "mariadb": MYSQL + MYSQL_ALONE,
    "mysql": MYSQL + MYSQL_ALONE,
    "odbc_mariadb": MYSQL,
    "clickhouse": OLD_CLICKHOUSE,
    "chdb": CLICKHOUSE,
    "trino": TRINO,
}
