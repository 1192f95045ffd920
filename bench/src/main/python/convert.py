"""The peer of the convert benchmark, and its check. The peer prints one JSON object."""

import json
import sys
import time

import numpy
import pandas


def write(table, array, rows, columns, decimals):
    """Writes a block of normal deviates as pandas does, and repeats it. `array` gets the block."""
    block = numpy.random.default_rng(1).standard_normal((10_000, int(columns)))
    if decimals != "all":
        block = block.round(int(decimals))
    frame = pandas.DataFrame(block).add_prefix("x")
    body = frame.to_csv(index=False, header=False)
    with open(table, "w") as out:
        out.write(",".join(frame.columns) + "\n")
        out.writelines([body] * max(1, int(rows) // len(block)))
    numpy.save(array, block)


def read(table):
    start = time.perf_counter()
    pandas.read_csv(table)
    print(json.dumps({"seconds": time.perf_counter() - start, "name": pandas.__version__}))


def check(array, result, rows):
    block, whole = numpy.load(array), numpy.load(result, mmap_mode="r")
    repeats = max(1, int(rows) // len(block))
    if len(whole) != repeats * len(block) or not all(
        numpy.array_equal(part, block) for part in numpy.split(whole, repeats)
    ):
        sys.exit("The converted matrix is wrong.")


if __name__ == "__main__":
    {"write": write, "read": read, "check": check}[sys.argv[1]](*sys.argv[2:])
