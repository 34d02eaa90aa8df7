import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

ROWS = 400
SEEDS = range(12)

# scikit-learn breaks ties by its seed, and small nodes nearly always tie, so each option set limits the tree.
OPTIONS = [
    {"max_depth": 3},
    {"max_depth": 5, "min_samples_leaf": 12},
    {"min_samples_split": 0.2, "min_samples_leaf": 0.02},
    {"max_leaf_nodes": 11},
    {"min_impurity_decrease": 0.015},
    {"max_depth": 4, "min_samples_leaf": 8, "ccp_alpha": 0.012},
]


def breadth_first(tree):
    order = [0]
    for node in order:
        if tree.children_left[node] >= 0:
            order += [tree.children_left[node], tree.children_right[node]]
    feature = np.maximum(tree.feature[order], -1)
    # The split that parts missing cells from all others has an infinite threshold there, and a finite one here.
    threshold = np.where(feature < 0, 0, np.minimum(tree.threshold[order], np.finfo(float).max))
    return {"feature": feature.tolist(), "threshold": threshold.tolist(), "samples": tree.n_node_samples[order].tolist()}


def camel(name):
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


def make_case(X, Q, y, options, sample_weight):
    Tree = DecisionTreeRegressor if options["criterion"] == "squared_error" else DecisionTreeClassifier
    fits = [Tree(**options, random_state=seed).fit(X, y, sample_weight=sample_weight) for seed in SEEDS]
    if any(breadth_first(fit.tree_) != breadth_first(fits[0].tree_) for fit in fits):
        return None
    model = fits[0]
    # Every column splits two rows equally well. Rounding can settle that tie the same way under every seed.
    if np.any((model.tree_.n_node_samples == 2) & (model.tree_.feature >= 0)):
        return None
    path = model.cost_complexity_pruning_path(X, y, sample_weight=sample_weight)
    return {
        "options": {camel(name): value for name, value in options.items()},
        "nodes": breadth_first(model.tree_),
        "depth": model.get_depth(),
        "outputs": model.predict(Q) if Tree is DecisionTreeRegressor else model.predict_proba(Q),
        "importances": model.feature_importances_,
        "ccpAlphas": path.ccp_alphas,
        "impurities": path.impurities,
    }


def make():
    random = np.random.default_rng(1)
    # Multiples of 1/1024, which float32 holds exactly. The last column has few distinct values.
    full = np.round(random.normal(size=(ROWS + 15, 5)) * [1024, 1024, 1024, 1024, 2]) / 1024
    signal = (full[:, 0] + full[:, 1] * full[:, 2] + 300 * full[:, 4] + 0.6 * random.normal(size=len(full)))[:ROWS]
    holes = np.where(random.uniform(size=full.shape) < 0.2, np.nan, full)
    tables = {"full": full, "holes": holes}
    targets = {"two": (signal > 0.5).astype(int), "four": np.digitize(signal, [-1, 0, 1]), "real": np.round(signal, 3)}
    weights = np.round(random.uniform(0.1, 3, ROWS), 2)

    cases = []
    tasks = [("gini", "two"), ("gini", "four"), ("entropy", "two"), ("entropy", "four"), ("squared_error", "real")]
    for i, (criterion, target) in enumerate(tasks):
        for j, limits in enumerate(OPTIONS):
            for table in tables:
                weighted = (i + j) % 2 == 0
                options = {"criterion": criterion, **limits}
                if not weighted and target != "real" and j < 3:
                    options["class_weight"] = "balanced"
                X, Q = tables[table][:ROWS], tables[table][ROWS:]
                case = make_case(X, Q, targets[target], options, weights if weighted else None)
                if case:
                    cases.append({"table": table, "target": target, "weighted": weighted, **case})
    with_nulls = {name: [[None if np.isnan(v) else v for v in row] for row in X] for name, X in tables.items()}
    return {"tables": with_nulls, "targets": targets, "weights": weights, "cases": cases}
