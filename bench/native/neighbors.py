"""Native k-NN peers. Each row gives {peer: the function to time}."""

import faiss
import numpy as np
from scipy.spatial import cKDTree
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

K = 10


def flat_index(X, metric=faiss.METRIC_L2):
    index = faiss.IndexFlat(X.shape[1], metric)
    index.add(X)
    return index


def smallest(scores):
    ids = np.argpartition(scores, K)[:K]
    return ids[np.argsort(scores[ids])]


def by_products(X, k):
    """Exact search by matrix products, a block of queries at a time."""
    half_norms = 0.5 * (X * X).sum(axis=1)

    def block(Q):
        scores = Q @ X.T
        np.subtract(half_norms, scores, out=scores)
        return scores.argmin(axis=1) if k == 1 else [smallest(row) for row in scores]

    return lambda Q: np.concatenate([block(Q[start : start + 256]) for start in range(0, len(Q), 256)])


def one(size, X, Q):
    index = flat_index(X)
    half_norms = 0.5 * (X * X).sum(axis=1)
    return {
        "faiss": lambda: [index.search(q[None], K)[1][0] for q in Q[:size]],
        "NumPy": lambda: [smallest(half_norms - X @ q) for q in Q[:size]],
    }


def one_cosine(size, X, Q):
    units = X / np.linalg.norm(X, axis=1, keepdims=True)
    index = flat_index(units, faiss.METRIC_INNER_PRODUCT)
    return {
        "faiss": lambda: [index.search(q[None], K)[1][0] for q in Q[:size]],
        "NumPy": lambda: [smallest(units @ -q) for q in Q[:size]],
    }


def batch(size, X, Q, truth=None):
    model = NearestNeighbors(algorithm="brute").fit(X)
    index, search = flat_index(X), by_products(X, K)
    return {
        "scikit-learn": lambda: model.kneighbors(Q[:size], K)[1],
        "NumPy": lambda: search(Q[:size]),
        "faiss": lambda: index.search(Q[:size], K)[1],
    }


def manhattan(size, X, Q):
    model = NearestNeighbors(algorithm="brute", metric="manhattan").fit(X)
    index = flat_index(X, faiss.METRIC_L1)
    return {
        "scikit-learn": lambda: model.kneighbors(Q[:size], K)[1],
        "faiss": lambda: index.search(Q[:size], K)[1],
    }


def mnist(size, X, y, Q, truth):
    model = KNeighborsClassifier(1, algorithm="brute").fit(X, y)
    index, search = flat_index(X), by_products(X, 1)
    return {
        "scikit-learn": lambda: model.predict(Q[:size]),
        "NumPy": lambda: y[search(Q[:size])],
        "faiss": lambda: y[index.search(Q[:size], 1)[1]],
    }


def three_dimensions(size, X, Q):
    return {
        "SciPy": lambda: cKDTree(X).query(Q[:size], K)[1],
        "scikit-learn": lambda: NearestNeighbors(algorithm="kd_tree").fit(X).kneighbors(Q[:size], K)[1],
    }


ROWS = {
    "knn-one": one,
    "knn-one-cosine": one_cosine,
    "knn-batch": batch,
    "knn-glove": batch,
    "knn-clusters": batch,
    "knn-manhattan": manhattan,
    "knn-mnist": mnist,
    "knn-3d": three_dimensions,
}
