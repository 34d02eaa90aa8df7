"""Times pandas on one file. Arguments: its path, the number of reads, and "answer" or "time". Prints a line of JSON."""

import json
import statistics
import sys
import time
import zlib

import numpy as np
import pandas as pd


def digest(name, column):
    """The missing cells, and the sums of the values and of their sizes, weighted by row. Text counts as its checksum."""
    if not pd.api.types.is_numeric_dtype(column):
        column = column.map({text: zlib.crc32(text.encode()) for text in column.dropna().unique()})
    weighted = column.to_numpy(float) * (1 + np.arange(len(column)) % 97)
    return [name, int(column.isna().sum()), np.nansum(weighted), np.nansum(np.abs(weighted))]


path, reads, wanted = sys.argv[1:]
times = []
for _ in range(int(reads)):
    start = time.perf_counter()
    frame = pd.read_csv(path, na_values=["?"])
    times.append(1000 * (time.perf_counter() - start))
answer = [digest(name, frame[name]) for name in frame] if wanted == "answer" else None
print(json.dumps({"ms": statistics.median(times), "answer": answer}))
