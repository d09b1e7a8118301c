"""Writes the files in this folder with numpy, h5py and the standard library."""

import gzip
import json
import zipfile
from pathlib import Path

import h5py
import numpy as np

HERE = Path(__file__).parent
VECTORS = np.array([[1, 2], [3, 4], [0.5, -6]], dtype="f4")
ROWS = json.dumps({"löss": 1, "clay": 2, "sand": 0}, ensure_ascii=False)
TEXT = "sand 1 2\nlöss 3 4\nclay 0.5 -6\n"

for name, dct, compression in [
    ("string", ROWS, None),
    ("fixed", np.bytes_(ROWS.encode()), "gzip"),
    ("characters", np.frombuffer(ROWS.encode(), dtype="S1"), "lzf"),
]:
    with h5py.File(HERE / f"{name}.h5", "w") as file:
        file.create_dataset("vectors", data=VECTORS, compression=compression)
        file["dct"] = dct
with h5py.File(HERE / "huge.h5", "w") as file:
    file.create_dataset("vectors", shape=(2**40, 300), dtype="f4", chunks=(1, 300))

np.save(HERE / "rows.npy", VECTORS)
np.save(HERE / "columns.npy", np.asfortranarray(VECTORS.astype(">f8")))
(HERE / "text.gz").write_bytes(gzip.compress(TEXT.encode(), mtime=0))
for name, members in [("one", ["50d.txt"]), ("two", ["50d.txt", "100d.txt"])]:
    with zipfile.ZipFile(HERE / f"{name}.zip", "w") as archive:
        for member in members:
            archive.writestr(zipfile.ZipInfo(member), TEXT)
