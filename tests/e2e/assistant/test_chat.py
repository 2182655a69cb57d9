"""Questions to a scripted model: the loop, its limits, and what leaves the machine."""

import http.client
import json
import threading

import pytest

from assistant.scripted import calls, function, says
from servers.web import Reply
from support import ApiError, Client, wait_until
from support.documents import connection


def query(sql):
    return calls("run_query", sql=sql)


def test_an_answer_has_its_sql_and_exact_rows_and_is_audited(admin, folder, model):
    folder.table("prices", "SELECT 12345678901234567890.10 AS price")
    sql = folder.expand('FROM "~/prices"')
    answer = model.ask(calls("describe_datasource", path="~/prices"), query(sql), says("High."))
    described, queried = answer["steps"]
    assert (answer["text"], answer["proposal"], answer["warnings"]) == ("High.", None, [])
    assert (described["subject"], described["error"]) == (folder / "prices", None)
    assert (queried["sql"], queried["result"]["rows"]) == (sql, [["12345678901234567890.10"]])
    assert json.loads(model.told[1]) == queried["result"]

    request = model.server.requests[0]
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == "Bearer sk-secret"
    assert model.requests[0]["model"] == "scripted" and b"sk-secret" not in request.body
    entries = admin.get("/api/audit", action="assistant.", limit=2)["items"]
    assert [(each["action"], each["target"], each["detail"]) for each in entries] == [
        ("assistant.query", folder / "model", {"sql": sql}),
        ("assistant.ask", folder / "model", {"question": "Well?"}),
    ]


def test_a_stream_has_a_line_for_each_step_and_for_its_end(admin, folder, model):
    body = {"question": "Well?", "connection": folder / "model", "stream": True}
    for last, key in [(says("One."), "answer"), (Reply("No.", 400), "error")]:
        model.replies = [query("SELECT repeat('x', 100000) FROM range(2)"), last]
        response = admin.request("POST", "/api/assistant/ask", body)
        step, end = map(json.loads, response.body.splitlines())
        assert step["step"]["result"]["rows"] == [["x" * 100000]] * 2
        assert list(end) == [key]


def test_earlier_exchanges_come_back_without_rows(model):
    model.ask(history=[{"question": "How many?", "answer": "Two.", "queries": ["SELECT 2"]}])
    _, asked, called, result, answered, question = model.requests[0]["messages"]
    assert [each["content"] for each in (asked, answered, question)] == [
        "How many?",
        "Two.",
        "Well?",
    ]
    [call] = called["tool_calls"]
    assert json.loads(call["function"]["arguments"]) == {"sql": "SELECT 2"}
    assert result["tool_call_id"] == call["id"]


def test_each_malformed_call_goes_back_to_the_model(model):
    malformed = [
        function("run_query", '{"sql": '),
        function("run_query", "[1]"),
        function("run_query", "{}"),
        function("run_querry", "{}"),
        {"function": None},
        7,
        function("run_query", {"sql": "SELECT 1"}, call_id=None),
    ]
    answer = model.ask(says(None, tool_calls=malformed, reasoning_content="Hm."), says("Sorry."))
    errors = [step["error"] for step in answer["steps"]]
    expected = [
        "not valid JSON",
        "a JSON object",
        '"sql"',
        'mean "run_query"',
        "no tool",
        "no tool",
    ]
    assert all(words in error for words, error in zip(expected, errors[:-1], strict=True))
    assert model.told[:-1] == [f"Error: {error}" for error in errors[:-1]]
    assert answer["steps"][-1]["result"]["rows"] == [[1]]

    echoed = model.requests[1]["messages"][2]
    assert echoed["reasoning_content"] == "Hm."
    assert echoed["tool_calls"][0]["function"]["arguments"] == "{}"
    assert echoed["tool_calls"][-1]["id"] == model.requests[1]["messages"][-1]["tool_call_id"]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Reply({"error": {"message": "Slow."}}, 429, {"Retry-After": "3600"}), "429: Slow."),
        (Reply({"error": {"message": "Bad key sk-secret"}}, 401), "401: Bad key (secret) Check"),
        (Reply("<html>"), "answers with no chat completion"),
        ({"choices": []}, "answers with no chat completion"),
        (says(" "), "The model's answer is empty"),
    ],
)
def test_a_failing_server_is_quoted(model, reply, words):
    with pytest.raises(ApiError) as refusal:
        model.ask(reply)
    assert refusal.value.code == "remote_failed" and words in refusal.value.detail


def test_a_short_429_is_waited_out_and_a_cut_answer_says_so(model):
    answer = model.ask(Reply(status=429), says([{"type": "text", "text": "It is"}], "length"))
    assert answer["text"] == "It is" and "cut the answer short" in answer["warnings"][0]


def test_turns_calls_and_rows_are_capped(start_server, start_model):
    limits = {f"MILLRACE_ASSISTANT_{name}": 2 for name in ("TURNS", "CALLS", "ROWS")}
    model = start_model(start_server(**limits).new_folder())
    answer = model.ask(query("FROM range(3)"))
    assert json.loads(model.told[0])["rows"] == [[0], [1]]
    assert [request.get("tool_choice") for request in model.requests] == [None, "none"]
    assert "MILLRACE_ASSISTANT_TURNS" in answer["warnings"][0]
    with pytest.raises(ApiError, match=r"in 2 turns \(MILLRACE_ASSISTANT_TURNS"):
        model.ask(*[calls("search_catalog")] * 3)
    with pytest.raises(ApiError, match=r"in 2 tool calls \(MILLRACE_ASSISTANT_CALLS"):
        model.ask(says(None, tool_calls=[function("search_catalog", "")] * 3))


