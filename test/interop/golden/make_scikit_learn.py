"""Writes scikit-learn-VERSION.json.gz: exported models of synthetic data, with scikit-learn's own answers.

Run it with scikit-learn 1.3 and with the newest, with python/ on PYTHONPATH. An argument names another file to write.
"""

import copy
import gzip
import json
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sklearn
from lanewise_export import dump
from sklearn import ensemble, linear_model, svm, tree
from sklearn.base import is_classifier
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
)

Case = tuple[str, Any, Any, Any]
VERSION = tuple(int(part) for part in sklearn.__version__.split(".")[:2])
ROWS = 300
NUMBERS = ["age", "year", "count"]
FOREST: dict[str, Any] = {"n_estimators": 4, "max_depth": 4, "random_state": 0}
BOOSTED: dict[str, Any] = {"n_estimators": 3, "learning_rate": 0.3, "random_state": 0}
HISTOGRAM: dict[str, Any] = {"max_iter": 3, "max_leaf_nodes": 8, "min_samples_leaf": 5, "learning_rate": 0.3}


def make_table() -> tuple[Any, Any]:
    random = np.random.RandomState(0)

    def with_gaps(values: Any, gap: object) -> Any:
        return pd.Series([gap if random.rand() < 0.15 else value for value in values.tolist()], dtype=object)

    frame = pd.DataFrame(
        {
            "age": random.normal(40, 12, ROWS).round(2),
            "year": random.randint(1990, 2020, ROWS).astype(float),
            "count": random.randint(-1, 4, ROWS).astype(float),
            "with gaps": with_gaps(random.normal(size=ROWS).round(3), np.nan).astype(float),
            "empty": np.nan,
            "plan": random.choice(["pro", "basic", 'é, "x"', "rare", "odd"], ROWS, p=[0.4, 0.3, 0.2, 0.05, 0.05]),
            "city": with_gaps(random.choice(["Oslo", "Lima", "Pune", "?"], ROWS), np.nan),
            "tier": with_gaps(random.choice(["a", "b"], ROWS), None),
            "zone": with_gaps(random.choice([0, 1, 7, 40], ROWS), np.nan).astype(float),
            "is new": random.rand(ROWS) < 0.5,
        }
    ).astype({"plan": object})
    signal = (frame["age"] - 40) / 12 + (frame["year"] - 2005) / 10 + frame["with gaps"].fillna(2) - frame["is new"]
    signal += 2 * (frame["count"] == -1) + 2 * frame["plan"].isin(["basic", "rare"]) + 2 * frame["tier"].isna()
    signal += 2 * (frame["city"] == "Lima") - 2 * frame["city"].isna() + 2 * (frame["zone"] == 7) - frame["zone"].isna()
    return frame, (signal + random.normal(size=ROWS) / 4).to_numpy()


FRAME, VALUE = make_table()
POSITIVE = np.exp(VALUE / 4)
TWO = VALUE > np.median(VALUE)
THIRDS = np.digitize(VALUE, np.quantile(VALUE, [0.3, 0.7]))
THREE = np.array(["low", "mid", "high"])[THIRDS]
CODES = THIRDS * 5 - 3


