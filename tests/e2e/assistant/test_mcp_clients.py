"""The official MCP clients, on the sample."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from support import ROOT, Client, Server, missing
from support.command import environment

CLIENTS = Path(__file__).parent / "clients"
VERSIONS = {"current": "2026-07-28", "handshake": "2025-11-25", "sdk": "2025-11-25"}
BEST = 'SELECT channel, sum(revenue) FROM "Sample/revenue" GROUP BY ALL ORDER BY 2 DESC LIMIT 1'
QUESTION = [
    ["search_catalog", {"words": "revenue", "kind": "datasource"}],
    ["describe_datasource", {"path": "Sample/revenue"}],
    ["run_query", {"sql": BEST}],
]

pytestmark = pytest.mark.release_only


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    if not shutil.which("npm"):
        missing("There is no npm on PATH.")
    subprocess.run([ROOT / "scripts/install-npm.sh", CLIENTS], check=True)
    server = Server(tmp_path_factory.mktemp("sample"))
    server.admin.cli("demo", "--no-serve")
    yield server
    server.stop()


def converse(which, client):
    node = subprocess.run(["node", "--version"], capture_output=True, text=True).stdout
    if which != "sdk" and int(node[1:].split(".")[0]) < 20:
        pytest.skip("@modelcontextprotocol/client needs Node 20.")
    process = subprocess.run(
        ["node", CLIENTS / "converse.js", which],
        input=json.dumps(QUESTION),
        env=environment(client.variables),
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    told = json.loads(process.stdout)
    assert (told["version"], told["troubles"]) == (VERSIONS[which], [])
    return told, [result["content"][0]["text"] for result in told["results"]]


@pytest.mark.parametrize("which", VERSIONS)
def test_a_client_lists_the_tools_and_answers_a_question(sample, which):
    reader = sample.new_user({"Sample": "view"})
    token = reader.post("/api/tokens", {"read_only": True})["token"]
    told, texts = converse(which, Client(sample.url, token))
    assert told["server"]["name"] == "millrace"
    assert [tool["name"] for tool in told["tools"]] == [name for name, _ in QUESTION]
    assert all(tool["annotations"]["readOnlyHint"] for tool in told["tools"])

    found, described, result = map(json.loads, texts)
    assert found["items"][0]["path"] == "Sample/revenue"
    assert {"channel", "revenue"} <= {column["name"] for column in described["columns"]}
    assert {"from": "flow Sample/Revenue", "to": "datasource Sample/revenue"} in described[
        "lineage"
    ]
    assert result["rows"] == sample.admin.post("/api/query", {"sql": BEST})["rows"] != []


@pytest.mark.parametrize("which", ["current", "sdk"])
def test_without_view_the_datasource_is_not_there(sample, which):
    told, (found, *refusals) = converse(which, sample.new_user())
    assert json.loads(found) == {"items": [], "total": 0}
    assert [result["isError"] for result in told["results"]] == [False, True, True]
    assert all(text.startswith('There is no datasource "Sample/revenue". A ') for text in refusals)
