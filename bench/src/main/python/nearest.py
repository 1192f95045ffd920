"""The inputs, peer and check of the nearest benchmark. The peer prints one JSON object."""

import json
import sys
import time
from collections.abc import Callable

import numpy
from numpy.typing import NDArray

CLUSTERS = 100
CHECKED_QUERIES = 50


def generate(path: str, data: str, rows: str, dimension: str) -> None:
    """Clusters are of uneven size and off the origin, and their vectors' lengths vary tenfold."""
    if data not in ("random", "clustered"):
        sys.exit("--data takes random or clustered.")
    shape = (int(rows), int(dimension))
    rng = numpy.random.default_rng(shape)
    vectors = rng.standard_normal(shape, numpy.float32)
    if data == "clustered":
        shared = numpy.random.default_rng(0)
        centres = 0.5 + shared.standard_normal((CLUSTERS, shape[1]), numpy.float32)
        shares = shared.dirichlet(numpy.ones(CLUSTERS))
        vectors *= 0.5
        vectors += centres[rng.choice(CLUSTERS, shape[0], p=shares)]
        vectors *= rng.lognormal(0, 0.5, (shape[0], 1)).astype(numpy.float32)
    numpy.save(path, vectors)


def search(queries_path: str, corpus_path: str, out_path: str, metric: str, k: str) -> None:
    """`knn` is IndexFlat's search, without the copy that adding to an index makes."""
    import faiss

    start = time.perf_counter()
    queries, corpus = numpy.load(queries_path), numpy.load(corpus_path)
    if metric == "cosine":
        faiss.normalize_L2(queries)
        faiss.normalize_L2(corpus)
    kind = faiss.METRIC_L2 if metric == "euclidean" else faiss.METRIC_INNER_PRODUCT
    scores, matches = faiss.knn(queries, corpus, int(k), kind)
    numpy.savez(
        out_path, scores=numpy.sqrt(scores) if metric == "euclidean" else scores, matches=matches
    )
    print(json.dumps({"seconds": time.perf_counter() - start}))


def describe() -> None:
    import faiss
    import threadpoolctl

    libraries = [each for each in threadpoolctl.threadpool_info() if each["user_api"] == "blas"]
    blas = ", ".join(
        " ".join(
            str(each[key])
            for key in ("internal_api", "version", "architecture", "threading_layer")
            if key in each
        )
        for each in libraries
    )
    print(f"FAISS {faiss.__version__} on {blas}.")


def all_scores(
    queries: NDArray[numpy.float64], corpus: NDArray[numpy.float64], metric: str
) -> NDArray[numpy.float64]:
    dots = queries @ corpus.T
    own, other = (queries**2).sum(1)[:, None], (corpus**2).sum(1)
    if metric == "euclidean":
        return numpy.asarray(numpy.sqrt(own + other - 2 * dots))
    return numpy.asarray(dots / numpy.sqrt(own * other) if metric == "cosine" else dots)


def check(
    queries_path: str,
    corpus_path: str,
    ours_path: str,
    float32_path: str,
    peers_path: str,
    metric: str,
    k: str,
) -> None:
    """Both results against float64, for a sample of the queries."""
    import pyarrow.parquet

    queries, corpus = numpy.load(queries_path), numpy.load(corpus_path, mmap_mode="r")
    sample = numpy.random.default_rng().permutation(len(queries))[:CHECKED_QUERIES]
    blocks = numpy.array_split(corpus, len(corpus) // 50_000 + 1)
    scores = numpy.hstack(
        [all_scores(queries[sample].astype(float), block.astype(float), metric) for block in blocks]
    )
    sign = 1 if metric == "euclidean" else -1
    best = sign * numpy.sort(sign * scores)[:, : int(k)]
    table = pyarrow.parquet.read_table(ours_path)
    if not table.equals(pyarrow.parquet.read_table(float32_path)):
        sys.exit("The two rough products found different matches.")
    ours = [table[name].to_numpy().reshape(len(queries), int(k)) for name in ("match_id", "score")]
    peers = numpy.load(peers_path)
    for name, matches, listed, tolerance in (
        ("Evenkeel", ours[0], ours[1], 2e-7),
        ("FAISS", peers["matches"], peers["scores"], 1e-3),
    ):
        found = numpy.take_along_axis(scores, matches[sample], 1)
        if not (
            numpy.allclose(found, best, tolerance)
            and numpy.allclose(listed[sample], best, tolerance)
        ):
            sys.exit(f"{name}'s matches are wrong.")


if __name__ == "__main__":
    actions: dict[str, Callable[..., None]] = {
        "generate": generate,
        "search": search,
        "describe": describe,
        "check": check,
    }
    actions[sys.argv[1]](*sys.argv[2:])
