"""Params are values, never text; `as_of` sets $today."""

import pytest

from flows.building import compute, flow, node, output, preview, query, types
from support import ApiError


def test_a_param_has_its_stated_type_or_that_of_its_default(folder):
    params = {
        "whole": 7,
        "rate": "0.10",
        "day": "2026-03-31",
        "flag": True,
        "code": "007",
        "typed": {"default": "7", "type": "VARCHAR"},
        "absent": {"type": "DATE"},
    }
    step = compute(**{name: f"${name}" for name in params})
    answer = preview(folder, query("SELECT $whole + 1"), step, params=params)
    assert answer["columns"][0]["name"] == "($whole + 1)"
    assert answer["rows"] == [[8, 7, "0.10", "2026-03-31", True, "007", "7", None]]
    assert types(answer)[2:] == ["DECIMAL(3,2)", "DATE", "BOOLEAN", "VARCHAR", "VARCHAR", "DATE"]
    [warning] = answer["warnings"]
    assert warning["message"] == 'The param "absent" has no default, so $absent is NULL here.'


def test_a_dollar_in_a_string_a_name_or_a_comment_is_no_param(folder):
    rows = query("SELECT '$a' AS \"$b\", $$ $c; $$ AS d /* $e */ -- $f")
    assert preview(folder, rows)["rows"] == [["$a", " $c; "]]


@pytest.fixture
def picking(folder):
    steps = [
        query("FROM (VALUES ('a', 1), ('b', 2), ('b', 3)) AS t(letter, n)"),
        node("filter", where="letter = $letter AND n >= $least"),
        compute(given="$letter", day="$today"),
        output("picked"),
    ]
    folder.save(flow(*steps, params={"letter": "a", "least": 1}, zone="Pacific/Auckland"))
    return folder


def test_a_run_sets_some_params_and_leaves_the_rest(picking):
    picking.run("Flow")
    assert picking.rows("SELECT n, given FROM picked") == [[1, "a"]]
    picking.cli("run", "~/Flow", "--param", "letter=b")
    assert picking.rows("SELECT n, given FROM picked") == [[2, "b"], [3, "b"]]


def test_a_value_is_never_read_as_sql(picking):
    assert picking.run("Flow", params={"letter": "x' OR '1' = '1"})["outputs"][0]["rows"] == 0
    assert "is not a whole number" in refusal(picking, least="0 OR true")


def refusal(folder, **params):
    """Whether it comes at the launch or from the run."""
    try:
        return folder.run("Flow", "FAILURE", params=params)["error"]
    except ApiError as refused:
        return refused.detail


def test_an_unknown_param_is_refused_at_launch(picking):
    with pytest.raises(ApiError, match='Did you mean "letter"') as refused:
        picking.launch("Flow", params={"leter": "b"})
    assert refused.value.status == 422


def test_today_is_the_date_of_as_of_in_the_flows_zone(picking):
    run = picking.run("Flow", as_of="2026-03-31T12:30:00Z")
    assert run["as_of"].startswith("2026-03-31T12:30:00")
    assert picking.value("SELECT day FROM picked") == "2026-04-01"


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"n": {"default": "1.5", "type": "INTEGER"}}, '"1.5" is not a value of the type INTEGER'),
        ({"n": {"type": "WHOLE"}}, '"WHOLE" is not a type'),
        ({"n": "2026-02-30"}, "is not a value of the type DATE"),
        ({"n": 1, "N": 2}, "There is already a $n"),
        ({"n": 1, "today": 2}, "today"),
        ({"n": 1, "my param": 2}, "my param"),
    ],
)
def test_saving_refuses_a_wrong_param(folder, params, words):
    with pytest.raises(ApiError) as refused:
        folder.save(flow(query("SELECT $n AS n"), output("never"), params=params))
    assert words in refused.value.detail