def test_a_silent_model_is_given_up(start_server, start_model):
    model = start_model(start_server(MILLRACE_ASSISTANT_TIME_LIMIT=1).new_folder())
    release = threading.Event()
    with pytest.raises(ApiError, match=r"time_limit: The model did not answer within 1 s \(MILL"):
        model.ask(release.wait)
    release.set()


def test_a_slow_model_holds_up_no_query_and_ends_with_its_client(start_server, start_model):
    server = start_server(MILLRACE_INTERACTIVE_WORKERS=1)
    model = start_model(server.new_folder())
    release = threading.Event()
    model.replies = [release.wait]
    client = http.client.HTTPConnection(server.url.removeprefix("http://"))
    headers = {"Authorization": f"Bearer {server.admin.token}"}
    client.request("POST", "/api/assistant/ask", '{"question": "Well?", "stream": true}', headers)
    wait_until(lambda: not model.replies, "the model's request")
    assert model.folder.value("SELECT 1") == 1
    client.close()
    assert model.ask(says("Free again."))["text"] == "Free again."
    release.set()


def test_a_model_needs_connect_and_sees_what_the_user_sees(server, folder, model):
    folder.table("pay", "SELECT 1 AS n")
    viewer = server.new_user({folder.path: "manage"})
    assert viewer.get("/api/assistant/models") == {"items": [], "total": 0}
    with pytest.raises(ApiError, match="403 .*CONNECT"):
        model.ask(client=viewer)
    with pytest.raises(
        ApiError, match="nothing was sent anywhere. Add a connection of the type llm"
    ):
        model.ask(client=viewer, connection=None)
    assert model.requests == []

    user = server.new_user({folder.path: "connect"})
    [listed] = user.get("/api/assistant/models")["items"]
    assert (listed["path"], listed["host"]) == (folder / "model", "127.0.0.1")
    read_only = Client(server.url, user.post("/api/tokens", {"read_only": True})["token"])
    model.ask(
        query('FROM "~/pay"'),
        calls("read_document", path="~/pay"),
        client=read_only,
        connection=None,
    )
    assert all(text.startswith("Error: There is no ") for text in model.told)


def test_one_of_several_models_must_be_named(server, folder, model):
    model.connect(path="~/other")
    folder.save(connection("~/erp"))
    with pytest.raises(ApiError, match=f'several language models: "{folder / "model"}", '):
        model.ask(client=server.new_user({folder.path: "connect"}), connection=None)
    with pytest.raises(ApiError, match="Choose one of the type llm"):
        model.ask(connection=folder / "erp")


def test_a_connection_is_tested_and_keeps_its_key(folder, model):
    assert "The model scripted answers." in folder.cli("check", "~/model").stdout
    model.replies = [Reply({"error": {"message": "No such model."}}, 404)]
    assert "404: No such model." in folder.cli("check", "~/model", status=1).stderr
    assert "sk-secret" not in folder.cli("export", folder.path).stdout
    with pytest.raises(ApiError, match="its api_key must be given again"):
        model.connect(url=f"{model.server.url}/elsewhere", api_key=None)


def test_with_descriptions_only_no_value_reaches_the_model(folder, model):
    table = folder.table("people", "SELECT 'Zebulon' AS name, 987654 AS pay")
    contract = [
        {"rule": "accepted_values", "column": "name", "values": ["Zebulon"]},
        {"rule": "range", "column": "pay", "max": 987654},
    ]
    folder.client.patch(f"/api/items/{table['id']}", {"contract": contract})
    nodes = [
        {"id": "in", "op": "source", "datasource": "~/people"},
        {"id": "wide", "op": "pivot", "column": "name", "value": "pay"},
        {"id": "kept", "op": "select", "columns": ["Zebulo"]},
    ]
    replies = [
        query('SELECT pay + 0 AS n FROM "~/people"'),
        query('SELECT name::INTEGER AS n FROM "~/people"'),
        query('SELECT nome FROM "~/people"'),
        query('SELECT error(name) FROM "~/people"'),
        query('SUMMARIZE "~/people"'),
        calls("describe_datasource", path="~/people"),
        calls("search_catalog", words="people"),
        calls("read_document", path="~/people"),
        calls("propose_documents", documents=[{"kind": "flow", "path": "~/f", "nodes": nodes}]),
    ]
    model.ask(*replies)
    assert ["Zebulon" in text or "987654" in text for text in model.told].count(True) >= 5

    model.connect(descriptions_only=True)
    model.server.requests.clear()
    worked, failed, *_ = model.ask(*replies)["steps"]
    assert worked["result"]["rows"] == [[987654]] and "Zebulon" in failed["error"]
    assert not any(
        b"Zebulon" in sent.body or b"987654" in sent.body for sent in model.server.requests
    )
    assert model.told[0] == model.told[1]
    assert json.loads(model.told[0])["columns"] == [{"name": "n", "type": "INTEGER"}]
    assert 'Did you mean "name"' in model.told[2]
    assert json.loads(model.told[5])["contract"][1]["rule"] == "range"


def test_the_command_prints_the_sql_the_rows_and_safe_words(folder, model):
    replies = [query("SELECT nothing_here"), query("SELECT 1.10 AS price"), says("Low.\x1b[2J")]
    model.replies = list(replies)
    command = folder.cli("ask", "How much?", "--connection", "~/model")
    assert command.stdout.startswith("SELECT 1.10 AS price\n\nprice\n")
    assert command.stdout.endswith("1.10\n\nLow.\\u001b[2J\n")
    assert 'Run a query: There is no column "nothing_here"' in command.stderr
    model.replies = list(replies)
    answer = folder.cli("ask", "How much?", "--connection", "~/model", "--json").json
    assert answer["steps"][1]["result"]["rows"] == [["1.10"]]
