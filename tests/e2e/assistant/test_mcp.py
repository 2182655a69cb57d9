"""The MCP endpoint on the wire, and the tools that it shares with the chat."""

import json

import pytest

from support.documents import copying

CURRENT = "2026-07-28"
VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
META = {VERSION: CURRENT, CAPABILITIES: {}}


def message(method, **params):
    return {"jsonrpc": "2.0", "id": 7, "method": method, "params": params}


def send(client, method, headers=(), **params):
    """A request of the current revision. A header of None is left out."""
    usual = {"MCP-Protocol-Version": CURRENT, "Mcp-Method": method, "Mcp-Name": params.get("name")}
    sent = {name: value for name, value in (usual | dict(headers)).items() if value}
    return client.request("POST", "/api/mcp", message(method, **{"_meta": META} | params), sent)


def call(folder, name, fails=False, **arguments):
    response = send(folder.client, "tools/call", name=name, arguments=folder.expand(arguments))
    result = response.json["result"]
    assert result["isError"] == fails, result
    [content] = result["content"]
    return content["text"] if fails else json.loads(content["text"])


def fault(response):
    return response.status, response.json["error"]["code"]


def test_discovery_names_the_revisions_and_keeps_no_session(admin):
    response = send(admin, "server/discover", {"Mcp-Session-Id": "old"})
    result = response.json["result"]
    assert result["supportedVersions"] == [CURRENT, "2025-11-25", "2025-06-18", "2025-03-26"]
    assert (result["resultType"], result["capabilities"]) == ("complete", {"tools": {}})
    assert result["ttlMs"] > 0 and "Mcp-Session-Id" not in response.headers
    assert [admin.request(method, "/api/mcp").status for method in ("GET", "DELETE")] == [405, 405]


@pytest.mark.parametrize(
    "headers",
    [
        {"MCP-Protocol-Version": None},
        {"MCP-Protocol-Version": "2025-11-25"},
        {"Mcp-Method": None},
        {"Mcp-Method": "tools/list"},
        {"Mcp-Name": None},
        {"Mcp-Name": "run_query"},
    ],
)
def test_headers_must_match_the_body(admin, headers):
    assert fault(send(admin, "tools/call", headers, name="search_catalog")) == (400, -32020)


def test_a_name_may_come_in_base64(admin):
    headers = {"Mcp-Name": "=?base64?c2VhcmNoX2NhdGFsb2c=?="}
    assert not send(admin, "tools/call", headers, name="search_catalog").json["result"]["isError"]


def test_each_fault_of_the_protocol_has_its_code(admin):
    later = {"MCP-Protocol-Version": "2099-01-01"}
    response = send(admin, "tools/list", later, _meta=META | {VERSION: "2099-01-01"})
    assert fault(response) == (400, -32022)
    assert response.json["error"]["data"]["requested"] == "2099-01-01"
    assert CURRENT in response.json["error"]["data"]["supported"]
    assert fault(send(admin, "tools/list", _meta={})) == (400, -32602)
    assert fault(send(admin, "tools/list", _meta={VERSION: CURRENT})) == (400, -32602)
    assert fault(send(admin, "ping")) == (404, -32601)
    assert fault(send(admin, "tools/call", name="propose_documents")) == (200, -32602)
    assert fault(admin.request("POST", "/api/mcp", b"{")) == (400, -32700)
    assert fault(admin.request("POST", "/api/mcp", message("ping") | {"id": None})) == (400, -32600)


def test_only_the_server_s_own_origin_is_served(server, admin):
    for origin in ("http://example.com", server.url[:-1], "null"):
        assert send(admin, "tools/list", {"Origin": origin}).status == 403
    assert send(admin, "tools/list", {"Origin": server.url}).status == 200


