"""Naive Bayes, the vectorisers, the scalers and the imputer."""

import re

import numpy as np
from sklearn import impute, naive_bayes, preprocessing
from sklearn.feature_extraction import text

DOCUMENTS = [
    "The quick brown fox; the lazy dog's QUICK nap.",
    "Café naïve ÉCOLE école, Straße ΣΟΦΟΣ İstanbul x_y 42 ٤٢ ²³",
    "",
    "a I",
    "dog dog dog fox 東京 東京都 ｆｕｌｌ 𝒜𝒜 ﬁne 🙂🙂 don't",
    "constructor __proto__ the dog the fox the nap",
    "brown dog, quick dog; e-mail me@example.org at 3.14",
]
QUERIES = ["the unseen DOG and the quick brown fox", "", "cafe CAFÉ 東京 __proto__ constructor"]


def snake(options):
    plain = {re.sub("[A-Z]", lambda m: "_" + m[0].lower(), name): value for name, value in options.items()}
    return {name: tuple(value) if name.endswith("_range") else value for name, value in plain.items()}


def models(random):
    y = random.integers(3, size=90)
    data = {
        "GaussianNB": (random.normal(size=(90, 7)) * (1 + y[:, None]) + y[:, None]).round(2) * (random.random((90, 7)) < 0.7),
        "MultinomialNB": random.poisson(0.4 + (np.arange(9) % 3 == y[:, None])),
        "BernoulliNB": random.poisson(0.4 + (np.arange(9) % 3 == y[:, None])),
        "CategoricalNB": (random.integers(3, size=(90, 5)) + (random.random((90, 5)) < y[:, None] / 2)) % 3,
    }
    priors = [0.2, 0.5, 0.3]
    discrete = [{}, {"alpha": 0.3, "fitPrior": False}, {"classPrior": priors}]
    settings = {
        "GaussianNB": [{}, {"priors": priors, "varSmoothing": 0.01}],
        "MultinomialNB": discrete,
        "BernoulliNB": [*discrete, {"binarize": 1.0}],
        "CategoricalNB": discrete,
    }
    weights = random.uniform(0, 3, size=70).round(2)
    cases = []
    for kind, X in data.items():
        # scikit-learn's smoothing of variances ignores weights, so the weighted case has none.
        weighted = {"varSmoothing": 0} if kind == "GaussianNB" else {}
        for options, sample_weight in [*((options, None) for options in settings[kind]), (weighted, weights)]:
            model = getattr(naive_bayes, kind)(**snake(options)).fit(X[:70], y[:70], sample_weight=sample_weight)
            names = ["classCount", "classPrior", "theta", "var", "classLogPrior", "featureCount", "featureLogProb", "categoryCount"]
            fitted = {name: getattr(model, f"{key}_", None) for name, key in zip(names, snake(dict.fromkeys(names)))}
            cases.append(
                {
                    "kind": kind,
                    "options": options,
                    "sampleWeight": sample_weight,
                    "predict": model.predict(X[70:]),
                    "predictProba": model.predict_proba(X[70:]),
                    "predictLogProba": model.predict_log_proba(X[70:]),
                    "fitted": {name: value for name, value in fitted.items() if value is not None},
                }
            )
    return {"data": data, "y": y[:70], "cases": cases}


def vectorizers():
    settings = [
        ("CountVectorizer", {}),
        ("CountVectorizer", {"lowercase": False, "binary": True}),
        ("CountVectorizer", {"ngramRange": [1, 3], "stopWords": ["the", "at"]}),
        ("CountVectorizer", {"ngramRange": [2, 2], "stripAccents": "unicode"}),
        ("CountVectorizer", {"minDf": 2, "maxDf": 0.5}),
        ("CountVectorizer", {"minDf": 0.3}),
        ("CountVectorizer", {"maxFeatures": 4}),
        ("CountVectorizer", {"vocabulary": ["fox", "absent", "dog"]}),
        ("TfidfVectorizer", {}),
        ("TfidfVectorizer", {"sublinearTf": True, "smoothIdf": False, "norm": "l1", "ngramRange": [1, 2]}),
        ("TfidfVectorizer", {"useIdf": False, "binary": True}),
        ("TfidfVectorizer", {"norm": None, "minDf": 2}),
    ]
    cases = []
    for kind, options in settings:
        model = getattr(text, kind)(**snake(options))
        fitted = model.fit_transform(DOCUMENTS).toarray()
        terms, later = model.get_feature_names_out(), model.transform(QUERIES).toarray()
        cases.append({"kind": kind, "options": options, "terms": terms, "fitted": fitted, "later": later})
    return {"documents": DOCUMENTS, "queries": QUERIES, "cases": cases}


def with_nulls(X):
    return np.where(np.isnan(X), None, X)


def tables(random):
    X = (random.normal(size=(40, 4)) * [1, 100, 0, 2] + [0, 1e6, 7, 3]).round(0)
    X[random.random(X.shape) < 0.15] = np.nan
    settings = [
        (preprocessing.StandardScaler, [{}, {"withMean": False}, {"withStd": False}]),
        (preprocessing.MinMaxScaler, [{}, {"featureRange": [-2, 3], "clip": True}]),
        (impute.SimpleImputer, [{}, {"strategy": "median"}, {"strategy": "most_frequent"}, {"strategy": "constant", "fillValue": -1}]),
    ]
    cases = [
        {"kind": Type.__name__, "options": options, "later": with_nulls(Type(**snake(options)).fit(X[:12]).transform(X[12:]))}
        for Type, variants in settings
        for options in variants
    ]
    return {"X": with_nulls(X[:12]), "Q": with_nulls(X[12:]), "cases": cases}


def make():
    random = np.random.default_rng(5)
    return {"models": models(random), "vectorizers": vectorizers(), "tables": tables(random)}
