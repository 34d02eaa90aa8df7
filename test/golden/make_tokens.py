"""The vectorisers with token patterns and stop words."""

from make_bayes import DOCUMENTS, QUERIES, snake
from sklearn.feature_extraction import text

MORE = ["किताब अच्छी है", "new york,new,york,#tag #東京 [x] a^b c\\d", "ιδέα 3rd_Place\nsecond line"]

SETTINGS = [
    {"tokenPattern": r"(?u)\b\w\w+\b"},
    {"tokenPattern": r"\b\w+\b", "stopWords": ["a", "the"], "ngramRange": [1, 2]},
    {"tokenPattern": r"[\w\u0900-\u097f]+"},
    {"tokenPattern": r"[^\W\d_]+"},
    {"tokenPattern": r"(?i)[^\Wq]+", "lowercase": False},
    {"tokenPattern": r"[\W\d]+"},
    {"tokenPattern": r"\d+(?:\.\d+)?|\W\D"},
    {"tokenPattern": r"\B\w\w"},
    {"tokenPattern": r"[\w\'\-]+|\#|[\[\]^\\]|\\d", "stripAccents": "unicode"},
    {"tokenPattern": r"#(\w+)"},
    {"tokenPattern": r"(?m)^\S+"},
    {"tokenPattern": r"\S"},
    {"tokenPattern": r"[^,]+", "ngramRange": [1, 2]},
]


def make():
    documents = DOCUMENTS + MORE
    cases = []
    for i, options in enumerate(SETTINGS):
        kind = "TfidfVectorizer" if i % 5 == 4 else "CountVectorizer"
        model = getattr(text, kind)(**snake(options))
        fitted = model.fit_transform(documents).toarray()
        terms, later = model.get_feature_names_out(), model.transform(QUERIES).toarray()
        cases.append({"kind": kind, "options": options, "terms": terms, "fitted": fitted, "later": later})
    return {"documents": documents, "queries": QUERIES, "cases": cases}
