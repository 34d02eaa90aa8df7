"""Writes a fitted scikit-learn model as JSON, for `importModel` in the JavaScript package `lanewise/interop`.

    from lanewise_export import dump
    dump(model, "model.json")

This file needs only scikit-learn 1.3 or later, and can be copied anywhere. The package's docs/interop.md describes the
format.
"""

from __future__ import annotations

import copy
import json
import math
import os
import uuid
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from sklearn import compose, ensemble, impute, linear_model, model_selection, pipeline, preprocessing, svm, tree
from sklearn.base import is_classifier
from sklearn.utils.validation import check_is_fitted

__all__ = ["UnsupportedModelError", "dump"]

Json = dict[str, Any]


class UnsupportedModelError(ValueError):
    """The model holds something whose answers Lanewise could not reproduce."""


def dump(model: object, path: str | os.PathLike[str]) -> None:
    """Writes a fitted model, pipeline or search to `path`. If that fails, what was at `path` stays as it was.

    Raises `UnsupportedModelError`, naming the step or option that cannot be exported, or scikit-learn's
    `NotFittedError`.
    """
    text = json.dumps(_describe(model), allow_nan=False, separators=(",", ":"))
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("x", encoding="ascii") as file:
            file.write(text + "\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _describe(model: object) -> Json:
    *transformers, estimator = _unwrap(model) or [model]
    write = _ESTIMATORS.get(type(estimator))
    if write is None:
        raise _unsupported(estimator, "as a model")
    check_is_fitted(estimator)
    first = [*transformers, estimator][0]
    if transformers:
        _tracer_for(first)
    names = getattr(first, "feature_names_in_", None)

    def trace(graph: _Graph) -> Json:
        return write(estimator, _trace_all(transformers, graph.columns(), graph), graph)

    graph = _Graph(first.n_features_in_, set())
    described = trace(graph)
    # JavaScript has one kind of missing cell. Whether it stands for None is known only after a look at every step.
    if nones := graph.met_none - graph.met_nan:
        graph = _Graph(first.n_features_in_, nones)
        described = trace(graph)
    if is_classifier(estimator):
        described["classes"] = [_scalar(label) for label in estimator.classes_]
    return {
        "format": "lanewise/scikit-learn",
        "version": 1,
        "scikitLearn": sklearn.__version__,
        "estimator": type(estimator).__name__,
        "columnCount": graph.column_count,
        "columnNames": None if names is None else list(names),
        "optionalColumns": sorted(graph.optional),
        "steps": graph.steps,
        **described,
    }


def _unwrap(model: Any) -> list[Any]:
    """The steps of nested pipelines and searches, in order."""
    if model is None or (isinstance(model, str) and model == "passthrough"):
        return []
    if type(model) is pipeline.Pipeline:
        return [inner for _, step in model.steps for inner in _unwrap(step)]
    if type(model) in _SEARCHES or _is_class(model, "sklearn.model_selection.", _HALVING_SEARCHES):
        if not model.refit:
            raise UnsupportedModelError(f"{type(model).__name__} with refit=False has no best estimator to export.")
        check_is_fitted(model)
        return _unwrap(model.best_estimator_)
    if _is_class(model, "sklearn.frozen.", ("FrozenEstimator",)):
        return _unwrap(model.estimator)
    return [model]


def _is_class(model: object, module: str, names: tuple[str, ...]) -> bool:
    """For classes that are experimental, or that some versions lack."""
    return type(model).__module__.startswith(module) and type(model).__name__ in names


def _unsupported(model: object, role: str) -> UnsupportedModelError:
    kind = type(model)
    message = f"{kind.__name__} (from {kind.__module__}) cannot be exported {role}."
    for base in kind.__mro__[1:]:
        if base in _ESTIMATORS or base in _TRANSFORMERS or base in _SEARCHES or base is pipeline.Pipeline:
            return UnsupportedModelError(f"{message} A subclass of {base.__name__} may give other answers.")
    return UnsupportedModelError(message)


def _is_nan(value: object) -> bool:
    return (isinstance(value, float | np.floating) and math.isnan(value)) or type(value).__name__ == "NAType"


def _scalar(value: object) -> str | float | bool | None:
    """A label, category or constant, as JavaScript will hold it. NaN becomes null."""
    if _is_nan(value):
        return None
    plain = value.item() if isinstance(value, np.generic) and value.dtype.kind in "biufU" else value
    if isinstance(plain, str) or (isinstance(plain, float) and math.isfinite(plain)):
        return plain
    if isinstance(plain, int) and abs(plain) <= 2**53:
        return plain
    raise UnsupportedModelError(
        f"The value {value!r} cannot be exported: use strings, booleans, finite floats or integers up to 2**53."
    )


def _numbers(values: Any) -> list[float]:
    """Flat, with whole numbers written short."""
    array = np.asarray(values, dtype=np.float64).ravel()
    if not np.isfinite(array).all():
        raise UnsupportedModelError("The model holds NaN or an infinity, so its fit has failed.")
    return [int(value) if value.is_integer() and abs(value) < 1e15 else value for value in array.tolist()]


# Preprocessing. Each supported step makes every feature from one column, so a pipeline is a list of scalar steps.


@dataclass(frozen=True)
class _Value:
    """A column, or what steps have made of it."""

    index: int
    column: int
    is_raw: bool = True  # It may still be an object, such as None.
    is_narrow: bool = False  # An encoder gave it fewer than 64 bits.


@dataclass(frozen=True)
class _Block:
    """The matrix that one transformer hands to the next."""

    values: list[_Value]
    is_sparse: bool = False


class _Graph:
    """The steps so far. Values are numbered with the columns first, and then one for each step."""

    def __init__(self, column_count: int, nones: set[int]) -> None:
        self.column_count = column_count
        self.nones = nones
        self.steps: list[Json] = []
        self.met_none: set[int] = set()
        self.met_nan: set[int] = set()
        self.optional: set[int] = set()  # The columns that are expected to have missing cells

    def columns(self) -> _Block:
        return _Block([_Value(column, column) for column in range(self.column_count)])

    def add(self, source: _Value, op: str, **fields: object) -> _Value:
        self.steps.append({"op": op, "of": source.index, **fields})
        is_raw = source.is_raw and op in ("replace", "require")
        return replace(source, index=self.column_count + len(self.steps) - 1, is_raw=is_raw)

    def meet(self, source: _Value, cell: object) -> None:
        """Notes how the training data spelt a missing cell."""
        if source.is_raw and (cell is None or _is_nan(cell)):
            self.optional.add(source.column)
        if source.is_raw and cell is None:
            self.met_none.add(source.column)
        elif source.is_raw and _is_nan(cell):
            self.met_nan.add(source.column)

    def can_hold(self, source: _Value, cell: object) -> bool:
        """False for the one of None and NaN that a missing cell does not stand for."""
        is_none = source.is_raw and source.column in self.nones
        return is_none if cell is None else not (is_none and _is_nan(cell))

    def require(self, block: _Block) -> _Block:
        """For a step that raises on NaN."""
        return replace(block, values=[self.add(value, "require") for value in block.values])

    def scale(self, block: _Block, op: str, operands: Any) -> _Block:
        if any(value.is_narrow for value in block.values):
            raise UnsupportedModelError(
                "Scaling after an encoder whose dtype is float32 or float16 cannot be exported."
            )
        # Only a column that was empty in training has NaN here, and then every cell becomes NaN.
        operands = np.broadcast_to(np.asarray(operands, dtype=np.float64), len(block.values))
        pairs = zip(block.values, operands, strict=True)
        return replace(block, values=[self.add(value, op, value=_scalar(operand)) for value, operand in pairs])

    def divide(self, block: _Block, divisors: Any) -> _Block:
        # scikit-learn multiplies a sparse matrix by the reciprocal, which rounds differently.
        return self.scale(block, "multiply", 1 / divisors) if block.is_sparse else self.scale(block, "divide", divisors)

    def clip(self, block: _Block, low: float, high: float) -> _Block:
        return replace(block, values=[self.add(v, "clip", min=float(low), max=float(high)) for v in block.values])

    def encode(self, source: _Value, categories: Any, codes: Iterable[object], unknown: object) -> _Value:
        for category in categories:
            self.meet(source, category)
        pairs = [pair for pair in zip(categories, codes, strict=False) if self.can_hold(source, pair[0])]
        return self.add(
            source,
            "encode",
            categories=[None if category is None else _scalar(category) for category, _ in pairs],
            codes=[_scalar(code) for _, code in pairs],
            unknown=_scalar(unknown),
        )


_Tracer = Callable[[Any, _Block, _Graph], _Block]


def _tracer_for(step: Any) -> _Tracer:
    trace = _TRANSFORMERS.get(type(step))
    if trace is None:
        raise _unsupported(step, "as a step")
    if not hasattr(step, "n_features_in_"):
        check_is_fitted(step, "n_features_in_")
    return trace


def _trace_all(steps: list[Any], block: _Block, graph: _Graph) -> _Block:
    for step in steps:
        block = _tracer_for(step)(step, block, graph)
    return block


def _trace_identity(step: Any, block: _Block, _: _Graph) -> _Block:
    """A fitted ColumnTransformer holds one of these for each "passthrough"."""
    if step.func is not None or step.validate:
        name = "validate=True" if step.func is None else getattr(step.func, "__name__", repr(step.func))
        raise UnsupportedModelError(f"FunctionTransformer({name}) cannot be exported as a step.")
    return block


def _trace_columns(step: Any, block: _Block, graph: _Graph) -> _Block:
    values: list[_Value] = []
    for name, transformer, _ in step.transformers_:
        indices = step._transformer_to_input_indices[name]
        if len(indices) == 0 or (isinstance(transformer, str) and transformer == "drop"):
            continue
        part = _trace_all(_unwrap(transformer), replace(block, values=[block.values[i] for i in indices]), graph)
        weight = (step.transformer_weights or {}).get(name)
        values += (part if weight is None else graph.scale(part, "multiply", weight)).values
    return _Block(values, bool(step.sparse_output_))


def _trace_imputer(step: Any, block: _Block, graph: _Graph) -> _Block:
    marker = step.missing_values
    flagged = step.indicator_.features_ if step.add_indicator else []
    values = block.values
    if step._fit_dtype.kind != "O":
        values = [replace(value, is_raw=False) for value in values]
    if marker is None:
        for value in values:
            graph.meet(value, None)
    if _is_nan(marker):
        graph.optional.update(value.column for value in values)
    else:
        values = [graph.add(value, "require") if graph.can_hold(value, math.nan) else value for value in values]
    target = None if marker is None else _scalar(marker)

    def matches(value: _Value) -> bool:
        # pandas.NA as the marker matches both None and NaN.
        return type(marker).__name__ == "NAType" or graph.can_hold(value, marker)

    # Before 1.8, a constant kept every column.
    keeps_all = step.keep_empty_features or (step.strategy == "constant" and not hasattr(step, "_fill_dtype"))
    filled = []
    for value, fill in zip(values, step.statistics_, strict=True):
        if _is_nan(fill) and not keeps_all:
            continue
        if fill is None:  # The most frequent cell was None, which is missing already.
            graph.meet(value, None)
        cast = np.array([fill], dtype=getattr(step, "_fill_dtype", step.statistics_.dtype))[0]
        by = None if cast is None else _scalar(cast)
        filled.append(graph.add(value, "replace", value=target, by=by) if matches(value) else value)
    for index in flagged:
        graph.meet(values[index], marker)
        filled.append(graph.add(values[index], "equals", value=target))
    return replace(block, values=filled)


def _trace_standard(step: Any, block: _Block, graph: _Graph) -> _Block:
    if step.with_mean:
        block = graph.scale(block, "add", -step.mean_)
    return graph.divide(block, step.scale_) if step.with_std else block


def _trace_robust(step: Any, block: _Block, graph: _Graph) -> _Block:
    if step.with_centering:
        block = graph.scale(block, "add", -step.center_)
    return graph.divide(block, step.scale_) if step.with_scaling else block


def _trace_min_max(step: Any, block: _Block, graph: _Graph) -> _Block:
    block = graph.scale(graph.scale(block, "multiply", step.scale_), "add", step.min_)
    return graph.clip(block, *step.feature_range) if step.clip else block


def _trace_max_abs(step: Any, block: _Block, graph: _Graph) -> _Block:
    block = graph.divide(block, step.scale_)
    return graph.clip(block, -1, 1) if getattr(step, "clip", False) else block


def _probe(encoder: Any, **options: object) -> Any:
    """What an encoder makes of each column's categories in order, and in the last row of an unknown one.

    The rules for dropped, infrequent and unknown categories differ among versions, so the encoder itself is asked.
    """
    rows = np.empty((max(map(len, encoder.categories_)) + 1, len(encoder.categories_)), dtype=object)
    for column, categories in enumerate(encoder.categories_):
        known = categories.tolist()
        for category in categories:
            if category is not None:
                _scalar(category)
        rows[:, column] = known[0]
        rows[: len(known), column] = known
        if encoder.handle_unknown != "error":
            rows[-1, column] = min(set(range(len(known) + 1)) - set(known))
    probe = copy.deepcopy(encoder).set_params(**options).set_output(transform="default")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return probe.transform(rows)


def _is_narrow(encoder: Any) -> bool:
    return np.dtype(encoder.dtype) in (np.float16, np.float32)


def _trace_ordinal(step: Any, block: _Block, graph: _Graph) -> _Block:
    table = _probe(step).astype(np.float64)
    values = []
    for value, categories, codes in zip(block.values, step.categories_, table.T, strict=True):
        unknown = "error" if step.handle_unknown == "error" else codes[-1]
        values.append(replace(graph.encode(value, categories, codes, unknown), is_narrow=_is_narrow(step)))
    return _Block(values)


def _trace_one_hot(step: Any, block: _Block, graph: _Graph) -> _Block:
    table = _probe(step, sparse_output=True, dtype=np.float64).tocsc()
    values: list[_Value] = []
    for value, categories, width in zip(block.values, step.categories_, step._n_features_outs, strict=True):
        # The place of each row's 1, or -1 if it has none
        codes = (table[:, len(values) : len(values) + width] @ np.arange(1, width + 1)).astype(int) - 1
        code = graph.encode(value, categories, codes, "error" if step.handle_unknown == "error" else codes[-1])
        code = replace(code, is_narrow=_is_narrow(step))
        values += [graph.add(code, "equals", value=place) for place in range(width)]
    return _Block(values, step.sparse_output)


# Models


def _check_one_output(model: object, count: int) -> None:
    if count != 1:
        raise UnsupportedModelError(f"{type(model).__name__} with {count} outputs cannot be exported: only one can.")


def _features(model: Any, block: _Block) -> list[int]:
    if len(block.values) != model.n_features_in_:
        raise UnsupportedModelError(
            f"{type(model).__name__} takes {model.n_features_in_} features, but its steps give {len(block.values)}."
        )
    return [value.index for value in block.values]


def _thresholds(thresholds: Any) -> list[float | None]:
    """A split that parts missing cells from all others has an infinite threshold, which is written as null."""
    is_infinite = thresholds == np.inf
    finite = _numbers(np.where(is_infinite, 0, thresholds))
    return [None if infinite else value for value, infinite in zip(finite, is_infinite.tolist(), strict=True)]


def _write_nodes(member: Any, rate: float) -> Json:
    nodes = member.tree_
    is_leaf = nodes.children_left < 0
    values = nodes.value[is_leaf, 0] * rate
    if is_classifier(member):  # Version 1.3 holds weights, and later ones hold shares.
        totals = values.sum(axis=1, keepdims=True)
        values = values / np.where(np.isclose(totals, 1, rtol=1e-14, atol=0) | (totals == 0), 1, totals)
    return {
        "left": nodes.children_left.tolist(),
        "right": nodes.children_right.tolist(),
        "feature": np.where(is_leaf, -1, nodes.feature).tolist(),
        "threshold": _thresholds(np.where(is_leaf, 0, nodes.threshold)),
        "missingLeft": np.where(is_leaf, 0, nodes.missing_go_to_left != 0).tolist(),
        "weight": _numbers(nodes.weighted_n_node_samples),
        "leaves": _numbers(values),
    }


def _takes_nan(model: Any) -> bool:
    """Asks the model, since the answer depends on the version, the criterion and the splitter."""
    probe = copy.copy(model)
    if hasattr(probe, "verbose"):
        probe.verbose, probe.n_jobs = 0, 1
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            probe.predict(np.full((1, model.n_features_in_), np.nan))
        except ValueError:
            return False
    return True


def _note_missing(values: list[_Value], graph: _Graph, nodes: Json, counts: Any) -> None:
    """A split that met no missing cell sends them to its larger child, so any other choice shows that it met some."""
    left, right, feature, missing_left = (np.array(nodes[key]) for key in ("left", "right", "feature", "missingLeft"))
    is_telling = (left >= 0) & (counts[left] != counts[right]) & (missing_left != (counts[left] > counts[right]))
    is_telling |= np.array([threshold is None for threshold in nodes["threshold"]])
    graph.optional.update(values[index].column for index in np.unique(feature[is_telling]))


def _write_trees(model: Any, members: Any, rate: float, block: _Block, graph: _Graph) -> Json:
    takes_nan = not block.is_sparse and _takes_nan(model)
    features = _features(model, block if takes_nan else graph.require(block))
    trees = [_write_nodes(member, rate) for member in members]
    if takes_nan:
        for member, written in zip(members, trees, strict=True):
            _note_missing(block.values, graph, written, member.tree_.n_node_samples)
    return {"features": features, "float32": True, "trees": trees}


def _write_forest(model: Any, block: _Block, graph: _Graph) -> Json:
    _check_one_output(model, model.n_outputs_)
    return {"kind": "forest", **_write_trees(model, getattr(model, "estimators_", [model]), 1, block, graph)}


def _write_boosting(model: Any, block: _Block, graph: _Graph) -> Json:
    if model.init is not None and not isinstance(model.init, str):
        name = type(model.init).__name__
        raise UnsupportedModelError(f"{type(model).__name__} with init={name} cannot be exported: use None or 'zero'.")
    link = "identity"
    if is_classifier(model):
        link = "softmax" if model.n_classes_ > 2 else "half-logit" if model.loss == "exponential" else "logit"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        baseline = model._raw_predict_init(np.zeros((1, model.n_features_in_), dtype=np.float32))
    trees = _write_trees(model, model.estimators_.ravel(), model.learning_rate, block, graph)
    return {"kind": "boosting", "link": link, "baseline": _numbers(baseline), **trees}


def _link_of(model: object, loss: object) -> str:
    links = {"IdentityLink": "identity", "LogLink": "log", "LogitLink": "logit", "MultinomialLogit": "softmax"}
    link = getattr(loss, "link", None)
    if not (type(loss).__module__.startswith("sklearn.") and _is_class(link, "sklearn.", tuple(links))):
        raise UnsupportedModelError(f"{type(model).__name__} with the loss {type(loss).__name__} cannot be exported.")
    return links[type(link).__name__]


def _write_histogram_nodes(predictor: Any) -> Json:
    nodes = predictor.nodes
    is_leaf = nodes["is_leaf"] != 0
    by_category = (nodes["is_categorical"] != 0) & ~is_leaf
    codes = np.arange(256)
    bitsets = predictor.raw_left_cat_bitsets
    return {
        "left": np.where(is_leaf, -1, nodes["left"].astype(int)).tolist(),
        "right": np.where(is_leaf, -1, nodes["right"].astype(int)).tolist(),
        "feature": np.where(is_leaf, -1, nodes["feature_idx"].astype(int)).tolist(),
        "threshold": _thresholds(np.where(is_leaf | by_category, 0, nodes["num_threshold"])),
        "missingLeft": np.where(is_leaf, 0, nodes["missing_go_to_left"]).tolist(),
        "weight": nodes["count"].tolist(),
        "leaves": _numbers(nodes["value"][is_leaf]),
        "leftCodes": {
            str(node): codes[(bitsets[nodes["bitset_idx"][node]][codes // 32] >> codes % 32) & 1 == 1].tolist()
            for node in np.flatnonzero(by_category)
        },
    }


def _write_histogram_boosting(model: Any, block: _Block, graph: _Graph) -> Json:
    _features(model, block)
    values = list(block.values)
    categorical = [] if model.is_categorical_ is None else np.flatnonzero(model.is_categorical_).tolist()
    if getattr(model, "_preprocessor", None) is not None:
        # From 1.4, the model has an encoder of its own, and puts the encoded columns first.
        encoder = model._preprocessor.named_transformers_["encoder"]
        encoded = _trace_ordinal(encoder, _Block([values[index] for index in categorical]), graph).values
        values = encoded + [value for index, value in enumerate(values) if index not in categorical]
    else:
        for index in categorical:
            known = model._bin_mapper.bin_thresholds_[index]
            values[index] = graph.encode(values[index], known, known, math.nan)
    predictors = [predictor for stage in model._predictors for predictor in stage]
    trees = [_write_histogram_nodes(predictor) for predictor in predictors]
    for predictor, written in zip(predictors, trees, strict=True):
        _note_missing(values, graph, written, predictor.nodes["count"])
    return {
        "kind": "boosting",
        "features": [value.index for value in values],
        "float32": False,
        "link": _link_of(model, model._loss),
        "baseline": _numbers(model._baseline_prediction),
        "trees": trees,
    }


def _logistic_link(model: Any) -> str:
    is_binary = len(model.classes_) == 2
    scheme = getattr(model, "multi_class", "auto")  # Removed in 1.8
    if scheme == "multinomial":
        return "half-logit" if is_binary else "softmax"
    if is_binary:
        return "logit"
    # Which solvers fit one class against the rest depends on the version, so the model is asked.
    probe = copy.copy(model)
    probe.intercept_ = np.arange(len(model.classes_), dtype=np.float64).clip(0, 1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        first, second = probe.predict_proba(np.zeros((1, model.n_features_in_)))[0, :2]
    return "softmax" if math.isclose(second / first, math.e, rel_tol=1e-3) else "one-vs-rest"


def _linear_link(model: Any) -> str:
    if isinstance(model, linear_model.LogisticRegression):
        return _logistic_link(model)
    if not is_classifier(model):
        return _link_of(model, model._base_loss) if hasattr(model, "_base_loss") else "identity"
    if not hasattr(model, "predict_proba"):
        return "none"
    if model.loss == "modified_huber":
        return "modified-huber"
    return "logit" if len(model.classes_) == 2 else "one-vs-rest"


def _write_linear(model: Any, block: _Block, graph: _Graph) -> Json:
    rows = np.atleast_2d(model.coef_.toarray() if hasattr(model.coef_, "toarray") else model.coef_)
    is_multilabel = hasattr(model, "_label_binarizer") and model._label_binarizer.y_type_.startswith("multilabel")
    if is_multilabel or not is_classifier(model):
        _check_one_output(model, len(rows))
    return {
        "kind": "linear",
        "features": _features(model, graph.require(block)),
        "link": _linear_link(model),
        "baseline": _numbers(np.broadcast_to(np.ravel(model.intercept_), len(rows))),
        "coefficients": [_numbers(row) for row in rows],
    }


# Types are matched exactly, because a subclass can override anything.

_SEARCHES = (model_selection.GridSearchCV, model_selection.RandomizedSearchCV)
_HALVING_SEARCHES = ("HalvingGridSearchCV", "HalvingRandomSearchCV")

_TRANSFORMERS: dict[type, _Tracer] = {
    compose.ColumnTransformer: _trace_columns,
    impute.SimpleImputer: _trace_imputer,
    preprocessing.FunctionTransformer: _trace_identity,
    preprocessing.MaxAbsScaler: _trace_max_abs,
    preprocessing.MinMaxScaler: _trace_min_max,
    preprocessing.OneHotEncoder: _trace_one_hot,
    preprocessing.OrdinalEncoder: _trace_ordinal,
    preprocessing.RobustScaler: _trace_robust,
    preprocessing.StandardScaler: _trace_standard,
}

_LINEAR_MODELS = """
    ARDRegression BayesianRidge ElasticNet ElasticNetCV GammaRegressor HuberRegressor Lars LarsCV Lasso LassoCV
    LassoLars LassoLarsCV LassoLarsIC LinearRegression LogisticRegression LogisticRegressionCV OrthogonalMatchingPursuit
    OrthogonalMatchingPursuitCV PassiveAggressiveClassifier PassiveAggressiveRegressor Perceptron PoissonRegressor
    QuantileRegressor Ridge RidgeCV RidgeClassifier RidgeClassifierCV SGDClassifier SGDRegressor TheilSenRegressor
    TweedieRegressor
"""

_ESTIMATORS: dict[type, Callable[[Any, _Block, _Graph], Json]] = {
    tree.DecisionTreeClassifier: _write_forest,
    tree.DecisionTreeRegressor: _write_forest,
    tree.ExtraTreeClassifier: _write_forest,
    tree.ExtraTreeRegressor: _write_forest,
    ensemble.ExtraTreesClassifier: _write_forest,
    ensemble.ExtraTreesRegressor: _write_forest,
    ensemble.RandomForestClassifier: _write_forest,
    ensemble.RandomForestRegressor: _write_forest,
    ensemble.GradientBoostingClassifier: _write_boosting,
    ensemble.GradientBoostingRegressor: _write_boosting,
    ensemble.HistGradientBoostingClassifier: _write_histogram_boosting,
    ensemble.HistGradientBoostingRegressor: _write_histogram_boosting,
    svm.LinearSVC: _write_linear,
    svm.LinearSVR: _write_linear,
    # Some of these are deprecated, and will go.
    **{getattr(linear_model, name): _write_linear for name in _LINEAR_MODELS.split() if hasattr(linear_model, name)},
}
