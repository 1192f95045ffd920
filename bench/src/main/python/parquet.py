"""The peer of the parquet benchmark, and its check. The peer prints one JSON object."""

import json
import sys
import time

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

WIDTH = 256
GROUP_ROWS = 1_000_000
BATCH_ROWS = 1024
# The vectors repeat after so many: too far for a codec, and a prime, so that misplaced rows show.
BLOCK_ROWS = 10_007


def block() -> NDArray[np.float32]:
    return np.random.default_rng(1).standard_normal((BLOCK_ROWS, WIDTH), dtype=np.float32)


def write(path: str, rows: str) -> None:
    """With pyarrow's defaults: Snappy, a dictionary until it overflows, and huge row groups."""
    schema = pa.schema({"id": pa.int64(), "features": pa.list_(pa.float32(), WIDTH)})
    with pq.ParquetWriter(path, schema) as out:
        for first in range(0, int(rows), GROUP_ROWS):
            ids = np.arange(first, min(int(rows), first + GROUP_ROWS))
            vectors = pa.FixedSizeListArray.from_arrays(block()[ids % BLOCK_ROWS].ravel(), WIDTH)
            out.write_table(pa.table([ids, vectors], schema=schema))


def whole(path: str, result: str) -> None:
    """As it is usually done, with the table in memory."""
    start = time.perf_counter()
    vectors = pq.read_table(path, columns=["features"])["features"].combine_chunks()
    np.save(result, vectors.flatten().to_numpy().reshape(-1, WIDTH))
    report(start)


def batches(path: str, result: str) -> None:
    """A batch at a time, behind a header that is written by hand."""
    start = time.perf_counter()
    table = pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False)
    header = {"descr": "<f4", "fortran_order": False, "shape": (table.metadata.num_rows, WIDTH)}
    with open(result, "wb") as out:
        np.lib.format.write_array_header_1_0(out, header)
        for batch in table.iter_batches(BATCH_ROWS, columns=["features"]):
            out.write(batch["features"].flatten().to_numpy())
    report(start)


def report(start: float) -> None:
    print(json.dumps({"seconds": time.perf_counter() - start, "name": pa.__version__}))


def check(result: str, rows: str) -> None:
    expected, found = block(), np.load(result, mmap_mode="r")
    blocks = (found[first : first + BLOCK_ROWS] for first in range(0, len(found), BLOCK_ROWS))
    if (found.shape, found.dtype) != ((int(rows), WIDTH), np.float32) or not all(
        np.array_equal(each, expected[: len(each)]) for each in blocks
    ):
        sys.exit("The converted matrix is wrong.")


if __name__ == "__main__":
    {"write": write, "whole": whole, "batches": batches, "check": check}[sys.argv[1]](*sys.argv[2:])
