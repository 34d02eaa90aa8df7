import numpy as np
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

K = 5


def without_ties(X, Q, metric):
    """scikit-learn leaves the order of ties open, so keep the queries whose k-th neighbour is beyond doubt."""
    distances, _ = KNeighborsRegressor(K + 1, metric=metric).fit(X, X[:, 0]).kneighbors(Q)
    return Q[distances[:, K] - distances[:, K - 1] > 1e-9][:12]


def make():
    random = np.random.default_rng(0)
    tables = {
        "real": np.round(random.normal(size=(260, 7)), 4),
        "codes": random.integers(0, 3, size=(260, 30)).astype(float),
    }
    labels = random.choice(["ant", "bee", "cat"], 160)
    targets = np.round(random.normal(size=160), 4)
    cases = []
    for metric in ["euclidean", "manhattan", "cosine", "hamming"]:
        table = "codes" if metric == "hamming" else "real"
        X = tables[table][:160]
        Q = without_ties(X, tables[table][160:], metric)
        for weights in ["uniform", "distance"]:
            classifier = KNeighborsClassifier(K, metric=metric, weights=weights).fit(X, labels)
            regressor = KNeighborsRegressor(K, metric=metric, weights=weights).fit(X, targets)
            distances, ids = classifier.kneighbors(Q)
            order = np.lexsort((ids, distances))
            cases.append(
                {
                    "metric": metric,
                    "weights": weights,
                    "table": table,
                    "Q": Q,
                    "ids": np.take_along_axis(ids, order, axis=1),
                    "distances": distances,
                    "labels": classifier.predict(Q),
                    "probabilities": classifier.predict_proba(Q),
                    "accuracy": classifier.score(Q, labels[: len(Q)]),
                    "values": regressor.predict(Q),
                    "r2": regressor.score(Q, targets[: len(Q)]),
                }
            )
    return {"tables": {name: X[:160] for name, X in tables.items()}, "labels": labels, "targets": targets, "cases": cases}