def tree_cases() -> Iterator[Case]:
    plain, gaps = FRAME[NUMBERS], FRAME[[*NUMBERS, "with gaps", "is new"]]
    newer = gaps if VERSION >= (1, 6) else plain
    yield "tree of strings", tree.DecisionTreeClassifier(max_depth=5, random_state=0), gaps, THREE
    yield "tree of a matrix", tree.DecisionTreeRegressor(max_depth=5, random_state=0), gaps.to_numpy(float), VALUE
    yield "tree of one leaf", tree.DecisionTreeRegressor(min_samples_split=ROWS + 1), plain, VALUE
    yield "tree of one class", tree.DecisionTreeClassifier(), plain, np.full(ROWS, "only")
    yield "pruned", tree.DecisionTreeClassifier(max_leaf_nodes=20, ccp_alpha=0.01, random_state=0), plain, TWO * 1.0
    yield "extra tree classifier", tree.ExtraTreeClassifier(max_depth=4, random_state=0), newer, TWO
    yield "extra tree regressor", tree.ExtraTreeRegressor(max_depth=4, random_state=0), newer, VALUE
    yield "forest classifier", ensemble.RandomForestClassifier(class_weight="balanced", **FOREST), newer, CODES
    yield "forest regressor", ensemble.RandomForestRegressor(criterion="poisson", **FOREST), newer, POSITIVE
    yield "extra trees classifier", ensemble.ExtraTreesClassifier(**FOREST), newer, THREE
    yield "extra trees regressor", ensemble.ExtraTreesRegressor(**FOREST), newer, VALUE
    for loss in ["squared_error", "absolute_error", "huber", "quantile"]:
        yield f"boosting {loss}", ensemble.GradientBoostingRegressor(loss=loss, **BOOSTED), plain, VALUE
    for loss in ["log_loss", "exponential"]:
        yield f"boosting {loss}", ensemble.GradientBoostingClassifier(loss=loss, **BOOSTED), plain, VALUE > 0
    yield "boosting of three", ensemble.GradientBoostingClassifier(subsample=0.7, **BOOSTED), plain, THREE
    yield "boosting from zero", ensemble.GradientBoostingClassifier(init="zero", **BOOSTED), plain, TWO
    for loss in ["squared_error", "absolute_error", "poisson", "gamma", "quantile"]:
        model = ensemble.HistGradientBoostingRegressor(loss=loss, quantile=0.8, **HISTOGRAM)
        yield f"histogram {loss}", model, gaps, POSITIVE
    coded = FRAME[["age", "zone", "with gaps"]]
    for name, y in [("two", TWO), ("three", CODES)]:
        model = ensemble.HistGradientBoostingClassifier(categorical_features=[1], **HISTOGRAM)
        yield f"histogram of {name}", model, coded, y
    ordinal = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    columns = make_column_transformer((StandardScaler(), ["age"]), (ordinal, ["plan", "city"]))
    model = ensemble.HistGradientBoostingRegressor(categorical_features=[1, 2], **HISTOGRAM)
    yield "histogram of ordinal codes", make_pipeline(columns, model), FRAME, VALUE
    if VERSION >= (1, 4):
        types = dict.fromkeys(["plan", "city", "zone"], "category")
        model = ensemble.HistGradientBoostingRegressor(categorical_features="from_dtype", **HISTOGRAM)
        yield "histogram of pandas categories", model, FRAME[["age", *types, "with gaps"]].astype(types), VALUE


def linear_cases() -> Iterator[Case]:
    X = (FRAME[NUMBERS] - [40, 2005, 1]) / [16, 8, 1]
    regressors = """ARDRegression BayesianRidge ElasticNet ElasticNetCV GammaRegressor HuberRegressor Lars LarsCV Lasso
        LassoCV LassoLars LassoLarsCV LassoLarsIC LinearRegression OrthogonalMatchingPursuit OrthogonalMatchingPursuitCV
        PassiveAggressiveRegressor PoissonRegressor Ridge RidgeCV SGDRegressor TheilSenRegressor TweedieRegressor"""

    def seeded(model: Any) -> Any:
        wanted = {"random_state": 0, "alpha": 0.01, "max_subpopulation": 50}
        return model.set_params(**{key: value for key, value in wanted.items() if key in model.get_params()})

    for name in regressors.split():
        yield name, seeded(getattr(linear_model, name)()), X, POSITIVE
    yield "QuantileRegressor", seeded(linear_model.QuantileRegressor(solver="highs")), X, VALUE
    yield "LinearSVR", svm.LinearSVR(random_state=0), X, VALUE
    yield "Tweedie with a log link", linear_model.TweedieRegressor(power=1.5), X, POSITIVE
    yield "no intercept, and y as a column", linear_model.Ridge(fit_intercept=False), X.to_numpy(), VALUE[:, None]
    for size, y in [("two", TWO), ("three", THREE)]:
        models = [
            linear_model.LogisticRegression(),
            linear_model.LogisticRegressionCV(Cs=2, cv=2),
            linear_model.RidgeClassifier(),
            linear_model.RidgeClassifierCV(),
            linear_model.Perceptron(),
            linear_model.PassiveAggressiveClassifier(),
            svm.LinearSVC(fit_intercept=False),
        ]
        for model in models:
            yield f"{type(model).__name__} of {size}", seeded(model), X, y
        for loss in ["hinge", "log_loss", "modified_huber"]:
            yield f"SGD {loss} of {size}", seeded(linear_model.SGDClassifier(loss=loss)), X, y
        if VERSION < (1, 7):
            for scheme in ["ovr", "multinomial"]:
                yield f"{scheme} of {size}", linear_model.LogisticRegression(multi_class=scheme), X, y
            yield f"liblinear of {size}", seeded(linear_model.LogisticRegression(solver="liblinear")), X, y


