"""The peers of the multiply benchmark, and its check. A peer prints one JSON object."""

import ctypes
import json
import math
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from platform import machine

import numpy

ROW_MAJOR, NO_TRANSPOSE = 101, 111


def require_product(a, b, c):
    """Freivalds' test. The entries are positive, so the row sums bound the rounding."""
    x = numpy.random.default_rng().uniform(1, 2, b.shape[1])
    if c.shape != (a.shape[0], b.shape[1]) or not numpy.allclose(c @ x, a @ (b @ x), 1e-11, 0):
        sys.exit("The product is wrong.")


def report(seconds, name):
    print(json.dumps({"seconds": seconds, "name": name}))


def time_in_memory(multiply, name, a_path, b_path, rows=None):
    a, b = numpy.array(numpy.load(a_path, mmap_mode="r")[:rows]), numpy.load(b_path)
    # Page faults and the start of the threads are kept off the clock.
    c = numpy.ones((a.shape[0], b.shape[1]))
    multiply(a[:256], b, c[:256])
    start = time.perf_counter()
    multiply(a, b, c)
    seconds = time.perf_counter() - start
    require_product(a, b, c)
    report(seconds, name)


def numpy_blas(a_path, b_path, rows=None):
    blas = numpy.show_config("dicts")["Build Dependencies"]["blas"]
    time_in_memory(numpy.matmul, f"{blas['name']} {blas['version']}", a_path, b_path, rows and int(rows))


def bundled_blas(jar_path, a_path, b_path):
    folder = "org/bytedeco/openblas/linux-" + machine().replace("aarch64", "arm64")
    with zipfile.ZipFile(jar_path) as jar, tempfile.TemporaryDirectory() as unpacked:
        jar.extractall(unpacked, [name for name in jar.namelist() if name.startswith(folder)])
        blas = ctypes.CDLL(f"{unpacked}/{folder}/libopenblas.so.0")
    blas.openblas_get_config.restype = ctypes.c_char_p

    def multiply(a, b, c):
        (m, k), n = a.shape, b.shape[1]
        one, zero = ctypes.c_double(1), ctypes.c_double(0)
        blas.cblas_dgemm(
            ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, m, n, k,
            one, a.ctypes, k, b.ctypes, n, zero, c.ctypes, n,
        )

    time_in_memory(multiply, blas.openblas_get_config().decode(), a_path, b_path)


def files(a_path, b_path, c_path):
    start = time.perf_counter()
    numpy.save(c_path, numpy.load(a_path) @ numpy.load(b_path))
    report(time.perf_counter() - start, "NumPy " + numpy.__version__)


def check(*paths):
    require_product(*(numpy.load(path, mmap_mode="r") for path in paths))


def check_blocks(a_path, b_path, directory):
    """Spark's result: square blocks named ROW-COLUMN, each stored by columns."""
    a, b = numpy.load(a_path, mmap_mode="r"), numpy.load(b_path, mmap_mode="r")
    c = numpy.zeros((a.shape[0], b.shape[1]))
    for path in Path(directory).glob("[0-9]*-[0-9]*"):
        values = numpy.fromfile(path)
        side = math.isqrt(values.size)
        top, left = (int(index) * side for index in path.name.split("-"))
        c[top : top + side, left : left + side] = values.reshape(side, side).T
    require_product(a, b, c)


if __name__ == "__main__":
    actions = {
        "numpy-blas": numpy_blas,
        "bundled-blas": bundled_blas,
        "files": files,
        "check": check,
        "check-blocks": check_blocks,
    }
    actions[sys.argv[1]](*sys.argv[2:])
