"""What nodes check and warn of, on each engine as on DuckDB."""

import pytest

from engines.comparing import assert_none, live
from flows.building import compute, node, output
from support import ApiError

BY_ID = node("sort", by=["id"])


def cast(on_error="set_null", **types):
    columns = [{"name": name, "type": type_} for name, type_ in types.items()]
    return node("cast", columns=columns, on_error=on_error)


def formatted(name, type_, format_):
    columns = [{"name": name, "type": type_, "format": format_}]
    return node("cast", columns=columns, on_error="set_null")


FLOWS = {
    "casts of numbers": [cast(i="TINYINT", n="DECIMAL(9,1)", f="DECIMAL(6,2)", j="INTEGER"), BY_ID],
    "casts to whole numbers": [cast(n="INTEGER", f="BIGINT", u="INTEGER", o="INTEGER"), BY_ID],
    "casts of texts": [compute(v="u", w="u"), cast(u="DECIMAL(5,1)", v="DATE", w="DOUBLE"), BY_ID],
    "casts of times": [cast(z="DATE", d="TIMESTAMP", n="DOUBLE", i="VARCHAR"), BY_ID],
    "formats": [
        formatted("d", "VARCHAR", "d/M/yyyy"),
        formatted("d", "DATE", "dd/MM/yyyy"),
        formatted("s", "DATE", "yyyyMMdd"),
        BY_ID,
    ],
    "a stated type": [
        node("compute", columns=[{"name": "x", "expr": "i / 3", "type": "DECIMAL(9,2)"}]),
        BY_ID,
    ],
    "cleaning": [
        compute(s="chr(160) || s || chr(9)"),
        node("clean", columns=["s", "g"], case="upper"),
        node(
            "fill_null", columns=[{"name": "d", "value": "2020-01-01"}, {"name": "n", "value": 1}]
        ),
        node("replace", column="u", find=r"(\d)-", regex=True, **{"with": r"\1/"}),
        node("extract", column="s", pattern=r"(\w)(\w*),", into=["first", "rest"]),
        BY_ID,
    ],
    "parts in order": [BY_ID, node("split", column="s", separator=",", to_rows=True)],
    "unpivot in order": [BY_ID, node("unpivot", columns=["i", "n"], name="k", value="v")],
    "a pivot that finds its values": [
        node("pivot", by=["o"], column="d", value="n", func="median"),
    ],
    "a pivot of single values": [node("pivot", by=["id"], column="g", value="s", values=["a"])],
    "a limit after steps that keep the order": [
        node("sort", by=[{"column": "n", "descending": True}]),
        node("drop", columns=["n"]),
        node("filter", where="id <> 8"),
        compute(total="sum(i) OVER ()"),
        node("limit", rows=3),
    ],
    "the first input wins": [
        node("filter", id="some", where="id < 4"),
        compute(s="'new'") | {"id": "new"},
        node("union", inputs=["new", "t"]),
        node("unique", columns=["id"]),
        BY_ID,
    ],
    "keys of two types": [
        node("select", id="other", columns=["n", "g"]),
        node("rename", id="named", columns=[{"from": "n", "to": "i"}]),
        node("join", inputs=["t", "named"], how="full", keys=["i"]),
        node("sort", by=["id", "i", "g_right"]),
    ],
    "all of a sample": [node("sample", fraction=1), BY_ID],
}


def test_each_gives_duckdbs_rows_and_warnings(filled):
    found = {}
    for name, steps in FLOWS.items():
        try:
            found[name] = filled.differences(live("t"), *steps)
        except (ApiError, AssertionError) as error:
            found[name] = str(error)
    assert_none({name: each for name, each in found.items() if each})


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (
            [node("filter", where="id = 6"), cast("fail", u="INTEGER") | {"id": "odd"}],
            'Node "odd": The column "u" has the value "x1", which INTEGER cannot hold exactly.',
        ),
        (
            [node("join", id="odd", inputs=["t", "t"], keys=["g"], expect="many_to_one")],
            'The join should be many_to_one, but "t" has 3 rows with g = a.',
        ),
        (
            [
                node("filter", where="g = 'B'"),
                node("pivot", id="odd", by=[], column="g", value="i", values=["B"]),
            ],
            'Node "odd": 2 rows have g = B, and a cell holds one value.',
        ),
    ],
)
def test_a_failure_names_the_node_and_the_value(filled, steps, message):
    run = filled.run(live("t"), *steps, output("failed"), status="FAILURE")
    assert message in run["error"]
    assert 'Node "odd"' in run["error"]


def test_a_sample_keeps_about_its_fraction(engine):
    engine.load("many", "FROM range(2000) AS t(id)")
    assert (
        800 < engine.preview(live("many"), node("sample", fraction=0.5), count=True)["total"] < 1200
    )


def test_columns_that_postgresql_sends_as_text_are_computed_as_that_text(pg):
    pg.sql("""
        CREATE TYPE mood AS ENUM ('sad', 'happy');
        CREATE TABLE t (id int, list int[], mood mood, code char(3), doc jsonb, price money,
                        amount numeric, größe int);
        INSERT INTO t VALUES (1, '{1,NULL}', 'sad', 'a', '{"a": 1}', 1, 1234.500, 1),
                             (2, NULL, 'happy', NULL, NULL, 2, 0.25, 2)
    """)
    steps = [compute(wide="length(code)", double="amount * 2"), node("sort", by=["mood"])]
    assert pg.differences(live("t"), node("drop", columns=["price"]), *steps) == {}
    with pytest.raises(ApiError, match='the column "price", which has a type that DuckDB lacks'):
        pg.preview(live("t"))
