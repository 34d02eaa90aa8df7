"""Writes xgboost-N.M.json.gz: models of synthetic data with XGBoost's own answers. Run it with 1.7, 2.1, 3.1 and 3.4."""

import gzip
import json
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xgboost as xgb

Row = dict[str, Any]
Case = dict[str, Any]
RELEASE = tuple(int(part) for part in xgb.__version__.split(".")[:2])
ROWS = 400
SIZES = [70, -3, 5, 2**40]
BASE: dict[str, Any] = {"max_depth": 3, "eta": 0.5, "tree_method": "hist", "nthread": 1, "verbosity": 0, "seed": 1}
# Each may be the name of a category, and none may be taken for JSON's own.
WORDS = ["pro", "NaN", 'a "b", \\', "Infinity", "", "free"]


def make_table(plans: list[str]) -> tuple[pd.DataFrame, Any]:
    random = np.random.RandomState(0)
    frame = pd.DataFrame(
        {
            "my col": random.normal(size=ROWS).round(2),
            'NaN "é" Infinity': random.normal(size=ROWS).round(1),
            "count": random.randint(-2, 3, ROWS).astype(float),
            "plan": pd.Categorical(random.choice(plans, ROWS), plans),
            "size": pd.Categorical(random.choice(SIZES, ROWS), SIZES),
        }
    )
    frame.iloc[random.rand(ROWS) < 0.2, 1] = np.nan
    frame.loc[random.rand(ROWS) < 0.15, "plan"] = np.nan
    signal = (
        frame["my col"]
        + frame.iloc[:, 1].fillna(2)
        + 2 * (frame["count"] >= 0)
        + 3 * frame["plan"].cat.codes.isin([-1, 0, 3])
        + 3 * (frame["size"].cat.codes == 1)
    )
    return frame, signal.to_numpy() - 3.5


def categories_of(frame: pd.DataFrame) -> dict[str, list[Any]]:
    return {name: frame[name].cat.categories.tolist() for name in frame.select_dtypes("category")}


def as_codes(rows: list[Row], frame: pd.DataFrame) -> Any:
    """An unseen category gets the next code. Given its name, newer releases raise an error."""
    lists = categories_of(frame)

    def number(name: str, cell: Any) -> Any:
        if cell is None or name not in lists:
            return cell
        return lists[name].index(cell) if cell in lists[name] else len(lists[name])

    return np.array([[number(name, row[name]) for name in frame.columns] for row in rows], dtype=float)


def records(frame: pd.DataFrame) -> list[Row]:
    return [{k: None if pd.isna(v) else v for k, v in row.items()} for row in frame.to_dict("records")]


def around(threshold: float) -> list[float]:
    """The float32 and its neighbours, then the doubles where rounding to float32 crosses it."""
    at = np.float32(threshold)
    below, above = (float(np.nextafter(at, np.float32(end))) for end in (-np.inf, np.inf))
    edge = (below + float(at)) / 2
    return [below, float(at), above, float(np.nextafter(edge, -np.inf)), edge, float(np.nextafter(edge, np.inf))]


def probe_rows(booster: xgb.Booster, frame: pd.DataFrame, matrix: Any, marker: float) -> list[Row]:
    """Training rows; then, in a row that reaches a split of the first or last tree, every telling cell."""
    rows, lists = records(frame), categories_of(frame)
    probes = rows[:8]
    own = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    trees = own.get("gbtree", own)["model"]["trees"]
    reached = booster.predict(matrix(rows), pred_leaf=True).reshape(ROWS, -1)
    for t in sorted({0, len(trees) - 1}):
        tree, nodes = trees[t], [0]
        left = tree["left_children"]
        for node in nodes:
            if left[node] == -1:
                continue
            nodes += [left[node], tree["right_children"][node]]
            leaf = node
            while left[leaf] != -1:
                leaf = left[leaf]
            name = frame.columns[tree["split_indices"][node]]
            cells: list[Any]
            if name in lists:
                cells = [*lists[name], "unseen" if name == "plan" else 7]
            elif tree["split_type"][node] == 1:
                cells = [0, 1, 2, 3, 4, 5, 99, -1, -0.5, 0.5, 2.9, 3 - 1e-9, 2**24]
            else:
                cells = around(tree["split_conditions"][node])
            if not np.isnan(marker) and name not in lists:
                cells += around(marker)
            row = rows[int(np.argmax(reached[:, t] == leaf))]
            probes += [{**row, name: cell} for cell in [None, *cells]]
    return probes


