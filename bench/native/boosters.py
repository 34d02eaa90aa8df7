"""LightGBM and XGBoost on one thread, set to grow what Lanewise grows: trees of 31 leaves, best first."""

from lightgbm import LGBMClassifier, LGBMRegressor
from xgboost import XGBClassifier, XGBRegressor


def lightgbm(classifies=True, trees=100):
    return (LGBMClassifier if classifies else LGBMRegressor)(n_estimators=trees, n_jobs=1, verbose=-1)


def xgboost(classifies=True):
    return (XGBClassifier if classifies else XGBRegressor)(
        n_estimators=100,
        tree_method="hist",
        grow_policy="lossguide",
        max_leaves=31,
        max_depth=0,
        learning_rate=0.1,
        reg_lambda=0,
        # It limits a leaf's Hessian and not its rows. Under squared error they are the same.
        min_child_weight=1 if classifies else 20,
        enable_categorical=True,
        n_jobs=1,
    )
