# The native peers, and the makers of the golden files.
name: lanewise-peers
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy
  - scipy
  - scikit-learn
  - statsmodels
  - faiss-cpu
  - lightgbm
  - xgboost
  - pandas
  - onnxruntime
  - skl2onnx
  - onnxmltools
  - threadpoolctl
