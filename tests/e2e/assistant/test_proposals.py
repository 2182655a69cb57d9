"""What a model proposes is checked and compared, and only the user applies it."""

import random
import re

import pytest

from assistant.scripted import calls, says
from support import ApiError
from support.documents import connection, copying, flow, script, source


def proposes(*documents):
    return calls("propose_documents", documents=documents)


def accept(folder, proposal):
    return folder.client.post(
        "/api/apply", {key: proposal[key] for key in ("documents", "versions")}
    )


def test_a_table_a_flow_a_script_and_an_automation_wait_for_the_user(folder, model):
    folder.table("numbers", "FROM range(3) AS numbers(n)")
    derived = {"type": "derived", "sql": "SELECT sum(n) AS total FROM numbers"}
    documents = [
        {"kind": "datasource", "path": "~/total", "source": derived},
        copying("~/Copy", "~/numbers", "~/copied", overwrite=True),
        {"kind": "script", "path": "~/Look", "code": "print(\"{{ ref('copied') }}\")"},
        {"kind": "automation", "path": "~/Again", "watch": ["~/numbers"], "run": "~/Copy"},
    ]
    before = folder.client.get("/api/export", folder=folder.path)
    proposal = model.ask(proposes(*documents))["proposal"]
    assert folder.client.get("/api/export", folder=folder.path) == before
    names = ["total", "Copy", "Look", "Again", "copied"]
    assert [(item["path"], item["action"]) for item in proposal["items"]] == [
        (folder / name, "created") for name in names
    ]
    accept(folder, proposal)
    folder.run("Copy")
    assert folder.value("SELECT count(*) FROM copied") == 3
    with pytest.raises(ApiError, match="name_taken"):
        accept(folder, proposal)


def test_mistakes_go_back_as_a_dry_run_reports_them(folder, model):
    folder.table("numbers", "SELECT 1 AS number")
    wrong = flow("~/f", source("~/numbers"), {"id": "kept", "op": "filter", "where": "numbr > 0"})
    body = {"documents": folder.expand([wrong]), "dry_run": True}
    refusal = folder.client.refusal("POST", "/api/apply", body)
    answer = model.ask(proposes(script("~/s", "SELECT 1")), proposes(wrong))
    assert 'Did you mean "number"' in refusal.detail
    assert model.told[1] == f"Error: {refusal.detail}" and answer["proposal"] is None


def test_what_may_not_be_proposed_is_refused(server, folder, model):
    user = server.new_user({folder.path: "view connect"})
    model.ask(
        proposes(script("~/s", "SELECT 1")),
        proposes(connection("~/erp")),
        proposes(script("~/s", "SELECT 1", renamed_from="~/old")),
        proposes(flow("~/f", {"id": "a", "op": "filter"}, unfinished=True)),
        proposes(7),
        calls("read_document", path="~/model"),
        client=user,
    )
    *refusals, read = model.told
    expected = ["need EDIT", "A connection cannot", "renamed_from", "unfinished", "Document 1"]
    assert all(words in told for words, told in zip(expected, refusals, strict=True))
    assert '"type":"llm"' in read and "127.0.0.1" not in read


def test_a_change_is_a_difference_against_a_version(folder, model):
    folder.save(script("~/s", "SELECT\n1 AS a,\n2 AS b,\n3 AS c"))
    changed = script("~/s", "SELECT\n2 AS b,\n3 AS c,\n4 AS d")
    proposal = model.ask(calls("read_document", path="~/s"), proposes(changed))["proposal"]
    assert "1 AS a" in model.told[0]
    [item] = proposal["items"]
    assert item["action"] == "updated"
    assert [(line["change"], line["text"].strip()) for line in item["lines"][-6:]] == [
        ("same", "SELECT"),
        ("removed", "1 AS a,"),
        ("same", "2 AS b,"),
        ("removed", "3 AS c"),
        ("added", "3 AS c,"),
        ("added", "4 AS d"),
    ]
    folder.save(script("~/s", "SELECT 'theirs'"))
    with pytest.raises(ApiError, match="stale_version"):
        accept(folder, proposal)


@pytest.mark.parametrize("length", [40, 4200])
def test_a_difference_holds_every_line_of_both(folder, model, length):
    draw = random.Random(length)
    old, new = ([f"# {draw.randrange(5)}" for _ in range(length)] for _ in range(2))
    folder.save({"kind": "script", "path": "~/s", "code": "\n".join(old)})
    answer = model.ask(proposes({"kind": "script", "path": "~/s", "code": "\n".join(new)}))
    lines = answer["proposal"]["items"][0]["lines"]
    for code, absent in [(old, "added"), (new, "removed")]:
        assert [line["text"][2:] for line in lines if line["change"] != absent][-length:] == code


def test_the_model_is_given_every_kind_s_field_table(admin, model):
    schemas = admin.get("/api/openapi.json")["components"]["schemas"]
    kinds = list(schemas["Item"]["discriminator"]["mapping"])
    model.ask(*(calls("describe_fields", kind=kind) for kind in kinds))
    guides = dict(zip(kinds, model.told, strict=True))
    for op in schemas["FlowNode"]["discriminator"]["mapping"]:
        assert f'With "op": "{op}".' in guides["flow"]
    assert "how: inner|left|right|full|semi|anti|cross = inner." in guides["flow"]
    for guide in guides.values():
        named = re.findall(
            r"^ +\w+\*?: (?:list of |lists of |map from a name to )*([A-Z]\w+)\.", guide, re.M
        )
        assert "path*: text." in guide and "(null)" not in guide
        assert all(f"\n{name}. " in guide for name in set(named) - {"SQL", "JSON"})


def test_the_command_shows_a_proposal_and_keeps_it_for_apply(folder, model, tmp_path):
    model.replies = [proposes(script("~/a", "SELECT 1"), script("~/b", "SELECT 2")), says("Two.")]
    file = tmp_path / "proposal.yaml"
    command = folder.cli("ask", "Make two", "--connection", "~/model", "--output", file)
    assert f"{folder / 'b'} would be created.\n+ kind: sql_script\n" in command.stdout
    assert f"millrace apply {file}" in command.stderr
    assert folder.cli("apply", file).stdout.count("created") == 2
