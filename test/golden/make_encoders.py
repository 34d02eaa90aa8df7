"""OneHotEncoder and TargetEncoder. A missing cell is None, and a column of numbers is one of codes."""

import warnings

import numpy as np
from make_bayes import snake
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.preprocessing import OneHotEncoder, TargetEncoder


def tables(random):
    # Counts tie at the edges that minFrequency and maxCategories draw.
    letters = np.repeat(np.array(["d", "a", "c", "b", "f", "e", None], object), [14, 9, 9, 9, 3, 1, 3])
    answers = np.repeat(np.array(["yes", "no"], object), [30, 18])
    towns = np.repeat(np.array(["Oslo", "Bern", "Rome", None], object), [20, 2, 2, 24])
    words = np.column_stack([random.permutation(column) for column in [letters, answers, towns]])
    new_words = [["a", "no", "Rome"], ["z", "maybe", "Lima"], [None, None, None], ["e", "yes", "Oslo"]]
    codes = np.column_stack([random.choice([2, 10, 33, -1], 48, p=[0.5, 0.3, 0.1, 0.1]), random.integers(12, size=48)])
    return {
        "words": {"X": words, "Q": np.array(new_words, object)},
        "codes": {"X": codes, "Q": np.array([[10, 3], [7, 99], [-1, 0]])},
    }


def one_hot_cases(data):
    shared = [{}, {"drop": "first"}, {"drop": "if_binary"}, {"minFrequency": 3}, {"minFrequency": 4}]
    shared += [{"minFrequency": 0.125}, {"minFrequency": 100}] + [{"maxCategories": most} for most in [1, 2, 3, 4, 7]]
    shared += [
        {"minFrequency": 4, "maxCategories": 3, "handleUnknown": "infrequent_if_exist"},
        {"minFrequency": 3, "drop": "first", "handleUnknown": "infrequent_if_exist"},
        {"maxCategories": 2, "drop": "if_binary"},
    ]
    own = [
        {"drop": ["c", "yes", None]},
        {"drop": ["d", "no", "Oslo"], "minFrequency": 4},
        {"categories": [["d", "z", "a", None], ["yes", "no"], ["Rome", "Oslo"]]},
        {"categories": [["d", "z", "a", None], ["yes", "no"], ["Rome", "Oslo"]], "minFrequency": 0.1},
    ]
    for table, options in [(table, options) for table in data for options in shared] + [("words", o) for o in own]:
        X, Q = data[table]["X"], data[table]["Q"]
        encoder = OneHotEncoder(**{"handle_unknown": "ignore", **snake(options)}, sparse_output=False).fit(X)
        ones = lambda rows: [np.flatnonzero(row) for row in encoder.transform(rows)]
        yield {
            "table": table,
            "options": options,
            "categories": encoder.categories_,
            "infrequentCategories": getattr(encoder, "infrequent_categories_", [None] * X.shape[1]),
            "names": [name.replace("_None", "_null") for name in encoder.get_feature_names_out()],
            "X": ones(X),
            "Q": ones(Q),
        }


def target_cases(data, targets):
    cases = [("words", target, {"smooth": smooth}) for target in ["values", "answers", "kinds"] for smooth in ["auto", 0, 4.5]]
    cases += [("codes", "values", {"cv": 3}), ("codes", "counts", {}), ("codes", "counts", {"targetType": "continuous"})]
    cases += [("words", "constant", {}), ("words", "values", {"categories": [[*"fzedcba", None], ["yes", "no"], ["Rome", "Oslo", "Bern", None]]})]
    for table, target, options in cases:
        X, Q, y = data[table]["X"], data[table]["Q"], targets[target]
        encoder = TargetEncoder(**snake(options)).fit(X, y)
        splitter = KFold if encoder.target_type_ == "continuous" else StratifiedKFold
        yield {
            "table": table,
            "target": target,
            "options": options,
            "targetType": encoder.target_type_,
            "classes": encoder.classes_,
            "targetMean": encoder.target_mean_,
            "encodings": encoder.encodings_,
            "names": encoder.get_feature_names_out(),
            "Q": encoder.transform(Q),
            "crossFitted": encoder.set_params(cv=splitter(options.get("cv", 5))).fit_transform(X, y).round(12),
        }


def make():
    warnings.filterwarnings("ignore", "Found unknown categories")
    random = np.random.default_rng(0)
    data = tables(random)
    signal = (data["words"]["X"][:, 0] == "d") + random.normal(size=48)
    targets = {
        "values": signal.round(3),
        "answers": np.where(signal > 0.5, "sold", "kept"),
        "kinds": np.array(["mid", "low", "top"])[np.digitize(signal, [-0.3, 0.8])],
        "counts": random.integers(4, size=48),
        "constant": np.full(48, 2.5),
    }
    return {"tables": data, "targets": targets, "oneHot": list(one_hot_cases(data)), "target": list(target_cases(data, targets))}
