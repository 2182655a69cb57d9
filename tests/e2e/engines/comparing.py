"""An engine's answers beside DuckDB's."""

import math

import pytest

from flows.building import flow, node, preview
from support.outputs import output_flow


def live(table, **fields):
    return node("source", **{"id": table, "connection": "~/db", "table": table} | fields)


def to_table(mode, table="out", **fields):
    return {"type": "table", "connection": "~/db", "table": table, "mode": mode, **fields}


def is_same(one, other):
    """A sum of floats depends on their order, so those agree only to twelve digits."""
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    if float in (type(one), type(other)) and {type(one), type(other)} <= {float, int}:
        return math.isclose(one, other, rel_tol=1e-12, abs_tol=1e-12)
    return one == other


def assert_none(differences):
    if differences:
        pytest.fail("\n".join(f"{name}: {values}" for name, values in differences.items()))


class Engine:
    """A catalog folder with the connection `db` to a database that can compute flows."""

    def __init__(self, folder, database):
        self.folder = folder
        self.database = database
        self.server = database.server
        self.title = database.server.title
        self.sql = database.sql
        folder.save(database.document())

    def load(self, table, sql):
        """Makes a table of the rows of DuckDB's query."""
        self.folder.save(output_flow(sql, to_table("recreate", table), name="loading"))
        self.folder.run("loading")

    def preview(self, *nodes, **fields):
        return preview(self.folder, *nodes, engine="~/db", limit=1000, **fields)

    def differences(self, *nodes, is_ordered=True, **fields):
        """By column, DuckDB's values and the engine's, where they differ."""
        own = preview(self.folder, *nodes, limit=1000, **fields)
        other = self.preview(*nodes, **fields)
        assert other["columns"] == own["columns"]
        assert other["warnings"] == own["warnings"]
        assert other.get("total") == own.get("total")
        answers = [each["rows"] for each in (own, other)]
        if not is_ordered:
            answers = [sorted(rows, key=repr) for rows in answers]
        columns = {
            column["name"]: [[row[index] for row in rows] for rows in answers]
            for index, column in enumerate(own["columns"])
        }
        return {name: values for name, values in columns.items() if not is_same(*values)}

    def run(self, *nodes, status="SUCCESS", **fields):
        """Saves and runs `Flow` on the engine. Returns the run's record."""
        self.folder.save(flow(*nodes, engine="~/db", **fields))
        return self.folder.run("Flow", status)

    def tables(self):
        listed = self.folder.client.get(f"/api/connections/{self.folder.item('db')['id']}/tables")
        own = (self.database.name, "public")
        return [table["name"] for table in listed["items"] if table["schema"] in own]

    def rows(self, table="out"):
        """The database's own texts, by `id`."""
        return self.sql(f"SELECT * FROM {self.server.quote(table)} ORDER BY id")
