"""Tries the exporter on what it must refuse, and prints each error as JSON. The argument is an empty folder."""

import json
import os
import sys
import warnings
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from lanewise_export import dump
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier


class MyRidge(Ridge):
    pass


class MyScaler(StandardScaler):
    pass


class MyPipeline(Pipeline):
    pass


warnings.simplefilter("ignore")
X = np.arange(40.0).reshape(20, 2)
y = np.arange(20) % 2
both = np.c_[y, 1 - y]
days = pd.DataFrame({"day": pd.to_datetime(y, unit="D")})
diverged = Ridge().fit(X, y)
diverged.coef_[0] = np.nan


def after(*steps, X=X):
    return make_pipeline(*steps, Ridge()).fit(X, y)


MODELS = {
    "a subclass of a model": MyRidge().fit(X, y),
    "a subclass of a step": after(StandardScaler(), MyScaler()),
    "a subclass of Pipeline": MyPipeline([("ridge", Ridge())]).fit(X, y),
    "another step": after(PolynomialFeatures()),
    "a function among columns": after(make_column_transformer((FunctionTransformer(np.log1p), [0]))),
    "another model": CalibratedClassifierCV(LogisticRegression(), cv=2).fit(X, y),
    "a transformed target": TransformedTargetRegressor().fit(X, y),
    "no model": make_pipeline(StandardScaler()).fit(X),
    "a string": "model.pkl",
    "a custom init": GradientBoostingRegressor(init=Ridge(), n_estimators=1).fit(X, y),
    "a forest of two targets": RandomForestRegressor(1).fit(X, both),
    "a tree of two targets": DecisionTreeClassifier().fit(X, both),
    "a linear model of two targets": Ridge().fit(X, both),
    "several labels to a row": RidgeClassifier().fit(X, both),
    "a search without refit": GridSearchCV(Ridge(), {"alpha": [1]}, cv=2, refit=False).fit(X, y),
    "dates as categories": after(OneHotEncoder(), X=days),
    "huge labels": DecisionTreeClassifier().fit(X, y + 2**60),
    "scaling in float32": after(OneHotEncoder(dtype=np.float32), StandardScaler(with_mean=False)),
    "NaN coefficients": diverged,
    "an unfitted model": Ridge(),
    "an unfitted pipeline": make_pipeline(StandardScaler(), Ridge()),
    "an unfitted search": GridSearchCV(Ridge(), {"alpha": [1]}),
}


def error_of(model):
    try:
        dump(model, Path(sys.argv[1], "model.json"))
    except Exception as error:  # noqa: BLE001
        return f"{type(error).__name__}: {error}"


errors = {name: error_of(model) for name, model in MODELS.items()}
with mock.patch.object(os, "fsync", side_effect=OSError("No space left on device")):
    errors["a full disk"] = error_of(Ridge().fit(X, y))
print(json.dumps(errors))
