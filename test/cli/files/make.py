"""Writes the Parquet and Arrow files of this folder with pyarrow. Run: python test/cli/files/make.py

columnar.test.ts computes the same cells, as CSV.
"""

from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as parquet

HERE = Path(__file__).parent


def column(cell, type=None):
    return pa.array([cell(i) for i in range(60)], type)


start = datetime(2021, 3, 1)
table = pa.table(
    {
        "when": column(lambda i: None if i == 7 else start + timedelta(hours=31 * i), pa.timestamp("ns")),
        "day": column(lambda i: date(1969, 12, 20) + timedelta(days=i % 17)),
        "count": column(lambda i: None if i % 11 == 4 else i * 7 % 13 - 3, pa.int64()),
        "size": column(lambda i: i % 8 / 4, pa.float32()),
        "price": column(lambda i: Decimal(i * 37 % 101) / 100, pa.decimal128(9, 2)),
        "town": column(lambda i: None if i == 9 else ["Oslo", "Tromsø", "Bergen"][i % 3]).dictionary_encode(),
        "code": column(lambda i: 2**60 + i % 4, pa.int64()),
        "wet": column(lambda i: None if i == 2 else i % 5 < 2),
        "tags": column(lambda i: [i, i + 1]),
        "y": column(lambda i: i % 8 + i % 3 * 2 + i / 16),
    }
)

parquet.write_table(table, HERE / "snappy.parquet", row_group_size=25)
parquet.write_table(table, HERE / "zstd.parquet", compression="zstd", data_page_version="2.0", use_dictionary=False)
parquet.write_table(table, HERE / "int96.parquet", compression="gzip", use_deprecated_int96_timestamps=True)
parquet.write_table(table, HERE / "plain.parquet", compression="none", store_schema=False)
feather.write_feather(table, HERE / "lz4.feather", compression="lz4", chunksize=25)
feather.write_feather(table, HERE / "zstd.feather", compression="zstd")
views = table.set_column(5, "town", table["town"].cast(pa.string()).cast(pa.string_view()))
with pa.ipc.new_stream(HERE / "stream.arrows", views.schema) as writer:
    writer.write_table(views, max_chunksize=25)

# Buffers of several LZ4 blocks, which refer back to one another.
long = pa.table({"x": [float(i % 7) for i in range(20_000)], "y": [float(i % 7 * 3) for i in range(20_000)]})
feather.write_feather(long, HERE / "blocks.feather", compression="lz4")

# Small files that stand for more than the limits allow.
zeros = pa.repeat(pa.scalar(0, pa.int32()), 2**24)
parquet.write_table(pa.table({name: zeros for name in "abcdefghy"}), HERE / "too-many-cells.parquet",
                    compression="zstd", row_group_size=2**24, max_rows_per_page=2**24, write_statistics=False)
feather.write_feather(pa.table({"y": pa.nulls(2**25 + 1)}), HERE / "too-many-rows.feather", chunksize=2**26)