def name_of(step: object) -> str:
    return " ".join(repr(step).split())


def preparations() -> Iterator[tuple[str, Any, Any]]:
    numbers, words = FRAME[[*NUMBERS, "with gaps"]], FRAME[["plan", "city", "tier", "zone", "is new"]]
    scalers = [
        StandardScaler(),
        StandardScaler(with_mean=False),
        MinMaxScaler((-1, 3)),
        MinMaxScaler(clip=True),
        MaxAbsScaler(),
        RobustScaler(),
        *([MaxAbsScaler(clip=True)] if VERSION >= (1, 8) else []),
    ]
    for scaler in scalers:
        yield f"median, {scaler}", make_pipeline(SimpleImputer(strategy="median"), scaler), numbers
    steps = [StandardScaler(), MinMaxScaler(clip=True), SimpleImputer(add_indicator=True), RobustScaler()]
    yield "scalers, then an imputer", make_pipeline(*steps), FRAME[["empty", *numbers]]
    for imputer in [
        SimpleImputer(add_indicator=True),
        SimpleImputer(keep_empty_features=True),
        SimpleImputer(strategy="constant", fill_value=-5),
    ]:
        yield name_of(imputer), imputer, FRAME[["empty", *numbers]]
    marked = SimpleImputer(missing_values=-1, add_indicator=True)
    yield "a marker of -1", make_pipeline(marked, StandardScaler()), FRAME[NUMBERS]
    encoders = [
        OneHotEncoder(),
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        OneHotEncoder(handle_unknown="ignore", drop="first", dtype=np.int8, sparse_output=False),
        OneHotEncoder(handle_unknown="ignore", drop="if_binary", min_frequency=30),
        OneHotEncoder(handle_unknown="infrequent_if_exist", drop="first", max_categories=3),
        *([OneHotEncoder(handle_unknown="warn", min_frequency=30)] if VERSION >= (1, 6) else []),
        OrdinalEncoder(encoded_missing_value=-2),
        OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=9, encoded_missing_value=-2, min_frequency=30),
    ]
    for encoder in encoders:
        yield name_of(encoder), encoder, words
    listed = OneHotEncoder(categories=[["pro", "never", "basic"]], drop=["never"], handle_unknown="ignore")
    yield "listed categories", listed, FRAME[["plan"]]
    unknown = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)
    yield "codes, imputed and scaled", make_pipeline(unknown, SimpleImputer(), StandardScaler()), words
    for imputer, names in [
        (SimpleImputer(strategy="most_frequent", add_indicator=True), ["plan", "city"]),
        (SimpleImputer(strategy="constant"), ["plan", "city", "tier"]),
        (SimpleImputer(strategy="most_frequent", missing_values=None, add_indicator=True), ["tier"]),
        (SimpleImputer(strategy="most_frequent", missing_values="rare"), ["plan"]),
        (SimpleImputer(strategy="most_frequent"), ["zone", "count"]),
    ]:
        for policy in ["error", "ignore"]:
            steps = [copy.deepcopy(imputer), OneHotEncoder(handle_unknown=policy)]
            yield f"{name_of(imputer)}, {policy}", make_pipeline(*steps), FRAME[names]
    inner = make_column_transformer((RobustScaler(), [0]), ("drop", [1]), remainder=SimpleImputer(add_indicator=True))
    nested = ColumnTransformer(
        [
            ("numbers", Pipeline([("skip", "passthrough"), ("inner", inner)]), list(numbers)),
            ("words", OneHotEncoder(handle_unknown="ignore"), ["city", "plan"]),
            ("again", "passthrough", ["age"]),
            ("nothing", StandardScaler(), []),
            ("dropped", "drop", ["empty", "tier", "zone"]),
        ],
        remainder="passthrough",
        transformer_weights={"numbers": -0.3, "words": 2.5},
    )
    yield "nested, with weights", nested, FRAME
    parts = [(SimpleImputer(), ["with gaps"]), (OrdinalEncoder(), ["plan"]), ("passthrough", ["age"])]
    by_name = make_column_transformer((StandardScaler(), ["passthrough__age"]), remainder="passthrough")
    framed = make_pipeline(make_column_transformer(*parts), by_name).set_output(transform="pandas")
    yield "frames between steps", framed, FRAME
    sparse = make_column_transformer((OneHotEncoder(), ["plan"]), ("passthrough", NUMBERS), sparse_threshold=1)
    yield "sparse, then scaled", make_pipeline(sparse, StandardScaler(with_mean=False), MaxAbsScaler()), FRAME
    both = make_column_transformer((OneHotEncoder(), ["count"]), (StandardScaler(), ["age", "count"]))
    yield "one column in two ways", both, FRAME
    by_place = make_column_transformer((StandardScaler(), slice(0, 2)), (OneHotEncoder(handle_unknown="ignore"), [3]))
    yield "columns by place", by_place, FRAME[["age", "year", "city", "plan"]].to_numpy()


