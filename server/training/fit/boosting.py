"""Boosted trees under a loss of our own."""

from collections.abc import Callable

import lightgbm
import numpy as np

from .table import Floats, Matrix

# From the current outputs to the loss's first and second derivatives.
Loss = Callable[[Floats], tuple[Floats, Floats]]

SETTINGS = {
    "learning_rate": 0.06,
    "num_leaves": 24,
    "min_data_in_leaf": 30,
    "min_sum_hessian_in_leaf": 2,
    "lambda_l2": 15,
    "feature_fraction": 0.12,
    "bagging_fraction": 0.5,
    "bagging_freq": 8,
    "max_bin": 63,
    "use_missing": False,
    "force_col_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "seed": 1,
    "verbosity": -1,
}


def boost(features: Matrix, loss: Loss, trees: int, **settings: object) -> lightgbm.Booster:
    parameters = {**SETTINGS, **settings, "objective": lambda outputs, _: loss(outputs)}
    return lightgbm.train(parameters, lightgbm.Dataset(features), trees)


def predict(booster: lightgbm.Booster, features: Matrix) -> Floats:
    return np.asarray(booster.predict(features, num_threads=1), dtype=np.float64)
