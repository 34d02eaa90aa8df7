"""scikit-learn on one core and on two. Only the times are used."""

from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import NearestNeighbors
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits


def by_cores(work):
    def run(n_jobs):
        work(n_jobs)
        return []

    return {f"n_jobs={n_jobs}": lambda n_jobs=n_jobs: run(n_jobs) for n_jobs in [1, 2]}


def forest(_, X, y, **__):
    return by_cores(lambda n_jobs: RandomForestClassifier(20, n_jobs=n_jobs, random_state=0).fit(X, y))


def knn(_, X, Q):
    indexes = {n_jobs: NearestNeighbors(algorithm="brute", n_jobs=n_jobs).fit(X) for n_jobs in [1, 2]}

    def search(n_jobs):
        # Its brute search takes its threads from OpenMP, whatever n_jobs says.
        with threadpool_limits(n_jobs, user_api="openmp"):
            indexes[n_jobs].kneighbors(Q, 10)

    return by_cores(search)


def folds(_, X, y, **__):
    return by_cores(lambda n_jobs: cross_val_score(DecisionTreeClassifier(random_state=0), X, y, cv=10, n_jobs=n_jobs))


ROWS = {"pool-forest": forest, "pool-knn": knn, "pool-folds": folds}
