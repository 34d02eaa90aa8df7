"""Trains the service's model: python train.py adult.csv income.txt"""

import sys

import pandas as pd
from lightgbm import LGBMClassifier

source, out = sys.argv[1:]
table = pd.read_csv(source, na_values="?")
X = table.drop(columns=["income", "test"], errors="ignore")
X = X.astype({name: "category" for name in X.select_dtypes(exclude="number")})
LGBMClassifier(verbose=-1).fit(X, table["income"].str.startswith(">")).booster_.save_model(out)
