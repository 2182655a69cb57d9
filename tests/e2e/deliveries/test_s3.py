"""Objects, hive trees and copies in MinIO."""

import io
import json
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from deliveries.destinations import AS_OF, sheet_rows, to_email, to_file
from servers.relay import Relay
from support import free_port, require_module, wait_until
from support.outputs import output_flow, statuses, to_datasource, write

ROWS = "FROM (VALUES (1, 'a'), (2, 'b'), (3, 'a')) t(id, kind)"
TREE = to_file("lake/sales", partition_by=["kind"])
TREE_KEYS = ["lake/sales/kind=a/part-0.parquet", "lake/sales/kind=b/part-0.parquet"]


@pytest.fixture(autouse=True)
def connection(folder, bucket):
    folder.save(bucket.document("~/files"))


def read_parquet(bucket, key):
    return require_module("pyarrow.parquet").read_table(io.BytesIO(bucket.get(key))).to_pydict()


def read_tree(bucket, home):
    """The bucket's objects, as pyarrow reads a copy of them."""
    for key in bucket.keys():  # noqa: SIM118
        (home / key).parent.mkdir(parents=True, exist_ok=True)
        (home / key).write_bytes(bucket.get(key))
    dataset = require_module("pyarrow.dataset").dataset(home, partitioning="hive")
    return dataset.to_table().sort_by("id").to_pydict()


def test_each_format_in_either_bucket(folder, bucket):
    other = bucket.server.new_bucket()
    outputs = [
        to_file("exports/{today:yyyy}/week_of_{start_of_week}.csv"),
        to_file("a+b=c&d è%20?#.xlsx"),
        to_file("t", format="parquet", bucket=other.name),
    ]
    csv, _, parquet = write(folder, ROWS, *outputs, as_of=AS_OF)["outputs"]
    key = "exports/2026/week_of_2026-10-26.csv"
    assert bucket.keys() == ["a+b=c&d è%20?#.xlsx", key]
    assert bucket.get(key) == b"id,kind\n1,a\n2,b\n3,a\n"
    told = [csv[member] for member in ("target", "bucket", "key", "bytes", "rows")]
    assert told == [f"s3://{bucket.name}/{key}", bucket.name, key, 20, 3]
    workbook = openpyxl.load_workbook(io.BytesIO(bucket.get(bucket.keys()[0])))
    assert sheet_rows(workbook.active)[1] == [1, "a"]
    assert (parquet["bucket"], read_parquet(other, "t.parquet")["id"]) == (other.name, [1, 2, 3])


def test_new_never_overwrites(folder, bucket):
    bucket.put("t_2026-10-27_143005.csv", "old")
    write(folder, ROWS, to_file("t", mode="new"), as_of=AS_OF)
    assert bucket.keys() == ["t_2026-10-27_143005.csv", "t_2026-10-27_143005_2.csv"]
    assert bucket.get("t_2026-10-27_143005.csv") == b"old"


LARGE = "SELECT i, repeat('x', 990) AS filler FROM range(40000) t(i)"


def test_a_large_object_arrives_whole_or_not_at_all(folder, bucket):
    write(folder, LARGE, to_file("large.csv"))
    content = bucket.get("large.csv")
    assert content.decode().split()[1:] == [f"{i},{'x' * 990}" for i in range(40000)]
    with Relay(bucket.server.port, limit=1_000_000) as relay:
        folder.save(bucket.document("~/files", endpoint=f"http://127.0.0.1:{relay.port}"))
        run = write(folder, LARGE + " WHERE i > 0", to_file("large.csv"), status="FAILURE")
    assert statuses(run) == ["failed"]
    assert (bucket.get("large.csv") == content, bucket.unfinished_uploads()) == (True, 0)


def test_partition_values_are_told_apart(folder, bucket, tmp_path):
    values = ["in/out", "5%", None, "NULL", "", "a=b c+è", ".."]
    sql = 'SELECT unnest(range(7)) AS id, unnest($values::JSON::VARCHAR[]) AS "x.y"'
    folder.save(
        output_flow(sql, to_file("t/", partition_by=["X.Y"]), params={"values": json.dumps(values)})
    )
    [output] = folder.run("flow")["outputs"]
    folders = [
        "in%2Fout",
        "5%25",
        "__HIVE_DEFAULT_PARTITION__",
        "NULL",
        "",
        "a%3Db%20c%2B%C3%A8",
        "..",
    ]
    assert bucket.keys() == sorted(f"t/x.y={name}/part-0.parquet" for name in folders)
    assert read_tree(bucket, tmp_path) == {"id": list(range(7)), "x.y": values}
    assert (output["key"], output["files"], output["rows"]) == ("t", 7, 7)


def test_partitions_nest_and_keep_their_rows_in_order(folder, bucket):
    sql = """SELECT i, DATE '2026-01-01' + (i % 2)::INT AS day, i < 9 AS "is/small"
        FROM range(300000) t(i) ORDER BY i DESC"""
    write(folder, sql, to_file("t", format="csv", partition_by=["day", "is/small"]))
    assert len(bucket.keys()) == 4
    assert bucket.get("t/day=2026-01-02/is%2Fsmall=true/part-0.csv") == b"i\n7\n5\n3\n1\n"
    large = bucket.get("t/day=2026-01-01/is%2Fsmall=false/part-0.csv").split()[1:]
    assert list(map(int, large)) == list(range(299998, 8, -2))


