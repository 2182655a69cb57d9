"""Ten times the rows, the items or the runs, and many columns. These run only when named."""

import sqlite3
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing

from bench import order_lines, peers
from bench.families.deliveries import apply_delivery
from bench.harness import Contender, Contest, Sample
from bench.stage import Stage, bench, create_table
from support import Client, Server
from support.documents import copying, datasource

ROWS = 1_000_000
SAME_MEMORY = 1.25
COLUMNS = 500
WIDE_ROWS = 100_000
ITEMS = 10_000
RUNS_AN_ITEM = 100
ITEMS_A_FOLDER = 100
PIPELINE = 5  # flows in a chain, each with the datasource that it reads
REQUESTS_A_TURN = 25


def tenfold(title: str, rows: int, contender: Callable[[int], Contender]) -> Contest:
    large, small = contender(10 * rows), contender(rows)
    large.name, small.name = f"{10 * rows:,} rows", f"{rows:,} rows"
    small.target, small.memory_target = 11, SAME_MEMORY
    return Contest(title, large, [small], expected=True)


def expected_digest(stage: Stage, rows: int) -> object:
    return stage.value(order_lines.digest(f'"{stage.snapshot(rows)}"'))


@bench
def tenfold_import(stage: Stage) -> Iterator[Contest]:
    def importing(rows: int) -> Contender:
        table = f"lines_{rows}"
        create_table(stage.postgres, table, order_lines.query(rows))
        turn = stage.importer("Bench/postgres", table, table=table).turn
        digest = order_lines.digest(table)
        return Contender("", turn, lambda: stage.value(digest) == stage.postgres.value(digest))

    yield tenfold("PostgreSQL to a snapshot", stage.rows(ROWS), importing)


@bench
def tenfold_write(stage: Stage) -> Iterator[Contest]:
    stage.postgres.sql("CREATE TABLE filled (LIKE order_lines)")
    digest = order_lines.digest("filled")

    def writing(rows: int) -> Contender:
        return Contender(
            "",
            stage.writer(rows, "Bench/postgres", "filled"),
            lambda: stage.postgres.value(digest) == expected_digest(stage, rows),
            lambda: stage.postgres.sql("TRUNCATE filled; CHECKPOINT"),
        )

    yield tenfold("A snapshot to PostgreSQL", stage.rows(ROWS), writing)


@bench
def tenfold_export(stage: Stage) -> Iterator[Contest]:
    def exporting(rows: int) -> Contender:
        name, file = f"Export {rows}", stage.folder / f"{rows}.csv"
        store = {"kind": "connection", "path": f"Bench/{name} store", "type": "local"}
        stage.apply(store | {"root": str(stage.folder)})
        apply_delivery(stage, name, rows, file.name)
        turn = stage.timed("run", f"Bench/{name}")
        return Contender("", turn, lambda: peers.digest(file) == expected_digest(stage, rows))

    yield tenfold("A snapshot to a CSV file", stage.rows(ROWS), exporting)


@bench
def wide_import(stage: Stage) -> Iterator[Contest]:
    rows = stage.rows(WIDE_ROWS)
    forms = ["(i * {} % 100003)::int", "i::float8 / {}", "(i * {} * 0.01)::numeric(12,2)"]
    forms += ["'text ' || i * {} % 9973", "DATE '2022-01-01' + i * {} % 1024"]
    values = [f"{forms[n % len(forms)].format(n + 1)} AS c{n}" for n in range(COLUMNS)]
    query = f"SELECT {', '.join(values)} FROM generate_series(1, {rows}) AS numbers(i)"
    create_table(stage.postgres, "wide", query)
    ours = stage.importer("Bench/postgres", "wide", table="wide")
    digest = "SELECT concat_ws(' ', count(*), sum(c0), sum(c252), max(c498), max(c499)) FROM wide"
    ours.result = lambda: stage.value(digest)
    title = f"PostgreSQL to a snapshot, {rows:,} rows of {COLUMNS} columns"
    yield Contest(title, ours, expected=stage.postgres.value(digest), most_megabytes=300)


