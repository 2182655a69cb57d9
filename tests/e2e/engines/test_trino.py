"""Trino as the distributed engine: a coordinator and a worker, on snapshots in MinIO."""

import io
import re
import time
from pathlib import Path

import pytest

from engines.expressions import ROWS
from engines.sample import FLOWS, document, load_sample, results
from flows.building import compute, flow, node, output, source
from support import ApiError, Server, require_module, wait_until
from support.store import Store

pytestmark = pytest.mark.slow
parquet = require_module("pyarrow.parquet")

# It takes minutes, and starts with a source called `numbers`.
ENDLESS = [
    node("join", inputs=["numbers", "numbers"], how="cross"),
    compute(slow_mark="md5(n || '-' || n_right)"),
    node("group_by", aggregations=[{"name": "n", "func": "max", "column": "slow_mark"}]),
]


class Lake:
    """A server whose snapshots are in the cluster's MinIO."""

    def __init__(self, cluster, home):
        self.cluster = cluster
        self.bucket = cluster.minio.new_bucket()
        self.schema = cluster.new_hive_schema()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Store, "bucket", None)
            self.server = Server(home, MILLRACE_GRACE_PERIOD=0, **self.bucket.store_settings())

    def connect(self, folder):
        folder.save(self.cluster.hive_document(self.schema))
        return folder

    def tables(self):
        return self.cluster.sql(f"SHOW TABLES FROM hive.{self.schema.name}")

    def is_computing(self):
        tasks = self.cluster.sql("""
            SELECT DISTINCT node_id FROM system.runtime.tasks JOIN system.runtime.queries AS q
            USING (query_id) WHERE q.state = 'RUNNING' AND query LIKE '%slow' || '_mark%'
        """)
        return len(tasks)

    def assert_swept(self):
        """Nothing is left but what the snapshots list."""
        assert self.tables() == []

        def is_clean():
            report = self.server.admin.cli("doctor", "--json", status=None).json
            return not report["problems"] and len(self.bucket.snapshot_keys()) == report["files"]

        wait_until(is_clean, "the sweep")


@pytest.fixture
def lake(trino_cluster_server, tmp_path_factory):
    lake = Lake(trino_cluster_server, tmp_path_factory.mktemp("lake"))
    yield lake
    lake.server.stop()


@pytest.fixture
def folder(lake):
    return lake.connect(lake.server.new_folder())


def run_on_trino(folder, *nodes, status="SUCCESS", **options):
    folder.save(flow(*nodes, engine="~/db"))
    return folder.run("Flow", status, **options)


def to(name="out", contract=None, **fields):
    step = output(name)
    return step | {"to": step["to"] | fields} | ({"contract": contract} if contract else {})


def peak_megabytes(server, run):
    """The most that any of the server's processes has had, until the run ends."""
    peak = 0
    while server.admin.get(f"/api/runs/{run}")["finished_at"] is None:
        for pid in [server.process.pid, *server.worker_pids()]:
            try:
                status = Path(f"/proc/{pid}/status").read_text()
            except OSError:
                continue
            peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
        time.sleep(0.1)
    server.admin.wait(run, "SUCCESS")
    return peak / 1024


def test_the_samples_flows_give_the_same_rows_and_both_nodes_run_tasks(lake):
    sample, on_duckdb = load_sample(lake.server)
    lake.connect(sample)
    for name in FLOWS:
        sample.save(document(sample, name) | {"production_engine": "~/db"})
        run = sample.run(name)
        assert (run["engine"]["name"], run["warnings"]) == ("trino", [])
    assert results(sample) == on_duckdb
    nodes = lake.cluster.sql(f"""
        SELECT DISTINCT node_id FROM system.runtime.tasks JOIN system.runtime.queries
        USING (query_id) WHERE query LIKE 'CREATE TABLE%s3://{lake.bucket.name}/%step_%'
    """)
    assert len(nodes) == 2
    assert lake.tables() == []


