"""The inputs and the check of the recommendations that are timed beside Spark's."""

import json
import sys
from pathlib import Path

import numpy
import pyarrow
import pyarrow.compute
import pyarrow.parquet
from numpy.typing import NDArray

PARTS = 4
SEEN_PER_USER = 20
USERS_CHECKED = 200


def write_parts(table: pyarrow.Table, directory: Path) -> None:
    directory.mkdir()
    rows = -(-table.num_rows // PARTS)
    for part in range(PARTS):
        pyarrow.parquet.write_table(
            table.slice(part * rows, rows), directory / f"part-{part:05}.snappy.parquet"
        )


def write_model(directory: Path, users: int, items: int, rank: int) -> None:
    """Normal factors under shuffled ids, as Spark saves a model, and the pairs that were seen."""
    rng = numpy.random.default_rng(1)
    for name, rows in (("userFactors", users), ("itemFactors", items)):
        values = rng.standard_normal(rows * rank, numpy.float32)
        features = pyarrow.ListArray.from_arrays(numpy.arange(rows + 1) * rank, values)
        ids = rng.permutation(rows).astype(numpy.int32)
        write_parts(pyarrow.table({"id": ids, "features": features}), directory / name)
    ratings = {
        name: rng.integers(0, rows, users * SEEN_PER_USER, numpy.int32)
        for name, rows in (("user", users), ("item", items))
    }
    write_parts(pyarrow.table(ratings), directory / "ratings")
    metadata = {
        "class": "org.apache.spark.ml.recommendation.ALSModel",
        "timestamp": 0,
        "sparkVersion": "4.0.0",
        "uid": "als",
        "paramMap": {"userCol": "user", "itemCol": "item"},
        "defaultParamMap": {},
        "rank": rank,
    }
    (directory / "metadata").mkdir()
    (directory / "metadata/part-00000").write_text(json.dumps(metadata))


def factors_by_id(directory: Path) -> NDArray[numpy.float64]:
    table = pyarrow.parquet.read_table(directory).sort_by("id")
    values = pyarrow.compute.list_flatten(table["features"])
    return numpy.asarray(values, numpy.float64).reshape(table.num_rows, -1)


def read_pairs(directory: Path) -> NDArray[numpy.int32]:
    """Users and items, from a row for each pair or from Spark's list for each user."""
    table = pyarrow.parquet.read_table(directory)
    users, items = table.column(0).combine_chunks(), table.column(1).combine_chunks()
    if pyarrow.types.is_list(items.type):
        users, items = users.take(items.value_parent_indices()), items.flatten().field(0)
    return numpy.array([users, items], numpy.int32)


def check(model: Path, out: Path, k: int, unseen: bool) -> None:
    users, items = factors_by_id(model / "userFactors"), factors_by_id(model / "itemFactors")
    found, seen = read_pairs(out), read_pairs(model / "ratings")
    if not (numpy.bincount(found[0], minlength=len(users)) == k).all():
        sys.exit(f"Not every user has {k} recommendations.")
    for user in numpy.random.default_rng().integers(0, len(users), USERS_CHECKED):
        scores = items @ users[user]
        if unseen:
            scores[seen[1][seen[0] == user]] = -numpy.inf
        listed = numpy.sort(scores[found[1][found[0] == user]])
        # Sums in float32 may swap items whose scores all but tie.
        if not numpy.allclose(listed, numpy.sort(scores)[-k:], rtol=1e-5):
            sys.exit(f"The recommendations for user {user} are wrong.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["model", directory, users, items, rank]:
            write_model(Path(directory), int(users), int(items), int(rank))
        case ["check", model, out, k, ("all" | "unseen") as wanted]:
            check(Path(model), Path(out), int(k), wanted == "unseen")
        case _:
            sys.exit("Usage: model DIRECTORY USERS ITEMS RANK, or check MODEL OUT K all|unseen")
