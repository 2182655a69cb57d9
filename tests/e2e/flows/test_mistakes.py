"""A mistake names its node and field, says what to do, and shows none of the generated SQL."""

import re

import pytest

from flows.building import ask, compute, flow, node, output, preview, query, source
from support import ApiError

GENERATED = re.compile(r"step \d|millrace \w+/|(left|right)/|LINE \d|SELECT .* FROM|read_parquet")
NEAREST = 'There is no column "selct". Did you mean "select"?'


def cast(name, type_, **fields):
    return node("cast", columns=[{"name": name, "type": type_, **fields}])


def join(**fields):
    return node("join", inputs=["items", "sizes"], **fields)


def total(func, column, name="total", by=()):
    aggregation = {"name": name, "func": func} | ({"column": column} if column else {})
    return node("group_by", by=by, aggregations=[aggregation])


def pivot(**fields):
    return node("pivot", **({"by": ["x.y"], "column": "größe", "value": 'a"b'} | fields))


def sql(text):
    return node("sql", sql=text)


# A node on `items`, the field at fault, and a part of the message.
BY_COLUMNS = [
    (node("select", columns=["größe", "selct"]), "columns[1]", NEAREST),
    (node("select", columns=["select", "SELECT"]), "columns[1]", "is listed twice"),
    (node("drop", columns=["selct"]), "columns[0]", NEAREST),
    (node("drop", columns=['a"b', "select", "x.y", "größe"]), "columns", "drops every column"),
    (node("rename", columns=[{"from": "selct", "to": "a"}]), "columns[0].from", NEAREST),
    (node("rename", columns=[{"from": "x.y", "to": "Select"}]), "columns[0].to", "already a col"),
    (cast("selct", "DATE"), "columns[0].name", NEAREST),
    (cast("select", "NUMBER"), "columns[0].type", '"NUMBER" is not a type'),
    (cast("select", "INT; SELECT 1"), "columns[0].type", "is not a type"),
    (cast("select", "DATE", format="YYYY"), "columns[0].format", "YYYY"),
    (cast("x.y", "DOUBLE", format="yyyy"), "columns[0].format", "A format turns text into a date"),
    (compute(a="1", b="upper(selct)"), "columns[1].expr", NEAREST),
    (compute(a="b", b="1"), "columns[0].expr", 'There is no column "b"'),
    (compute(a="x.y"), "columns[0].expr", "has a dot, put it in double quotes"),
    (compute(a="`größe`"), "columns[0].expr", "not in backticks"),
    (compute(a="größe + 1"), "columns[0].expr", "+ does not take (VARCHAR, INTEGER)"),
    (compute(a="uper(größe)"), "columns[0].expr", 'no function uper. Did you mean "upper"?'),
    (compute(a='sum("x.y")'), "columns[0].expr", "An aggregate needs a window"),
    (compute(a="row_number()"), "columns[0].expr", "row_number needs a window"),
    (compute(a="1; DROP TABLE items"), "columns[0].expr", "a second statement follows"),
    (compute(a="1) AS a, (2"), "columns[0].expr", 'syntax error at or near ")"'),
    (compute(a="1, 2"), "columns[0].expr", "must be one expression"),
    (compute(a="1 UNION SELECT 2"), "columns[0].expr", "must be one expression"),
    (compute(a="unit price"), "columns[0].expr", "has a space, put it in double quotes"),
    (compute(a="*"), "columns[0].expr", "makes several columns"),
    (compute(a="-- to do"), "columns[0].expr", "The expression is empty"),
    (compute(a="unnest([1, 2])"), "columns[0].expr", "one value for each row"),
    (compute(a="hash(*COLUMNS(*), count(*) OVER ())"), "columns[0].expr", "cannot share"),
    (compute(a="$todya"), "columns[0].expr", "no param $todya. Did you mean $today?"),
    (compute(a="$1"), "columns[0].expr", "A param needs a name"),
    (node("filter", where="selct = ''"), "where", NEAREST),
    (node("filter", where='größe = "L"'), "where", "put it in single quotes"),
    (node("filter", where='"x.y"'), "where", "must be true or false, and this is DECIMAL(3,2)"),
    (node("filter", where="true; SELECT 1"), "where", "a second statement follows"),
    (node("sort", by=["selct"]), "by[0].column", NEAREST),
    (node("unique", order_by=["selct"]), "order_by[0].column", NEAREST),
    (node("fill_null", columns=[{"name": 'a"b', "value": 0.5}]), "columns[0].value", "its type"),
    (node("drop_nulls", columns=["selct"]), "columns[0]", NEAREST),
    (node("split", column="x.y", separator=".", into=["a"]), "column", "this needs text"),
    (node("split", column="select", separator="."), "into", "or set to_rows"),
    (node("split", column="select", separator=".", into=["x.y"]), "into[0]", "already a column"),
    (node("extract", column="select", pattern="(", into=["a"]), "pattern", "not a regular expr"),
    (node("extract", column="select", pattern="(a)", into=["a", "b"]), "into", "fewer groups"),
    (node("replace", column="select", find="a", regex=True, **{"with": r"\1"}), "with", "group 1"),
    (node("clean", columns=["x.y"]), "columns[0]", "this needs text"),
    (total("sum", "selct"), "aggregations[0].column", NEAREST),
    (total("sum", "select"), "aggregations[0].column", "is VARCHAR, and sum needs numbers"),
    (total("sum", None), "aggregations[0].column", "Name the column to take the sum of"),
    (total("count", None, name="x.y", by=["x.y"]), "aggregations[0].name", "already a column"),
    (node("group_by"), "by", "Name the columns to group by"),
    (join(), "keys", "set `how` to cross"),
    (join(how="cross", keys=["größe"]), "keys", "takes no `keys`"),
    (join(keys=[{"left": "select", "right": "selct"}]), "keys[0].right", NEAREST),
    (
        join(keys=[{"left": "größe", "right": "grams"}]),
        "keys[0]",
        'VARCHAR, but "grams" is INTEGER',
    ),
    (node("join", inputs=["items"], keys=["größe"]), "inputs", "takes two inputs, but has 1"),
    (node("union", inputs=["items", "sizes"], match="position"), "match", '"sizes" has 3'),
    (pivot(value="selct"), "value", NEAREST),
    (pivot(by=["größe"]), "column", "cannot make both the rows and the columns"),
    (pivot(values=["S", "s"]), "values", 'The value "s" cannot name a column'),
    (node("unpivot", columns=["x.y"], name="größe"), "name", "already a column"),
    (sql("SELECT selct FROM items"), "sql", NEAREST),
    (sql("SELECT i.selct FROM items AS i"), "sql", NEAREST),
    (sql("SELECT * EXCLUDE (selct) FROM items"), "sql", NEAREST),
    (sql("FROM item"), "sql", 'the tables are this node\'s inputs. Did you mean "items"?'),
    (sql("FROM sizes"), "sql", 'There is no table "sizes"'),
    (sql("SELECT 1 AS a, 2 AS A"), "sql", 'more than one column named "A"'),
    (sql("SELECT 1\nFROM FROM"), "sql", 'syntax error at or near "FROM" (line 2)'),
    (sql("SELECT 1; SELECT 2"), "sql", "this is 2 statements"),
]

