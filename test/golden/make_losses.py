"""Histogram boosting under the losses that test/loss/plain-losses.ts defines."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor


def make():
    random = np.random.default_rng(0)
    # Few values, so that each has its own bin.
    X = random.integers(0, 12, size=(301, 3)).astype(float)
    mean = np.exp(0.15 * X[:, 0] - 0.1 * X[:, 1])
    targets = {"poisson": random.poisson(mean), "absolute_error": (mean + random.standard_t(2, 301)).round(4)}
    cases = []
    for loss, y in targets.items():
        model = HistGradientBoostingRegressor(loss=loss, max_iter=8, max_leaf_nodes=4, learning_rate=0.3).fit(X, y)
        cases.append({"loss": loss, "y": y, "predictions": model.predict(X)})
    return {"X": X.astype(int), "options": {"maxIter": 8, "maxLeafNodes": 4, "learningRate": 0.3}, "cases": cases}
