import base64
import gzip
import json
from urllib.parse import parse_qsl

import pytest

from files.imports import Importer, messages
from servers.certificates import make_certificates
from servers.web import Reply
from support import ApiError, wait_until

RECORDS = [{"id": number} for number in range(5)]
ROWS = [[number] for number in range(5)]


@pytest.fixture
def serve(importer, start_web_server):
    def serve(respond, **connection):
        server = start_web_server(respond)
        importer.connect(type="http", url=f"{server.url}/v1", **connection)
        return server

    return serve


def by_page(request):
    start = 2 * (int(request.query["page"]) - 1)
    return {"data": RECORDS[start : start + 2]}


def by_page_then_404(request):
    return by_page(request) if by_page(request)["data"] else Reply(status=404)


def by_offset(request):
    """It gives fewer than were asked for, as servers with a cap do."""
    start = int(request.query["skip"])
    assert request.query["take"] == "100"
    return {"data": RECORDS[start : start + 2]}


def by_offset_in_body(request):
    start = json.loads(request.body)["window"]["from"]
    return {"data": RECORDS[min(start, 4) : start + 2], "count": 5}


def by_cursor(request):
    """Its second page is empty, but not the last."""
    pages = {None: (0, 2, "a&b"), "a&b": (2, 2, 2**63 + 1), str(2**63 + 1): (2, 5, None)}
    start, end, cursor = pages[request.query.get("cursor")]
    return {"data": RECORDS[start:end], "meta": {"next": cursor}}


def by_last_id(request):
    start = int(request.query.get("after", -1)) + 1
    page = RECORDS[start : start + 2]
    return {"data": page, "last": page[-1]["id"], "has_more": start < 3}


def by_cursor_until_false(request):
    start = int(request.query.get("cursor", 0))
    return {"data": RECORDS[start : start + 2], "next": start < 3 and start + 2}


def by_page_until_zero(request):
    """Past its end it gives the last page again."""
    start = min(2 * (int(request.query["page"]) - 1), 4)
    return {"data": RECORDS[start : start + 2], "more": int(start < 4)}


def by_link_in_body(request):
    start = int(request.query.get("from", 0))
    following = {"@odata.nextLink": f"items?from={start + 2}"} if start < 3 else {}
    return {"data": RECORDS[start : start + 2], **following}


def by_link_header(request):
    start = int(request.query.get("from", 0))
    links = '<?from=0>; rel="first"' + f', </v1/items?from={start + 2}>; rel="next"' * (start < 3)
    return Reply({"data": RECORDS[start : start + 2]}, headers={"Link": links})


PAGINGS = {
    by_page: {"type": "page"},
    by_page_then_404: {"type": "page"},
    by_offset: {"type": "offset", "param": "skip", "size": 100, "size_param": "take"},
    by_offset_in_body: {"type": "offset", "param": "window.from", "in": "body", "total": "count"},
    by_cursor: {"type": "cursor", "next": "meta.next"},
    by_last_id: {"type": "cursor", "param": "after", "next": "last", "more": "has_more"},
    by_cursor_until_false: {"type": "cursor", "next": "next"},
    by_page_until_zero: {"type": "page", "more": "more"},
    by_link_in_body: {"type": "link", "next": "@odata.nextLink"},
    by_link_header: {"type": "link"},
}


@pytest.mark.parametrize("respond", PAGINGS)
def test_each_way_of_paging_reads_every_record_once(importer, serve, respond):
    server = serve(respond)
    method = "POST" if respond is by_offset_in_body else "GET"
    source = {"path": "items", "method": method, "records": "data", "paging": PAGINGS[respond]}
    assert messages(importer.refresh("api", **source)) == []
    assert importer.rows() == ROWS
    assert {request.path for request in server.requests} == {"/v1/items"}


@pytest.mark.parametrize("kind", ["page", "cursor", "link"])
def test_pages_that_go_in_a_circle_fail(importer, serve, kind):
    server = serve(lambda request: {"data": RECORDS, "next": "again"})
    paging = {"type": kind} | ({} if kind == "page" else {"next": "next"})
    assert "go in a circle" in importer.failure("api", records="data", paging=paging)
    assert len(server.requests) == 2


