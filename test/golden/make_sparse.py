"""Least squares on sparse rows, solved densely. sparse.test.ts draws the same tables, so only answers are stored."""

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge


def draw(rows, cols, dated):
    state = 1

    def uniform():
        nonlocal state
        state = state * 48271 % 2147483647
        return state / 2147483647

    X, y, weights = np.zeros((rows, cols)), np.zeros(rows), np.zeros(rows)
    for i in range(rows):
        for _ in range(8):
            u = uniform()
            X[i, int(u * u * cols)] = uniform()
        if dated:
            X[i, -2:] = 1.7e12 + 3e10 * uniform(), 500 * uniform()
        y[i] = X[i, 0] + X[i, -2] / 1e10 + uniform()
        weights[i] = int(8 * uniform()) / 2
    return X, y, weights


def make():
    cases = []
    wide = [(400, 900, False, [0, 1e-4, 1]), (300, 900, True, [0.01])]
    tall = [(1500, 500, False, [0, 1e4]), (1500, 500, True, [1e-6, 1])]
    for rows, cols, dated, alphas in wide + tall:
        X, y, weights = draw(rows, cols, dated)
        # Rows of no weight make scikit-learn factorise XᵀX. In XXᵀ a timestamp would swamp the other columns.
        X, y, weights = np.pad(X, ((0, cols), (0, 0))), np.pad(y, (0, cols)), np.pad(weights, (0, cols))
        for alpha in alphas:
            for intercept in [True, False]:
                model = Ridge(alpha, solver="cholesky") if alpha else LinearRegression(tol=1e-10)
                model.set_params(fit_intercept=intercept).fit(X, y, weights)
                case = {"rows": rows, "cols": cols, "dated": dated, "alpha": alpha, "fitIntercept": intercept}
                cases.append({**case, "coef": model.coef_[::20], "predictions": model.predict(X[:10])})
    return {"cases": cases}
