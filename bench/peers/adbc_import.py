"""Streams a table's record batches into a Parquet file. Usage: adbc_import.py URI TO.parquet"""

import sys

import adbc_driver_postgresql.dbapi
import pyarrow.parquet

with adbc_driver_postgresql.dbapi.connect(sys.argv[1]) as connection, connection.cursor() as cursor:
    cursor.execute("SELECT * FROM order_lines")
    batches = cursor.fetch_record_batch()
    with pyarrow.parquet.ParquetWriter(sys.argv[2], batches.schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)
