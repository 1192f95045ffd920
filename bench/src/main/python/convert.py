"""The peer of the convert benchmark, and its check. The peer prints one JSON object."""

import json
import sys
import time

import numpy
import polars


def write(table, array, rows, columns, decimals):
    """Writes a block of normal deviates as Python prints them, and repeats it. `array` gets the block."""
    block = numpy.random.default_rng(1).standard_normal((10_000, int(columns)))
    if decimals != "all":
        block = block.round(int(decimals))
    body = "".join(",".join(map(repr, row)) + "\n" for row in block.tolist())
    with open(table, "w") as out:
        out.write(",".join(f"x{column}" for column in range(int(columns))) + "\n")
        out.writelines([body] * max(1, int(rows) // len(block)))
    numpy.save(array, block)


def convert(table, result):
    start = time.perf_counter()
    numpy.save(result, polars.read_csv(table).to_numpy())
    print(json.dumps({"seconds": time.perf_counter() - start, "name": polars.__version__}))


def check(array, result, rows):
    block, whole = numpy.load(array), numpy.load(result, mmap_mode="r")
    repeats = max(1, int(rows) // len(block))
    if len(whole) != repeats * len(block) or not all(
        numpy.array_equal(part, block) for part in numpy.split(whole, repeats)
    ):
        sys.exit("The converted matrix is wrong.")


if __name__ == "__main__":
    {"write": write, "convert": convert, "check": check}[sys.argv[1]](*sys.argv[2:])
