"""Metrics, splitters, cross-validation and grid search."""

import numpy as np
from make_bayes import snake, with_nulls
from sklearn import metrics, model_selection
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def metric_cases(random):
    two, three = random.integers(2, size=60), random.integers(3, size=60)
    words = np.array(["no", "yes", "maybe"])
    guess = lambda truth, count: np.where(random.random(60) < 0.6, truth, random.integers(count, size=60))
    chance = np.clip(0.3 * two + 0.7 * random.random(60), 0, 1).round(1)
    shares = random.dirichlet([1, 1, 1], size=60)
    values = random.normal(size=60)
    data = {
        "two": two,
        "twoGuess": guess(two, 2),
        "answers": words[two],
        "answersGuess": words[guess(two, 2)],
        "three": words[three],
        "threeGuess": words[guess(three, 3)],
        "chance": chance,
        "chances": np.c_[1 - chance, chance],
        "shares": shares,
        "margin": (3 * chance - 1.5).round(2),
        "values": values,
        "valuesGuess": values + random.normal(size=60) / 2,
    }
    calls = [("accuracyScore", "three", "threeGuess", {}), ("confusionMatrix", "three", "threeGuess", {})]
    calls.append(("confusionMatrix", "three", "threeGuess", {"labels": ["yes", "no"]}))
    for name in ["precisionScore", "recallScore", "f1Score"]:
        calls += [(name, "two", "twoGuess", {}), (name, "answers", "answersGuess", {"posLabel": "no"})]
        for average in ["micro", "macro", "weighted", None]:
            calls.append((name, "three", "threeGuess", {"average": average}))
            calls.append((name, "three", "threeGuess", {"average": average, "labels": ["yes", "never", "no"], "zeroDivision": 1}))
    calls += [("rocCurve", "two", "chance", {}), ("rocCurve", "two", "values", {})]
    calls += [("rocCurve", "answers", "values", {"posLabel": "no", "dropIntermediate": False})]
    calls += [("rocAucScore", "answers", "chance", {}), ("rocAucScore", "three", "shares", {})]
    calls += [("logLoss", "two", "chance", {}), ("logLoss", "answers", "chances", {}), ("logLoss", "three", "shares", {})]
    calls += [("hingeLoss", "answers", "margin", {}), ("hingeLoss", "three", "shares", {})]
    calls += [(name, "values", "valuesGuess", {}) for name in ["meanSquaredError", "meanAbsoluteError", "r2Score"]]
    weights = random.integers(4, size=60) / 2
    cases = []
    for name, truth, other, options in calls:
        [function] = snake({name: None})
        extra = {"multi_class": "ovr"} if name == "rocAucScore" else {}
        results = [
            getattr(metrics, function)(data[truth], data[other], **snake(options), **extra, sample_weight=sample_weight)
            for sample_weight in [None, weights]
        ]
        if name == "rocCurve":
            results = [[fpr, tpr, thresholds[1:]] for fpr, tpr, thresholds in results]
        cases.append({"name": name, "truth": truth, "other": other, "options": options, "results": results})
    return {"data": data, "weights": weights, "cases": cases}


def splitter_cases(random):
    y = random.choice(["b", "c", "a"], p=[0.5, 0.3, 0.2], size=37)
    settings = [("KFold", {}), ("KFold", {"nSplits": 3}), ("LeaveOneOut", {}), ("StratifiedKFold", {}), ("StratifiedKFold", {"nSplits": 4})]
    split = lambda kind, options: getattr(model_selection, kind)(**snake(options)).split(y, y)
    return {
        "y": y,
        "cases": [
            {"kind": kind, "options": options, "folds": [{"train": a, "test": b} for a, b in split(kind, options)]}
            for kind, options in settings
        ],
    }


def validation(random):
    X = random.normal(size=(120, 4)) * [1, 10, 100, 1]
    value = X @ [1, 0.1, 0.005, 0] + random.normal(size=120)
    labels = {"two": (value > 0.3).astype(int), "three": np.digitize(value, [-1, 0.7]), "value": value}
    X[random.random(X.shape) < 0.05] = np.nan
    finals = {"GaussianNB": GaussianNB, "Ridge": Ridge, "KNeighborsClassifier": KNeighborsClassifier}
    pipeline = lambda kind: make_pipeline(SimpleImputer(), StandardScaler(), finals[kind]())
    runs = [("GaussianNB", "two", name) for name in [None, "precision", "recall", "f1", "roc_auc", "neg_log_loss"]]
    runs += [("KNeighborsClassifier", "three", name) for name in ["accuracy", "f1_macro", "recall_weighted", "precision_micro"]]
    errors = ["neg_mean_squared_error", "neg_root_mean_squared_error", "neg_mean_absolute_error"]
    runs += [("Ridge", "value", name) for name in [None, *errors]]
    scores = lambda kind, y, scoring: model_selection.cross_val_score(pipeline(kind), X, labels[y], scoring=scoring)
    grid = {"kneighborsclassifier__weights": ["uniform", "distance"], "kneighborsclassifier__n_neighbors": [1, 4, 9, 20]}
    search = model_selection.GridSearchCV(pipeline("KNeighborsClassifier"), grid, cv=4).fit(X, labels["three"])
    return {
        "X": with_nulls(X),
        "targets": labels,
        "cases": [{"kind": kind, "y": y, "scoring": name, "scores": scores(kind, y, name)} for kind, y, name in runs],
        "heldOutValues": model_selection.cross_val_predict(pipeline("Ridge"), X, value),
        "heldOutShares": model_selection.cross_val_predict(pipeline("GaussianNB"), X, labels["three"], method="predict_proba"),
        "search": {
            "bestIndex": search.best_index_,
            "bestScore": search.best_score_,
            "predict": search.predict(X),
            **{name: search.cv_results_[f"{name}_test_score"] for name in ["mean", "std", "rank"]},
        },
    }


def make():
    random = np.random.default_rng(6)
    return {"metrics": metric_cases(random), "splitters": splitter_cases(random), "validation": validation(random)}