def cases() -> Iterator[Case]:
    yield from tree_cases()
    yield from linear_cases()
    for name, steps, X in preparations():
        forest = ensemble.RandomForestRegressor(2, max_depth=4, random_state=0)
        yield f"{name}: trees", make_pipeline(copy.deepcopy(steps), forest), X, VALUE
        yield f"{name}: linear", make_pipeline(steps, linear_model.Ridge()), X, VALUE
    scaled = Pipeline([("scale", StandardScaler()), ("tree", tree.DecisionTreeClassifier(random_state=0))])
    yield "a search", GridSearchCV(scaled, {"tree__max_depth": [1, 3]}, cv=2), FRAME[NUMBERS], THREE


def leaves_of(model: Any, X: Any) -> Any:
    """A row of node numbers for each row, or None for a linear model."""
    model = getattr(model, "best_estimator_", model)
    if isinstance(model, Pipeline):
        for _, step in model.steps[:-1]:
            X = step.transform(X)
        return leaves_of(model[-1], X)
    if hasattr(model, "_predictors"):
        # Histogram boosting has no `apply`, so each leaf is given its own number as its value.
        numbered = copy.deepcopy(model)
        numbered._baseline_prediction[:] = 0
        for stage in numbered._predictors:
            for predictor in stage:
                predictor.nodes["value"] = np.arange(len(predictor.nodes))
        sums = np.stack(list(numbered._staged_raw_predict(X)), axis=1)
        return np.diff(sums, axis=1, prepend=0).reshape(len(sums), -1).astype(int)
    return model.apply(X).reshape(X.shape[0], -1).astype(int) if hasattr(model, "apply") else None


def table_like(X: Any, rows: list[list[Any]]) -> Any:
    if isinstance(X, np.ndarray):
        return np.array(rows, dtype=X.dtype)
    columns = {}
    for j, name in enumerate(X):
        cells = [row[j] for row in rows]
        columns[name] = pd.Series(cells, dtype=object if name in ("plan", "city", "tier") else None)
    return pd.DataFrame(columns)


