"""The revenue by category and month, as one lazy query.
Usage: polars_flow.py LINES.parquet PRODUCTS.parquet TO.parquet"""

import sys

import polars
from polars import col

# Polars rounds a product of decimals to its factors' scale, so they get the digits beforehand.
exact = polars.Decimal(38, 6)
net = col("quantity") * col("unit_price") * (100 - col("discount_pct").cast(exact))
(
    polars.scan_parquet(sys.argv[1])
    .join(polars.scan_parquet(sys.argv[2]), on="product_id")
    .group_by("category", month=col("order_date").dt.truncate("1mo"))
    .agg(revenue=net.sum() / 100, lines=polars.len())
    .with_columns(col("month").cast(polars.Datetime("us")))
    .sink_parquet(sys.argv[3])
)
