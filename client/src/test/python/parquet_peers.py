"""Spark, pyarrow, pandas, Polars and DuckDB on both sides of Evenkeel, for ParquetPeersTest.

`write DIR` fills DIR with their files, and lists the commands to run on them in commands.tsv.
`check DIR` exits with a message unless they read what those commands wrote.
"""

import datetime
import decimal
import itertools
import os
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from pyspark.ml.feature import VectorAssembler
from pyspark.ml.functions import array_to_vector
from pyspark.sql import SparkSession

ROWS, WIDTH, TOP = 3000, 12, 2
FLOATS = np.random.default_rng(1).standard_normal((ROWS, WIDTH)).astype(np.float32)
INTEGERS = np.random.default_rng(2).integers(-100, 100, (ROWS, WIDTH))
SPARSE = np.where(np.abs(FLOATS) > np.linspace(0, 2, ROWS)[:, None], FLOATS, 0)
NAMES = [f"x{column}" for column in range(WIDTH)]
CODECS = ["none", "snappy", "gzip", "zstd", "lz4", "brotli"]

# A file's name, and the matrix that it holds.
Sample = tuple[str, NDArray[Any]]


def vectors(matrix: NDArray[Any]) -> Any:
    return pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])


def table(matrix: NDArray[Any]) -> Any:
    return pa.table({"id": [f"doc-{row}" for row in range(ROWS)], "v": vectors(matrix)})


def ids() -> dict[str, Any]:
    """Columns of ids, in every type that Arrow writes."""
    rows = range(5, 0, -1)
    day = datetime.datetime(1969, 12, 30)
    integers = [pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.uint8(), pa.uint32()]
    times = [day + datetime.timedelta(days=row, milliseconds=row) for row in rows]
    return {str(kind): pa.array(rows, kind) for kind in integers} | {
        "uint64": pa.array([2**64 - row for row in rows], pa.uint64()),
        "double": pa.array([row / 4 for row in rows]),
        "string": pa.array(["007", "", 'a "é",\n', "😀", " 7"]),
        "binary": pa.array([bytes([0, 255 - row]) for row in rows]),
        "decimal": pa.array([decimal.Decimal(row - 3) / 4 for row in rows], pa.decimal128(20, 2)),
        "date": pa.array([time.date() for time in times]),
        "timestamp": pa.array(times, pa.timestamp("us")),
        "instant": pa.array(times, pa.timestamp("ms", "UTC")),
        "int96": pa.array(times, pa.timestamp("ns")),
        "uuid": pa.array([uuid.UUID(int=row << 120).bytes for row in rows], pa.uuid()),
    }


def arrow_samples(directory: Path) -> Iterator[Sample]:
    def save(name: str, data: Any, **options: Any) -> str:
        pq.write_table(data, directory / f"arrow-{name}", data_page_size=9000, **options)
        return f"arrow-{name}"

    for codec, version in itertools.product(CODECS, ["1.0", "2.0"]):
        options = {"compression": codec, "data_page_version": version, "row_group_size": 1100}
        yield save(f"{codec}-{version}", table(FLOATS), write_page_checksum=True, **options), FLOATS
    for kind in ["f2", "f8", "i1", "u2", "i8", "?"]:
        matrix = INTEGERS.astype(kind)
        yield save(np.dtype(kind).name, table(matrix), data_page_version="2.0"), matrix
    for kind, values, text in [
        ("f2", "BYTE_STREAM_SPLIT", "PLAIN"),
        ("f4", "BYTE_STREAM_SPLIT", "DELTA_BYTE_ARRAY"),
        ("i8", "BYTE_STREAM_SPLIT", "DELTA_LENGTH_BYTE_ARRAY"),
        ("i4", "DELTA_BINARY_PACKED", "PLAIN"),
    ]:
        matrix = INTEGERS.astype(kind)
        options = {
            "use_dictionary": False,
            "column_encoding": {"v.list.element": values, "id": text},
        }
        yield save(f"{values}-{kind}", table(matrix), **options), matrix
    for layout in [pa.list_, pa.large_list]:
        lists = pa.table({"v": vectors(FLOATS).cast(layout(pa.float32()))})
        options = {"use_compliant_nested_type": False, "write_page_index": True, "version": "1.0"}
        yield save(layout.__name__, lists, **options), FLOATS
    cents = pa.table({"x": [decimal.Decimal(int(cent)) / 100 for cent in INTEGERS[:, 0]]})
    for narrow in [False, True]:
        yield (
            save(f"decimal-{narrow}", cents, store_decimal_as_integer=narrow),
            INTEGERS[:, :1] / 100,
        )
    yield save("chunked", table(FLOATS), use_content_defined_chunking=True), FLOATS
    frame = pd.DataFrame(FLOATS, columns=NAMES)
    for name, index in [("range", frame.index + 7), ("text", frame.index.astype(str))]:
        frame.set_index(index).to_parquet(directory / f"pandas-{name}")
        yield f"pandas-{name}", FLOATS