def changed(row: list[Any], column: int, cell: object) -> list[Any]:
    return [*row[:column], cell, *row[column + 1 :]]


def edge_rows(model: Any, X: Any, rows: list[list[Any]], columns: list[int]) -> list[list[Any]]:
    """Rows on both sides of thresholds, found by bisection on scikit-learn's own leaves."""
    starts = [(row, j, 30 if i % 2 else -30) for i, row in enumerate(rows) for j in columns if not np.isnan(row[j])]

    def leaves_at(cells: Any) -> Any:
        moved = [changed(row, j, cell) for (row, j, _), cell in zip(starts, cells, strict=True)]
        return leaves_of(model, table_like(X, moved))

    if not starts or leaves_of(model, X) is None:
        return []
    near = np.array([row[j] for row, j, _ in starts], dtype=float)
    far = near + [distance for _, _, distance in starts]
    own = leaves_at(near)
    has_edge = (leaves_at(far) != own).any(axis=1)
    while (has_edge & (np.nextafter(near, far) != far) & (abs(near - far) > 1e-20)).any():
        middle = (near + far) / 2
        stays = (leaves_at(middle) == own).all(axis=1)
        near, far = np.where(stays, middle, near), np.where(stays, far, middle)
    return [
        changed(row, j, float(cell))
        for (row, j, _), a, b, is_edge in zip(starts, near, far, has_edge, strict=True)
        if is_edge
        for cell in (np.nextafter(a, a + (a - b) * 2), a, b, np.nextafter(b, b + (b - a) * 2))
    ]


def plain_rows(rows: list[list[Any]]) -> list[list[Any]]:
    return [[None if pd.isna(cell) else cell for cell in row] for row in rows]


def record(name: str, model: Any, X: Any, y: Any) -> dict[str, Any]:
    model.fit(X, y)
    with tempfile.TemporaryDirectory() as folder:
        dump(model, Path(folder, "model.json"))
        contents = Path(folder, "model.json").read_text()
    names = None if isinstance(X, np.ndarray) else list(X)
    rows = np.asarray(X if names is None else X.astype(object))[:16].tolist()
    refused, numeric = [], []
    for j in range(X.shape[1]):
        column = names[j] if names else None
        cells: list[Any] = [None if column == "tier" else np.nan]
        if any(isinstance(row[j], str) for row in rows):
            cells += ["unseen", "rare", "never", "?"]
        elif column != "is new":
            cells += [3.0, -1.0, -60.0, 100.0]
            if column != "zone" and not (column == "count" and '"encode"' in contents):
                numeric.append(j)
        for row in [changed(rows[j], j, cell) for cell in cells]:
            try:
                model.predict(table_like(X, [row]))
                rows.append(row)
            except ValueError:
                refused.append(row)
    rows += edge_rows(model, X, rows[:4], numeric)
    table = table_like(X, rows)
    golden = {
        "name": name,
        "contents": contents,
        "names": names,
        "rows": plain_rows(rows),
        "refused": plain_rows(refused),
    }
    if (leaves := leaves_of(model, table)) is not None:
        golden["leaves"] = leaves.tolist()
    if not is_classifier(model):
        return golden | {"outputs": model.predict(table).reshape(-1, 1).tolist()}
    golden |= {"classes": model.classes_.tolist(), "labels": model.predict(table).tolist()}
    for key, method in [("outputs", "predict_proba"), ("raw", "decision_function")]:
        if hasattr(model, method):
            golden[key] = getattr(model, method)(table).reshape(len(rows), -1).tolist()
    return golden


def main() -> None:
    warnings.simplefilter("ignore")
    golden = {"version": sklearn.__version__, "cases": [record(*case) for case in cases()]}
    default = Path(__file__).with_name(f"scikit-learn-{VERSION[0]}.{VERSION[1]}.json.gz")
    text = json.dumps(golden, allow_nan=False, separators=(",", ":"))
    Path(sys.argv[1] if sys.argv[1:] else default).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
