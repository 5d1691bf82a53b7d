"""The model itself: the log-odds that a step is wrong, given that the steps before it are sound."""

import lightgbm
import numpy as np
from scipy.special import expit, logit

from .boosting import boost, predict
from .table import Floats, Ints, Mask, Table
from .targets import Targets

TREES = 600
FOLDS = 3
# The trees start from these log-odds, which the calibration's intercept later restores.
BASE_LOG_ODDS = -2.0
# A step that is almost surely past the first error teaches nothing.
MIN_REACHED = 0.02


def held_out_outputs(table: Table, targets: Targets, columns: Ints, trees: int) -> Floats:
    """Each step's output from a model that never saw its problem."""
    outputs = np.zeros(len(table.features))
    folds = table.folds(FOLDS)
    for fold in range(FOLDS):
        rows = table.steps.spread(folds == fold)
        booster = fit_hazard(table, targets, columns, folds != fold, trees)
        outputs[rows] = predict(booster, table.features[np.ix_(rows, columns)])
    return outputs


def fit_hazard(table: Table, targets: Targets, columns: Ints, traces: Mask, trees: int) -> lightgbm.Booster:
    steps = table.steps
    # Thinking that ends well is full of slips that it takes back. Taught as sound, it would all score 99.
    taught = traces & (targets.weights > 0) & ~table.of_strata("thinking")
    rows = steps.spread(taught) & (targets.reached > MIN_REACHED)
    wrong = targets.first[rows] / targets.reached[rows]
    weights = (steps.spread(targets.weights) * targets.reached)[rows]

    # Half of the branches are wrong, and each is its trace's last step. Only how they differ from their
    # siblings is learnt, or the model would take the last step of any unfinished trace for wrong.
    is_branch = steps.spread(table.of_strata("branches"))[rows]
    points = steps.spread(np.array([trace["branchPoint"] or "" for trace in table.traces]))[rows][is_branch]
    point_of = np.unique(points, return_inverse=True)[1]

    def sibling_mean(values: Floats) -> Floats:
        means: Floats = np.bincount(point_of, values) / np.bincount(point_of)
        return means[point_of]

    sibling_log_odds = logit(np.clip(sibling_mean(wrong[is_branch]), 0.01, 0.99))

    def loss(outputs: Floats) -> tuple[Floats, Floats]:
        log_odds = outputs + BASE_LOG_ODDS
        log_odds[is_branch] += sibling_log_odds - sibling_mean(log_odds[is_branch])
        chances = expit(log_odds)
        gradient = weights * (chances - wrong)
        gradient[is_branch] -= sibling_mean(gradient[is_branch])
        return gradient, weights * chances * (1 - chances)

    return boost(table.features[np.ix_(rows, columns)], loss, trees)
