"""Saves one small matrix with NumPy, SciPy and safetensors, beside this script."""

import json
import struct
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from scipy import sparse

HERE = Path(__file__).parent
MATRIX = np.array(
    [[1, 0, 0, -2, 0, 0], [0, 0, 0, 0, 0, 0], [0, 3, 0, 0, 0, 96], [5, 0, 7, 0, 0, 0]],
    dtype=np.float32,
)


def main() -> None:
    np.savez(HERE / "stored.npz", MATRIX)
    np.savez_compressed(HERE / "deflated.npz", x=MATRIX.astype(">i2"))
    np.savez_compressed(HERE / "fortran.npz", x=np.asfortranarray(MATRIX))
    np.savez_compressed(
        HERE / "several.npz",
        x=np.asfortranarray(MATRIX),
        words=np.array(["a", "été", "", "猫🐈"]),
        keys=np.array([b"k1", b"k22", b"k3", b"k4"]),
        numbers=np.array([0, 7, 2**53 + 1, 2**64 - 1], dtype=np.uint64),
        objects=np.array(["a", 1, None, 2], dtype=object),
        short=np.arange(3),
    )
    sparse.save_npz(HERE / "csr.npz", sparse.csr_array(MATRIX))
    sparse.save_npz(HERE / "csc.npz", sparse.csc_matrix(MATRIX), compressed=False)
    sparse.save_npz(HERE / "coo.npz", sparse.coo_array(MATRIX.astype(np.int64)))
    sparse.save_npz(HERE / "bsr.npz", sparse.bsr_array(MATRIX, blocksize=(2, 3)))
    sparse.save_npz(HERE / "dia.npz", sparse.dia_array(MATRIX))
    save_file({"x": MATRIX.astype(np.float16)}, HERE / "f16.safetensors", {"format": "np"})
    save_file(
        {"x": MATRIX, "numbers": np.arange(-1, 3, dtype=np.int8), "cube": np.ones((2, 2, 2))},
        HERE / "several.safetensors",
    )
    # NumPy has no bfloat16, which is the upper half of a float32.
    halves = (MATRIX.view(np.uint32) >> 16).astype("<u2").tobytes()
    tensor = {"dtype": "BF16", "shape": MATRIX.shape, "data_offsets": [0, len(halves)]}
    header = json.dumps({"x": tensor}).encode()
    (HERE / "bf16.safetensors").write_bytes(struct.pack("<Q", len(header)) + header + halves)
    np.insert(MATRIX.view("<i4"), 0, 6, axis=1).tofile(HERE / "rows.fvecs")
    np.insert(MATRIX.astype("<i4"), 0, 6, axis=1).tofile(HERE / "rows.ivecs")


if __name__ == "__main__":
    main()
