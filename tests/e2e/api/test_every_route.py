"""What holds for all routes, which are taken from the API's own description."""

import json
import re

import pytest

from support import ROOT, Client
from support.documents import connection, copying, datasource, script

OPEN = {"/api/health", "/api/openapi.json", "/api/session", "/api/session/link"}


@pytest.fixture(scope="module")
def description(server):
    return Client(server.url).get("/api/openapi.json")


def calls(description, item_id):
    for path, operations in description["paths"].items():
        route = re.sub(r"\{\w+\}", "1", path.replace("{id}", str(item_id)))
        yield from ((method.upper(), path, route) for method in operations)


def test_every_reference_in_the_description_resolves(description):
    names = set(re.findall(r'"#/components/schemas/(\w+)"', json.dumps(description)))
    schemas = description["components"]["schemas"]
    assert len(names) > 50 and all(schemas[name] for name in names)


def test_every_route_needs_a_user(server, description):
    for method, path, route in calls(description, 1):
        for client in (Client(server.url), Client(server.url, "mr_wrong")):
            assert path in OPEN or client.request(method, route).status == 401, (method, path)


def test_every_route_of_an_item_hides_it_from_a_user_without_view(server, folder, description):
    folder.save(
        connection("~/connections"),
        datasource("~/datasources"),
        copying("~/flows", "~/datasources", "~/x"),
        script("~/sql-scripts", "SELECT 1"),
    )
    stranger = server.new_user({folder.path: "connect"})
    for name in ("connections", "datasources", "flows", "sql-scripts"):
        item_id = folder.item(name)["id"]
        for method, path, route in calls(description, item_id):
            if re.match(rf"/api/({name}|items)/\{{id}}", path):
                refusal = stranger.refusal(method, route)
                assert refusal.status == 404 and refusal.detail.endswith(f" {item_id}."), path


def test_a_read_only_token_changes_nothing(server, folder, description):
    folder.save(script("~/s", "SELECT 1", target="~/t"))
    token = server.admin.post("/api/tokens", {"read_only": True})["token"]
    before = server.admin.get("/api/audit", limit=1)["items"][0]["id"]
    for method, _, route in calls(description, folder.item("s")["id"]):
        assert Client(server.url, token).request(method, route).status < 500, route
    entries = server.admin.get("/api/audit", limit=50)["items"]
    assert {each["action"].split(".")[1] for each in entries if each["id"] > before} == {"export"}


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b'"text"', b'{"\xff": 1}', b"[" * 5000, b'{"a": 1e999}']
)
def test_a_malformed_body_is_refused_plainly(admin, folder, description, body):
    folder.save(datasource("~/t"))
    for method, path, route in calls(description, folder.item("t")["id"]):
        content = (
            description["paths"][path][method.lower()].get("requestBody", {}).get("content", {})
        )
        if path == "/api/mcp":
            response = admin.request(method, route, body)
            assert (response.status, response.json["jsonrpc"]) == (400, "2.0")
        elif "application/json" in content:
            assert admin.refusal(method, route, body).status in (400, 404, 422), path


def test_an_unknown_route_method_or_argument_says_what_there_is(admin):
    assert "/api/openapi.json" in admin.refusal("GET", "/api/nothing").detail
    response = admin.request("PUT", "/api/flows")
    assert (response.status, response.headers["Allow"]) == (405, "GET, POST")
    assert 'Did you mean "limit"' in admin.refusal("GET", "/api/flows?limt=1").detail


def test_bodies_and_uploads_past_their_limits_are_refused(start_server):
    server = start_server(MILLRACE_MAX_BODY="4KB", MILLRACE_MAX_UPLOAD="8KB")
    refusal = server.admin.refusal("POST", "/api/query", {"sql": "x" * 5000})
    assert refusal.status == 413 and "MILLRACE_MAX_BODY" in refusal.detail
    assert server.admin.request("POST", "/api/uploads?name=a.csv", b"x" * 8192).status == 201
    refusal = server.admin.refusal("POST", "/api/uploads?name=a.csv", b"x" * 8193)
    assert refusal.status == 413 and "MILLRACE_MAX_UPLOAD" in refusal.detail


def test_an_upload_is_its_sender_s_alone(server):
    upload = server.new_user().post("/api/uploads", b"n\n1\n", name="a.csv")
    assert server.new_user().refusal("POST", f"/api/uploads/{upload['id']}/preview").status == 404


def test_every_setting_is_on_the_settings_page():
    declared = set(re.findall(r'"(MILLRACE_\w+)"', (ROOT / "src/common/settings.c").read_text()))
    listed = set(re.findall(r"^\| `(MILLRACE_\w+)`", (ROOT / "docs/settings.md").read_text(), re.M))
    assert len(declared) > 20 and declared <= listed