BY_VALUES = [
    (cast("select", "INTEGER"), "columns[0].type", 'has the value "pear, ripe", which INTEGER'),
    (cast("x.y", "INTEGER"), "columns[0].type", 'has the value "1.50", which INTEGER'),
    (
        cast("größe", "DATE", format="yyyy"),
        "columns[0].type",
        '"S", which is no DATE in the format',
    ),
    (compute(a="1", b="größe::INT"), "columns[1].expr", "convert string 'S' to INTEGER"),
    (compute(a='"a""b" * 2147483647'), "columns[0].expr", "Overflow in multiplication"),
    (sql("SELECT stddev(1 / 0) AS spread FROM items"), "sql", "met NaN, an infinity or too large"),
    (node("filter", where="größe = 1"), "where", "convert string 'S' to INTEGER"),
    (sql("SELECT größe::DATE AS day FROM items"), "sql", 'invalid date field format: "S"'),
    (join(keys=["größe"], expect="one_to_one"), "expect", '"items" has 2 rows with größe = L'),
    (pivot(by=[]), "func", "2 rows have größe = "),
]


def assert_plain(error, id_, field, words):
    assert error["detail"].startswith(f'Node "{id_}", field "{field}": '), error
    assert (error["node"], error["field"].endswith(field)) == (id_, True), error
    assert words in error["detail"]
    assert not GENERATED.search(error["detail"]), error


