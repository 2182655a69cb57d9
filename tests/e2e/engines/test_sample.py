"""The sample's flows on the tables of a database."""

from engines.comparing import Engine, to_table
from engines.sample import FLOWS, document, load_sample, results
from flows.building import flow, node, source


def copy_to_database(sample, name):
    sample.save(flow(source(name), node("output", to=to_table("recreate", name)), name="Copy"))
    sample.run("Copy")


def test_they_give_the_same_rows_on_postgresql(start_server, postgres_server):
    sample, on_duckdb = load_sample(start_server())
    Engine(sample, postgres_server.new_database())
    for name, target in FLOWS.items():
        moved = document(sample, name) | {"engine": "~/db"}
        for step in moved["nodes"]:
            if step["op"] == "source":
                table = step.pop("datasource").removeprefix("Sample/")
                copy_to_database(sample, table)
                step |= {"connection": "~/db", "table": table}
        sample.save(moved)
        before = sample.item(target)["state"]["snapshot"]["id"]
        run = sample.run(name)
        assert (run["engine"]["name"], run["warnings"]) == ("postgresql", [])
        assert sample.item(target)["state"]["snapshot"]["id"] > before
    assert results(sample) == on_duckdb
