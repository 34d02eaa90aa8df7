"""AdaBoost and histogram gradient boosting."""

import numpy as np
from make_bayes import snake, with_nulls
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier

ROWS = 400


def ada_cases(X, Q, targets, weights):
    settings = [
        ("two", 1, {"nEstimators": 30}, None),
        ("two", 2, {"nEstimators": 12, "learningRate": 0.5}, weights),
        ("three", 1, {"nEstimators": 25}, weights),
        ("three", 2, {"nEstimators": 10}, None),
    ]
    cases = []
    for y, depth, options, sample_weight in settings:
        fits = [
            ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), random_state=seed, **snake(options)).fit(
                X, targets[y], sample_weight
            )
            for seed in range(8)
        ]
        model = fits[0]
        # Seeds break ties between splits, so a case is of use only if it has none.
        assert all(np.allclose(fit.predict_proba(Q), model.predict_proba(Q), atol=1e-12) for fit in fits), (y, depth)
        cases.append(
            {
                "y": y,
                "depth": depth,
                "options": options,
                "weighted": sample_weight is not None,
                "estimatorWeights": model.estimator_weights_,
                "estimatorErrors": model.estimator_errors_,
                "featureImportances": model.feature_importances_,
                "staged": list(model.staged_predict(Q)),
                "predictProba": model.predict_proba(Q),
                "decisionFunction": model.decision_function(Q),
            }
        )
    return cases


def histogram_cases(tables, targets, weights):
    settings = [
        ("plain", "value", {}, None),
        ("plain", "two", {"l2Regularization": 2.0, "maxLeafNodes": 6}, None),
        ("plain", "three", {"maxDepth": 3, "learningRate": 0.3, "maxBins": 16}, None),
        ("gappy", "value", {"minSamplesLeaf": 8, "maxLeafNodes": 12, "categoricalFeatures": [3]}, None),
        ("gappy", "two", {"categoricalFeatures": [3], "l2Regularization": 1.0}, weights),
        ("gappy", "value", {"maxIter": 500, "earlyStopping": True, "validationFraction": None, "minSamplesLeaf": 201}, None),
    ]
    cases = []
    for X, y, options, sample_weight in settings:
        kind = f"HistGradientBoosting{'Regressor' if y == 'value' else 'Classifier'}"
        options = {"maxIter": 15, **options}
        model = getattr(ensemble, kind)(**snake(options)).fit(tables[X], targets[y], sample_weight)
        # Training rows, because thresholds may lie anywhere between two of their values.
        scores = (model.predict if y == "value" else model.decision_function)(tables[X][:120])
        weighted = sample_weight is not None
        cases.append({"kind": kind, "X": X, "y": y, "options": options, "weighted": weighted, "nIter": model.n_iter_, "scores": scores})
    return cases


def make():
    random = np.random.default_rng(8)
    # Multiples of 2^-10, which scikit-learn's float32 holds exactly.
    both = (random.normal(size=(ROWS + 30, 4)) * 1024).round() / 1024
    both[:, 3] = random.integers(7, size=len(both))
    X, Q = both[:ROWS], both[ROWS:] + [2**-12, 2**-12, 2**-12, 0.25]
    value = (X[:, 0] + np.sin(2 * X[:, 1]) + X[:, 3] % 3 - 1 + random.normal(size=ROWS) / 2).round(3)
    targets = {"value": value, "two": (value > 0).astype(int), "three": np.digitize(value, [-0.7, 0.6])}
    # Their mean is 1, which the smoothing of categories assumes there.
    weights = random.permutation(np.tile([0.5, 1.0, 1.25, 1.25], ROWS // 4))
    gappy = np.where(random.random(X.shape) < 0.1 + 0.1 * (value[:, None] > 0), np.nan, X)
    return {
        "tables": {"plain": X, "gappy": with_nulls(gappy)},
        "Q": Q,
        "targets": targets,
        "weights": weights,
        "ada": ada_cases(X, Q, targets, weights),
        "histogram": histogram_cases({"plain": X, "gappy": gappy}, targets, weights),
    }