def test_pages_without_end_meet_the_limit(start_server, start_web_server):
    importer = Importer(start_server(MILLRACE_MAX_PARTS=3).new_folder())
    importer.connect(type="http", url=start_web_server(lambda request: [request.query]).url)
    assert "3 pages (MILLRACE_MAX_PARTS)" in importer.failure("api", paging={"type": "page"})


def test_paging_that_seems_to_stop_early_is_a_warning(importer, serve):
    serve(by_link_header)
    assert "Set paging" in messages(importer.refresh("api", records="data"))[0]
    run = importer.refresh("api", records="data", paging={"type": "cursor", "next": "nxt"})
    assert 'has no "nxt"' in messages(run)[0]
    assert 'Did you mean "data"?' in importer.failure("api", records="date")


def test_an_empty_first_page_takes_the_known_columns(importer, serve):
    server = serve(lambda request: [])
    assert "column_types" in importer.failure("api")
    server.respond = lambda request: RECORDS
    importer.refresh("api")
    server.respond = lambda request: Reply(status=204)
    importer.refresh("api", append_by_key=["id"])
    assert importer.rows() == ROWS
    importer.refresh("api")
    assert (importer.rows(), importer.folder.types("data")) == ([], {"id": "BIGINT"})


def test_csv_and_json_lines_are_known_by_their_type(importer, serve):
    headers = {"Content-Type": "text/csv", "Content-Encoding": "gzip"}
    server = serve(lambda request: Reply(gzip.compress(b"a;b\n1,5;x\n"), headers=headers))
    importer.refresh("api")
    assert importer.rows() == [["1.5", "x"]]
    lines = Reply('{"a": [{"b": 1}]}\n', headers={"Content-Type": "application/x-ndjson"})
    server.respond = lambda request: lines
    importer.refresh("api")
    assert importer.rows() == [['[{"b":1}]']]


def test_it_waits_as_long_as_retry_after_asks(importer, serve):
    replies = iter([Reply(status=429, headers={"Retry-After": "1"}), Reply(status=502), RECORDS])
    server = serve(lambda request: next(replies))
    importer.refresh("api")
    assert importer.rows() == ROWS
    assert server.requests[1].time - server.requests[0].time >= 1


def test_a_refusal_is_given_in_the_servers_words_without_the_secret(importer, serve):
    server = serve(lambda request: Reply("No key s3cret", 403), auth="bearer", token="s3cret")
    assert "answers 403: No key (secret)" in importer.failure("api")
    assert len(server.requests) == 1
    server.respond = lambda request: Reply(status=429, headers={"Retry-After": "86400"})
    assert "asks to wait 86400 seconds" in importer.failure("api")


def test_a_run_can_be_cancelled_while_it_waits(importer, serve, folder):
    server = serve(lambda request: Reply(status=503, headers={"Retry-After": "600"}))
    importer.define("api")
    run = folder.launch("data")
    wait_until(lambda: server.requests)
    folder.client.post(f"/api/runs/{run}/cancel")
    folder.client.wait(run, "CANCELLED")
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("login", "header", "value"),
    [
        ({"auth": "header", "header": "X-Key", "token": "k"}, "X-Key", "k"),
        ({"auth": "bearer", "token": "k"}, "Authorization", "Bearer k"),
        ({"auth": "basic", "user": "u", "password": "p"}, "Authorization", "Basic dTpw"),
    ],
)
def test_credentials_go_only_to_the_connections_origin(
    importer, serve, start_web_server, login, header, value
):
    other = start_web_server(lambda request: RECORDS[:1])
    redirect = Reply(status=302, headers={"Location": f"{other.url}/moved"})
    replies = {
        "/v1/items": Reply(status=301, headers={"Location": "/v1/first"}),
        "/v1/first": Reply(RECORDS[1:], headers={"Link": "<second>; rel=next"}),
        "/v1/second": redirect,
    }
    own = serve(lambda request: replies[request.path], **login)
    importer.refresh("api", path="/items", headers={"X-Tenant": "7"}, paging={"type": "link"})
    assert sorted(importer.rows()) == ROWS
    assert [(r.headers[header], r.headers["X-Tenant"]) for r in own.requests] == [(value, "7")] * 3
    assert [(r.headers[header], r.headers["X-Tenant"]) for r in other.requests] == [(None, None)]


