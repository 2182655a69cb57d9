"""Writes a Parquet file as a workbook with Python's XlsxWriter, in its constant-memory mode.
Usage: write_workbook.py FROM.parquet TO.xlsx"""

import sys

import pyarrow.parquet
import xlsxwriter

table = pyarrow.parquet.ParquetFile(sys.argv[1])
options = {
    "constant_memory": True,
    "default_date_format": "yyyy-mm-dd hh:mm:ss",
    "strings_to_formulas": False,
    "strings_to_urls": False,
}
with xlsxwriter.Workbook(sys.argv[2], options) as workbook:
    sheet = workbook.add_worksheet()
    sheet.write_row(0, 0, table.schema_arrow.names)
    number = 0
    for batch in table.iter_batches(8192):
        for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            number += 1
            sheet.write_row(number, 0, row)
