"""Calls every route of the API's description with requests that are good but for the caller, and
then with ones that are wrong in one field."""

import json
import re
import socket
import sqlite3
from contextlib import closing

import pytest

from support import Client, Folder, Server
from support.documents import connection, copying, datasource, script, source

# What a stranger must not learn: the name of a folder, and what is in it.
FOLDER = "classified"
CONTENT = "a private value"
PASSWORD = "hunter2 hunter2"

# The caller's own session, tokens and uploads.
OWN = re.compile(r"/api/(session|tokens$|uploads$)")

# Whoever is signed in may see these by their ids.
SHARED = ("/api/groups/", "/api/environments/")

# What a refusal or a look may change.
NOTES = {"audit", "tokens", "sqlite_sequence"}

# Another value there would lead to a socket that is not the test's own.
ADDRESS_FIELDS = ("host", "port")

ODD_VALUES = [None, True, -1, 2**63 - 1, 1e300, "", "/", "\U0010ffff" * 300, [], [None], {"": {}}]


class Stage:
    """A server with one of everything that a route can name."""

    def __init__(self, home, closed_port):
        self.server = Server(home)
        admin = self.server.admin
        admin.post("/api/folders", {"path": FOLDER})
        folder = self.folder = Folder(admin, FOLDER)
        for _ in range(2):
            folder.table("datasources", f"SELECT '{CONTENT}' AS n")
        self.documents = folder.expand(
            [
                connection("~/connections", port=closed_port, user="a", password=PASSWORD),
                copying("~/flows", "~/datasources", "~/copy", overwrite=True),
                script("~/sql-scripts", f"SELECT '{CONTENT}' AS n", target="~/result"),
                {"kind": "script", "path": "~/scripts", "code": f"print('{CONTENT}')"},
                {"kind": "saved_view", "path": "~/saved-views", "datasource": "~/datasources"},
                {"kind": "flow_group", "path": "~/flow-groups", "steps": [[{"run": "~/flows"}]]},
                {"kind": "automation", "path": "~/automations", "watch": ["~/datasources"]}
                | {"run": "~/flows", "paused": True},
            ]
        )
        folder.save(*self.documents)
        self.ids = {item["path"].split("/")[1]: item["id"] for item in self.get("items")}
        self.ids |= {
            "items": self.ids["flows"],
            "runs": folder.run("flows")["id"],
            "folders": next(each["id"] for each in self.get("folders") if each["path"] == FOLDER),
            "users": self.server.new_user({FOLDER: "view"}).user["id"],
            "groups": admin.post("/api/groups", {"name": "finance"})["id"],
            "grants": next(each["id"] for each in self.get("grants") if each["folder"] == FOLDER),
            "tokens": admin.post("/api/tokens", {"name": CONTENT})["id"],
            "environments": self.get("environments")[0]["id"],
        }
        self.upload = admin.post("/api/uploads", f"n\n{CONTENT}\n".encode(), name="a.csv")["id"]
        self.description = admin.get("/api/openapi.json")

    def get(self, collection):
        return self.server.admin.get(f"/api/{collection}")["items"]

    def good_values(self, collection):
        """By the names of fields."""
        kinds = {each["path"].split("/")[1]: each for each in self.documents}
        document = kinds.get(collection, datasource("")) | {"path": self.folder / "new"}
        return document | {
            "name": "finance",
            "folder": FOLDER,
            "right": "manage",
            "documents": [document],
            "sql": f'FROM "{FOLDER}/datasources"',
            "nodes": [source(self.folder / "datasources")],
            "rows": [{"n": "new"}],
            "interpreter": "/usr/bin/python3",
            "item": self.ids["flows"],
            "cron": "@daily",
        }, document

    def calls(self):
        """Each route's method and pattern, an address, a good body or None, and its fields."""
        for path, operations in self.description["paths"].items():
            collection = path.split("/")[2 if path.startswith("/api/") else 1]
            values, document = self.good_values(collection)
            address = path.format(id=self.ids.get(collection, 1), version=1, name=self.upload)
            for method, operation in operations.items():
                query = "&".join(
                    f"{each['name']}={values[each['name']]}"
                    for each in operation["parameters"]
                    if each["in"] == "query" and each["required"]
                )
                content = operation.get("requestBody", {}).get("content", {})
                schema = content.get("application/json", {}).get("schema", {})
                if "$ref" in schema:
                    schema = self.description["components"]["schemas"][schema["$ref"].split("/")[3]]
                fields = list(schema.get("properties", document if schema else []))
                if not schema:
                    body = None
                elif "oneOf" in schema or "kind" in fields:
                    body = document
                else:
                    body = {name: values.get(name, "a") for name in schema.get("required", [])}
                yield method.upper(), path, f"{address}?{query}".rstrip("?"), body, fields

    def catalog(self):
        with closing(sqlite3.connect(self.server.data / "catalog.db")) as catalog:
            tables = catalog.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")
            return {
                name: catalog.execute(f"SELECT * FROM {name}").fetchall()
                for [name] in tables.fetchall()
                if name not in NOTES
            }


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        made = Stage(tmp_path_factory.mktemp("walk"), closed.getsockname()[1])
        yield made
        made.server.stop()


def walk(stage, client):
    """The answers by method and pattern. None may be a fault or hold the secret, and the catalog
    must stay as it is."""
    before = stage.catalog()
    answers = {}
    for method, path, address, body, _ in stage.calls():
        if not OWN.match(path):
            answer = answers[method, path] = client.request(method, address, body)
            assert answer.status < 500 and PASSWORD.encode() not in answer.body, (method, path)
    assert stage.catalog() == before
    assert client.get("/api/session") and stage.server.admin.get("/api/session")
    return answers


def test_a_stranger_changes_nothing_and_learns_nothing(stage):
    answers = walk(stage, stage.server.new_user(can_script=True))
    for method, path, _, body, _ in stage.calls():
        if answer := answers.get((method, path)):
            names_private = "{" in path and not path.startswith(SHARED)
            assert answer.status >= 400 or not names_private, (method, path)
            assert FOLDER in json.dumps(body) or FOLDER.encode() not in answer.body, (method, path)
            assert CONTENT.encode() not in answer.body, (method, path)


def test_a_viewer_changes_nothing(stage):
    answers = walk(stage, stage.server.new_user({FOLDER: "view"}, can_script=True))
    assert answers["GET", "/api/flows/{id}"].status == 200
    assert answers["PATCH", "/api/flows/{id}"].status == 403


def test_an_administrator_s_read_only_token_changes_nothing(stage):
    token = stage.server.admin.post("/api/tokens", {"read_only": True})["token"]
    reader = Client(stage.server.url, token)
    answers = walk(stage, reader)
    assert answers["POST", "/api/query"].status == 200
    assert answers["POST", "/api/apply"].status == 403
    assert reader.refusal("POST", "/api/tokens").status == 403


@pytest.mark.slow
def test_no_odd_value_in_any_field_is_a_fault(stage):
    faults = []
    # An apply that prunes leaves nothing for later calls.
    calls = sorted(stage.calls(), key=lambda call: call[1] == "/api/apply")
    for method, path, address, body, fields in calls:
        for field in (each for each in fields if each not in ADDRESS_FIELDS):
            for value in ODD_VALUES:
                answer = stage.server.admin.request(method, address, body | {field: value})
                if answer.status >= 500:
                    faults.append((method, path, field, json.dumps(value)[:20], answer.body))
    assert faults == []
