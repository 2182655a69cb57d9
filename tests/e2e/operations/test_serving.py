"""Metrics, the log, stopping, and clients that hold on to a connection."""

import json
import re
import signal
import socket
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

from support import ROOT, Client, require_module, run_millrace, wait_until
from support.documents import connection, numbering, script
from support.gate import Gate


def metrics(client):
    parser = require_module("prometheus_client.parser")
    text = client.request("GET", "/metrics").body.decode()
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in parser.text_string_to_metric_families(text)
        for sample in family.samples
    }


def events(server):
    return [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]


def connect(server):
    address = urlsplit(server.url)
    return socket.create_connection((address.hostname, address.port), timeout=120)


def test_metrics_count_and_the_log_tells_without_secrets(start_server):
    server = start_server(MILLRACE_LOG_LEVEL="debug")
    folder = server.new_folder()
    folder.save(
        connection("~/erp", password="hunter2"),
        script("~/failing", "SELECT 'a private value'::INTEGER AS n", target="~/x"),
    )
    folder.table("t", "SELECT 1 AS n")
    failed = folder.run("failing", "FAILURE")
    assert "a private value" in failed["error"]
    server.admin.get("/api/items", search="a private value")
    Client(server.url).refusal("POST", "/api/session", {"name": "admin", "password": "hunter2"})

    figures = metrics(server.new_user())
    assert figures["millrace_runs_finished_total", "SUCCESS"] == 1
    assert figures["millrace_runs_finished_total", "FAILURE"] == 1
    assert figures["millrace_runs", "PENDING"] == figures[("millrace_queue_wait_seconds",)] == 0
    assert figures["millrace_items", "connection"] == 1
    assert figures["millrace_http_requests_total", "4xx"] == 1
    [file] = server.store.files()
    assert figures[("millrace_snapshot_bytes",)] == len(server.store.read(file))
    answers = sum(n for key, n in figures.items() if key[0] == "millrace_http_requests_total")
    assert figures["millrace_http_request_duration_seconds_bucket", "+Inf"] == answers
    page = (ROOT / "docs/operations.md").read_text()
    assert all(re.sub("_(bucket|sum|count)$", "", key[0]) in page for key in figures)

    server.stop()
    logged = events(server)
    assert (logged[0]["event"], logged[-1]["event"]) == ("server.start", "server.stop")
    [warning] = [event for event in logged if event["level"] == "warning"]
    assert (warning["run"], warning["item"], warning["code"]) == (
        failed["id"],
        folder / "failing",
        "query_failed",
    )
    assert any(e.get("route") == "/api/apply" and e["user"] == "admin" for e in logged)
    for secret in ("hunter2", "private", server.admin.token):
        assert secret not in server.log


def test_an_unknown_log_level_is_refused(tmp_path):
    refused = run_millrace("serve", "--data", tmp_path, env={"MILLRACE_LOG_LEVEL": "all"}, status=2)
    assert "warning, info or debug" in refused.stderr


def test_sigterm_lets_a_run_and_an_upload_end_and_keeps_the_queue(start_server):
    server = start_server(MILLRACE_WORKERS=1, MILLRACE_DRAIN_TIME=600)
    folder = server.new_folder()
    folder.save(numbering("~/first", "~/a"), numbering("~/second", "~/b"))
    head = (
        f"Authorization: Bearer {server.admin.token}\r\nContent-Length: 4\r\nExpect: 100-continue"
    )
    with closing(Gate(server)) as gate, connect(server) as upload:
        running = gate.hold(lambda: folder.launch("first"))
        queued = folder.launch("second")
        upload.sendall(
            f"POST /api/uploads?name=a.csv HTTP/1.1\r\nHost: x\r\n{head}\r\n\r\n".encode()
        )
        assert upload.recv(100).startswith(b"HTTP/1.1 100")

        server.process.send_signal(signal.SIGTERM)
        wait_until(lambda: "server.drain" in server.log)
        assert metrics(server.admin)["millrace_runs", "STARTED"] == 1
        gate.release(running)
        wait_until(lambda: server.admin.request("GET", "/api/health").status == 503)
        upload.sendall(b"n\n1\n")
        assert upload.recv(100).startswith(b"HTTP/1.1 201")
    assert server.process.wait() == 0
    ended = [(event["run"], event["status"]) for event in events(server) if "run" in event]
    assert ended == [(running, "SUCCESS")]
    server.start()
    server.admin.wait(queued, "SUCCESS")


def test_draining_has_a_limit(start_server):
    server = start_server(MILLRACE_DRAIN_TIME=1)
    folder = server.new_folder()
    folder.save(
        script("~/s", "SELECT max(hash(range)) AS n FROM range(1e12::BIGINT)", target="~/t")
    )
    run = folder.launch("s")
    wait_until(lambda: server.admin.get(f"/api/runs/{run}")["status"] == "STARTED")
    server.stop()
    assert [event["code"] for event in events(server) if "run" in event] == ["interrupted"]


def test_idle_and_slow_clients_make_room_for_those_who_work(start_server):
    server = start_server(MILLRACE_MAX_CONNECTIONS=8)
    beginnings = [
        b"",
        b"GET /api/health HTTP/1.1\r\nHo",
        b"POST /api/session HTTP/1.1\r\nHost: x\r\nX-Millrace: 1\r\nContent-Length: 50\r\n\r\n{",
        b"POST /api/query HTTP/1.1\r\nHost: x\r\nContent-Length: 50\r\n\r\n{",
    ]
    head = f"Host: x\r\nAuthorization: Bearer {server.admin.token}\r\nExpect: 100-continue"
    with ExitStack() as held:
        working = held.enter_context(connect(server))
        working.sendall(
            f"POST /api/uploads?name=a HTTP/1.1\r\n{head}\r\nContent-Length: 1\r\n\r\n".encode()
        )
        assert working.recv(100).startswith(b"HTTP/1.1 100")
        for beginning in beginnings * 25:
            held.enter_context(connect(server)).sendall(beginning)
            assert server.admin.get("/api/health")["status"] == "ok"
        assert metrics(server.admin)[("millrace_http_evictions_total",)] >= 100 - 8
        working.sendall(b"n")
        assert working.recv(100).startswith(b"HTTP/1.1 201")


def test_a_stranger_cannot_fill_the_memory_with_a_body(server):
    body = {"name": "admin", "password": "x" * 100_000}
    assert Client(server.url).refusal("POST", "/api/session", body).status == 413
