"""Streams a table into a Parquet file, through PyMySQL's unbuffered cursor.
Usage: pymysql_import.py PORT USER PASSWORD DATABASE TO.parquet"""

import importlib
import sys

import pyarrow
import pyarrow.parquet

pymysql = importlib.import_module("pymysql")  # the linters' Python lacks its types

BATCH_ROWS = 100_000
SCHEMA = pyarrow.schema(
    {
        "id": pyarrow.int64(),
        "order_id": pyarrow.int64(),
        "product_id": pyarrow.int32(),
        "quantity": pyarrow.int32(),
        "unit_price": pyarrow.decimal128(12, 2),
        "discount_pct": pyarrow.decimal128(5, 2),
        "weight": pyarrow.float64(),
        "order_date": pyarrow.date32(),
        "updated_at": pyarrow.timestamp("us"),
        "channel": pyarrow.string(),
        "returned": pyarrow.int8(),
        "note": pyarrow.string(),
    }
)

port, user, password, database, path = sys.argv[1:]
connection = pymysql.connect(
    host="127.0.0.1",
    port=int(port),
    user=user,
    password=password,
    database=database,
    ssl_disabled=True,
)
with (
    connection.cursor(pymysql.cursors.SSCursor) as cursor,
    pyarrow.parquet.ParquetWriter(path, SCHEMA, compression="zstd") as writer,
):
    cursor.execute("SELECT * FROM order_lines")
    while rows := cursor.fetchmany(BATCH_ROWS):
        writer.write_batch(pyarrow.record_batch(list(zip(*rows, strict=True)), schema=SCHEMA))