@pytest.mark.release_only
def test_no_row_passes_through_millrace_so_its_memory_stays_flat(lake, folder):
    peaks = {}
    for count in (1000, 5_000_000):
        folder.table("numbers", f"SELECT n, md5(n::VARCHAR) AS word FROM range({count}) AS t(n)")
        contract = [{"rule": "not_null", "column": "word"}]
        folder.save(
            flow(source("numbers"), compute(n="n * 2"), to(contract=contract), engine="~/db")
        )
        cached = set((lake.server.data / "cache").iterdir())
        peaks[count] = peak_megabytes(lake.server, folder.launch("Flow"))
        assert set((lake.server.data / "cache").iterdir()) <= cached
        assert folder.rows("SELECT count(*), sum(n) FROM out") == [[count, count * (count - 1)]]
    assert peaks[5_000_000] < peaks[1000] + 20


def test_values_are_read_and_written_exactly(lake, folder):
    extra = """'\\x00\\xFF'::BLOB AS "Bytes", j::HUGEINT * j AS "größe", 1::TINYINT AS "a""b",
               1.5::FLOAT AS "x.y", 200::UTINYINT AS "select" """
    folder.table("t", f"SELECT *, {extra} FROM ({ROWS})")
    steps = [source("t"), compute(z="z::TIMESTAMP")]
    folder.save(flow(*steps, to("own", order_by=["o", "id"]), name="Own"))
    folder.run("Own")
    run = run_on_trino(folder, *steps, to(order_by=["o", "id"]))
    assert run["warnings"] == []
    assert folder.query("FROM out") == folder.query("FROM own")

    [key] = [key for key in lake.bucket.snapshot_keys() if not key.endswith(".parquet")]
    written = parquet.read_table(io.BytesIO(lake.bucket.get(key)))
    assert written["id"].to_pylist() == [2, 6, 1, 5, 7, 3, 4, 8]


def test_what_hive_cannot_write_comes_by_way_of_millrace_with_a_warning(folder):
    folder.table("t", ROWS)
    [warning] = run_on_trino(folder, source("t"), to(order_by=["id"]))["warnings"]
    assert 'cannot write the TIMESTAMP WITH TIME ZONE column "z"' in warning["message"]
    assert folder.query("FROM out") == folder.query("FROM t")


def test_append_and_upsert_check_the_contract_on_all_the_rows(lake, folder):
    folder.table("t", "SELECT n, 'old' AS word FROM range(3) AS t(n)")
    unique = [{"rule": "unique", "columns": ["n"]}]
    run_on_trino(folder, source("t"), to(mode="append", contract=unique))
    run_on_trino(folder, source("t"), compute(n="n + 3"), to(mode="append", contract=unique))
    refused = run_on_trino(
        folder, source("t"), to(mode="append", contract=unique), status="FAILURE"
    )
    assert "6 rows break it. For example: (n = 0" in refused["error"]
    changed = compute(n="n * 3", word="'new'")
    run_on_trino(folder, source("t"), changed, to(mode="upsert", keys=["n"], order_by=["n"]))
    assert folder.rows("FROM out") == [[n, "old" if n % 3 else "new"] for n in range(7)]

    folder.save(flow(source("t"), compute(n="n + 10"), to(mode="append"), name="Own"))
    folder.run("Own")
    run_on_trino(folder, source("out"), node("filter", where="n > 5"), to("again", order_by=["n"]))
    assert folder.rows("SELECT n FROM again") == [[6], [10], [11], [12]]
    lake.assert_swept()


