"""Passwords, sessions, links and tokens."""

import re

from support import Client, wait_until

PASSWORD = "correct horse battery"


def sign_in(server, name, password=PASSWORD, **headers):
    credentials = {"name": name, "password": password}
    return Client(server.url).request("POST", "/api/session", credentials, headers)


def cookie_of(response):
    return {"Cookie": response.headers["Set-Cookie"].split(";")[0]}


def test_the_first_start_prints_a_link_that_works_once(start_server):
    server = start_server()
    stranger = Client(server.url)
    assert stranger.get("/api/session") | {"version": ""} == {
        "user": None,
        "needs_setup": True,
        "zone": "UTC",
        "version": "",
    }
    assert sign_in(server, "admin", "admin").status == 401
    link = wait_until(lambda: re.search(r"/welcome#(\S+)", server.log))[1]
    assert (
        stranger.refusal("POST", "/api/session/link", {"link": link, "password": "short"}).status
        == 422
    )
    use = {"link": link, "password": PASSWORD}
    assert stranger.post("/api/session/link", use)["user"]["admin"]
    assert stranger.refusal("POST", "/api/session/link", use).status == 401
    assert sign_in(server, "admin").status == 200

    server.stop()
    stored = b"".join(path.read_bytes() for path in server.data.glob("catalog.db*"))
    assert b"$argon2id$" in stored
    assert not [each for each in (PASSWORD, link, server.admin.token) if each.encode() in stored]
    server.start()
    assert "/welcome#" not in server.log


def test_the_session_cookie_is_safe_from_other_sites(server):
    name = server.new_user(password=PASSWORD).user["name"]
    assert sign_in(server, name, Origin="http://other.example").status == 403
    response = sign_in(server, name)
    assert {"HttpOnly", "SameSite=Strict"} <= set(response.headers["Set-Cookie"].split("; "))
    browser, cookie = Client(server.url), cookie_of(response)
    own = cookie | {"X-Millrace": "1"}
    assert browser.request("GET", "/api/session", headers=cookie).json["user"]["name"] == name
    assert browser.request("POST", "/api/tokens", {}, cookie).status == 403
    assert browser.request("POST", "/api/tokens", {}, own).status == 201
    assert browser.request("DELETE", "/api/session", headers=own).status == 200
    assert browser.request("GET", "/api/items", headers=cookie).status == 401


def test_guessing_is_rate_limited_and_tells_no_names(start_server):
    server = start_server(MILLRACE_SIGN_IN_ATTEMPTS=2)
    name, other = (server.new_user(password=PASSWORD).user["name"] for _ in range(2))
    assert sign_in(server, name, "wrong").body == sign_in(server, "nobody", "wrong").body
    assert [sign_in(server, name, each).status for each in ("wrong", PASSWORD)] == [401, 429]
    assert sign_in(server, other).status == 200


def test_changing_one_s_password_takes_the_old_one_and_ends_other_sessions(server):
    me = server.new_user(password=PASSWORD)
    elsewhere = cookie_of(sign_in(server, me.user["name"]))
    route = f"/api/users/{me.user['id']}"
    assert me.refusal("PATCH", route, {"password": "another one"}).field == "current_password"
    assert me.refusal("PATCH", route, {"admin": True}).status == 403
    assert me.refusal("PATCH", "/api/users/1", {"email": "me@example.com"}).status == 403
    me.patch(route, {"password": "another one", "current_password": PASSWORD})
    assert Client(server.url).request("GET", "/api/items", headers=elsewhere).status == 401
    assert sign_in(server, me.user["name"], "another one").status == 200


def test_an_account_takes_only_an_address_as_its_email(server):
    me = server.new_user({})
    route = f"/api/users/{me.user['id']}"
    assert me.refusal("PATCH", route, {"email": "nonsense"}).field == "email"
    assert me.patch(route, {"email": "me@example.com"})["email"] == "me@example.com"
    assert me.patch(route, {"email": ""})["email"] is None


def test_the_public_url_needs_its_scheme(local):
    refused = local.cli("ls", env={"MILLRACE_PUBLIC_URL": "millrace.example.com"}, status=2)
    assert "Write MILLRACE_PUBLIC_URL in the form https://" in refused.stderr


def test_a_deactivated_user_has_no_way_in(server):
    me = server.new_user(password=PASSWORD)
    server.admin.patch(f"/api/users/{me.user['id']}", {"active": False})
    assert me.refusal("GET", "/api/items").status == 401
    assert sign_in(server, me.user["name"]).status == 401


def test_a_token_is_shown_once_and_can_be_read_only_expire_and_be_revoked(server):
    me = server.new_user()
    made = me.post("/api/tokens", {"name": "reports", "read_only": True})
    assert made["token"] not in str(me.get("/api/tokens"))
    reader = Client(server.url, made["token"])
    assert reader.post("/api/query", {"sql": "SELECT 1"})["rows"] == [[1]]
    assert "read-only" in reader.refusal("POST", "/api/tokens", {}).detail
    assert server.new_user().refusal("DELETE", f"/api/tokens/{made['id']}").status == 404
    me.delete(f"/api/tokens/{made['id']}")
    assert reader.refusal("GET", "/api/items").status == 401

    expired = me.post("/api/tokens", {"expires_in_days": 0})["token"]
    assert Client(server.url, expired).refusal("GET", "/api/items").status == 401
    assert me.refusal("POST", "/api/tokens", {"user": "admin"}).status == 403
