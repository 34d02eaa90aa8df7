"""Native peers of VectorIndex, under cosine distance. Each row gives {peer: the function to time}."""

import faiss
import neighbors
import numpy as np
from neighbors import K

RECALL = 0.95


def exact(size, X, Q, truth):
    return neighbors.one_cosine(size, X, Q)


def build_graph(X):
    graph = faiss.IndexHNSWFlat(X.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
    graph.add(X / np.linalg.norm(X, axis=1, keepdims=True))
    return graph


def tuned_search(graph, Q, truth):
    """Searches one query at a time, at the least `ef` that reaches the recall."""
    low, high = K - 1, 2048
    while high - low > 1:
        graph.hnsw.efSearch = round((low * high) ** 0.5)
        hits = sum(np.isin(found, wanted).sum() for found, wanted in zip(graph.search(Q, K)[1], truth))
        if hits >= RECALL * K * len(Q):
            high = graph.hnsw.efSearch
        else:
            low = graph.hnsw.efSearch
    graph.hnsw.efSearch = high
    return lambda: [graph.search(q[None], K)[1][0] for q in Q]


def recall(size, X, Q, truth):
    return {"faiss HNSW": tuned_search(build_graph(X), Q[:size], truth)}


def ready(size, X, Q, truth):
    def build():
        graph = build_graph(X)
        return lambda: tuned_search(graph, Q[:size], truth)()

    return {"faiss HNSW": build}


ROWS = {
    f"vectors-{name}-{dataset}": peers
    for name, peers in {"exact": exact, "recall": recall, "ready": ready}.items()
    for dataset in ("embeddings", "glove")
}
