"""Each of the nine rules, on data that keeps it and on data that breaks it."""

from support.outputs import to_datasource, write

DATA = """
    FROM (VALUES
        (1, 'a', 'AB-1', 10.50, 0.5::DOUBLE, DATE '2026-10-20', 9007199254740993),
        (2, 'a', 'AB-22', -0.01, 'nan', DATE '2026-10-27', 9007199254740992),
        (2, 'b', 'xAB-3', NULL, 1, NULL, NULL),
        (NULL, NULL, NULL, 99.99, NULL, NULL, NULL),
        (NULL, 'b', 'AB-4', 0, NULL, NULL, NULL)
    ) t(id, "se""lect", code, total, share, day, big)
"""
KIND = 'se"lect'

# A rule, and None if it holds, or else the rows that break it or words of its message.
RULES = [
    ({"rule": "column", "column": KIND}, None),
    ({"rule": "column", "column": "ID", "type": "int"}, None),
    ({"rule": "column", "column": "id", "type": "BIGINT"}, "Its type is INTEGER"),
    ({"rule": "column", "column": "total", "type": "decimal"}, None),
    ({"rule": "column", "column": "total", "type": "DECIMAL(18,3)"}, "Its type is DECIMAL("),
    ({"rule": "column", "column": "share", "type": "DECIMAL"}, "Its type is DOUBLE"),
    ({"rule": "column", "column": "totl"}, 'Did you mean "total"'),
    ({"rule": "not_null", "column": "id"}, 2),
    ({"rule": "unique", "columns": ["id"]}, 2),
    ({"rule": "unique", "columns": ["id", KIND]}, None),
    ({"rule": "accepted_values", "column": KIND, "values": ["a", "b"]}, None),
    ({"rule": "accepted_values", "column": KIND, "values": ["a", "B", "it's"]}, 2),
    ({"rule": "accepted_values", "column": "id", "values": [1, 2.4]}, 2),
    ({"rule": "range", "column": "total", "min": -0.01, "max": 99.99}, None),
    ({"rule": "range", "column": "total", "min": 0, "max": 99.989}, 2),
    ({"rule": "range", "column": "share", "min": 0}, 1),
    ({"rule": "range", "column": "big", "max": "9007199254740992"}, 1),
    ({"rule": "range", "column": "day", "min": "2026-10-21"}, 1),
    ({"rule": "pattern", "column": "code", "regex": r"AB-\d+"}, 1),
    ({"rule": "pattern", "column": "id", "regex": r"\d"}, None),
    ({"rule": "row_count", "min": 5, "max": 5}, None),
    ({"rule": "row_count", "max": 0}, "There are 5 rows"),
    ({"rule": "freshness", "max_age_hours": 1}, None),
    ({"rule": "freshness", "column": "day", "max_age_hours": 12}, None),
    ({"rule": "freshness", "column": "day", "max_age_hours": 11.5}, "It is 12.0 hours old"),
    ({"rule": "expression", "sql": "total < 100 -- a null breaks nothing"}, None),
    ({"rule": "expression", "sql": "id = 1 OR total > 0"}, 1),
    ({"rule": "expression", "sql": "sum(total) OVER () = 110.48"}, None),
]

UNEVALUABLE = [
    ({"rule": "not_null", "column": "idd"}, 'Did you mean "id"'),
    ({"rule": "column", "column": "id", "type": "NUMBER("}, "is not a type"),
    ({"rule": "accepted_values", "column": "id", "values": ["one"]}, "one"),
    ({"rule": "range", "column": "code", "min": 0}, "The column is text"),
    ({"rule": "pattern", "column": "code", "regex": "("}, "missing )"),
    ({"rule": "freshness", "column": "id", "max_age_hours": 1}, "not a date"),
    ({"rule": "expression", "sql": "total"}, "Write a condition"),
    ({"rule": "expression", "sql": "code::INTEGER > 0"}, "AB-1"),
    ({"rule": "expression", "sql": "current_setting('threads') > 0"}, "current_setting"),
]


def check(folder, **body):
    route = f"/api/datasources/{folder.item('t')['id']}/contract/check"
    return folder.client.post(route, body)


def test_each_rule_finds_what_breaks_it(folder):
    contract = [rule | {"severity": "warning"} for rule, _ in RULES]
    output = {"to": to_datasource(), "contract": contract}
    run = write(folder, DATA, output, as_of="2026-10-27T12:00:00Z")
    findings = run["outputs"][0]["contract"]["rules"]
    for finding, (rule, broken) in zip(findings, RULES, strict=True):
        assert finding["passed"] == (broken is None), (rule, finding)
        if isinstance(broken, int):
            assert finding["count"] == len(finding["examples"]["rows"]) == broken, rule
        elif broken is not None:
            assert broken in finding["message"], rule
    assert len(run["warnings"]) == sum(broken is not None for _, broken in RULES)
    assert folder.value("SELECT count(*) FROM t") == 5


def test_a_rule_that_cannot_be_evaluated_is_an_error_whatever_its_severity(folder):
    folder.table("t", DATA)
    report = check(folder, contract=[rule | {"severity": "warning"} for rule, _ in UNEVALUABLE])
    assert not report["passed"]
    for finding, (rule, words) in zip(report["rules"], UNEVALUABLE, strict=True):
        assert finding["severity"] == "error", rule
        assert finding["message"].startswith("It cannot be evaluated."), rule
        assert words in finding["message"] and "SELECT" not in finding["message"], finding


def test_the_stored_contract_is_checked_on_demand(folder):
    table = folder.table("t", DATA)
    contract = [{"rule": "freshness", "max_age_hours": hours} for hours in (1, 1e-7)]
    folder.client.patch(f"/api/datasources/{table['id']}", {"contract": contract})
    assert [finding["passed"] for finding in check(folder)["rules"]] == [True, False]


def test_a_proposal_fits_the_data_and_can_be_saved(folder):
    sql = """SELECT i AS id, ['a', 'b'][1 + i % 2] AS kind, nullif(i, 3) - 5 AS delta,
        'note ' || i AS note FROM range(20) t(i)"""
    route = f"/api/datasources/{folder.table('t', sql)['id']}"
    proposal = folder.client.get(f"{route}/contract/proposal")["contract"]
    assert [rule for rule in proposal if rule["rule"] != "column"] == [
        {"rule": "row_count", "severity": "error", "min": 1},
        {"rule": "not_null", "column": "id", "severity": "error"},
        {"rule": "range", "column": "id", "severity": "warning", "min": 0},
        {"rule": "unique", "severity": "error", "columns": ["id"]},
        {"rule": "not_null", "column": "kind", "severity": "error"},
        {"rule": "accepted_values", "column": "kind", "severity": "warning", "values": ["a", "b"]},
        {"rule": "not_null", "column": "note", "severity": "error"},
    ]
    typed = {rule["column"]: rule["type"] for rule in proposal if rule["rule"] == "column"}
    assert typed == folder.types("t")
    folder.client.patch(route, {"contract": proposal})
    assert all(finding["passed"] for finding in check(folder)["rules"])
