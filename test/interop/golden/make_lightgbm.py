"""Writes lightgbm-N.json.gz: models of synthetic data with LightGBM's own answers. Run it with LightGBM 3 and with 4."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lightgbm as lgb
import numpy as np
import pandas as pd

Row = dict[str, Any]
ROWS = 400
ZERO = float(np.float32(1e-35))
PLANS = ["pro", "basic", 'é, "x"', "free", "team"]
SIZES = ["small", "medium", "large"]
BASE: dict[str, Any] = {
    "num_leaves": 7,
    "min_data_in_leaf": 5,
    "min_data_per_group": 5,
    "cat_smooth": 1,
    "cat_l2": 1,
    "learning_rate": 0.3,
    "num_threads": 1,
    "verbose": -1,
    "seed": 1,
}


def make_table() -> tuple[pd.DataFrame, Any]:
    random = np.random.RandomState(0)
    frame = pd.DataFrame(
        {
            "my col": random.normal(size=ROWS),
            "with_gaps": random.normal(size=ROWS),
            "zeros": random.randint(-2, 3, ROWS).astype(float),
            "plan": pd.Categorical(random.choice(PLANS, ROWS), PLANS),
            "zip": pd.Categorical(random.choice(70, ROWS) * 10 + 5, np.arange(70)[::-1] * 10 + 5),
            "is new": pd.Categorical(random.rand(ROWS) < 0.5, [True, False]),
        }
    )
    frame.loc[random.rand(ROWS) < 0.2, "with_gaps"] = np.nan
    frame.loc[random.rand(ROWS) < 0.15, "plan"] = np.nan
    signal = (
        frame["my col"]
        + frame["with_gaps"].fillna(2)
        + 2 * (frame["zeros"] == 0)
        + 2 * frame["plan"].cat.codes.isin([-1, 0, 3])
        + 2 * (frame["zip"].cat.codes % 3 == 0)
        + 2 * frame["is new"].cat.codes
    )
    return frame, signal.to_numpy() - 3.5


def as_codes(frame: pd.DataFrame) -> pd.DataFrame:
    coded = frame.copy()
    for name in frame.select_dtypes("category"):
        coded[name] = frame[name].cat.codes.replace(-1, np.nan).astype(float)
    return coded


def splits_of(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "split_feature" in node:
        yield node
        yield from splits_of(node["left_child"])
        yield from splits_of(node["right_child"])


def predict(booster: lgb.Booster, table: pd.DataFrame, **options: Any) -> Any:
    return np.asarray(booster.predict(table, **options)).reshape(len(table), -1)


def probe_rows(booster: lgb.Booster, frame: pd.DataFrame) -> list[Row]:
    """Training rows; then copies with one odd cell; then, in a row that reaches each split, cells around its threshold."""
    rows: list[Row] = [{k: None if pd.isna(v) else v for k, v in row.items()} for row in frame.to_dict("records")]
    probes = rows[:12]
    for j, name in enumerate(frame.columns):
        odd: list[Any] = [
            None,
            0.0,
            -0.0,
            ZERO,
            -ZERO,
            np.nextafter(ZERO, 1),
            np.nextafter(-ZERO, -1),
            -0.5,
            -1,
            2.9,
            999,
        ]
        if frame[name].dtype == "category":
            first = frame[name].cat.categories.tolist()[0]
            odd = [None] if isinstance(first, bool) else [None, "unseen" if isinstance(first, str) else 7]
            odd *= 4
        probes += [{**rows[(7 * j + i) % ROWS], name: cell} for i, cell in enumerate(odd)]
    reached = predict(booster, frame, pred_leaf=True)
    for t, tree in enumerate(booster.dump_model()["tree_info"]):
        for split in splits_of(tree["tree_structure"]):
            name = frame.columns[split["split_feature"]]
            leaf = split
            while "leaf_index" not in leaf:
                leaf = leaf["left_child"]
            row = rows[int(np.argmax(reached[:, t] == leaf["leaf_index"]))]
            probes.append({**row, name: None})
            if split["decision_type"] == "<=" and frame[name].dtype != "category":
                at = split["threshold"]
                probes += [{**row, name: cell} for cell in (np.nextafter(at, -np.inf), at, np.nextafter(at, np.inf))]
    return probes


def as_frame(rows: list[Row], like: pd.DataFrame) -> pd.DataFrame:
    cells = {name: [row[name] for row in rows] for name in like.columns}
    return pd.DataFrame(
        {
            name: pd.Categorical(own) if like[name].dtype == "category" else np.array(own, dtype=float)
            for name, own in cells.items()
        }
    )


def make_case(name: str, frame: pd.DataFrame, y: Any, params: dict[str, Any], **data: Any) -> dict[str, Any]:
    is_named = data.pop("is_named", True)
    train = lgb.Dataset(frame if is_named else frame.to_numpy(), y, **data)
    rounds = 2 if "num_class" in params else 4
    extra: dict[str, Any] = {}
    if callable(params.get("objective")) and lgb.__version__ < "4":
        extra["fobj"] = params.pop("objective")
    text = lgb.train({**BASE, **params}, train, rounds, **extra).model_to_string()
    booster = lgb.Booster(model_str=text)
    rows = probe_rows(booster, frame)
    table = as_frame(rows, frame)
    raw = predict(booster, table, raw_score=True)
    return {
        "name": name,
        "contents": text,
        "names": list(frame.columns) if is_named else None,
        "rows": [list(row.values()) for row in rows],
        "leaves": predict(booster, table, pred_leaf=True).tolist(),
        # LightGBM's raw score of a random forest is the sum of its trees, and its prediction starts from their mean.
        "raw": (raw / rounds if params.get("boosting") == "rf" else raw).tolist(),
        "outputs": predict(booster, table).tolist(),
    }


def make_cases() -> Iterator[dict[str, Any]]:
    frame, y = make_table()
    positive, binary, thirds = np.exp(y / 3), y > 0, np.digitize(y, [-1, 1])
    for objective in ["regression", "regression_l1", "huber", "fair", "quantile", "mape"]:
        yield make_case(objective, frame, y, {"objective": objective})
    for objective in ["regression", "quantile", "huber"]:
        yield make_case(f"{objective} with reg_sqrt", frame, y, {"objective": objective, "reg_sqrt": True})
    for objective in ["poisson", "gamma", "tweedie"]:
        yield make_case(objective, frame, positive, {"objective": objective})
    for objective in ["cross_entropy", "cross_entropy_lambda"]:
        yield make_case(objective, frame, positive / (1 + positive), {"objective": objective})
    for objective in ["lambdarank", "rank_xendcg"]:
        yield make_case(objective, frame, thirds, {"objective": objective}, group=[20] * (ROWS // 20))
    yield make_case("binary", frame, binary, {"objective": "binary"})
    yield make_case("binary with a sigmoid", frame, binary, {"objective": "binary", "sigmoid": 0.7})
    yield make_case("multiclass", frame, thirds, {"objective": "multiclass", "num_class": 3})
    yield make_case("multiclass of two", frame, binary, {"objective": "multiclass", "num_class": 2})
    yield make_case("multiclass with an empty class", frame, thirds, {"objective": "multiclass", "num_class": 4})
    yield make_case("multiclassova", frame, thirds, {"objective": "multiclassova", "num_class": 3, "sigmoid": 1.5})
    yield make_case("custom", frame, y, {"objective": lambda scores, _: (scores - y, np.ones(ROWS))})

    bagging = {"boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.6}
    yield make_case("rf", frame, binary, {"objective": "binary", **bagging})
    yield make_case("rf of classes", frame, thirds, {"objective": "multiclass", "num_class": 3, **bagging})
    yield make_case("dart", frame, y, {"boosting": "dart", "drop_rate": 0.6, "skip_drop": 0})
    yield make_case("one leaf", frame, y, {"min_gain_to_split": 1e9})
    yield make_case("zero as missing", frame, y, {"zero_as_missing": True})
    yield make_case("nothing as missing", frame, y, {"use_missing": False})
    yield make_case("only missing cells differ", frame, frame["with_gaps"].isna() + y / 100, {})

    coded = as_codes(frame)
    yield make_case("numbers", coded, y, {}, is_named=False)
    yield make_case("numbers with zero as missing", coded, y, {"zero_as_missing": True}, is_named=False)
    yield make_case("integer categories", coded, y, {}, is_named=False, categorical_feature=[3, 4, 5])
    yield make_case(
        "integer categories with zero as missing", coded, y, {"zero_as_missing": True}, categorical_feature=[3, 4]
    )
    mixed = frame.assign(plan=coded["plan"])
    case = make_case("integer and pandas categories", mixed, y, {}, categorical_feature=["plan", "zip", "is new"])
    # The file does not say which column the first list belongs to.
    yield {**case, "options": {"categories": {"zip": frame["zip"].cat.categories.tolist()}}}
    codes = np.arange(ROWS) % 3
    odd = frame.assign(size=pd.Categorical.from_codes(codes, SIZES, ordered=True))
    odd.insert(1, "constant", pd.Categorical(["same"] * ROWS))
    yield make_case("ordered and constant categories", odd, y + 3 * codes, {})
    yield make_case("ordered categories with zero as missing", odd, y + 3 * codes, {"zero_as_missing": True})


def write_example() -> None:
    """The model of docs/interop.md."""
    random = np.random.RandomState(0)
    plan = pd.Categorical(random.choice(["basic", "pro", "team"], ROWS))
    months, calls = random.randint(1, 60, ROWS), random.poisson(2, ROWS).astype(float)
    leaves = 2 * (plan == "basic") - months / 12 + calls / 2 + random.logistic(size=ROWS) > 0
    calls[random.rand(ROWS) < 0.1] = np.nan
    data = lgb.Dataset(pd.DataFrame({"plan": plan, "months": months, "support_calls": calls}), leaves)
    lgb.train({**BASE, "objective": "binary"}, data, 5).save_model(Path(__file__).parents[3] / "examples/churn.txt")


def main() -> None:
    frame, y = make_table()
    linear = lgb.train({**BASE, "linear_tree": True}, lgb.Dataset(as_codes(frame), y), 2)
    golden = {
        "version": lgb.__version__,
        "cases": list(make_cases()),
        "linearLeaves": linear.model_to_string(),
        "dump": json.dumps(linear.dump_model()),
    }
    path = Path(__file__).with_name(f"lightgbm-{lgb.__version__[0]}.json.gz")
    path.write_bytes(gzip.compress(json.dumps(golden, allow_nan=False).encode(), mtime=0))
    if lgb.__version__ >= "4":
        write_example()


if __name__ == "__main__":
    main()
