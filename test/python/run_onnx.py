"""Checks ONNX files and runs them in ONNX Runtime. Reads a JSON list of jobs, and prints one of results."""

import base64
import json
import sys
from typing import Any

import numpy as np
import onnx
import onnxruntime


def run(job: dict[str, Any]) -> dict[str, Any]:
    """A job has a file in base64, and the rows of each input in order. null stands for NaN."""
    file = base64.b64decode(job["file"])
    onnx.checker.check_model(onnx.load_from_string(file), full_check=True)
    session = onnxruntime.InferenceSession(file, providers=["CPUExecutionProvider"])
    feeds = {
        port.name: np.array(rows, dtype=object if port.type == "tensor(string)" else np.float64)
        for port, rows in zip(session.get_inputs(), job["inputs"], strict=True)
    }

    def answer(rows: slice) -> list[Any]:
        outputs = session.run(None, {name: cells[rows] for name, cells in feeds.items()})
        return [output.tolist() for output in outputs]

    return {
        "inputs": [[port.name, port.type, port.shape] for port in session.get_inputs()],
        "outputs": [[port.name, port.type, port.shape] for port in session.get_outputs()],
        "all": answer(slice(None)),
        "first": answer(slice(1)),
        "none": answer(slice(0)),
    }


json.dump([run(job) for job in json.load(sys.stdin)], sys.stdout)