def fill_catalog(server: Server, items: int) -> None:
    """Pipelines in the folders Team 0, Team 1 and so on. One flow is run, and as a million runs
    would take a day, its record and an entry of the audit log are copied for all the items."""
    folder = server.new_folder()
    for team in range(max(1, items // ITEMS_A_FOLDER)):
        documents = []
        for number in range(ITEMS_A_FOLDER // 2):
            table, target = (f"Team {team}/table {n}" for n in (number, number + 1))
            target += "" if (number + 1) % PIPELINE else " end"
            documents.append(datasource(table))
            documents.append(copying(f"Team {team}/flow {number}", table, target, overwrite=True))
        folder.save(*documents)
    folder.table("seed", "SELECT 1 AS n")
    server.stop()
    with closing(sqlite3.connect(server.data / "catalog.db")) as catalog, catalog:
        own = {"item_id": "item.id", "item_kind": "item.kind", "item_path": "item.path"}
        own["status"] = "iif((turn + item.id) % 50 = 0, 'FAILURE', 'SUCCESS')"
        names = [row[1] for row in catalog.execute("PRAGMA table_info(runs)")][1:]
        values = ", ".join(own.get(name, f"seed.{name}") for name in names)
        catalog.executescript(f"""
            CREATE TEMP TABLE seed AS SELECT * FROM runs LIMIT 1;
            WITH RECURSIVE turns(turn) AS
                (SELECT 1 UNION ALL SELECT turn + 1 FROM turns WHERE turn < {RUNS_AN_ITEM})
            INSERT INTO runs ({", ".join(names)})
            SELECT {values} FROM turns CROSS JOIN placed_items AS item CROSS JOIN seed;
            INSERT INTO audit (at, user, action, target, item_id)
            SELECT created_at, 'admin', 'datasource.refresh', item_path, item_id FROM runs""")
    server.start()


def looks(server: Server) -> dict[str, tuple[Client, str]]:
    """Each has an answer of the same size in a catalog of any size."""
    admin, member = server.admin, server.new_user({"Team 0": "view"})
    [item] = admin.get("/api/items", path="Team 0/table 2")["items"]
    return {
        "The latest 100 runs": (admin, "/api/runs?limit=100"),
        "The latest 100 failed runs": (admin, "/api/runs?limit=100&status=FAILURE"),
        "The runs under way": (admin, "/api/runs?limit=100&status=active"),
        "An item's runs": (admin, f"/api/runs?limit=100&item={item['id']}"),
        "The latest 100 runs that one team may see": (member, "/api/runs?limit=100"),
        "A folder's items": (admin, "/api/items?limit=100&folder=Team+0"),
        "The first 50 flows": (admin, "/api/flows?limit=50"),
        "An item by its path": (admin, "/api/items?path=Team+0/table+2"),
        "A search": (admin, "/api/items?limit=100&search=team+0/"),
        "The latest 100 of the audit log": (admin, "/api/audit?limit=100"),
        "An item's lineage": (admin, f"/api/lineage?item={item['id']}"),
    }


def looking(name: str, client: Client, route: str) -> Contender:
    def once() -> float:
        start = time.perf_counter()
        assert client.request("GET", route).status == 200
        return time.perf_counter() - start

    def size() -> int:
        answer = client.get(route)
        return len(answer["nodes" if "nodes" in answer else "items"])

    def turn() -> Sample:
        return Sample(statistics.median(once() for _ in range(REQUESTS_A_TURN)))

    return Contender(name, turn, size)


@bench
def large_catalog(stage: Stage) -> Iterator[Contest]:
    items = stage.rows(ITEMS)
    with stage.serving("large") as large, stage.serving("small") as small:
        fill_catalog(large, items)
        fill_catalog(small, items // 10)
        name = f"{items:,} items and {items * RUNS_AN_ITEM:,} runs"
        in_small = looks(small)
        for title, look in looks(large).items():
            peer = looking("A tenth of that", *in_small[title])
            peer.target = 2
            yield Contest(title, looking(name, *look), [peer])
