"""Figures on held-out problems of the training data. Every choice about the model rests on these."""

import numpy as np

from .calibration import Calibration, first_errors, validation_groups, validation_weights
from .table import Floats, Mask, Table
from .targets import Targets


def figures(
    table: Table, targets: Targets, outputs: Floats, calibrations: dict[str, Calibration], refuted: Mask
) -> dict[str, float]:
    gated = np.where(refuted, np.inf, outputs)
    results = {"same-prefix": same_prefix(table, targets, gated, table.of_strata("branches"))}
    for domain, calibration in calibrations.items():
        guesses = first_errors(table, targets, outputs, calibration, refuted)
        f1s = [guesses.f1(group, calibration.thresholds.guess) for group in validation_groups(table, domain)]
        weights = table.steps.spread(validation_weights(table, targets, domain))
        results[f"{domain} F1"] = float(np.mean(f1s))
        results[f"{domain} AUC"] = auc(
            gated, weights * targets.first, weights * (targets.reached - targets.first)
        )
    return {name: round(value, 3) for name, value in results.items()}


def auc(values: Floats, positive: Floats, negative: Floats) -> float:
    """The chance that a positive has the higher value, given each row's weight on either side."""
    level = np.unique(values, return_inverse=True)[1]
    positives, negatives = np.bincount(level, positive), np.bincount(level, negative)
    return float(positives @ (np.cumsum(negatives) - negatives / 2) / (positives.sum() * negatives.sum()))


def same_prefix(table: Table, targets: Targets, outputs: Floats, branches: Mask) -> float:
    points: dict[str | None, list[int]] = {}
    for trace in np.flatnonzero(branches):
        points.setdefault(table.traces[trace]["branchPoint"], []).append(table.steps.starts[trace])
    first = targets.first
    return float(np.mean([auc(outputs[rows], first[rows], 1 - first[rows]) for rows in points.values()]))
