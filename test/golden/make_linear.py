import warnings

import numpy as np
import statsmodels.api as sm
from sklearn import linear_model
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson, jarque_bera

ROWS = 80


def estimator_cases(tables, targets, weights):
    cases = []

    def add(kind, ours, theirs, table, target, weighted):
        X = tables[table]
        model = getattr(linear_model, kind)(**theirs)
        model.fit(X, targets[target][: len(X)], sample_weight=weights[: len(X)] if weighted else None)
        case = {"kind": kind, "options": ours, "table": table, "target": target, "weighted": weighted}
        case.update(coef=np.ravel(model.coef_), intercept=np.ravel(model.intercept_), predict=model.predict(X[:5]))
        if hasattr(model, "predict_proba"):
            case["probabilities"] = model.predict_proba(X[:5])
        cases.append(case)

    for weighted, intercept in [(False, True), (True, True), (True, False)]:
        ours, theirs = {"fitIntercept": intercept}, {"fit_intercept": intercept}
        for table in ["tall", "deficient", "wide"]:
            add("LinearRegression", ours, theirs, table, "real", weighted)
            add("Ridge", {**ours, "alpha": 2.5}, {**theirs, "alpha": 2.5, "solver": "svd"}, table, "real", weighted)
        for target in ["two", "three"]:
            balanced = "balanced" if weighted and intercept else None
            exact = {**theirs, "tol": 1e-13, "solver": "newton-cholesky", "max_iter": 1000, "class_weight": balanced}
            add("LogisticRegression", {**ours, "C": 0.5, "classWeight": balanced}, {**exact, "C": 0.5}, "tall", target, weighted)

    sgd = [
        ("SGDClassifier", "two", "hinge", "optimal", None),
        ("SGDClassifier", "three", "hinge", "constant", 0.05),
        ("SGDClassifier", "three", "log_loss", "invscaling", 0.3),
        ("SGDClassifier", "two", "log_loss", "optimal", None),
        ("SGDClassifier", "two", "squared_error", "constant", 0.01),
        ("SGDRegressor", "real", "squared_error", "invscaling", 0.01),
    ]
    for i, (kind, target, loss, schedule, rate) in enumerate(sgd):
        shared = {"loss": loss, "alpha": 0.01, "shuffle": False, "tol": None}
        ours = {**shared, "maxIter": 4, "schedule": schedule, "learningRate": rate}
        add(kind, ours, {**shared, "max_iter": 4, "learning_rate": schedule, "eta0": rate or 1}, "tall", target, i % 2 == 1)
    return cases


def terms(fit):
    lower, upper = fit.conf_int(0.1).T
    return {"coef": fit.params, "stdError": fit.bse, "statistic": fit.tvalues, "pValue": fit.pvalues, "lower": lower, "upper": upper}


def ols_case(X, y, weights, intercept):
    design = sm.add_constant(X) if intercept else X
    fit = (sm.OLS(y, design) if weights is None else sm.WLS(y, design, weights)).fit()
    new = fit.get_prediction(design[:4], **({} if weights is None else {"weights": 1})).summary_frame(0.1)
    case = {
        "weighted": weights is not None,
        "fitIntercept": intercept,
        "terms": terms(fit),
        "covariance": fit.cov_params(),
        "figures": {
            "sigma2": fit.scale,
            "rss": fit.ssr,
            "r2": fit.rsquared,
            "adjustedR2": fit.rsquared_adj,
            "fStatistic": fit.fvalue,
            "fPValue": fit.f_pvalue,
            "dfResidual": fit.df_resid,
            "aic": fit.aic,
        },
        "intervals": [new[name].to_numpy() for name in ["mean", "mean_ci_lower", "mean_ci_upper", "obs_ci_lower", "obs_ci_upper"]],
    }
    if weights is None and intercept:
        reset = linear_reset(fit, power=3, use_f=True)
        case["diagnostics"] = {
            "linearity": [reset.statistic, reset.pvalue],
            "independence": [durbin_watson(fit.resid)],
            "constantVariance": het_breuschpagan(fit.resid, design)[:2],
            "collinearity": [np.linalg.cond((X - X.mean(0)) / X.std(0))],
            "normality": jarque_bera(fit.resid)[:2],
        }
        case["vif"] = [variance_inflation_factor(design, j) for j in range(1, design.shape[1])]
    return case


def logit_case(X, y, counts):
    fit = sm.GLM(y, sm.add_constant(X), sm.families.Binomial(), freq_weights=counts).fit(tol=1e-14)
    figures = {"deviance": fit.deviance, "nullDeviance": fit.null_deviance, "aic": fit.aic, "dfResidual": fit.df_resid}
    return {"counts": counts, "terms": terms(fit), "covariance": fit.cov_params(), "figures": figures}


def make():
    warnings.simplefilter("ignore", FutureWarning)
    random = np.random.default_rng(2)
    tall = np.round(random.normal(size=(ROWS, 5)) @ (np.eye(5) + 0.3 * random.normal(size=(5, 5))) + 0.5, 3)
    whole = np.round(10 * tall)
    tables = {
        "tall": tall,
        "deficient": np.column_stack([whole[:, :2], whole[:, 0] - 2 * whole[:, 1], whole[:, 2], np.zeros(ROWS), 3 * whole[:, 2]]),
        "wide": np.round(random.normal(size=(9, 21)) + 2, 3),
    }
    signal = tall @ [1, -1, 0.5, 0, 0] + 1.5 * random.normal(size=ROWS)
    targets = {"real": np.round(signal + 3, 3), "two": (signal > 0.3).astype(int), "three": np.digitize(signal, [-1, 1])}
    weights = np.round(random.uniform(0.2, 3, ROWS), 2)
    return {
        "tables": tables,
        "targets": targets,
        "weights": weights,
        "cases": estimator_cases(tables, targets, weights),
        "ols": [ols_case(tall, targets["real"], w, intercept) for w in [None, weights] for intercept in [True, False]],
        "logit": [logit_case(tall, targets["two"], counts) for counts in [np.ones(ROWS), np.ceil(weights)]],
    }