def test_no_rows_a_dry_run_and_a_copy(lake, folder):
    folder.table("t", "FROM range(3) AS t(n)")
    run_on_trino(folder, source("t"), node("filter", where="n > 9"), to())
    assert (folder.rows("FROM out"), folder.types("out")) == ([], {"n": "BIGINT"})
    run_on_trino(folder, source("out"), to("again"))
    [dry] = run_on_trino(folder, source("t"), to(), dry_run=True)["outputs"]
    assert (dry["rows"], dry["difference"]["rows_added"]) == (3, 3)

    folder.save(lake.bucket.document("~/s3"))
    copy = {"connection": "~/s3", "path": "copy.parquet"}
    run_on_trino(
        folder,
        source("t"),
        node("rename", columns=[{"from": "n", "to": "N"}]),
        to(order_by=["N"], copy_to=copy),
    )
    assert parquet.read_table(io.BytesIO(lake.bucket.get("copy.parquet"))).to_pydict() == {
        "N": [0, 1, 2]
    }


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        (node("unique", columns=["half"]), "Say by `order_by` which row stays"),
        (node("limit", rows=3), "Sort the rows first"),
    ],
)
def test_what_depends_on_the_stored_order_is_refused(folder, step, advice):
    folder.table("t", "SELECT n, n // 2 AS half FROM range(6) AS t(n)")
    by_half = node("sort", by=["half"])
    assert (
        advice in run_on_trino(folder, source("t"), by_half, step, to(), status="FAILURE")["error"]
    )
    run_on_trino(
        folder, source("t"), node("sort", by=[{"column": "n", "descending": True}]), step, to()
    )
    assert [n for n, _ in folder.rows("FROM out")] == ([5, 4, 3] if "rows" in step else [5, 3, 1])


@pytest.fixture
def computing(lake, folder):
    """A run that is under way on both nodes, and would replace `out`."""
    folder.table("numbers", "FROM range(100000) AS t(n)")
    run_on_trino(folder, source("numbers"), node("filter", where="n = 7"), to())
    folder.save(flow(source("numbers"), *ENDLESS, to(), engine="~/db"))
    run = folder.launch("Flow")
    wait_until(lambda: lake.is_computing() == 2, "tasks on both nodes")
    return run


def test_cancel_stops_the_query(lake, folder, computing):
    folder.client.post(f"/api/runs/{computing}/cancel")
    folder.client.wait(computing, "CANCELLED")
    wait_until(lambda: not lake.is_computing(), "the query's end")
    assert folder.rows("FROM out") == [[7]]
    lake.assert_swept()


def test_killing_trinos_worker_fails_the_run_and_keeps_the_snapshot(lake, folder, computing):
    lake.cluster.kill_worker()
    try:
        assert "Trino: " in folder.client.wait(computing, "FAILURE")["error"]
    finally:
        lake.cluster.start_worker()
    assert folder.rows("FROM out") == [[7]]
    lake.assert_swept()


def test_killing_minio_fails_the_run_and_keeps_the_snapshot(lake, folder):
    folder.table("numbers", "FROM range(3000) AS t(n)")
    run_on_trino(folder, source("numbers"), node("filter", where="n = 7"), to())
    folder.save(flow(source("numbers"), *ENDLESS[:2], to(), engine="~/db"))
    run = folder.launch("Flow")
    wait_until(lake.is_computing, "the query")
    lake.cluster.minio.stop()
    try:
        assert "Trino: " in folder.client.wait(run, "FAILURE")["error"]
    finally:
        lake.cluster.minio.start()
    assert folder.rows("FROM out") == [[7]]
    lake.assert_swept()


def test_the_tables_of_a_killed_job_are_dropped_by_a_later_one(lake, folder):
    schema = f"hive.{lake.schema.name}"
    later = f"millrace_until_{int(time.time()) + 3600}_b"
    for table in ("millrace_until_1000_a", later):
        lake.cluster.sql(f"CREATE TABLE {schema}.{table} (n int)")
    folder.table("t", "SELECT 1 AS n")
    run_on_trino(folder, source("t"), to())
    assert lake.tables() == [[later]]


def test_snapshots_in_the_data_folder_are_refused_saying_what_to_do(
    lake, start_server, monkeypatch
):
    monkeypatch.setattr(Store, "bucket", None)
    folder = lake.connect(start_server().new_folder())
    folder.table("t", "SELECT 1 AS n")
    folder.save(flow(source("t"), to(), engine="~/db"))
    with pytest.raises(ApiError, match="Trino reads snapshots from a bucket.*millrace store move"):
        folder.launch("Flow")