def files_of(model: Any) -> Case:
    """UBJSON is text with a character for each byte, which compresses better than base 64."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("model.json", "model.ubj")]
        for path in paths:
            model.save_model(str(path))
        return {"json": paths[0].read_text("utf-8"), "ubjson": paths[1].read_bytes().decode("latin-1")}


def short(values: Any, rows: int) -> list[list[float]]:
    return [[float(str(value)) for value in row] for row in np.asarray(values, np.float32).reshape(rows, -1)]


def make_case(name: str, model: Any, frame: pd.DataFrame, marker: float = np.nan) -> Case:
    """`model` is a Booster or a scikit-learn estimator."""
    is_booster = isinstance(model, xgb.Booster)
    booster = model if is_booster else model.get_booster()
    names = booster.feature_names

    def matrix(rows: list[Row]) -> xgb.DMatrix:
        codes, types = as_codes(rows, frame), booster.feature_types
        return xgb.DMatrix(codes, feature_names=names, feature_types=types, missing=marker, enable_categorical=True)

    rounds = (0, int(booster.attr("best_iteration") or -1) + 1)
    rows = probe_rows(booster, frame, matrix, marker)
    table = matrix(rows)
    raw = booster.predict(table, output_margin=True, iteration_range=rounds)
    outputs = booster.predict(table, iteration_range=rounds)
    # Codes stand in for names only if they give what the user's own call gives.
    if is_booster:
        own = (
            booster.predict(xgb.DMatrix(frame[:8], enable_categorical=True), iteration_range=rounds) if names else None
        )
    else:
        own = model.predict_proba(frame[:8])[:, -1] if hasattr(model, "predict_proba") else model.predict(frame[:8])
    assert own is None or np.allclose(own, outputs[:8], atol=1e-6), name
    case: Case = {"name": name, **files_of(model), "names": names, "rows": [list(row.values()) for row in rows]}
    if name == "multi:softmax":
        case["labels"] = outputs.astype(int).tolist()
        outputs = np.exp(raw) / np.exp(raw).sum(axis=1, keepdims=True)
    if categories_of(frame) and (RELEASE < (3, 1) or (RELEASE < (3, 4) and "ASCII" in name)):
        case["options"] = {"categories": categories_of(frame)}
    leaves = booster.predict(table, pred_leaf=True, iteration_range=rounds).reshape(len(rows), -1)
    return {
        **case,
        "leaves": leaves.astype(int).tolist(),
        "raw": short(raw, len(rows)),
        "outputs": short(outputs, len(rows)),
    }


def train(frame: Any, y: Any, rounds: int = 2, data: Any = None, **params: Any) -> xgb.Booster:
    matrix = xgb.DMatrix(frame, y, enable_categorical=True, **(data or {}))
    return xgb.train({**BASE, **params}, matrix, rounds)


def objectives(frame: pd.DataFrame, signal: Any) -> Iterator[Case]:
    positive, binary, grade = np.exp(signal / 3), signal > 1, np.digitize(signal, [-1, 2])
    targets: dict[str, Any] = {
        **dict.fromkeys(["reg:squarederror", "reg:linear", "reg:pseudohubererror", "reg:absoluteerror"], signal),
        **dict.fromkeys(["reg:squaredlogerror", "reg:gamma", "reg:tweedie", "count:poisson", "survival:cox"], positive),
        **dict.fromkeys(["reg:logistic", "binary:logistic", "binary:logitraw", "binary:hinge", "rank:map"], binary),
        **dict.fromkeys(["multi:softprob", "multi:softmax", "rank:pairwise", "rank:ndcg"], grade),
        "survival:aft": None,
        **({"reg:quantileerror": signal} if RELEASE >= (2, 0) else {}),
        **({"reg:expectileerror": signal} if RELEASE >= (3, 4) else {}),
    }
    for objective, y in targets.items():
        params: dict[str, Any] = {"objective": objective, "max_depth": 2}
        if objective.startswith("multi"):
            params["num_class"] = 3
        if objective.endswith("tileerror"):
            params[f"{objective[4:-5]}_alpha"] = 0.3
        if objective.startswith("rank"):
            params["data"] = {"group": [20] * (ROWS // 20)}
        if y is None:
            params["data"] = {"label_lower_bound": positive, "label_upper_bound": positive * 2}
        # Release 1.7 always starts from 0.5, whose log-odds of 0 would hide a mistake.
        if RELEASE < (2, 0):
            params["base_score"] = 0.3
        yield make_case(objective, train(frame, y, **params), frame)


def kinds(frame: pd.DataFrame, signal: Any) -> Iterator[Case]:
    binary, grade = (signal > 1).astype(int), np.digitize(signal, [-1, 2])
    logistic: dict[str, Any] = {"objective": "binary:logistic", "max_depth": 1}
    three: dict[str, Any] = {"objective": "multi:softprob", "num_class": 3, "max_depth": 2}
    dart: dict[str, Any] = {"booster": "dart", "rate_drop": 0.5, "one_drop": 1}
    forest: dict[str, Any] = {"num_parallel_tree": 2, "subsample": 0.6}
    for name, booster in {
        "dart": train(frame, signal, 4, **dart),
        "dart of three classes": train(frame, grade, **dart, **three),
        "forests of three classes": train(frame, grade, **forest, **three),
        "one against the rest": train(frame, signal, max_cat_to_onehot=99),
        "leaf-wise": train(frame, signal, grow_policy="lossguide", max_depth=0, max_leaves=12),
        "one leaf": train(frame, signal, gamma=1e9),
        "a base score near 0": train(frame, binary, base_score=1e-8, **logistic),
        "a base score near 1": train(frame, binary, base_score=0.9999999, **logistic),
    }.items():
        yield make_case(name, booster, frame)

    abroad, _ = make_table(["é", "東京", "b", "😀x", "ßa", "c"])
    yield make_case("names beyond ASCII", train(abroad, signal), abroad)
    if RELEASE >= (3, 4):
        for dtype in ["uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32"]:
            labels = pd.Index([min(np.iinfo(dtype).max, 2**50), 1, 5, 0], dtype=dtype)
            typed = frame.assign(size=pd.Categorical.from_codes(frame["size"].cat.codes, labels))[["size"]]
            yield make_case(f"categories of {dtype}", train(typed, signal, 1), typed)

    coded = pd.DataFrame(as_codes(records(frame), frame), columns=frame.columns)
    types = {"feature_types": ["q", "q", "q", "c", "c"]}
    yield make_case("codes without names", train(coded.to_numpy(), signal, data=types), coded)
    numbers = coded.iloc[:, :3]
    pruned = train(numbers, signal, tree_method="exact", max_depth=4, gamma=90)
    assert any(f'"num_deleted":"{count}"' in files_of(pruned)["json"] for count in range(2, 30))
    yield make_case("pruned", pruned, numbers)
    # The only float32 whose shortest decimal goes astray if it is rounded twice.
    tiny = float(np.array([0x15AE43FD], np.uint32).view(np.float32)[0])
    for name, cells in {"a decimal that rounds twice": [-1, tiny, 1], "extremes": [-3e38, 0, 1e-45, 3e38]}.items():
        place = np.arange(ROWS) % len(cells)
        column = pd.DataFrame({"x": np.array(cells)[place]})
        yield make_case(name, train(column, place**2, 1), column)

    noisy = xgb.DMatrix(frame, np.where(np.arange(ROWS) % 3 == 0, 2 - grade, grade), enable_categorical=True)
    known = xgb.DMatrix(frame, grade, enable_categorical=True)
    stopping: dict[str, Any] = {"evals": [(noisy, "noisy")], "early_stopping_rounds": 1, "verbose_eval": False}
    stopped = xgb.train({**BASE, **three, **forest, "eta": 1}, known, 20, **stopping)
    assert stopped.best_iteration + 1 < stopped.num_boosted_rounds()
    yield make_case("early stopping", stopped, frame)

    small: dict[str, Any] = {"n_estimators": 2, "max_depth": 2, "tree_method": "hist", "n_jobs": 1}
    named: dict[str, Any] = {**small, "enable_categorical": True}
    stops = xgb.XGBClassifier(**{**named, "n_estimators": 20}, early_stopping_rounds=2, learning_rate=1)
    stops.fit(frame, binary, eval_set=[(frame, 1 - binary)], verbose=False)
    yield make_case("XGBClassifier, stopped early", stops, frame)
    yield make_case(
        "XGBClassifier of reg:logistic", xgb.XGBClassifier(**named, objective="reg:logistic").fit(frame, binary), frame
    )
    yield make_case(
        "XGBRegressor of binary:logistic",
        xgb.XGBRegressor(**named, objective="binary:logistic").fit(frame, binary),
        frame,
    )
    yield make_case("XGBRFRegressor", xgb.XGBRFRegressor(**small).fit(numbers, signal), numbers)
    # Later releases do not save the marker.
    if RELEASE < (2, 0):
        for marker in [0, -999.9]:
            marked = coded.fillna(marker)
            model = xgb.XGBRegressor(**named, missing=marker, **types).fit(marked.to_numpy(), signal)
            yield make_case(f"missing={marker}", model, marked, marker)


def refusals(frame: pd.DataFrame, signal: Any) -> Iterator[Case]:
    numbers, both = frame.iloc[:, :3], np.column_stack([signal, -signal])
    models = {
        "gblinear": train(numbers, signal, 1, booster="gblinear"),
        "2 targets": train(numbers, both, 1, max_depth=1),
    }
    if RELEASE >= (2, 0):
        quantiles: dict[str, Any] = {"objective": "reg:quantileerror", "quantile_alpha": np.array([0.1, 0.5, 0.9])}
        vectors: dict[str, Any] = {"objective": "multi:softprob", "num_class": 2, "multi_strategy": "multi_output_tree"}
        models["3 targets, labels or quantiles"] = train(numbers, signal, 1, max_depth=1, **quantiles)
        models["vector leaves"] = train(numbers, signal > 0, 1, max_depth=1, **vectors)
    for words, model in models.items():
        yield {"words": words, **files_of(model)}
    plain = train(numbers, signal, 1, max_depth=1)
    yield {"words": "configuration", "json": plain.save_config()}
    yield {"words": "snapshot", "ubjson": bytes(plain.__getstate__()["handle"]).decode("latin-1")}
    yield {"words": "dump_model", "json": f"[\n{plain.get_dump(dump_format='json')[0]}\n]"}


def main() -> None:
    warnings.simplefilter("ignore")
    table = make_table(WORDS)
    golden = {
        "version": xgb.__version__,
        "cases": [*objectives(*table), *kinds(*table)],
        "refusals": [*refusals(*table)],
    }
    text = json.dumps(golden, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    Path(__file__).with_name(f"xgboost-{RELEASE[0]}.{RELEASE[1]}.json.gz").write_bytes(
        gzip.compress(text.encode(), mtime=0)
    )


if __name__ == "__main__":
    main()
