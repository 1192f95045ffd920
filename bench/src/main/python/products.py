"""The inputs, peers and checks of the products benchmark. A peer prints one JSON object."""

import json
import re
import sys
import time
from pathlib import Path

import numpy
import scipy.io
import scipy.sparse


def report(seconds):
    print(json.dumps({"seconds": seconds}))


def require(condition):
    if not condition:
        sys.exit("The product is wrong.")


def normal(path, rows, columns, dtype, seed):
    rng = numpy.random.default_rng(int(seed))
    numpy.save(path, rng.standard_normal((int(rows), int(columns)), dtype))


def power_law(stem, side, nonzeros):
    """Row i has a share of the entries that falls as 1 / (i + 1)^0.7, so the first rows hold most."""
    side, rng = int(side), numpy.random.default_rng(3)
    shares = numpy.arange(1, side + 1) ** -0.7
    rows = numpy.repeat(numpy.arange(side), rng.multinomial(int(nonzeros), shares / shares.sum()))
    values = rng.integers(1, 1000, len(rows)) / 8
    columns = rng.integers(0, side, len(rows))
    a = scipy.sparse.csr_matrix((values, (rows, columns)), (side, side))
    scipy.sparse.save_npz(stem + ".npz", a, compressed=False)
    scipy.io.mmwrite(stem + ".mtx", a)


def graph(stem, side, edges):
    """A Chung-Lu graph whose degrees follow a power law with exponent 3, in no order of degree."""
    side, rng = int(side), numpy.random.default_rng(3)
    shares = rng.permutation(numpy.arange(1, side + 1) ** -0.5)
    ends = rng.choice(side, (2, int(edges)), p=shares / shares.sum())
    a = scipy.sparse.csr_matrix((rng.integers(1, 10, int(edges)) / 2, tuple(ends)), (side, side))
    scipy.sparse.save_npz(stem + ".npz", a, compressed=False)
    scipy.io.mmwrite(stem + ".mtx", a)


def gram(a_path):
    start = time.perf_counter()
    a = numpy.load(a_path)
    a.T @ a
    report(time.perf_counter() - start)


def check_gram(a_path, c_path):
    a, c = numpy.load(a_path, mmap_mode="r"), numpy.load(c_path)
    x = numpy.random.default_rng().uniform(1, 2, len(c))
    require((c == c.T).all() and numpy.allclose(c @ x, a.T @ (a @ x), 1e-10))


def sparse(stem, b_path):
    a, b = scipy.sparse.load_npz(stem + ".npz"), numpy.load(b_path)
    start = time.perf_counter()
    a @ b
    report(time.perf_counter() - start)


def sparse_files(stem, b_path, c_path):
    start = time.perf_counter()
    numpy.save(c_path, scipy.io.mmread(stem + ".mtx").tocsr() @ numpy.load(b_path))
    report(time.perf_counter() - start)


def product_times(page_path):
    """When the product's first task began, when its last ended, and when the job did."""
    data = re.search(r'id="report">(.*?)</script>', Path(page_path).read_text())[1]
    job = json.loads(data)["job"]
    spans = [s for lane in job["lanes"] for s in lane["spans"] if s["task"].startswith("rows ")]
    return min(s["start"] for s in spans), max(s["end"] for s in spans), job["seconds"]


def product_step(page_path):
    start, _, end_of_job = product_times(page_path)
    report(end_of_job - start)


def product_tasks(page_path):
    start, end, _ = product_times(page_path)
    report(end - start)


def check_sparse(stem, b_path, c_path):
    a, b, c = scipy.sparse.load_npz(stem + ".npz"), numpy.load(b_path), numpy.load(c_path)
    x = numpy.random.default_rng().uniform(1, 2, b.shape[1])
    require((abs(c @ x - a @ (b @ x)) <= 1e-10 * (a @ (abs(b) @ x))).all())


def square(stem):
    a = scipy.sparse.load_npz(stem + ".npz")
    start = time.perf_counter()
    c = a @ a
    report(time.perf_counter() - start)
    del c  # Only now, so that freeing it is not timed.


def square_files(stem, c_path):
    start = time.perf_counter()
    a = scipy.io.mmread(stem + ".mtx").tocsr()
    scipy.io.mmwrite(c_path, a @ a, symmetry="general")
    report(time.perf_counter() - start)


def check_square(stem, c_path):
    """All values are small multiples of a half, so both sides are exact."""
    a, c = scipy.sparse.load_npz(stem + ".npz"), scipy.io.mmread(c_path)
    x = numpy.random.default_rng().integers(1, 1000, a.shape[1])
    require((c @ x == a @ (a @ x)).all())


if __name__ == "__main__":
    actions = {
        "normal": normal,
        "power-law": power_law,
        "gram": gram,
        "check-gram": check_gram,
        "sparse": sparse,
        "sparse-files": sparse_files,
        "product-step": product_step,
        "check-sparse": check_sparse,
        "graph": graph,
        "square": square,
        "square-files": square_files,
        "product-tasks": product_tasks,
        "check-square": check_square,
    }
    actions[sys.argv[1]](*sys.argv[2:])
