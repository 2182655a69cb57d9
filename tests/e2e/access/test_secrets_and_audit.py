"""Connections' secrets, and the audit log."""

import sqlite3

import pytest

from support import ApiError, Client
from support.documents import connection, datasource, script


def test_a_secret_shows_nowhere(start_server, postgres):
    server = start_server()
    folder = server.new_folder()
    document = postgres.document()
    table = {"type": "database", "connection": "~/db", "query": "SELECT 1 AS n"}
    folder.save(document, datasource("~/t", source=table))
    folder.run("t")
    route = f"/api/connections/{folder.item('db')['id']}"
    routes = [route, f"{route}/versions/1", "/api/export", "/api/audit", "/api/runs"]
    seen = [server.admin.request("GET", each).body for each in routes]
    seen += [path.read_bytes() for path in server.data.rglob("*") if path.is_file()]
    seen.append(server.log.encode())
    assert not [each for each in seen if document["password"].encode() in each]


def test_an_omitted_secret_is_kept_unless_the_address_changes(folder, postgres):
    folder.save(postgres.document())
    folder.save(postgres.document(password=None, description="Kept"))
    item = folder.item("db")
    route = f"/api/connections/{item['id']}"
    assert "PostgreSQL" in folder.client.post(f"{route}/test")["detail"]
    assert "PostgreSQL" in folder.client.post("/api/connections/test", item)["detail"]

    for change in ({"host": "localhost"}, {"port": item["port"] + 1}, {"tls": "trust"}):
        for call in (("PATCH", route, change), ("POST", "/api/connections/test", item | change)):
            refusal = folder.client.refusal(*call)
            assert (refusal.status, refusal.field) == (422, "password")
    folder.client.patch(route, {"host": "localhost", "password": "again"})
    assert folder.client.refusal("POST", f"{route}/versions/1/restore").field == "password"
    assert folder.client.patch(route, {"password": ""})["state"]["secrets"] == []


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"type": "http", "url": "https://a:hunter2@api.invalid"}, "url", "their own fields"),
        ({"type": "s3", "endpoint": "https://a:hunter2@s3.invalid"}, "endpoint", "own fields"),
        ({"type": "local", "root": "reports"}, "root", "as an absolute path"),
        ({"type": "http", "url": "api.invalid/v1"}, "url", "as https://host/path"),
        ({"type": "smtp", "host": "mail.invalid", "from": "reports"}, "from", "not an email"),
    ],
)
def test_an_address_that_shows_a_secret_or_cannot_work_is_not_saved(folder, fields, field, words):
    with pytest.raises(ApiError, match=words) as refused:
        folder.save({"kind": "connection", "path": "~/c", **fields})
    assert refused.value.field == field and "hunter2" not in refused.value.detail


def test_the_command_line_narrows_the_audit_log(server, folder):
    user = server.new_user({folder.path: "edit"})
    folder.seen_by(user).save(datasource("~/t"))
    narrowed = ["--user", user.user["name"], "--action", "datasource.", "--json"]
    [entry] = folder.cli("audit", *narrowed).json["items"]
    assert (entry["action"], entry["target"]) == ("datasource.create", folder / "t")


def test_without_its_key_a_secret_must_be_entered_again(start_server):
    server = start_server()
    folder = server.new_folder()
    folder.save(connection("~/db", password="secret"))
    server.stop()
    (server.data / "secrets.key").unlink()
    server.start()
    with pytest.raises(ApiError, match="Enter it again"):
        server.admin.post(f"/api/connections/{folder.item('db')['id']}/test")


def test_the_audit_log_holds_who_did_what_and_cannot_be_changed(start_server, postgres):
    server = start_server()
    folder = server.new_folder()
    me = server.new_user({folder.path: "edit connect"}, password="long enough")
    name = me.user["name"]
    Client(server.url).post("/api/session", {"name": name, "password": "long enough"})
    table = {"type": "database", "connection": "~/db", "query": "SELECT 1 AS n"}
    mine = folder.seen_by(me)
    mine.save(
        postgres.document(), datasource("~/t", source=table), script("~/s", "FROM t", target="~/u")
    )
    mine.run("t")
    mine.run("s")
    me.request("POST", f"/api/datasources/{folder.item('u')['id']}/export")
    me.delete(f"/api/items/{folder.item('s')['id']}")

    entries = server.admin.get("/api/audit", user=name)["items"][::-1]
    assert [entry["action"] for entry in entries] == [
        "session.sign_in",
        "connection.create",
        "datasource.create",
        "sql_script.create",
        "datasource.refresh",
        "sql_script.publish",
        "datasource.create",
        "datasource.export",
        "sql_script.delete",
    ]
    assert entries[2]["detail"]["source"]["query"] == "SELECT 1 AS n"
    assert entries[5]["detail"]["sql"] == "FROM t"
    assert server.admin.get("/api/audit", action="grant.")["total"] == 2
    assert "long enough" not in str(server.admin.get("/api/audit"))
    assert me.refusal("GET", "/api/audit").status == 403

    server.stop()
    catalog = sqlite3.connect(server.data / "catalog.db")
    for statement in ("DELETE FROM audit", "UPDATE audit SET user = NULL"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            catalog.execute(statement)
    catalog.close()
