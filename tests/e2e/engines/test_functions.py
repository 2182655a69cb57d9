"""Each portable function gives DuckDB's answer, and what cannot is refused by name."""

import pytest

from engines.comparing import assert_none, live
from engines.expressions import AGGREGATES, SCALARS, listed
from flows.building import compute, node
from support import ApiError

BY_ID = node("sort", by=["id"])
FIELDS = {"params": {"least": 5}, "zone": "Europe/Rome"}


def differences(engine, steps_of, expressions):
    """Computes all at once. If that fails, computes each alone, to show which are at fault."""
    try:
        return engine.differences(live("t"), *steps_of(expressions), **FIELDS)
    except ApiError as error:
        if len(expressions) == 1:
            return {expressions[0]: error.detail}
    half = len(expressions) // 2
    parts = (
        differences(engine, steps_of, part) for part in (expressions[:half], expressions[half:])
    )
    return dict(item for part in parts for item in part.items()) or {"together": expressions}


@pytest.mark.parametrize("family", SCALARS)
def test_a_function_of_a_row(filled, family):
    def computing(expressions):
        return [compute(**{each: each for each in expressions}), BY_ID]

    assert_none(differences(filled, computing, SCALARS[family]))


@pytest.mark.parametrize(
    "rest",
    ["GROUP BY ALL ORDER BY key", "WHERE id < 0 GROUP BY ALL", "WHERE id < 0", "WHERE id = 4"],
)
def test_an_aggregate_of_groups_that_may_be_empty(filled, rest):
    def aggregating(expressions):
        key = ["lower(g) AS key"] if "GROUP" in rest else []
        values = ", ".join(key + [f'{each} AS "{each}"' for each in expressions])
        return [node("sql", sql=f"SELECT {values} FROM t {rest}")]

    assert_none(differences(filled, aggregating, listed(AGGREGATES)))


QUERIES = [
    "SELECT DISTINCT g, o FROM t ORDER BY g DESC, o",
    "SELECT id FROM t ORDER BY s LIMIT 3 OFFSET 2",
    "SELECT g, sum(n) AS n FROM t GROUP BY g HAVING count(*) > 1 ORDER BY n",
    "SELECT 1 AS one FROM (SELECT count(*) FROM t)",
    "SELECT 1 AS one FROM t HAVING true",
    "SELECT id FROM t WHERE n > (SELECT avg(i) FROM t WHERE id <> 6) ORDER BY id",
    "WITH few AS (FROM t WHERE id < 6) SELECT a.id, b.id AS other FROM few a JOIN few b "
    "ON a.g = b.g AND a.id < b.id ORDER BY ALL",
    "SELECT a.id, b.s FROM t a LEFT JOIN t b ON a.i = b.id AND a.n + b.n > 0 ORDER BY 1",
    "SELECT a.id, b.k, b.c FROM t a FULL JOIN (SELECT id + 4 AS k, 1 AS c FROM t) b ON a.id = b.k "
    "ORDER BY ALL",
    "SELECT i FROM t UNION SELECT j FROM t ORDER BY 1",
    "SELECT g FROM t EXCEPT SELECT g FROM t WHERE id = 1 ORDER BY 1",
    "SELECT i FROM t INTERSECT SELECT id FROM t ORDER BY 1",
    "SELECT id, word FROM t JOIN (VALUES ('a', 'x'), ('B', NULL)) AS v(g, word) "
    "USING (g) ORDER BY id",
    "SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY g ORDER BY id DESC) = 1 ORDER BY id",
    "SELECT * FROM (FROM t ORDER BY n DESC LIMIT 4) WHERE o ORDER BY id",
]


def test_a_query_of_the_sql_node(filled):
    def querying(queries):
        [query] = queries
        return [node("sql", sql=query)]

    found = {query: differences(filled, querying, [query]) for query in QUERIES}
    assert_none({query: each for query, each in found.items() if each})


@pytest.mark.parametrize(
    ("step", "field", "words"),
    [
        (compute(x="1", y="levenshtein(s, g)"), "columns[1].expr", "levenshtein(VARCHAR, VARCHAR)"),
        (compute(x="f::VARCHAR"), "columns[0].expr", "a cast from DOUBLE to VARCHAR"),
        (compute(x="row_number() OVER ()"), "columns[0].expr", "Give the window an ORDER BY"),
        (compute(x="lag(i) OVER (PARTITION BY g)"), "columns[0].expr", "lag over a window with no"),
        (compute(x="substring(s, 0, 2)"), "columns[0].expr", "substring with these arguments"),
        (compute(x="now()"), "columns[0].expr", "the function now()"),
        (node("filter", where=r"regexp_matches(s, '\bx')"), "where", r'"\bx" in the regular'),
        (node("clean", columns=["s"], case="title"), "case", "title case"),
        (node("sample", fraction=0.5, seed=1), "seed", "a sample with a seed"),
        (node("sql", sql="SELECT g FROM t GROUP BY ROLLUP (g)"), "sql", "ROLLUP"),
        (
            node("sql", sql="SELECT (SELECT max(i) FROM t WHERE g = a.g) FROM t a"),
            "sql",
            "Use a join",
        ),
        (node("sql", sql="SELECT string_agg(s) FROM t"), "sql", "the function string_agg"),
    ],
)
def test_what_an_engine_cannot_match_is_refused_by_node_and_function(filled, step, field, words):
    with pytest.raises(ApiError) as refused:
        filled.preview(live("t"), step | {"id": "odd"})
    error = refused.value
    assert (error.status, error.body["node"], error.field) == (422, "odd", field)
    assert f"{filled.title} cannot give DuckDB's answer for" in error.detail
    assert words in error.detail
    assert error.detail.endswith("or run the flow on DuckDB.")


def test_a_text_that_engines_read_differently_fails_the_query(filled):
    step = compute(x="TRY_CAST(CASE WHEN id = 1 THEN '1e3' END AS INTEGER)") | {"id": "odd"}
    with pytest.raises(
        ApiError, match='Node "odd": The text "1e3" may not be read as DuckDB would'
    ):
        filled.preview(live("t"), step)


def test_an_overflow_fails_and_never_wraps_around(filled):
    for expression in ["j * j", "i * i", "i::TINYINT"]:
        with pytest.raises(ApiError):
            filled.preview(live("t"), compute(x=expression))
