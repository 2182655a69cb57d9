"""What a launch can know beforehand, it says then."""

import pytest

from support import ApiError
from support.documents import datasource, numbering, script


@pytest.mark.parametrize(
    ("param", "value", "words"),
    [
        (1, "0 OR true", "is not a whole number, as its default is"),
        ("0.5", "half", "is not a number, as its default is"),
        (True, "maybe", "is not true or false"),
        ("2026-03-31", "2026-02-30", "is not a value of the type DATE"),
        ({"type": "INTEGER"}, "1.5", "is not a value of the type INTEGER"),
        ({"type": "INTEGER"}, "2147483648", "is not a value of the type INTEGER"),
        ({"type": "UBIGINT"}, "-1", "is not a value of the type UBIGINT"),
        ({"type": "DECIMAL(4,2)"}, "1.005", "is not a value of the type DECIMAL(4,2)"),
        ({"type": "DECIMAL(4,2)"}, "100", "is not a value of the type DECIMAL(4,2)"),
        ({"type": "DOUBLE"}, "1,5", "is not a value of the type DOUBLE"),
        ({"type": "BOOLEAN"}, "", "is not a value of the type BOOLEAN"),
        ({"type": "TIMESTAMP"}, "31/03/2026", "is not a value of the type TIMESTAMP"),
    ],
)
def test_a_param_of_the_wrong_type_is_refused_and_leaves_no_run(folder, param, value, words):
    folder.save(script("~/s", "SELECT $p AS p", target="~/t", params={"p": param}))
    with pytest.raises(ApiError) as refused:
        folder.launch("s", params={"p": value})
    assert (refused.value.status, refused.value.field) == (422, "params.p")
    assert f'The param "p": "{value}" {words}' in refused.value.detail
    assert folder.item("s")["state"]["last_run"] is None


def test_every_spelling_that_the_engine_takes_is_launched(folder):
    given = {
        "TINYINT": ("-128", -128),
        "INTEGER": (" 1e2 ", 100),
        "UBIGINT": ("18446744073709551615", "18446744073709551615"),
        "DECIMAL(4,2)": ("099.990", "99.99"),
        "DOUBLE": (".5", 0.5),
        "BOOLEAN": ("Yes", True),
        "DATE": ("2028/2/29", "2028-02-29"),
    }
    names = {f"p{index}": type for index, type in enumerate(given)}
    sql = "SELECT " + ", ".join(f"${name} AS {name}" for name in names)
    params = {name: {"type": type} for name, type in names.items()}
    folder.save(script("~/s", sql, target="~/t", params=params))
    folder.run("s", params={name: given[type][0] for name, type in names.items()})
    assert folder.rows("FROM t") == [[value for _, value in given.values()]]


def test_a_group_is_refused_for_a_cells_param(folder):
    group = {"kind": "flow_group", "path": "~/g", "steps": [[{"run": "~/s"}]]}
    folder.save(script("~/s", "SELECT $p AS p", target="~/t", params={"p": 1}), group)
    with pytest.raises(ApiError, match='422 invalid: Step 1, cell 1: The param "p": "x" is not'):
        folder.launch("g", params={"p": "x"})


@pytest.mark.parametrize("number", ["0.12345678901234567891", "-12345678901234567890"])
def test_a_long_number_in_a_request_keeps_every_digit(admin, number):
    quoted = r"'\"1234567890123456789\\'"
    body = f'{{"sql": "SELECT $n::VARCHAR, {quoted}", "params": {{"n": {number}}}}}'
    assert admin.post("/api/query", body.encode())["rows"] == [[number, '"1234567890123456789\\']]


def test_a_dry_run_warns_where_a_real_one_would_be_refused(folder):
    folder.save(numbering("~/f", "~/t"))
    assert folder.run("f", dry_run=True)["warnings"] == []
    folder.run("f")
    run = folder.run("f", dry_run=True, params={"n": 2})
    [warning] = run["warnings"]
    assert 'A real run would be refused. There is already a datasource "t"' in warning["message"]
    assert run["outputs"][0]["difference"]["rows_added"] == 1


def test_an_upload_that_takes_over_an_encoding_says_so(folder):
    folder.save(datasource("~/t", source={"type": "upload", "encoding": "windows-1252"}))
    [warning] = folder.upload("t", "name\ncittà\n")["warnings"]
    assert "read as windows-1252, which the datasource has as its encoding" in warning["message"]
    assert folder.upload("t", "name\ncittà\n", encoding="utf-8")["warnings"] == []
    assert folder.upload("t", "name\ncittà\n")["warnings"] == []
    assert folder.value("FROM t") == "città"


def test_an_option_in_the_query_string_starts_no_run(folder):
    folder.save(numbering("~/f", "~/t"))
    route = f"/api/flows/{folder.item('f')['id']}/run-now?dry_run=true"
    refused = folder.client.refusal("POST", route, {})
    assert refused.detail.endswith('no query argument "dry_run". Its options go in the body.')
    assert folder.item("f")["state"]["last_run"] is None


def test_a_push_warns_of_keys_that_its_mode_does_not_use(folder):
    folder.save(datasource("~/t"))
    route = f"/api/datasources/{folder.item('t')['id']}/rows"
    [warning] = folder.client.post(route, {"keys": ["id"], "rows": [{"id": 1}]})["warnings"]
    assert "set `mode` to upsert" in warning["message"]


def test_an_input_with_no_data_is_refused_unless_an_earlier_step_fills_it(folder):
    folder.save(
        datasource("~/d", source={"type": "derived", "sql": "SELECT 1 AS n"}),
        script("~/s", "FROM d", target="~/t"),
        {"kind": "flow_group", "path": "~/g", "steps": [[{"run": "~/d"}], [{"run": "~/s"}]]},
    )
    with pytest.raises(ApiError, match="422 invalid: .* has no data yet. Run it first"):
        folder.launch("s")
    folder.run("g")
    assert folder.rows("FROM t") == [[1]]
