"""A ColumnTransformer of text, numbers and categories, and the models that follow it."""

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

WORDS = [f"w{i:02}" for i in range(40)]


def table(random, rows):
    documents = lambda most: [" ".join(random.choice(WORDS, random.integers(1, most))) for _ in range(rows)]
    return pd.DataFrame(
        {
            "weight": random.uniform(0, 2, rows).round(3),
            "title": documents(4),
            "id": np.arange(rows),
            "age": np.where(random.random(rows) < 0.15, np.nan, random.integers(18, 80, rows)),
            "town": random.choice(["Bern", "Lima", "Oslo"], rows),
            "body": documents(9),
            "floor": random.integers(0, 4, rows),
            "size": random.normal(50, 10, rows).round(2),
        }
    )


def columns(scaler):
    return ColumnTransformer(
        [
            ("body", TfidfVectorizer(), "body"),
            ("numbers", make_pipeline(SimpleImputer(strategy="median"), scaler), ["size", "age"]),
            ("id", "drop", ["id"]),
            ("categories", OneHotEncoder(), ["town", "floor"]),
            ("title", CountVectorizer(min_df=3), "title"),
        ],
        remainder="passthrough",
        sparse_threshold=0,
    )


def records(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def make():
    random = np.random.default_rng(0)
    X, Q = table(random, 90), table(random, 8)
    y = X["size"] / 10 + X.body.str.contains("w0") * 2 + (X.town == "Oslo") + random.normal(0, 0.3, len(X))
    labels = y > y.median()
    scaled = columns(StandardScaler()).fit(X)
    after = lambda model, target: make_pipeline(columns(MinMaxScaler(clip=True)), model).fit(X, target)
    search = GridSearchCV(
        make_pipeline(columns(StandardScaler()), Ridge()),
        {"columntransformer__body__min_df": [1, 5, 7]},
        cv=KFold(3),
    ).fit(X, y)
    return {
        "X": records(X),
        "Q": records(Q),
        "y": y.to_numpy(),
        "labels": labels.to_numpy(),
        "names": scaled.get_feature_names_out(),
        "transformed": scaled.transform(Q),
        "predictions": {
            "Ridge": after(Ridge(), y).predict(Q),
            "KNeighborsRegressor": after(KNeighborsRegressor(), y).predict(Q),
        },
        "probabilities": {
            "LogisticRegression": after(LogisticRegression(solver="newton-cholesky", tol=1e-12), labels).predict_proba(Q),
            "MultinomialNB": after(MultinomialNB(), labels).predict_proba(Q),
            "GaussianNB": after(GaussianNB(), labels).predict_proba(Q),
        },
        "searchMeans": search.cv_results_["mean_test_score"],
    }
