"""Native linear peers. A fit is judged by the loss of its coefficients."""

from sklearn.linear_model import LinearRegression, LogisticRegression, SGDClassifier


def fitting(makers, target):
    def row(size, X, **targets):
        def peer(make):
            def run():
                model = make().fit(X[:size], targets[target][:size])
                return lambda: [*model.coef_.ravel(), *model.intercept_.ravel()]

            return run

        return {name: peer(make) for name, make in makers.items()}

    return row


LOGISTIC = {
    f"scikit-learn {solver}": lambda solver=solver: LogisticRegression(solver=solver, tol=1e-6, max_iter=1000)
    for solver in ["lbfgs", "newton-cholesky"]
}

ROWS = {
    "ols": fitting({"scikit-learn": LinearRegression}, "value"),
    "logistic": fitting(LOGISTIC, "y"),
    "logistic-multinomial": fitting(LOGISTIC, "y"),
    "sgd": fitting({"scikit-learn": lambda: SGDClassifier(alpha=0.01, max_iter=5, tol=None, random_state=0)}, "y"),
}
