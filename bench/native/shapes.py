"""scikit-learn's side of shapes.js: each model is fitted, and then predicts."""

from sklearn.ensemble import AdaBoostClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier


def models(size, X, y, Q, value, **_):
    def peer(model, target=y):
        return lambda: model.fit(X, target).predict(Q[:size])

    return {
        "k = 5": peer(KNeighborsClassifier()),
        "k = 1,000": peer(KNeighborsClassifier(min(1000, len(X) // 2))),
        "Tree": peer(DecisionTreeClassifier(random_state=0)),
        "Forest": peer(RandomForestClassifier(10, random_state=0)),
        "AdaBoost": peer(AdaBoostClassifier(n_estimators=10, random_state=0)),
        "Boosting": peer(HistGradientBoostingClassifier(max_iter=10, early_stopping=False)),
        "Logistic": peer(LogisticRegression(tol=1e-6, max_iter=1000)),
        "Ridge": peer(Ridge(), value),
        "GaussianNB": peer(GaussianNB()),
    }


ROWS = {"shapes": models}