@pytest.mark.parametrize(
    ("asked", "given"),
    [("2025-03-26", "2025-03-26"), ("2025-06-18", "2025-06-18"), ("2024-11-05", "2025-11-25")],
)
def test_an_earlier_client_shakes_hands(admin, asked, given):
    result = admin.post("/api/mcp", message("initialize", protocolVersion=asked))["result"]
    assert result["protocolVersion"] == given and "resultType" not in result
    headers = {"MCP-Protocol-Version": given}
    initialized = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    response = admin.request("POST", "/api/mcp", initialized, headers)
    assert (response.status, response.body) == (202, b"")
    assert fault(admin.request("POST", "/api/mcp", message("prompts/list"), headers)) == (
        200,
        -32601,
    )

    batch = admin.request("POST", "/api/mcp", [initialized, message("ping")], headers)
    if given == "2025-03-26":
        assert batch.json == [{"jsonrpc": "2.0", "id": 7, "result": {}}]
    else:
        assert fault(batch) == (400, -32600)


def test_a_query_keeps_every_digit_and_is_audited(admin, folder):
    values = "18446744073709551615::UBIGINT, 0.12345678901234567890123, 0.1::DOUBLE, 'a' || chr(0)"
    assert call(folder, "run_query", sql=f"SELECT {values}")["rows"] == [
        ["18446744073709551615", "0.12345678901234567890123", 0.1, "a\0"]
    ]
    [entry] = admin.get("/api/audit", action="mcp.query", limit=1)["items"]
    assert (entry["user"], entry["detail"]) == ("admin", {"sql": f"SELECT {values}"})


def test_a_query_is_bounded_and_only_reads(folder):
    folder.table("numbers", "FROM range(201)")
    result = call(folder, "run_query", sql='FROM "~/numbers"')
    assert (len(result["rows"]), result["truncated"]) == (200, True)
    wide = "SELECT repeat('x', 300000)"
    assert "MILLRACE_ASSISTANT_BYTES" in call(folder, "run_query", fails=True, sql=wide)
    assert "SELECT" in call(folder, "run_query", fails=True, sql='DELETE FROM "~/numbers"')
    assert 'Did you mean "sql"' in call(folder, "run_query", fails=True, sq="SELECT 1")


def test_a_search_looks_in_columns_and_ranks_paths_first(server, folder):
    folder.table("animals", "SELECT 1 AS zebra_count")
    folder.table("zebras", "SELECT 1 AS n")
    folder.table("plants", "SELECT 1 AS n")
    reader = folder.seen_by(server.new_user({folder.path: "view"}))
    found = call(reader, "search_catalog", words="ZEBRA, unicorn")["items"]
    assert [item["path"] for item in found] == [folder / "zebras", folder / "animals"]
    assert call(reader, "search_catalog", offset=2)["items"][0]["path"] == folder / "zebras"
    assert '"flow"' in call(reader, "search_catalog", fails=True, kind="flows")


def test_a_description_has_meanings_contract_freshness_and_only_visible_lineage(server, folder):
    other = server.new_folder()
    other.table("raw", "SELECT 1 AS n")
    folder.save(copying("~/Copy", other / "raw", "~/clean", overwrite=True))
    folder.run("Copy")
    rule = {"rule": "range", "column": "n", "min": 0, "severity": "error"}
    changes = {"description": "Tidy.", "fields": {"n": "How many."}, "contract": [rule]}
    folder.client.patch(f"/api/items/{folder.item('clean')['id']}", changes)
    other.table("raw", "SELECT 2 AS n")

    described = call(folder, "describe_datasource", path="~/clean")
    assert (described["description"], described["rows"]) == ("Tidy.", 1)
    assert described["columns"] == [{"name": "n", "type": "INTEGER", "description": "How many."}]
    assert described["contract"] == [rule]
    assert described["freshness"]["changed_inputs"] == [other / "raw"]
    assert len(described["lineage"]) == 2

    reader = folder.seen_by(server.new_user({folder.path: "view"}))
    described = call(reader, "describe_datasource", path="~/clean")
    assert described["freshness"]["stale"] and other / "" not in json.dumps(described)
