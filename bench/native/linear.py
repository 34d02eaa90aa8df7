"""Native linear peers. A fit is judged by the loss of its coefficients."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, SGDClassifier


def fitting(makers, target):
    def row(size, X, **targets):
        def peer(make):
            def run():
                model = make().fit(X[:size], targets[target][:size])
                return lambda: [*model.coef_.ravel(), *np.ravel(model.intercept_)]

            return run

        return {name: peer(make) for name, make in makers.items()}

    return row


class NormalEquations:
    """Centred least squares by Cholesky, with no check of the input."""

    def __init__(self, alpha):
        self.alpha = alpha

    def solve(self, gram, right):
        gram[np.diag_indices_from(gram)] += self.alpha
        return cho_solve(cho_factor(gram, overwrite_a=True, check_finite=False), right, check_finite=False)

    def fit(self, X, y):
        mean, target = X.mean(axis=0), y - y.mean()
        if len(X) < X.shape[1]:
            centred = X - mean
            self.coef_ = centred.T @ self.solve(centred @ centred.T, target)
        else:
            # Centring the products saves a copy of X.
            self.coef_ = self.solve(X.T @ X - len(X) * np.outer(mean, mean), X.T @ target)
        self.intercept_ = y.mean() - mean @ self.coef_
        return self


def cholesky(alpha):
    return {
        "scikit-learn Ridge cholesky": lambda: Ridge(alpha=alpha, solver="cholesky"),
        "SciPy Cholesky": lambda: NormalEquations(alpha),
    }


def logistic(*solvers):
    make = lambda solver: LogisticRegression(solver=solver, tol=1e-6, max_iter=1000)
    return fitting({f"scikit-learn {solver}": lambda solver=solver: make(solver) for solver in solvers}, "y")


# liblinear penalises the intercept, so it solves another problem.
ROWS = {
    "ols": fitting({"scikit-learn": LinearRegression, **cholesky(0)}, "value"),
    "ridge": fitting(cholesky(1), "value"),
    "ridge-wide": fitting(cholesky(1), "value"),
    "logistic": logistic("lbfgs", "newton-cholesky", "newton-cg"),
    "logistic-wide": logistic("lbfgs", "newton-cg"),
    "logistic-multinomial": logistic("lbfgs", "newton-cholesky", "newton-cg"),
    "sgd": fitting({"scikit-learn": lambda: SGDClassifier(alpha=0.01, max_iter=5, tol=None, random_state=0)}, "y"),
}