def polars_samples(directory: Path) -> Iterator[Sample]:
    frame = pl.from_arrow(table(FLOATS))
    for codec in CODECS:
        name = f"polars-{codec}"
        compression = codec.replace("none", "uncompressed")
        frame.write_parquet(directory / name, compression=compression, data_page_size=9000)
        yield name, FLOATS
    frame.cast({"id": pl.Categorical, "v": pl.List(pl.Float64)}).write_parquet(directory / "polars")
    yield "polars", FLOATS
    wide = pl.DataFrame(INTEGERS, schema=NAMES).with_columns(day=pl.int_range(ROWS) // 250)
    wide.write_parquet(directory / "polars-partitioned", partition_by="day")
    yield "polars-partitioned", INTEGERS


def duckdb_samples(directory: Path) -> Iterator[Sample]:
    wide = pa.table(list(INTEGERS.T * 10_007 + np.arange(ROWS)), names=NAMES)
    for codec, version in zip(CODECS * 2, ["V1"] * 6 + ["V2"] * 6, strict=True):
        for kind, data in [("vectors", table(FLOATS)), ("wide", wide)]:
            name = f"duckdb-{kind}-{codec}-{version}"
            duckdb.register("data", data)
            duckdb.sql(
                f"COPY data TO '{directory / name}' (FORMAT parquet, PARQUET_VERSION {version},"
                f" COMPRESSION {codec.replace('none', 'uncompressed')}, ROW_GROUP_SIZE 2048)"
            )
            yield name, FLOATS if kind == "vectors" else np.column_stack(wide.columns)


def spark_samples(directory: Path, spark: Any) -> Iterator[Sample]:
    pq.write_table(pa.table(list(SPARSE.T), names=NAMES), directory / "columns")
    columns = spark.read.parquet(str(directory / "columns"))
    lists = columns.selectExpr(f"array({','.join(NAMES)}) AS v")
    assembled = VectorAssembler(inputCols=NAMES, outputCol="v").transform(columns).select("v")
    for codec, legacy, version in [("snappy", False, 1), ("lz4", True, 1), ("lz4_raw", False, 2)]:
        spark.conf.set("spark.sql.parquet.writeLegacyFormat", legacy)
        for kind, data in [("lists", lists), ("ml", assembled)]:
            name = f"spark-{kind}-{codec}"
            writer = data.write.option("parquet.writer.version", f"v{version}")
            writer.option("maxRecordsPerFile", 1100).parquet(
                str(directory / name), compression=codec
            )
            yield name, SPARSE


def write(directory: Path, spark: Any) -> None:
    """A word of a command that begins with @ is a file in the directory."""
    commands = []
    for name, matrix in itertools.chain(
        arrow_samples(directory),
        polars_samples(directory),
        duckdb_samples(directory),
        spark_samples(directory, spark),
    ):
        np.save(directory / f"{name}.expected.npy", matrix)
        commands.append(f"convert @{name} @{name}.npy")
    for name, column in ids().items():
        data = pa.table({"id": column, "v": vectors(INTEGERS[:5] * 1.0)})
        pq.write_table(data, directory / name, use_deprecated_int96_timestamps=name == "int96")
        commands += [
            f"convert @{name} @{name}.parquet",
            f"multiply @{name} @{name} @{name}-top --transpose-b --top-k {TOP} --parts",
        ]
    commands.append("convert @arrow-snappy-1.0 @long.parquet")
    (directory / "commands.tsv").write_text("\n".join(commands).replace(" ", "\t"))


def readings(path: Path, spark: Any) -> dict[str, tuple[list[str], list[tuple[Any, ...]]]]:
    """The types and the rows that each program finds."""
    arrow = pq.read_table(path, page_checksum_verification=True)
    duck = duckdb.read_parquet(str(path / "*.parquet" if path.is_dir() else path))
    found = {
        "pyarrow": ([str(kind) for kind in arrow.schema.types], arrow),
        "DuckDB": ([str(kind) for kind in duck.types], duck.to_arrow_table()),
    }
    # Spark has no UUID, and refuses pyarrow's own file too.
    if "uuid" not in path.name:
        frame = spark.read.parquet(str(path))
        found["Spark"] = ([kind for _, kind in frame.dtypes], frame.toArrow())
    return {
        reader: (types, [tuple(row.values()) for row in data.to_pylist()])
        for reader, (types, data) in found.items()
    }


def faults(directory: Path, spark: Any) -> Iterator[str]:
    for expected in directory.glob("*.expected.npy"):
        result = directory / expected.name.replace(".expected", "")
        if not np.array_equal(np.load(result), np.load(expected)):
            yield f"{result.name} has other numbers"
    scores = INTEGERS[:5] @ INTEGERS[:5].T
    best = [(row, match) for row in range(5) for match in np.argsort(-scores[row])[:TOP]]
    for name in ids():
        dense = readings(directory / f"{name}.parquet", spark)
        top = readings(directory / f"{name}-top", spark)
        for reader, (types, rows) in readings(directory / name, spark).items():
            if (dense[reader][0][0], dense[reader][1]) != (types[0], rows):
                yield f"{reader} reads {name}.parquet as {dense[reader]}"
            pairs = [(rows[row][0], rows[match][0], scores[row, match]) for row, match in best]
            if (top[reader][0][:2], top[reader][1]) != ([types[0]] * 2, pairs):
                yield f"{reader} reads {name}-top as {top[reader]}"
    long = [tuple(row.values()) for row in table(FLOATS).to_pylist()]
    for reader, (_, rows) in readings(directory / "long.parquet", spark).items():
        if rows != long:
            yield f"{reader} reads other rows in long.parquet"
    chosen = spark.read.parquet(str(directory / "long.parquet")).where("id = 'doc-999'")
    found = [row[0].toArray() for row in chosen.select(array_to_vector("features")).collect()]
    if not np.array_equal(found, FLOATS[999:1000]):
        yield f"Spark ML finds {found} under one id"


def main(action: str, directory: Path) -> None:
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ["PYSPARK_PYTHON"] = sys.executable
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    with builder.config("spark.driver.host", "127.0.0.1").getOrCreate() as spark:
        if action == "write":
            write(directory, spark)
        else:
            sys.exit("\n".join(faults(directory, spark)) or 0)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
