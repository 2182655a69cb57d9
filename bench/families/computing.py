"""Flows and the Viewer, beside a bare process of the same DuckDB, and Polars."""

import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow.parquet

from bench import peers
from bench.harness import Contender, Contest, Sample
from bench.peers import duckdb
from bench.stage import Stage, bench

PRODUCTS = "SELECT i::int AS product_id, 'category ' || i % 40 AS category FROM range(65536) t(i)"
PAGES_A_TURN = 9


def output(name: str, **fields: object) -> dict[str, object]:
    to = {"type": "datasource", "datasource": f"Bench/{name}", "overwrite": True, **fields}
    return {"id": "out", "op": "output", "to": to}


@bench
def flow(stage: Stage) -> Iterator[Contest]:
    lines = stage.snapshot(stage.rows())
    net, month = (
        "quantity * unit_price * (1 - discount_pct * 0.01)",
        "date_trunc('month', order_date)",
    )
    computed = [{"name": "net", "expr": net}, {"name": "month", "expr": month}]
    sums = [
        {"name": "revenue", "func": "sum", "column": "net"},
        {"name": "lines", "func": "count"},
    ]
    nodes = [
        {"id": "lines", "op": "source", "datasource": lines},
        {"id": "products", "op": "source", "datasource": "Bench/products"},
        {"id": "joined", "op": "join", "inputs": ["lines", "products"], "keys": ["product_id"]},
        {"id": "net", "op": "compute", "columns": computed},
        {"id": "sums", "op": "group_by", "by": ["category", "month"], "aggregations": sums},
        output("revenue"),
    ]
    source = {"type": "derived", "sql": PRODUCTS}
    stage.apply({"kind": "datasource", "path": "Bench/products", "source": source})
    stage.millrace.cli("run", "Bench/products")
    stage.apply({"kind": "flow", "path": "Bench/Revenue", "nodes": nodes})

    result = stage.folder / "peer revenue.parquet"
    files = stage.parquet(lines), stage.parquet("Bench/products")
    bare = duckdb(f"""
        COPY (SELECT category, {month} AS month, sum({net}) AS revenue,
                count(*) AS lines
            FROM '{files[0]}' JOIN '{files[1]}'
            USING (product_id) GROUP BY ALL) TO '{result}' (COMPRESSION zstd)""")

    def rows_of(file: Path) -> object:
        return sorted(tuple(row.values()) for row in pyarrow.parquet.read_table(file).to_pylist())

    def our_rows() -> object:
        return rows_of(stage.parquet("Bench/revenue"))

    run = stage.timed("run", "Bench/Revenue")
    title = f"A join and a group-by, {stage.rows():,} rows"
    polars = peers.python("polars", "polars_flow.py", *files, result)
    peer = Contender(f"Polars {peers.version('polars')}", polars, lambda: rows_of(result), target=1)
    yield Contest(title, Contender("Millrace", run, our_rows), [peer], is_charted=True)

    with stage.serving():
        ours = Contender("Millrace", lambda: Sample(run().seconds), our_rows, reset=pause)
        peer = Contender("A bare DuckDB process", bare, lambda: rows_of(result), target=1.1)
        yield Contest(f"{title}, on a running server", ours, [peer], is_charted=True, is_close=True)


def pause() -> None:
    """The pause between a person's clicks, in which the server starts its next worker."""
    time.sleep(0.3)


def median_turn(turn: Callable[[], Sample]) -> Callable[[], Sample]:
    return lambda: Sample(statistics.median(turn().seconds for _ in range(PAGES_A_TURN)))


@bench
def viewer_page(stage: Stage) -> Iterator[Contest]:
    path = stage.snapshot(stage.rows())
    peer = Contender("A bare DuckDB process, SELECT 1", median_turn(duckdb("SELECT 1")), target=2)
    with stage.serving() as server:
        [item] = server.admin.get("/api/items", path=path)["items"]

        def page(offset: int) -> Callable[[], Sample]:
            def turn() -> Sample:
                pause()
                settings = {"offset": offset, "limit": 100, "count": True}
                start = time.perf_counter()
                answer = server.admin.post(f"/api/datasources/{item['id']}/view", settings)
                seconds = time.perf_counter() - start
                assert [row[0] for row in answer["rows"]] == list(range(offset + 1, offset + 101))
                return Sample(seconds)

            return median_turn(turn)

        for name, offset in ("first", 0), ("last", stage.rows() - 100):
            title = f"The Viewer's {name} 100 rows of {stage.rows():,}"
            yield Contest(title, Contender("Millrace, over HTTP", page(offset)), [peer])


@bench
def large_sort(stage: Stage) -> Iterator[Contest]:
    lines = stage.snapshot(stage.rows())
    nodes = [
        {"id": "lines", "op": "source", "datasource": lines},
        {"id": "tenfold", "op": "sql", "sql": "SELECT lines.* FROM lines, range(10)"},
        output("sorted", order_by=["unit_price", "id"]),
    ]
    stage.apply({"kind": "flow", "path": "Bench/Sort", "nodes": nodes})

    def rows_in_order() -> object:
        follows = "(unit_price, id) >= lag((unit_price, id)) OVER () AS follows"
        sql = f'SELECT count(*) FROM (SELECT {follows} FROM "Bench/sorted") WHERE follows'
        return 1 + stage.value(sql)

    rows = 10 * stage.rows()
    turn = stage.timed("run", "Bench/Sort", MILLRACE_RUN_MEMORY="500MB")
    title = f"Sorting {rows:,} rows with MILLRACE_RUN_MEMORY=500MB"
    yield Contest(title, Contender("Millrace", turn, rows_in_order), [], rows, 500)