def test_only_the_runs_objects_remain_under_the_path(folder, bucket):
    neighbours = ["lake/sales.csv", "lake/sales_old/a"]
    stale = [f"lake/sales/kind={n}/old" for n in range(1203)]
    stale += ["lake/sales/.hidden <&>", "lake/sales/a+b c%20/è"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda key: bucket.put(key, ""), neighbours + stale))
    folder.save(output_flow(ROWS, TREE))
    for removed in 1205, 0, 0:
        assert folder.run("flow")["outputs"][0]["removed"] == removed
        assert bucket.keys() == sorted(neighbours + TREE_KEYS)
    assert read_parquet(bucket, TREE_KEYS[0]) == {"id": [1, 3]}


def test_a_refused_tree_changes_nothing(folder, bucket):
    write(folder, ROWS, TREE)
    for sql, message in [
        (ROWS + " WHERE false", "The result has no rows"),
        ("SELECT 1 AS id, i AS kind FROM range(1001) t(i)", "1,001 partitions; the limit is 1,000"),
        ("SELECT 1 AS id, '__HIVE_DEFAULT_PARTITION__' AS kind", "would take for NULL"),
        ("SELECT 1 AS id, repeat('è', 200) AS kind", "S3 allows 1,024 bytes"),
    ]:
        assert message in write(folder, sql, to_file("first.csv"), TREE, status="FAILURE")["error"]
    assert statuses(write(folder, ROWS + " WHERE false", TREE | {"if_empty": "skip"})) == [
        "skipped"
    ]
    assert bucket.keys() == TREE_KEYS


@pytest.mark.slow
def test_a_thousand_partitions(folder, bucket):
    write(folder, "SELECT i AS id, i % 1000 AS kind FROM range(2000) t(i)", TREE)
    assert len(bucket.keys()) == 1000
    assert read_parquet(bucket, "lake/sales/kind=999/part-0.parquet") == {"id": [999, 1999]}


def test_a_copy_holds_the_whole_snapshot(folder, bucket):
    copy_to = {"connection": "~/files", "path": "top/{date}"}
    folder.save(output_flow(ROWS, to_datasource(mode="append", copy_to=copy_to)))
    assert folder.run("flow", dry_run=True)["outputs"][0]["copy"]["status"] == "not_written"
    assert bucket.keys() == []
    for ids in [1, 2, 3], [1, 2, 3, 1, 2, 3]:
        [output] = folder.run("flow", as_of=AS_OF)["outputs"]
        assert read_parquet(bucket, "top/2026-10-27.parquet")["id"] == ids
    assert (output["status"], output["target"]) == ("written", folder / "t")
    assert output["snapshot"] == folder.item("t")["state"]["snapshot"]["id"]
    assert (output["copy"]["status"], output["copy"]["key"]) == ("written", bucket.keys()[0])


def test_a_failed_copy_is_a_warning(folder, bucket):
    copy_to = {"connection": "~/files", "bucket": "absent", "path": "t.parquet"}
    run = write(folder, ROWS, to_datasource(copy_to=copy_to), to_file("after.csv"))
    assert (statuses(run), run["outputs"][0]["copy"]["status"]) == (["written"] * 2, "failed")
    [warning] = run["warnings"]
    assert "its copy to s3://absent/t.parquet was not. S3: " in warning["message"]
    assert folder.value("SELECT count(*) FROM t") == 3


def test_each_output_is_reported_truly_while_s3_is_away(folder, bucket, postgres, mailpit):
    away = bucket.document("~/files", endpoint=f"http://127.0.0.1:{free_port()}")
    folder.save(away, postgres.document(), mailpit.document())
    table = {"type": "table", "connection": "~/db", "table": "sales", "mode": "replace"}
    run = write(
        folder, ROWS, to_datasource(), table, to_file("t.csv"), to_email(), status="FAILURE"
    )
    assert statuses(run) == ["written", "written", "failed", "not_written"]
    assert run["failure"]["node"] == "out3" and "S3: " in run["error"]
    assert [output["target"] for output in run["outputs"][2:]] == [
        f"s3://{bucket.name}/t.csv",
        "ann@example.com",
    ]
    assert folder.value("SELECT count(*) FROM t") == 3
    assert (postgres.value("SELECT count(*) FROM sales"), mailpit.messages()) == ("3", [])


def test_a_crash_leaves_its_delivery_unknown(start_server, bucket):
    server = start_server()
    folder = server.new_folder()
    with Relay(bucket.server.port, limit=100, stall=True) as relay:
        folder.save(
            bucket.document("~/files", endpoint=f"http://127.0.0.1:{relay.port}"),
            output_flow(ROWS, to_datasource(), to_file("a.csv"), to_file("b.csv")),
        )
        run_id = folder.launch("flow")
        wait_until(relay.reached_limit.is_set, "the upload")
        server.kill()
    server.start()
    assert statuses(server.admin.wait(run_id, "FAILURE")) == ["written", "unknown", "not_written"]