@pytest.mark.parametrize("place", ["body", "header"])
def test_oauth2_gets_a_token_and_renews_it(importer, serve, start_web_server, place):
    tokens = []

    def sign_in(request):
        form = dict(parse_qsl(request.body.decode()))
        basic = "Basic " + base64.b64encode(b"app:s%26").decode()
        known = {"body": form.get("client_secret") == "s&"}
        known["header"] = request.headers["Authorization"] == basic
        if not known[place] or form["scope"] != "read all":
            return Reply({"error": "invalid_client"}, 401)
        tokens.append(f"t{len(tokens)}")
        return {"access_token": tokens[-1]}

    def respond(request):
        valid = "t0" if request.query["page"] == "1" else "t1"
        is_valid = request.headers["Authorization"] == f"Bearer {valid}"
        return by_page(request) if is_valid else Reply(status=401)

    client = {"client_id": "app", "client_secret": "s&", "scope": "read all"}
    serve(respond, auth="oauth2", token_url=start_web_server(sign_in).url, **client)
    importer.refresh("api", records="data", paging={"type": "page"})
    assert (importer.rows(), tokens) == (ROWS, ["t0", "t1"])


def test_https_is_verified(importer, start_web_server, tmp_path):
    certificates = make_certificates(tmp_path / "tls")
    server = start_web_server(lambda request: Reply(status=404), certificates)
    url = f"https://localhost:{server.server_port}"
    document = {"kind": "connection", "path": "~/api", "type": "http", "url": url}
    assert "give that as ca_cert" in importer.test(document)["detail"]
    for fields in [{"ca_cert": certificates.authority.read_text()}, {"tls": "trust"}]:
        assert importer.test(document | fields)["detail"].endswith("the status 404.")


def test_placeholders_fill_the_request_and_last_refresh_moves_on(importer, serve, folder):
    server = serve(lambda request: [{"id": 1, "since": request.query["since"]}])
    importer.define(
        "api",
        method="POST",
        path="days/{today:dd/MM}?fixed=1",
        query={"since": "{last_refresh}"},
        body='{"range": {"from": "{yesterday:\'day\' d}", "to": {now:epoch}}}',
        first_refresh="2026-01-01T00:00:00Z",
        zone="Europe/Rome",
        append_by_key="id",
    )
    folder.run("data", as_of="2026-03-05T12:00:00Z")
    folder.run("data")
    folder.run("data", full=True)

    first = server.requests[0]
    assert (first.path, first.query["fixed"]) == ("/v1/days/05%2F03", "1")
    assert json.loads(first.body) == {"range": {"from": "day 4", "to": 1772712000}}
    assert first.headers["Content-Type"] == "application/json"
    assert [request.query["since"] for request in server.requests] == [
        "2026-01-01T01:00:00+01:00",
        "2026-03-05T13:00:00+01:00",
        "2026-01-01T01:00:00+01:00",
    ]


def test_a_request_that_cannot_work_is_refused(importer, serve):
    server = serve(lambda request: RECORDS)
    for source, field in [
        ({"path": server.url}, "source.path"),
        ({"body": "{}"}, "source.method"),
        ({"headers": {"authorization": "Bearer k"}}, "source.headers"),
        ({"query": {"run": "{run_id}"}}, "source.query"),
    ]:
        with pytest.raises(ApiError) as raised:
            importer.define("api", **source)
        assert raised.value.field == field
    assert "line break" in importer.failure("api", headers={"X-A": "1\r\nX-B: 2"})
    assert server.requests == []
