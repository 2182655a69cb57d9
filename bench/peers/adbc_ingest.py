"""Streams a Parquet file into a table. Usage: adbc_ingest.py FROM.parquet URI TABLE"""

import sys

import adbc_driver_postgresql.dbapi
import pyarrow.dataset

batches = pyarrow.dataset.dataset(sys.argv[1]).scanner().to_reader()
with adbc_driver_postgresql.dbapi.connect(sys.argv[2]) as connection, connection.cursor() as cursor:
    cursor.adbc_ingest(sys.argv[3], batches, mode="append")
    connection.commit()
