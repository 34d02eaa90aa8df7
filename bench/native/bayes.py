"""Native peers for naive Bayes, text and the choice of k."""

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline


def gaussian(size, X, y, **_):
    return {"scikit-learn": lambda: GaussianNB().fit(X[:size], y[:size]).predict(X[:size])}


def text(size, X, y):
    word = lambda i, id: f"{'W' if i % 12 == 0 else 'w'}{int(id):x}{'.' if i % 12 == 11 else ''}"
    documents = [" ".join(word(i, id) for i, id in enumerate(ids)) for ids in X[:size].tolist()]

    def run():
        model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(documents, y[:size])
        return lambda: model.predict(documents)

    return {"scikit-learn": run}


def select_k(size, X, y, **_):
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": range(1, 31)}, refit=False)
    return {"scikit-learn GridSearchCV": lambda: search.fit(X[:size], y[:size]).cv_results_["mean_test_score"]}


ROWS = {"gaussian-nb": gaussian, "gaussian-nb-75": gaussian, "text": text, "select-k": select_k}