def test_a_check_finds_every_mistake_that_the_columns_show(shop):
    steps = [{"id": f"m{n}", "inputs": ["items"]} | each[0] for n, each in enumerate(BY_COLUMNS)]
    errors = ask(shop, "check", source("items"), source("sizes"), *steps)["errors"]
    by_node = {error["node"]: error for error in errors}
    assert sorted(by_node) == sorted(step["id"] for step in steps)
    for step, (_, field, words) in zip(steps, BY_COLUMNS, strict=True):
        assert_plain(by_node[step["id"]], step["id"], field, words)


@pytest.mark.parametrize(("step", "field", "words"), BY_VALUES)
def test_a_value_that_fails_is_traced_to_its_node(shop, step, field, words):
    nodes = [source("sizes"), source("items"), step | {"id": "wrong"}, node("limit", rows=10)]
    with pytest.raises(ApiError) as refused:
        preview(shop, *nodes)
    assert_plain(refused.value.body, "wrong", field, words)


def test_a_mistake_hides_only_what_follows_from_it(shop):
    nodes = [node("select", columns=["selct"]), compute(a="selct"), node("filter", where="1 +")]
    answer = ask(shop, "check", source("items"), *nodes)
    assert [error["node"] for error in answer["errors"]] == ["n1", "n3"]
    assert list(answer["columns"]) == ["items"]


def test_a_struct_with_no_names_cannot_be_shared(folder):
    nodes = [query("SELECT (1, 2) AS pair"), node("union", inputs=["n0", "n0"])]
    [error] = ask(folder, "check", *nodes)["errors"]
    assert "a struct whose members have no names" in error["detail"]


def test_a_failed_run_names_the_node_and_writes_nothing(folder):
    steps = [query("SELECT 'x' AS code"), output("first"), cast("code", "INT"), output("second")]
    folder.save(flow(*steps))
    run = folder.run("Flow", "FAILURE")
    assert_plain(run["failure"], "n2", "columns[0].type", 'has the value "x"')
    assert [
        item["kind"] for item in folder.client.get("/api/items", folder=folder.path)["items"]
    ] == ["flow"]


@pytest.mark.parametrize(
    ("steps", "id_", "field", "words"),
    [
        ([node("select", columns=["selct"])], "n1", "columns[0]", NEAREST),
        ([node("limit", rows=1, inputs=["n2"]), node("limit", rows=1)], None, "inputs", "n2"),
        ([node("limit", rows=1, inputs=["n1"])], "n1", "inputs", "n1"),
        ([node("limit", rows=1, inputs=["item"])], "n1", "inputs", 'Did you mean "items"?'),
        ([node("limit", rows="many")], "n1", "rows", "number"),
        ([node("filter", were="true")], "n1", "were", 'Did you mean "where"?'),
        ([node("fliter", where="true")], "n1", "op", 'Did you mean "filter"?'),
        ([node("limit", rows=1, id="items")], "items", "id", "id"),
    ],
)
def test_saving_refuses_a_mistake(shop, steps, id_, field, words):
    with pytest.raises(ApiError) as refused:
        shop.save(flow(source("items"), *steps, output("never"), name="Wrong"))
    error = refused.value
    assert error.status == 422
    assert re.search(rf'Node "{id_ or "n[12]"}", field "{re.escape(field)}', error.detail)
    assert words in error.detail


def test_unfinished_work_is_saved_but_does_not_run(shop):
    steps = [source("items"), node("filter"), output("never")]
    shop.save(flow(*steps, name="Unfinished", unfinished=True))
    with pytest.raises(ApiError, match="unfinished"):
        shop.launch("Unfinished")
