"""Reads a table as Arrow, and writes it. Usage: connectorx_import.py URI TO.parquet PARTITIONS"""

import sys

import connectorx
import pyarrow.parquet

count = int(sys.argv[3])
partitions = {"partition_on": "id", "partition_num": count} if count > 1 else {}
query = "SELECT * FROM order_lines"
table = connectorx.read_sql(sys.argv[1], query, return_type="arrow", **partitions)

# Some versions give a time as a date64, of which Parquet would keep only the day.
time = table["updated_at"].cast(pyarrow.timestamp("ms"))
table = table.set_column(table.schema.get_field_index("updated_at"), "updated_at", time)
pyarrow.parquet.write_table(table, sys.argv[2], compression="zstd")
