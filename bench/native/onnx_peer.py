"""ONNX Runtime on one thread. The converters are slow to import, so only the rows that use them do."""

import hashlib
import sys
from pathlib import Path

import numpy as np


def from_forest(model):
    from skl2onnx import to_onnx

    return to_onnx(model, np.zeros((1, model.n_features_in_), np.float32), options={"zipmap": False})


def from_lightgbm(model):
    from onnxmltools import convert_lightgbm

    return converted(convert_lightgbm, model, model.n_features_in_, zipmap=False)


def from_xgboost(booster):
    """The converter takes a minute over splits on categories, so the graph is kept in the cache."""
    import onnx
    from onnxmltools import __version__, convert_xgboost

    # The converter takes only XGBoost's default names.
    unnamed = booster.copy()
    unnamed.feature_names = None
    path = Path(sys.argv[1], f"xgboost-{__version__}-{hashlib.sha256(unnamed.save_raw()).hexdigest()[:16]}.onnx")
    if not path.exists():
        path.write_bytes(converted(convert_xgboost, unnamed, booster.num_features()).SerializeToString())
    return onnx.load(path)


def converted(convert, model, columns, **options):
    from onnxmltools.convert.common.data_types import FloatTensorType

    graph = convert(model, initial_types=[("X", FloatTensorType([None, columns]))], **options)
    # The converter declares one label whatever the batch, and the runtime would warn in every call.
    graph.graph.output[0].type.tensor_type.shape.dim[0].dim_param = "rows"
    return graph


def runner(graph, output):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph.SerializeToString(), options, providers=["CPUExecutionProvider"])
    return lambda rows: session.run([output], {"X": rows})[0]


def one_by_one(graph, rows):
    """The function to time. It also leaves the model and the rows in the cache, for onnx.js."""
    cache, _, row, _ = sys.argv[1:]
    with open(f"{cache}/{row}.onnx", "wb") as file:
        file.write(graph.SerializeToString())
    rows.tofile(f"{cache}/{row}.onnx-rows")
    run, queries = runner(graph, "label"), [query[None] for query in rows]
    return lambda: [run(query)[0] for query in queries]
